-- Ops that join tensors along an axis, and that take them apart.
local build = require("cg.core.build")
local derivative = require("cg.ops.derivative")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")

local M = {}

---Joins tensors of one shape along a new axis.
---@param values cg.TensorLike A list of tensors.
---@param axis? integer 0 if left out.
---@param name? string
---@return cg.Tensor
function M.stack(values, axis, name)
  if not build.is_list(values) or next(values) == nil then
    if (axis or 0) == 0 then return build.tensor(values, nil, name or "stack") end
  end
  return build.op("Pack", { values }, { axis = axis }, name or "stack")
end
derivative.joint("Pack", function(op, grads) return M.unstack(grads[1], #op.inputs, op:get_attr("axis")) end)

---The slices of a tensor along an axis, as a list.
---@param value cg.TensorLike
---@param num? integer How many there are; needed only if the shape does not say.
---@param axis? integer 0 if left out.
---@param name? string
---@return cg.Tensor[]
function M.unstack(value, num, axis, name)
  value, axis = build.tensor(value), axis or 0
  local dims = value:_dims()
  num = num or dims and (dims[axis < 0 and axis + #dims + 1 or axis + 1] or 0)
  if not num or num < 0 then
    errors.raise(
      "ValueError",
      "unstack cannot tell the size of axis %d from the shape %s; give `num`",
      axis,
      value.shape
    )
  end
  return build.node("Unpack", { value }, { num = num, axis = axis }, name or "unstack"):values()
end
derivative.joint(
  "Unpack",
  function(op, grads) return { M.stack(derivative.or_zeros(op, grads), op:get_attr("axis")) } end
)

---Joins tensors along an axis that they have.
---
---    print(cg.concat({ cg.zeros({ 2, 3 }), cg.zeros({ 2, 1 }) }, 1).shape) --> (2, 4)
---@param values cg.TensorLike A list of tensors.
---@param axis cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.concat(values, axis, name)
  if type(values) == "number" then
    errors.raise("TypeError", "cg.concat takes the values first and the axis second")
  end
  if not build.is_list(values) then values = { values } end
  if table.maxn(values) == 1 then return build.op("Identity", { values[1] }, nil, name or "concat") end
  return build.op("ConcatV2", { values, axis }, nil, name or "concat")
end
derivative.joint("ConcatV2", function(op, grads)
  local count, sizes = #op.inputs - 1, {}
  local axis = build.op("Cast", { op.inputs[count + 1] }, { DstT = dtypes.int32 })
  for k = 1, count do
    sizes[k] = build.op("Shape", { op.inputs[k] }):slice(build.op("Reshape", { axis, {} }))
  end
  return build.node("SplitV", { grads[1], sizes, axis }, { num_split = count }).outputs
end)

---Cuts a tensor along an axis, and returns the list of parts.
---@param value cg.TensorLike
---@param num_or_size_splits cg.TensorLike A number of equal parts, or a list of sizes of which one may be -1.
---@param axis? cg.TensorLike 0 if left out.
---@param num? integer The number of parts; needed only if the length of the list of sizes is unknown.
---@param name? string
---@return cg.Tensor[]
function M.split(value, num_or_size_splits, axis, num, name)
  if type(num_or_size_splits) == "number" then
    return build
      .node("Split", { axis or 0, value }, { num_split = num_or_size_splits }, name or "split")
      :values()
  end
  return build.scope(name or "split", { value, num_or_size_splits }, function(scope)
    local sizes = build.indices(num_or_size_splits, "size_splits")
    num = num or (sizes:_dims() or {})[1]
    if not num or num < 0 then
      errors.raise("ValueError", "split cannot tell how many sizes %s has; give `num`", sizes)
    end
    return build.node("SplitV", { value, sizes, axis or 0 }, { num_split = num }, scope):values()
  end)
end
derivative.joint(
  "Split",
  function(op, grads) return { false, M.concat(derivative.or_zeros(op, grads), op.inputs[1]) } end
)
derivative.joint(
  "SplitV",
  function(op, grads) return { M.concat(derivative.or_zeros(op, grads), op.inputs[3]) } end
)

return M
