-- Fits a line to four points by gradient descent.
local cg = require("cg")

local W = cg.Variable({ 0.3 }, { name = "W" })
local b = cg.Variable({ -0.3 }, { name = "b" })
local x = cg.placeholder(cg.float32, { name = "x" })
local y = cg.placeholder(cg.float32, { name = "y" })

local loss = cg.reduce_sum(cg.square(W * x + b - y))
local train = cg.train.GradientDescentOptimizer(0.01):minimize(loss)

local points = { [x] = { 1, 2, 3, 4 }, [y] = { 0, -1, -2, -3 } }

cg.with(cg.Session(), function(sess)
  sess:run(cg.global_variables_initializer())
  print(("Loss before training: %.2f"):format(sess:run(loss, points)))
  for _ = 1, 1000 do
    sess:run(train, points)
  end
  local fitted = sess:run({ W = W, b = b, loss = loss }, points)
  print(("W = %.7f, b = %.7f, loss = %.1e"):format(fitted.W[1], fitted.b[1], fitted.loss))
end)
