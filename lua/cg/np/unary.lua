-- Element-wise functions of one Array. Where the result has fractions, integers give float32.
local arithmetic = require("cg.np.arithmetic")
local array = require("cg.core.array")
local dtypes = require("cg.core.dtypes")
local kernels = require("cg.np.kernels")
local logic = require("cg.np.logic")

local M = {}

---@param op_type string
---@param x cg.ArrayLike
---@return any
local function any_type(op_type, x) return kernels.result(kernels.apply(op_type, { kernels.operand(x) })) end

---@param op_type string
---@param x cg.ArrayLike
---@return any
local function real(op_type, x) return any_type(op_type, kernels.floats(x)) end

---For an op that leaves whole numbers as they are.
---@param op_type string
---@param x cg.ArrayLike
---@return any
local function rounding(op_type, x)
  local a = kernels.operand(x)
  local is_whole = a.dtype.is_integer or a.dtype.is_bool
  return kernels.result(is_whole and array.new(a) or kernels.apply(op_type, { a }))
end

---@param x cg.ArrayLike
---@param base number
---@return any
local function logarithm(x, base)
  -- In float64, and rounded where it is a whole power, so that log10(1000) is 3.
  local a = kernels.floats(x)
  local wide = kernels.cast(a, dtypes.float64)
  local result = arithmetic.divide(real("Log", wide), math.log(base))
  local whole = rounding("Round", result)
  result = logic.where(logic.equal(arithmetic.power(base, whole), wide), whole, result)
  return kernels.result(kernels.cast(kernels.operand(result), a.dtype))
end

---The negation, `-x`.
---@param x cg.ArrayLike
---@return cg.Array
function M.negative(x) return any_type("Neg", x) end

---The absolute value.
---@param x cg.ArrayLike
---@return cg.Array
function M.abs(x) return any_type("Abs", x) end
M.absolute = M.abs

---The sign: -1, 0 or 1.
---@param x cg.ArrayLike
---@return cg.Array
function M.sign(x) return any_type("Sign", x) end

---The square.
---@param x cg.ArrayLike
---@return cg.Array
function M.square(x) return any_type("Square", x) end

---One divided by x.
---@param x cg.ArrayLike
---@return cg.Array
function M.reciprocal(x) return real("Reciprocal", x) end

---The square root.
---@param x cg.ArrayLike
---@return cg.Array
function M.sqrt(x) return real("Sqrt", x) end

---e to the power of x.
---@param x cg.ArrayLike
---@return cg.Array
function M.exp(x) return real("Exp", x) end

---`exp(x) - 1`, exact near 0.
---@param x cg.ArrayLike
---@return cg.Array
function M.expm1(x) return real("Expm1", x) end

---The natural logarithm.
---@param x cg.ArrayLike
---@return cg.Array
function M.log(x) return real("Log", x) end

---`log(1 + x)`, exact near 0.
---@param x cg.ArrayLike
---@return cg.Array
function M.log1p(x) return real("Log1p", x) end

---The logarithm to base 2.
---@param x cg.ArrayLike
---@return cg.Array
function M.log2(x) return logarithm(x, 2) end

---The logarithm to base 10.
---@param x cg.ArrayLike
---@return cg.Array
function M.log10(x) return logarithm(x, 10) end

---The sine.
---@param x cg.ArrayLike
---@return cg.Array
function M.sin(x) return real("Sin", x) end

---The inverse of the sine.
---@param x cg.ArrayLike
---@return cg.Array
function M.arcsin(x) return real("Asin", x) end

---The cosine.
---@param x cg.ArrayLike
---@return cg.Array
function M.cos(x) return real("Cos", x) end

---The inverse of the cosine.
---@param x cg.ArrayLike
---@return cg.Array
function M.arccos(x) return real("Acos", x) end

---The tangent.
---@param x cg.ArrayLike
---@return cg.Array
function M.tan(x) return real("Tan", x) end

