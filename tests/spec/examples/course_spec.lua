local support = require("support")

local function example(command) return support.output(support.shell("$cglua --seed 1 examples/" .. command)) end

describe("the example", function()
  it("basics.lua keeps two graphs apart, and uses a Session in three ways", function()
    local out = example("basics.lua")
    support.contains(
      out,
      "v in graph 1: [0.]\nv in graph 2: [1.]\n",
      'Tensor("add:0", shape=(2,), dtype=float32)',
      "add_1:0"
    )
    assert.are.equal(3, select(2, out:gsub(": %[3%. 5%.%]\n", "")))
  end)

  it(
    "linear_regression.lua ends where TensorFlow does",
    function() support.contains(example("linear_regression.lua"), "W = -0.9999969, b = 0.9999908") end
  )

  it("xor.lua learns XOR, and logs its losses, weights and gradients", function()
    local folder = support.folder()
    support.contains(
      example("xor.lua --steps 200 --log_dir " .. folder),
      "accuracy 1.00\n0 xor 0 = 0\n0 xor 1 = 1\n1 xor 0 = 1\n1 xor 1 = 0\n"
    )
    local _, tags = support.events(folder)
    support.close(
      tags["losses/inference"][200].simple_value + tags["losses/weight_decay"][200].simple_value,
      tags["losses/total"][200].simple_value
    )
    assert.are.same({ 200, 1 }, { tags.train_accuracy[200].step, tags.train_accuracy[200].simple_value })
    for variable, size in pairs({
      ["dense_1/kernel"] = 128,
      ["dense_2/bias"] = 64,
      ["final_dense/kernel"] = 128,
    }) do
      assert.are.same(
        { size, size },
        { tags["gradients/" .. variable][1].histo.num, tags["weights/" .. variable][1].histo.num }
      )
    end
  end)

  it("convnet.lua passes 0.985 on MNIST #slow", function()
    support.needs(pending, "mnist")
    local out = example("convnet.lua --log_dir " .. support.folder())
    assert.is_true(tonumber(out:match("after epoch 2: (%S+)")) > 0.985, out)
  end)
end)
