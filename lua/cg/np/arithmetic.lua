-- Element-wise functions of two Arrays, with broadcasting. The operators of Arrays are these.
local array = require("cg.core.array")
local dtypes = require("cg.core.dtypes")
local kernels = require("cg.np.kernels")

local M = {}

---@param op_type string
---@param x cg.ArrayLike
---@param y cg.ArrayLike
---@param logical_op? string What NumPy does instead for two bool Arrays.
---@return any
local function binary(op_type, x, y, logical_op)
  local a, b = kernels.promote(x, y)
  return kernels.result(kernels.apply(a.dtype.is_bool and logical_op or op_type, { a, b }))
end

---Two operands as floats. Integers become float32, or float64 beside float64.
---@param x cg.ArrayLike
---@param y cg.ArrayLike
---@return cg.ArrayLike x
---@return cg.ArrayLike y
local function as_floats(x, y)
  local is_wide = (array.is(x) and x.dtype == dtypes.float64) or (array.is(y) and y.dtype == dtypes.float64)
  local dtype = is_wide and dtypes.float64 or dtypes.float32
  local function convert(value)
    if kernels.is_untyped(value) then return value end
    return kernels.cast(array.from(value), dtype)
  end
  return convert(x), convert(y)
end

---The sum, `x1 + x2`.
---@param x1 cg.ArrayLike
---@param x2 cg.ArrayLike
---@return cg.Array
function M.add(x1, x2) return binary("AddV2", x1, x2, "LogicalOr") end

---The difference, `x1 - x2`.
---@param x1 cg.ArrayLike
---@param x2 cg.ArrayLike
---@return cg.Array
function M.subtract(x1, x2) return binary("Sub", x1, x2) end

---The product, element by element: `x1 * x2`.
---@param x1 cg.ArrayLike
---@param x2 cg.ArrayLike
---@return cg.Array
function M.multiply(x1, x2) return binary("Mul", x1, x2, "LogicalAnd") end

---The quotient. Integers are divided as float32.
---@param x1 cg.ArrayLike
---@param x2 cg.ArrayLike
---@return cg.Array
function M.divide(x1, x2) return binary("RealDiv", as_floats(x1, x2)) end
M.true_divide = M.divide

---The quotient, rounded down.
---@param x1 cg.ArrayLike
---@param x2 cg.ArrayLike
---@return cg.Array
function M.floor_divide(x1, x2)
  local a, b = kernels.promote(x1, x2)
  local apply = kernels.apply
  local quotient = apply("FloorDiv", { a, b })
  if not a.dtype.is_floating then return kernels.result(quotient) end
  -- a / b may round up to a whole number, as 1 / 0.1 does; this agrees with the remainder.
  local multiple = apply("Sub", { a, apply("FloorMod", { a, b }) })
  local exact = apply("Round", { apply("RealDiv", { multiple, b }) })
  return kernels.result(apply("SelectV2", { apply("IsFinite", { exact }), exact, quotient }))
end

---The remainder, with the sign of `x2`.
---@param x1 cg.ArrayLike
---@param x2 cg.ArrayLike
---@return cg.Array
function M.mod(x1, x2) return binary("FloorMod", x1, x2) end
M.remainder = M.mod

---The power, `x1 ^ x2`.
---@param x1 cg.ArrayLike
---@param x2 cg.ArrayLike
---@return cg.Array
function M.power(x1, x2) return binary("Pow", x1, x2) end

---The larger of each pair; NaN if either is.
---@param x1 cg.ArrayLike
---@param x2 cg.ArrayLike
---@return cg.Array
function M.maximum(x1, x2) return binary("Maximum", x1, x2, "LogicalOr") end

---The smaller of each pair; NaN if either is.
---@param x1 cg.ArrayLike
---@param x2 cg.ArrayLike
---@return cg.Array
function M.minimum(x1, x2) return binary("Minimum", x1, x2, "LogicalAnd") end

---The remainder, with the sign of `x1`.
---@param x1 cg.ArrayLike
---@param x2 cg.ArrayLike
---@return cg.Array
function M.fmod(x1, x2) return binary("TruncateMod", x1, x2) end

---The angle of the point (x2, x1), from -pi to pi.
---@param x1 cg.ArrayLike
---@param x2 cg.ArrayLike
---@return cg.Array
function M.arctan2(x1, x2) return binary("Atan2", as_floats(x1, x2)) end

---The values, limited to an interval.
---
---    print(cg.np.clip({ -1, 5, 12 }, 0, 10)) --> [ 0.  5. 10.]
---@param a cg.ArrayLike
---@param a_min? cg.ArrayLike
---@param a_max? cg.ArrayLike
---@return cg.Array
function M.clip(a, a_min, a_max)
  if not a_min and not a_max then return kernels.result(array.new(kernels.operand(a))) end
  if a_min then a = M.maximum(a, a_min) end
  return a_max and M.minimum(a, a_max) or a --[[@as cg.Array]]
end

return M
