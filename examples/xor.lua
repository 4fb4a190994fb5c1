-- A small network learns XOR, and logs its losses, weights and gradients for the board.
--
--   cglua examples/xor.lua
--   cglua board --logdir logs/xor
local cg = require("cg")

local FLAGS = cg.flags.FLAGS
cg.flags.DEFINE_integer("steps", 500, "Number of training steps.")
cg.flags.DEFINE_float("learning_rate", 0.01, "Learning rate of Adam.")
cg.flags.DEFINE_float("weight_decay", 0.0001, "Scale of the L2 regularizer.")
cg.flags.DEFINE_string("log_dir", "logs/xor", "Folder for the summaries.")

local INPUTS, LABELS = { { 0, 0 }, { 0, 1 }, { 1, 0 }, { 1, 1 } }, { 0, 1, 1, 0 }

---@param inputs cg.Tensor
---@return cg.Tensor logits
local function inference(inputs)
  local decay = cg.l2_regularizer(FLAGS.weight_decay)
  local function dense(x, units, activation, name)
    return cg.layers.dense(
      x,
      units,
      activation,
      { kernel_regularizer = decay, bias_regularizer = decay, name = name }
    )
  end
  local hidden = dense(inputs, 64, cg.nn.relu6, "dense_1")
  hidden = dense(hidden, 64, cg.nn.relu6, "dense_2")
  return dense(hidden, 2, cg.None, "final_dense")
end

---@param logits cg.Tensor
---@param labels cg.Tensor
---@return cg.Tensor total
---@return cg.Tensor[] summaries
local function losses(logits, labels)
  local inference_loss = cg.losses.sparse_softmax_cross_entropy(labels, logits, { scope = "inference_loss" })
  local weight_decay_loss =
    cg.add_n(cg.get_collection(cg.GraphKeys.REGULARIZATION_LOSSES), "weight_decay_loss")
  local total_loss = cg.add(inference_loss, weight_decay_loss, "total_loss")
  return total_loss,
    {
      cg.summary.scalar("losses/inference", inference_loss),
      cg.summary.scalar("losses/weight_decay", weight_decay_loss),
      cg.summary.scalar("losses/total", total_loss),
    }
end

---`minimize` in its two halves, to look at the gradients in between.
---@param loss cg.Tensor
---@return cg.Operation train_step
---@return cg.Tensor[] summaries
local function training(loss)
  local optimizer = cg.train.AdamOptimizer(FLAGS.learning_rate)
  local grads_and_vars, summaries = optimizer:compute_gradients(loss), {}
  for _, pair in ipairs(grads_and_vars) do
    local gradient, variable = unpack(pair)
    table.insert(summaries, cg.summary.histogram("gradients/" .. variable.op.name, gradient))
    table.insert(summaries, cg.summary.histogram("weights/" .. variable.op.name, variable))
  end
  return optimizer:apply_gradients(grads_and_vars, cg.train.get_or_create_global_step()), summaries
end

local function main()
  local inputs = cg.placeholder(cg.float32, { cg.None, 2 }, "inputs")
  local labels = cg.placeholder(cg.int64, { cg.None }, "labels")
  local logits = inference(inputs)
  local predictions = cg.argmax(logits, 1, "predictions")
  local loss, loss_summaries = losses(logits, labels)
  local train_step, histograms = training(loss)
  local _, accuracy = cg.metrics.accuracy(labels, predictions)
  local summary = cg.summary.merge({
    cg.summary.merge(loss_summaries),
    cg.summary.merge(histograms),
    cg.summary.scalar("train_accuracy", accuracy),
  })
  local restart_accuracy = cg.local_variables_initializer()

  local feeds = { [inputs] = INPUTS, [labels] = LABELS }
  cg.with(cg.Session(), function(sess)
    local writer = cg.summary.FileWriter(FLAGS.log_dir, sess.graph)
    sess:run(cg.global_variables_initializer())
    for _ = 1, FLAGS.steps do
      sess:run(restart_accuracy) -- a metric adds up its runs, and we want this step's alone
      local out = sess:run({
        train = train_step,
        loss = loss,
        accuracy = accuracy,
        summary = summary,
        step = cg.train.get_global_step(),
      }, feeds)
      writer:add_summary(out.summary, out.step)
      if out.step % 100 == 0 then
        print(("Step %d: loss %.4f, accuracy %.2f"):format(out.step, out.loss, out.accuracy))
      end
    end
    writer:close()

    local learned = sess:run(predictions, feeds)
    for k, bits in ipairs(INPUTS) do
      print(("%d xor %d = %d"):format(bits[1], bits[2], learned[k]))
    end
  end)
end

cg.app.run(main)
