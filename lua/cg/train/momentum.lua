local Optimizer = require("cg.train.optimizer")
local api = require("cg.core.api")
local class = require("cg.core.class")
local derivative = require("cg.ops.derivative")

---Gradient descent with momentum: `a = momentum a + g;  w -= learning_rate a`.
---@class cg.MomentumOptimizer: cg.Optimizer
local MomentumOptimizer = class.new("MomentumOptimizer", Optimizer)

---@param learning_rate cg.TensorLike
---@param momentum cg.TensorLike
---@param use_locking? boolean
---@param name? string
---@param use_nesterov? boolean Steps by `g + momentum a` instead, with the new a.
function MomentumOptimizer:init(learning_rate, momentum, use_locking, name, use_nesterov)
  Optimizer.init(self, use_locking, name or "Momentum")
  self.learning_rate, self.momentum, self.use_nesterov = learning_rate, momentum, use_nesterov or false
end

---@param variables cg.Variable[]
function MomentumOptimizer:_create_slots(variables)
  for _, var in ipairs(variables) do
    self:_zeros_slot(var, "momentum")
  end
end

---@param grad cg.Tensor
---@param var cg.Variable
---@return cg.Operation
function MomentumOptimizer:_apply_dense(grad, var)
  return self:_apply_rule(
    "Momentum",
    grad,
    var,
    "slot:momentum learning_rate grad momentum",
    { use_nesterov = self.use_nesterov }
  )
end
MomentumOptimizer._apply_sparse = MomentumOptimizer._apply_dense
derivative.none("it changes a variable", "ApplyMomentum", "SparseApplyMomentum")

return api.publish(MomentumOptimizer)
