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

describe("cg.case", function()
  it("runs only the first branch that holds, of any number", function()
    local k, v, cases = cg.placeholder(cg.int32, {}), cg.Variable(0), {}
    for limit = 1, 200 do
      cases[limit] = { cg.less(k, limit), function() return v:assign_add(limit) end }
    end
    local chosen, sess = cg.case(cases, function() return v:assign(-1) end), cg.Session()
    sess:run(v.initializer)
    for _, run in ipairs({ { 0, 1 }, { 99, 101 }, { 199, 301 }, { 200, -1 } }) do
      assert.are.equal(run[2], sess:run(chosen, { [k] = run[1] }))
    end
  end)

  it("takes a map when exclusive, and says which conditions held", function()
    local a, b = cg.placeholder(cg.bool, {}), cg.placeholder(cg.bool, {})
    local cases = { [a] = function() return 1 end, [b] = function() return 2 end }
    support.raises("ValueError", function() cg.case(cases) end, "no order")
    local chosen = cg.case(cases, { exclusive = true })
    assert.are.equal(2, support.evaluate(chosen, { [a] = false, [b] = true }))
    support.raises(
      "InvalidArgumentError",
      function() support.evaluate(chosen, { [a] = true, [b] = true }) end,
      "several",
      "[1 1]"
    )
    local only = cg.case({ { a, function() return 5 end } })
    assert.are.equal(5, support.evaluate(only, { [a] = true }))
    support.raises(
      "InvalidArgumentError",
      function() support.evaluate(only, { [a] = false }) end,
      "no default"
    )
    support.raises("TypeError", function() cg.case({ a, cg.no_op }) end, "{ condition, function }")
    local by_name = cg.case({ pred_fn_pairs = cases, default = function() return 3 end, exclusive = true })
    assert.are.equal(3, support.evaluate(by_name, { [a] = false, [b] = false }))
  end)
end)

describe("cg.switch_case", function()
  local function first() return "first" end
  local function second() return "second" end

  it("numbers a list, a map and pairs from 0", function()
    for _, branches in ipairs({ { first, second }, { [0] = first, second }, { { 1, second }, { 0, first } } }) do
      local chosen = { cg.switch_case(0, branches), cg.switch_case(1, branches) }
      assert.are.same({ "first", "second" }, support.evaluate(chosen))
    end
  end)

  it("refuses gaps and repeats", function()
    for _, branches in ipairs({ { [0] = first, [2] = second }, { { 0, first }, { 0, second } } }) do
      support.raises("TypeError", function() cg.switch_case(0, branches) end, "without gaps", "number 1")
    end
  end)
end)

describe("cg.map_fn and cg.scan", function()
  it("take maps and strings, and find the result's type", function()
    local found = cg.map_fn(
      function(row) return { word = row.word, best = cg.argmax(row.x) } end,
      { word = cg.constant({ "a", "b" }), x = cg.constant({ { 1, 2 }, { 4, 3 } }) }
    )
    support.same({ word = { "a", "b" }, best = { 1, 0 } }, support.evaluate(found))
    support.raises(
      "TypeError",
      function() cg.map_fn(cg.argmax, { { 1, 2 } }, cg.float32) end,
      "float32 is needed"
    )
    assert.are.equal("<unknown>", tostring(cg.map_fn(cg.square, { 1 }, { infer_shape = false }).shape))
  end)

  it("take their rows by name too", function()
    support.same({ 11, 13 }, support.evaluate(cg.scan(cg.add, { elems = { 1, 2 }, initializer = 10 })))
    support.same({ 1, 4 }, support.evaluate(cg.map_fn(cg.square, { elems = cg.constant({ 1, 2 }) })))
    local queue = cg.FIFOQueue(1, cg.float32)
    local taken = cg.control_dependencies(
      { queue:enqueue({ vals = 5 }) },
      function() return queue:dequeue() end
    )
    assert.are.equal(5, support.evaluate(taken))
  end)

  it("refuse tensors of different lengths, and scalars", function()
    local x = cg.placeholder(cg.float32, { cg.None })
    local sums = cg.map_fn(cg.add_n, { cg.ones({ 2 }), x })
    support.raises(
      "InvalidArgumentError",
      function() support.evaluate(sums, { [x] = { 1, 2, 3 } }) end,
      "one length",
      "[2 3]"
    )
    support.raises(
      "ValueError",
      function() cg.map_fn(cg.add_n, { cg.ones({ 2 }), cg.ones({ 3 }) }) end,
      "one length"
    )
    support.raises("ValueError", function() cg.scan(cg.add, cg.constant(1), 0) end, "scalar")
  end)

  it("allocate in proportion to the length, with the gradient, optimized or not #slow", function()
    local source = [[
      local x = cg.ones({ 200000 })
      local source = cg.TensorArray(cg.float32, 200000):unstack(x)
      local copied = cg.while_loop(
        function(k) return cg.less(k, 200000) end,
        function(k, out) return k + 1, out:write(k, source:read(k) * 2) end,
        { cg.constant(0, cg.int32), cg.TensorArray(cg.float32, 0, true) })[2]:stack()
      print(cg.Session():run(cg.gradients(cg.scan(cg.add, copied), x)[1][1]))]]
    for _, optimize in ipairs({ 1, 0 }) do -- a copy of a list in each iteration would move terabytes
      assert.are.equal(
        "400000\n",
        support.output(support.run(source, { before = "CGLUA_OPTIMIZE=" .. optimize }))
      )
    end
  end)
end)

describe("a TensorArray", function()
  it("is a value: a write leaves the one before it unchanged", function()
    local first = cg.TensorArray(cg.string, 2):write(0, "a"):write(1, "b")
    local second = first:write(0, "c")
    support.same({ { "c", "b" }, { "a", "b" } }, support.evaluate({ second:stack(), first:stack() }))
  end)

  it("warns when the result of a write is dropped", function()
    local result = support.run("local a = cg.TensorArray(cg.float32, 1)\na:write(0, 5)\na:stack()")
    support.contains(result.err, "script.lua:4", "array = array:write")
  end)

  it("warns when a loop goes on without the result of a write", function()
    local result = support.run([[
cg.while_loop(function() return cg.constant(false) end, function(array)
  array:write(0, 5)
  return array
end, { cg.TensorArray(cg.float32, 1) })]])
    support.contains(result.err, "array = array:write")
  end)

  it("cannot be fetched, fed or indexed, nor be made too long", function()
    local array = cg.TensorArray(cg.float32, 1)
    support.raises("TypeError", function() support.evaluate(array) end, "stack()")
    support.raises("TypeError", function() support.evaluate(array.flow) end, "handle")
    support.raises("TypeError", function() support.evaluate(array:size(), { [array.flow] = 0 }) end, "handle")
    support.raises("TypeError", function() return array[1] end, "read(index)")
    support.raises("ValueError", function() cg.TensorArray(cg.float32) end, "dynamic_size")
    support.raises(
      "ResourceExhaustedError",
      function() support.evaluate(cg.TensorArray(cg.float32, 2 ^ 31 - 1):size()) end
    )
    support.raises(
      "InvalidArgumentError",
      function() support.evaluate(cg.TensorArray(cg.int32, { flow = array.flow }):read(0)) end,
      "holds float32"
    )
  end)
end)
