-- Metrics that count the four outcomes of yes-or-no predictions. Any number but 0 means yes.
local outcomes = require("cg.metrics.outcomes")
local streaming = require("cg.metrics.streaming")

local M = {}

---@param settings cg.MetricSettings
---@param kinds string[] One outcome to count it, or two for the share of the first in both.
---@return cg.Tensor
---@return cg.Tensor
local function counted(settings, kinds)
  return streaming.metric(settings, function()
    local totals, counts = {}, outcomes.of_decisions(unpack(settings.inputs, 1, 3))
    for k, kind in ipairs(kinds) do
      totals[k] = streaming.total(#kinds > 1 and kind .. "/count" or "count", counts(kind))
    end
    return totals
  end, function(first, second) return second and streaming.share(first, first + second) or first end)
end

---How many predictions were rightly yes.
---@param labels cg.TensorLike
---@param predictions cg.TensorLike
---@param weights? cg.TensorLike
---@param metrics_collections? string|string[] Collections that the value joins.
---@param updates_collections? string|string[] Collections that the update joins.
---@param name? string
---@return cg.Tensor value
---@return cg.Tensor update_op
function M.true_positives(labels, predictions, weights, metrics_collections, updates_collections, name)
  local settings = streaming.settings(
    name,
    "true_positives",
    { labels, predictions, weights },
    metrics_collections,
    updates_collections
  )
  return counted(settings, { "true_positives" })
end

---How many predictions were wrongly yes.
---@param labels cg.TensorLike
---@param predictions cg.TensorLike
---@param weights? cg.TensorLike
---@param metrics_collections? string|string[] Collections that the value joins.
---@param updates_collections? string|string[] Collections that the update joins.
---@param name? string
---@return cg.Tensor value
---@return cg.Tensor update_op
function M.false_positives(labels, predictions, weights, metrics_collections, updates_collections, name)
  local settings = streaming.settings(
    name,
    "false_positives",
    { labels, predictions, weights },
    metrics_collections,
    updates_collections
  )
  return counted(settings, { "false_positives" })
end

---How many predictions were rightly no.
---@param labels cg.TensorLike
---@param predictions cg.TensorLike
---@param weights? cg.TensorLike
---@param metrics_collections? string|string[] Collections that the value joins.
---@param updates_collections? string|string[] Collections that the update joins.
---@param name? string
---@return cg.Tensor value
---@return cg.Tensor update_op
function M.true_negatives(labels, predictions, weights, metrics_collections, updates_collections, name)
  local settings = streaming.settings(
    name,
    "true_negatives",
    { labels, predictions, weights },
    metrics_collections,
    updates_collections
  )
  return counted(settings, { "true_negatives" })
end

---How many predictions were wrongly no.
---@param labels cg.TensorLike
---@param predictions cg.TensorLike
---@param weights? cg.TensorLike
---@param metrics_collections? string|string[] Collections that the value joins.
---@param updates_collections? string|string[] Collections that the update joins.
---@param name? string
---@return cg.Tensor value
---@return cg.Tensor update_op
function M.false_negatives(labels, predictions, weights, metrics_collections, updates_collections, name)
  local settings = streaming.settings(
    name,
    "false_negatives",
    { labels, predictions, weights },
    metrics_collections,
    updates_collections
  )
  return counted(settings, { "false_negatives" })
end

---Of the predictions that were yes, the share that were right.
---@param labels cg.TensorLike
---@param predictions cg.TensorLike
---@param weights? cg.TensorLike
---@param metrics_collections? string|string[] Collections that the value joins.
---@param updates_collections? string|string[] Collections that the update joins.
---@param name? string
---@return cg.Tensor value
---@return cg.Tensor update_op
function M.precision(labels, predictions, weights, metrics_collections, updates_collections, name)
  local settings = streaming.settings(
    name,
    "precision",
    { labels, predictions, weights },
    metrics_collections,
    updates_collections
  )
  return counted(settings, { "true_positives", "false_positives" })
end

---Of the labels that were yes, the share that were predicted.
---@param labels cg.TensorLike
---@param predictions cg.TensorLike
---@param weights? cg.TensorLike
---@param metrics_collections? string|string[] Collections that the value joins.
---@param updates_collections? string|string[] Collections that the update joins.
---@param name? string
---@return cg.Tensor value
---@return cg.Tensor update_op
function M.recall(labels, predictions, weights, metrics_collections, updates_collections, name)
  local settings = streaming.settings(
    name,
    "recall",
    { labels, predictions, weights },
    metrics_collections,
    updates_collections
  )
  return counted(settings, { "true_positives", "false_negatives" })
end

return M
