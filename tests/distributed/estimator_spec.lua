local ranks = require("support.ranks")
local support = require("support")

-- Only rank 0 knows the folder. The shards have 6 and 5 elements.
local ESTIMATOR = [[
  local function model_fn(features, _, mode)
    local loss = (cg.get_variable("w", { initializer = 0 }) - cg.cast(features, cg.float32)) ^ 2
    local optimizer = hvd.DistributedOptimizer(cg.train.GradientDescentOptimizer(0.5))
    local metrics = { grid = { cg.constant({ { 1, 2 }, { 3, 4 } }, cg.int32), cg.no_op() } }
    local train = optimizer:minimize(loss, cg.train.get_global_step())
    return cg.estimator.EstimatorSpec(mode, { loss = loss, train_op = train, eval_metric_ops = metrics })
  end
  local estimator = cg.estimator.Estimator(model_fn, rank == 0 and arg[1] or nil)
  local function input() return cg.data.Dataset.range(11):shard(size, rank) end
]]

describe("the ranks of an Estimator", function()
  it("start a spent input again together, so that each call makes its steps", function()
    local source = ESTIMATOR
      .. [[for _, steps in ipairs({ 5, 5, 4, 4, 6 }) do
        local made = 0
        estimator:train(input, { { after_run = function() made = made + 1 end } }, steps)
        say(made)
      end]]
    assert.are.same(
      { "5\n5\n4\n4\n2", "5\n5\n4\n4\n2" },
      ranks.said(2, source, { arguments = support.folder() })
    )
  end)

  it("all get rank 0's results from train_and_evaluate", function()
    local source = ESTIMATOR
      .. [[local function evaluated() say("evaluates") return cg.constant(0) end
      for _ = 1, 2 do
        local specs = { cg.estimator.TrainSpec(input, 3), cg.estimator.EvalSpec(evaluated, 1) }
        local results = cg.estimator.train_and_evaluate(estimator, unpack(specs))
        say(results.global_step, results.loss, results.grid.dtype.name, results.grid[2])
      end]]
    local results = "3 20.25 int32 [3 4]"
    assert.are.same(
      { ("evaluates\n%s\nevaluates\n%s"):format(results, results), results .. "\n" .. results },
      ranks.said(2, source, { arguments = support.folder() })
    )
  end)

  it("train together, and one can evaluate alone", function()
    local source = [[
      local function model_fn(features, _, mode)
        local loss = (cg.get_variable("w", {}) - features) ^ 2
        local optimizer = hvd.DistributedOptimizer(cg.train.GradientDescentOptimizer(0.5))
        return cg.estimator.EstimatorSpec(mode, { loss = loss, train_op = optimizer:minimize(loss, cg.train.get_global_step()) })
      end
      local estimator = cg.estimator.Estimator(model_fn, rank == 0 and arg[1] or nil)
      local function input() return cg.constant(2 + 4 * rank) end
      for _, last in ipairs({ 2, 2, 5 }) do estimator:train(input, { max_steps = last }) end
      if rank == 0 then
        local results = estimator:evaluate(input, 1)
        say(results.global_step, results.loss, estimator:get_variable_value("w"))
      end]]
    assert.are.same({ "5 4 4", "" }, ranks.said(2, source, { arguments = support.folder() }))
  end)
end)