---The inverse of the tangent.
---@param x cg.ArrayLike
---@return cg.Array
function M.arctan(x) return real("Atan", x) end

---The hyperbolic sine.
---@param x cg.ArrayLike
---@return cg.Array
function M.sinh(x) return real("Sinh", x) end

---The inverse of the hyperbolic sine.
---@param x cg.ArrayLike
---@return cg.Array
function M.arcsinh(x) return real("Asinh", x) end

---The hyperbolic cosine.
---@param x cg.ArrayLike
---@return cg.Array
function M.cosh(x) return real("Cosh", x) end

---The inverse of the hyperbolic cosine.
---@param x cg.ArrayLike
---@return cg.Array
function M.arccosh(x) return real("Acosh", x) end

---The hyperbolic tangent.
---@param x cg.ArrayLike
---@return cg.Array
function M.tanh(x) return real("Tanh", x) end

---The inverse of the hyperbolic tangent.
---@param x cg.ArrayLike
---@return cg.Array
function M.arctanh(x) return real("Atanh", x) end

---Degrees as radians.
---@param x cg.ArrayLike
---@return cg.Array
function M.deg2rad(x) return arithmetic.multiply(x, math.pi / 180) end

---Radians as degrees.
---@param x cg.ArrayLike
---@return cg.Array
function M.rad2deg(x) return arithmetic.multiply(x, 180 / math.pi) end

---Rounds down.
---@param x cg.ArrayLike
---@return cg.Array
function M.floor(x) return rounding("Floor", x) end

---Rounds up.
---@param x cg.ArrayLike
---@return cg.Array
function M.ceil(x) return rounding("Ceil", x) end

---Rounds to a whole number; halves go to the even one.
---@param x cg.ArrayLike
---@return cg.Array
function M.rint(x) return rounding("Round", x) end

---Rounds towards zero.
---@param x cg.ArrayLike
---@return cg.Array
function M.trunc(x) return logic.where(logic.less(x, 0), M.ceil(x), M.floor(x)) end

---Where it is NaN.
---@param x cg.ArrayLike
---@return cg.Array
function M.isnan(x) return real("IsNan", x) end

---Where it is infinite.
---@param x cg.ArrayLike
---@return cg.Array
function M.isinf(x) return real("IsInf", x) end

---Where it is neither NaN nor infinite.
---@param x cg.ArrayLike
---@return cg.Array
function M.isfinite(x) return real("IsFinite", x) end

---Rounds to so many decimals; halves go to the even neighbour.
---
---    print(cg.np.round({ 0.125, 2.5 }, 2)) --> [0.12 2.5 ]
---@param a cg.ArrayLike
---@param decimals? integer 0 if left out; -1 rounds to tens.
---@return cg.Array
function M.round(a, decimals)
  local x, scale = kernels.operand(a), 10 ^ math.abs(decimals or 0)
  if (decimals or 0) < 0 then
    local wide = x.dtype.is_floating and x or kernels.cast(x, dtypes.float64)
    local rounded = arithmetic.multiply(M.rint(arithmetic.divide(wide, scale)), scale)
    return kernels.result(kernels.cast(kernels.operand(rounded), x.dtype))
  end
  if not x.dtype.is_floating then return M.rint(x) end
  return arithmetic.divide(M.rint(arithmetic.multiply(x, scale)), scale)
end
M.around = M.round

---A copy with finite numbers in the place of NaN and the infinities.
---@param x cg.ArrayLike
---@param nan? number 0 if left out.
---@param posinf? number The type's largest number if left out.
---@param neginf? number The type's lowest number if left out.
---@return cg.Array
function M.nan_to_num(x, nan, posinf, neginf)
  local a = kernels.operand(x)
  if not a.dtype.is_floating then return kernels.result(array.new(a)) end
  local result = logic.where(M.isnan(a), nan or 0, a)
  result = logic.where(logic.equal(a, math.huge), posinf or a.dtype.max, result)
  return (logic.where(logic.equal(a, -math.huge), neginf or a.dtype.min, result))
end

return M
