-- Arrays in the form that a GraphDef holds.
local array = require("cg.core.array")
local native = require("cg.native")
local tensor_shape = require("cg.core.tensor_shape")

local M = {}

---The values of a TensorProto, such as `node.attr.value.tensor` of a Const.
---@param tensor table<string, any>
---@return cg.Array
function M.make_ndarray(tensor) return native.array_from_proto(tensor) end

---A TensorProto with these values.
---@param values cg.ArrayLike
---@param dtype? cg.DType
---@param shape? cg.ShapeLike One with as many elements as there are values.
---@return table
function M.make_tensor_proto(values, dtype, shape)
  local given = array.from(values, dtype) ---@type any
  if shape then given = given:reshape(tensor_shape.to_known_dims(shape, "the shape")) end
  return native.decode("TensorProto", native.serialize_array(given))
end

return M
