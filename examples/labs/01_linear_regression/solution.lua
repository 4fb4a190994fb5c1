-- Graphs, feeds and linear regression. README.md has the tasks.
local cg = require("cg")
local lab = require("cg.lab")
local np = cg.np

local M = {}

---Builds a graph that converts temperatures, and runs nothing.
---@return cg.Tensor celsius A float32 placeholder for a list of any length.
---@return cg.Tensor fahrenheit
function M.thermometer()
  -- BEGIN SOLUTION: Return a placeholder, and the Tensor that is 1.8 times it plus 32.
  local celsius = cg.placeholder(cg.float32, { cg.None }, "celsius")
  return celsius, celsius * 1.8 + 32
  -- END SOLUTION
end

---Returns the value that `output` has when the placeholder `input` is fed `values`.
---@param sess cg.Session
---@param output cg.Tensor
---@param input cg.Tensor
---@param values number[]
---@return cg.Array
function M.evaluate(sess, output, input, values)
  -- BEGIN SOLUTION: Run the output with a feed, and return the result.
  return sess:run(output, { [input] = values })
  -- END SOLUTION
end

---The model. It makes two Variables, each a single number that starts at 0.
---@param x cg.Tensor [n]
---@return cg.Tensor predictions W * x + b, of shape [n]
---@return cg.Variable W
---@return cg.Variable b
function M.line(x)
  -- BEGIN SOLUTION: Make W and b, and return the predictions, W and b.
  local W = cg.Variable(0, { name = "W" })
  local b = cg.Variable(0, { name = "b" })
  return W * x + b, W, b
  -- END SOLUTION
end

---Returns the mean of the squared errors, a scalar.
---@param y cg.Tensor [n]
---@param predictions cg.Tensor [n]
---@return cg.Tensor
function M.loss(y, predictions)
  -- BEGIN SOLUTION: Return the mean of the squared errors.
  return cg.reduce_mean(cg.square(predictions - y))
  -- END SOLUTION
end

---Returns an op that takes one step of plain gradient descent each time it is run.
---@param loss cg.Tensor
---@param rate number
---@return cg.Operation
function M.descent(loss, rate)
  -- BEGIN SOLUTION: Return the op that minimizes the loss at this rate.
  return cg.train.GradientDescentOptimizer(rate):minimize(loss)
  -- END SOLUTION
end

---Fits a line to points, and returns its two Variables, trained in `sess`. You choose the rate and the number of steps.
---@param sess cg.Session
---@param xs cg.Array [n], from -1 to 1
---@param ys cg.Array [n]
---@return cg.Variable W
---@return cg.Variable b
function M.fit(sess, xs, ys)
  -- BEGIN SOLUTION: Build the graph, initialize the Variables, train in a loop, and return W and b.
  local x = cg.placeholder(cg.float32, { cg.None }, "x")
  local y = cg.placeholder(cg.float32, { cg.None }, "y")
  local predictions, W, b = M.line(x)
  local step = M.descent(M.loss(y, predictions), 0.3)

  sess:run(cg.global_variables_initializer())
  for _ = 1, 300 do
    sess:run(step, { [x] = xs, [y] = ys })
  end
  return W, b
  -- END SOLUTION
end

-- The rest is given. It runs under `cglua lab.lua`, and stops at the first part that is still to do.

local LOGS = os.date("logs/%m%d-%H%M%S")

---Trains for 40 steps in a new graph, and logs them for the board.
---@param xs cg.Array
---@param ys cg.Array
---@param rate number
---@return number[] losses
local function try_rate(xs, ys, rate)
  cg.reset_default_graph()
  local predictions, W, b = M.line(cg.constant(xs, { name = "x" }))
  local loss = M.loss(cg.constant(ys, { name = "y" }), predictions)
  local descent = M.descent(loss, rate)
  cg.summary.scalar("loss", loss)
  cg.summary.scalar("W", W)
  cg.summary.scalar("b", b)
  local summary, losses = cg.summary.merge_all(), {}

  cg.with(cg.Session(), function(sess)
    local writer = cg.summary.FileWriter(LOGS .. "/rate_" .. rate, sess.graph)
    sess:run(cg.global_variables_initializer())
    for step = 1, 40 do
      local out = sess:run({ loss = loss, summary = summary, descent = descent })
      writer:add_summary(out.summary, step)
      losses[step] = out.loss
    end
    writer:close()
  end)
  return losses
end

lab.main(function()
  local sess = cg.Session()
  local celsius, fahrenheit = M.thermometer()
  print("A node:", fahrenheit)
  print("Its value:", M.evaluate(sess, fahrenheit, celsius, { -40, 0, 100 }))

  local xs = np.linspace(-1, 1, 50)
  local ys = xs * 2 - 1 + np.random.normal(0, 0.2, { 50 })
  local W, b = unpack(sess:run({ M.fit(sess, xs, ys) }))
  sess:close()
  print(("The points lie around 2 x - 1. Your fit has W = %.4f and b = %.4f."):format(W, b))

  local plt = cg.plot
  plt.scatter(xs, ys, { label = "points" })
  plt.plot(xs, xs * W + b, { color = "C1", label = "your line" })
  plt.xlabel("x")
  plt.ylabel("y")
  plt.legend()
  plt.savefig("fit.png")

  plt.figure()
  for _, rate in ipairs({ 0.02, 0.3, 1.02 }) do
    local losses = try_rate(xs, ys, rate)
    print(("At the rate %g, the loss goes from %.3f to %.3f."):format(rate, losses[1], losses[#losses]))
    plt.plot(losses, { label = "rate " .. rate })
  end
  plt.yscale("log")
  plt.xlabel("step")
  plt.ylabel("loss")
  plt.legend()
  plt.savefig("rates.png")
  print("Look at fit.png and rates.png, and run: cglua board --logdir logs")
end)

return M
