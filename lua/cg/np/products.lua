-- Products of vectors and matrices, and diagonals.
local array = require("cg.core.array")
local dtypes = require("cg.core.dtypes")
local arithmetic = require("cg.np.arithmetic")
local errors = require("cg.core.errors")
local kernels = require("cg.np.kernels")
local makers = require("cg.np.makers")
local statistics = require("cg.np.statistics")
local text = require("cg.core.text")

local M = {}

---@param a cg.Array
---@param b cg.Array
local function check_aligned(a, b)
  local left, right = a.shape[a.ndim], b.shape[math.max(b.ndim - 1, 1)]
  if left and left == right then return end
  errors.raise(
    "ValueError",
    "shapes %s and %s cannot be multiplied: the first must have as many columns as the second has rows",
    text.tuple(a.shape),
    text.tuple(b.shape)
  )
end

---@param a cg.Array
---@param b cg.Array
---@return cg.Array
local function product(a, b)
  if not a.dtype.is_bool then return kernels.apply("BatchMatMulV2", { a, b }) end
  return kernels.booleans(product(kernels.cast(a, dtypes.int64), kernels.cast(b, dtypes.int64)))
end

---The matrix product, Python's `@`. Axes before the last two are a batch, and broadcast.
---@param x1 cg.ArrayLike
---@param x2 cg.ArrayLike
---@return any
function M.matmul(x1, x2)
  local a, b = kernels.promote(x1, x2)
  check_aligned(a, b)
  local result = product(
    a.ndim == 1 and kernels.view(a, { 1, a.size }) or a,
    b.ndim == 1 and kernels.view(b, { b.size, 1 }) or b
  )
  local shape = result.shape
  if a.ndim == 1 then table.remove(shape, #shape - 1) end
  if b.ndim == 1 then table.remove(shape) end
  return kernels.result(kernels.view(result, shape))
end

---The sum of products over the last axis of `a` and the last but one of `b`, or its only one.
---
---    print(cg.np.dot({ 1, 2 }, { 3, 4 })) --> 11
---@param a cg.ArrayLike
---@param b cg.ArrayLike
---@return any
function M.dot(a, b)
  local x, y = kernels.promote(a, b)
  if x.ndim == 0 or y.ndim == 0 then return arithmetic.multiply(x, y) end
  if y.ndim <= 2 then return M.matmul(x, y) end
  check_aligned(x, y)
  y = kernels.move_axis(y, y.ndim - 2, 0)
  local shape, columns = { unpack(x.shape, 1, x.ndim - 1) }, 1
  for axis = 2, y.ndim do
    shape[#shape + 1], columns = y.shape[axis], columns * y.shape[axis]
  end
  return kernels.view(M.matmul(x, kernels.view(y, { #y, columns })), shape)
end

---The matrix of each element of `a` times each element of `b`.
---@param a cg.ArrayLike
---@param b cg.ArrayLike
---@return cg.Array
function M.outer(a, b)
  local x, y = kernels.promote(a, b)
  return arithmetic.multiply(kernels.view(x, { x.size, 1 }), kernels.flat(y))
end

---A diagonal of a matrix; or, of a vector, the matrix that has it as that diagonal.
---@param v cg.ArrayLike
---@param k? integer How far above the main diagonal.
---@return cg.Array
function M.diag(v, k)
  local a, above, below = array.from(v), math.max(k or 0, 0), math.max(-(k or 0), 0)
  if a.ndim == 1 then
    local side = a.size + above + below
    local matrix = makers.zeros({ side, side }, a.dtype)
    for at = 1, a.size do
      matrix[at + below][at + above] = kernels.gather(a, at - 1, 0)
    end
    return matrix
  end
  if a.ndim ~= 2 then errors.raise("ValueError", "a diagonal needs one or two axes, not %d", a.ndim) end
  local rows, columns = unpack(a.shape)
  local steps = kernels.range(math.max(math.min(rows - below, columns - above), 0))
  local positions = arithmetic.add(arithmetic.multiply(steps, columns + 1), below * columns + above)
  return kernels.gather(kernels.flat(a), positions, 0)
end

---The sum of a matrix's diagonal.
---@param a cg.ArrayLike
---@param offset? integer How far above the main diagonal.
---@return number
function M.trace(a, offset)
  a = array.from(a)
  if a.ndim ~= 2 then errors.raise("ValueError", "trace needs two axes, not %d", a.ndim) end
  return statistics.sum(M.diag(a, offset))
end

return M
