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

---@param x1 cg.ArrayLike
---@param x2 cg.ArrayLike
---@return cg.Array
function M.add(x1, x2) return binary("AddV2", x1, x2, "LogicalOr") end

---@param x1 cg.ArrayLike
---@param x2 cg.ArrayLike
---@return cg.Array
function M.subtract(x1, x2) return binary("Sub", x1, x2) end

---@param x1 cg.ArrayLike
---@param x2 cg.ArrayLike
---@return cg.Array
function M.multiply(x1, x2) return binary("Mul", x1, x2, "LogicalAnd") end

---The quotient. Integers are divided as float32.
---@param x1 cg.ArrayLike
---@param x2 cg.ArrayLike
---@return cg.Array
function M.divide(x1, x2)
  return binary(
    "RealDiv",
    array.is(x1) and kernels.floats(x1) or x1,
    array.is(x2) and kernels.floats(x2) or x2
  )
end

---The quotient, rounded down.
---@param x1 cg.ArrayLike
---@param x2 cg.ArrayLike
---@return cg.Array
function M.floor_divide(x1, x2) return binary("FloorDiv", x1, x2) end

---The remainder, with the sign of `x2`.
---@param x1 cg.ArrayLike
---@param x2 cg.ArrayLike
---@return cg.Array
function M.mod(x1, x2) return binary("FloorMod", x1, x2) end

---@param x1 cg.ArrayLike
---@param x2 cg.ArrayLike
---@return cg.Array
function M.power(x1, x2) return binary("Pow", x1, x2) end

---@param x1 cg.ArrayLike
---@param x2 cg.ArrayLike
---@return cg.Array
function M.maximum(x1, x2) return binary("Maximum", x1, x2, "LogicalOr") end

---@param x1 cg.ArrayLike
---@param x2 cg.ArrayLike
---@return cg.Array
function M.minimum(x1, x2) return binary("Minimum", x1, x2, "LogicalAnd") end

---@param x cg.ArrayLike
---@return cg.Array
function M.negative(x) return kernels.result(kernels.apply("Neg", { array.from(x) })) end

---@param x1 cg.ArrayLike
---@param x2 cg.ArrayLike
---@return cg.Array
function M.equal(x1, x2) return binary("Equal", x1, x2) end

---@param x1 cg.ArrayLike
---@param x2 cg.ArrayLike
---@return cg.Array
function M.not_equal(x1, x2) return binary("NotEqual", x1, x2) end

---@param op_type string
---@param x cg.ArrayLike
---@param y cg.ArrayLike
---@return any
local function ordering(op_type, x, y)
  local a, b = kernels.promote(x, y)
  local dtype = a.dtype.is_bool and dtypes.uint8 or a.dtype
  return kernels.result(kernels.apply(op_type, { kernels.cast(a, dtype), kernels.cast(b, dtype) }))
end

---@param x1 cg.ArrayLike
---@param x2 cg.ArrayLike
---@return cg.Array
function M.less(x1, x2) return ordering("Less", x1, x2) end

---@param x1 cg.ArrayLike
---@param x2 cg.ArrayLike
---@return cg.Array
function M.less_equal(x1, x2) return ordering("LessEqual", x1, x2) end

---@param x1 cg.ArrayLike
---@param x2 cg.ArrayLike
---@return cg.Array
function M.greater(x1, x2) return ordering("Greater", x1, x2) end

---@param x1 cg.ArrayLike
---@param x2 cg.ArrayLike
---@return cg.Array
function M.greater_equal(x1, x2) return ordering("GreaterEqual", x1, x2) end

return M
