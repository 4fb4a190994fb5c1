-- Joining several Arrays into one.
local array = require("cg.core.array")
local build = require("cg.core.build")
local errors = require("cg.core.errors")
local kernels = require("cg.np.kernels")
local shapes = require("cg.np.shapes")
local text = require("cg.core.text")

local M = {}

local MOST_MEMBERS = 2 ^ 24

---The members of a list, or the rows of an Array, as Arrays of one type.
---@param arrays any
---@param prepare? fun(a: cg.Array): cg.Array
---@return cg.Array[]
local function members(arrays, prepare)
  if not (array.is(arrays) or build.is_list(arrays)) then
    errors.raise("TypeError", "the Arrays to join must be in a list, not %s", text.describe(arrays))
  end
  if #arrays == 0 then errors.raise("ValueError", "at least one Array is needed to join") end
  if #arrays > MOST_MEMBERS then
    errors.raise("ValueError", "at most %d Arrays can be joined, not %d", MOST_MEMBERS, #arrays)
  end
  local parts, all_numbers = {}, true
  for k = 1, #arrays do
    parts[k] = array.is(arrays) and kernels.gather(arrays --[[@as cg.Array]], k - 1, 0) or arrays[k]
    all_numbers = all_numbers and type(parts[k]) == "number"
  end
  if all_numbers then parts[1] = array.new(parts[1]) end
  parts = kernels.promote_all(parts)
  for k, part in ipairs(parts) do
    parts[k] = prepare and prepare(part) or part
  end
  return parts
end

---@param parts cg.Array[]
---@param axis integer
---@return cg.Array
local function joined(parts, axis)
  axis = kernels.axis(parts[1], axis)
  if #parts == 1 then return array.new(parts[1]) end
  table.insert(parts, kernels.integers(axis))
  return kernels.apply("ConcatV2", parts)
end

---Joins Arrays along an axis that they have.
---
---    print(cg.np.concatenate({ { 1, 2 }, { 3 } })) --> [1. 2. 3.]
---@param arrays cg.ArrayLike A list of them.
---@param axis? integer|cg.None 0 if left out; with cg.None they count as flat.
---@return cg.Array
function M.concatenate(arrays, axis)
  if type(axis) == "number" then return joined(members(arrays), axis) end
  return joined(members(arrays, axis and kernels.flat), 0)
end

---Joins Arrays of one shape along a new axis.
---@param arrays cg.ArrayLike A list of them.
---@param axis? integer 0 if left out.
---@return cg.Array
function M.stack(arrays, axis) return kernels.apply("Pack", members(arrays), { axis = axis }) end

---Joins Arrays side by side; vectors, end to end.
---@param tup cg.ArrayLike A list of them.
---@return cg.Array
function M.hstack(tup)
  local parts = members(tup, shapes.atleast_1d)
  return joined(parts, parts[1].ndim == 1 and 0 or 1)
end

---Joins Arrays one below the other; a vector is a row.
---@param tup cg.ArrayLike A list of them.
---@return cg.Array
function M.vstack(tup) return joined(members(tup, shapes.atleast_2d), 0) end

---Joins Arrays along the third axis, as the channels of an image.
---@param tup cg.ArrayLike A list of them.
---@return cg.Array
function M.dstack(tup)
  return joined(
    members(tup, function(a) return a.ndim < 3 and shapes.expand_dims(shapes.atleast_2d(a), 2) or a end),
    2
  )
end

---Joins Arrays side by side; a vector is a column.
---@param tup cg.ArrayLike A list of them.
---@return cg.Array
function M.column_stack(tup)
  return joined(members(tup, function(a) return a.ndim < 2 and kernels.view(a, { a.size, 1 }) or a end), 1)
end

---A copy with more values at its end.
---@param arr cg.ArrayLike
---@param values cg.ArrayLike
---@param axis? integer Without it, both count as flat.
---@return cg.Array
function M.append(arr, values, axis)
  return joined(members({ arr, values }, not axis and kernels.flat or nil), axis or 0)
end

return M
