local Optimizer = require("cg.train.optimizer")
local api = require("cg.core.api")
local class = require("cg.core.class")
local derivative = require("cg.ops.derivative")
local errors = require("cg.core.errors")

---Adagrad (Duchi, Hazan and Singer): `a += g g;  w -= learning_rate g / sqrt(a)`.
---@class cg.AdagradOptimizer: cg.Optimizer
local AdagradOptimizer = class.new("AdagradOptimizer", Optimizer)

---@param learning_rate cg.TensorLike
---@param initial_accumulator_value? number 0.1 if left out.
---@param use_locking? boolean
---@param name? string
function AdagradOptimizer:init(learning_rate, initial_accumulator_value, use_locking, name)
  Optimizer.init(self, use_locking, name or "Adagrad")
  self.learning_rate, self.initial_accumulator_value = learning_rate, initial_accumulator_value or 0.1
  if self.initial_accumulator_value <= 0 then
    errors.raise(
      "ValueError",
      "initial_accumulator_value must be positive, not %s",
      initial_accumulator_value
    )
  end
end

---@param variables cg.Variable[]
function AdagradOptimizer:_create_slots(variables)
  for _, var in ipairs(variables) do
    self:_filled_slot(var, self.initial_accumulator_value, "accumulator")
  end
end

---@param grad cg.Tensor
---@param var cg.Variable
---@return cg.Operation
function AdagradOptimizer:_apply_dense(grad, var)
  return self:_apply_rule("Adagrad", grad, var, "slot:accumulator learning_rate grad")
end
AdagradOptimizer._apply_sparse = AdagradOptimizer._apply_dense
derivative.none("it changes a variable", "ApplyAdagrad", "SparseApplyAdagrad")

return api.publish(AdagradOptimizer)
