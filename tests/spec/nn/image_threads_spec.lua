local support = require("support")

-- Each layer is large enough for several tasks. The max pool makes the gradients of the convolution before it
-- skip zeros, and the single tall image is cut into bands.
local NETWORK = [[
for _, dtype in ipairs({ cg.float32, cg.float64 }) do
  for _, shape in ipairs({ { 9, 20, 20, 3 }, { 1, 150, 20, 3 } }) do
    local inputs = {}
    local function random(...)
      table.insert(inputs, cg.random_normal({ ... }, 0, 0.2, dtype))
      return inputs[#inputs]
    end
    local x = cg.nn.conv2d(random(unpack(shape)), random(3, 3, 3, 36), 1, "SAME")
    x = cg.nn.lrn((cg.nn.fused_batch_norm(x, random(36), random(36))))
    x = cg.nn.max_pool(cg.nn.conv2d(x, random(3, 3, 36, 70), 1, "SAME"), 2, 2, "SAME")
    x = cg.nn.avg_pool(cg.nn.depthwise_conv2d(x, random(3, 3, 70, 1), 1, "SAME"), 3, 1, "SAME")
    for _, values in ipairs(cg.Session():run({ x, unpack(cg.gradients(x * x, inputs)) })) do
      for _, value in ipairs(values:reshape({ -1 }):totable()) do io.write(("%a\n"):format(value)) end
    end
  end
end
]]

describe("the ops on images", function()
  it("give the same bits at any thread count", function()
    local function output(threads)
      return support.output(support.run(NETWORK, { options = "--seed 1 --threads " .. threads }))
    end
    local alone = output(1)
    assert.is_true(#alone > 1e6 and not alone:find("nan"))
    assert.is_true(alone == output(2) and alone == output(3))
  end)
end)
