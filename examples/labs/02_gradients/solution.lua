-- Gradients by hand, then automatic. README.md has the tasks.
local cg = require("cg")
local lab = require("cg.lab")
local np = cg.np

local M = {}

---Every value of a pass forwards.
---@class TwoLayers
---@field x cg.Tensor [n, inputs]
---@field y cg.Tensor [n, outputs]
---@field W1 cg.Variable [inputs, units]
---@field b1 cg.Variable [units]
---@field W2 cg.Variable [units, outputs]
---@field b2 cg.Variable [outputs]
---@field hidden cg.Tensor sigmoid(matmul(x, W1) + b1)
---@field predictions cg.Tensor matmul(hidden, W2) + b2
---@field loss cg.Tensor mean((predictions - y)^2)

---Returns the slope of `f` between x - h and x + h. There is no graph here, only numbers.
---@param f fun(x: number): number
---@param x number
---@param h number
---@return number
function M.slope(f, x, h)
  -- BEGIN SOLUTION: Return the central difference.
  return (f(x + h) - f(x - h)) / (2 * h)
  -- END SOLUTION
end

---Returns the gradient of mean((predictions - y)^2) by the predictions. The mean is over all elements.
---@param predictions cg.Tensor [n, outputs]; n is not known until the run.
---@param y cg.Tensor [n, outputs]
---@return cg.Tensor d_predictions [n, outputs]
function M.loss_backward(predictions, y)
  -- BEGIN SOLUTION: Return the gradient of the mean squared error.
  return 2 * (predictions - y) / cg.cast(cg.size(y), cg.float32)
  -- END SOLUTION
end

---For s = sigmoid(z), returns the gradient of the loss by z.
---@param s cg.Tensor The sigmoid's output.
---@param upstream cg.Tensor The gradient of the loss by s.
---@return cg.Tensor d_z
function M.sigmoid_backward(s, upstream)
  -- BEGIN SOLUTION: Return the gradient by the sigmoid's input.
  return upstream * s * (1 - s)
  -- END SOLUTION
end

---For z = matmul(x, W) + b, returns the gradients of the loss by x, W and b.
---@param x cg.Tensor [n, inputs]
---@param W cg.Variable [inputs, units]
---@param upstream cg.Tensor [n, units], the gradient of the loss by z.
---@return cg.Tensor d_x [n, inputs]
---@return cg.Tensor d_W [inputs, units]
---@return cg.Tensor d_b [units]
function M.dense_backward(x, W, upstream)
  -- BEGIN SOLUTION: Return the three gradients of a dense layer.
  local d_x = cg.matmul(upstream, cg.transpose(W))
  local d_W = cg.matmul(cg.transpose(x), upstream)
  local d_b = cg.reduce_sum(upstream, { axis = 0 }) -- b was added to every row
  return d_x, d_W, d_b
  -- END SOLUTION
end

---Returns the list of the gradients of `net.loss` by W1, b1, W2 and b2, made with the functions above.
---@param net TwoLayers
---@return cg.Tensor[]
function M.by_hand(net)
  -- BEGIN SOLUTION: Go back from the loss, and return { d_W1, d_b1, d_W2, d_b2 }.
  local d_predictions = M.loss_backward(net.predictions, net.y)
  local d_hidden, d_W2, d_b2 = M.dense_backward(net.hidden, net.W2, d_predictions)
  local _, d_W1, d_b1 = M.dense_backward(net.x, net.W1, M.sigmoid_backward(net.hidden, d_hidden))
  return { d_W1, d_b1, d_W2, d_b2 }
  -- END SOLUTION
end

---Returns the same list, made by cglua.
---@param net TwoLayers
---@return cg.Tensor[]
function M.automatic(net)
  -- BEGIN SOLUTION: Let cg.gradients do it.
  return cg.gradients(net.loss, { net.W1, net.b1, net.W2, net.b2 })
  -- END SOLUTION
end

---Returns one op that subtracts `rate` times its gradient from each Variable.
---@param variables cg.Variable[]
---@param gradients cg.Tensor[] In the same order.
---@param rate number
---@return cg.Operation
function M.descent(variables, gradients, rate)
  -- BEGIN SOLUTION: Make an update for each Variable, and group them.
  local updates = {}
  for k, variable in ipairs(variables) do
    updates[k] = cg.assign_sub(variable, rate * gradients[k])
  end
  return cg.group(updates)
  -- END SOLUTION
