local cg = require("cg")
local support = require("support")

local STEPS = 6

local models = {}

function models.mlp(images)
  return cg.layers.dense(cg.layers.dense(cg.layers.flatten(images), 32, cg.nn.relu), 16, cg.tanh)
end

function models.cnn(images, training)
  local h = cg.expand_dims(images, -1)
  for _, filters in ipairs({ 4, 6 }) do
    h = cg.layers.conv2d(h, filters, 3, { padding = "same", use_bias = false })
    h = cg.layers.max_pooling2d(cg.nn.relu(cg.layers.batch_normalization(h, { training = training })), 2, 2)
  end
  return cg.layers.flatten(h)
end

function models.lstm(images)
  local cells = cg.nn.rnn_cell
  local cell = cells.MultiRNNCell({ cells.LSTMCell(12), cells.BasicLSTMCell(8) })
  return cg.nn.dynamic_rnn(cell, images, { dtype = cg.float32 }):slice(":", -1)
end

local function build(model)
  cg.reset_default_graph()
  cg.set_random_seed(1)
  local images, labels =
    cg.placeholder(cg.float32, { cg.None, 8, 8 }, "images"), cg.placeholder(cg.int32, { cg.None }, "labels")
  local logits = cg.layers.dense(models[model](images, cg.placeholder_with_default(true, {}, "training")), 3)
  local loss = cg.identity(cg.losses.sparse_softmax_cross_entropy(labels, logits), "loss")
  local step = cg.train.AdamOptimizer(0.02):minimize(loss, cg.train.get_or_create_global_step())
  cg.group(step, cg.get_collection(cg.GraphKeys.UPDATE_OPS), { name = "train" })
  return cg.train.Saver(), cg.Session()
end

cg.np.random.seed(4)
local data = { images = cg.np.random.normal(0, 1, { 2 * STEPS, 16, 8, 8 }) }
data.labels = data.images:slice(":", ":", -1, ":3"):argmax(2):astype(cg.int32)

-- The loss of each step, then that of inference, and the global step.
local function train(sess, first)
  local losses, feeds = {}, nil
  for step = first + 1, first + STEPS do
    feeds = { ["images:0"] = data.images[step], ["labels:0"] = data.labels[step] }
    table.insert(losses, sess:run({ "loss:0", "train" }, feeds)[1])
  end
  feeds["training:0"] = false
  return table.move(sess:run({ "loss:0", "global_step:0" }, feeds), 1, 2, #losses + 1, losses)
end

describe("training moves between cglua and TensorFlow with the same losses:", function()
  local folder, ours = nil, {}

  -- One run of TensorFlow serves all the tests.
  local function their_losses(pending, model)
    support.needs(pending, "oracle")
    if not folder then
      folder = support.folder()
      cg.np.savez(folder .. "/data.npz", data)
      for name in pairs(models) do
        local saver, sess = build(name)
        sess:run(cg.global_variables_initializer())
        train(sess, 0)
        saver:save(sess, ("%s/%s/ours"):format(folder, name))
        ours[name] = train(sess, STEPS)
      end
      support.oracle("exchange_training.py", folder)
    end
    return cg.np.load(("%s/%s/losses.npz"):format(folder, model))
  end

  for _, model in ipairs({ "mlp", "cnn", "lstm" }) do
    it("TensorFlow goes on with our " .. model .. ", in its own graph and in ours", function()
      local theirs = their_losses(pending, model)
      assert.are.equal(2 * STEPS, ours[model][STEPS + 2])
      support.close(ours[model], theirs["ours in their graph"], 1e-5)
      support.close(ours[model], theirs["ours in our graph"], 1e-5)
    end)

    it("we go on with TensorFlow's " .. model .. ", in our own graph and in its", function()
      local expected = their_losses(pending, model).theirs
      local prefix, saver, sess = ("%s/%s/theirs"):format(folder, model), build(model)
      saver:restore(sess, prefix)
      support.close(expected, train(sess, STEPS), 1e-5)
      cg.reset_default_graph()
      sess = cg.Session()
      cg.train.import_meta_graph(prefix .. ".meta"):restore(sess, prefix)
      support.close(expected, train(sess, STEPS), 1e-5)
    end)
  end
end)
