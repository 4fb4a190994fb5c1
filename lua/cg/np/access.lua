-- Getting at an Array's elements: conversions, views and selections.
local array = require("cg.core.array")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local kernels = require("cg.np.kernels")
local native = require("cg.native")
local slice_spec = require("cg.core.slice_spec")

local M = {}

---The values as nested Lua lists.
---@param a cg.ArrayLike
---@return any
function M.totable(a) return native.array_to_table(kernels.operand(a)) end
M.tolist = M.totable

---The elements as they lie in memory, row by row, which `cg.decode_raw` reads.
---@param a cg.ArrayLike
---@return string
function M.tobytes(a)
  a = kernels.operand(a)
  if a.dtype == dtypes.string then errors.raise("TypeError", "tobytes() needs numbers, not strings") end
  return native.array_bytes(a)
end

---A copy that shares nothing.
---@param a cg.ArrayLike
---@return cg.Array
function M.copy(a) return array.new(a) end

---The only element, as a Lua value.
---@param a cg.ArrayLike
---@return any
function M.item(a)
  a = kernels.operand(a)
  if a.size ~= 1 then
    errors.raise("ValueError", "item() needs an Array of one element, not of %d", a.size)
  end
  return kernels.result(kernels.view(a, {}))
end

---A copy in another type. Fractions are cut off, as in NumPy.
---
---    print(cg.array({ 1.7, -1.7 }):astype(cg.int32)) --> [ 1 -1]
---@param x cg.ArrayLike
---@param dtype cg.DType
---@return cg.Array
function M.astype(x, dtype)
  local a = array.from(x, kernels.is_untyped(x) and dtypes.float64 or nil)
  return a.dtype == dtype and array.new(a) or kernels.cast(a, dtype)
end

---A view of the same elements in another shape. One size may be -1.
---
---    print(cg.np.arange(6):reshape({ -1, 3 })[2]) --> [3 4 5]
---@param a cg.ArrayLike
---@param shape cg.ShapeLike
---@return cg.Array
function M.reshape(a, shape) return kernels.view(array.from(a), shape) end

---An iterator over the positions (from 1) and rows.
---
---    for k, row in cg.array({ { 1, 2 } }):rows() do print(k, row[2]) end --> 1  2
---@param a cg.ArrayLike
---@return fun(): integer?, any
function M.rows(a)
  a = array.from(a)
  local position, count = 0, #a
  return function()
    position = position + 1
    if position <= count then return position, a[position] end
  end
end

---A copy of a part, with one argument for each axis, as NumPy's `a[1:4, ::2]`. These count from 0.
---
---    print(cg.array({ 5, 6, 7 }):slice("1:")) --> [6. 7.]
---@param a cg.ArrayLike
---@param ... any A number, a string such as "1:4" or "...", cg.newaxis, or `{ from = a, to = b, step = c }`.
---@return any
function M.slice(a, ...)
  local spec = slice_spec.parse(...)
  local inputs = {
    array.from(a),
    kernels.integers(spec.begin),
    kernels.integers(spec.finish),
    kernels.integers(spec.strides),
  }
  return kernels.result(kernels.apply("StridedSlice", inputs, spec.masks))
end

---A copy of the entries at `indices`, which count from 0, or from the end if negative.
---
---    local rows = cg.array({ { 1, 2 }, { 3, 4 }, { 5, 6 } })
---    print(rows:take({ -1 }, 0)) --> [[5. 6.]]
---@param a cg.ArrayLike
---@param indices cg.ArrayLike
---@param axis? integer Without it, the Array counts as flat.
---@return any
function M.take(a, indices, axis)
  a = axis and array.from(a) or kernels.view(array.from(a), { -1 })
  axis = kernels.axis(a, axis or 0)
  if not kernels.is_untyped(indices) and array.from(indices).dtype.is_bool then
    errors.raise(
      "TypeError",
      "take needs indices, not a mask of booleans; write cg.np.compress(mask, a, axis), or get indices from cg.np.nonzero"
    )
  end
  indices = kernels.integers(indices)
  local zero, size = kernels.integers(0), a.shape[axis + 1]
  local lowest = kernels.result(kernels.apply("Min", { kernels.view(indices, { -1 }), zero }))
  if lowest < 0 and lowest >= -size then
    local wrapped = kernels.apply("AddV2", { indices, kernels.integers(size) })
    indices = kernels.apply("Select", { kernels.apply("Less", { indices, zero }), wrapped, indices })
  end
  return kernels.result(kernels.gather(a, indices, axis))
end

return M
