-- Element types. They live in native.shared, so that they stay the same values when the modules are reloaded.
local api = require("cg.core.api")
local errors = require("cg.core.errors")
local shared = require("cg.native").shared
local text = require("cg.core.text")

local M = {}

---@class cg.DType
---@field name string
---@field base_dtype cg.DType The type itself.
---@field as_datatype_enum integer TensorFlow's number for it.
---@field size integer Bytes in an element.
---@field is_floating boolean
---@field is_integer boolean
---@field is_bool boolean
---@field min? number
---@field max? number
local DType = { __name = "DType", __tostring = function(dtype) return dtype.name end }

shared.dtypes = shared.dtypes or {}

---@type table<integer, cg.DType>
M._by_number = shared.dtypes

---@param name string
---@param number integer
---@param size integer
---@param min? number
---@param max? number
---@return cg.DType
local function define(name, number, size, min, max)
  local dtype = shared.dtypes[number] or setmetatable({}, DType)
  dtype.name, dtype.base_dtype, dtype.as_datatype_enum = name, dtype, number
  dtype.size, dtype.min, dtype.max = size, min, max
  dtype.is_floating, dtype.is_integer = name:find("float") ~= nil, name:find("int") ~= nil
  dtype.is_bool = name == "bool"
  shared.dtypes[number] = dtype
  return dtype
end

M.float32 = define("float32", 1, 4, -3.4028234663852886e38, 3.4028234663852886e38)
M.float64 = define("float64", 2, 8, -1.7976931348623157e308, 1.7976931348623157e308)
M.int32 = define("int32", 3, 4, -2 ^ 31, 2 ^ 31 - 1)
M.uint8 = define("uint8", 4, 1, 0, 255)
M.int16 = define("int16", 5, 2, -2 ^ 15, 2 ^ 15 - 1)
M.string = define("string", 7, 8)
M.int64 = define("int64", 9, 8, -2 ^ 63, 2 ^ 63 - 1024) -- the largest that a Lua number can hold
M.bool = define("bool", 10, 1)
M.resource = define("resource", 20, 8) -- handles, which only ops make and take
M.variant = define("variant", 21, 8)
M.double = M.float64

local by_name = { float = M.float32, double = M.float64 }
for _, dtype in pairs(M._by_number) do
  by_name[dtype.name] = dtype
end

---The type that a type, its name or TensorFlow's number for it stands for. Every `dtype` parameter takes these.
---@param type_value any
---@return cg.DType
function M.as_dtype(type_value)
  local metatable = getmetatable(type_value)
  if type(metatable) == "table" and metatable.__name == "DType" then return type_value end
  local dtype = by_name[type_value] or M._by_number[type_value]
  if not dtype then
    errors.raise(
      "TypeError",
      "a type must be cg.float32, float64, int32, int64, uint8, int16, bool or string, not %s",
      text.describe(type_value)
    )
  end
  return dtype
end
api.converters["cg.DType"] = M.as_dtype

return M
