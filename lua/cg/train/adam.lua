local Optimizer = require("cg.train.optimizer")
local api = require("cg.core.api")
local assign = require("cg.variables.assign")
local build = require("cg.core.build")
local class = require("cg.core.class")
local derivative = require("cg.ops.derivative")
local unary = require("cg.ops.unary")

---Adam (Kingma and Ba). At step t, as in TensorFlow, with epsilon added to the uncorrected root:
---
---`m += (g - m) (1 - beta1);  v += (g g - v) (1 - beta2)`
---
---`w -= learning_rate sqrt(1 - beta2^t) / (1 - beta1^t) m / (sqrt(v) + epsilon)`
---@class cg.AdamOptimizer: cg.Optimizer
---@field _powers table<cg.Graph, { beta1: cg.Variable, beta2: cg.Variable }> beta1^t and beta2^t.
local AdamOptimizer = class.new("AdamOptimizer", Optimizer)

---@param learning_rate? cg.TensorLike 0.001 if left out.
---@param beta1? cg.TensorLike 0.9 if left out.
---@param beta2? cg.TensorLike 0.999 if left out.
---@param epsilon? cg.TensorLike 1e-8 if left out.
---@param use_locking? boolean
---@param name? string
function AdamOptimizer:init(learning_rate, beta1, beta2, epsilon, use_locking, name)
  Optimizer.init(self, use_locking, name or "Adam")
  self.learning_rate, self.epsilon = learning_rate or 0.001, epsilon or 1e-8
  self.beta1, self.beta2 = beta1 or 0.9, beta2 or 0.999
  self._powers = {}
end

---@param variables cg.Variable[]
function AdamOptimizer:_create_slots(variables)
  local graph = variables[1].graph
  self._powers[graph] = self._powers[graph]
    or {
      beta1 = self:_new_variable(self.beta1, "beta1_power"),
      beta2 = self:_new_variable(self.beta2, "beta2_power"),
    }
  for _, var in ipairs(variables) do
    self:_zeros_slot(var, "m")
    self:_zeros_slot(var, "v")
  end
end

---@param grad cg.Tensor
---@param var cg.Variable
---@return cg.Operation
function AdamOptimizer:_apply_dense(grad, var)
  local powers = self._powers[var.graph]
  return build.node("ApplyAdam", {
    var,
    self:get_slot(var, "m"),
    self:get_slot(var, "v"),
    unary.cast(powers.beta1, var.dtype),
    unary.cast(powers.beta2, var.dtype),
    self:_hyperparameter("learning_rate", var),
    self:_hyperparameter("beta1", var),
    self:_hyperparameter("beta2", var),
    self:_hyperparameter("epsilon", var),
    grad,
  }, { use_locking = self._use_locking })
end

---Every row's moments decay in every step, as in TensorFlow, so a sparse gradient saves nothing.
---@param grad cg.IndexedSlices
---@param var cg.Variable
---@return cg.Operation
function AdamOptimizer:_apply_sparse_duplicate_indices(grad, var)
  return self:_apply_dense(
    build.op("UnsortedSegmentSum", { grad.values, grad.indices, build.op("Shape", { var })[1] }),
    var
  )
end
derivative.none("it changes a variable", "ApplyAdam")

---The powers advance once a step, after all updates have read them.
---@param updates any[]
---@param name string
---@return cg.Operation
function AdamOptimizer:_finish(updates, name)
  local graph, all = build.graph_of(updates)._root, table.move(updates, 1, #updates, 1, {})
  for _, beta in ipairs({ "beta1", "beta2" }) do
    local power = self._powers[graph][beta]
    local factor = self:_hyperparameter(beta, power)
    graph:control_dependencies(
      updates,
      function() table.insert(all, assign.assign(power, power * factor)) end
    )
  end
  return Optimizer._finish(self, all, name)
end

return api.publish(AdamOptimizer)
