-- Products over any axes, and the transposing of matrices.
local build = require("cg.core.build")
local errors = require("cg.core.errors")
local join = require("cg.ops.join")
local matmul = require("cg.ops.matmul").matmul
local shapes = require("cg.ops.shapes")
local text = require("cg.core.text")

local M = {}

---Swaps the last two axes. For an operand of `matmul`, its option `transpose_a` or `transpose_b` is cheaper.
---
---    print(cg.matrix_transpose(cg.zeros({ 5, 2, 3 })).shape) --> (5, 3, 2)
---@param a cg.TensorLike
---@param name? string
---@param conjugate? boolean Makes no difference to real numbers.
---@return cg.Tensor
function M.matrix_transpose(a, name, conjugate) -- luacheck: ignore 212/conjugate
  return build.scope(name or "matrix_transpose", a, function()
    a = build.tensor(a, nil, "a")
    local dims = a:_dims()
    if dims and #dims < 2 then
      errors.raise("ValueError", "matrix_transpose needs two axes or more, but got %s", a)
    end
    local rank = shapes.rank(a)
    return shapes.transpose(
      a,
      join.concat({ build.op("Range", { 0, rank - 2, 1 }), { rank - 1, rank - 2 } }, 0)
    )
  end)
end

---Sorts the axes of `x`, whose rank must be known, into the listed ones and the rest. All count from the start.
---@param label string The caller's name, for messages.
---@param x cg.Tensor
---@param axes any One axis or a list.
---@return integer[] listed
---@return integer[] rest
function M._split_axes(label, x, axes)
  local dims = x:_dims()
  if not dims then
    errors.raise("ValueError", "%s needs to know the rank of %s; give it with set_shape", label, x)
  end
  local rank, listed, rest, seen = #assert(dims), {}, {}, {}
  for k, axis in ipairs(build.is_list(axes) and axes or { axes }) do
    if type(axis) ~= "number" or axis % 1 ~= 0 then
      errors.raise("TypeError", "%s: an axis must be a whole number, not %s", label, text.describe(axis))
    elseif axis < -rank or axis >= rank then
      errors.raise("ValueError", "%s: %s has no axis %s; axes count from 0", label, x, axis)
    elseif seen[axis % rank] then
      errors.raise("ValueError", "%s: axis %d of %s is given twice", label, axis % rank, x)
    end
    listed[k], seen[axis % rank] = axis % rank, true
  end
  for axis = 0, rank - 1 do
    rest[#rest + 1] = not seen[axis] and axis or nil
  end
  return listed, rest
end

---The sizes of some axes: numbers where they are known, and scalar Tensors elsewhere.
---@param x cg.Tensor
---@param axes integer[]
---@return any[] sizes
---@return any product
local function sizes_of(x, axes)
  local dims, sizes, product = assert(x:_dims()), {}, 1
  for k, axis in ipairs(axes) do
    sizes[k] = dims[axis + 1] >= 0 and dims[axis + 1] or shapes.shape(x):slice(axis)
    product = k == 1 and sizes[k] or product * sizes[k]
  end
  return sizes, product
end

---@param first any[]
---@param second any[]
---@return any[]
local function joined(first, second) return table.move(second, 1, #second, #first + 1, { unpack(first) }) end

---@param x cg.Tensor
---@param row_axes integer[]
---@param column_axes integer[]
---@return cg.Tensor matrix
---@return any[] row_sizes
---@return any[] column_sizes
local function as_matrix(x, row_axes, column_axes)
  local row_sizes, rows = sizes_of(x, row_axes)
  local column_sizes, columns = sizes_of(x, column_axes)
  return shapes.reshape(shapes.transpose(x, joined(row_axes, column_axes)), { rows, columns }),
    row_sizes,
    column_sizes
end

---@param axes integer|any[]
---@return any a_axes
---@return any b_axes
local function paired_axes(axes)
  if type(axes) == "table" then
    if #axes ~= 2 then
      errors.raise(
        "ValueError",
        "tensordot: 'axes' must be a number or two lists, as in { { 1, 2 }, { 0, 1 } }"
      )
    end
    return axes[1], axes[2]
  end
  local MOST = 64 -- above any rank
  if axes < 0 or axes > MOST then errors.raise("ValueError", "tensordot cannot sum over %s axes", axes) end
  local a_axes, b_axes = {}, {}
  for k = 1, axes do
    a_axes[k], b_axes[k] = k - 1 - axes, k - 1
  end
  return a_axes, b_axes
end

---Multiplies two tensors and sums over pairs of axes. The result has the other axes of `a`, then those of `b`.
---
---    print(cg.tensordot(cg.zeros({ 2, 3, 4 }), cg.zeros({ 4, 5 }), 1).shape) --> (2, 3, 5)
---    print(cg.tensordot(cg.zeros({ 2, 3, 4 }), cg.zeros({ 3, 2 }), { { 0, 1 }, { 1, 0 } }).shape) --> (4,)
---@param a cg.TensorLike
---@param b cg.TensorLike
---@param axes integer|any[] N pairs the last N axes of `a` with the first N of `b`; two lists name the axes of each.
---@param name? string
---@return cg.Tensor
function M.tensordot(a, b, axes, name)
  return build.scope(name or "Tensordot", { a, b }, function(scope)
    local dtype = build.dtype_of({ a, b })
    a, b = build.tensor(a, dtype, "a"), build.tensor(b, dtype, "b")
    local a_axes, b_axes = paired_axes(axes)
    local a_summed, a_free = M._split_axes("tensordot", a, a_axes)
    local b_summed, b_free = M._split_axes("tensordot", b, b_axes)
    if #a_summed ~= #b_summed then
      errors.raise("ValueError", "tensordot cannot pair %d axes of 'a' with %d of 'b'", #a_summed, #b_summed)
    end
    for k, a_axis in ipairs(a_summed) do
      local a_size, b_size = a:_dims()[a_axis + 1], b:_dims()[b_summed[k] + 1]
      if a_size ~= b_size and math.min(a_size, b_size) >= 0 then
        errors.raise(
          "ValueError",
          "tensordot: axis %d of %s and axis %d of %s differ in size",
          a_axis,
          a,
          b_summed[k],
          b
        )
      end
    end
    local left, a_sizes = as_matrix(a, a_free, a_summed)
    local right, _, b_sizes = as_matrix(b, b_summed, b_free)
    return shapes.reshape(matmul(left, right), joined(a_sizes, b_sizes), scope)
  end)
end

return M
