local Optimizer = require("cg.train.optimizer")
local api = require("cg.core.api")
local class = require("cg.core.class")
local derivative = require("cg.ops.derivative")

---RMSProp (Tieleman and Hinton). As in TensorFlow, the mean square starts at 1, and epsilon is inside the root:
---
---`ms += (g g - ms) (1 - decay);  m = momentum m + learning_rate g / sqrt(ms + epsilon);  w -= m`
---@class cg.RMSPropOptimizer: cg.Optimizer
local RMSPropOptimizer = class.new("RMSPropOptimizer", Optimizer)

---@param learning_rate cg.TensorLike
---@param decay? cg.TensorLike 0.9 if left out.
---@param momentum? cg.TensorLike 0 if left out.
---@param epsilon? cg.TensorLike 1e-10 if left out.
---@param use_locking? boolean
---@param centered? boolean Divides by the deviation of the gradients instead.
---@param name? string
function RMSPropOptimizer:init(learning_rate, decay, momentum, epsilon, use_locking, centered, name)
  Optimizer.init(self, use_locking, name or "RMSProp")
  self.learning_rate, self.decay, self.momentum = learning_rate, decay or 0.9, momentum or 0
  self.epsilon, self.centered = epsilon or 1e-10, centered or false
end

---@param variables cg.Variable[]
function RMSPropOptimizer:_create_slots(variables)
  for _, var in ipairs(variables) do
    self:_filled_slot(var, 1, "rms")
    if self.centered then self:_zeros_slot(var, "mg") end
    self:_zeros_slot(var, "momentum")
  end
end

---@param grad cg.Tensor
---@param var cg.Variable
---@return cg.Operation
function RMSPropOptimizer:_apply_dense(grad, var)
  local operands = "slot:rms slot:momentum learning_rate decay momentum epsilon grad"
  if self.centered then return self:_apply_rule("CenteredRMSProp", grad, var, "slot:mg " .. operands) end
  return self:_apply_rule("RMSProp", grad, var, operands)
end
RMSPropOptimizer._apply_sparse = RMSPropOptimizer._apply_dense
derivative.none(
  "it changes a variable",
  "ApplyRMSProp",
  "SparseApplyRMSProp",
  "ApplyCenteredRMSProp",
  "SparseApplyCenteredRMSProp"
)

return api.publish(RMSPropOptimizer)
