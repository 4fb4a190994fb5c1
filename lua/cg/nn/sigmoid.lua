-- Cross-entropies for yes-or-no labels, from logits.
local activations = require("cg.nn.activations")
local api = require("cg.core.api")
local arithmetic = require("cg.ops.arithmetic")
local build = require("cg.core.build")
local errors = require("cg.core.errors")
local logit_checks = require("cg.nn.logits")
local tensor_shape = require("cg.core.tensor_shape")

local M = {}

---@param labels cg.TensorLike
---@param logits cg.TensorLike
---@return cg.Tensor labels
---@return cg.Tensor logits
local function of_one_shape(labels, logits)
  logits = build.tensor(logits, build.dtype_of({ logits, labels }), "logits")
  labels = build.typed_tensor(labels, logits.dtype, "labels")
  if not tensor_shape.compatible(labels:_dims(), logits:_dims()) then
    errors.raise_advised(
      "ValueError",
      logit_checks.shape_advice(labels, logits),
      "logits and labels must have the same shape, but have %s and %s",
      logits.shape,
      labels.shape
    )
  end
  logit_checks.check(logits)
  return labels, logits
end

---The cross-entropy between sigmoid(logits) and labels, for each element, without overflow.
---@param labels cg.TensorLike Probabilities, usually 0 or 1, with the shape of `logits`.
---@param logits cg.TensorLike Scores before any sigmoid.
---@param name? string
---@return cg.Tensor
function M.sigmoid_cross_entropy_with_logits(labels, logits, name)
  return build.scope(name or "logistic_loss", { logits, labels }, function(scope)
    labels, logits = of_one_shape(labels, logits)
    -- Two terms that are never negative, so a confident right answer loses no digits.
    return arithmetic.add(
      labels * activations.softplus(-logits),
      (1 - labels) * activations.softplus(logits),
      scope
    )
  end)
end

---Like `sigmoid_cross_entropy_with_logits`, with the cost of missing a positive multiplied by `pos_weight`.
---@param labels? cg.TensorLike
---@param logits cg.TensorLike
---@param pos_weight cg.TensorLike
---@param name? string
---@param targets? cg.TensorLike The older name of `labels`.
---@return cg.Tensor
function M.weighted_cross_entropy_with_logits(labels, logits, pos_weight, name, targets)
  labels = api.either("labels", labels, "targets", targets)
  if labels == nil then errors.raise("TypeError", "weighted_cross_entropy_with_logits needs 'labels'") end
  return build.scope(name or "logistic_loss", { logits, labels }, function(scope)
    labels, logits = of_one_shape(labels, logits)
    return arithmetic.add(
      labels * pos_weight * activations.softplus(-logits),
      (1 - labels) * activations.softplus(logits),
      scope
    )
  end)
end

return M
