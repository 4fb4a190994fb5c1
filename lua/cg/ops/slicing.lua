-- Slices.
local build = require("cg.core.build")
local derivative = require("cg.ops.derivative")
local slice_spec = require("cg.core.slice_spec")

local M = {}

---The block that starts at `begin`, counting from 0, and has the shape `size`. `x:slice(...)` is often handier.
---@param input_ cg.TensorLike
---@param begin cg.TensorLike
---@param size cg.TensorLike A size of -1 reaches to the end.
---@param name? string
---@return cg.Tensor
function M.slice(input_, begin, size, name) return build.op("Slice", { input_, begin, size }, nil, name) end
derivative.by_input("Slice", function(grad, op)
  local begin = op.inputs[2]
  local index_type = { out_type = begin.dtype }
  local shape, size =
    build.op("Shape", { op.inputs[1] }, index_type), build.op("Shape", { op.outputs[1] }, index_type)
  return build.op("StridedSliceGrad", { shape, begin, begin + size, build.op("OnesLike", { begin }), grad })
end)

---The general slice that `x:slice(...)` is made of. Bit k of a mask belongs to entry k + 1 of the lists.
---@param input_ cg.TensorLike
---@param begin cg.TensorLike
---@param end_ cg.TensorLike
---@param strides? cg.TensorLike Ones if left out.
---@param begin_mask? integer
---@param end_mask? integer
---@param ellipsis_mask? integer
---@param new_axis_mask? integer
---@param shrink_axis_mask? integer
---@param name? string
---@return cg.Tensor
function M.strided_slice(
  input_,
  begin,
  end_,
  strides,
  begin_mask,
  end_mask,
  ellipsis_mask,
  new_axis_mask,
  shrink_axis_mask,
  name
)
  strides = strides or build.op("OnesLike", { build.indices(begin) })
  return build.op("StridedSlice", { input_, begin, end_, strides }, {
    begin_mask = begin_mask,
    end_mask = end_mask,
    ellipsis_mask = ellipsis_mask,
    new_axis_mask = new_axis_mask,
    shrink_axis_mask = shrink_axis_mask,
  }, name)
end
derivative.by_input("StridedSlice", function(grad, op)
  local shape = build.op("Shape", { op.inputs[1] }, { out_type = op.inputs[2].dtype })
  return build.op("StridedSliceGrad", { shape, op.inputs[2], op.inputs[3], op.inputs[4], grad }, op:_attrs())
end)
derivative.by_input(
  "StridedSliceGrad",
  false,
  false,
  false,
  false,
  function(grad, op)
    return build.op("StridedSlice", { grad, op.inputs[2], op.inputs[3], op.inputs[4] }, op:_attrs())
  end
)

---The method `x:slice(...)`.
---@param x cg.TensorLike
---@param ... any
---@return cg.Tensor
function M._slice(x, ...)
  local spec = slice_spec.parse(...)
  return build.op("StridedSlice", { x, spec.begin, spec.finish, spec.strides }, spec.masks, "strided_slice")
end

return M
