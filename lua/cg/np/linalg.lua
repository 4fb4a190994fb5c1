-- cg.np.linalg: norms.
local api = require("cg.core.api")
local arithmetic = require("cg.np.arithmetic")
local errors = require("cg.core.errors")
local kernels = require("cg.np.kernels")
local statistics = require("cg.np.statistics")
local unary = require("cg.np.unary")

local M = {}

---@param sizes cg.Array Absolute values.
---@param ord number
---@param axes integer[]
---@return any norms With the axes kept.
local function vector_norm(sizes, ord, axes)
  if ord == math.huge then return statistics.max(sizes, axes, true) end
  if ord == -math.huge then return statistics.min(sizes, axes, true) end
  if ord == 0 then return statistics.sum(kernels.booleans(sizes), axes, sizes.dtype, true) end
  local total = statistics.sum(arithmetic.power(sizes, ord), axes, nil, true)
  return ord == 2 and unary.sqrt(total) or arithmetic.power(total, 1 / ord)
end

---@param sizes cg.Array Absolute values.
---@param ord number|string
---@param axes integer[] Those of the rows and of the columns.
---@return cg.Array norms With the axes kept.
local function matrix_norm(sizes, ord, axes)
  api.one_of("ord, for a matrix", ord, { "fro", 1, -1, math.huge, -math.huge })
  if ord == "fro" then return vector_norm(sizes, 2, axes) end
  local summed = (ord == 1 or ord == -1) and 1 or 2
  local extreme = tonumber(ord) > 0 and statistics.max or statistics.min
  return extreme(statistics.sum(sizes, axes[summed], nil, true), axes[3 - summed], true)
end

---The length of a vector, or the norm of a matrix.
---
---    print(cg.np.linalg.norm({ 3, 4 })) --> 5
---@param x cg.ArrayLike
---@param ord? number|string Euclid's if left out. Any number for vectors; "fro", 1, -1, inf or -inf for matrices.
---@param axis? integer|integer[] One axis for vectors, two for matrices.
---@param keepdims? boolean
---@return any
function M.norm(x, ord, axis, keepdims)
  return kernels.on_floats(x, function(a)
    local axes, sizes = kernels.list(axis or kernels.range(a.ndim)), kernels.apply("Abs", { a })
    if (ord or axis) and #axes ~= 2 and (#axes ~= 1 or type(ord) == "string") then
      errors.raise("ValueError", "this norm is not defined over %d axes", #axes)
    end
    local norms = #axes == 2 and matrix_norm(sizes, ord or "fro", axes)
      or vector_norm(sizes, tonumber(ord) or 2, axes)
    return kernels.operand(keepdims and norms or statistics.sum(kernels.operand(norms), axes))
  end)
end

return M
