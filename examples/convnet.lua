-- A convolutional network for MNIST, whose layers are listed in convnet.json.
--
--   cglua examples/convnet.lua
--   cglua board --logdir logs/convnet
local cg = require("cg")

local FLAGS = cg.flags.FLAGS
cg.flags.DEFINE_string(
  "network",
  (arg[0]:match(".*/") or "") .. "convnet.json",
  "JSON file that lists the layers."
)
cg.flags.DEFINE_integer("epochs", 2, "Number of passes over the training images.")
cg.flags.DEFINE_float("learning_rate", 0.003, "Learning rate of Adam at the start; it falls to 0.")
cg.flags.DEFINE_string(
  "data_dir",
  nil,
  "Folder with the MNIST files (default: mnist in cglua's data folder)."
)
cg.flags.DEFINE_string("log_dir", "logs/convnet", "Folder for the summaries.")

local BATCH_SIZE = 100

local function main()
  local images = cg.placeholder(cg.float32, { cg.None, 28, 28, 1 }, "images")
  local labels = cg.placeholder(cg.int64, { cg.None }, "labels")
  local training = cg.placeholder_with_default(false, {}, "training")
  local logits = cg.layers.from_config(FLAGS.network)(images, { training = training })

  local mnist = cg.datasets.mnist.read_data_sets(FLAGS.data_dir, { reshape = false })
  local steps_per_epoch = mnist.train.num_examples / BATCH_SIZE

  cg.losses.sparse_softmax_cross_entropy(labels, logits)
  local loss = cg.losses.get_total_loss()
  local loss_summary = cg.summary.scalar("loss", loss)
  local step = cg.train.get_or_create_global_step()
  local train_step = cg.name_scope("train", function()
    local rate = cg.train.cosine_decay(FLAGS.learning_rate, step, FLAGS.epochs * steps_per_epoch)
    local descend = cg.train.AdamOptimizer(rate):minimize(loss, step)
    -- Batch normalization's moving averages, which testing uses, move only if their updates are run.
    return cg.group(descend, cg.get_collection(cg.GraphKeys.UPDATE_OPS))
  end)

  local accuracy, count_batch = cg.metrics.accuracy(labels, cg.argmax(logits, 1))
  local accuracy_summary = cg.summary.scalar("test_accuracy", accuracy)
  local restart_count = cg.local_variables_initializer()

  cg.with(cg.Session(), function(sess)
    local writer = cg.summary.FileWriter(FLAGS.log_dir, sess.graph)
    sess:run(cg.global_variables_initializer())
    for epoch = 1, FLAGS.epochs do
      for _ = 1, steps_per_epoch do
        local x, y = mnist.train:next_batch(BATCH_SIZE)
        local out = sess:run(
          { train = train_step, summary = loss_summary, step = step },
          { [images] = x, [labels] = y, [training] = true }
        )
        writer:add_summary(out.summary, out.step)
      end

      sess:run(restart_count)
      for _ = 1, mnist.test.num_examples / BATCH_SIZE do
        local x, y = mnist.test:next_batch(BATCH_SIZE, { shuffle = false })
        sess:run(count_batch, { [images] = x, [labels] = y })
      end
      writer:add_summary(sess:run(accuracy_summary), sess:run(step))
      print(("Test accuracy after epoch %d: %.4f"):format(epoch, sess:run(accuracy)))
    end
    writer:close()
  end)
end

cg.app.run(main)
