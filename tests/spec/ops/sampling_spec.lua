local cg = require("cg")
local support = require("support")
local evaluate, raises = support.evaluate, support.raises

describe("multinomial", function()
  it("draws by the softmax of the logits, however large they are", function()
    local logits = cg.log({ { 0.1, 0, 0.6, 0.3 } }) + 1000
    local shares = cg.reduce_mean(cg.one_hot(cg.multinomial(logits, 20000, 1)[1], 4), 0)
    support.close({ 0.1, 0, 0.6, 0.3 }, evaluate(shares), 0.01)
  end)

  it(
    "gives the number of classes for a row without a finite logit, as TensorFlow does",
    function() support.same({ { 2 } }, evaluate(cg.multinomial({ { 0 / 0, -math.huge } }, 1))) end
  )

  it("refuses wrong sizes", function()
    raises("ValueError", function() cg.multinomial({ 1, 2 }, 1) end, "logits")
    raises(
      "ValueError",
      function() cg.multinomial(cg.zeros({ 1, 0 }), 1) end,
      "num_classes should be positive"
    )
    raises("ValueError", function() cg.multinomial({ { 1 } }, -1) end, "num_samples")
  end)
end)

describe("a candidate sampler", function()
  local sample = cg.nn.log_uniform_candidate_sampler

  it("can draw every class once, and from a huge range", function()
    local all = evaluate((sample({ { 0 } }, 1, 300, true, 300)))
    support.same(cg.np.arange(300), cg.np.sort(all))
    assert.is_true(evaluate((sample({ { 0 } }, 1, 300, true, 2 ^ 62))):min() >= 0)
  end)

  it("refuses what it cannot draw", function()
    raises("ValueError", function() sample({ { 0 } }, 1, 0, true, 5) end, "num_sampled must be at least 1")
    raises("ValueError", function() sample({ 0 }, 1, 2, true, 5) end, "[batch, num_true]")
    raises(
      "InvalidArgumentError",
      function() evaluate((sample({ { 0 } }, 1, 6, true, 5))) end,
      "range is too small"
    )
  end)

  it("names a class that is out of range", function()
    raises(
      "InvalidArgumentError",
      function() evaluate((sample({ { 0 }, { 5 } }, 1, 2, true, 5))) end,
      "[1,0] = 5"
    )
  end)
end)

describe("a sampled loss", function()
  it("trains only the rows that it looked up", function()
    local weights, biases = cg.Variable(cg.zeros({ 1000, 4 })), cg.Variable(cg.zeros({ 1000 }))
    for _, loss in ipairs({ cg.nn.nce_loss, cg.nn.sampled_softmax_loss }) do
      local losses = loss({ weights }, biases, { { 3 }, { 700 } }, cg.ones({ 2, 4 }), 5, 1000)
      for _, grad in ipairs(cg.gradients(losses, { weights, biases })) do
        assert.are.equal(2 + 5, #evaluate(grad.indices))
      end
    end
  end)

  it("says which argument is wrong", function()
    local function loss(changes)
      local arguments = { weights = cg.zeros({ 9, 4 }), biases = cg.zeros({ 9 }), labels = { { 1 }, { 2 } } }
      arguments.inputs, arguments.num_sampled, arguments.num_classes = cg.zeros({ 2, 4 }), 3, 9
      for key, value in pairs(changes) do
        arguments[key] = value
      end
      return function() cg.nn.nce_loss(arguments) end
    end
    raises("ValueError", loss({ labels = { 1, 2 } }), "'labels'", "[batch, num_true] = (2, 1)")
    raises("ValueError", loss({ weights = cg.zeros({ 4, 9 }) }), "'weights'", "[num_classes, dim]")
    raises("ValueError", loss({ sampled_values = { { 1, 2, 3 } } }), "three results")
    raises("ValueError", loss({ partition_strategy = "rows" }), '"mod" or "div"')
  end)
end)
