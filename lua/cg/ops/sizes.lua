-- Sizes for composed ops: a number where the graph knows it, and otherwise an int32 Tensor. Both take +, - and *,
-- and a list of them is a shape whose known sizes reach the static shape of a result.
local build = require("cg.core.build")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")

local M = {}

---@alias cg.Size any

---The sizes of a tensor's axes.
---@param x cg.Tensor
---@param rank? integer What its rank must be; without this, that must be known.
---@return cg.Size[]
function M.of(x, rank)
  local dims, sizes, shape = x:_dims(), {}, {}
  if not dims and not rank then errors.raise("ValueError", "the rank of %s must be known", x) end
  if dims and rank and #dims ~= rank then errors.raise("ValueError", "%s must have rank %d", x, rank) end
  for axis = 1, rank or #dims do
    local size = dims and dims[axis] or -1
    if size < 0 and not shape[1] then
      shape = build.node("Unpack", { build.op("Shape", { x }) }, { num = rank or #dims }).outputs
    end
    sizes[axis] = size < 0 and shape[axis] or size
  end
  return sizes
end

---The elements of an integer tensor, in order.
---@param x cg.Tensor
---@param count integer
---@return cg.Size[]
function M.listed(x, count)
  if not x.dtype.is_integer then errors.raise("TypeError", "%s must hold integers", x) end
  local flat = build.op("Cast", { build.op("Reshape", { x, { count } }) }, { DstT = dtypes.int32 })
  local known = flat:_value()
  return known and known:totable() or build.node("Unpack", { flat }, { num = count }).outputs
end

---@param sizes cg.Size[]
---@return cg.Size
function M.product(sizes)
  local product = sizes[1] or 1
  for k = 2, #sizes do
    product = product * sizes[k]
  end
  return product
end

---Rounded down.
---@param size cg.Size
---@param divisor cg.Size
---@return cg.Size
function M.quotient(size, divisor)
  if type(size) == "number" and type(divisor) == "number" then return math.floor(size / divisor) end
  return build.op("FloorDiv", { size, divisor })
end

---@param size cg.Size
---@param least cg.Size
---@return cg.Size
function M.at_least(size, least)
  if type(size) == "number" and type(least) == "number" then return math.max(size, least) end
  return build.op("Maximum", { size, least })
end

---0, 1, ..., size - 1.
---@param size cg.Size
---@return cg.Tensor
function M.range(size) return build.op("Range", { 0, build.indices(size), 1 }) end

return M
