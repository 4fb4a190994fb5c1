-- Classifies MNIST twice: with a ready-made estimator, and with one made from a model_fn. Each keeps its checkpoints
-- and curves in a folder, so you can press Ctrl-C and run the script again.
--
--   cglua examples/estimator.lua
local cg = require("cg")

local FLAGS = cg.flags.FLAGS
cg.flags.DEFINE_integer("max_steps", 2000, "Number of steps to train each model to.")
cg.flags.DEFINE_string(
  "data_dir",
  nil,
  "Folder with the MNIST files (default: mnist in cglua's data folder)."
)
cg.flags.DEFINE_string("model_dir", "models", "Folder for the checkpoints and logs.")

local ModeKeys, numpy_input_fn = cg.estimator.ModeKeys, cg.estimator.inputs.numpy_input_fn
local PIXELS, CLASSES = 784, 10

---The Estimator calls this with a new graph for each of train, evaluate and predict.
---@param features { pixels: cg.Tensor }
---@param labels cg.Tensor
---@param mode string
---@param params { units: integer, learning_rate: number }
---@return cg.EstimatorSpec
local function model_fn(features, labels, mode, params)
  local hidden = cg.layers.dense(features.pixels, params.units, { activation = cg.nn.relu })
  hidden = cg.layers.dropout(hidden, 0.2, { training = mode == ModeKeys.TRAIN })
  local logits = cg.layers.dense(hidden, CLASSES)
  local digit = cg.argmax(logits, 1)
  if mode == ModeKeys.PREDICT then
    return cg.estimator.EstimatorSpec(
      mode,
      { predictions = { digit = digit, chances = cg.nn.softmax(logits) } }
    )
  end

  local loss = cg.losses.sparse_softmax_cross_entropy(labels, logits)
  if mode == ModeKeys.EVAL then
    local metrics = { accuracy = { cg.metrics.accuracy(labels, digit) } } -- a value and its update
    return cg.estimator.EstimatorSpec(mode, { loss = loss, eval_metric_ops = metrics })
  end

  local train_op = cg.train.AdamOptimizer(params.learning_rate):minimize(loss, cg.train.get_global_step())
  return cg.estimator.EstimatorSpec(mode, { loss = loss, train_op = train_op })
end

local function main()
  local mnist = cg.datasets.mnist.read_data_sets(FLAGS.data_dir)
  local train, test = mnist.train, mnist.test
  local train_input = numpy_input_fn(
    { pixels = train.images },
    train.labels,
    { batch_size = 100, num_epochs = cg.None, shuffle = true }
  )
  local test_input = numpy_input_fn({ pixels = test.images }, test.labels, { shuffle = false })

  local ready_made = cg.estimator.DNNClassifier({
    hidden_units = { 128 },
    feature_columns = { cg.feature_column.numeric_column("pixels", { PIXELS }) },
    n_classes = CLASSES,
    model_dir = FLAGS.model_dir .. "/ready_made",
  })
  ready_made:train(train_input, { max_steps = FLAGS.max_steps })
  print(("Accuracy of the ready-made model: %.4f"):format(ready_made:evaluate(test_input).accuracy))

  local own = cg.estimator.Estimator(model_fn, {
    model_dir = FLAGS.model_dir .. "/own",
    params = { units = 128, learning_rate = 0.002 },
  })
  own:train(train_input, { max_steps = FLAGS.max_steps })
  print(("Accuracy of our own model: %.4f"):format(own:evaluate(test_input).accuracy))

  local number = 0
  for guess in own:predict(numpy_input_fn({ pixels = test.images:slice(":3") }, { shuffle = false })) do
    number = number + 1
    local chance, truth = guess.chances:max(), test.labels[number]
    print(
      ("Image %d looks like a %d, with a chance of %.2f. It is a %d."):format(
        number,
        guess.digit,
        chance,
        truth
      )
    )
  end
end

cg.app.run(main)
