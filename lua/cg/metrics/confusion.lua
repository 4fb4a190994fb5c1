-- The confusion matrix of one batch.
local arithmetic = require("cg.ops.arithmetic")
local build = require("cg.core.build")
local compare = require("cg.ops.compare")
local control = require("cg.ops.control")
local dtypes = require("cg.core.dtypes")
local gather = require("cg.ops.gather")
local join = require("cg.ops.join")
local reduce = require("cg.ops.reduce")
local streaming = require("cg.metrics.streaming")
local unary = require("cg.ops.unary")

local M = {}

---The classes, in runs where each is from 0 to `count` - 1. Other runs fail.
---@param classes cg.Tensor
---@param count cg.TensorLike
---@param name string
---@return cg.Tensor
function M.checked(classes, count, name)
  local is_class = compare.logical_and(classes:greater_equal(0), classes:less(count))
  return control._checked(classes, is_class, name .. " must be from 0 to num_classes - 1")
end

---A matrix that counts, in row i and column j, the examples with the label i and the prediction j.
---
---    local matrix = cg.confusion_matrix({ 0, 1, 1 }, { 0, 0, 1 })
---    print(cg.Session():run(matrix)[2]) --> [1 1]
---@param labels cg.TensorLike A vector of classes.
---@param predictions cg.TensorLike A vector of classes.
---@param num_classes? cg.TensorLike The largest class plus 1 if left out.
---@param dtype? cg.DType int32 if left out.
---@param name? string
---@param weights? cg.TensorLike What each example counts; 1 if left out.
---@return cg.Tensor
function M.confusion_matrix(labels, predictions, num_classes, dtype, name, weights)
  return build.scope(name or "confusion_matrix", { labels, predictions, weights }, function(scope)
    labels, predictions =
      streaming.paired(unary.cast(labels, dtypes.int64), unary.cast(predictions, dtypes.int64))
    local count = num_classes and unary.cast(num_classes, dtypes.int64)
      or reduce.reduce_max(arithmetic.maximum(labels, predictions)) + 1
    local cells =
      join.stack({ M.checked(labels, count, "labels"), M.checked(predictions, count, "predictions") }, -1)
    return gather.scatter_nd(
      cells,
      streaming.weights_for(weights, unary.cast(labels, dtype or dtypes.int32)),
      { count, count },
      scope
    )
  end)
end

return M
