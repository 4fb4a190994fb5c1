-- Reductions along axes.
local api = require("cg.core.api")
local build = require("cg.core.build")
local derivative = require("cg.ops.derivative")
local dtypes = require("cg.core.dtypes")
local scan = require("cg.ops.scan")
local shapes = require("cg.ops.shapes")
local unary = require("cg.ops.unary")

local M = {}

---@param x cg.Tensor
---@return cg.TensorLike
local function all_axes(x)
  local dims = x:_dims()
  if not dims then return build.op("Range", { 0, shapes.rank(x), 1 }) end
  for k = 1, #dims do
    dims[k] = k - 1
  end
  return dims
end

---@param op_type string
---@param x cg.TensorLike
---@param axis? cg.TensorLike
---@param keepdims? boolean
---@param name? string
---@param reduction_indices? cg.TensorLike
---@param keep_dims? boolean
---@return cg.Tensor
local function reduce(op_type, x, axis, keepdims, name, reduction_indices, keep_dims)
  axis = api.either("axis", axis, "reduction_indices", reduction_indices)
  keepdims = api.either("keepdims", keepdims, "keep_dims", keep_dims)
  return build.scope(name or op_type, { x, axis }, function(scope)
    x = build.tensor(x, nil, "input")
    local result = build.op(op_type, { x, axis or all_axes(x) }, { keep_dims = keepdims }, scope)
    if not axis and not keepdims then result:set_shape({}) end
    return result
  end)
end

---Puts the reduced axes back, with size 1, into a tensor that has the shape of the reduction's result.
---@param reduced cg.Tensor
---@param op cg.Operation
---@return cg.Tensor
local function with_kept_axes(reduced, op)
  if op:get_attr("keep_dims") or op.outputs[1].shape.ndims == 0 then return reduced end
  local x = op.inputs[1]
  local rank = shapes.rank(x)
  local axes = unary.cast(op.inputs[2], dtypes.int32) % rank
  local positions, sizes =
    { build.op("Range", { 0, rank, 1 }), axes }, { shapes.shape(x), build.op("OnesLike", { axes }) }
  return shapes.reshape(reduced, build.op("DynamicStitch", { positions, sizes }))
end

---@param grad cg.Tensor
---@param op cg.Operation
---@return cg.Tensor
local function spread(grad, op)
  return shapes.broadcast_to(with_kept_axes(grad, op), derivative.shape(op.inputs[1]))
end

---The sum along axes.
---
---    local sums = cg.reduce_sum({ { 1, 2 }, { 3, 4 } }, { axis = 1 })
---    print(cg.Session():run(sums)) --> [3. 7.]
---@param input_tensor cg.TensorLike
---@param axis? cg.TensorLike One axis or a list, counting from 0; all axes if left out.
---@param keepdims? boolean Keeps the reduced axes, with size 1.
---@param name? string
---@param reduction_indices? cg.TensorLike The older name of `axis`.
---@param keep_dims? boolean The older name of `keepdims`.
---@return cg.Tensor
function M.reduce_sum(input_tensor, axis, keepdims, name, reduction_indices, keep_dims)
  return reduce("Sum", input_tensor, axis, keepdims, name, reduction_indices, keep_dims)
end
derivative.by_input("Sum", spread)

---The mean along axes. For integers it is cut to a whole number.
---@param input_tensor cg.TensorLike
---@param axis? cg.TensorLike One axis or a list, counting from 0; all axes if left out.
---@param keepdims? boolean Keeps the reduced axes, with size 1.
---@param name? string
---@param reduction_indices? cg.TensorLike The older name of `axis`.
---@param keep_dims? boolean The older name of `keepdims`.
---@return cg.Tensor
function M.reduce_mean(input_tensor, axis, keepdims, name, reduction_indices, keep_dims)
  return reduce("Mean", input_tensor, axis, keepdims, name, reduction_indices, keep_dims)
end
derivative.by_input("Mean", function(grad, op)
  local results = build.op("Maximum", { shapes.size(op.outputs[1], nil, dtypes.int64), 1 })
  local terms = build.op("FloorDiv", { shapes.size(op.inputs[1], nil, dtypes.int64), results })
  return spread(grad / unary.cast(terms, grad.dtype), op)
end)

---The product along axes.
---@param input_tensor cg.TensorLike
---@param axis? cg.TensorLike One axis or a list, counting from 0; all axes if left out.
---@param keepdims? boolean Keeps the reduced axes, with size 1.
---@param name? string
---@param reduction_indices? cg.TensorLike The older name of `axis`.
---@param keep_dims? boolean The older name of `keepdims`.
---@return cg.Tensor
function M.reduce_prod(input_tensor, axis, keepdims, name, reduction_indices, keep_dims)
  return reduce("Prod", input_tensor, axis, keepdims, name, reduction_indices, keep_dims)
end

