local Optimizer = require("cg.train.optimizer")
local api = require("cg.core.api")
local build = require("cg.core.build")
local class = require("cg.core.class")
local derivative = require("cg.ops.derivative")

---Plain gradient descent: w -= learning_rate * g.
---@class cg.GradientDescentOptimizer: cg.Optimizer
local GradientDescentOptimizer = class.new("GradientDescentOptimizer", Optimizer)

---@param learning_rate cg.TensorLike
---@param use_locking? boolean
---@param name? string
function GradientDescentOptimizer:init(learning_rate, use_locking, name)
  Optimizer.init(self, use_locking, name or "GradientDescent")
  self.learning_rate = learning_rate
end

---@param grad cg.Tensor
---@param var cg.Variable
---@return cg.Operation
function GradientDescentOptimizer:_apply_dense(grad, var)
  local inputs = { var, self:_hyperparameter("learning_rate", var), grad }
  return build.node("ApplyGradientDescent", inputs, { use_locking = self._use_locking })
end
derivative.none("it changes a variable", "ApplyGradientDescent")

return api.publish(GradientDescentOptimizer)