end

-- The rest is given. It runs under `cglua lab.lua`, and stops at the first part that is still to do.

local LOGS = os.date("logs/%m%d-%H%M%S")
local NAMES = { "W1", "b1", "W2", "b2" }

---@param xs cg.Array [n, 1]
---@param ys cg.Array [n, 1]
---@return TwoLayers
local function forward(xs, ys)
  local x, y = cg.constant(xs, { name = "x" }), cg.constant(ys, { name = "y" })
  local W1 = cg.Variable(np.random.randn(1, 8), { name = "W1" })
  local b1 = cg.Variable(np.random.randn(8), { name = "b1" })
  local W2 = cg.Variable(np.random.randn(8, 1) * 0.3, { name = "W2" })
  local b2 = cg.Variable({ 0 }, { name = "b2" })
  local hidden = cg.sigmoid(cg.matmul(x, W1) + b1)
  local predictions = cg.matmul(hidden, W2) + b2
  local loss = cg.reduce_mean(cg.square(predictions - y))
  return {
    x = x,
    y = y,
    W1 = W1,
    b1 = b1,
    W2 = W2,
    b2 = b2,
    hidden = hidden,
    predictions = predictions,
    loss = loss,
  }
end

---Trains from the initial values, with the gradients of `M[way]`, and logs that for the board.
---@param sess cg.Session
---@param net TwoLayers
---@param way "by_hand"|"automatic"
---@return number[] losses
local function train(sess, net, way)
  local gradients = cg.name_scope(way, function() return M[way](net) end)
  local descent = M.descent({ net.W1, net.b1, net.W2, net.b2 }, gradients, 0.15)
  local summaries, losses = { cg.summary.scalar(way .. "/loss", net.loss) }, {}
  for k, name in ipairs(NAMES) do
    table.insert(summaries, cg.summary.histogram(way .. "/d_" .. name, gradients[k]))
  end
  local summary = cg.summary.merge(summaries)

  local writer = cg.summary.FileWriter(LOGS .. "/" .. way, sess.graph)
  sess:run(cg.global_variables_initializer())
  for step = 1, 3000 do
    if step % 50 == 1 then writer:add_summary(sess:run(summary), step) end
    losses[step] = sess:run({ loss = net.loss, descent = descent }).loss
  end
  writer:close()
  print(("%-9s  the loss goes from %.6f to %.6f"):format(way, losses[1], losses[#losses]))
  return losses
end

local function draw_nudging()
  local sizes, errors = {}, {}
  for k = 1, 14 do
    sizes[k] = 10 ^ -k
    errors[k] = math.abs(M.slope(math.sin, 1, sizes[k]) - math.cos(1))
  end
  local plt = cg.plot
  plt.plot(sizes, errors, "o-")
  plt.xscale("log")
  plt.yscale("log")
  plt.title("The slope of sin at 1")
  plt.xlabel("h")
  plt.ylabel("error")
  plt.savefig("nudging.png")
end

lab.main(function()
  draw_nudging()

  local xs = np.linspace(-3, 3, 40):reshape(40, 1)
  local ys = np.sin(xs)
  local net, sess = forward(xs, ys), cg.Session()
  local by_hand, automatic = train(sess, net, "by_hand"), train(sess, net, "automatic")
  local fitted = sess:run(net.predictions)
  sess:close()

  local plt = cg.plot
  plt.figure({ figsize = { 9, 4 } })
  plt.subplot(1, 2, 1)
  plt.plot(by_hand, { label = "by hand" })
  plt.plot(automatic, "--", { label = "automatic" })
  plt.yscale("log")
  plt.xlabel("step")
  plt.ylabel("loss")
  plt.legend()
  plt.subplot(1, 2, 2)
  plt.scatter(xs:ravel(), ys:ravel(), { label = "sin x" })
  plt.plot(xs:ravel(), fitted:ravel(), { color = "C1", label = "the network" })
  plt.xlabel("x")
  plt.legend()
  plt.savefig("training.png")
  print("Look at nudging.png and training.png, and run: cglua board --logdir logs")
end)

return M
