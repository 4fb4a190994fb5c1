-- The weighted counts of true and false positives and negatives in one batch.
local compare = require("cg.ops.compare")
local constants = require("cg.ops.constants")
local control = require("cg.ops.control")
local dtypes = require("cg.core.dtypes")
local reduce = require("cg.ops.reduce")
local shapes = require("cg.ops.shapes")
local streaming = require("cg.metrics.streaming")
local unary = require("cg.ops.unary")

local M = {}

---What the label and the prediction say, for each outcome.
---@type table<string, boolean[]>
local OUTCOMES = {
  true_positives = { true, true },
  false_positives = { false, true },
  true_negatives = { false, false },
  false_negatives = { true, false },
}

---@param labels cg.Tensor
---@param decisions cg.Tensor
---@param weights cg.Tensor
---@param axis? integer
---@return fun(outcome: string): cg.Tensor
local function counter(labels, decisions, weights, axis)
  return function(outcome)
    local label, decision = unpack(OUTCOMES[outcome])
    return reduce.reduce_sum(
      unary.to_float(compare.logical_and(labels:equal(label), decisions:equal(decision))) * weights,
      axis
    )
  end
end

---@param labels cg.TensorLike
---@param predictions cg.TensorLike
---@param weights? cg.TensorLike
---@return fun(outcome: string): cg.Tensor count Gives a scalar.
function M.of_decisions(labels, predictions, weights)
  labels, predictions = streaming.paired(labels, predictions)
  weights = streaming.weights_for(weights, unary.to_float(predictions))
  return counter(unary.cast(labels, dtypes.bool), unary.cast(predictions, dtypes.bool), weights)
end

---@param thresholds number[]
---@param labels cg.TensorLike
---@param predictions cg.TensorLike
---@param weights? cg.TensorLike
---@return fun(outcome: string): cg.Tensor count Gives a number for each threshold.
function M.of_probabilities(thresholds, labels, predictions, weights)
  labels, predictions = streaming.paired(labels, unary.cast(predictions, dtypes.float32))
  local is_probability = compare.logical_and(predictions:greater_equal(0), predictions:less_equal(1))
  predictions =
    control._checked(predictions, is_probability, "predictions must be in [0, 1]; for logits, use cg.sigmoid")
  local function row(x) return shapes.reshape(x, { 1, -1 }) end
  local decisions =
    row(predictions):greater(constants.constant(thresholds, dtypes.float32, { #thresholds, 1 }))
  return counter(
    row(unary.cast(labels, dtypes.bool)),
    decisions,
    row(streaming.weights_for(weights, predictions)),
    1
  )
end

return M
