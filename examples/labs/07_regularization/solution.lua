-- A decaying learning rate, an L2 penalty and moving averages, in a training that can stop and go on.
local cg = require("cg")
local lab = require("cg.lab")

local M = {}

local BATCH_SIZE, STEPS_PER_RUN, L2_SCALE, FOLDER = 100, 2000, 1e-4, "logs"

---Returns a rate that starts at 0.8, and falls smoothly so that it halves every 1,000 steps.
---@param step cg.Variable The number of steps so far.
---@return cg.Tensor rate
function M.learning_rate(step)
  -- BEGIN SOLUTION: Return the decaying learning rate.
  return cg.train.exponential_decay(0.8, step, 1000, 0.5)
  -- END SOLUTION
end

---Returns the mean cross-entropy of the batch, plus `scale` times half the sum of the squares of all the weights.
---@param labels cg.Tensor Class numbers, of shape [batch].
---@param logits cg.Tensor Of shape [batch, classes].
---@param weights cg.Variable[]
---@param scale number
---@return cg.Tensor loss A scalar.
function M.loss(labels, logits, weights, scale)
  -- BEGIN SOLUTION: Return the cross-entropy plus the L2 penalty.
  local total = cg.losses.sparse_softmax_cross_entropy(labels, logits)
  for _, matrix in ipairs(weights) do
    total = total + scale * cg.nn.l2_loss(matrix)
  end
  return total
  -- END SOLUTION
end

---Returns one op that takes a step of plain gradient descent, adds 1 to `step`, and after that updates the moving
---averages of all trainable variables.
---@param loss cg.Tensor
---@param rate cg.Tensor
---@param step cg.Variable
---@param averages cg.ExponentialMovingAverage Its `apply` has not been called yet.
---@return cg.Operation train
function M.training(loss, rate, step, averages)
  -- BEGIN SOLUTION: Return an op that descends, and then updates the averages.
  local descend = cg.train.GradientDescentOptimizer(rate):minimize(loss, step)
  return cg.control_dependencies({ descend }, function() return averages:apply(cg.trainable_variables()) end)
  -- END SOLUTION
end

---Writes a checkpoint into the folder, named after the step: model-2000, for example.
---@param sess cg.Session
---@param saver cg.Saver
---@param folder string
---@param step cg.Variable
function M.save(sess, saver, folder, step)
  -- BEGIN SOLUTION: Write a checkpoint.
  saver:save(sess, folder .. "/model", step)
  -- END SOLUTION
end

---Restores the folder's latest checkpoint. If there is none, it initializes the variables.
---@param sess cg.Session
---@param saver cg.Saver
---@param folder string
function M.resume(sess, saver, folder)
  -- BEGIN SOLUTION: Restore the latest checkpoint, or else initialize.
  local latest = cg.train.latest_checkpoint(folder)
  if latest then
    saver:restore(sess, latest)
  else
    sess:run(cg.global_variables_initializer())
  end
  -- END SOLUTION
end

---Sets each trainable variable to its moving average in the folder's latest checkpoint.
---@param sess cg.Session
---@param averages cg.ExponentialMovingAverage
---@param folder string
function M.load_averages(sess, averages, folder)
  -- BEGIN SOLUTION: Restore the averages into the variables.
  local saver = cg.train.Saver(averages:variables_to_restore())
  saver:restore(sess, cg.train.latest_checkpoint(folder) --[[@as string]])
  -- END SOLUTION
end

-- The rest is given. It runs under `cglua lab.lua`, and stops at the first part that is still to do.

---Puts the parts together, around a network with one hidden layer.
---@return table model
function M.build()
  local images = cg.placeholder(cg.float32, { cg.None, 784 }, "images")
  local labels = cg.placeholder(cg.int64, { cg.None }, "labels")
  local hidden = cg.layers.Dense(500, cg.nn.relu, { name = "hidden" })
  local output = cg.layers.Dense(10, { name = "output" })
  local model = { images = images, labels = labels, logits = output(hidden(images)) }
  model.weights = { hidden.kernel, output.kernel } -- the biases are few, and need no penalty
  model.step = cg.train.get_or_create_global_step()
  model.rate = M.learning_rate(model.step)
  model.loss = M.loss(labels, model.logits, model.weights, L2_SCALE)
  model.averages = cg.train.ExponentialMovingAverage(0.99, model.step)
  model.train = M.training(model.loss, model.rate, model.step, model.averages)
  model.saver = cg.train.Saver() -- last, so that it knows the averages too
  return model
end

---@param sess cg.Session
---@param model table
---@param data any A part of MNIST.
---@return number
local function accuracy(sess, model, data)
  return sess:run(model.logits, { [model.images] = data.images }):argmax(1):equal(data.labels):mean()
end

lab.main(function()
  local model, mnist = M.build(), cg.datasets.mnist.read_data_sets()
  local sess, tester = cg.Session(), cg.Session() -- each Session has its own values of the variables
  local writer = cg.summary.FileWriter(FOLDER, sess.graph)
  M.resume(sess, model.saver, FOLDER)
  local first = sess:run(model.step) + 1
  print(("Starting at step %d"):format(first))

  for step = first, first + STEPS_PER_RUN - 1 do
    local images, labels = mnist.train:next_batch(BATCH_SIZE)
    local feeds = { [model.images] = images, [model.labels] = labels }
    sess:run(model.train, feeds)
    if step % 200 == 0 then
      M.save(sess, model.saver, FOLDER, model.step)
      M.load_averages(tester, model.averages, FOLDER)
      local plain = accuracy(sess, model, mnist.validation)
      local averaged = accuracy(tester, model, mnist.validation)
      local values = {
        { tag = "loss", simple_value = sess:run(model.loss, feeds) },
        { tag = "learning_rate", simple_value = sess:run(model.rate) },
        { tag = "accuracy/variables", simple_value = plain },
        { tag = "accuracy/averages", simple_value = averaged },
      }
      writer:add_summary(cg.Summary({ value = values }), step)
      print(("Step %d: validation accuracy %.4f, and %.4f with the averages"):format(step, plain, averaged))
    end
  end
  writer:close()
  print(("Test accuracy with the averages: %.4f"):format(accuracy(tester, model, mnist.test)))

  local plt = cg.plot
  plt.hist(tester:run(model.weights[1]):ravel(), 80)
  plt.title(("The hidden layer's weights, with an L2 scale of %g"):format(L2_SCALE))
  plt.xlabel("weight")
  plt.ylabel("count")
  plt.savefig("weights.png")
end)

return M
