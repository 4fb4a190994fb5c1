local cg = require("cg")
local support = require("support")
local raises = support.raises

describe("a graph", function()
  it("makes names unique as TensorFlow does, but by exact case", function()
    local names = {}
    for k, name in ipairs({ "a", "a_1", "a", "a_1", "A" }) do
      names[k] = cg.constant(0, { name = name }).op.name
    end
    assert.are.same({ "a", "a_1", "a_2", "a_1_1", "A" }, names)
  end)

  it("nests scopes, passes them to the body, and leaves them after an error", function()
    local scope, y = cg.name_scope("s", function(outer)
      return outer, cg.name_scope("t", function() return cg.constant(1) + 2 end)
    end)
    assert.are.same({ "s/", "s/t/add:0", "s/t/add/y:0" }, { scope, y.name, y.op.inputs[2].name })
    assert.is_false(pcall(cg.name_scope, "s", function() error("stop") end))
    assert.are.equal("Const:0", cg.constant(1).name)
    cg.name_scope(scope, function() assert.are.equal("s/Const:0", cg.constant(1).name) end)
  end)

  it("refuses names that TensorFlow or TensorBoard would", function()
    for _, name in ipairs({ "a b", "a:0", "_a", "a\0b", "\255", "" }) do
      raises("ValueError", function() cg.constant(1, { name = name }) end, "not a valid name")
    end
    assert.are.equal("损失:0", cg.constant(1, { name = "损失" }).name)
  end)

  it("infers shapes, through cg.shape too", function()
    local x = cg.placeholder(cg.float32, { cg.None, 4, 6 })
    assert.are.equal("(?, 24)", tostring(cg.reshape(x, { cg.shape(x)[1], cg.shape(x)[2] * 6 }).shape))
    assert.are.equal("(?, 4, 6)", tostring(cg.zeros(cg.shape(x)).shape))
    assert.are.equal('Tensor("Mean:0", shape=(?, 6), dtype=float32)', tostring(cg.reduce_mean(x, 1)))
    assert.are.same({ cg.None, 4, 3 }, { x.shape[1], x.shape[2], #x.shape })
  end)

  it("raises a clash of shapes or types as it is built", function()
    raises(
      "ValueError",
      function() return cg.zeros({ 3 }) + cg.zeros({ 2 }) end,
      "Dimensions must be equal, but are 3 and 2"
    )
    raises("TypeError", function() return cg.zeros({ 3 }) + cg.zeros({ 3 }, cg.float64) end, "cg.cast")
    raises("TypeError", function() return cg.zeros({ 3 }, cg.int32) * 0.5 end, "0.5", "whole numbers")
    raises("ValueError", function() cg.reduce_sum(cg.zeros({ 3, 2 }), 2) end, "axes count from 0")
    raises("ValueError", function() cg.zeros({ 2 ^ 30, 2 ^ 30 }) end, "2^48")
    raises("ValueError", function() cg.constant({ { 1, 2 }, { 3 } }) end, "not rectangular", "element [2]")
  end)

  it("never passes a typed number through float32", function()
    assert.are.equal(0.1, support.evaluate(cg.constant(0.1, cg.float64)))
    assert.are.equal(0.1, support.evaluate(cg.zeros({}, cg.float64) + 0.1))
    assert.are.equal(2 ^ 24 + 1, support.evaluate(cg.cast(2 ^ 24 + 1, cg.int32)))
  end)

  it("counts square brackets from 1, and says what to write instead of the rest", function()
    local x = cg.constant({ 5, 6, 7 })
    assert.are.equal(5, support.evaluate(x[1]))
    raises("ValueError", function() return x[0] end, "x[1]")
    raises("ValueError", function() return x[-1] end, "x:slice(-1)")
    raises("TypeError", function() return x[cg.constant(0, cg.int32)] end, "cg.gather")
    raises("TypeError", function() return x < x end, "cg.less")
  end)

  it("refuses tables that contain themselves", function()
    local cycle = {}
    cycle[1] = cycle
    raises("ValueError", function() cg.constant(cycle) end, "nested")
    raises("ValueError", function() cg.array(cycle) end, "nested")
    raises("ValueError", function() cg.Session():run(cycle) end, "nested")
  end)
end)

describe("Python's habits", function()
  it("of assigning to items are refused, and change nothing", function()
    local v, x = cg.Variable({ 1, 2 }), cg.constant({ 1, 2 })
    raises("TypeError", function() v[1] = 5 end, "item assignment", "cg.scatter_update")
    raises("TypeError", function() x[1] = 5 end, "item assignment")
    raises("TypeError", function() x.name = "b" end, "cannot be set")
    raises("TypeError", function() v[1]:assign(5) end, "cg.scatter_update")
    assert.are.equal("()", tostring(v[1].shape))
  end)

  it("with shapes work, or are explained", function()
    local shape = cg.placeholder(cg.float32, { cg.None, 3, 4 }).shape
    assert.are.same(
      { "(3, 4)", 4, true },
      { tostring(shape:slice("1:")), shape:slice(-1), shape:slice(0) == cg.None }
    )
    raises("ValueError", function() return shape[4] end, "(?, 3, 4)")
    raises("TypeError", function() return shape[1] * 2 end, "cg.shape(x)")
    raises("ValueError", function() cg.zeros(shape) end, "cg.shape(x)")
    raises("TypeError", function() cg.zeros(cg.stack({ 1, 2 })) end, "whole number")
    raises("TypeError", function() cg.zeros(cg.concat({ { 1 }, { 2, 3 } }, 0)) end, "whole number")
  end)

  it("in feeds and var_list are explained", function()
    local y, w = cg.placeholder(cg.float32, { cg.None, 1 }), cg.Variable(1)
    raises("ValueError", function() cg.Session():run(y, { [y] = { 0.5, 0.7 } }) end, ":reshape({ -1, 1 })")
    raises("TypeError", function() cg.Session():run(y, { y = 1 }) end, "[y] = value")
    raises(
      "ValueError",
      function() cg.train.AdamOptimizer():minimize(w * w, { var_list = {} }) end,
      "var_list is empty"
    )
  end)
end)
