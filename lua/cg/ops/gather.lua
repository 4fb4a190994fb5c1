-- Ops that pick slices by index, and that put them back.
local IndexedSlices = require("cg.ops.indexed_slices").IndexedSlices
local build = require("cg.core.build")
local constants = require("cg.ops.constants")
local derivative = require("cg.ops.derivative")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local join = require("cg.ops.join")
local reduce = require("cg.ops.reduce")
local select_ops = require("cg.ops.select")
local shapes = require("cg.ops.shapes")
local tensor_shape = require("cg.core.tensor_shape")
local unary = require("cg.ops.unary")

local M = {}

local MOST_PARTITIONS = 2 ^ 16 -- as for the outputs of a node

---Each index is completed by its own position in the first `batch_dims` axes.
---@param params cg.TensorLike
---@param indices cg.Tensor
---@param batch_dims integer
---@param name string
---@return cg.Tensor
local function gather_in_batches(params, indices, batch_dims, name)
  local rank, coordinates = #(indices:_dims() or {}), {}
  if batch_dims < 0 or batch_dims > rank then
    errors.raise(
      "ValueError",
      "batch_dims is %d, but %s is not known to have that many axes",
      batch_dims,
      indices
    )
  end
  local shape = shapes.shape(indices, nil, indices.dtype)
  for axis = 1, batch_dims do
    local positions = constants.range(shape[axis])
    for _ = axis + 1, rank do
      positions = shapes.expand_dims(positions, -1)
    end
    coordinates[axis] = shapes.broadcast_to(positions, shape)
  end
  table.insert(coordinates, indices)
  return M.gather_nd(params, join.stack(coordinates, -1), name)
end

---The slices of `params` at `indices`, which count from 0.
---
---    print(cg.Session():run(cg.gather({ 10, 20, 30 }, { 2, 0 }))) --> [30. 10.]
---@param params cg.TensorLike
---@param indices cg.TensorLike
---@param validate_indices? boolean Indices are always checked.
---@param name? string
---@param axis? cg.TensorLike The first after the batch axes if left out. With `batch_dims`, only that one.
---@param batch_dims? integer How many leading axes `params` and `indices` share.
---@return cg.Tensor
function M.gather(params, indices, validate_indices, name, axis, batch_dims)
  if (batch_dims or 0) == 0 then return build.op("GatherV2", { params, indices, axis or 0 }, nil, name) end
  if axis and axis ~= batch_dims then
    errors.raise("UnimplementedError", "with batch_dims, `axis` must equal it; transpose first")
  end
  return build.scope(name or "GatherV2", { params, indices }, function(scope)
    return gather_in_batches(params, build.indices(indices), batch_dims --[[@as integer]], scope)
  end)
end

derivative.by_input("GatherV2", function(grad, op)
  local params, indices, axis = unpack(op.inputs)
  local shape, count = build.indices(derivative.shape(params)), shapes.size(indices)
  local flat, known_axis, rank = shapes.reshape(indices, { count }), axis:_value(), #(params:_dims() or {})
  if known_axis and (known_axis:totable() == 0 or known_axis:totable() == -rank) then
    return IndexedSlices(shapes.reshape(grad, join.concat({ { count }, shape:slice("1:") }, 0)), flat, shape)
  end
  axis = unary.cast(axis, dtypes.int32) % shapes.size(shape)
  local outer, inner =
    reduce.reduce_prod(shape:slice({ to = axis })), reduce.reduce_prod(shape:slice({ from = axis + 1 }))
  local rows = shapes.transpose(shapes.reshape(grad, { outer, count, inner }), { 1, 0, 2 })
  local sums = build.op("UnsortedSegmentSum", { rows, flat, shape:slice(axis) })
  return shapes.reshape(shapes.transpose(sums, { 1, 0, 2 }), shape)
end)

