local build = require("cg.core.build")
local cg = require("cg")
local support = require("support")

describe("fused_batch_norm", function()
  it("normalizes with the biased variance, and returns the unbiased one", function()
    local x = cg.reshape(cg.constant({ 1, 2, 3, 6 }), { 2, 2, 1, 1 })
    local y, mean, variance = cg.nn.fused_batch_norm(x, { 2 }, { 10 }, { epsilon = 0.5 })
    support.close(
      { { 8, 9, 10, 13 }, { 3 }, { 14 / 3 } },
      support.evaluate({ cg.reshape(y, { -1 }), mean, variance })
    )
  end)

  it("keeps the variance of a large batch whose mean is far from zero", function()
    local x = cg.tile(cg.constant({ { { { 1e6 - 1, 0, 5 }, { 1e6 + 1, 4, 5 } } } }), { 999, 101, 1, 1 })
    local _, mean, variance = cg.nn.fused_batch_norm(x, cg.ones({ 3 }), cg.zeros({ 3 }))
    support.close({ { 1e6, 2, 5 }, { 1, 4, 0 } }, support.evaluate({ mean, variance }), 1e-5)
  end)

  it("has a variance of 0 for one cell, and moments of NaN for none", function()
    local x = cg.placeholder(cg.float64)
    local moments = { select(2, cg.nn.fused_batch_norm(x, { 1 }, { 0 })) }
    support.close({ { 1 }, { 0 } }, support.evaluate(moments, { [x] = { { { { 1 } } } } }))
    support.close(
      { { 0 / 0 }, { 0 / 0 } },
      support.evaluate(moments, { [x] = cg.array({}):reshape({ 0, 1, 1, 1 }) })
    )
  end)

  it("explains mistakes", function()
    local norm, x, two = cg.nn.fused_batch_norm, cg.ones({ 1, 2, 2, 2 }), { 1, 1 }
    support.raises(
      "ValueError",
      function() norm(x, { 1 }, two) end,
      "'scale' must have a value for each channel"
    )
    support.raises(
      "ValueError",
      function() norm(x, two, two, two, { 1 }, { is_training = false }) end,
      "'variance'"
    )
    support.raises("ValueError", function() norm(x, two, two, two, two) end, "come from the batch")
    support.raises("ValueError", function() norm(x, two, two, { is_training = false }) end, "are needed")
    support.raises("ValueError", function() norm(x[1], two, two) end, "must have rank 4")
    local wide = cg.constant(two, cg.float64)
    support.raises("TypeError", function() norm(x, wide, wide) end, "float64")
    support.raises(
      "TypeError",
      function() build.op("FusedBatchNormV3", { x, wide, wide, wide, wide }) end,
      "float64"
    )
    support.raises(
      "ValueError",
      function() build.op("FusedBatchNormGradV3", { x:slice(":", "1:"), x, two, two, two, 0 }) end,
      "the shape of 'x'"
    )
  end)
end)

describe("local_response_normalization", function()
  it(
    "takes a radius beyond the channels",
    function()
      support.close({ { { { 0.6, 0.8 } } } }, support.evaluate(cg.nn.lrn({ { { { 3, 4 } } } }, 2 ^ 50, 0)))
    end
  )

  it("explains mistakes", function()
    local x = cg.ones({ 1, 2, 2, 2 })
    support.raises("ValueError", function() cg.nn.lrn(x, -1) end, "must not be negative")
    support.raises("ValueError", function() cg.nn.lrn(x[1]) end, "must have rank 4")
    support.raises(
      "ValueError",
      function() build.op("LRNGrad", { x, x, x:slice(":", "1:") }) end,
      "'output_image'"
    )
  end)
end)
