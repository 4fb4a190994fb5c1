-- MNIST with a softmax, and the board. README.md has the tasks.
local cg = require("cg")
local lab = require("cg.lab")
local np = cg.np

local M = {}

---The model. It makes the weights and ten biases, which all start at 0.
---@param x cg.Tensor [n, 784]
---@return cg.Tensor logits [n, 10], without a softmax.
---@return cg.Variable weights [784, 10]
function M.logits(x)
  -- BEGIN SOLUTION: Make the Variables, and return the logits and the weights.
  local weights = cg.Variable(cg.zeros({ 784, 10 }), { name = "W" })
  local biases = cg.Variable(cg.zeros({ 10 }), { name = "b" })
  return cg.matmul(x, weights) + biases, weights
  -- END SOLUTION
end

---Returns the mean cross-entropy, a scalar.
---@param labels cg.Tensor [n], int64
---@param logits cg.Tensor [n, 10]
---@return cg.Tensor
function M.loss(labels, logits)
  -- BEGIN SOLUTION: Return the mean cross-entropy.
  return cg.reduce_mean(cg.nn.sparse_softmax_cross_entropy_with_logits({ labels = labels, logits = logits }))
  -- END SOLUTION
end

---Returns the share of the rows whose largest logit is that of the label, a scalar from 0 to 1.
---@param labels cg.Tensor [n], int64
---@param logits cg.Tensor [n, 10]
---@return cg.Tensor
function M.accuracy(labels, logits)
  -- BEGIN SOLUTION: Return the share of right answers.
  local is_right = cg.equal(cg.argmax(logits, 1), labels)
  return cg.reduce_mean(cg.cast(is_right, cg.float32))
  -- END SOLUTION
end

---Returns one Tensor that merges four summaries: the scalars "loss" and "accuracy", the histogram "weights", and
---"templates", ten images of 28 by 28 pixels that each show one column of the weights.
---@param loss cg.Tensor
---@param accuracy cg.Tensor
---@param weights cg.Variable [784, 10]
---@return cg.Tensor
function M.summaries(loss, accuracy, weights)
  -- BEGIN SOLUTION: Make the four summaries, and merge them.
  local templates = cg.reshape(cg.transpose(weights), { 10, 28, 28, 1 })
  return cg.summary.merge({
    cg.summary.scalar("loss", loss),
    cg.summary.scalar("accuracy", accuracy),
    cg.summary.histogram("weights", weights),
    cg.summary.image("templates", templates, { max_outputs = 10 }),
  })
  -- END SOLUTION
end

---Makes an optimizer, initializes the Variables in `sess`, and trains on batches of `digits`. You choose the rate, the
---size of a batch and the number of steps. At least ten times on the way, it gives `writer` the summary and the step.
---@param sess cg.Session
---@param model { x: cg.Tensor, labels: cg.Tensor, loss: cg.Tensor, summary: cg.Tensor } x and labels are placeholders.
---@param digits cg.DataSet
---@param writer cg.FileWriter
function M.train(sess, model, digits, writer)
  -- BEGIN SOLUTION: Train in a loop, and write the summary every so often.
  local descent = cg.train.GradientDescentOptimizer(0.2):minimize(model.loss)
  sess:run(cg.global_variables_initializer())
  for step = 0, 3000 do
    local images, labels = digits:next_batch(100)
    local feeds = { [model.x] = images, [model.labels] = labels }
    if step % 50 == 0 then writer:add_summary(sess:run(model.summary, feeds), step) end
    sess:run(descent, feeds)
  end
  -- END SOLUTION
end

-- The rest is given. It runs under `cglua lab.lua`, and stops at the first part that is still to do.

local LOGS = os.date("logs/%m%d-%H%M%S")

---@param weights cg.Array [784, 10]
local function draw_weights(weights)
  local plt, largest = cg.plot, np.max(np.abs(weights))
  plt.figure({ figsize = { 9, 4 } })
  plt.suptitle("Blue pixels speak for the digit, red ones against it")
  for digit = 0, 9 do
    plt.subplot(2, 5, digit + 1)
    plt.imshow(
      np.reshape(np.slice(weights, ":", digit), { 28, 28 }),
      { cmap = "RdBu", vmin = -largest, vmax = largest }
    )
    plt.title(tostring(digit))
    plt.axis("off")
  end
  plt.savefig("weights.png")
end

---@param test cg.DataSet
---@param answers cg.Array [n]
local function draw_mistakes(test, answers)
  local plt, wrong = cg.plot, np.flatnonzero(np.not_equal(answers, test.labels))
  plt.figure({ figsize = { 9, 5 } })
  for k = 1, math.min(#wrong, 18) do
    local row = wrong[k] + 1 -- square brackets count from 1
    plt.subplot(3, 6, k)
    plt.imshow(np.reshape(test.images[row], { 28, 28 }), { cmap = "gray_r" })
    plt.title(("%d, read as %d"):format(test.labels[row], answers[row]))
    plt.axis("off")
  end
  plt.savefig("mistakes.png")
end

lab.main(function()
  local x = cg.placeholder(cg.float32, { cg.None, 784 }, "x")
  local labels = cg.placeholder(cg.int64, { cg.None }, "labels")
  local logits, weights = cg.name_scope("model", function() return M.logits(x) end)
  local loss = cg.name_scope("cross_entropy", function() return M.loss(labels, logits) end)
  local accuracy = cg.name_scope("evaluation", function() return M.accuracy(labels, logits) end)
  local model = { x = x, labels = labels, loss = loss, summary = M.summaries(loss, accuracy, weights) }
  local mnist = cg.datasets.mnist.read_data_sets()

  cg.with(cg.Session(), function(sess)
    local writer = cg.summary.FileWriter(LOGS, sess.graph)
    M.train(sess, model, mnist.train, writer)
    writer:close()

    local feeds = { [x] = mnist.test.images, [labels] = mnist.test.labels }
    local out = sess:run({ accuracy = accuracy, answers = cg.argmax(logits, 1), weights = weights }, feeds)
    print(("The accuracy on the test images is %.4f."):format(out.accuracy))
    draw_weights(out.weights)
    draw_mistakes(mnist.test, out.answers)
  end)
  print("Look at weights.png and mistakes.png, and run: cglua board --logdir logs")
end)

return M
