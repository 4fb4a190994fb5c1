-- Comparisons and logic, element by element, and choosing by a condition.
local arithmetic = require("cg.np.arithmetic")
local array = require("cg.core.array")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local kernels = require("cg.np.kernels")

local M = {}

---Integers are compared with a fraction as float64, which rounds neither.
---@param op_type string
---@param x cg.ArrayLike
---@param y cg.ArrayLike
---@return any
local function compare(op_type, x, y)
  local operands = kernels.promote_all({ x, y }, dtypes.float64)
  for k, a in ipairs(operands) do
    operands[k] = a.dtype.is_bool and kernels.cast(a, dtypes.uint8) or a
  end
  return kernels.result(kernels.apply(op_type, operands))
end

---@param op_type string
---@param x cg.ArrayLike
---@param y cg.ArrayLike
---@return any
local function logical(op_type, x, y)
  return kernels.result(kernels.apply(op_type, { kernels.booleans(x), kernels.booleans(y) }))
end

---Where `x1 == x2`.
---@param x1 cg.ArrayLike
---@param x2 cg.ArrayLike
---@return cg.Array
function M.equal(x1, x2) return compare("Equal", x1, x2) end

---Where `x1 ~= x2`.
---@param x1 cg.ArrayLike
---@param x2 cg.ArrayLike
---@return cg.Array
function M.not_equal(x1, x2) return compare("NotEqual", x1, x2) end

---Where `x1 < x2`.
---@param x1 cg.ArrayLike
---@param x2 cg.ArrayLike
---@return cg.Array
function M.less(x1, x2) return compare("Less", x1, x2) end

---Where `x1 <= x2`.
---@param x1 cg.ArrayLike
---@param x2 cg.ArrayLike
---@return cg.Array
function M.less_equal(x1, x2) return compare("LessEqual", x1, x2) end

---Where `x1 > x2`.
---@param x1 cg.ArrayLike
---@param x2 cg.ArrayLike
---@return cg.Array
function M.greater(x1, x2) return compare("Greater", x1, x2) end

---Where `x1 >= x2`.
---@param x1 cg.ArrayLike
---@param x2 cg.ArrayLike
---@return cg.Array
function M.greater_equal(x1, x2) return compare("GreaterEqual", x1, x2) end

---Where both are true, or not zero.
---@param x1 cg.ArrayLike
---@param x2 cg.ArrayLike
---@return cg.Array
function M.logical_and(x1, x2) return logical("LogicalAnd", x1, x2) end

---Where either is true, or not zero.
---@param x1 cg.ArrayLike
---@param x2 cg.ArrayLike
---@return cg.Array
function M.logical_or(x1, x2) return logical("LogicalOr", x1, x2) end

---Where just one is true, or not zero.
---@param x1 cg.ArrayLike
---@param x2 cg.ArrayLike
---@return cg.Array
function M.logical_xor(x1, x2) return logical("NotEqual", x1, x2) end

---Where it is false, or zero.
---@param x cg.ArrayLike
---@return cg.Array
function M.logical_not(x) return logical("Equal", x, false) end

---@param a cg.ArrayLike
---@param b cg.ArrayLike
---@return cg.Array
local function both_nan(a, b) return M.logical_and(M.not_equal(a, a), M.not_equal(b, b)) end

---@param mask cg.ArrayLike
---@return boolean
local function everywhere(mask)
  return kernels.result(kernels.apply("All", { kernels.flat(mask), kernels.integers(0) }))
end

---Where `abs(a - b) <= atol + rtol * abs(b)`.
---@param a cg.ArrayLike
---@param b cg.ArrayLike
---@param rtol? number 1e-5 if left out.
---@param atol? number 1e-8 if left out.
---@param equal_nan? boolean
---@return cg.Array
function M.isclose(a, b, rtol, atol, equal_nan)
  local x, y = unpack(kernels.promote_all({ a, b }, dtypes.float64))
  x, y = kernels.cast(x, dtypes.float64), kernels.cast(y, dtypes.float64)
  local distance = kernels.apply("Abs", { kernels.apply("Sub", { x, y }) })
  local allowed = arithmetic.add(arithmetic.multiply(kernels.apply("Abs", { y }), rtol or 1e-5), atol or 1e-8)
  local is_near = M.logical_and(M.less_equal(distance, allowed), kernels.apply("IsFinite", { y }))
  return M.logical_or(M.logical_or(is_near, M.equal(x, y)), equal_nan and both_nan(x, y) or false)
