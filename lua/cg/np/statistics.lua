-- Reductions of Arrays. Without an axis they cover all elements, and give a Lua value.
local array = require("cg.core.array")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local kernels = require("cg.np.kernels")

local M = {}

---@param op_type string
---@param a cg.Array
---@param axis? integer|integer[]
---@param keepdims? boolean
---@return cg.Array
local function reduce(op_type, a, axis, keepdims)
  if not axis then
    axis = {}
    for k = 1, a.ndim do
      axis[k] = k - 1
    end
  end
  return kernels.apply(op_type, { a, kernels.integers(axis) }, { keep_dims = keepdims })
end

---@param value cg.ArrayLike
---@return cg.Array
local function widened(value)
  local a = array.from(value)
  return a.dtype.is_floating and a or kernels.cast(a, dtypes.int64)
end

---The sum; int64 for integers and booleans.
---@param a cg.ArrayLike
---@param axis? integer|integer[]
---@param keepdims? boolean
---@return any
function M.sum(a, axis, keepdims) return kernels.result(reduce("Sum", widened(a), axis, keepdims)) end

---The product; int64 for integers and booleans.
---@param a cg.ArrayLike
---@param axis? integer|integer[]
---@param keepdims? boolean
---@return any
function M.prod(a, axis, keepdims) return kernels.result(reduce("Prod", widened(a), axis, keepdims)) end

---Runs `compute` on floats. Integers are computed as float64, and an Array of results is then float32.
---@param value cg.ArrayLike
---@param compute fun(a: cg.Array): cg.Array
---@return any
local function on_floats(value, compute)
  local a = array.from(value)
  if a.dtype.is_floating then return kernels.result(compute(a)) end
  local result = compute(kernels.cast(a, dtypes.float64))
  return result.ndim == 0 and kernels.result(result) or kernels.cast(result, dtypes.float32)
end

---@param a cg.ArrayLike
---@param axis? integer|integer[]
---@param keepdims? boolean
---@return any
function M.mean(a, axis, keepdims)
  return on_floats(a, function(x) return reduce("Mean", x, axis, keepdims) end)
end

---@param x cg.Array
---@param axis? integer|integer[]
---@param ddof? number
---@param keepdims? boolean
---@return cg.Array
local function variance(x, axis, ddof, keepdims)
  local mean = reduce("Mean", x, axis, true)
  local total = reduce("Sum", kernels.apply("SquaredDifference", { x, mean }), axis, keepdims)
  local terms = x.size / math.max(mean.size, 1)
  return kernels.apply("RealDiv", { total, array.new(math.max(terms - (ddof or 0), 0), x.dtype) })
end

---The variance.
---@param a cg.ArrayLike
---@param axis? integer|integer[]
---@param ddof? number The sum of squares is divided by the count less this; 0 if left out.
---@param keepdims? boolean
---@return any
function M.var(a, axis, ddof, keepdims)
  return on_floats(a, function(x) return variance(x, axis, ddof, keepdims) end)
end

---The standard deviation.
---@param a cg.ArrayLike
---@param axis? integer|integer[]
---@param ddof? number As for `var`.
---@param keepdims? boolean
---@return any
function M.std(a, axis, ddof, keepdims)
  return on_floats(a, function(x) return kernels.apply("Sqrt", { variance(x, axis, ddof, keepdims) }) end)
end

---@param op_type string
---@param logical_op string
---@param value cg.ArrayLike
---@param axis? integer|integer[]
---@param keepdims? boolean
---@return any
local function extreme(op_type, logical_op, value, axis, keepdims)
  local a = array.from(value)
  local result = reduce(a.dtype.is_bool and logical_op or op_type, a, axis, keepdims)
  if a.size == 0 and result.size > 0 then
    errors.raise("ValueError", "no elements have no %s", op_type:lower())
  end
  return kernels.result(result)
end

---@param a cg.ArrayLike
---@param axis? integer|integer[]
---@param keepdims? boolean
---@return any
function M.max(a, axis, keepdims) return extreme("Max", "Any", a, axis, keepdims) end

---@param a cg.ArrayLike
---@param axis? integer|integer[]
---@param keepdims? boolean
---@return any
function M.min(a, axis, keepdims) return extreme("Min", "All", a, axis, keepdims) end

---Whether all elements are true, or not zero.
---@param a cg.ArrayLike
---@param axis? integer|integer[]
---@param keepdims? boolean
---@return any
function M.all(a, axis, keepdims)
  return kernels.result(reduce("All", kernels.cast(array.from(a), dtypes.bool), axis, keepdims))
end

---Whether any element is true, or not zero.
---@param a cg.ArrayLike
---@param axis? integer|integer[]
---@param keepdims? boolean
---@return any
function M.any(a, axis, keepdims)
  return kernels.result(reduce("Any", kernels.cast(array.from(a), dtypes.bool), axis, keepdims))
end

---In NumPy, unlike TensorFlow, the first NaN wins.
---@param op_type string
---@param value cg.ArrayLike
---@param axis? integer
---@return any
local function position_of(op_type, value, axis)
  local a = axis and array.from(value) or kernels.view(array.from(value), { -1 })
  local along = kernels.integers(axis or 0)
  local positions = kernels.apply(op_type, { a, along })
  if not a.dtype.is_floating then return kernels.result(positions) end
  local is_nan = kernels.apply("IsNan", { a })
  local first_nan = kernels.apply("ArgMax", { is_nan, along })
  return kernels.result(kernels.apply("Select", { reduce("Any", is_nan, axis or 0), first_nan, positions }))
end

---The position of the first largest element, counting from 0.
---@param a cg.ArrayLike
---@param axis? integer Without it, the Array counts as flat.
---@return any
function M.argmax(a, axis) return position_of("ArgMax", a, axis) end

---The position of the first smallest element, counting from 0.
---@param a cg.ArrayLike
---@param axis? integer Without it, the Array counts as flat.
---@return any
function M.argmin(a, axis) return position_of("ArgMin", a, axis) end

return M
