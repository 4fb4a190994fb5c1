-- A simple MNIST classifier that shows its training in the board, or in TensorBoard.
--
-- It is an unimpressive model, but a good example of using name scopes to make a graph legible, and of naming
-- summaries so that the board groups them well. It follows TensorFlow's tutorial "MNIST with summaries".
--
--   cglua examples/mnist.lua
--   cglua board --logdir logs/mnist
local cg = require("cg")

local FLAGS = cg.flags.FLAGS
cg.flags.DEFINE_integer("max_steps", 1000, "Number of steps to run.")
cg.flags.DEFINE_float("learning_rate", 0.001, "Learning rate of Adam.")
cg.flags.DEFINE_float("dropout", 0.9, "Share of the hidden units that training keeps.")
cg.flags.DEFINE_boolean("fake_data", false, "Use made-up data, for testing.")
cg.flags.DEFINE_string(
  "data_dir",
  nil,
  "Folder with the MNIST files (default: mnist in cglua's data folder)."
)
cg.flags.DEFINE_string("log_dir", "logs/mnist", "Folder for the summaries.")

---Reads MNIST. If that cannot be had and no folder was asked for, Fashion-MNIST stands in.
---@return { train: cg.DataSet, test: cg.DataSet }
local function read_data()
  local found, result =
    pcall(cg.datasets.mnist.read_data_sets, FLAGS.data_dir, { fake_data = FLAGS.fake_data })
  if found then return result end
  local is_absent = result.code == cg.errors.NotFoundError or result.code == cg.errors.UnavailableError
  if FLAGS.data_dir or not is_absent then error(result, 0) end
  io.stderr:write(result.message, "\nMNIST is not available, so this run trains on Fashion-MNIST instead.\n")
  io.stderr:write("Clothes are harder than digits: expect an accuracy near 0.85.\n")
  return cg.datasets.fashion_mnist.read_data_sets()
end

---Attaches summaries of a variable's values.
---@param var cg.Variable
local function variable_summaries(var)
  cg.name_scope("summaries", function()
    local mean = cg.reduce_mean(var)
    local stddev = cg.name_scope(
      "deviation",
      function() return cg.sqrt(cg.reduce_mean(cg.square(var - mean))) end
    )
    cg.summary.scalar("mean", mean)
    cg.summary.scalar("stddev", stddev)
    cg.summary.scalar("max", cg.reduce_max(var))
    cg.summary.scalar("min", cg.reduce_min(var))
    cg.summary.histogram("histogram", var)
  end)
end

---A layer that computes act(input * weights + biases), with summaries, in a scope of its own.
---@param input cg.Tensor
---@param input_dim integer
---@param output_dim integer
---@param layer_name string
---@param act function
---@return cg.Tensor
local function nn_layer(input, input_dim, output_dim, layer_name, act)
  return cg.name_scope(layer_name, function()
    -- Weights must not start at zero, or the network would get stuck.
    local weights = cg.name_scope("weights", function()
      local var = cg.Variable(cg.truncated_normal({ input_dim, output_dim }, { stddev = 0.1 }))
      variable_summaries(var)
      return var
    end)
    local biases = cg.name_scope("biases", function()
      local var = cg.Variable(cg.constant(0.1, { shape = { output_dim } }))
      variable_summaries(var)
      return var
    end)
    local preactivate = cg.name_scope("Wx_plus_b", function()
      local sum = cg.matmul(input, weights) + biases
      cg.summary.histogram("pre_activations", sum)
      return sum
    end)
    local activations = act(preactivate, { name = "activation" })
    cg.summary.histogram("activations", activations)
    return activations
  end)
end

