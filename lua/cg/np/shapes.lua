-- Rearranging one Array. All of these copy.
local arrays = require("cg.core.array")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local kernels = require("cg.np.kernels")
local native = require("cg.native")

local M = {}

local MOST_PARTS = 2 ^ 24

---@param a cg.Array
---@param shape integer[]
---@return cg.Array
local function reshaped(a, shape) return arrays.new(kernels.view(a, shape)) end

---@param a cg.Array
---@return integer[]
local function all_axes(a) return native.array_to_table(kernels.range(a.ndim)) end

---The sizes of the axes, as a plain list.
---@param a cg.ArrayLike
---@return integer[]
function M.shape(a) return arrays.from(a).shape end

---The number of axes.
---@param a cg.ArrayLike
---@return integer
function M.ndim(a) return arrays.from(a).ndim end

---The number of elements, in all or along an axis.
---@param a cg.ArrayLike
---@param axis? integer
---@return integer
function M.size(a, axis)
  a = arrays.from(a)
  return axis and a.shape[kernels.axis(a, axis) + 1] or a.size
end

---The elements in one axis.
---@param a cg.ArrayLike
---@return cg.Array
function M.ravel(a) return reshaped(arrays.from(a), { -1 }) end
M.flatten = M.ravel

---The axes in another order. The field `a.T` reverses them too.
---@param a cg.ArrayLike
---@param axes? integer[] Reversed if left out.
---@return cg.Array
function M.transpose(a, axes)
  a = arrays.from(a)
  local order = axes and kernels.list(axes) or {}
  for k = 1, axes and #order or a.ndim do
    order[k] = axes and kernels.axis(a, order[k]) or a.ndim - k
  end
  return kernels.apply("Transpose", { a, kernels.integers(order) })
end

---Exchanges two axes.
---@param a cg.ArrayLike
---@param axis1 integer
---@param axis2 integer
---@return cg.Array
function M.swapaxes(a, axis1, axis2)
  a = arrays.from(a)
  local order = all_axes(a)
  order[kernels.axis(a, axis1) + 1], order[kernels.axis(a, axis2) + 1] = axis2, axis1
  return M.transpose(a, order)
end

---Moves one axis; the others keep their order.
---@param a cg.ArrayLike
---@param source integer
---@param destination integer
---@return cg.Array
function M.moveaxis(a, source, destination)
  a = arrays.from(a)
  return kernels.move_axis(a, kernels.axis(a, source), kernels.axis(a, destination))
end

---Adds an axis of size 1.
---@param a cg.ArrayLike
---@param axis integer
---@return cg.Array
function M.expand_dims(a, axis)
  a = arrays.from(a)
  local shape = a.shape
  table.insert(shape, kernels.axis({ ndim = a.ndim + 1 }, axis) + 1, 1)
  return reshaped(a, shape)
end

---Removes axes of size 1: those named, or all.
---@param a cg.ArrayLike
---@param axis? integer|integer[]
---@return cg.Array
function M.squeeze(a, axis)
  local axes = axis and kernels.list(axis)
  if axes and #axes == 0 then return arrays.new(a) end
  return arrays.new(kernels.apply("Squeeze", { arrays.from(a) }, { squeeze_dims = axes }))
end

---The values with at least one axis.
---@param a cg.ArrayLike
---@return cg.Array
function M.atleast_1d(a) return M.ndim(a) < 1 and M.ravel(a) or arrays.new(a) end

---The values with at least two axes; a vector becomes a row.
---@param a cg.ArrayLike
---@return cg.Array
function M.atleast_2d(a) return M.ndim(a) < 2 and M.expand_dims(M.ravel(a), 0) or arrays.new(a) end

---The values repeated to fill a shape, by the rules of broadcasting.
---@param array cg.ArrayLike
---@param shape cg.ShapeLike
---@return cg.Array
function M.broadcast_to(array, shape)
  return kernels.apply("BroadcastTo", { arrays.from(array), kernels.integers(kernels.sizes(shape)) })
end

