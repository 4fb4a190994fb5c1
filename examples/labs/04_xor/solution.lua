-- XOR and the hidden layer. README.md has the tasks.
local cg = require("cg")
local lab = require("cg.lab")
local np = cg.np

local M = {}

---A model without a hidden layer: two weights and a bias.
---@param x cg.Tensor [n, 2]
---@return cg.Tensor logits [n, 1]
function M.linear(x)
  -- BEGIN SOLUTION: Return a dense layer with one unit.
  return cg.layers.dense(x, 1, { name = "output" })
  -- END SOLUTION
end

---Builds what trains a model. You choose the optimizer and its rate; 500 steps must be enough.
---@param labels cg.Tensor [n, 1], ones and zeros
---@param logits cg.Tensor [n, 1]
---@return cg.Tensor loss The mean cross-entropy, a scalar.
---@return cg.Operation step
function M.training(labels, logits)
  -- BEGIN SOLUTION: Return the loss, and the op that minimizes it.
  local loss = cg.losses.sigmoid_cross_entropy(labels, logits)
  return loss, cg.train.AdamOptimizer(0.05):minimize(loss)
  -- END SOLUTION
end

---Returns lists of numbers for which matmul(relu(matmul(x, W1) + b1), W2) + b2 is above 0 where XOR is 1, and below 0
---where it is 0. W1 has a row for each input and a column for each unit: W1 is [2, 2], b1 [2], W2 [2, 1] and b2 [1].
---@return { W1: number[][], b1: number[], W2: number[][], b2: number[] }
function M.by_hand()
  -- BEGIN SOLUTION: Return { W1 = ..., b1 = ..., W2 = ..., b2 = ... }.
  -- The first unit counts the ones. The second is on only for two ones, and then cancels the first.
  return { W1 = { { 1, 1 }, { 1, 1 } }, b1 = { 0, -1 }, W2 = { { 8 }, { -16 } }, b2 = { -4 } }
  -- END SOLUTION
end

---A model with a hidden layer. You choose its size and its activation.
---@param x cg.Tensor [n, 2]
---@return cg.Tensor logits [n, 1]
function M.hidden(x)
  -- BEGIN SOLUTION: Return a dense layer with one unit, on top of one with an activation.
  local hidden = cg.layers.dense(x, 16, { activation = cg.tanh, name = "hidden" })
  return cg.layers.dense(hidden, 1, { name = "output" })
  -- END SOLUTION
end

-- The rest is given. It runs under `cglua lab.lua`, and stops at the first part that is still to do.

local LOGS = os.date("logs/%m%d-%H%M%S")
local INPUTS = { { 0, 0 }, { 0, 1 }, { 1, 0 }, { 1, 1 } }
local LABELS = { { 0 }, { 1 }, { 1 }, { 0 } }

---@alias Probabilities fun(points: cg.Array): cg.Array

---Trains the model `M[name]` in a new graph, and logs that for the board.
---@param name "linear"|"hidden"
---@return Probabilities
local function train(name)
  cg.reset_default_graph()
  local x = cg.placeholder(cg.float32, { cg.None, 2 }, "x")
  local labels = cg.constant(LABELS, { name = "labels" })
  local logits = M[name](x)
  local probabilities = cg.sigmoid(logits)
  local loss, train_step = M.training(labels, logits)
  local accuracy = cg.reduce_mean(cg.cast(cg.equal(cg.round(probabilities), labels), cg.float32))
  cg.summary.scalar("loss", loss)
  cg.summary.scalar("accuracy", accuracy)
  local summary = cg.summary.merge_all()

  local sess, feeds = cg.Session(), { [x] = INPUTS }
  local writer = cg.summary.FileWriter(LOGS .. "/" .. name, sess.graph)
  sess:run(cg.global_variables_initializer())
  for step = 1, 500 do
    writer:add_summary(sess:run({ summary = summary, train = train_step }, feeds).summary, step)
  end
  writer:close()
  print(("%s: loss %.4f, accuracy %.2f"):format(name, sess:run(loss, feeds), sess:run(accuracy, feeds)))
  print("  its probabilities:", np.ravel(sess:run(probabilities, feeds)))
  return function(points) return sess:run(probabilities, { [x] = points }) end
end

---@type Probabilities
local function by_hand(points)
  local weights = M.by_hand()
  local units = np.maximum(np.matmul(points, weights.W1) + weights.b1, 0)
  return 1 / (1 + np.exp(-(np.matmul(units, weights.W2) + weights.b2)))
end

---@param position integer
---@param title string
---@param probabilities Probabilities
local function draw(position, title, probabilities)
  local a, b = np.meshgrid(np.linspace(-0.5, 1.5, 60), np.linspace(-0.5, 1.5, 60))
  local heights = np.reshape(probabilities(np.column_stack({ np.ravel(a), np.ravel(b) })), { 60, 60 })
  local plt = cg.plot
  plt.subplot(1, 3, position)
  plt.contourf(a, b, heights, { levels = np.linspace(0, 1, 10), cmap = "RdBu", alpha = 0.5 })
  plt.colorbar({ ticks = { 0, 0.5, 1 } })
  plt.scatter({ 0, 1 }, { 0, 1 }, { color = "darkred", label = "0" })
  plt.scatter({ 0, 1 }, { 1, 0 }, { color = "navy", marker = "s", label = "1" })
  plt.title(title)
  plt.legend()
end

lab.main(function()
  cg.plot.figure({ figsize = { 12, 3.6 } })
  draw(1, "No hidden layer", train("linear"))
  draw(2, "By hand", by_hand)
  draw(3, "A hidden layer", train("hidden"))
  cg.plot.savefig("regions.png")
  print("Look at regions.png, and run: cglua board --logdir logs")
end)

return M