---Builds the network, and returns the tensors and ops that training needs.
---@return table<string, any>
local function build_model()
  local x, labels, keep_prob
  cg.name_scope("input", function()
    x = cg.placeholder(cg.float32, { cg.None, 784 }, { name = "x-input" })
    labels = cg.placeholder(cg.int64, { cg.None }, { name = "y-input" })
  end)

  cg.name_scope(
    "input_reshape",
    function() cg.summary.image("input", cg.reshape(x, { -1, 28, 28, 1 }), 10) end
  )

  local hidden = nn_layer(x, 784, 500, "layer1", cg.nn.relu)

  local dropped = cg.name_scope("dropout", function()
    keep_prob = cg.placeholder(cg.float32, { name = "keep_prob" })
    cg.summary.scalar("dropout_keep_probability", keep_prob)
    return cg.nn.dropout(hidden, keep_prob)
  end)

  -- No softmax here: the loss applies it, in a way that cannot overflow.
  local logits = nn_layer(dropped, 500, 10, "layer2", cg.identity)

  local cross_entropy =
    cg.losses.sparse_softmax_cross_entropy({ labels = labels, logits = logits, scope = "loss" })
  cg.summary.scalar("cross_entropy", cross_entropy)

  local train_step = cg.name_scope(
    "train",
    function() return cg.train.AdamOptimizer(FLAGS.learning_rate):minimize(cross_entropy) end
  )

  local accuracy = cg.name_scope("evaluation", function()
    local correct_prediction = cg.equal(cg.argmax(logits, 1), labels)
    return cg.reduce_mean(cg.cast(correct_prediction, cg.float32))
  end)
  cg.summary.scalar("accuracy", accuracy)

  return { x = x, labels = labels, keep_prob = keep_prob, train_step = train_step, accuracy = accuracy }
end

---A writer for one run. It removes that run's earlier event files, so that old curves do not mix with the new.
---@param run string
---@param graph? cg.Graph
---@return cg.FileWriter
local function fresh_writer(run, graph)
  local folder = FLAGS.log_dir .. "/" .. run
  cg.gfile.MakeDirs(folder)
  for _, name in ipairs(cg.gfile.ListDirectory(folder)) do
    local path = folder .. "/" .. name
    if name:find("^events%.out%.tfevents%.") and not cg.gfile.IsDirectory(path) then cg.gfile.Remove(path) end
  end
  return cg.summary.FileWriter(folder, graph)
end

---@param argv string[]
---@return integer? status
local function main(argv)
  local mistake = argv[2] and "unexpected argument '" .. argv[2] .. "'; --help lists the flags"
    or not (FLAGS.dropout > 0 and FLAGS.dropout <= 1) and "--dropout is the share to keep: above 0, and at most 1"
    or FLAGS.log_dir == "" and "--log_dir is empty"
  if mistake then
    io.stderr:write(argv[1], ": ", mistake, "\n")
    return 2
  end

  local mnist = read_data()
  local sess = cg.InteractiveSession()
  local model = build_model()
  local merged = cg.summary.merge_all()
  local initializer = cg.global_variables_initializer()
  local train_writer, test_writer = fresh_writer("train", sess.graph), fresh_writer("test")
  initializer:run()

  local function feeds(images, labels, keep_prob)
    return { [model.x] = images, [model.labels] = labels, [model.keep_prob] = keep_prob }
  end
  local function training_feeds()
    local images, labels = mnist.train:next_batch(100)
    return feeds(images, labels, FLAGS.dropout)
  end

  for step = 0, FLAGS.max_steps - 1 do
    if step % 10 == 0 then -- Measure the accuracy on the test set.
      local out = sess:run(
        { summary = merged, accuracy = model.accuracy },
        feeds(mnist.test.images, mnist.test.labels, 1)
      )
      test_writer:add_summary(out.summary, step)
      print(("Accuracy at step %d: %.4f"):format(step, out.accuracy))
    elseif step % 100 == 99 then -- Train, and record each node's time and memory.
      local trace = {
        options = cg.RunOptions({ trace_level = cg.RunOptions.FULL_TRACE }),
        run_metadata = cg.RunMetadata(),
      }
      local out = sess:run({ summary = merged, train = model.train_step }, training_feeds(), trace)
      train_writer:add_run_metadata(trace.run_metadata, ("step%03d"):format(step))
      train_writer:add_summary(out.summary, step)
      print(("Adding run metadata for %d"):format(step))
    else -- Train.
      local out = sess:run({ summary = merged, train = model.train_step }, training_feeds())
      train_writer:add_summary(out.summary, step)
    end
  end
  train_writer:close()
  test_writer:close()
end

cg.app.run(main)
