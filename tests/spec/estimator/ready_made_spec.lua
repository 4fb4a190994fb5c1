local broken = require("support.broken_runs")
local cg = require("cg")
local support = require("support")

local E, raises, numeric_column = cg.estimator, support.raises, cg.feature_column.numeric_column
local RECORDED = require("cg.core.json").read("tests/spec/estimator/recorded.json")

local function sorted_keys(map) return require("cg.core.text").sorted_keys(map) end

local function assert_close_maps(expected, actual)
  assert.are.same(sorted_keys(expected), sorted_keys(actual))
  support.close(expected, actual, 1e-4)
end

-- A folder whose checkpoint has these values.
local function folder_with(values)
  local folder = support.folder()
  cg.with(cg.Session({ graph = cg.Graph() }), function(sess)
    for name, value in pairs(values) do
      sess:run(
        cg.Variable(value, { name = name, dtype = name == "global_step" and cg.int64 or nil }).initializer
      )
    end
    cg.train.Saver():save(sess, folder .. "/model.ckpt", 0, { write_meta_graph = false })
  end)
  return folder
end

local stop_listening
before_each(function() stop_listening = select(2, broken.listen()) end)
after_each(function() stop_listening() end)

describe("a ready-made estimator has the keys, weights, metrics and predictions of TensorFlow's:", function()
  for number, case in ipairs(RECORDED.cases) do
    it(("%d, %s"):format(number, case.name), function()
      local options = { feature_columns = { numeric_column("b"), numeric_column("a", { 2 }) } }
      options.model_dir = case.options.hidden_units and folder_with(case.start) or support.folder()
      for key, value in pairs(case.options) do
        options[key] = value
      end
      local function input_fn()
        local is_number = type(case.labels[1]) ~= "string"
        return RECORDED.features, cg.constant(case.labels, is_number and cg.int32 or nil)
      end
      local estimator, values = E[case.name](options):train(input_fn, { steps = 10 }), {}
      for _, name in ipairs(estimator:get_variable_names()) do
        values[name] = estimator:get_variable_value(name)
      end
      assert_close_maps(case["end"], values)
      assert_close_maps(case.metrics, estimator:evaluate(input_fn, 2))
      local first = E.inputs.numpy_input_fn(RECORDED.features, { shuffle = false })
      assert_close_maps(case.prediction, estimator:predict(first)())
    end)
  end
end)

describe("a ready-made estimator", function()
  local columns = { numeric_column("x") }

  it("drops units only in training, and can use one Optimizer for several graphs #slow", function()
    local function trained(dropout)
      local options = {
        dropout = dropout,
        optimizer = cg.train.AdamOptimizer(0.1),
        config = E.RunConfig({ tf_random_seed = 1 }),
      }
      local estimator = E.DNNRegressor({ 8 }, columns, support.folder(), options)
      local function input_fn() return { x = { 1, 2, 3 } }, { 1, 0, 1 } end
      estimator:train(input_fn, { steps = 1 }):train(input_fn, { steps = 1 })
      return estimator:evaluate(input_fn, 1).loss, estimator:evaluate(input_fn, 2).loss
    end
    local loss, again = trained(0.5)
    assert.are.equal(loss, again)
    assert.are_not.equal(loss, (trained(nil)))
  end)

  it("names what is wrong with the labels #slow", function()
    local function trained(options, labels, dtype)
      local function input_fn() return { x = { 1, 2 } }, labels and cg.constant(labels, dtype) end
      return function() E.LinearClassifier(columns, support.folder(), options):train(input_fn, { steps = 1 }) end
    end
    local three, named = { n_classes = 3 }, { label_vocabulary = { "a", "b" } }
    raises("InvalidArgumentError", trained(three, { 1, 3 }, cg.int32), "from 0 to n_classes - 1 = 2")
    raises("InvalidArgumentError", trained({}, { 1, 2 }), "n_classes - 1 = 1")
    raises("InvalidArgumentError", trained(named, { "a", "c" }), "not in the label_vocabulary")
    raises("ValueError", trained(three, { 1, 2 }), "must be integers")
    raises("ValueError", trained(three, { { 1, 0, 0 }, { 0, 1, 0 } }, cg.int32), "one-hot")
    raises("ValueError", trained({}, { "a", "b" }), "need a label_vocabulary")
    raises("ValueError", trained({}, { 1 }), "labels")
    raises("ValueError", trained({}), "need labels")
  end)

  it("refuses bad options at once", function()
    for part, options in pairs({
      ['"Adagrad" or "Adam"'] = { optimizer = "adam" },
      n_classes = { n_classes = 1 },
      dropout = { dropout = 1 },
      label_vocabulary = { label_vocabulary = { "a", "b", "c" } },
      loss_reduction = { loss_reduction = cg.losses.Reduction.NONE },
    }) do
      raises("ValueError", function() E.DNNClassifier({ 2 }, columns, "unused", options) end, part)
    end
    raises("ValueError", function() E.DNNClassifier({ 0 }, columns, "unused") end, "hidden_units")
    raises("UnimplementedError", function() E.LinearRegressor(columns, "unused", { partitioner = print }) end)
  end)
end)
