local broken = require("support.broken_runs")
local cg = require("cg")
local support = require("support")

local E, raises = cg.estimator, support.raises
local Dataset = cg.data.Dataset

local function line_fn(x, y, mode, params)
  local guess = cg.nn.dropout(x, mode == E.ModeKeys.TRAIN and params.keep or 1)
    * cg.get_variable("w", { initializer = 1 })
  if mode == E.ModeKeys.PREDICT then
    return E.EstimatorSpec(mode, { predictions = { y = guess, pair = cg.stack({ x, x }, 1) } })
  end
  local loss = cg.losses.mean_squared_error(y, guess)
  return E.EstimatorSpec(mode, {
    loss = loss,
    train_op = cg.train.MomentumOptimizer(0.001, 0.9):minimize(loss, cg.train.get_global_step()),
    eval_metric_ops = { mean_x = { cg.metrics.mean(x) } },
  })
end

local function line(options, config)
  options, config = options or {}, config or {}
  config.tf_random_seed = 1
  options.model_dir, options.config = support.folder(), E.RunConfig(config)
  return E.Estimator(line_fn, options)
end

local function points()
  return Dataset.from_tensor_slices({ cg.array({ 1, 2, 3, 4, 5 }), cg.array({ 2, 4, 6, 8, 10 }) })
end
local function one_pass() return points():batch(2) end
local function endless() return points():shuffle(5):repeat_():batch(2) end
local function step_of(estimator) return estimator:get_variable_value("global_step") end

local said, stop_listening
before_each(function()
  said, stop_listening = broken.listen()
end)
after_each(function() stop_listening() end)

