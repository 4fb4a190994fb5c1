-- Sorting, and what is built on it: distinct values, quantiles and counts. NaN sorts last.
local api = require("cg.core.api")
local arithmetic = require("cg.np.arithmetic")
local array = require("cg.core.array")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local join = require("cg.np.join")
local kernels = require("cg.np.kernels")
local logic = require("cg.np.logic")
local native = require("cg.native")
local shapes = require("cg.np.shapes")
local statistics = require("cg.np.statistics")

local M = {}

---@param rows cg.Array
---@return cg.Array sorted Along the last axis.
local function sort_rows(rows)
  if rows.size == 0 then return array.new(rows) end
  local length = rows.shape[rows.ndim]
  local starts = arithmetic.multiply(kernels.view(kernels.range(rows.size / length), { -1, 1 }), length)
  local positions = arithmetic.add(kernels.view(native.sort_order(rows), { -1, length }), starts)
  return kernels.view(kernels.gather(kernels.flat(rows), positions, 0), rows.shape)
end

---@param value cg.ArrayLike
---@param axis any
---@param compute fun(rows: cg.Array): cg.Array
---@return cg.Array
local function along(value, axis, compute)
  if axis and type(axis) ~= "number" then return compute(kernels.flat(value)) end
  local a = array.from(value)
  axis = kernels.axis(a, axis or -1)
  return kernels.move_axis(compute(kernels.move_axis(a, axis, a.ndim - 1)), a.ndim - 1, axis)
end

---A sorted copy. The method `a:sort()` sorts in place instead, as in NumPy.
---@param a cg.ArrayLike
---@param axis? integer|cg.None The last if left out; with cg.None the Array counts as flat.
---@return cg.Array
function M.sort(a, axis) return along(a, axis, sort_rows) end

---The positions that would sort the Array, counting from 0. Equal elements keep their order.
---
---    print(cg.np.argsort({ 30, 10, 20 })) --> [1 2 0]
---@param a cg.ArrayLike
---@param axis? integer|cg.None The last if left out; with cg.None the Array counts as flat.
---@return cg.Array
function M.argsort(a, axis) return along(a, axis, native.sort_order) end

---The distinct elements, sorted. Each option adds a result, in this order.
---
---    print(cg.np.unique({ 5, 3, 5 }, { return_counts = true })) --> [3. 5.]  [1 2]
---@param ar cg.ArrayLike
---@param return_index? boolean Where each first occurs.
---@param return_inverse? boolean For each element, its position among the distinct ones.
---@param return_counts? boolean How often each occurs.
---@return cg.Array ...
function M.unique(ar, return_index, return_inverse, return_counts)
  local a = array.from(ar)
  local order = native.sort_order(kernels.flat(a))
  local sorted = kernels.gather(kernels.flat(a), order, 0)
  local previous = shapes.roll(sorted, 1, 0)
  -- All NaNs count as one value.
  local is_new = logic.logical_and(logic.not_equal(sorted, previous), logic.equal(previous, previous))
  if a.size > 0 then is_new[1] = true end
  local starts = logic.flatnonzero(is_new)
  local results = { kernels.gather(sorted, starts, 0) }
  if return_index then table.insert(results, kernels.gather(order, starts, 0)) end
  if return_inverse then
    local groups = arithmetic.subtract(statistics.cumsum(is_new), 1)
    table.insert(results, kernels.view(kernels.gather(groups, native.sort_order(order), 0), a.shape))
  end
  if return_counts then table.insert(results, shapes.diff(join.append(starts, a.size))) end
  return unpack(results)
end

---Where values would go in a sorted vector, counting from 0.
---@param a cg.ArrayLike
---@param v cg.ArrayLike
---@param side? string "left" (the default) puts them before equal elements, "right" after.
---@return any
function M.searchsorted(a, v, side)
  local after_equals = api.one_of("side", side or "left", { "left", "right" }) == "right"
  local sorted, values = unpack(kernels.promote_all({ a, v }, dtypes.float64))
  if sorted.ndim ~= 1 then errors.raise("ValueError", "'a' must have one axis, not %d", sorted.ndim) end
  if sorted.dtype.is_bool then errors.raise("TypeError", "booleans cannot be searched; use astype") end
  local function is_before(x, y) return x < y or (y ~= y and x == x) end
  local list, positions = native.array_to_table(sorted), native.array_to_table(kernels.flat(values))
  for k, value in ipairs(positions) do
    local low, high = 0, #list
    while low < high do
      local middle = math.floor((low + high) / 2)
      if is_before(list[middle + 1], value) or (after_equals and not is_before(value, list[middle + 1])) then
        low = middle + 1
      else
        high = middle
      end
    end
    positions[k] = low
  end
  return kernels.result(kernels.view(kernels.integers(positions), values.shape))
