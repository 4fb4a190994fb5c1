-- cg.np.random: the streams of NumPy's np.random for the same seed. Values are drawn as float64, so a lone
-- number has all of NumPy's digits, and an Array has them rounded to its type.
local arithmetic = require("cg.np.arithmetic")
local array = require("cg.core.array")
local build = require("cg.core.build")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local kernels = require("cg.np.kernels")
local logic = require("cg.np.logic")
local native = require("cg.native")
local ordering = require("cg.np.ordering")
local statistics = require("cg.np.statistics")
local tensor_shape = require("cg.core.tensor_shape")
local text = require("cg.core.text")

local M = {}

---Restarts the generator, which also orders the batches of `cg.datasets`.
---@param seed? integer From 0 to 2^32 - 1; unpredictable if left out.
function M.seed(seed) native.seed_random(seed) end

---@param is_normal boolean
---@param offset cg.Array float64
---@param scale cg.Array float64
---@param size? cg.ShapeLike
---@param dtype? cg.DType
---@return any
local function reals(is_normal, offset, scale, size, dtype)
  if dtype and not dtype.is_floating then
    errors.raise("TypeError", "'dtype' must be float32 or float64, not %s", dtype.name)
  end
  local both = kernels.apply("AddV2", { offset, scale })
  local shape = size and kernels.sizes(size) or both.shape
  if both.ndim > 0 then kernels.apply("BroadcastTo", { both, kernels.integers(shape) }) end -- checks the size
  local scaled = kernels.apply("Mul", { native.random_reals(shape, is_normal), scale })
  local values = kernels.apply("AddV2", { scaled, offset })
  return kernels.result(kernels.cast(values, dtype or #shape == 0 and dtypes.float64 or dtypes.float32))
end

---Numbers spread evenly from `low` up to `high`.
---@param low? cg.ArrayLike 0 if left out.
---@param high? cg.ArrayLike 1 if left out.
---@param size? cg.ShapeLike Without it, one value for each pair of bounds.
---@param dtype? cg.DType
---@return any
function M.uniform(low, high, size, dtype)
  local from = array.from(low or 0, dtypes.float64)
  return reals(
    false,
    from,
    kernels.apply("Sub", { array.from(high or 1, dtypes.float64), from }),
    size,
    dtype
  )
end

---Numbers from a normal distribution.
---
---    cg.np.random.seed(0)
---    print(cg.np.random.normal(0, 1, { 2 })) --> [1.7640524 0.4001572]
---@param loc? cg.ArrayLike The mean; 0 if left out.
---@param scale? cg.ArrayLike The standard deviation; 1 if left out.
---@param size? cg.ShapeLike Without it, one value for each mean and deviation.
---@param dtype? cg.DType
---@return any
function M.normal(loc, scale, size, dtype)
  local deviation = array.from(scale or 1, dtypes.float64)
  if statistics.any(logic.less(deviation, 0)) then
    errors.raise("ValueError", "'scale' must not be negative")
  end
  return reals(true, array.from(loc or 0, dtypes.float64), deviation, size, dtype)
end

---Numbers spread evenly from 0 up to 1.
---@param size? cg.ShapeLike Without it, one number.
---@param dtype? cg.DType
---@return any
function M.random(size, dtype) return M.uniform(0, 1, size, dtype) end
M.random_sample = M.random

---Normal numbers with mean 0 and standard deviation 1.
---@param size? cg.ShapeLike Without it, one number.
---@param dtype? cg.DType
---@return any
function M.standard_normal(size, dtype) return M.normal(0, 1, size, dtype) end

---@param name string
---@param ... any
---@return integer[]
local function spread_sizes(name, ...)
  for k = 1, select("#", ...) do
    local size = select(k, ...)
    if type(size) ~= "number" then
      errors.raise(
        "TypeError",
        "%s takes a number for each axis, as in %s(2, 3), not %s",
        name,
        name,
        text.describe(size)
      )
    end
  end
  return { ... }
end

---As `random`, with one argument for each axis.
---@param ... integer
---@return any
function M.rand(...) return M.random(spread_sizes("rand", ...)) end

---As `standard_normal`, with one argument for each axis.
---@param ... integer
---@return any
function M.randn(...) return M.standard_normal(spread_sizes("randn", ...)) end

---Whole numbers from `low` up to, but without, `high`. One bound alone is `high`, and `low` is then 0.
---
---    cg.np.random.seed(0)
---    print(cg.np.random.randint(10, { size = 4 })) --> [5 0 3 3]
---@param low integer
---@param high? integer
---@param size? cg.ShapeLike Without it, one number.
---@param dtype? cg.DType int64 if left out.
---@return any
function M.randint(low, high, size, dtype)
  if not high then
    low, high = 0, low
  end
  dtype = dtype or dtypes.int64
  if not (dtype.is_integer or dtype.is_bool) then
    errors.raise("TypeError", "randint makes no %s", dtype.name)
  end
  if low >= high then
    errors.raise("ValueError", "there is no whole number from %s up to, but without, %s", low, high)
  end
  if low < (dtype.min or 0) or high - 1 > (dtype.max or 1) then
    errors.raise("ValueError", "the numbers from %s up to %s do not fit %s", low, high, dtype.name)
  end
  local largest = high - low - 1
  if high - low > 2 ^ 53 then errors.raise("ValueError", "the bounds may be at most 2^53 apart") end
  local offsets =
    native.random_integers(kernels.sizes(size or {}), largest, dtype.is_bool and 1 or dtype.size * 8)
  return kernels.result(kernels.cast(kernels.apply("AddV2", { offsets, kernels.integers(low) }), dtype))
end

---A copy with its rows in random order; for a number n, the numbers 0 to n - 1 in random order.
---@param x cg.ArrayLike
---@return cg.Array
function M.permutation(x)
  if type(x) == "number" then return native.random_permutation(x) end
  local a = array.from(x)
  return kernels.gather(a, native.random_permutation(#a), 0)
end

---Puts the rows of an Array, or the members of a list, in random order, in place.
---@param x cg.Array|any[]
function M.shuffle(x)
  if not build.is_list(x) then return kernels.overwrite(x, M.permutation(x)) end
  local shuffled = native.array_to_table(native.random_permutation(#x))
  for k, position in ipairs(shuffled) do
    shuffled[k] = x[position + 1]
  end
  for k = 1, #shuffled do
    x[k] = shuffled[k]
  end
end

---@param p cg.ArrayLike
---@param count integer
---@return cg.Array weights A float64 copy.
local function checked_weights(p, count)
  local weights = array.new(p, dtypes.float64)
  if weights.ndim ~= 1 or weights.size ~= count then
    errors.raise(
      "ValueError",
      "'p' must be a vector of %d probabilities, but has shape %s",
      count,
      text.tuple(weights.shape)
    )
  end
  if not statistics.all(logic.greater_equal(weights, 0)) then
    errors.raise("ValueError", "'p' must hold no negative number or NaN")
  end
  local total, tolerance = statistics.sum(weights), 2 ^ -11.5 -- NumPy's for float32, which a softmax gives
  if math.abs(total - 1) > tolerance then errors.raise("ValueError", "'p' must sum to 1, not %s", total) end
  return weights
end

---@param weights cg.Array
---@param count integer
---@return cg.Array positions
local function draw_weighted(weights, count)
  local limits = statistics.cumsum(weights)
  local draws = native.random_reals({ count }, false)
  return ordering.searchsorted(arithmetic.divide(limits, limits[#limits]), draws, "right")
end

---Draws again until enough positions differ. Those drawn lose their weight.
---@param weights cg.Array
---@param count integer
---@return cg.Array positions
local function draw_distinct(weights, count)
  if statistics.count_nonzero(weights) < count then
    errors.raise("ValueError", "fewer than %d entries of 'p' are above zero", count)
  end
  local found = {}
  while #found < count do
    for _, position in ipairs(native.array_to_table(draw_weighted(weights, count - #found))) do
      if weights[position + 1] > 0 then table.insert(found, position) end
      weights[position + 1] = 0
    end
  end
  return kernels.integers(found)
end

---A random sample of a vector's elements; for a number n, of 0 to n - 1.
---
---    cg.np.random.seed(0)
---    print(cg.np.random.choice(5, 3, { replace = false })) --> [2 0 1]
---@param a cg.ArrayLike
---@param size? cg.ShapeLike Without it, one element.
---@param replace? boolean Whether an element may be drawn again; true if left out.
---@param p? cg.ArrayLike The probability of each element.
---@return any
function M.choice(a, size, replace, p)
  local is_exact = not size and kernels.is_untyped(a) -- one number of a list comes back unrounded
  local source = type(a) ~= "number" and array.from(a, is_exact and dtypes.float64 or nil) or nil
  if source and source.ndim ~= 1 then
    errors.raise(
      "ValueError",
      "choice needs a vector; to draw rows, write a:take(cg.np.random.choice(#a, n), 0)"
    )
  end
  local population, shape =
    source and source.size or kernels.sizes(a --[[@as integer]])[1], kernels.sizes(size or {})
  local count = assert(tensor_shape.count(shape))
  if count > population and (replace == false or population == 0) then
    errors.raise("ValueError", "%d different elements cannot be drawn from %d", count, population)
  end
  local positions
  if p then
    positions = (replace == false and draw_distinct or draw_weighted)(checked_weights(p, population), count)
  elseif replace == false then
    positions = kernels.gather(native.random_permutation(population), kernels.range(count), 0)
  else
    positions = native.random_integers({ count }, math.max(population - 1, 0), 64)
  end
  positions = kernels.view(positions, shape)
  return kernels.result(source and kernels.gather(source, positions, 0) or positions)
end

return M
