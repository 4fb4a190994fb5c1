-- What the Array functions are written with: NumPy's rules for mixing types, and single ops.
local array = require("cg.core.array")
local build = require("cg.core.build")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local native = require("cg.native")

local M = {}

local RANKS = { bool = 1, uint8 = 2, int16 = 3, int32 = 4, int64 = 5, float32 = 6, float64 = 7 }

---The type that holds the values of both.
---@param a cg.DType
---@param b cg.DType
---@return cg.DType
function M.common_type(a, b)
  if a == b then return a end
  if not RANKS[a.name] or not RANKS[b.name] then
    errors.raise("TypeError", "Arrays of %s and %s cannot be mixed", a.name, b.name)
  end
  if RANKS[a.name] > RANKS[b.name] then
    a, b = b, a
  end
  return b == dtypes.float32 and a.size >= 4 and dtypes.float64 or b
end

---The Array itself if it has the type, otherwise a converted copy.
---@param a cg.Array
---@param dtype cg.DType
---@return cg.Array
function M.cast(a, dtype) return a.dtype == dtype and a or (array.evaluate("Cast", { a }, { DstT = dtype })) end

---The value as an Array of floats. Integers become float32.
---@param value cg.ArrayLike
---@return cg.Array
function M.floats(value)
  local a = array.from(value, type(value) == "number" and dtypes.float64 or nil)
  return a.dtype.is_floating and a or M.cast(a, dtypes.float32)
end

---Sizes, axes or indices as an int64 Array.
---@param value any
---@return cg.Array
function M.integers(value) return array.from(value, dtypes.int64) end

---A plain value beside an Array of the type `partner`: it takes that type if it can.
---@param value any
---@param partner cg.DType
---@return cg.Array
local function beside(value, partner)
  local first = value
  for _ = 1, 9 do
    first = build.is_list(first) and first[1] or first
  end
  if type(first) ~= "number" and not build.is_list(first) then return array.new(value) end
  if partner.is_floating then return array.new(value, partner) end
  return partner.is_integer and native.array(value, partner.as_datatype_enum)
    or native.array(value, dtypes.int64.as_datatype_enum)
    or array.new(value, dtypes.float32)
end

---Two operands as Arrays of one type.
---@param x cg.ArrayLike
---@param y cg.ArrayLike
---@return cg.Array x
---@return cg.Array y
function M.promote(x, y)
  local x_is_plain, y_is_plain = not array.is(x), not array.is(y)
  local both_numbers = type(x) == "number" and type(y) == "number"
  if x_is_plain then
    x = y_is_plain and array.new(x, both_numbers and dtypes.float64 or nil) or beside(x, y.dtype)
  end
  if y_is_plain then y = beside(y, x.dtype) end
  local dtype = M.common_type(x.dtype, y.dtype)
  if
    (x_is_plain and x.dtype == dtypes.float32 and not y.dtype.is_floating)
    or (y_is_plain and y.dtype == dtypes.float32 and not x.dtype.is_floating)
  then
    dtype = dtypes.float32
  end
  return M.cast(x --[[@as cg.Array]], dtype), M.cast(y --[[@as cg.Array]], dtype)
end

---An Array of shape {} as a Lua value; any other as it is.
---@param a cg.Array
---@return any
function M.result(a)
  if a.ndim == 0 then return native.array_to_table(a) end
  return a
end

---One op of any number of Arrays, with one result.
---@param op_type string
---@param inputs cg.Array[]
---@param attributes? table<string, any>
---@return cg.Array
function M.apply(op_type, inputs, attributes) return (array.evaluate(op_type, inputs, attributes)) end

---A view of the same elements in another shape.
---@param a cg.Array
---@param shape any
---@return cg.Array
function M.view(a, shape) return M.apply("Reshape", { a, M.integers(build.sizes(shape)) }) end

---Counts an axis from the start.
---@param a cg.Array
---@param axis integer
---@return integer
function M.axis(a, axis)
  if axis < -a.ndim or axis >= a.ndim then
    errors.raise(
      "ValueError",
      "axis %d is out of bounds for an Array with %d axes, which count from 0",
      axis,
      a.ndim
    )
  end
  return axis % a.ndim
end

return M