---The elements or slices of `params` whose positions are the rows of `indices`.
---@param params cg.TensorLike
---@param indices cg.TensorLike Its last axis holds one position: an index into each of the first axes of `params`.
---@param name? string
---@return cg.Tensor
function M.gather_nd(params, indices, name) return build.op("GatherNd", { params, indices }, nil, name) end
derivative.by_input("GatherNd", function(grad, op)
  local params, indices = unpack(op.inputs)
  local index_dims = indices:_dims() or {}
  if #index_dims == 2 and index_dims[2] == 1 then
    return IndexedSlices(grad, shapes.squeeze(indices, -1), derivative.shape(params))
  end
  return M.scatter_nd(indices, grad, shapes.shape(params, nil, indices.dtype))
end)

---The inverse of `gather_nd`: zeros of a shape, with `updates` added at `indices`.
---@param indices cg.TensorLike
---@param updates cg.TensorLike
---@param shape cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.scatter_nd(indices, updates, shape, name)
  return build.op("ScatterNd", { indices, updates, build.sizes(shape) }, nil, name)
end
derivative.by_input("ScatterNd", false, function(grad, op) return M.gather_nd(grad, op.inputs[1]) end)

---The slices of `tensor` at which `mask` is true.
---@param tensor cg.TensorLike
---@param mask cg.TensorLike Bools, with the shape of some axes of `tensor`; those become one.
---@param name? string
---@param axis? integer The first of those axes; 0 if left out.
---@return cg.Tensor
function M.boolean_mask(tensor, mask, name, axis)
  return build.scope(name or "boolean_mask", { tensor, mask }, function()
    tensor, mask = build.tensor(tensor, nil, "tensor"), build.tensor_defaulting_to(mask, dtypes.bool, "mask")
    local mask_dims, dims = mask:_dims() or {}, tensor:_dims()
    local first = (axis or 0) < 0 and axis + #(dims or {}) or axis or 0
    local last = first + #mask_dims
    if
      #mask_dims == 0
      or first < 0
      or not tensor_shape.compatible(mask_dims, dims and { unpack(dims, first + 1, math.min(last, #dims)) })
    then
      errors.raise(
        "ValueError",
        "a mask of shape %s does not fit axis %d of the shape %s",
        mask.shape,
        axis or 0,
        tensor.shape
      )
    end
    local shape = shapes.shape(tensor)
    local count = reduce.reduce_prod(shape:slice({ from = first, to = last }))
    local merged = shapes.reshape(
      tensor,
      join.concat({ shape:slice({ to = first }), { count }, shape:slice({ from = last }) }, 0)
    )
    return M.gather(
      merged,
      shapes.squeeze(select_ops.where(shapes.reshape(mask, { count })), 1),
      nil,
      nil,
      first
    )
  end)
end

---Deals the slices of `data` out to a list of `num_partitions` tensors.
---@param data cg.TensorLike
---@param partitions cg.TensorLike For each slice, the number of its tensor, from 0.
---@param num_partitions integer
---@param name? string
---@return cg.Tensor[]
function M.dynamic_partition(data, partitions, num_partitions, name)
  if num_partitions > MOST_PARTITIONS then
    errors.raise("ValueError", "num_partitions must be at most %d, not %s", MOST_PARTITIONS, num_partitions)
  end
  return build.scope(name or "DynamicPartition", { data, partitions }, function()
    data = build.tensor(data, nil, "data")
    local checked, parts = M.gather(constants.range(num_partitions), partitions), {}
    for k = 1, num_partitions do
      parts[k] = M.boolean_mask(data, checked:equal(k - 1))
    end
    return parts
  end)
end

---Merges tensors: row `indices[m][k]` of the result is `data[m][k]`. Of two for one row, the later wins.
---@param indices cg.TensorLike[]
---@param data cg.TensorLike[]
---@param name? string
---@return cg.Tensor
function M.dynamic_stitch(indices, data, name) return build.op("DynamicStitch", { indices, data }, nil, name) end
derivative.joint("DynamicStitch", function(op, grads)
  local count, results = #op.inputs / 2, {}
  for k = 1, count do
    results[count + k] = M.gather(grads[1], op.inputs[k])
  end
  return results
end)

return M
