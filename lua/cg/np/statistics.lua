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
  local axes = kernels.list(axis or kernels.range(a.ndim))
  for k, given in ipairs(axes) do
    axes[k] = kernels.axis(a, given)
  end
  return kernels.apply(op_type, { a, kernels.integers(axes) }, { keep_dims = keepdims })
end

---@param value cg.ArrayLike
---@param dtype? cg.DType
---@return cg.Array
local function widened(value, dtype)
  local a = array.from(value, dtype and kernels.is_untyped(value) and dtypes.float64 or nil)
  return kernels.cast(a, dtype or a.dtype.is_floating and a.dtype or dtypes.int64)
end

---The sum; int64 for integers and booleans.
---
---    local a = cg.array({ { 1, 2 }, { 3, 4 } })
---    print(a:sum(), a:sum(0)) --> 10  [4. 6.]
---@param a cg.ArrayLike
---@param axis? integer|integer[]
---@param dtype? cg.DType The type to compute in.
---@param keepdims? boolean
---@return any
function M.sum(a, axis, dtype, keepdims)
  return kernels.result(reduce("Sum", widened(a, dtype), axis, keepdims))
end

---The product; int64 for integers and booleans.
---@param a cg.ArrayLike
---@param axis? integer|integer[]
---@param dtype? cg.DType The type to compute in.
---@param keepdims? boolean
---@return any
function M.prod(a, axis, dtype, keepdims)
  return kernels.result(reduce("Prod", widened(a, dtype), axis, keepdims))
end

---How many elements are true, or not zero.
---@param a cg.ArrayLike
---@param axis? integer|integer[]
---@param keepdims? boolean
---@return any
function M.count_nonzero(a, axis, keepdims) return M.sum(kernels.booleans(a), axis, nil, keepdims) end

---@param op_type string
---@param value cg.ArrayLike
---@param axis? integer
---@param dtype? cg.DType
---@return cg.Array
local function running(op_type, value, axis, dtype)
  local a = axis and widened(value, dtype) or kernels.flat(widened(value, dtype))
  return kernels.apply(op_type, { a, kernels.integers(kernels.axis(a, axis or 0)) })
end

---The running sums; int64 for integers and booleans.
---@param a cg.ArrayLike
---@param axis? integer Without it, the Array counts as flat.
---@param dtype? cg.DType The type to compute in.
---@return cg.Array
function M.cumsum(a, axis, dtype) return running("Cumsum", a, axis, dtype) end

---The running products; int64 for integers and booleans.
---@param a cg.ArrayLike
---@param axis? integer Without it, the Array counts as flat.
---@param dtype? cg.DType The type to compute in.
---@return cg.Array
function M.cumprod(a, axis, dtype) return running("Cumprod", a, axis, dtype) end

---@param value cg.ArrayLike
---@param dtype? cg.DType
---@param compute fun(a: cg.Array): cg.Array
---@return any
local function on_floats(value, dtype, compute)
  if dtype and not dtype.is_floating then
    errors.raise("TypeError", "'dtype' must be float32 or float64, not %s", dtype.name)
  end
  return kernels.on_floats(dtype and widened(value, dtype) or value, compute)
end

---The mean, of all elements or along axes. That of booleans is the share that is true.
---
---    print(cg.np.equal({ 1, 2, 3, 4 }, { 1, 2, 3, 0 }):mean()) --> 0.75
---@param a cg.ArrayLike
---@param axis? integer|integer[]
---@param dtype? cg.DType The type to compute in.
---@param keepdims? boolean
---@return any
function M.mean(a, axis, dtype, keepdims)
  return on_floats(a, dtype, function(x) return reduce("Mean", x, axis, keepdims) end)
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
---@param dtype? cg.DType The type to compute in.
---@param ddof? number The sum of squares is divided by the count less this; 0 if left out.
---@param keepdims? boolean
---@return any
function M.var(a, axis, dtype, ddof, keepdims)
  return on_floats(a, dtype, function(x) return variance(x, axis, ddof, keepdims) end)
end

---The standard deviation.
---@param a cg.ArrayLike
---@param axis? integer|integer[]
---@param dtype? cg.DType The type to compute in.
---@param ddof? number As for `var`.
---@param keepdims? boolean
---@return any
function M.std(a, axis, dtype, ddof, keepdims)
  return on_floats(
    a,
    dtype,
    function(x) return kernels.apply("Sqrt", { variance(x, axis, ddof, keepdims) }) end
  )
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
    errors.raise("ValueError", "an Array without elements has no %s", op_type:lower())
  end
  return kernels.result(result)
end

---The largest element; NaN if there is one.
---@param a cg.ArrayLike
---@param axis? integer|integer[]
---@param keepdims? boolean
---@return any
function M.max(a, axis, keepdims) return extreme("Max", "Any", a, axis, keepdims) end

---The smallest element; NaN if there is one.
---@param a cg.ArrayLike
---@param axis? integer|integer[]
---@param keepdims? boolean
---@return any
function M.min(a, axis, keepdims) return extreme("Min", "All", a, axis, keepdims) end
M.amax, M.amin = M.max, M.min

---Whether all elements are true, or not zero.
---@param a cg.ArrayLike
---@param axis? integer|integer[]
---@param keepdims? boolean
---@return any
function M.all(a, axis, keepdims) return kernels.result(reduce("All", kernels.booleans(a), axis, keepdims)) end

---Whether any element is true, or not zero.
---@param a cg.ArrayLike
---@param axis? integer|integer[]
---@param keepdims? boolean
---@return any
function M.any(a, axis, keepdims) return kernels.result(reduce("Any", kernels.booleans(a), axis, keepdims)) end

---In NumPy, unlike TensorFlow, the first NaN wins.
---@param op_type string
---@param value cg.ArrayLike
---@param axis? integer
---@return any
local function position_of(op_type, value, axis)
  local a = axis and array.from(value) or kernels.view(array.from(value), { -1 })
  local along = kernels.integers(kernels.axis(a, axis or 0))
  local positions = kernels.apply(op_type, { a, along })
  if not a.dtype.is_floating then return kernels.result(positions) end
  local is_nan = kernels.apply("IsNan", { a })
  local first_nan = kernels.apply("ArgMax", { is_nan, along })
  return kernels.result(kernels.apply("Select", { reduce("Any", is_nan, axis or 0), first_nan, positions }))
end

---The position of the first largest element, counting from 0.
---
---    print(cg.np.argmax({ { 1, 9 }, { 8, 2 } }, 1)) --> [1 0]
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
