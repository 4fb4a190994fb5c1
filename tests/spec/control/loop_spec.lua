local cg = require("cg")
local ctrl_c = require("support.ctrl_c")
local support = require("support")

local function zero() return cg.constant(0, cg.int32) end
local function below(limit)
  return function(k) return cg.less(k, limit) end
end

local FOREVER = [[
local forever = cg.while_loop(function(x) return cg.greater(x, 0) end, function(x) return x * 1 end, { 1 })
local nested = cg.map_fn(function(x)
  return cg.while_loop(function(y) return cg.greater(y, 0) end, function(y) return y * x end, { x })
end, { 1, 1 })
]]

describe("cg.while_loop", function()
  it("runs as often as each run's feeds say, and keeps any nesting", function()
    local n = cg.placeholder(cg.int32)
    local last = cg.while_loop({
      cond = below(n),
      body = function(k, state) return { k + 1, { sum = state.sum + cg.to_float(k), words = { "done" } } } end,
      loop_vars = { zero(), { sum = 0, words = { "not yet" } } },
    })
    local sess = cg.Session()
    assert.are.same({ 4, { sum = 6, words = { "done" } } }, sess:run(last, { [n] = 4 }))
    assert.are.same({ 0, { sum = 0, words = { "not yet" } } }, sess:run(last, { [n] = -1 }))
  end)

  it("takes its variables by name after the two functions", function()
    local rows = cg.while_loop(
      function(x) return cg.size(x):less(4) end,
      function(x) return cg.concat({ x, x }, 0) end,
      { loop_vars = { cg.ones({ 1 }) }, shape_invariants = { { cg.None } } }
    )
    support.same({ 1, 1, 1, 1 }, support.evaluate(rows))
  end)

  it("gives one variable alone, unless asked for the same structure", function()
    local function next_one(k) return k + 1 end
    assert.are.equal(3, support.evaluate(cg.while_loop(below(3), next_one, { zero() })))
    assert.are.same(
      { 3 },
      support.evaluate(cg.while_loop(below(3), next_one, { zero() }, { return_same_structure = true }))
    )
  end)

  it("sees its own writes, in the body and in the condition, and makes them even if only grouped", function()
    local v = cg.Variable(1)
    local function double(k)
      return cg.control_dependencies({ v:assign(v * 2) }, function() return k + 1 end)
    end
    local doublings = cg.while_loop(function() return cg.less(v, 100) end, double, { zero() })
    local sess = cg.Session()
    sess:run(v.initializer)
    assert.are.same({ 7, 128 }, sess:run({ doublings, v }))
    sess:run(v.initializer)
    sess:run(cg.group(cg.while_loop(below(3), double, { zero() })))
    assert.are.equal(8, sess:run(v))
  end)

  it("trains in a loop, and keeps the steps made before a failure", function()
    local w, fails_at = cg.Variable(8), cg.placeholder_with_default(cg.constant(9, cg.int32), {})
    local function step(k)
      local one = cg.gather(cg.ones({ fails_at }), k)
      local train = cg.train.GradientDescentOptimizer(0.25):minimize(w * w * one)
      return cg.control_dependencies({ train }, function() return k + 1 end)
    end
    local loop, sess = cg.while_loop(below(3), step, { zero() }), cg.Session()
    sess:run(w.initializer)
    sess:run(loop)
    assert.are.equal(1, sess:run(w))
    local err = support.raises(
      "InvalidArgumentError",
      function() sess:run(loop, { [fails_at] = 2 }) end,
      "not in [0, 2)"
    )
    support.contains(err.defined_at, "loop_spec.lua")
    assert.are.equal(0.25, sess:run(w))
  end)

  it("keeps the gradient of a look-up sparse, also over no iterations", function()
    local table_of_rows, n = cg.Variable(cg.ones({ 1000, 2 })), cg.placeholder(cg.int32, {})
    local total = cg.while_loop(
      below(n),
      function(k, sum) return k + 1, sum + cg.gather(table_of_rows, k * 10) end,
      { zero(), cg.zeros({ 2 }) }
    )[2]
    local grad = cg.gradients(total, table_of_rows)[1]
    support.same(
      { { 10, 0 }, { { 1, 1 }, { 1, 1 } } },
      support.evaluate({ grad.indices, grad.values }, { [n] = 2 })
    )
    assert.are.same({ 0, 2 }, support.evaluate(grad.values, { [n] = 0 }).shape)
  end)

  it("gives no gradient where none flows", function()
    local a, b = cg.constant(2), cg.constant(3)
    local function step(k, x, y) return k + 1, x * a, y * b end
    local grads = cg.gradients(cg.while_loop(below(2), step, { zero(), 1, 1 })[2], { a, b })
    assert.are.same({ 4, false }, { support.evaluate(grads[1]), grads[2] })
    assert.is_false(
      cg.gradients(cg.while_loop(below(2), step, { zero(), 1, 1 }, { back_prop = false })[2], a)[1]
    )
  end)

  it("differentiates a custom gradient that uses a value which the result does not", function()
    local f = cg.custom_gradient(function(x)
      local slope = x * 10
      return cg.identity(x), function(dy) return dy * slope end
    end)
    local x = cg.constant({ 1, 2 })
    local branch = cg.cond(cg.constant(true), function() return f(x) end, function() return x end)
    support.same(
      { { 10, 20 }, { 10, 20 } },
      support.evaluate({ cg.gradients(cg.map_fn(f, x), x)[1], cg.gradients(branch, x)[1] })
    )
  end)

  it("explains mistakes on the user's line", function()
    local function loop(body, vars, options)
      return function() cg.while_loop(below(3), body, vars, options or {}) end
    end
    local inside
    for _, case in ipairs({
      { "TypeError", loop(function(k) return k + 1 end, zero()), "must be a list" },
      { "ValueError", loop(function() end, { zero() }), "must return something" },
      { "ValueError", loop(function(k) return k + 1 end, { zero(), 1 }), "{*, *}" },
      { "TypeError", loop(function(k) return cg.to_int32(k) end, { 0 }), "cg.constant(0, cg.int32)" },
      {
        "TypeError",
        loop(function(k, x) return k + 1, cg.gather(x, k) end, { 0, { 1 } }),
        "cg.constant(0, cg.int32)",
      },
      {
        "ValueError",
        loop(function(k, x) return k, cg.concat({ x, x }, 0) end, { zero(), { 1 } }),
        "nesting",
      },
      {
        "ValueError",
        loop(function(k, x) return k, cg.concat({ x, x }, 0) end, { zero(), cg.ones({ 1 }) }),
        "shape_invariants",
      },
      {
        "ValueError",
        loop(function(k) return k end, { zero() }, { shape_invariants = { { 2 } } }),
        "does not hold",
      },
      { "ValueError", loop(function(k) return k end, { zero() }, { parallel_iterations = 0 }), "1 or more" },
      {
        "TypeError",
        loop(function(k) return k, 1 end, { zero(), cg.TensorArray(cg.float32, 1) }),
        "TensorArray",
      },
      {
        "TypeError",
        function()
          cg.while_loop(function(k) return k ~= 3 end, cg.identity, { zero() })
        end,
        "cg.not_equal",
      },
      { "TypeError", function() cg.while_loop(cg.identity, cg.identity, { zero() }) end, "bool" },
    }) do
      support.contains(support.raises(unpack(case)).where, "loop_spec.lua")
    end
    cg.while_loop(below(3), function(k)
      inside = k + 1
      return inside
    end, { zero() })
    support.raises("ValueError", function() support.evaluate(inside) end, "has no value outside")
  end)

  it("checks in each run a shape that was only claimed", function()
    local function grow(k, x)
      local longer = cg.placeholder_with_default(cg.concat({ x, x }, 0), { cg.None })
      longer:set_shape({ 1 })
      return k + 1, longer
    end
    local last = cg.while_loop(below(2), grow, { zero(), cg.ones({ 1 }) })[2]
    support.raises("InvalidArgumentError", function() support.evaluate(last + 1) end, "[4]", "[1]")
  end)

  it("warns when a loop that changes a variable is exported, and only then", function()
    local function exported(body)
      local source = [[local v = cg.Variable(0)
        cg.while_loop(function(x) return cg.less(x, 3) end, function(x) return %s end, { 0 }, { name = "counting" })
        cg.summary.FileWriter(%q, cg.get_default_graph())]]
      return support.run(source:format(body, support.folder())).err
    end
    assert.are.equal("", exported("x + v + 1"))
    support.contains(
      exported("cg.cond(cg.less(x, 1), function() return v:assign_add(1) end, function() return x + 1 end)"),
      "While 'counting'",
      "script.lua:3",
      "TensorFlow will not run"
    )
  end)

  it(
    "stops at a timeout, however deep, and the Session goes on",
    function()
      support.contains(
        support.output(support.run(FOREVER .. [[
      local sess = cg.Session({ config = cg.ConfigProto({ operation_timeout_in_ms = 30 }) })
      for _, fetch in ipairs({ forever, nested }) do io.write(select(2, pcall(sess.run, sess, fetch)).code, " ") end
      print(cg.Session():run(cg.scan(cg.add, { 1, 2 })))]])),
        "DeadlineExceededError DeadlineExceededError [1. 3.]"
      )
    end
  )

  it("stops at Ctrl-C", function()
    local result = support.run(FOREVER .. "local sess = cg.Session()" .. ctrl_c.SOON .. "sess:run(nested)")
    assert.are.equal(130, result.status)
    support.contains(result.err, "interrupted")
  end)

  it(
    "runs a million iterations under a cap on memory, though it has a gradient that is not fetched #slow",
    function()
      local source = support.PEAK_MB
        .. [[
      local n, w = cg.placeholder(cg.int32, {}), cg.constant(1, { shape = { 256 } })
      local function step(k, x)
        return k + 1, cg.cond(cg.equal(k % 2, 0), function() return x * w + 1 end, function() return x * w end)
      end
      local last = cg.while_loop(function(k) return cg.less(k, n) end, step, { cg.constant(0, cg.int32), cg.zeros({ 256 }) })
      local grad, sess = cg.gradients(last[2], w)[1], cg.Session()
      sess:run(last, { [n] = 1000 })
      local before = peak_mb()
      print(sess:run(last[2], { [n] = 1000000 })[256], peak_mb() - before < 1)
      print(select(2, pcall(sess.run, sess, grad, { [n] = 1000000 })).code, sess:run(grad, { [n] = 2 })[1])]]
      for _, optimize in ipairs({ 1, 0 }) do
        local result = support.run(source, { before = "ulimit -d 50000; CGLUA_OPTIMIZE=" .. optimize })
        assert.are.equal("500000\ttrue\nResourceExhaustedError\t1\n", support.output(result))
      end
    end
  )
end)
