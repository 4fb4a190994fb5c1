local cg = require("cg")
local support = require("support")

describe("cg.cond", function()
  it("runs only the chosen branch, with its writes, and returns any nesting", function()
    local pred, v = cg.placeholder(cg.bool), cg.Variable(0)
    local result = cg.cond(
      pred,
      function() return { count = v:assign_add(1), words = { "yes" } } end,
      function()
        return { count = v:assign_add(10) + cg.gather({ 1 }, cg.cast(v, cg.int32) - 2), words = { "no" } }
      end
    )
    local sess = cg.Session()
    sess:run(v.initializer)
    assert.are.same({ count = 1, words = { "yes" } }, sess:run(result, { [pred] = true }))
    assert.are.same({ count = 2, words = { "yes" } }, sess:run(result, { [pred] = true }))
    assert.are.same({ count = 13, words = { "no" } }, sess:run(result, { [pred] = false }))
    local err = support.raises(
      "InvalidArgumentError",
      function() sess:run(result, { [pred] = false }) end,
      "not in [0, 1)"
    )
    support.contains(err.defined_at, "cond_spec.lua")
  end)

  it("trains variables that were made inside a branch, and leaves those of the other alone", function()
    local pred, x = cg.placeholder(cg.bool, {}), cg.constant({ { 1 } })
    local function side(name)
      return function()
        return cg.layers.dense(x, 1, { use_bias = false, kernel_initializer = "ones", name = name })
      end
    end
    local train = cg.train.GradientDescentOptimizer(0.25):minimize(cg.cond(pred, side("a"), side("b")) ^ 2)
    local sess = cg.Session()
    sess:run(cg.global_variables_initializer())
    sess:run(train, { [pred] = false })
    support.same({ { { 1 } }, { { 0.5 } } }, sess:run(cg.trainable_variables()))
  end)

  it("runs a training step as a branch", function()
    local pred, w = cg.placeholder(cg.bool, {}), cg.Variable(4)
    local step = cg.cond(
      pred,
      function() return cg.train.MomentumOptimizer(0.25, 0):minimize(w * w) end,
      cg.no_op
    )
    local sess = cg.Session()
    sess:run(cg.global_variables_initializer())
    for _, case in ipairs({ { false, 4 }, { true, 2 }, { true, 1 } }) do
      sess:run(step, { [pred] = case[1] })
      assert.are.equal(case[2], sess:run(w))
    end
  end)

  it("gives branches of different shapes the shape that holds for both", function()
    local pred = cg.placeholder(cg.bool, {})
    local y = cg.cond(pred, function() return cg.zeros({ 2, 3 }) end, function() return cg.ones({ 4, 3 }) end)
    assert.are.equal("(?, 3)", tostring(y.shape))
    assert.are.equal(12, support.evaluate(cg.reduce_sum(y), { [pred] = false }))
  end)

  it("explains its mistakes", function()
    local pred, v, leaked = cg.placeholder(cg.bool, {}), cg.Variable({ 1, 2 }), nil
    local function one() return cg.constant(1) end
    support.raises("TypeError", function() cg.cond(cg.constant(1), one, one) end, "cg.less")
    support.raises("ValueError", function() cg.cond({ true, false }, one, one) end, "cg.where")
    support.raises("ValueError", function()
      cg.cond(pred, one, function() end)
    end, "false_fn must return")
    support.raises("ValueError", function()
      cg.cond(pred, one, function() return 1, 2 end)
    end, "same nesting")
    support.raises("TypeError", function()
      cg.cond(pred, one, function() return cg.constant(1, cg.int32) end)
    end, "same types")
    support.raises("ValueError", function()
      cg.cond(pred, function() return cg.assign(v, { 1 }, false) end, one)
    end, "validate_shape")
    cg.cond(pred, function()
      leaked = one() + 1
      return leaked
    end, one)
    support.raises("ValueError", function() return leaked * 2 end, "inside a branch")
    support.raises("ValueError", function() support.evaluate(leaked) end, "inside a branch")
  end)
end)
