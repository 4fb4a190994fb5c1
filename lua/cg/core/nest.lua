-- Nestings of lists and maps, whose leaves are anything else.
local build = require("cg.core.build")
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local text = require("cg.core.text")

local M = {}

---A value, or any nesting of lists and maps of values.
---@alias cg.Nest any

---The same, for a parameter that may also be given by name.
---@alias cg.Components any

local DEEPEST, MOST_REPEATS = 64, 2 ^ 26

---@param a any
---@param b any
---@return boolean
local function key_order(a, b)
  if type(a) ~= type(b) then return type(a) < type(b) end
  if type(a) == "number" or type(a) == "string" then return a < b end
  return tostring(a) < tostring(b)
end

---The keys of a list or map, in a fixed order. A hole in a list is an error: it is usually a misspelt name.
---@param branch table
---@return any[]
local function keys_of(branch)
  local keys, in_order = {}, true
  for key in pairs(branch) do
    keys[#keys + 1] = key
    in_order = in_order and key == #keys
  end
  if in_order then return keys end
  table.sort(keys, key_order)
  if
    type(keys[#keys]) == "number"
    and keys[1] >= 1
    and keys[#keys] > #keys
    and keys[#keys] <= 2 * #keys + 1
  then
    local position = 1
    while branch[position] ~= nil do
      position = position + 1
    end
    errors.raise("TypeError", "element %d of the list is nil", position)
  end
  return keys
end

M.keys = keys_of

local function refuse_depth()
  errors.raise("ValueError", "the tables are nested too deep, or contain themselves")
end

---@class cg.nest.Measured
---@field sizes table<table, integer[]> The parts and height of each inner table met so far.
---@field repeats integer The parts of those that were met again.

---One table may stand in many places, so a few tables can have more parts than any walk could visit.
---@param branch table
---@param depth integer
---@param measured? cg.nest.Measured
---@return integer parts The tables and leaves inside it, counted at each of their places.
---@return integer height
local function measure(branch, depth, measured)
  if depth > DEEPEST then refuse_depth() end
  local parts, height = 0, 0
  for _, part in pairs(branch) do
    parts = parts + 1
    if build.is_list(part) then
      measured = measured or { sizes = {}, repeats = 0 }
      local size = measured.sizes[part]
      measured.repeats = measured.repeats + (size and size[1] or 0)
      size = size or { measure(part, depth + 1, measured) }
      measured.sizes[part], parts, height = size, parts + size[1], math.max(height, size[2] + 1)
    end
  end
  if depth + height > DEEPEST then refuse_depth() end
  if measured and measured.repeats > MOST_REPEATS then
    errors.raise(
      "ValueError",
      "the same tables stand in so many places that they repeat more than 2^26 parts; for data, use an Array"
    )
  end
  return parts, height
end

---Refuses a nesting that is too deep or too large to walk.
---@param value cg.Nest
function M.check_size(value)
  if build.is_list(value) then measure(value, 0) end
end

---@param value cg.Nest
---@param fn fun(leaf: any): any
---@return cg.Nest
local function map(value, fn)
  if not build.is_list(value) then return fn(value) end
  local mapped = {}
  for _, key in ipairs(keys_of(value)) do
    mapped[key] = map(value[key], fn)
  end
  return setmetatable(mapped, getmetatable(value))
end

---The same nesting, with each leaf replaced by `fn(leaf)`. Leaves are visited in a fixed order.
---@param value cg.Nest
---@param fn fun(leaf: any): any
---@return cg.Nest
function M.map(value, fn)
  M.check_size(value)
  return map(value, fn)
end

---@param value cg.Nest
---@return any[]
function M.flatten(value)
  local leaves = {}
  M.map(value, function(leaf) leaves[#leaves + 1] = leaf end)
  return leaves
end

---The nesting of `structure`, filled with the leaves.
---@param structure cg.Nest One whose size has been checked, as `flatten` does.
---@param leaves any[]
---@return cg.Nest
function M.pack(structure, leaves)
  local count = 0
  return map(structure, function()
    count = count + 1
    return leaves[count]
  end)
end

---A nesting of Tensors and TensorArrays. A nested list of plain values is one tensor.
---@param value cg.Nest
---@param name string For the constants.
---@param dtype? cg.DType For plain numbers.
---@return cg.Nest
function M.tensors(value, name, dtype)
  local function convert(part)
    if class.is(part, "TensorArray") then return part end
    local is_number = type(M.flatten(part)[1]) == "number"
    return build.tensor(
      part,
      is_number and dtype and (dtype.is_floating or dtype.is_integer) and dtype or nil,
      name
    )
  end
  for _, leaf in ipairs(M.flatten(value)) do
    if getmetatable(leaf) and type(leaf) ~= "string" then return M.map(value, convert) end
  end
  return convert(value)
end

---@param value cg.Nest
---@return string
local function outline(value)
  if not build.is_list(value) then return "*" end
  local parts = {}
  for k, key in ipairs(keys_of(value)) do
    parts[k] = (key == k and "" or tostring(key) .. " = ") .. outline(value[key])
  end
  return "{" .. table.concat(parts, ", ") .. "}"
end

---The nesting without its leaves, such as "{*, {c = *, h = *}}".
---@param value cg.Nest
---@return string
function M.outline(value)
  M.check_size(value)
  return outline(value)
end

---@param a cg.Nest
---@param b cg.Nest
---@return boolean
function M.same_structure(a, b) return M.outline(a) == M.outline(b) end

---Calls `fn(leaf, part)` for each leaf of `structure`, with the part of `value` at the same place.
---@param structure cg.Nest
---@param value any
---@param fn fun(leaf: any, part: any)
function M.each_pair(structure, value, fn)
  M.check_size(structure)
  local function visit(branch, part)
    if not build.is_list(branch) then return fn(branch, part) end
    local keys = keys_of(branch)
    if not (build.is_list(part) and #keys_of(part) == #keys) then
      errors.raise(
        "ValueError",
        "the nestings differ: %d parts are needed, but got %s",
        #keys,
        text.describe(part)
      )
    end
    for _, key in ipairs(keys) do
      visit(branch[key], part[key])
    end
  end
  visit(structure, value)
end

return M
