-- Reductions that are made of other ops.
local api = require("cg.core.api")
local arithmetic = require("cg.ops.arithmetic")
local build = require("cg.core.build")
local compare = require("cg.ops.compare")
local dtypes = require("cg.core.dtypes")
local reduce = require("cg.ops.reduce")
local select_ops = require("cg.ops.select")
local shapes = require("cg.ops.shapes")
local unary = require("cg.ops.unary")

local M = {}

---log(sum(exp(x))) along axes, without overflow.
---@param input_tensor cg.TensorLike
---@param axis? cg.TensorLike One axis or a list, counting from 0; all axes if left out.
---@param keepdims? boolean Keeps the reduced axes, with size 1.
---@param name? string
---@param reduction_indices? cg.TensorLike The older name of `axis`.
---@param keep_dims? boolean The older name of `keepdims`.
---@return cg.Tensor
function M.reduce_logsumexp(input_tensor, axis, keepdims, name, reduction_indices, keep_dims)
  axis = api.either("axis", axis, "reduction_indices", reduction_indices)
  keepdims = api.either("keepdims", keepdims, "keep_dims", keep_dims)
  return build.scope(name or "ReduceLogSumExp", { input_tensor, axis }, function(scope)
    local x = build.tensor(input_tensor)
    local largest = shapes.stop_gradient(reduce.reduce_max(x, axis, true))
    local shift = select_ops.where_v2(compare.is_finite(largest), largest, 0)
    -- The sum is below 1 only if all terms are masked with -inf. Then `largest` gives the result, and no log of 0 is taken.
    local logs =
      unary.log(build.op("Maximum", { reduce.reduce_sum(unary.exp(x - shift), axis, keepdims), 1 }))
    return build.op("AddV2", { logs, reduce.reduce_sum(largest, axis, keepdims) }, nil, scope)
  end)
end

---The mean squared distance from the mean, along axes.
---@param input_tensor cg.TensorLike
---@param axis? cg.TensorLike One axis or a list, counting from 0; all axes if left out.
---@param keepdims? boolean Keeps the reduced axes, with size 1.
---@param name? string
---@return cg.Tensor
function M.reduce_variance(input_tensor, axis, keepdims, name)
  return build.scope(name or "reduce_variance", { input_tensor, axis }, function()
    local x = build.tensor(input_tensor)
    return reduce.reduce_mean(
      arithmetic.squared_difference(x, reduce.reduce_mean(x, axis, true)),
      axis,
      keepdims
    )
  end)
end

---The standard deviation along axes: the root of `reduce_variance`.
---@param input_tensor cg.TensorLike
---@param axis? cg.TensorLike One axis or a list, counting from 0; all axes if left out.
---@param keepdims? boolean Keeps the reduced axes, with size 1.
---@param name? string
---@return cg.Tensor
function M.reduce_std(input_tensor, axis, keepdims, name)
  return build.scope(
    name or "reduce_std",
    { input_tensor, axis },
    function() return unary.sqrt(M.reduce_variance(input_tensor, axis, keepdims)) end
  )
end

---How many elements along axes are not zero, false or the empty string.
---@param input_tensor cg.TensorLike
---@param axis? cg.TensorLike One axis or a list, counting from 0; all axes if left out.
---@param keepdims? boolean Keeps the reduced axes, with size 1.
---@param dtype? cg.DType int64 if left out.
---@param name? string
---@param reduction_indices? cg.TensorLike The older name of `axis`.
---@param keep_dims? boolean The older name of `keepdims`.
---@return cg.Tensor
function M.count_nonzero(input_tensor, axis, keepdims, dtype, name, reduction_indices, keep_dims)
  return build.scope(name or "count_nonzero", { input_tensor, axis }, function()
    local x = build.tensor(input_tensor)
    local ones = unary.cast(x:not_equal(x.dtype == dtypes.string and "" or 0), dtypes.int64)
    return unary.cast(
      reduce.reduce_sum(ones, axis, keepdims, nil, reduction_indices, keep_dims),
      dtype or dtypes.int64
    )
  end)
end

return M
