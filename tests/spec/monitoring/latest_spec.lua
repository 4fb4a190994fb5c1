local broken = require("support.broken_runs")
local cg = require("cg")
local support = require("support")

local function model_fn(x, _, mode)
  local loss = (cg.get_variable("w", { initializer = 0 }) - x) ^ 2
  local train = cg.train.GradientDescentOptimizer(0.1):minimize(loss, cg.train.get_global_step())
  return cg.estimator.EstimatorSpec(mode, { loss = loss, train_op = train })
end

local function input_fn() return cg.random_normal({}) end

-- An Estimator with checkpoints of the steps 0, 2 and 4, and the prefix of the last.
local function trained()
  local config = cg.estimator.RunConfig(support.folder(), { save_checkpoints_steps = 2 })
  local estimator = cg.estimator.Estimator(model_fn, { config = config }):train(input_fn, { max_steps = 4 })
  return estimator, estimator:latest_checkpoint()
end

local function rewrite(path, change) support.write(path, change(support.read(path))) end

local said, stop_listening
before_each(function()
  said, stop_listening = broken.listen()
end)
after_each(function() stop_listening() end)

describe("a folder whose latest checkpoint", function()
  it("is missing goes on from the one before, to the same bits", function()
    local estimator, last = trained()
    local bits = broken.bits(estimator.model_dir)
    cg.train.remove_checkpoint(last)
    assert.are.equal(2, estimator:evaluate(input_fn, 1).global_step)
    estimator:train(input_fn, { max_steps = 4 })
    assert.are.same(bits, broken.bits(estimator.model_dir))
    assert.are.equal(2, #said)
    support.contains(said[1], "model.ckpt-4', is missing", "model.ckpt-2' takes its place")
    support.contains(said[2], "Resuming at step 2")
  end)

  it("is damaged says how to go on", function()
    local DATA = ".data-00000-of-00001"
    for _, case in ipairs({
      {
        "DataLossError",
        function(last)
          rewrite(last .. ".index", function() return "" end)
        end,
      },
      { "DataLossError", function(last) rewrite(last .. DATA, string.reverse) end },
      { -- the first tensor is one of those beside the variables
        "DataLossError",
        function(last)
          rewrite(last .. DATA, function(bytes) return "\7" .. bytes:sub(2) end)
        end,
      },
      { "NotFoundError", function(last) cg.gfile.Remove(last .. DATA) end },
    }) do
      local estimator, last = trained()
      case[2](last)
      local advice = ("To go on from '%s/model.ckpt-2' instead, remove '%s.index'"):format(
        estimator.model_dir,
        last
      )
      for _, limit in ipairs({ { max_steps = 5 }, { steps = 1 } }) do
        support.raises(case[1], function() estimator:train(input_fn, limit) end, advice)
      end
    end
  end)

  it("is not listed gets a warning before training starts afresh", function()
    local estimator, last = trained()
    cg.gfile.Remove(estimator.model_dir .. "/checkpoint")
    estimator:train(input_fn, { max_steps = 1 })
    support.contains(said[1], "may overwrite them", "update_checkpoint_state", last)
  end)
end)
