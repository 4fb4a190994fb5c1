-- Metrics that are means over all elements seen.
local arithmetic = require("cg.ops.arithmetic")
local build = require("cg.core.build")
local compare = require("cg.ops.compare")
local dtypes = require("cg.core.dtypes")
local reduce = require("cg.ops.reduce")
local streaming = require("cg.metrics.streaming")
local unary = require("cg.ops.unary")

local M = {}

---@param settings cg.MetricSettings
---@param weights? cg.TensorLike
---@param make_values fun(): cg.TensorLike
---@param finish? fun(mean: cg.Tensor): cg.Tensor
---@return cg.Tensor
---@return cg.Tensor
local function mean_of(settings, weights, make_values, finish)
  return streaming.metric(settings, function()
    local values = unary.cast(make_values(), dtypes.float32)
    local each = streaming.weights_for(weights, values)
    return {
      streaming.total("total", reduce.reduce_sum(values * each)),
      streaming.total("count", reduce.reduce_sum(each)),
    }
  end, function(total, count)
    local mean = streaming.share(total, count)
    return finish and finish(mean) or mean
  end)
end

---@param labels cg.TensorLike
---@param predictions cg.TensorLike
---@return cg.Tensor
local function difference(labels, predictions)
  local dtype = build.dtype_of({ predictions, labels })
  labels, predictions = streaming.paired(build.tensor(labels, dtype), build.tensor(predictions, dtype))
  return predictions - labels
end

---The mean of all values seen. Its totals are local variables: `cg.local_variables_initializer()` starts it, or starts
---it again. Running the value changes nothing; running the update takes in a batch and gives the new value.
---
---    local x = cg.placeholder(cg.float32)
---    local mean, update = cg.metrics.mean(x)
---    local sess = cg.Session()
---    sess:run(cg.local_variables_initializer())
---    sess:run(update, { [x] = { 1, 2, 3 } })
---    sess:run(update, { [x] = { 10 } })
---    print(sess:run(mean)) --> 4
---@param values cg.TensorLike
---@param weights? cg.TensorLike A scalar, or a tensor of the rank of the values; 0 leaves an element out.
---@param metrics_collections? string|string[] Collections that the value joins.
---@param updates_collections? string|string[] Collections that the update joins.
---@param name? string
---@return cg.Tensor value
---@return cg.Tensor update_op
function M.mean(values, weights, metrics_collections, updates_collections, name)
  local settings =
    streaming.settings(name, "mean", { values, weights }, metrics_collections, updates_collections)
  return mean_of(settings, weights, function() return values end)
end

---The mean of each element over all runs.
---@param values cg.TensorLike Its shape must be known.
---@param weights? cg.TensorLike
---@param metrics_collections? string|string[] Collections that the value joins.
---@param updates_collections? string|string[] Collections that the update joins.
---@param name? string
---@return cg.Tensor value
---@return cg.Tensor update_op
function M.mean_tensor(values, weights, metrics_collections, updates_collections, name)
  local settings =
    streaming.settings(name, "mean", { values, weights }, metrics_collections, updates_collections)
  return streaming.metric(settings, function()
    values = unary.cast(values, dtypes.float32)
    local each = streaming.weights_for(weights, values)
    return { streaming.total("total_tensor", values * each), streaming.total("count_tensor", each) }
  end, streaming.share)
end

---The share of predictions that equal their labels.
---@param labels cg.TensorLike
---@param predictions cg.TensorLike Classes, not scores.
---@param weights? cg.TensorLike
---@param metrics_collections? string|string[] Collections that the value joins.
---@param updates_collections? string|string[] Collections that the update joins.
---@param name? string
---@return cg.Tensor value
---@return cg.Tensor update_op
function M.accuracy(labels, predictions, weights, metrics_collections, updates_collections, name)
  local settings = streaming.settings(
    name or "accuracy",
    "accuracy",
    { labels, predictions, weights },
    metrics_collections,
    updates_collections
  )
  return mean_of(settings, weights, function()
    labels, predictions = streaming.paired(labels, predictions)
    return compare.equal(labels, unary.cast(predictions, labels.dtype))
  end)
end

---The mean of abs(predictions - labels).
---@param labels cg.TensorLike
---@param predictions cg.TensorLike
---@param weights? cg.TensorLike
---@param metrics_collections? string|string[] Collections that the value joins.
---@param updates_collections? string|string[] Collections that the update joins.
---@param name? string
---@return cg.Tensor value
---@return cg.Tensor update_op
function M.mean_absolute_error(labels, predictions, weights, metrics_collections, updates_collections, name)
  local settings = streaming.settings(
    name or "mean_absolute_error",
    "mean_absolute_error",
    { labels, predictions, weights },
    metrics_collections,
    updates_collections
  )
  return mean_of(settings, weights, function() return unary.abs(difference(labels, predictions)) end)
