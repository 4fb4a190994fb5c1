-- Making Arrays, and running the graph's kernels on them at once. Their methods are in cg.np.
local api = require("cg.core.api")
local attrs = require("cg.core.attrs")
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local native = require("cg.native")

local M = {}

---A value on the host, as NumPy's arrays are. `a[i]` counts from 1 and is a view; `#a` is the number of rows.
---@class cg.Array
---@field shape integer[]
---@field dtype cg.DType
---@field size integer
---@field ndim integer
---@field T cg.Array A transposed copy.
---@field totable fun(self: cg.Array): any Its elements as nested lists.
---@field [integer] any

---@alias cg.ArrayLike cg.Array|number|boolean|string|table

native.array_metatable.__name = "Array"
api.know_class("Array")

---@param value any
---@return boolean
function M.is(value) return type(value) == "userdata" and getmetatable(value) == native.array_metatable end

---Passes on the results of `make(a, b, c)`. If that lacked memory, dropped Arrays are freed and it is called again.
---@param make function
---@param a any
---@param b any
---@param c any
---@param first any
---@param ... any
---@return any ...
local function or_after_collecting(make, a, b, c, first, ...)
  if first ~= nil or ... ~= "ResourceExhaustedError" then return errors.check(first, ...) end
  collectgarbage()
  return errors.check(make(a, b, c))
end

---A new Array with a copy of the value.
---@param value any
---@param dtype? cg.DType
---@return cg.Array
function M.new(value, dtype)
  if class.is(value, "TensorShape") then value = value:as_list() end
  if class.is(value, "Tensor") or class.is(value, "Variable") then
    errors.raise("TypeError", "%s has no value until it is run; get one with sess:run", tostring(value))
  end
  local number = dtype and dtype.as_datatype_enum
  return (or_after_collecting(native.array, value, number, nil, native.array(value, number)))
end

---The value itself if it is an Array of the right type, otherwise a new one.
---@param value any
---@param dtype? cg.DType
---@return cg.Array
function M.from(value, dtype)
  if M.is(value) and (not dtype or value.dtype == dtype) then return value end
  return M.new(value, dtype)
end

---@param op_type string
---@param inputs cg.Array[] All of them, in one flat list.
---@param attributes? table<string, any>
---@return cg.Array ...
function M.evaluate(op_type, inputs, attributes)
  local evaluate, encoded = native.evaluate, attrs.encode(op_type, attributes)
  return or_after_collecting(evaluate, op_type, inputs, encoded, evaluate(op_type, inputs, encoded))
end

return M
