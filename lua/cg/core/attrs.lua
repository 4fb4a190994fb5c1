-- Op signatures, and attributes on their way to and from the native side.
local None = require("cg.core.none")
local class = require("cg.core.class")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local native = require("cg.native")
local tensor_shape = require("cg.core.tensor_shape")

local M = {}

---@class cg.OpInput
---@field name string
---@field is_ref boolean
---@field is_list boolean
---@field dtype? integer The number of its type, if that is fixed.
---@field type_attr? string
---@field types_attr? string The attribute that lists a type for each of its tensors.
---@field count_attr? string
---@field usual_dtype? integer The type for plain numbers, when nothing else decides it and it is not float32.

---@class cg.OpSignature
---@field inputs cg.OpInput[]
---@field outputs cg.OpInput[]
---@field attrs table<string, string> The kind of each.
---@field defaults table<string, any> Of those that have one, as `decode` takes them.

---@type table<string, cg.OpSignature>
local signatures = {}

---@param op_type string
---@return cg.OpSignature
function M.signature(op_type)
  signatures[op_type] = signatures[op_type] or native.op_signature(op_type)
  return signatures[op_type]
end

---@param dtype cg.DType
---@return fun(value: any, name: string): cg.Array
local function array_of(dtype)
  return function(value, name)
    local array, code, message = native.array(value, dtype.as_datatype_enum)
    if not array then errors.raise(code, "'%s': %s", name, message) end
    return array
  end
end
local int64_array = array_of(dtypes.int64)

---@type table<string, fun(value: any, name: string): any>
local encoders = {
  type = function(dtype) return dtypes.as_dtype(dtype).as_datatype_enum end,
  string = array_of(dtypes.string),
  strings = array_of(dtypes.string),
  floats = array_of(dtypes.float32),
  ints = int64_array,
  shape = function(shape, name) return int64_array(tensor_shape.to_dims(shape) or -1, name) end,
  shapes = function(list, name)
    local numbers = {}
    for _, shape in ipairs(list) do
      local dims = tensor_shape.to_dims(shape)
      table.insert(numbers, dims and #dims or -1)
      table.move(dims or {}, 1, dims and #dims or 0, #numbers + 1, numbers)
    end
    return int64_array(numbers, name)
  end,
  types = function(list, name)
    local numbers = {}
    for k, dtype in ipairs(list) do
      numbers[k] = dtypes.as_dtype(dtype).as_datatype_enum
    end
    return int64_array(numbers, name)
  end,
}

---@param op_type string
---@param attrs? table<string, any>
---@return table<string, any>?
function M.encode(op_type, attrs)
  if not attrs then return nil end
  local kinds, encoded = M.signature(op_type).attrs, {}
  for name, value in pairs(attrs) do
    local encoder = encoders[kinds[name]]
    encoded[name] = encoder and encoder(value, name) or value
  end
  return encoded
end

---@param numbers integer[] For each shape its rank (or -1), then its sizes.
---@return cg.TensorShape[]
local function decode_shapes(numbers)
  local shapes, at = {}, 1
  while numbers[at] do
    local rank = numbers[at]
    table.insert(
      shapes,
      tensor_shape.TensorShape(rank < 0 and None or { unpack(numbers, at + 1, at + rank) })
    )
    at = at + 1 + math.max(rank, 0)
  end
  return shapes
end

---The inverse of `encode`, for one attribute.
---@param kind string
---@param value any
---@return any
function M.decode(kind, value)
  if kind == "type" then return dtypes._by_number[value] end
  if kind == "tensor" or not class.is(value, "Array") then return value end
  local plain = native.array_to_table(value)
  if kind == "shape" then return tensor_shape.TensorShape(plain == -1 and None or plain) end
  if kind == "shapes" then return decode_shapes(plain) end
  for k, number in ipairs(kind == "types" and plain or {}) do
    plain[k] = dtypes._by_number[number]
  end
  return plain
end

return M
