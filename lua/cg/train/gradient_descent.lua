local Optimizer = require("cg.train.optimizer")
local api = require("cg.core.api")
local class = require("cg.core.class")
local derivative = require("cg.ops.derivative")
local scatter = require("cg.variables.scatter")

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
  return self:_apply_rule("GradientDescent", grad, var, "learning_rate grad")
end

---@param grad cg.IndexedSlices
---@param var cg.Variable
---@return cg.Tensor
function GradientDescentOptimizer:_apply_sparse_duplicate_indices(grad, var)
  return scatter.scatter_sub(
    var,
    grad.indices,
    grad.values * self:_hyperparameter("learning_rate", var),
    self._use_locking
  )
end
derivative.none("it changes a variable", "ApplyGradientDescent")

return api.publish(GradientDescentOptimizer)
