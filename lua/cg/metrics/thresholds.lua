-- Metrics of probabilities, each of which counts as yes above a threshold.
local errors = require("cg.core.errors")
local outcomes = require("cg.metrics.outcomes")
local streaming = require("cg.metrics.streaming")
local text = require("cg.core.text")

local M = {}

local TINY = 1e-7 -- TensorFlow's, which keeps ratios finite

---@param thresholds any[]
function M._check_numbers(thresholds)
  for k = 1, table.maxn(thresholds) do
    if type(thresholds[k]) ~= "number" then
      errors.raise("TypeError", "'thresholds' must hold numbers, not %s", text.describe(thresholds[k]))
    end
  end
end

---@param settings cg.MetricSettings
---@param thresholds number[]
---@param kinds string[]
---@param formula fun(...: cg.Tensor): cg.Tensor Gets a count for each threshold, of each kind.
---@return cg.Tensor
---@return cg.Tensor
function M._metric(settings, thresholds, kinds, formula)
  M._check_numbers(thresholds)
  return streaming.metric(settings, function()
    local totals, counts = {}, outcomes.of_probabilities(thresholds, unpack(settings.inputs, 1, 3))
    for k, kind in ipairs(kinds) do
      totals[k] = streaming.total(kind, counts(kind))
    end
    return totals
  end, formula)
end

---@param count cg.Tensor
---@return cg.Tensor
local function itself(count) return count end

---@param hits cg.Tensor
---@param misses cg.Tensor
---@return cg.Tensor
local function hit_rate(hits, misses) return hits / (TINY + hits + misses) end

---`true_positives` for each threshold.
---@param labels cg.TensorLike
---@param predictions cg.TensorLike From 0 to 1.
---@param thresholds number[] From 0 to 1.
---@param weights? cg.TensorLike
---@param metrics_collections? string|string[] Collections that the value joins.
---@param updates_collections? string|string[] Collections that the update joins.
---@param name? string
---@return cg.Tensor value
---@return cg.Tensor update_op
function M.true_positives_at_thresholds(
  labels,
  predictions,
  thresholds,
  weights,
  metrics_collections,
  updates_collections,
  name
)
  local settings = streaming.settings(
    name,
    "true_positives",
    { labels, predictions, weights },
    metrics_collections,
    updates_collections
  )
  return M._metric(settings, thresholds, { "true_positives" }, itself)
end

---`false_positives` for each threshold.
---@param labels cg.TensorLike
---@param predictions cg.TensorLike From 0 to 1.
---@param thresholds number[] From 0 to 1.
---@param weights? cg.TensorLike
---@param metrics_collections? string|string[] Collections that the value joins.
---@param updates_collections? string|string[] Collections that the update joins.
---@param name? string
---@return cg.Tensor value
---@return cg.Tensor update_op
function M.false_positives_at_thresholds(
  labels,
  predictions,
  thresholds,
  weights,
  metrics_collections,
  updates_collections,
  name
)
  local settings = streaming.settings(
    name,
    "false_positives",
    { labels, predictions, weights },
    metrics_collections,
    updates_collections
  )
  return M._metric(settings, thresholds, { "false_positives" }, itself)
end

---`true_negatives` for each threshold.
---@param labels cg.TensorLike
---@param predictions cg.TensorLike From 0 to 1.
---@param thresholds number[] From 0 to 1.
---@param weights? cg.TensorLike
---@param metrics_collections? string|string[] Collections that the value joins.
---@param updates_collections? string|string[] Collections that the update joins.
---@param name? string
---@return cg.Tensor value
---@return cg.Tensor update_op
function M.true_negatives_at_thresholds(
  labels,
  predictions,
  thresholds,
  weights,
  metrics_collections,
  updates_collections,
  name
)
  local settings = streaming.settings(
    name,
    "true_negatives",
    { labels, predictions, weights },
    metrics_collections,
    updates_collections
  )
  return M._metric(settings, thresholds, { "true_negatives" }, itself)
end

---`false_negatives` for each threshold.
---@param labels cg.TensorLike
---@param predictions cg.TensorLike From 0 to 1.
---@param thresholds number[] From 0 to 1.
---@param weights? cg.TensorLike
---@param metrics_collections? string|string[] Collections that the value joins.
---@param updates_collections? string|string[] Collections that the update joins.
---@param name? string
---@return cg.Tensor value
---@return cg.Tensor update_op
function M.false_negatives_at_thresholds(
  labels,
  predictions,
  thresholds,
  weights,
  metrics_collections,
  updates_collections,
  name
)
  local settings = streaming.settings(
    name,
    "false_negatives",
    { labels, predictions, weights },
    metrics_collections,
    updates_collections
  )
  return M._metric(settings, thresholds, { "false_negatives" }, itself)
end

---`precision` for each threshold.
---@param labels cg.TensorLike
---@param predictions cg.TensorLike From 0 to 1.
---@param thresholds number[] From 0 to 1.
---@param weights? cg.TensorLike
---@param metrics_collections? string|string[] Collections that the value joins.
---@param updates_collections? string|string[] Collections that the update joins.
---@param name? string
---@return cg.Tensor value
---@return cg.Tensor update_op
function M.precision_at_thresholds(
  labels,
  predictions,
  thresholds,
  weights,
  metrics_collections,
  updates_collections,
  name
)
  local settings = streaming.settings(
    name,
    "precision_at_thresholds",
    { labels, predictions, weights },
    metrics_collections,
    updates_collections
  )
  return M._metric(settings, thresholds, { "true_positives", "false_positives" }, hit_rate)
end

---`recall` for each threshold.
---@param labels cg.TensorLike
---@param predictions cg.TensorLike From 0 to 1.
---@param thresholds number[] From 0 to 1.
---@param weights? cg.TensorLike
---@param metrics_collections? string|string[] Collections that the value joins.
---@param updates_collections? string|string[] Collections that the update joins.
---@param name? string
---@return cg.Tensor value
---@return cg.Tensor update_op
function M.recall_at_thresholds(
  labels,
  predictions,
  thresholds,
  weights,
  metrics_collections,
  updates_collections,
  name
)
  local settings = streaming.settings(
    name,
    "recall_at_thresholds",
    { labels, predictions, weights },
    metrics_collections,
    updates_collections
  )
  return M._metric(settings, thresholds, { "true_positives", "false_negatives" }, hit_rate)
end

return M