---Repeats each entry.
---
---    print(cg.np.repeat_({ 1, 2 }, 2)) --> [1. 1. 2. 2.]
---@param a cg.ArrayLike
---@param repeats cg.ArrayLike One count for all entries, or one for each.
---@param axis? integer Without it, the Array counts as flat.
---@return cg.Array
function M.repeat_(a, repeats, axis)
  a = axis and arrays.from(a) or kernels.flat(arrays.from(a))
  axis = kernels.axis(a, axis or 0)
  local counts, length = kernels.list(repeats), a.shape[axis + 1]
  if #counts ~= 1 and #counts ~= length then
    errors.raise("ValueError", "there are %d counts in 'repeats' for %d entries", #counts, length)
  end
  for _, count in ipairs(counts) do
    if count < 0 then errors.raise("ValueError", "'repeats' must not be negative, but has %d", count) end
  end
  if #counts == 1 then
    local column = kernels.view(kernels.range(length), { length, 1 })
    return kernels.gather(a, kernels.flat(M.broadcast_to(column, { length, counts[1] })), axis)
  end
  local total = 0
  for _, count in ipairs(counts) do
    total = total + count
  end
  local positions, at = kernels.range(total), 0
  for k, count in ipairs(counts) do
    for _ = 1, count do
      at = at + 1
      positions[at] = k - 1
    end
  end
  return kernels.gather(a, positions, axis)
end

---Repeats the whole Array.
---@param A cg.ArrayLike
---@param reps integer|integer[] How often along each of the last axes.
---@return cg.Array
function M.tile(A, reps)
  local a, counts = arrays.from(A), kernels.list(reps)
  local shape = a.shape
  while #shape ~= #counts do
    table.insert(#shape < #counts and shape or counts, 1, 1)
  end
  return kernels.apply("Tile", { kernels.view(a, shape), kernels.integers(counts) })
end

---Reverses the order along some axes, or all.
---@param m cg.ArrayLike
---@param axis? integer|integer[]
---@return cg.Array
function M.flip(m, axis)
  local a = arrays.new(m)
  for _, given in ipairs(axis and kernels.list(axis) or all_axes(a)) do
    local length = M.size(a, given)
    a =
      kernels.gather(a, kernels.apply("Sub", { kernels.integers(length - 1), kernels.range(length) }), given)
  end
  return a
end

---Reverses the columns.
---@param m cg.ArrayLike
---@return cg.Array
function M.fliplr(m) return M.flip(m, 1) end

---Reverses the rows.
---@param m cg.ArrayLike
---@return cg.Array
function M.flipud(m) return M.flip(m, 0) end

---Shifts the entries; those that fall off the end come back at the start.
---@param a cg.ArrayLike
---@param shift integer
---@param axis? integer Without it, the Array counts as flat.
---@return cg.Array
function M.roll(a, shift, axis)
  a = arrays.from(a)
  if not axis then return kernels.view(M.roll(kernels.flat(a), shift, 0), a.shape) end
  local length = M.size(a, axis)
  local moved = kernels.apply("Sub", { kernels.range(length), kernels.integers(shift) })
  return kernels.gather(a, kernels.apply("FloorMod", { moved, kernels.integers(math.max(length, 1)) }), axis)
end

---The entries from `from` up to, but without, `to`, with the meaning that these have in a slice.
---@param a cg.Array
---@param from integer
---@param to integer
---@param axis integer
---@return cg.Array
local function part(a, from, to, axis)
  local length = M.size(a, axis)
  local function within(place) return math.min(place < 0 and math.max(place + length, 0) or place, length) end
  local first, last = within(from), within(to)
  local bounds = { kernels.integers(first), kernels.integers(math.max(first, last)), kernels.integers(1) }
  return kernels.gather(a, kernels.apply("Range", bounds), axis)
end

---Cuts an Array into a list of parts, of which the first may be longer by one.
---@param ary cg.ArrayLike
---@param indices_or_sections cg.ArrayLike A number of parts, or a list of the places to cut.
---@param axis? integer 0 if left out.
---@return cg.Array[]
function M.array_split(ary, indices_or_sections, axis)
  local a, count, parts = arrays.from(ary), indices_or_sections, {}
  local length, cuts = M.size(a, axis or 0), kernels.list(indices_or_sections)
  if type(count) == "number" then
    if count < 1 or count > MOST_PARTS then
      errors.raise("ValueError", "the number of parts must be from 1 to %d, not %d", MOST_PARTS, count)
    end
    cuts = {}
    for k = 1, count - 1 do
      cuts[k] = k * math.floor(length / count) + math.min(k, length % count)
    end
  end
  for k = 1, #cuts + 1 do
    parts[k] = part(a, cuts[k - 1] or 0, cuts[k] or length, axis or 0)
  end
  return parts
end

---Cuts an Array into a list of parts.
---@param ary cg.ArrayLike
---@param indices_or_sections cg.ArrayLike A number of equal parts, or a list of the places to cut.
---@param axis? integer 0 if left out.
---@return cg.Array[]
function M.split(ary, indices_or_sections, axis)
  local length, count = M.size(ary, axis or 0), indices_or_sections
  if type(count) == "number" and count >= 1 and length % count ~= 0 then
    errors.raise("ValueError", "%d entries make no %s equal parts; see cg.np.array_split", length, count)
  end
  return M.array_split(ary, count, axis)
end

---The differences between neighbours.
---@param a cg.ArrayLike
---@param n? integer How often to take them; once if left out.
---@param axis? integer The last if left out.
---@return cg.Array
function M.diff(a, n, axis)
  if n and n < 0 then errors.raise("ValueError", "'n' must not be negative, but is %d", n) end
  a, axis = arrays.new(a), axis or -1
  for _ = 1, math.min(n or 1, M.size(a, axis)) do
    local later, earlier = part(a, 1, M.size(a, axis), axis), part(a, 0, -1, axis)
    a = kernels.apply(a.dtype == dtypes.bool and "NotEqual" or "Sub", { later, earlier })
  end
  return a
end

return M