describe("Estimator:train", function()
  it("in two stages, with other calls between them, gives the bits of one", function()
    local whole, staged = line({ params = { keep = 0.5 } }), line({ params = { keep = 0.5 } })
    whole:train(endless, { steps = 22 })
    staged:train(endless, { steps = 11 }):evaluate(endless, 3)
    staged:predict(one_pass)()
    staged:train(endless, { steps = 11 })
    assert.are.same(broken.bits(whole.model_dir), broken.bits(staged.model_dir))
    assert.are.same({ "global_step", "w", "w/Momentum" }, staged:get_variable_names())
    assert.are.equal(staged.model_dir .. "/model.ckpt-22", staged:latest_checkpoint())
  end)

  it("stops at max_steps or at the end of the input, which then starts anew", function()
    local estimator = line()
    assert.are.equal(3, step_of(estimator:train(one_pass)))
    assert.are.equal(6, step_of(estimator:train(one_pass, { steps = 3 })))
    assert.are.equal(8, step_of(estimator:train(one_pass, { steps = 2 })))
    assert.are.equal(9, step_of(estimator:train(one_pass, { max_steps = 20 })))
    assert.are.equal(9, step_of(estimator:train(one_pass, { max_steps = 9 })))
    support.contains(said[#said], "Nothing to train")
    estimator:train(function() return one_pass():take(0) end)
    support.contains(said[#said], "made no step")
  end)

  it("makes all its steps if a whole pass of the input has as many", function()
    local estimator = line()
    for k = 1, 3 do
      assert.are.equal(2 * k, step_of(estimator:train(one_pass, { steps = 2 })))
    end
    assert.are.equal(9, step_of(estimator:train(one_pass, { steps = 50 })))
    assert.are.equal(12, step_of(estimator:train(one_pass, { steps = 50 })))
  end)

  it("follows its RunConfig, and calls hooks and listeners", function()
    local estimator =
      line(nil, { save_checkpoints_steps = 2, keep_checkpoint_max = 2, save_summary_steps = 3 })
    local runs, saves = 0, {}
    estimator:train(endless, {
      steps = 5,
      hooks = { { after_run = function() runs = runs + 1 end } },
      saving_listeners = { { after_save = function(_, _, step) table.insert(saves, step) end } },
    })
    assert.are.same(
      { 5, { 0, 2, 4, 5 }, { 4, 5 } },
      { runs, saves, broken.checkpoint_steps(estimator.model_dir) }
    )
    assert.are.equal(4, broken.curve(estimator.model_dir, "loss")[2][1])
  end)

  it("keeps its last checkpoint when the loss becomes NaN", function()
    local estimator = line():train(endless, { steps = 2 })
    local function poisoned() return cg.constant({ 0 / 0 }), cg.constant({ 1 }) end
    raises(
      "NanLossDuringTrainingError",
      function() estimator:train(poisoned, { steps = 1 }) end,
      "estimator_spec.lua"
    )
    assert.are.equal(2, step_of(estimator))
  end)

  it("takes a new model's weights from warm_start_from", function()
    local first = line():train(endless, { steps = 5 })
    local second = line({ warm_start_from = first.model_dir }):train(endless, { steps = 1 })
    local start = second.model_dir .. "/model.ckpt-0"
    assert.are.same(
      { first:get_variable_value("w"), 0 },
      { cg.train.load_variable(start, "w"), cg.train.load_variable(start, "w/Momentum") }
    )
  end)

  it("gives the script's functions their arguments by name, or else by position", function()
    local seen = {}
    local function model_fn(_, mode, config, params)
      seen.model = { mode, config.tf_random_seed, params.size }
      return E.EstimatorSpec(
        mode,
        { loss = cg.constant({ 1 }), train_op = cg.train.get_global_step():assign_add(1) }
      )
    end
    local function input_fn(params, other, mode)
      seen.input = { params.size, other or "nothing", mode }
      return cg.zeros({ 1 })
    end
    E.Estimator(model_fn, support.folder(), E.RunConfig({ tf_random_seed = 4 }), { params = { size = 7 } })
      :train(input_fn, { steps = 1 })
    assert.are.same({ model = { "train", 4, 7 }, input = { 7, "nothing", "train" } }, seen)
  end)
end)

describe("Estimator:evaluate", function()
  it("gives the metrics over the input, and writes each step once", function()
    local estimator = line():train(endless, { steps = 1 })
    local w, results = estimator:get_variable_value("w"), estimator:evaluate(one_pass)
    support.close({ loss = (2 - w) ^ 2 * (2.5 + 12.5 + 25) / 3, mean_x = 3, global_step = 1 }, results)
    estimator:evaluate(one_pass, 1)
    estimator:train(endless, { steps = 1 }):evaluate(one_pass)
    assert.are.same({ { 1, 1.5 }, { 2, 3 } }, broken.curve(estimator.model_dir .. "/eval", "mean_x"))

    local older = estimator.model_dir .. "/model.ckpt-1"
    assert.are.same(results, estimator:evaluate(one_pass, { checkpoint_path = older, name = "old" }))
    local _, by_tag = support.events(estimator.model_dir .. "/eval_old")
    assert.are.same({ older }, by_tag.checkpoint_path[1].tensor.string_val)
  end)

  it("of an older checkpoint hides no later results", function()
    local estimator = line():train(endless, { steps = 1 })
    estimator:evaluate(one_pass)
    estimator:evaluate(one_pass, { checkpoint_path = estimator.model_dir .. "/model.ckpt-0" })
    assert.are.same({ { 1, 3 }, { 0, 3 } }, broken.curve(estimator:eval_dir(), "mean_x"))
  end)

  it("refuses to go on for ever", function()
    local estimator = line():train(endless, { steps = 1 })
    raises("ValueError", function() estimator:evaluate(endless) end, "never ends", "steps")
  end)
end)

describe("Estimator:predict", function()
  it("gives one example at a time, or chosen keys, or batches", function()
    local estimator = line():train(endless, { steps = 1 })
    local w = estimator:get_variable_value("w")
    local function all(...)
      local found = {}
      for prediction in estimator:predict(one_pass, ...) do
        table.insert(found, support.plain(prediction))
      end
      return found
    end
    local examples = all()
    assert.are.equal(5, #examples)
    support.close({ y = 5 * w, pair = { 5, 5 } }, examples[5])
    assert.are.same({ pair = { 2, 2 } }, all("pair")[2])
    assert.are.same({ pair = { { 3, 3 }, { 4, 4 } } }, all({ "pair" }, { yield_single_examples = false })[2])
    raises("ValueError", function() all({ "z" }) end, "(z)", "pair, y")
    all({ "y", "z" })
    support.contains(said[#said], "'z'", "pair, y")
    assert.are.equal(0, #cg.get_default_graph():get_operations())
  end)

  it("needs a row for each example", function()
    local function model_fn(x, _, mode)
      return E.EstimatorSpec(mode, { predictions = { x = x, sum = cg.reduce_sum(x) } })
    end
    local next_one = E.Estimator(model_fn, support.folder()):predict(one_pass)
    raises("ValueError", next_one, "predictions.sum is a scalar")
    support.contains(said[1], "has no checkpoint, so predict uses")
  end)
end)

describe("train_and_evaluate", function()
  it("evaluates checkpoints as often as it may, and changes no bit #slow", function()
    local often, seldom = line(nil, { save_checkpoints_steps = 2 }), line(nil, { save_checkpoints_steps = 2 })
    local results =
      E.train_and_evaluate(often, E.TrainSpec(endless, 7), E.EvalSpec(one_pass, { throttle_secs = 0 }))
    assert.are.same(
      results,
      E.train_and_evaluate(seldom, E.TrainSpec(endless, 7), E.EvalSpec(one_pass, cg.None))
    )
    assert.are.same({ { 2, 3 }, { 4, 3 }, { 6, 3 }, { 7, 3 } }, broken.curve(often:eval_dir(), "mean_x"))
    assert.are.same({ { 2, 3 }, { 7, 3 } }, broken.curve(seldom:eval_dir(), "mean_x"))
    assert.are.same(broken.bits(line():train(endless, { steps = 7 }).model_dir), broken.bits(often.model_dir))
    assert.are.same(results, E.train_and_evaluate(often, E.TrainSpec(endless, 7), E.EvalSpec(one_pass)))
  end)
end)

describe("a mistake is named:", function()
  it("in an EstimatorSpec", function()
    local one, foreign = cg.constant(1), cg.Graph():as_default(function() return cg.constant(1) end)
    for _, case in ipairs({
      { "ValueError", "Missing train_op", { "train", loss = one } },
      { "ValueError", "Missing loss", { "eval" } },
      { "ValueError", "Missing predictions", { "infer" } },
      { "ValueError", "'mode'", { "predict", predictions = one } },
      { "ValueError", "Loss must be scalar", { "eval", loss = cg.zeros({ 2 }) } },
      { "TypeError", "loss must be a Tensor", { "eval", loss = 1 } },
      { "TypeError", "predictions.a must be a Tensor", { "infer", predictions = { a = 1 } } },
      { "ValueError", "another graph", { "train", loss = one, train_op = foreign } },
      {
        "TypeError",
        "put braces around it",
        { "eval", loss = one, eval_metric_ops = { mean = cg.metrics.mean(one) } },
      },
      { "TypeError", "training_hooks[1]", { "eval", loss = one, training_hooks = { one } } },
    }) do
      local mode = table.remove(case[3])
      raises(case[1], function() E.EstimatorSpec(mode, case[3]) end, case[2], "estimator_spec.lua")
    end
  end)

  it("in a model_fn or an input function", function()
    local function trained(model_fn, input_fn)
      return function() E.Estimator(model_fn, support.folder()):train(input_fn or endless, { steps = 1 }) end
    end
    local function uncounted(_, _, mode)
      local loss = cg.Variable(1) ^ 2
      return E.EstimatorSpec(mode, { loss = loss, train_op = cg.train.AdamOptimizer():minimize(loss) })
    end
    raises("ValueError", trained(function() end), "should return an EstimatorSpec")
    raises(
      "ValueError",
      trained(function(x) return E.EstimatorSpec("infer", x) end),
      "called in the mode 'train'"
    )
    raises("ValueError", trained(uncounted), "minimize(loss, cg.train.get_global_step())")
    raises("ValueError", trained(line_fn, function() end), "returned nothing")
    raises("ValueError", trained(line_fn, function() return { 1, 2, 3 } end), "list of 3")
    for _, outside in ipairs({
      { one_pass() },
      { { x = cg.constant({ 1 }) } },
      { { x = 1 }, cg.constant({ 1 }) },
    }) do
      raises(
        "ValueError",
        trained(line_fn, function() return unpack(outside) end),
        "input_fn gave",
        "another graph"
      )
    end
    local function own_loss(x, _, mode)
      return E.EstimatorSpec(mode, { loss = x[1], eval_metric_ops = { loss = { cg.metrics.mean(x) } } })
    end
    raises(
      "ValueError",
      function() E.Estimator(own_loss, support.folder()):evaluate(one_pass) end,
      "'loss' is not allowed"
    )
  end)

  it("in a call", function()
    local estimator = line()
    raises("ValueError", function() estimator:train(endless, { steps = 1, max_steps = 1 }) end, "both")
    raises("ValueError", function() estimator:train(endless, { steps = 0 }) end, "steps > 0")
    raises("TypeError", function() estimator:train(endless()) end, "input_fn")
    raises("ValueError", function() estimator:get_variable_names() end, "Could not find trained model")
    raises("ValueError", function() E.Estimator(line_fn, "a", E.RunConfig("b")) end, "'a'", "'b'")
    raises(
      "ValueError",
      function() E.RunConfig({ save_checkpoints_steps = 1, save_checkpoints_secs = 1 }) end,
      "not both"
    )
    raises("TypeError", function() E.RunConfig():replace({ model_folder = "a" }) end, "model_dir")
  end)
end)

describe("cg.estimator", function()
  it("has the hooks of cg.train", function()
    for _, name in ipairs({ "LoggingTensorHook", "SessionRunArgs", "SessionRunHook", "StopAtStepHook" }) do
      assert.are.equal(assert(cg.train[name]), E[name])
    end
  end)
end)

describe("RunConfig:replace", function()
  it("keeps what is turned off, and switches between schedules", function()
    local config = E.RunConfig({ save_summary_steps = cg.None }):replace({ save_checkpoints_steps = 5 })
    assert.are.same(
      { nil, nil, 5 },
      { config.save_summary_steps, config.save_checkpoints_secs, config.save_checkpoints_steps }
    )
  end)
end)

describe("an Estimator without a model_dir", function()
  it("keeps its model under TMPDIR", function()
    local folder = support.folder()
    local result =
      support.run("print(cg.estimator.Estimator(function() end).model_dir)", { before = "TMPDIR=" .. folder })
    support.contains(support.output(result), folder .. "/")
  end)
end)
