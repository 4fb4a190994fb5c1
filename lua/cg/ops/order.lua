-- Ops that sort, rank and find repeats.
local api = require("cg.core.api")
local build = require("cg.core.build")
local constants = require("cg.ops.constants")
local derivative = require("cg.ops.derivative")
local dtypes = require("cg.core.dtypes")
local reduce = require("cg.ops.reduce")
local shapes = require("cg.ops.shapes")

local M = {}

---The distinct elements of a vector, in order of first appearance, and for each element its position among them.
---@param x cg.TensorLike
---@param out_idx? cg.DType int32 if left out.
---@param name? string
---@return cg.Tensor y
---@return cg.Tensor idx
function M.unique(x, out_idx, name)
  local outputs = build.node("Unique", { x }, { out_idx = out_idx }, name).outputs
  return outputs[1], outputs[2]
end
derivative.none("TensorFlow defines none: the length of its result depends on its input", "Unique")

---Like `unique`, and also how often each distinct element appears.
---@param x cg.TensorLike
---@param out_idx? cg.DType int32 if left out.
---@param name? string
---@return cg.Tensor y
---@return cg.Tensor idx
---@return cg.Tensor count
function M.unique_with_counts(x, out_idx, name)
  return build.scope(name or "UniqueWithCounts", x, function(scope)
    local y, idx = M.unique(x, out_idx, scope)
    return y, idx, build.op("UnsortedSegmentSum", { constants.ones_like(idx), idx, shapes.size(y) })
  end)
end

---The elements of the vector `x` that the vector `y` lacks, in order, and their positions in `x`.
---@param x cg.TensorLike
---@param y cg.TensorLike
---@param index_dtype? cg.DType int32 if left out.
---@param name? string
---@return cg.Tensor out
---@return cg.Tensor idx
function M.setdiff1d(x, y, index_dtype, name)
  return build.scope(name or "ListDiff", { x, y }, function(scope)
    x = build.tensor(x, build.dtype_of({ x, y }), "x")
    local unwanted = M.unique(build.tensor(y, x.dtype, "y"))
    local _, numbers = M.unique(build.op("ConcatV2", { { unwanted, x }, 0 })) -- the unwanted get the first ones
    local count = shapes.size(unwanted)
    local positions =
      shapes.squeeze(build.op("Where", { numbers:slice({ from = count }):greater_equal(count) }), 1)
    return build.op("GatherV2", { x, positions, 0 }, nil, scope),
      build.op("Cast", { positions }, { DstT = index_dtype or dtypes.int32 })
  end)
end

derivative.by_input("TopKV2", function(grad, op)
  local shape, indices = shapes.shape(op.inputs[1]), op.outputs[2]
  local leading, width = shape:slice(":-1"), shape:slice(-1)
  local row_starts = shapes.reshape(constants.range(reduce.reduce_prod(leading)) * width, leading)
  local flat_indices = indices + shapes.expand_dims(row_starts, -1)
  return shapes.reshape(
    build.op("UnsortedSegmentSum", { grad, flat_indices, shapes.size(op.inputs[1]) }),
    shape
  )
end)

---@param values cg.TensorLike
---@param axis? integer
---@param direction? string
---@param gives_positions boolean
---@param name string
---@return cg.Tensor
local function sorted(values, axis, direction, gives_positions, name)
  local ascends = api.one_of("direction", direction or "ASCENDING", { "ASCENDING", "DESCENDING" })
    == "ASCENDING"
  return build.scope(name, values, function()
    local x = build.tensor(values)
    local order = shapes._swap_with_last(x, axis)
    if order then x = shapes.transpose(x, order) end
    -- This reverses the order of every type, with no overflow.
    local function flipped(y)
      return y.dtype.is_floating and -y or (y.dtype.min == 0 and y.dtype.max or -1) - y
    end
    local outputs = build.node("TopKV2", { ascends and flipped(x) or x, shapes.shape(x):slice(-1) }).outputs
    local result = gives_positions and outputs[2] or ascends and flipped(outputs[1]) or outputs[1]
    return order and shapes.transpose(result, order) or result
  end)
end

---The elements in order along an axis.
---@param values cg.TensorLike
---@param axis? integer The last one if left out.
---@param direction? string "ASCENDING" if left out, or "DESCENDING".
---@param name? string
---@return cg.Tensor
function M.sort(values, axis, direction, name) return sorted(values, axis, direction, false, name or "sort") end

---The positions, from 0, that would sort the elements along an axis.
---@param values cg.TensorLike
---@param axis? integer The last one if left out.
---@param direction? string "ASCENDING" if left out, or "DESCENDING".
---@param stable? boolean Equal elements always keep their order.
---@param name? string
---@return cg.Tensor
function M.argsort(values, axis, direction, stable, name)
  return sorted(values, axis, direction, true, name or "argsort")
end

return M
