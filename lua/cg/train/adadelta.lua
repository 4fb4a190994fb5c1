local Optimizer = require("cg.train.optimizer")
local api = require("cg.core.api")
local class = require("cg.core.class")
local derivative = require("cg.ops.derivative")

---Adadelta (Zeiler). With a and u the moving averages of the squares of the gradients and of the steps:
---
---`w -= learning_rate g sqrt(u + epsilon) / sqrt(a + epsilon)`
---@class cg.AdadeltaOptimizer: cg.Optimizer
local AdadeltaOptimizer = class.new("AdadeltaOptimizer", Optimizer)

---@param learning_rate? cg.TensorLike 0.001 if left out; the paper has 1.
---@param rho? cg.TensorLike The decay of the averages; 0.95 if left out.
---@param epsilon? cg.TensorLike 1e-8 if left out.
---@param use_locking? boolean
---@param name? string
function AdadeltaOptimizer:init(learning_rate, rho, epsilon, use_locking, name)
  Optimizer.init(self, use_locking, name or "Adadelta")
  self.learning_rate, self.rho, self.epsilon = learning_rate or 0.001, rho or 0.95, epsilon or 1e-8
end

---@param variables cg.Variable[]
function AdadeltaOptimizer:_create_slots(variables)
  for _, var in ipairs(variables) do
    self:_zeros_slot(var, "accum")
    self:_zeros_slot(var, "accum_update")
  end
end

---@param grad cg.Tensor
---@param var cg.Variable
---@return cg.Operation
function AdadeltaOptimizer:_apply_dense(grad, var)
  return self:_apply_rule(
    "Adadelta",
    grad,
    var,
    "slot:accum slot:accum_update learning_rate rho epsilon grad"
  )
end
AdadeltaOptimizer._apply_sparse = AdadeltaOptimizer._apply_dense
derivative.none("it changes a variable", "ApplyAdadelta", "SparseApplyAdadelta")

return api.publish(AdadeltaOptimizer)