end

---@param sorted cg.Array Along its first axis, which is not empty.
---@param share number
---@return cg.ArrayLike
local function interpolate(sorted, share)
  if not (share >= 0 and share <= 1) then
    errors.raise("ValueError", "a quantile must be from 0 to 1, and a percentile from 0 to 100")
  end
  local place = share * (#sorted - 1)
  local weight, last = place % 1, sorted[#sorted]
  local value = sorted[math.floor(place) + 1]
  if weight > 0 then
    local above = sorted[math.floor(place) + 2]
    value = logic.where(logic.equal(value, above), value, value * (1 - weight) + above * weight)
  end
  return (logic.where(logic.not_equal(last, last), last, value))
end

---The value below which a share of the elements lies, interpolated linearly.
---@param a cg.ArrayLike
---@param q cg.ArrayLike From 0 to 1. A list adds a first axis to the result.
---@param axis? integer Without it, the Array counts as flat.
---@param keepdims? boolean
---@return any
function M.quantile(a, q, axis, keepdims)
  local shares = array.from(q, dtypes.float64)
  return kernels.on_floats(a, function(x)
    local along_axis, shape = axis and kernels.axis(x, axis), shares.shape
    local sorted = M.sort(along_axis and kernels.move_axis(x, along_axis, 0) or kernels.flat(x), 0)
    if #sorted == 0 then errors.raise("ValueError", "an Array without elements has no median or quantile") end
    local values = native.array_to_table(kernels.flat(shares))
    for k, share in ipairs(values) do
      values[k] = interpolate(sorted, share)
    end
    for k, size in ipairs(x.shape) do
      shape[#shape + 1] = along_axis and k ~= along_axis + 1 and size or keepdims and 1 or nil
    end
    return kernels.view(array.new(values, x.dtype), shape)
  end)
end

---As `quantile`, with `q` from 0 to 100.
---@param a cg.ArrayLike
---@param q cg.ArrayLike
---@param axis? integer
---@param keepdims? boolean
---@return any
function M.percentile(a, q, axis, keepdims)
  return M.quantile(a, arithmetic.divide(array.from(q, dtypes.float64), 100), axis, keepdims)
end

---The middle value; NaN if there is one.
---@param a cg.ArrayLike
---@param axis? integer Without it, the Array counts as flat.
---@param keepdims? boolean
---@return any
function M.median(a, axis, keepdims) return M.quantile(a, 0.5, axis, keepdims) end

---How often each of 0, 1, 2... occurs.
---@param x cg.ArrayLike A vector of whole numbers.
---@param weights? cg.ArrayLike What each element adds, in the place of 1.
---@param minlength? integer
---@return cg.Array
function M.bincount(x, weights, minlength)
  local values, amounts = kernels.integers(x), weights and kernels.floats(weights)
  if values.ndim ~= 1 or (values.size > 0 and statistics.min(values) < 0) then
    errors.raise("ValueError", "bincount needs a vector of whole numbers that are not negative")
  end
  if amounts and (amounts.ndim ~= 1 or amounts.size ~= values.size) then
    errors.raise("ValueError", "'weights' must be a vector of %d numbers, as 'x' is", values.size)
  end
  local length = math.max(values.size > 0 and statistics.max(values) + 1 or 0, minlength or 0)
  local totals = shapes.broadcast_to(kernels.operand(0), length)
  for k, value in ipairs(native.array_to_table(values)) do
    totals[value + 1] = totals[value + 1] + (amounts and amounts[k] or 1)
  end
  return kernels.cast(totals, amounts and amounts.dtype or dtypes.int64)
end

return M
