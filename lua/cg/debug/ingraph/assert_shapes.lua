-- An assertion about the shapes of several tensors, whose sizes may have names.
local None = require("cg.core.none")
local build = require("cg.core.build")
local class = require("cg.core.class")
local conditions = require("cg.debug.ingraph.conditions")
local constants = require("cg.ops.constants")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local reduce = require("cg.ops.reduce")
local text = require("cg.core.text")

local M = {}

---@class cg.ShapeRule
---@field x cg.Tensor
---@field sizes (integer|string|false)[] Of the last axes: a number, a name, or false for any.
---@field is_open boolean More axes may come before those.
---@field claim string

---@param shape any
---@return any[]
local function entries_of(shape)
  if class.is(shape, "TensorShape") then return shape:as_list() end
  if build.is_list(shape) then return shape end
  if type(shape) ~= "string" then
    errors.raise("TypeError", "a shape must be a list or a string, not %s", text.describe(shape))
  end
  local letters = {}
  for letter in shape:gsub("^%.%.%.", "*"):gmatch(".[\128-\191]*") do
    table.insert(letters, letter)
  end
  return letters
end

---@param x cg.TensorLike
---@param shape any
---@return cg.ShapeRule
local function rule_of(x, shape)
  local entries, shown = entries_of(shape), {}
  local rule = { x = build.tensor(x), sizes = {}, is_open = false }
  for k = 1, build.length(entries) do
    local entry = tonumber(entries[k]) or entries[k]
    if entry == "..." or entry == "*" then
      if k > 1 then errors.raise("ValueError", "'%s' can only come first in a shape", entry) end
      rule.is_open, shown[k] = true, "..."
    elseif entry == nil or entry == None or entry == "." or entry == -1 then
      rule.sizes[#rule.sizes + 1], shown[k] = false, "?"
    elseif type(entry) == "string" or (type(entry) == "number" and entry >= 0 and entry % 1 == 0) then
      rule.sizes[#rule.sizes + 1], shown[k] = entry, entry
    else
      errors.raise(
        "TypeError",
        "a size must be a whole number, a name or cg.None, not %s",
        text.describe(entry)
      )
    end
  end
  if #shown == 0 then rule.sizes[1] = 1 end
  rule.claim = ("Tensor %s must have shape (%s)"):format(rule.x.name, table.concat(shown, ", "))
  return rule
end

---@param shapes any
---@return cg.ShapeRule[]
local function rules_of(shapes)
  local FORM = '\'shapes\' must be a list of pairs, such as { { x, { "N", 3 } }, { y, { "N" } } }'
  if not build.is_list(shapes) then errors.raise("TypeError", FORM) end
  local listed, rules = {}, {}
  for key, value in pairs(shapes) do
    local pair = build.is_tensor(key) and { key, value } or value
    if not (build.is_tensor(key) or type(key) == "number" and build.is_list(pair) and pair[1] ~= nil) then
      errors.raise("TypeError", FORM)
    end
    table.insert(listed, { order = type(key) == "number" and key or key.op._order, pair = pair })
  end
  table.sort(listed, function(a, b) return a.order < b.order end)
  for _, item in ipairs(listed) do
    local x, shape = item.pair[1], item.pair[2]
    rules[#rules + 1] = shape ~= None and rule_of(x, shape) or nil
  end
  return rules
end

---A scalar counts as a vector of one element.
---@param rule cg.ShapeRule
---@return boolean|cg.Tensor fits
---@return (integer|cg.Tensor)[] sizes Of the axes that the rule describes.
local function measure(rule)
  local dims, count, sizes = rule.x:_dims(), #rule.sizes, {}
  local padded
  for k = 1, count do
    local size = dims and (dims[#dims - count + k] or 1) ---@type any
    if not size or size < 0 then
      local ones = padded or constants.ones({ count }, dtypes.int32)
      padded = padded or build.op("ConcatV2", { { ones, build.op("Shape", { rule.x }) }, 0 })
      size = padded:slice(k - count - 1)
    end
    sizes[k] = size
  end
  if dims then return math.max(#dims, 1) == count or (rule.is_open and #dims >= count), sizes end
  local rank = build.op("Maximum", { build.op("Rank", { rule.x }), 1 })
  return build.op(rule.is_open and "GreaterEqual" or "Equal", { rank, count }), sizes
end

---An Operation that fails unless each tensor has its shape. Sizes with one name must be equal. What the static shapes
---tell is a ValueError now. A scalar and a vector of one element count as the same.
---
---    local x, y = cg.placeholder(cg.float32, { cg.None, 3 }), cg.placeholder(cg.int32)
---    local check = cg.assert_shapes({ { x, { "N", 3 } }, { y, { "N" } } })
---    print(cg.Session():run(check, { [x] = { { 1, 2, 3 } }, [y] = { 7 } })) --> true
---@param shapes cg.Nest Pairs of a tensor and its sizes: numbers, names, cg.None for any, and first perhaps "..." for any leading axes. A string such as "NHWC" has a size for each letter.
---@param data? any[] Tensors and strings for a run to show, instead of the shapes.
---@param summarize? integer How many elements of each to show.
---@param message? string Is shown first.
---@param name? string
---@return cg.Operation
function M.assert_shapes(shapes, data, summarize, message, name)
  local first = build.is_list(shapes) and next(shapes) or nil
  return build.scope(name or "assert_shapes", { first, shapes, data }, function()
    local late, parts = {}, {}
    local named = {} ---@type table<string, { size: integer|cg.Tensor, source: string }>
    for _, rule in ipairs(rules_of(shapes)) do
      local function require_that(holds, note)
        if holds == false then
          conditions.refuse(
            "ValueError",
            message,
            "%s%s.  Received shape %s",
            rule.claim,
            note or "",
            rule.x.shape
          )
        end
        late[#late + 1] = holds ~= true and holds or nil
      end
      local fits, sizes = measure(rule)
      require_that(fits)
      for k, wanted in ipairs(rule.sizes) do
        local size, earlier, note = sizes[k], named[wanted], nil
        if type(wanted) == "string" then
          local is_better = not earlier or (type(size) == "number" and type(earlier.size) ~= "number")
          named[wanted] = is_better and { size = size, source = rule.x.name } or earlier
          note = earlier and (", where %s is %s as in %s"):format(wanted, earlier.size, earlier.source)
        end
        local other = earlier and earlier.size or type(wanted) == "number" and wanted
        if type(size) == "number" and type(other) == "number" then
          require_that(size == other, note)
        elseif other then
          require_that(build.op("Equal", { size, other }))
        end
      end
      table.move({ rule.claim .. ", and has", build.op("Shape", { rule.x }) }, 1, 2, #parts + 1, parts)
    end
    if not late[1] then return conditions.decided() end
    return conditions.assert_showing(reduce.reduce_all(build.tensor(late)), parts, data, summarize, message)
  end)
end

return M
