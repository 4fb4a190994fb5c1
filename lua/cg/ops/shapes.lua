-- Ops that report a tensor's shape, or keep its elements and arrange them anew.
local api = require("cg.core.api")
local build = require("cg.core.build")
local derivative = require("cg.ops.derivative")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")

local M = {}

---The same value under a new name. Inside `control_dependencies`, it is the usual way to wait for something.
---@param input cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.identity(input, name) return build.op("Identity", { input }, nil, name) end
derivative.unary("Identity", function(grad) return grad end)
derivative.takes_sparse.Identity = true

---The same value, but gradients treat it as a constant.
---@param input cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.stop_gradient(input, name) return build.op("StopGradient", { input }, nil, name) end
derivative.none("stopping the gradient is its purpose", "StopGradient")

---The same values under new names.
---@param input cg.TensorLike[]
---@param name? string
---@return cg.Tensor[]
function M.identity_n(input, name) return build.node("IdentityN", { input }, nil, name):values() end
derivative.joint("IdentityN", function(_, grads) return grads end)

---The shape that the tensor has in a run, as a vector.
---@param input cg.TensorLike
---@param name? string
---@param out_type? cg.DType int32 if left out.
---@return cg.Tensor
function M.shape(input, name, out_type) return build.op("Shape", { input }, { out_type = out_type }, name) end

---The number of elements.
---@param input cg.TensorLike
---@param name? string
---@param out_type? cg.DType int32 if left out.
---@return cg.Tensor
function M.size(input, name, out_type) return build.op("Size", { input }, { out_type = out_type }, name) end

---The number of axes.
---@param input cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.rank(input, name) return build.op("Rank", { input }, nil, name) end
derivative.none(
  "its result is an integer",
  "Shape",
  "Size",
  "Rank",
  "BroadcastGradientArgs",
  "InvertPermutation"
)

---The same elements, in the same order, in another shape.
---
---    local images = cg.reshape(cg.placeholder(cg.float32, { cg.None, 784 }), { -1, 28, 28, 1 })
---    print(images.shape) --> (?, 28, 28, 1)
---@param tensor cg.TensorLike
---@param shape cg.TensorLike One size may be -1, and is then worked out.
---@param name? string
---@return cg.Tensor
function M.reshape(tensor, shape, name) return build.op("Reshape", { tensor, build.sizes(shape) }, nil, name) end

---Inserts an axis of size 1.
---@param input cg.TensorLike
---@param axis? cg.TensorLike
---@param name? string
---@param dim? cg.TensorLike The older name of `axis`.
---@return cg.Tensor
function M.expand_dims(input, axis, name, dim)
  return build.op("ExpandDims", { input, api.either("axis", axis, "dim", dim) }, nil, name)
end

---Removes axes of size 1.
---@param input cg.TensorLike
---@param axis? integer|integer[] All such axes if left out.
---@param name? string
---@param squeeze_dims? integer|integer[] The older name of `axis`.
---@return cg.Tensor
function M.squeeze(input, axis, name, squeeze_dims)
  axis = api.either("axis", axis, "squeeze_dims", squeeze_dims)
  return build.op("Squeeze", { input }, { squeeze_dims = type(axis) == "number" and { axis } or axis }, name)
end

for _, op_type in ipairs({ "Reshape", "ExpandDims", "Squeeze" }) do
  derivative.unary(op_type, function(grad, x) return M.reshape(grad, derivative.shape(x)) end)
end

---Reorders the axes: axis k of the result is axis `perm[k + 1]` of `a`.
---@param a cg.TensorLike
---@param perm? cg.TensorLike The reverse order if left out.
---@param name? string
---@return cg.Tensor
function M.transpose(a, perm, name)
  return build.scope(name or "transpose", { a, perm }, function(scope)
    a = build.tensor(a, nil, "a")
    return build.op("Transpose", { a, perm or build.op("Range", { M.rank(a) - 1, -1, -1 }) }, nil, scope)
  end)
end
derivative.by_input("Transpose", function(grad, op)
  local perm = op.inputs[2]
  return M.transpose(grad, M.invert_permutation(perm % M.size(perm, nil, perm.dtype)))
end)

