-- Norms of vectors and matrices.
local api = require("cg.core.api")
local build = require("cg.core.build")
local decompose = require("cg.ops.decompose")
local errors = require("cg.core.errors")
local reduce = require("cg.ops.reduce")
local shapes = require("cg.ops.shapes")
local split_axes = require("cg.ops.tensordot")._split_axes
local text = require("cg.core.text")
local unary = require("cg.ops.unary")

local M = {}

-- Both of these keep the reduced axes, with size 1.

---@param x cg.Tensor
---@param ord number|string
---@param axis? integer|integer[]
---@return cg.Tensor
local function vector_norm(x, ord, axis)
  if ord == "euclidean" or ord == 2 then return unary.sqrt(reduce.reduce_sum(x * x, axis, true)) end
  if type(ord) ~= "number" or ord <= 0 or ord ~= ord then
    local advice = ord == "fro" and "; a matrix norm needs two axes, as in axis = { -2, -1 }" or ""
    errors.raise(
      "ValueError",
      "'ord' must be \"euclidean\" or a number above 0, not %s%s",
      text.describe(ord),
      advice
    )
  end
  if ord == 1 then return reduce.reduce_sum(unary.abs(x), axis, true) end
  if ord == math.huge then return reduce.reduce_max(unary.abs(x), axis, true) end
  return reduce.reduce_sum(unary.abs(x) ^ ord, axis, true) ^ (1 / ord)
end

---@param x cg.Tensor
---@param ord number|string
---@param axes integer[]
---@return cg.Tensor
local function matrix_norm(x, ord, axes)
  if #axes ~= 2 or axes[1] == axes[2] then
    errors.raise("ValueError", "'axis' must be one axis, or a list of two different ones")
  end
  if x:_dims() then split_axes("norm", x, axes) end
  api.one_of("ord", ord, { "euclidean", "fro", 1, 2, math.huge })
  if ord == 1 then return reduce.reduce_max(vector_norm(x, 1, axes[1]), axes[2], true) end
  if ord == math.huge then return reduce.reduce_max(vector_norm(x, 1, axes[2]), axes[1], true) end
  if ord ~= 2 then return vector_norm(x, 2, axes) end
  local sides, order = split_axes("norm", x, axes)
  table.sort(sides)
  table.move(sides, 1, 2, #order + 1, order)
  local largest = reduce.reduce_max(decompose.svd(shapes.transpose(x, order), false, false), -1)
  return shapes.expand_dims(shapes.expand_dims(largest, sides[1]), sides[2])
end

---The norm of all elements as one vector, of the vectors along one axis, or of the matrices in two axes.
---
---    print(cg.Session():run(cg.norm({ 3, -4 }))) --> 5
---    print(cg.Session():run(cg.norm({ { 3, -4 }, { 1, 1 } }, { ord = 1, axis = 1 }))) --> [7. 2.]
---@param tensor cg.TensorLike
---@param ord? number|string "euclidean" if left out. For vectors also any p above 0, or `math.huge`. For matrices also "fro", which is the same, and the induced norms 1, 2 and `math.huge`.
---@param axis? integer|integer[]
---@param keepdims? boolean Keeps the reduced axes, with size 1.
---@param name? string
---@param keep_dims? boolean The older name of `keepdims`.
---@return cg.Tensor
function M.norm(tensor, ord, axis, keepdims, name, keep_dims)
  keepdims = api.either("keepdims", keepdims, "keep_dims", keep_dims)
  return build.scope(name or "norm", tensor, function()
    local x, measure = build.tensor(tensor), type(axis) == "table" and matrix_norm or vector_norm
    local kept = measure(x, ord or "euclidean", axis --[[@as any]])
    return keepdims and kept or shapes.squeeze(kept, axis)
  end)
end

return M
