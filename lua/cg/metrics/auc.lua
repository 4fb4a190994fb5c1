-- The area under a curve of counts at thresholds.
local api = require("cg.core.api")
local arithmetic = require("cg.ops.arithmetic")
local at_thresholds = require("cg.metrics.thresholds")
local errors = require("cg.core.errors")
local reduce = require("cg.ops.reduce")
local selection = require("cg.ops.select")
local streaming = require("cg.metrics.streaming")
local unary = require("cg.ops.unary")

local M = {}

-- TensorFlow's: the first puts the ends of a curve beyond 0 and 1, and the second keeps rates finite.
local TINY, RATE_SMOOTHING = 1e-7, 1e-6

---@param points cg.Tensor
---@return cg.Tensor lower For each interval between thresholds, the point at its lower one.
---@return cg.Tensor upper
local function interval_ends(points) return points:slice(":-1"), points:slice("1:") end

---The area under the precision-recall curve, if true positives grow in step with all positives between thresholds.
---@param hits cg.Tensor
---@param misses cg.Tensor
---@param false_alarms cg.Tensor
---@return cg.Tensor
local function interpolated_area(hits, misses, false_alarms)
  local more_hits, fewer_hits = interval_ends(hits)
  local more_alarms, fewer_alarms = interval_ends(hits + false_alarms)
  local gained = more_hits - fewer_hits
  local slope = streaming.share(gained, more_alarms - fewer_alarms)
  local growth = selection.where_v2(
    arithmetic.minimum(more_alarms, fewer_alarms):greater(0),
    streaming.share(more_alarms, fewer_alarms),
    1
  )
  local areas = slope * (gained + (fewer_hits - slope * fewer_alarms) * unary.log(growth))
  return reduce.reduce_sum(streaming.share(areas, fewer_hits + misses:slice("1:")))
end

---@type table<string, fun(a: cg.Tensor, b: cg.Tensor): cg.Tensor>
local HEIGHTS = { minoring = arithmetic.minimum, majoring = arithmetic.maximum }

---@param count integer
---@param given? number[]
---@return number[]
local function curve_thresholds(count, given)
  if count < 2 or count > 1e6 then
    errors.raise("ValueError", "'num_thresholds' must be from 2 to a million, not %s", count)
  end
  local thresholds = { -TINY }
  for k = 1, given and #given or count - 2 do
    thresholds[k + 1] = given and given[k] or k / (count - 1)
  end
  at_thresholds._check_numbers(thresholds) -- before sorting compares them
  table.insert(thresholds, 1 + TINY)
  table.sort(thresholds)
  return thresholds
end

---The area under the ROC curve, or under that of precision and recall, summed between thresholds.
---@param labels cg.TensorLike
---@param predictions cg.TensorLike From 0 to 1.
---@param weights? cg.TensorLike
---@param num_thresholds? integer 200 if left out.
---@param metrics_collections? string|string[] Collections that the value joins.
---@param updates_collections? string|string[] Collections that the update joins.
---@param curve? string "ROC" if left out, or "PR".
---@param name? string
---@param summation_method? string "trapezoidal" if left out; "careful_interpolation", which is right for "PR"; "minoring" or "majoring".
---@param thresholds? number[] In place of evenly spaced ones.
---@return cg.Tensor value
---@return cg.Tensor update_op
function M.auc(
  labels,
  predictions,
  weights,
  num_thresholds,
  metrics_collections,
  updates_collections,
  curve,
  name,
  summation_method,
  thresholds
)
  local is_roc = api.one_of("curve", curve or "ROC", { "ROC", "PR" }) == "ROC"
  local method = api.one_of(
    "summation_method",
    summation_method or "trapezoidal",
    { "trapezoidal", "careful_interpolation", "minoring", "majoring" }
  )
  local settings = streaming.settings(
    name,
    "auc",
    { labels, predictions, weights },
    metrics_collections,
    updates_collections
  )
  local kinds = { "true_positives", "false_negatives", "true_negatives", "false_positives" }
  return at_thresholds._metric(
    settings,
    curve_thresholds(num_thresholds or 200, thresholds),
    kinds,
    function(hits, misses, rejections, false_alarms)
      if not is_roc and method == "careful_interpolation" then
        return interpolated_area(hits, misses, false_alarms)
      end
      local recall = (hits + RATE_SMOOTHING) / (hits + misses + RATE_SMOOTHING)
      local right, left =
        interval_ends(is_roc and false_alarms / (false_alarms + rejections + RATE_SMOOTHING) or recall)
      local a, b =
        interval_ends(is_roc and recall or (hits + RATE_SMOOTHING) / (hits + false_alarms + RATE_SMOOTHING))
      return reduce.reduce_sum((right - left) * (HEIGHTS[method] and HEIGHTS[method](a, b) or (a + b) / 2))
    end
  )
end

return M
