local cg = require("cg")
local support = require("support")

local evaluate = support.evaluate

local function same(a) return a end

local function fails(fetch, ...)
  return support.raises("InvalidArgumentError", function() evaluate(fetch) end, ...)
end

describe("lua_func", function()
  it("gets Arrays and plain scalars, and converts what comes back", function()
    local got
    local function note(...)
      got = { ... }
      return { 1, 2 }, "text", true, cg.array({ 3 }, cg.float64)
    end
    local results = cg.lua_func(
      note,
      { { 1.5 }, 2, "a", cg.constant(false) },
      { cg.int64, cg.string, cg.bool, "float32" }
    )
    support.same({ { 1, 2 }, "text", true, { 3 } }, evaluate(results))
    support.same({ { 1.5 }, 2, "a", false }, got)
    assert.same({ cg.int64, cg.float32 }, { results[1].dtype, results[4].dtype })
  end)

  it("gives a Tensor for a type, a list for a list, and an Operation for an empty one", function()
    local function pair() return { 1, 2 } end
    support.same({ 1, 2 }, evaluate(cg.py_func(pair, {}, cg.int32)))
    support.same({ { 1, 2 } }, evaluate(cg.py_func(pair, {}, { cg.int32 })))
    support.same({ { 1, 2 } }, evaluate(cg.py_func(function() return { pair() } end, {}, { cg.int32 })))
    support.same({ 1, 2 }, evaluate(cg.py_func(pair, {}, { cg.int32, cg.int32 })))
    local seen = {}
    local op = cg.lua_func(function(a) table.insert(seen, a) end, { 5 }, {}, { name = "note" })
    assert.same({ "note", true, { 5 } }, { op.name, evaluate(op), seen })
  end)

  it("runs once in each run, and in loops and dataset functions", function()
    local count = 0
    local function tick()
      count = count + 1
      return count
    end
    local sum = cg.lua_func(tick, {}, cg.float32) + cg.lua_func(tick, {}, cg.float32)
    assert.same({ 3, 7 }, { evaluate(sum), evaluate(sum) })
    local function twice(x)
      return cg.lua_func(function(a) return a * 2 end, { x }, x.dtype)
    end
    support.same({ 2, 4 }, evaluate(cg.map_fn(twice, cg.constant({ 1, 2 }))))
    support.same(
      { 0, 2, 4 },
      evaluate(cg.data.Dataset.range(3):map(twice):batch(3):make_one_shot_iterator():get_next())
    )
  end)

  it("says what is wrong with a result, and which node gave it", function()
    local function giving(Tout, ...)
      local values = { ... }
      return cg.lua_func(function() return unpack(values) end, {}, Tout, { name = "f" })
    end
    local err =
      fails(giving(cg.int32, 1.5), "PyFunc 'f': result 1 of the function cannot become int32", "defined at")
    assert.equal("f", err.node)
    fails(giving(cg.float32), "returned 0 values, but Tout asks for 1")
    fails(giving(cg.float32, 1, 2), "returned 2 values, but Tout asks for 1")
    fails(giving({ cg.float32, cg.float32 }, cg.array({ 1, 2 })), "returned 1 value, but Tout asks for 2")
    fails(giving(cg.float32, "text"), "cannot become float32")
    fails(giving(cg.float32, { { 1 }, { 1, 2 } }), "cannot become float32")
    fails(giving(cg.float32, cg.constant(1)), "Compute with Arrays")
    local wrong = giving(cg.float32, { 1, 2 })
    wrong:set_shape({ 3 })
    fails(wrong + { 1, 2, 3 }, "[2]", "[3]")
  end)

  it("refuses bad arguments while the graph is built", function()
    support.raises("TypeError", function() cg.lua_func(1, {}, cg.float32) end, "'func' must be a function")
    support.raises(
      "TypeError",
      function() cg.lua_func(same, cg.constant(1), cg.float32) end,
      "'inp' must be a list"
    )
    support.raises(
      "TypeError",
      function() cg.lua_func(same, { nil, 1 }, cg.float32) end,
      "item 1 of 'inp' is nil"
    )
    support.raises("TypeError", function() cg.lua_func(same, { 1 }, { "real" }) end, "a type must be")
  end)

  it("passes on the value of an error, and its traceback", function()
    local raised = { "mine" }
    assert.equal(raised, select(2, pcall(evaluate, cg.lua_func(function() error(raised) end, {}, {}))))
    local result = support.run([[
      local function inner(a) return a.missing.field end
      local y = cg.lua_func(function()
        return inner({}) + 1
      end, {}, cg.float32)
      cg.Session():run(y)
    ]])
    assert.equal(1, result.status)
    support.contains(result.err, "script.lua:2: attempt to index", "script.lua:4", "script.lua:6")
  end)

  it("may run the Session again, even for itself, but not without end", function()
    local n, sess = cg.placeholder(cg.float32, {}), cg.Session()
    local factorial
    factorial = cg.lua_func(
      function(k) return k == 0 and 1 or k * sess:run(factorial, { [n] = k - 1 }) end,
      { n },
      cg.float32
    )
    assert.equal(120, sess:run(factorial, { [n] = 5 }))
    support.raises("ResourceExhaustedError", function() sess:run(factorial, { [n] = -1 }) end, "nested")
    local closing = cg.lua_func(function() sess:close() end, {}, {})
    support.raises("FailedPreconditionError", function() sess:run(closing) end, "inside its own run")
    assert.equal(6, sess:run(factorial, { [n] = 3 }))
  end)

  it("cannot change the Session's values by writing to its arguments or results", function()
    local v, c, kept = cg.Variable({ 1, 2 }), cg.constant({ 3, 4 }), {}
    local function spoil(a, b)
      a[1], b[1], kept = 9, 9, { a, b }
      return a
    end
    local copy, sess = cg.Variable({ 0, 0 }), cg.Session()
    sess:run(cg.global_variables_initializer())
    sess:run(copy:assign(cg.lua_func(spoil, { v, c }, cg.float32)))
    kept[1][2], kept[2][2] = 8, 8
    support.same({ { 1, 2 }, { 3, 4 }, { 9, 2 } }, sess:run({ v, c, copy }))
    sess:run({ v:assign_add({ 1, 1 }), copy:assign_add({ 1, 1 }) })
    sess:close()
    support.same({ { 9, 8 }, { 9, 8 } }, kept)
  end)

  it("is warned of in an export, and in a checkpoint unless it is not stateful", function()
    cg.lua_func(same, { 1 }, cg.float32, true, "keeps")
    cg.lua_func(same, { 1 }, cg.float32, false, "pure")
    local _, warnings = support.quietly(function()
      cg.get_default_graph():as_graph_def()
      require("cg.resuming").capture(cg.Session())
    end)
    support.contains(warnings, "will not run PyFunc 'pure'", "position of the Lua function 'keeps'")
    assert.is_nil(warnings:find("Lua function 'pure'"))
  end)
end)

