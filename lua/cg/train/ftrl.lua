local Optimizer = require("cg.train.optimizer")
local api = require("cg.core.api")
local class = require("cg.core.class")
local derivative = require("cg.ops.derivative")
local errors = require("cg.core.errors")

---FTRL-Proximal (McMahan and others), whose L1 penalty makes weights exactly zero. With
---`r(a) = a ^ -learning_rate_power / learning_rate`:
---
---`z += g + 2 shrinkage w - (r(a + g g) - r(a)) w;  a += g g;  w = (clip(z, -l1, l1) - z) / (r(a) + 2 l2)`
---@class cg.FtrlOptimizer: cg.Optimizer
local FtrlOptimizer = class.new("FtrlOptimizer", Optimizer)

---@param name string
---@param value number
---@return number
local function not_negative(name, value)
  if value < 0 then errors.raise("ValueError", "%s must be positive or zero, not %s", name, value) end
  return value
end

---@param learning_rate cg.TensorLike
---@param learning_rate_power? number -0.5 if left out; 0 keeps the rate fixed.
---@param initial_accumulator_value? number 0.1 if left out.
---@param l1_regularization_strength? number
---@param l2_regularization_strength? number
---@param use_locking? boolean
---@param name? string
---@param accum_name? string The last part of the names of the slots "accum"; `name` if left out.
---@param linear_name? string The same for the slots "linear".
---@param l2_shrinkage_regularization_strength? number An L2 penalty that is added to the gradient.
function FtrlOptimizer:init(
  learning_rate,
  learning_rate_power,
  initial_accumulator_value,
  l1_regularization_strength,
  l2_regularization_strength,
  use_locking,
  name,
  accum_name,
  linear_name,
  l2_shrinkage_regularization_strength
)
  Optimizer.init(self, use_locking, name or "Ftrl")
  self.learning_rate, self.learning_rate_power = learning_rate, learning_rate_power or -0.5
  if self.learning_rate_power > 0 then
    errors.raise("ValueError", "learning_rate_power must be negative or zero, not %s", learning_rate_power)
  end
  self.initial_accumulator_value = not_negative("initial_accumulator_value", initial_accumulator_value or 0.1)
  self.l1 = not_negative("l1_regularization_strength", l1_regularization_strength or 0)
  self.l2 = not_negative("l2_regularization_strength", l2_regularization_strength or 0)
  self.shrinkage =
    not_negative("l2_shrinkage_regularization_strength", l2_shrinkage_regularization_strength or 0)
  self._accum_name, self._linear_name = accum_name, linear_name
end

---@param variables cg.Variable[]
function FtrlOptimizer:_create_slots(variables)
  for _, var in ipairs(variables) do
    self:_filled_slot(var, self.initial_accumulator_value, "accum", self._accum_name)
    self:_zeros_slot(var, "linear", self._linear_name)
  end
end

---@param grad cg.Tensor
---@param var cg.Variable
---@return cg.Operation
function FtrlOptimizer:_apply_dense(grad, var)
  local operands = "slot:accum slot:linear grad learning_rate l1 l2 "
  if self.shrinkage == 0 then
    return self:_apply_rule("Ftrl", grad, var, operands .. "learning_rate_power")
  end
  return self:_apply_rule("FtrlV2", grad, var, operands .. "shrinkage learning_rate_power")
end
FtrlOptimizer._apply_sparse = FtrlOptimizer._apply_dense
derivative.none("it changes a variable", "ApplyFtrl", "SparseApplyFtrl", "ApplyFtrlV2", "SparseApplyFtrlV2")

return api.publish(FtrlOptimizer)
