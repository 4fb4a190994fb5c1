-- The arguments of `x:slice(...)`, as the inputs and masks of a StridedSlice. Tensors and Arrays share it.
local None = require("cg.core.none")
local api = require("cg.core.api")
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local text = require("cg.core.text")

local M = {}

---@class cg.SliceSpec
---@field begin any[]
---@field finish any[]
---@field strides any[]
---@field masks table<string, integer>

---@param range string Such as "1:4", "::2" or "-1".
---@return any entry A number, or a table with `from`, `to` and `step`.
local function parse_range(range)
  local parts = {}
  for part in (range:gsub("%s", "") .. ":"):gmatch("([^:]*):") do
    if #parts == 3 or not (part:find("^[-+]?%d+$") or (part == "" and range:find(":"))) then
      local advice = range:find(",") and "give each axis as an argument of its own"
        or 'write it like "1:4", "::2" or "..."'
      errors.raise("ValueError", "%s is not a slice; %s", text.describe(range), advice)
    end
    table.insert(parts, tonumber(part) or None)
  end
  return #parts == 1 and parts[1] or { from = parts[1], to = parts[2], step = parts[3] }
end

---@param entry any
---@return boolean
local function is_index(entry)
  if type(entry) == "number" then return true end
  if not (class.is(entry, "Tensor") or class.is(entry, "Variable") or class.is(entry, "Array")) then
    return false
  end
  return #entry.shape == 0
end

---@param range table
local function check_range(range)
  if not api.is_options(range) then
    errors.raise(
      "TypeError",
      "slice takes a number, a string or { from, to, step } for each axis, not %s. To pick by a list of "
        .. "indices, use a:take(indices, axis) for an Array or cg.gather(x, indices, { axis = axis }) for a Tensor",
      text.describe(range)
    )
  end
  for _, key in ipairs(text.sorted_keys(range)) do
    api.one_of("a key of a slice", key, { "from", "to", "step" })
  end
end

---For a name that a Tensor or Array lacks: refuses one like "1:3", and otherwise gives nil.
---@param key string
---@return nil
function M.refuse_in_brackets(key)
  if not key:find(":", 1, true) then return nil end
  errors.raise(
    "TypeError",
    "square brackets take one whole number. For a slice, which counts from 0, write x:slice(%q)",
    key
  )
end

---@param ... any One argument for each axis.
---@return cg.SliceSpec
function M.parse(...)
  local masks = { begin_mask = 0, end_mask = 0, ellipsis_mask = 0, new_axis_mask = 0, shrink_axis_mask = 0 }
  local spec = { begin = {}, finish = {}, strides = {}, masks = masks }
  for k = 1, select("#", ...) do
    local entry, bit = select(k, ...), 2 ^ (k - 1)
    local from, to, step = 0, 0, 1
    if type(entry) == "string" and entry ~= "..." then entry = parse_range(entry) end
    if entry == "..." then
      masks.ellipsis_mask = masks.ellipsis_mask + bit
    elseif entry == None then
      masks.new_axis_mask = masks.new_axis_mask + bit
    elseif is_index(entry) then
      masks.shrink_axis_mask = masks.shrink_axis_mask + bit
      from, to = entry, entry + 1
    else
      check_range(entry)
      if entry.from and entry.from ~= None then
        from = entry.from
      else
        masks.begin_mask = masks.begin_mask + bit
      end
      if entry.to and entry.to ~= None then
        to = entry.to
      else
        masks.end_mask = masks.end_mask + bit
      end
      if entry.step and entry.step ~= None then step = entry.step end
    end
    spec.begin[k], spec.finish[k], spec.strides[k] = from, to, step
  end
  return spec
end

return M
