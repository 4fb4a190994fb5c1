-- What the Array functions are written with: NumPy's rules for mixing types, and single ops.
local array = require("cg.core.array")
local build = require("cg.core.build")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local native = require("cg.native")
local tensor_shape = require("cg.core.tensor_shape")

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

---The value as an Array. A lone number keeps all its digits.
---@param value cg.ArrayLike
---@return cg.Array
function M.operand(value) return array.from(value, type(value) == "number" and dtypes.float64 or nil) end

---The value as an Array of floats. Integers become float32.
---@param value cg.ArrayLike
---@return cg.Array
function M.floats(value)
  local a = M.operand(value)
  return a.dtype.is_floating and a or M.cast(a, dtypes.float32)
end

---Sizes, axes or indices as an int64 Array.
---@param value any
---@return cg.Array
function M.integers(value) return array.from(value, dtypes.int64) end

---Whether each element is true, or not zero.
---@param value cg.ArrayLike
---@return cg.Array
function M.booleans(value) return M.cast(M.operand(value), dtypes.bool) end

---Whether the value is a Lua number or a nested list of them, and so has no type of its own.
---@param value any
---@return boolean
function M.is_untyped(value)
  for _ = 0, tensor_shape.MOST_AXES do
    if not build.is_list(value) then break end
    value = value[1]
  end
  return value == nil or type(value) == "number"
end

---Untyped numbers as an Array that suits others of the type `partner`. A lone number takes that type if it can.
---@param value any
---@param partner cg.DType
---@param fraction_type cg.DType For fractions beside integers.
---@return cg.Array
local function beside(value, partner, fraction_type)
  if partner.is_floating then return array.new(value, partner) end
  return partner.is_integer and type(value) == "number" and native.array(value, partner.as_datatype_enum)
    or native.array(value, dtypes.int64.as_datatype_enum)
    or array.new(value, fraction_type)
end

---Operands as Arrays of one type.
---@param values cg.ArrayLike[]
---@param fraction_type? cg.DType What integers and a fraction give; float32 if left out.
---@return cg.Array[]
function M.promote_all(values, fraction_type)
  local arrays, typed, all_numbers = {}, nil, true
  for k = 1, #values do
    all_numbers = all_numbers and type(values[k]) == "number"
    if not M.is_untyped(values[k]) then
      arrays[k] = array.from(values[k])
      typed = M.common_type(typed or arrays[k].dtype, arrays[k].dtype)
    end
  end
  typed = typed or all_numbers and dtypes.float64 or dtypes.float32
  local dtype = typed
  for k = 1, #values do
    if not arrays[k] then
      arrays[k] = beside(values[k], typed, fraction_type or dtypes.float32)
      local own = arrays[k].dtype
      local common = M.common_type(dtype, own)
      dtype = own.is_floating and own or dtype.is_floating and dtype or common
    end
  end
  for k = 1, #values do
    arrays[k] = M.cast(arrays[k], dtype)
  end
  return arrays
end

---Two operands as Arrays of one type.
---@param x cg.ArrayLike
---@param y cg.ArrayLike
---@return cg.Array x
---@return cg.Array y
function M.promote(x, y)
  if x == nil or y == nil then errors.raise("TypeError", "an Array cannot be combined with nil") end
  local promoted = M.promote_all({ x, y })
  return promoted[1], promoted[2]
end

---Runs `compute` on floats. Integers are computed as float64, and an Array of results is then float32.
---@param value cg.ArrayLike
---@param compute fun(a: cg.Array): cg.Array
---@return any
function M.on_floats(value, compute)
  local a = M.operand(value)
  if a.dtype.is_floating then return M.result(compute(a)) end
  local result = compute(M.cast(a, dtypes.float64))
  return result.ndim == 0 and M.result(result) or M.cast(result, dtypes.float32)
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

---A view with one axis.
---@param value cg.ArrayLike
---@return cg.Array
function M.flat(value) return M.view(M.operand(value), { -1 }) end

---Writes the elements of `values` over those of `a`, which has as many.
---@param a cg.Array
---@param values cg.Array
function M.overwrite(a, values) M.view(a, { 1, a.size })[1] = M.flat(values) end

---The int64 numbers from 0 up to, but without, `count`.
---@param count integer
---@return cg.Array
function M.range(count) return M.apply("Range", { M.integers(0), M.integers(count), M.integers(1) }) end

---The entries at positions that are not negative.
---@param a cg.Array
---@param positions cg.ArrayLike
---@param axis integer
---@return cg.Array
function M.gather(a, positions, axis)
  return M.apply("GatherV2", { a, M.integers(positions), M.integers(axis) })
end

---A copy in which the axis `from` has moved to `to`. Both count from the start.
---@param a cg.Array
---@param from integer
---@param to integer
---@return cg.Array
function M.move_axis(a, from, to)
  local order = native.array_to_table(M.range(a.ndim))
  table.insert(order, to + 1, table.remove(order, from + 1))
  return M.apply("Transpose", { a, M.integers(order) })
end

---One whole number or several, as a new list.
---@param value any
---@return integer[]
function M.list(value) return native.array_to_table(M.flat(M.integers(value))) end

---The sizes of a shape in which all must be known.
---@param shape cg.ShapeLike
---@return integer[]
function M.sizes(shape)
  local sizes = M.list(build.sizes(shape))
  for _, size in ipairs(sizes) do
    if size < 0 then
      errors.raise("ValueError", "an Array's sizes must be known and not negative, but one is %d", size)
    end
  end
  return sizes
end

---Counts an axis from the start.
---@param a { ndim: integer }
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
