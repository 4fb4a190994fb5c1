-- Clipping, mostly of gradients. An IndexedSlices stays one: as in TensorFlow, its `values` are clipped.
local arithmetic = require("cg.ops.arithmetic")
local build = require("cg.core.build")
local class = require("cg.core.class")
local derivative = require("cg.ops.derivative")
local errors = require("cg.core.errors")
local reduce = require("cg.ops.reduce")
local select_ops = require("cg.ops.select")
local shapes = require("cg.ops.shapes")
local tensor_shape = require("cg.core.tensor_shape")
local unary = require("cg.ops.unary")

local M = {}

---@param t cg.TensorLike
---@return cg.Tensor
local function values_of(t)
  if t == false then
    errors.raise(
      "TypeError",
      "there is nothing to clip: a gradient is `false` if the loss does not depend on its variable"
    )
  end
  return class.is(t, "IndexedSlices") and t.values or build.tensor(t, nil, "t")
end

---@param t cg.TensorLike
---@param clip fun(values: cg.Tensor): cg.Tensor
---@return any
local function clipped(t, clip)
  local values = values_of(t)
  local result = clip(values)
  if not tensor_shape.compatible(values:_dims(), result:_dims()) then
    errors.raise(
      "ValueError",
      "the bounds must broadcast to the shape %s, but make it %s",
      values.shape,
      result.shape
    )
  end
  return class.is(t, "IndexedSlices") and t:_with(result) or result
end

---Each element, moved into a range.
---
---    print(cg.Session():run(cg.clip_by_value({ -5, 0, 5 }, -1, 2))) --> [-1.  0.  2.]
---@param t cg.TensorLike
---@param clip_value_min cg.TensorLike
---@param clip_value_max cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.clip_by_value(t, clip_value_min, clip_value_max, name)
  return build.scope(name or "clip_by_value", { t, clip_value_min, clip_value_max }, function(scope)
    return clipped(
      t,
      function(x) return arithmetic.maximum(arithmetic.minimum(x, clip_value_max), clip_value_min, scope) end
    )
  end)
end

---The tensor, scaled down if need be so that its L2 norm is at most `clip_norm`.
---@param t cg.TensorLike
---@param clip_norm cg.TensorLike
---@param axes? cg.TensorLike The axes of each norm; all if left out.
---@param name? string
---@return cg.Tensor
function M.clip_by_norm(t, clip_norm, axes, name)
  return build.scope(name or "clip_by_norm", { t, clip_norm }, function(scope)
    return clipped(t, function(x)
      local squares = reduce.reduce_sum(x * x, axes, true)
      local is_positive = squares:greater(0) -- the root has no gradient at 0
      local norm =
        select_ops.where_v2(is_positive, unary.sqrt(select_ops.where_v2(is_positive, squares, 1)), squares)
      return shapes.identity(x * clip_norm / arithmetic.maximum(norm, clip_norm), scope)
    end)
  end)
end

-- Here rather than beside cg.nn.l2_loss, since global_norm makes the op without loading cg.nn.
derivative.unary("L2Loss", function(grad, x) return x * grad end)

---The L2 norm of the elements of all the tensors together. A `false` in the list is skipped.
---@param t_list any[]
---@param name? string
---@return cg.Tensor
function M.global_norm(t_list, name)
  return build.scope(name or "global_norm", t_list, function()
    local halves = {}
    for k = 1, build.length(t_list) do
      halves[#halves + 1] = t_list[k] and build.op("L2Loss", { values_of(t_list[k]) }) or nil
    end
    return unary.sqrt(reduce.reduce_sum(halves) * 2, "global_norm")
  end)
end

---Scales all the tensors by one factor, so that their global norm is at most `clip_norm`. A `false` stays `false`.
---If the norm is not finite, all become NaN.
---@param t_list any[]
---@param clip_norm cg.TensorLike
---@param use_norm? cg.TensorLike The global norm, if you have it already.
---@param name? string
---@return any[] list_clipped
---@return cg.Tensor global_norm From before the clipping.
function M.clip_by_global_norm(t_list, clip_norm, use_norm, name)
  local norm = use_norm and build.tensor(use_norm, build.dtype_of(t_list)) or M.global_norm(t_list, name)
  return build.scope(name or "clip_by_global_norm", { t_list, clip_norm }, function()
    local limit, results = build.typed_tensor(clip_norm, norm.dtype, "clip_norm"), {}
    local scale = limit * (1 / arithmetic.maximum(norm, limit)) + (norm - norm)
    for k = 1, build.length(t_list) do
      results[k] = t_list[k] and clipped(t_list[k], function(x) return x * scale end) or false
    end
    return results, norm
  end)
end

return M
