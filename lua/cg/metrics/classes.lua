-- Metrics with a part for each class.
local arithmetic = require("cg.ops.arithmetic")
local confusion = require("cg.metrics.confusion")
local diagonal = require("cg.ops.diagonal")
local dtypes = require("cg.core.dtypes")
local reduce = require("cg.ops.reduce")
local segments = require("cg.ops.segments")
local shapes = require("cg.ops.shapes")
local streaming = require("cg.metrics.streaming")
local unary = require("cg.ops.unary")

local M = {}

---@param labels cg.TensorLike
---@param predictions cg.TensorLike
---@param weights? cg.TensorLike
---@return cg.Tensor labels
---@return cg.Tensor predictions
---@return cg.Tensor weights All as vectors.
local function flattened(labels, predictions, weights)
  labels, predictions =
    streaming.paired(unary.cast(labels, dtypes.int64), unary.cast(predictions, dtypes.int64))
  weights = streaming.weights_for(weights, unary.cast(labels, dtypes.float64))
  return shapes.reshape(labels, { -1 }), shapes.reshape(predictions, { -1 }), shapes.reshape(weights, { -1 })
end

---Intersection over union, averaged over the classes that have occurred. The update gives the confusion matrix.
---@param labels cg.TensorLike
---@param predictions cg.TensorLike
---@param num_classes integer
---@param weights? cg.TensorLike
---@param metrics_collections? string|string[] Collections that the value joins.
---@param updates_collections? string|string[] Collections that the update joins.
---@param name? string
---@return cg.Tensor value
---@return cg.Tensor update_op
function M.mean_iou(labels, predictions, num_classes, weights, metrics_collections, updates_collections, name)
  local settings = streaming.settings(
    name,
    "mean_iou",
    { labels, predictions, weights },
    metrics_collections,
    updates_collections
  )
  return streaming.metric(settings, function()
    labels, predictions, weights = flattened(labels, predictions, weights)
    local matrix = confusion.confusion_matrix(labels, predictions, num_classes, dtypes.float64, nil, weights)
    return { streaming.total("total_confusion_matrix", matrix) }
  end, function(matrix)
    local both = diagonal.diag_part(matrix)
    local either = reduce.reduce_sum(matrix, 0) + reduce.reduce_sum(matrix, 1) - both
    local present = reduce.reduce_sum(unary.cast(either:not_equal(0), matrix.dtype))
    return unary.to_float(arithmetic.div_no_nan(reduce.reduce_sum(streaming.share(both, either)), present))
  end, shapes.identity)
end

---The accuracy for each class, averaged over all classes. The update gives that of each.
---@param labels cg.TensorLike
---@param predictions cg.TensorLike
---@param num_classes integer
---@param weights? cg.TensorLike
---@param metrics_collections? string|string[] Collections that the value joins.
---@param updates_collections? string|string[] Collections that the update joins.
---@param name? string
---@return cg.Tensor value
---@return cg.Tensor update_op
function M.mean_per_class_accuracy(
  labels,
  predictions,
  num_classes,
  weights,
  metrics_collections,
  updates_collections,
  name
)
  local settings = streaming.settings(
    name,
    "mean_accuracy",
    { labels, predictions, weights },
    metrics_collections,
    updates_collections
  )
  local function of_each(seen, right) return streaming.share(right, seen) end
  return streaming.metric(settings, function()
    labels, predictions, weights = flattened(labels, predictions, weights)
    weights = unary.to_float(weights)
    local classes = confusion.checked(labels, num_classes, "labels")
    local function by_class(values) return segments.unsorted_segment_sum(values, classes, num_classes) end
    return {
      streaming.total("total", by_class(weights)),
      streaming.total("count", by_class(weights * unary.to_float(labels:equal(predictions)))),
    }
  end, function(...) return reduce.reduce_mean(of_each(...)) end, of_each)
end

return M
