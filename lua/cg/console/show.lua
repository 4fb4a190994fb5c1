-- Any value as text for a person. Tables look like Lua's constructors, with sorted keys, and are cut where they are
-- long or deep. Nothing here raises an error, and of a value's metamethods only __tostring is called.
local api = require("cg.core.api")
local array = require("cg.core.array")
local class = require("cg.core.class")
local escape = require("cg.console.escape")
local frames = require("cg.core.frames")
local keywords = require("cg.console.keywords")
local layout = require("cg.console.layout")
local text = require("cg.core.text")

local MOST_ITEMS, MOST_FIELDS, MOST_DEPTH, MOST_VALUES = 100, 50, 6, 1000
local LONGEST_STRING, LONGEST_INNER_STRING, LARGEST_INNER_ARRAY = 10000, 200, 100

---@class cg.console.Walk
---@field open table<table, boolean> The tables that enclose the value.
---@field left integer How many more values may be shown.

---@param value string
---@param longest integer
---@param render fun(text: string): string
---@return string
local function cut(value, longest, render)
  if #value <= longest then return render(value) end
  return ("%s... (%d bytes)"):format(
    render((value:sub(1, longest):gsub("[\192-\255][\128-\191]*$", ""))),
    #value
  )
end

---@param value any
---@return string
local function own_text(value)
  local converted, result = pcall(tostring, value)
  if converted and type(result) == "string" then return escape.text(result) end
  return ("<a %s whose __tostring fails>"):format(type(value))
end

---@param a cg.Array
---@param is_inner boolean
---@return string
local function array_text(a, is_inner)
  local about = ("shape=%s dtype=%s"):format(text.tuple(a.shape), a.dtype.name)
  if is_inner and a.size > LARGEST_INNER_ARRAY then return "<Array " .. about .. ">" end
  local values = own_text(a)
  local is_plain = is_inner or (a.size > 0 and not values:find("\n") and not values:find("...", 1, true))
  return is_plain and values or values .. "\n" .. about
end

---@param fn function
---@return string
local function function_text(fn)
  if api.labels[fn] then return ("<function %s>"):format(api.labels[fn]) end
  local info = debug.getinfo(fn, "S")
  if info.what ~= "Lua" or frames.is_library(info.source) then return "<function>" end
  info.currentline = info.linedefined
  return ("<function at %s>"):format(escape.text(frames.place(info)))
end

---Numbers come first, then strings, then the rest.
---@param a any
---@param b any
---@return boolean
local function comes_before(a, b)
  local RANKS = { number = 1, string = 2 }
  local rank_a, rank_b = RANKS[type(a)] or 3, RANKS[type(b)] or 3
  if rank_a ~= rank_b then return rank_a < rank_b end
  if rank_a == 3 then return own_text(a) < own_text(b) end
  return a < b
end

---@param value table
---@return integer count Of the items from 1 on.
---@return any[] keys The others, sorted.
local function keys_of(value)
  local count, keys = 0, {}
  while rawget(value, count + 1) ~= nil do
    count = count + 1
  end
  for key in next, value do
    if type(key) ~= "number" or key < 1 or key > count or key % 1 ~= 0 then table.insert(keys, key) end
  end
  pcall(table.sort, keys, comes_before) -- a __tostring need not give the same text twice
  return count, keys
end

---On one line if that fits. Otherwise a list of plain values fills its lines, and any other part has its own.
---@param parts string[]
---@param fills boolean
---@param width integer
---@return string
local function braced(parts, fills, width)
  local line = "{ " .. table.concat(parts, ", ") .. " }"
  if not line:find("\n") and layout.width(line) <= width then return line end
  local lines = {}
  for _, part in ipairs(parts) do
    local joined = fills and lines[1] and lines[#lines] .. " " .. part .. ","
    if joined and layout.width(joined) <= width then
      lines[#lines] = joined
    else
      table.insert(lines, "  " .. part:gsub("\n", "\n  ") .. ",")
    end
  end
  return "{\n" .. table.concat(lines, "\n") .. "\n}"
end

local describe

---@param key any
---@param value any
---@param depth integer
---@param width integer
---@param walk cg.console.Walk
---@return string
local function field_text(key, value, depth, width, walk)
  local is_name = type(key) == "string" and key:find("^[%a_][%w_]*$") and not keywords[key]
  local start = (is_name and key or "[" .. describe(key, MOST_DEPTH, width, walk) .. "]") .. " = "
  local shown = describe(value, depth, width - layout.width(start), walk)
  return start .. (array.is(value) and shown:gsub("\n", "\n" .. (" "):rep(layout.width(start))) or shown)
end

---@param value table
---@param depth integer
---@param width integer
---@param walk cg.console.Walk
---@return string
local function table_text(value, depth, width, walk)
  if next(value) == nil then return "{}" end
  if walk.open[value] then return "<cycle>" end
  if depth >= MOST_DEPTH or walk.left <= 0 then return "{...}" end
  walk.open[value] = true
  local count, keys = keys_of(value)
  local parts, fills = {}, not keys[1]
  for k = 1, count do
    if k > MOST_ITEMS or walk.left <= 0 then
      table.insert(parts, ("... %d more"):format(count - k + 1))
      break
    end
    local item = rawget(value, k)
    parts[k] = describe(item, depth + 1, width - 3, walk)
    fills = fills and type(item) ~= "table" and type(item) ~= "userdata"
  end
  for k, key in ipairs(keys) do
    if k > MOST_FIELDS or walk.left <= 0 then
      table.insert(parts, ("... %d more"):format(#keys - k + 1))
      break
    end
    table.insert(parts, field_text(key, rawget(value, key), depth + 1, width - 3, walk))
  end
  walk.open[value] = nil
  return braced(parts, fills, width)
end

---@param value any
---@param depth integer
---@param width integer
---@param walk cg.console.Walk
---@return string
function describe(value, depth, width, walk)
  walk.left = walk.left - 1
  if type(value) == "string" then
    return cut(value, depth > 0 and LONGEST_INNER_STRING or LONGEST_STRING, escape.quoted)
  end
  if array.is(value) then return array_text(value, depth > 0) end
  if type(value) == "function" then return function_text(value) end
  local metatable = debug.getmetatable(value) or {}
  if type(value) ~= "table" or rawget(metatable, "__tostring") then return own_text(value) end
  if class.is_class(value) then return ("<class %s>"):format(own_text(rawget(value, "__name"))) end
  local name = rawget(metatable, "__name")
  return (type(name) == "string" and name .. " " or "") .. table_text(value, depth, width, walk)
end

---@param value any
---@param width? integer The terminal's if left out.
---@return string
return function(value, width)
  return describe(value, 0, width or layout.size() - 1, { open = {}, left = MOST_VALUES })
end
