local cg = require("cg")
local support = require("support")

describe("cg.losses.sequence_loss", function()
  local logits = cg.np.log({ { { 1, 1 }, { 1, 3 } }, { { 1, 7 }, { 1, 1 } } })
  local a, b, c = math.log(2), math.log(4), math.log(8)
  local function loss(...)
    return support.evaluate(
      cg.losses.sequence_loss(logits, { { 0, 0 }, { 0, 1 } }, { { 1, 2 }, { 3, 0 } }, ...)
    )
  end

  it("divides by the weights, or by how many count, along the chosen axes", function()
    support.close((a + 2 * b + 3 * c) / 6, loss())
    support.close({ (a + 3 * c) / 4, b }, loss({ average_across_timesteps = false }))
    support.close({ (a + 2 * b) / 3, c }, loss({ average_across_batch = false }))
    support.close({ { a, 2 * b }, { 3 * c, 0 } }, loss(false, false))
    support.close((a + 2 * b + 3 * c) / 3, loss(false, false, true, true))
    support.close(0, loss({ softmax_loss_function = function(labels) return cg.to_float(labels) end }))
  end)

  it("neither broadcasts nor reshapes what is fed", function()
    local targets, weights = cg.placeholder(cg.int32), cg.placeholder(cg.float32)
    local fed = cg.losses.sequence_loss(logits, targets, weights)
    local function run(t, w) return support.evaluate(fed, { [targets] = t, [weights] = w }) end
    local square = { { 0, 0 }, { 0, 1 } }
    support.close(a, run(square, square))
    support.raises("InvalidArgumentError", function() run(square, { { 1, 1 } }) end, "weights", "[1 2]")
    support.raises("InvalidArgumentError", function() run(square, { 1, 1 }) end)
    support.raises("InvalidArgumentError", function() run({ { 0, 0, 0, 1 } }, square) end, "targets", "[1 4]")
  end)

  it("refuses shapes and options that do not fit", function()
    support.raises("ValueError", function() loss({ sum_over_batch = true }) end, "must be false")
    support.raises(
      "ValueError",
      function() cg.losses.sequence_loss(logits, { 0, 1 }, { 1, 1 }) end,
      "[batch, time]"
    )
  end)
end)
