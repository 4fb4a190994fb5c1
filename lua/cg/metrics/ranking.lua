-- Metrics of the k classes with the highest scores.
local build = require("cg.core.build")
local compare = require("cg.ops.compare")
local constants = require("cg.ops.constants")
local diagonal = require("cg.ops.diagonal")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local ranking = require("cg.nn.ranking")
local reduce = require("cg.ops.reduce")
local scan = require("cg.ops.scan")
local shapes = require("cg.ops.shapes")
local streaming = require("cg.metrics.streaming")
local unary = require("cg.ops.unary")

local M = {}

---How many different labels each example has, and how many of those are among the top classes.
---@param labels cg.Tensor [..., labels]
---@param top cg.Tensor [..., k]
---@param class_id? integer Counts only this class.
---@return cg.Tensor relevant
---@return cg.Tensor found
local function label_counts(labels, top, class_id)
  local function matches(others)
    return compare.equal(shapes.expand_dims(labels, -1), shapes.expand_dims(others, -2))
  end
  local function count(mask) return reduce.reduce_sum(unary.to_double(mask), -1) end
  local same = unary.to_int32(matches(labels))
  local is_first = diagonal.matrix_diag_part(scan.cumsum(same, -1)):equal(1)
  if class_id then is_first = compare.logical_and(is_first, labels:equal(class_id)) end
  return count(is_first), count(compare.logical_and(is_first, reduce.reduce_any(matches(top), -1)))
end

---NaN if nothing has been counted. That NaN is chosen, since --check-numerics would stop at 0 / 0.
---@param hits cg.Tensor
---@param misses cg.Tensor
---@return cg.Tensor
local function share_of_hits(hits, misses)
  local all = hits + misses
  return build.op("Select", { all:equal(0), 0 / 0, build.op("DivNoNan", { hits, all }) })
end

---@param settings cg.MetricSettings
---@param k integer
---@param class_id? integer
---@param miss "false_positive"|"false_negative" What counts against the hits.
---@return cg.Tensor
---@return cg.Tensor
local function at_k(settings, k, class_id, miss)
  local suffix = "_at_" .. k .. (class_id and "_class" .. class_id or "")
  settings.default_name = settings.default_name .. suffix
  return streaming.metric(settings, function()
    local labels, predictions, weights = unpack(settings.inputs, 1, 3)
    local _, top = ranking.top_k(predictions, k)
    labels, top = unary.cast(labels, dtypes.int64), unary.cast(top, dtypes.int64)
    local given, wanted = labels:_dims(), top:_dims()
    if not given or not wanted then
      errors.raise("ValueError", "the ranks of labels and predictions must be known")
    end
    if #given == #wanted - 1 then labels = shapes.expand_dims(labels, -1) end
    local relevant, hits = label_counts(labels, top, class_id)
    local predicted = class_id and reduce.reduce_sum(unary.to_double(top:equal(class_id)), -1)
      or constants.ones_like(hits) * k
    local each = streaming.weights_for(weights, hits)
    local misses = (miss == "false_positive" and predicted or relevant) - hits
    return {
      streaming.total("true_positive" .. suffix, reduce.reduce_sum(hits * each)),
      streaming.total(miss .. suffix, reduce.reduce_sum(misses * each)),
    }
  end, share_of_hits)
end

---Of the k classes with the highest scores, the share that are right. NaN before any update.
---@param labels cg.TensorLike The right class of each example, or several along a last axis.
---@param predictions cg.TensorLike A score for each class.
---@param k integer
---@param class_id? integer Looks at this class alone.
---@param weights? cg.TensorLike
---@param metrics_collections? string|string[] Collections that the value joins.
---@param updates_collections? string|string[] Collections that the update joins.
---@param name? string
---@return cg.Tensor value
---@return cg.Tensor update_op
function M.precision_at_k(
  labels,
  predictions,
  k,
  class_id,
  weights,
  metrics_collections,
  updates_collections,
  name
)
  local settings = streaming.settings(
    name,
    "precision",
    { labels, predictions, weights },
    metrics_collections,
    updates_collections
  )
  return at_k(settings, k, class_id, "false_positive")
end

---Of the right classes, the share that are among the k with the highest scores: the top-k accuracy. NaN before any
---update.
---@param labels cg.TensorLike The right class of each example, or several along a last axis.
---@param predictions cg.TensorLike A score for each class.
---@param k integer
---@param class_id? integer Looks at this class alone.
---@param weights? cg.TensorLike
---@param metrics_collections? string|string[] Collections that the value joins.
---@param updates_collections? string|string[] Collections that the update joins.
---@param name? string
---@return cg.Tensor value
---@return cg.Tensor update_op
function M.recall_at_k(
  labels,
  predictions,
  k,
  class_id,
  weights,
  metrics_collections,
  updates_collections,
  name
)
  local settings = streaming.settings(
    name,
    "recall",
    { labels, predictions, weights },
    metrics_collections,
    updates_collections
  )
  return at_k(settings, k, class_id, "false_negative")
end

return M