end

---Whether `isclose` holds everywhere.
---@param a cg.ArrayLike
---@param b cg.ArrayLike
---@param rtol? number 1e-5 if left out.
---@param atol? number 1e-8 if left out.
---@param equal_nan? boolean
---@return boolean
function M.allclose(a, b, rtol, atol, equal_nan) return everywhere(M.isclose(a, b, rtol, atol, equal_nan)) end

---Whether the shapes and the elements are the same.
---@param a1 cg.ArrayLike
---@param a2 cg.ArrayLike
---@param equal_nan? boolean
---@return boolean
function M.array_equal(a1, a2, equal_nan)
  local x, y = array.from(a1), array.from(a2)
  if table.concat(x.shape, " ") ~= table.concat(y.shape, " ") then return false end
  if (x.dtype == dtypes.string) ~= (y.dtype == dtypes.string) then return false end
  return everywhere(M.logical_or(M.equal(a1, a2), equal_nan and both_nan(x, y) or false))
end

---The positions of the elements that are not zero, counting from 0 as if the Array were flat.
---@param a cg.ArrayLike
---@return cg.Array
function M.flatnonzero(a) return kernels.flat(M.argwhere(kernels.flat(a))) end

---The positions of the elements that are not zero: one result for each axis.
---
---    print(cg.np.nonzero({ { 0, 7 }, { 8, 9 } })) --> [0 1 1]  [1 0 1]
---@param a cg.ArrayLike
---@return cg.Array ...
function M.nonzero(a)
  local mask = kernels.booleans(a)
  if mask.ndim == 0 then errors.raise("ValueError", "nonzero needs an Array with at least one axis") end
  local points, positions = M.argwhere(mask), {}
  for axis = 1, mask.ndim do
    positions[axis] = kernels.gather(points, axis - 1, 1)
  end
  return unpack(positions)
end

---The positions of the elements that are not zero: one row for each.
---@param a cg.ArrayLike
---@return cg.Array
function M.argwhere(a) return kernels.apply("Where", { kernels.booleans(a) }) end

---Takes `x` where the condition holds, and `y` elsewhere. With the condition alone it is `nonzero`.
---
---    local a = cg.array({ -1, 2 })
---    print(cg.np.where(a:greater(0), a, 0)) --> [0. 2.]
---@param condition cg.ArrayLike
---@param x? cg.ArrayLike
---@param y? cg.ArrayLike
---@return cg.Array ...
function M.where(condition, x, y)
  if x == nil and y == nil then return M.nonzero(condition) end
  if x == nil or y == nil then errors.raise("ValueError", "where needs both x and y, or neither") end
  ---@cast x -nil
  ---@cast y -nil
  local mask = kernels.booleans(condition)
  if mask.ndim > 0 and type(x) == "number" and type(y) == "number" then x = array.new(x) end
  return kernels.result(kernels.apply("SelectV2", { mask, kernels.promote(x, y) }))
end

---The entries that a mask picks: NumPy's `a[mask]` is `compress(mask, a, 0)`, or `a:compress(mask, 0)`.
---
---    local a = cg.array({ 5, -6, 7 })
---    print(a:compress(a:greater(0))) --> [5. 7.]
---@param condition cg.ArrayLike Has one axis.
---@param a cg.ArrayLike
---@param axis? integer Without it, the Array counts as flat.
---@return cg.Array
function M.compress(condition, a, axis)
  local mask, source = kernels.booleans(condition), axis and array.from(a) or kernels.flat(a)
  if mask.ndim ~= 1 then
    errors.raise("ValueError", "the condition must have one axis, not %d; see cg.np.ravel", mask.ndim)
  end
  return kernels.gather(source, M.flatnonzero(mask), kernels.axis(source, axis or 0))
end

return M