end

---The mean of (predictions - labels) ^ 2.
---@param labels cg.TensorLike
---@param predictions cg.TensorLike
---@param weights? cg.TensorLike
---@param metrics_collections? string|string[] Collections that the value joins.
---@param updates_collections? string|string[] Collections that the update joins.
---@param name? string
---@return cg.Tensor value
---@return cg.Tensor update_op
function M.mean_squared_error(labels, predictions, weights, metrics_collections, updates_collections, name)
  local settings = streaming.settings(
    name or "mean_squared_error",
    "mean_squared_error",
    { labels, predictions, weights },
    metrics_collections,
    updates_collections
  )
  return mean_of(settings, weights, function() return unary.square(difference(labels, predictions)) end)
end

---The square root of `mean_squared_error`.
---@param labels cg.TensorLike
---@param predictions cg.TensorLike
---@param weights? cg.TensorLike
---@param metrics_collections? string|string[] Collections that the value joins.
---@param updates_collections? string|string[] Collections that the update joins.
---@param name? string
---@return cg.Tensor value
---@return cg.Tensor update_op
function M.root_mean_squared_error(
  labels,
  predictions,
  weights,
  metrics_collections,
  updates_collections,
  name
)
  local settings = streaming.settings(
    name or "root_mean_squared_error",
    "root_mean_squared_error",
    { labels, predictions, weights },
    metrics_collections,
    updates_collections
  )
  return mean_of(
    settings,
    weights,
    function() return unary.square(difference(labels, predictions)) end,
    unary.sqrt
  )
end

---The mean of abs(predictions - labels) / normalizer, which counts as 0 where the normalizer is 0.
---@param labels cg.TensorLike
---@param predictions cg.TensorLike
---@param normalizer cg.TensorLike
---@param weights? cg.TensorLike
---@param metrics_collections? string|string[] Collections that the value joins.
---@param updates_collections? string|string[] Collections that the update joins.
---@param name? string
---@return cg.Tensor value
---@return cg.Tensor update_op
function M.mean_relative_error(
  labels,
  predictions,
  normalizer,
  weights,
  metrics_collections,
  updates_collections,
  name
)
  local settings = streaming.settings(
    name or "mean_relative_error",
    "mean_relative_error",
    { labels, predictions, weights },
    metrics_collections,
    updates_collections
  )
  return mean_of(settings, weights, function()
    local distances = unary.abs(difference(labels, predictions))
    local divisors, dividends = streaming.paired(build.tensor(normalizer, distances.dtype), distances)
    return arithmetic.div_no_nan(dividends, divisors)
  end)
end

---1 minus the mean dot product of labels and predictions, which must have length 1 along an axis.
---@param labels cg.TensorLike
---@param predictions cg.TensorLike
---@param dim integer That axis.
---@param weights? cg.TensorLike
---@param metrics_collections? string|string[] Collections that the value joins.
---@param updates_collections? string|string[] Collections that the update joins.
---@param name? string
---@return cg.Tensor value
---@return cg.Tensor update_op
function M.mean_cosine_distance(
  labels,
  predictions,
  dim,
  weights,
  metrics_collections,
  updates_collections,
  name
)
  local settings = streaming.settings(
    name or "mean_cosine_distance",
    "mean_cosine_distance",
    { labels, predictions, weights },
    metrics_collections,
    updates_collections
  )
  return mean_of(
    settings,
    weights,
    function() return reduce.reduce_sum(arithmetic.multiply(streaming.paired(labels, predictions)), dim, true) end,
    function(mean) return 1 - mean end
  )
end

---The share of values below a threshold, from 0 to 1.
---@param values cg.TensorLike
---@param threshold cg.TensorLike
---@param weights? cg.TensorLike
---@param metrics_collections? string|string[] Collections that the value joins.
---@param updates_collections? string|string[] Collections that the update joins.
---@param name? string
---@return cg.Tensor value
---@return cg.Tensor update_op
function M.percentage_below(values, threshold, weights, metrics_collections, updates_collections, name)
  local settings = streaming.settings(
    name or "percentage_below_threshold",
    "percentage_below_threshold",
    { values, weights },
    metrics_collections,
    updates_collections
  )
  return mean_of(settings, weights, function() return compare.less(values, threshold) end)
end

return M
