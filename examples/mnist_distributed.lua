-- Trains on MNIST with several processes, each on its share of the images. Run it again after a failure, and it goes on
-- from its last checkpoint.
--
--   mpirun -n 2 cglua examples/mnist_distributed.lua
--   cglua examples/mnist_distributed.lua
local cg = require("cg")

local FLAGS = cg.flags.FLAGS
cg.flags.DEFINE_integer("last_step", 2000, "Number of steps to train to.")
cg.flags.DEFINE_integer("batch_size", 50, "Number of images that each rank takes in a step.")
cg.flags.DEFINE_integer("save_steps", 500, "Number of steps from one checkpoint to the next.")
cg.flags.DEFINE_string(
  "data_dir",
  nil,
  "Folder with the MNIST files (default: mnist in cglua's data folder)."
)
cg.flags.DEFINE_string("model_dir", "models/mnist_distributed", "Folder for the checkpoints and logs.")

---@param images cg.Tensor
---@param training cg.Tensor
---@return cg.Tensor logits
local function model(images, training)
  local x = cg.reshape(images, { -1, 28, 28, 1 })
  for _, filters in ipairs({ 16, 32 }) do
    x = cg.layers.max_pooling2d(cg.layers.conv2d(x, filters, 5, { activation = cg.nn.relu }), 2, 2)
  end
  x = cg.layers.dense(cg.layers.flatten(x), 128, { activation = cg.nn.relu })
  return cg.layers.dense(cg.layers.dropout(x, 0.3, { training = training }), 10)
end

local function main()
  cg.distribute.init()
  local rank, size = cg.distribute.rank(), cg.distribute.size()
  local mnist = cg.datasets.mnist.read_data_sets(FLAGS.data_dir)
  local share = mnist.train:shard(size, rank)

  local images, labels = cg.placeholder(cg.float32, { cg.None, 784 }), cg.placeholder(cg.int64, { cg.None })
  local training = cg.placeholder_with_default(true, {})
  local logits = model(images, training)
  local loss = cg.losses.sparse_softmax_cross_entropy(labels, logits)
  local accuracy = cg.reduce_mean(cg.cast(cg.equal(cg.argmax(logits, 1), labels), cg.float32))
  cg.summary.scalar("loss", loss)

  local optimizer = cg.distribute.DistributedOptimizer(cg.train.AdamOptimizer(1e-3))
  local step = cg.train.get_or_create_global_step()
  local train = optimizer:minimize(loss, step)

  -- Rank 0 restores or initializes the variables, and gives them to the others. Only it writes to the folder.
  local session = cg.train.MonitoredTrainingSession({
    checkpoint_dir = FLAGS.model_dir,
    save_checkpoint_steps = FLAGS.save_steps,
    hooks = { cg.train.StopAtStepHook({ last_step = FLAGS.last_step }) },
  })
  cg.with(session, function(sess)
    while not sess:should_stop() do
      local xs, ys = share:next_batch(FLAGS.batch_size)
      local out = sess:run({ train = train, step = step, loss = loss }, { [images] = xs, [labels] = ys })
      if rank == 0 and out.step % 500 == 0 then
        print(("Loss at step %d: %.4f"):format(out.step, out.loss))
      end
    end
    if rank > 0 then return end
    local test = { [images] = mnist.test.images, [labels] = mnist.test.labels, [training] = false }
    print(("Test accuracy: %.4f"):format(sess:raw_session():run(accuracy, test)))
  end)
end

cg.app.run(main)
