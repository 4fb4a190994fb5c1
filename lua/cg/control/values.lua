-- What the functions of branches and loops take and give: nestings of Tensors and TensorArrays.
local None = require("cg.core.none")
local build = require("cg.core.build")
local class = require("cg.core.class")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local shapes = require("cg.ops.shapes")
local tensor_shape = require("cg.core.tensor_shape")

local M = {}

---@param pred cg.TensorLike
---@return cg.Tensor
function M.condition(pred)
  if pred == nil then
    errors.raise("TypeError", "the condition must be a bool Tensor, such as cg.less(x, y), not nil")
  end
  pred = build.tensor_defaulting_to(pred, dtypes.bool, "pred")
  local dims = pred:_dims()
  if pred.dtype ~= dtypes.bool then
    errors.raise("TypeError", "the condition must be a bool Tensor, such as cg.less(x, y), not %s", pred)
  end
  if (tensor_shape.count(dims) or 1) ~= 1 then
    errors.raise(
      "ValueError",
      "the condition must be one bool, not %s. To choose element by element, use cg.where",
      pred
    )
  end
  return dims and #dims == 0 and pred or shapes.reshape(pred, {})
end

---What a user's function returned, as one value: several count as a list.
---@param name string
---@param ... any
---@return cg.Nest
function M.returned_by(name, ...)
  local result = select("#", ...) > 1 and { ... } or (...)
  if result == nil or result == None then
    errors.raise("ValueError", "%s must return something; for nothing, return cg.no_op()", name)
  end
  return result
end

---@param value cg.Nest
---@return boolean
function M.is_list_of_one(value)
  return build.is_list(value) and value[1] ~= nil and next(value) == 1 and next(value, 1) == nil
end

---The Tensor that takes a leaf into or out of a body. An Operation becomes `true`, once it has run.
---@param leaf any
---@param dtype? cg.DType For a plain number.
---@return cg.Tensor
function M.to_tensor(leaf, dtype)
  if class.is(leaf, "TensorArray") then return leaf:_list() end
  if not class.is(leaf, "Operation") then return build.tensor_defaulting_to(leaf, dtype) end
  return build
    .graph_of(nil)
    :control_dependencies({ leaf }, function() return build.tensor(true, nil, "done") end)
end

---The inverse of `to_tensor`, for a Tensor that has taken the place of the leaf's.
---@param leaf any
---@param tensor cg.Tensor
---@return any
function M.like(leaf, tensor) return class.is(leaf, "TensorArray") and leaf:_with(tensor) or tensor end

---Checks two leaves that must be able to take each other's place.
---@param a any
---@param b any
---@param place string
function M.check_same_kind(a, b, place)
  if class.is(a, "TensorArray") ~= class.is(b, "TensorArray") then
    errors.raise(
      "TypeError",
      "%s is a TensorArray in one place and not in the other: %s and %s",
      place,
      tostring(a),
      tostring(b)
    )
  elseif class.is(a, "TensorArray") and a.dtype ~= b.dtype then
    errors.raise(
      "TypeError",
      "%s is a TensorArray of %s in one place and of %s in the other",
      place,
      a.dtype,
      b.dtype
    )
  end
end

return M