describe("the gradient of a lua_func", function()
  it("does not exist unless it is given", function()
    local x = cg.constant(1)
    assert.same({ false }, cg.gradients(cg.lua_func(same, { x }, cg.float32), { x }))
  end)

  it("gets the results' gradients, the inputs and the results, with `false` for what is no float", function()
    local x, y, got = cg.constant({ 1, 2 }), cg.constant(7), nil
    local results = cg.lua_func(
      function(a, n) return a * n, n, 0 end,
      { x, cg.constant(3, cg.int32), y },
      { cg.float32, cg.int32, cg.float32 },
      {
        gradient = function(...)
          got = { ... }
          return got[1] * got[5], nil, false
        end,
      }
    )
    support.same({ { 30, 30 }, 0 }, evaluate(cg.gradients(results[1] * 10, { x, y })))
    support.same({ { 10, 10 }, false, 0, { 1, 2 }, 3, 7, { 3, 6 }, 3, 0 }, got)
  end)

  it("goes through a loop without calling the function again", function()
    local x, calls = cg.constant(3), 0
    local function square(a)
      calls = calls + 1
      return a * a
    end
    local function step(k, y)
      local squared = cg.lua_func(
        square,
        { y },
        cg.float32,
        { gradient = function(dy, a) return 2 * a * dy end }
      )
      return k + 1, cg.ensure_shape(squared, {})
    end
    local power = cg.while_loop(function(k) return k:less(2) end, step, { 0, x })[2]
    assert.same({ 108, 2 }, { evaluate(cg.gradients(power, { x })[1]), calls })
  end)

  it("must fit the inputs", function()
    local x = cg.constant({ 1, 2 })
    local function with(gradient)
      return cg.gradients(cg.lua_func(same, { x }, cg.float32, { gradient = gradient }), { x })
    end
    fails(with(function() return 1 end), "gradient for input 1 has shape (), but the input has shape (2,)")
    fails(with(function() end), "gradient for input 1 is missing")
    fails(with(function(dy) return dy, dy end), "returned 2 values for 1 inputs")
  end)
end)