---Reverses the order of the elements along some axes.
---@param tensor cg.TensorLike
---@param axis cg.TensorLike A list of axes.
---@param name? string
---@return cg.Tensor
function M.reverse(tensor, axis, name) return build.op("ReverseV2", { tensor, axis }, nil, name) end
M.reverse_v2 = M.reverse
derivative.by_input("ReverseV2", function(grad, op) return M.reverse(grad, op.inputs[2]) end)

---Reverses the first `seq_lengths[k]` steps of each sequence k, and leaves the padding after them in its place.
---@param input cg.TensorLike
---@param seq_lengths cg.TensorLike
---@param seq_axis? integer It must be given.
---@param batch_axis? integer 0 if left out.
---@param name? string
---@param seq_dim? integer The older name of `seq_axis`.
---@param batch_dim? integer The older name of `batch_axis`.
---@return cg.Tensor
function M.reverse_sequence(input, seq_lengths, seq_axis, batch_axis, name, seq_dim, batch_dim)
  local axes = {
    seq_dim = api.either("seq_axis", seq_axis, "seq_dim", seq_dim),
    batch_dim = api.either("batch_axis", batch_axis, "batch_dim", batch_dim),
  }
  return build.op("ReverseSequence", { input, seq_lengths }, axes, name)
end
derivative.by_input(
  "ReverseSequence",
  function(grad, op) return build.op("ReverseSequence", { grad, op.inputs[2] }, op:_attrs()) end
)

---The permutation that undoes `x`.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.invert_permutation(x, name) return build.op("InvertPermutation", { x }, nil, name) end

---Repeats a tensor as broadcasting would, to fill a shape.
---@param input cg.TensorLike
---@param shape cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.broadcast_to(input, shape, name)
  return build.op("BroadcastTo", { input, build.sizes(shape) }, nil, name)
end
derivative.unary("BroadcastTo", derivative.unbroadcast)

---Repeats a tensor `multiples[k + 1]` times along axis k.
---@param input cg.TensorLike
---@param multiples cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.tile(input, multiples, name) return build.op("Tile", { input, multiples }, nil, name) end

-- Each axis is split in two, the repetition and the position within it, and the repetitions are summed.
derivative.by_input("Tile", function(grad, op)
  local multiples = build.op("Cast", { op.inputs[2] }, { DstT = dtypes.int32 })
  local shape, rank = M.shape(op.inputs[1]), op.inputs[1].shape.ndims
  if type(rank) ~= "number" or rank <= 4 then
    local split = M.reshape(build.op("Pack", { { multiples, shape } }, { axis = 1 }), { -1 })
    return build.op("Sum", { M.reshape(grad, split), build.op("Range", { 0, M.size(split), 2 }) })
  end
  for axis = 0, rank - 1 do -- one at a time, since twice as many axes would be too many
    local sizes = M.shape(grad)
    local before, after = sizes:slice({ to = axis }), sizes:slice({ from = axis + 1 })
    local outer, inner = build.op("Prod", { before, 0 }), build.op("Prod", { after, 0 }) * shape[axis + 1]
    local summed = build.op("Sum", { M.reshape(grad, { outer, multiples[axis + 1], inner }), 1 })
    grad = M.reshape(summed, build.op("ConcatV2", { { before, { shape[axis + 1] }, after }, 0 }))
  end
  return grad
end)

---The order of axes that swaps `axis` with the last one; nil if it is the last one.
---@param x cg.Tensor
---@param axis? integer
---@return integer[]?
function M._swap_with_last(x, axis)
  if not axis or axis == -1 then return nil end
  local order = x:_dims() or {}
  if axis < -#order or axis >= #order then
    errors.raise("ValueError", "%s is not known to have an axis %d; axes count from 0", x, axis)
  end
  local rank = #order
  for k = 1, rank do
    order[k] = k - 1
  end
  order[axis % rank + 1], order[rank] = rank - 1, axis % rank
  return order[rank] ~= rank - 1 and order or nil
end

return M