-- Each factor gets the product of those before it and those after it, so a zero needs no division.
derivative.by_input("Prod", function(grad, op)
  local x = op.inputs[1]
  local rank = shapes.rank(x)
  local axes = shapes.reshape(unary.cast(op.inputs[2], dtypes.int32) % rank, { -1 })
  local is_reduced = build.op("UnsortedSegmentSum", { build.op("OnesLike", { axes }), axes, rank })
  local order = build.node("TopKV2", { is_reduced, rank }).outputs[2]
  local moved = shapes.transpose(x, order)
  local count = M.reduce_prod(build.op("GatherV2", { shapes.shape(x), axes, 0 }))
  local factors = shapes.reshape(moved, { count, shapes.size(op.outputs[1]) })
  local others = scan.cumprod(factors, 0, true) * scan.cumprod(factors, 0, true, true)
  others = shapes.transpose(shapes.reshape(others, shapes.shape(moved)), shapes.invert_permutation(order))
  return with_kept_axes(grad, op) * others
end)

---The largest element along axes. Ties share the gradient equally.
---@param input_tensor cg.TensorLike
---@param axis? cg.TensorLike One axis or a list, counting from 0; all axes if left out.
---@param keepdims? boolean Keeps the reduced axes, with size 1.
---@param name? string
---@param reduction_indices? cg.TensorLike The older name of `axis`.
---@param keep_dims? boolean The older name of `keepdims`.
---@return cg.Tensor
function M.reduce_max(input_tensor, axis, keepdims, name, reduction_indices, keep_dims)
  return reduce("Max", input_tensor, axis, keepdims, name, reduction_indices, keep_dims)
end

---The smallest element along axes. Ties share the gradient equally.
---@param input_tensor cg.TensorLike
---@param axis? cg.TensorLike One axis or a list, counting from 0; all axes if left out.
---@param keepdims? boolean Keeps the reduced axes, with size 1.
---@param name? string
---@param reduction_indices? cg.TensorLike The older name of `axis`.
---@param keep_dims? boolean The older name of `keepdims`.
---@return cg.Tensor
function M.reduce_min(input_tensor, axis, keepdims, name, reduction_indices, keep_dims)
  return reduce("Min", input_tensor, axis, keepdims, name, reduction_indices, keep_dims)
end

for _, op_type in ipairs({ "Max", "Min" }) do
  derivative.by_input(op_type, function(grad, op)
    local winners =
      unary.cast(build.op("Equal", { op.inputs[1], with_kept_axes(op.outputs[1], op) }), grad.dtype)
    return winners / M.reduce_sum(winners, op.inputs[2], true) * with_kept_axes(grad, op)
  end)
end

---Whether all elements along axes are true.
---@param input_tensor cg.TensorLike
---@param axis? cg.TensorLike One axis or a list, counting from 0; all axes if left out.
---@param keepdims? boolean Keeps the reduced axes, with size 1.
---@param name? string
---@param reduction_indices? cg.TensorLike The older name of `axis`.
---@param keep_dims? boolean The older name of `keepdims`.
---@return cg.Tensor
function M.reduce_all(input_tensor, axis, keepdims, name, reduction_indices, keep_dims)
  return reduce("All", input_tensor, axis, keepdims, name, reduction_indices, keep_dims)
end

---Whether any element along axes is true.
---@param input_tensor cg.TensorLike
---@param axis? cg.TensorLike One axis or a list, counting from 0; all axes if left out.
---@param keepdims? boolean Keeps the reduced axes, with size 1.
---@param name? string
---@param reduction_indices? cg.TensorLike The older name of `axis`.
---@param keep_dims? boolean The older name of `keepdims`.
---@return cg.Tensor
function M.reduce_any(input_tensor, axis, keepdims, name, reduction_indices, keep_dims)
  return reduce("Any", input_tensor, axis, keepdims, name, reduction_indices, keep_dims)
end
derivative.none("its result is bool", "All", "Any")

---The position of the first largest element along an axis, counting from 0.
---@param input cg.TensorLike
---@param axis? cg.TensorLike 0 if left out.
---@param name? string
---@param dimension? cg.TensorLike The older name of `axis`.
---@param output_type? cg.DType int64 if left out.
---@return cg.Tensor
function M.argmax(input, axis, name, dimension, output_type)
  axis = api.either("axis", axis, "dimension", dimension) or 0
  return build.op("ArgMax", { input, axis }, { output_type = output_type }, name)
end
M.arg_max = M.argmax

---The position of the first smallest element along an axis, counting from 0.
---@param input cg.TensorLike
---@param axis? cg.TensorLike 0 if left out.
---@param name? string
---@param dimension? cg.TensorLike The older name of `axis`.
---@param output_type? cg.DType int64 if left out.
---@return cg.Tensor
function M.argmin(input, axis, name, dimension, output_type)
  axis = api.either("axis", axis, "dimension", dimension) or 0
  return build.op("ArgMin", { input, axis }, { output_type = output_type }, name)
end
M.arg_min = M.argmin

derivative.none("its result is an integer", "ArgMax", "ArgMin")

return M
