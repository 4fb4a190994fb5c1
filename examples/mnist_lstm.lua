-- An LSTM that reads a digit row by row, as a sequence of 28 steps.
--
--   cglua examples/mnist_lstm.lua
--   cglua board --logdir logs/mnist_lstm
local cg = require("cg")

local FLAGS = cg.flags.FLAGS
cg.flags.DEFINE_integer("steps", 1200, "Number of training steps.")
cg.flags.DEFINE_integer("units", 128, "Size of the LSTM's state.")
cg.flags.DEFINE_float("learning_rate", 0.01, "Learning rate of Adam at the start; it falls to 0.")
cg.flags.DEFINE_string(
  "data_dir",
  nil,
  "Folder with the MNIST files (default: mnist in cglua's data folder)."
)
cg.flags.DEFINE_string("log_dir", "logs/mnist_lstm", "Folder for the summaries.")

local BATCH_SIZE = 64

local function main()
  local images = cg.placeholder(cg.float32, { cg.None, 784 }, "images")
  local labels = cg.placeholder(cg.int64, { cg.None }, "labels")

  local rows = cg.reshape(images, { -1, 28, 28 })
  local _, state = cg.nn.dynamic_rnn(cg.nn.rnn_cell.BasicLSTMCell(FLAGS.units), rows, { dtype = cg.float32 })
  local logits = cg.layers.dense(state.h, 10)

  local loss = cg.losses.sparse_softmax_cross_entropy(labels, logits)
  local accuracy = cg.reduce_mean(cg.cast(cg.equal(cg.argmax(logits, 1), labels), cg.float32))
  local step = cg.train.get_or_create_global_step()
  local rate = cg.train.cosine_decay(FLAGS.learning_rate, step, FLAGS.steps)
  local train_step = cg.train.AdamOptimizer(rate):minimize(loss, step)
  cg.summary.scalar("loss", loss)
  cg.summary.scalar("accuracy", accuracy)
  local merged = cg.summary.merge_all()

  local mnist = cg.datasets.mnist.read_data_sets(FLAGS.data_dir)
  cg.with(cg.Session(), function(sess)
    local writer = cg.summary.FileWriter(FLAGS.log_dir, sess.graph)
    sess:run(cg.global_variables_initializer())
    for k = 1, FLAGS.steps do
      local x, y = mnist.train:next_batch(BATCH_SIZE)
      local out = sess:run(
        { train = train_step, summary = merged, loss = loss },
        { [images] = x, [labels] = y }
      )
      writer:add_summary(out.summary, k)
      if k % 200 == 0 then print(("Step %d: loss %.4f"):format(k, out.loss)) end
    end
    writer:close()
    print(
      ("Test accuracy: %.4f"):format(
        sess:run(accuracy, { [images] = mnist.test.images, [labels] = mnist.test.labels })
      )
    )
  end)
end

cg.app.run(main)
