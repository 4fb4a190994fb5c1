-- Trains on MNIST, and survives Ctrl-C and crashes. Stop it as often as you like and run it again: it goes on from its
-- last checkpoint, with the same batches and the same dropout, and ends with the very weights of an unbroken run.
--
--   cglua --seed 1 examples/resume.lua
local cg = require("cg")

local FLAGS = cg.flags.FLAGS
cg.flags.DEFINE_integer("last_step", 10000, "Number of steps to train to.")
cg.flags.DEFINE_integer("save_steps", 1000, "Number of steps from one checkpoint to the next.")
cg.flags.DEFINE_string(
  "data_dir",
  nil,
  "Folder with the MNIST files (default: mnist in cglua's data folder)."
)
cg.flags.DEFINE_string("model_dir", "models/resume", "Folder for the checkpoints and logs.")

local function main()
  local mnist = cg.datasets.mnist.read_data_sets(FLAGS.data_dir)

  local images, labels = cg.placeholder(cg.float32, { cg.None, 784 }), cg.placeholder(cg.int64, { cg.None })
  local training = cg.placeholder_with_default(true, {})
  local hidden = cg.layers.dense(images, 256, { activation = cg.nn.relu, name = "hidden" })
  local logits = cg.layers.dense(cg.layers.dropout(hidden, 0.3, { training = training }), 10)
  local loss = cg.losses.sparse_softmax_cross_entropy(labels, logits)
  local accuracy = cg.reduce_mean(cg.cast(cg.equal(cg.argmax(logits, 1), labels), cg.float32))
  cg.summary.scalar("loss", loss)

  -- The global step is saved with the weights. Count with it, since a Lua variable starts from zero in each run.
  local step = cg.train.get_or_create_global_step()
  local train = cg.train.AdamOptimizer(1e-3):minimize(loss, step)

  -- This restores the latest checkpoint, or else initializes the variables.
  local session = cg.train.MonitoredTrainingSession({
    checkpoint_dir = FLAGS.model_dir,
    save_checkpoint_steps = FLAGS.save_steps,
    hooks = { cg.train.StopAtStepHook({ last_step = FLAGS.last_step }) },
  })
  cg.with(session, function(sess)
    while not sess:should_stop() do
      local xs, ys = mnist.train:next_batch(100)
      local out = sess:run({ train = train, step = step, loss = loss }, { [images] = xs, [labels] = ys })
      if out.step % 1000 == 0 then print(("Loss at step %d: %.4f"):format(out.step, out.loss)) end
    end
    local test = { [images] = mnist.test.images, [labels] = mnist.test.labels, [training] = false }
    print(("Test accuracy: %.4f"):format(sess:raw_session():run(accuracy, test)))
  end)

  local weights = cg.train.load_variable(FLAGS.model_dir, "hidden/kernel")
  print(("Sum of the hidden weights: %.17g"):format(weights:astype(cg.float64):sum()))
end

cg.app.run(main)
