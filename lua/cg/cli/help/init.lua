-- The text of `?NAME`, `help(value)` and `cglua doc NAME`.
local class = require("cg.core.class")
local entries = require("cg.cli.help.entries")
local errors = require("cg.core.errors")
local escape = require("cg.console.escape")
local layout = require("cg.console.layout")
local markdown = require("cg.cli.help.markdown")
local members = require("cg.cli.help.members")
local show = require("cg.console.show")
local sources = require("cg.core.sources")
local text = require("cg.core.text")

local M = {}

local MOST_OTHERS = 12

---@param value any
---@return string[] Sorted.
local function public_names(value)
  local set = {}
  for _, name in ipairs(members.names(value)) do
    set[escape.text(name)] = not name:find("^_") or nil
  end
  return text.sorted_keys(set)
end

---@param entry cg.help.Entry
---@param value? any An object that it describes.
---@return string
local function entry_text(entry, value)
  local blocks, subject = { markdown.entry(entry) }, members.resolve(entry.name)
  if entry.is_page then table.insert(blocks, markdown.names("Members:", public_names(subject))) end
  for _, ancestor in ipairs(class.is_class(subject) and entries.lineage(subject) or { entry }) do
    local names = {}
    for k, method in ipairs(ancestor.methods) do
      names[k] = entries.short_name(method)
    end
    local title = ancestor == entry and "Methods:" or ("Methods of %s:"):format(ancestor.name)
    if names[1] then table.insert(blocks, markdown.names(title, names)) end
  end
  if type(value) == "userdata" then table.insert(blocks, markdown.names("Methods:", public_names(value))) end
  return table.concat(blocks, "\n\n")
end

---A function that the reference lacks: its first line, the comment above that, and its place.
---@param fn function
---@return string
local function function_text(fn)
  local info = debug.getinfo(fn, "S")
  if info.what == "C" then
    return "A built-in function. Those of Lua are in its manual: https://www.lua.org/manual/5.1/"
  end
  local lines = sources.lines(info.source) or {}
  local first = info.linedefined
  while lines[first - 1] and lines[first - 1]:find("^%s*%-%-") do
    first = first - 1
  end
  local shown = lines[info.linedefined] and { unpack(lines, first, info.linedefined) } or {}
  table.insert(shown, ("A function, defined at %s:%d."):format(info.source:sub(2), info.linedefined))
  return escape.text(table.concat(shown, "\n"))
end

---@param value any
---@return string
function M.of_value(value)
  if type(value) == "nil" then
    errors.raise("TypeError", "there is no help on nil; ?NAME searches by name")
  end
  local subject = class.is_class(value) and value or members.class_of(value)
  local entry = entries.of(value) or entries.lineage(subject)[1]
  if entry then return entry_text(entry, value) end
  if type(value) == "function" then return function_text(value) end
  local names = type(value) == "table" and public_names(value) or {}
  if names[1] then return markdown.names("A table with:", names):sub(3) end
  return ("A %s: %s"):format(type(value), show(value))
end

---The entries whose names end in these parts.
---@param name string
---@return cg.help.Entry[]
local function ending_in(name)
  local found, ending = {}, "." .. name:gsub(":", ".")
  for _, entry in ipairs(entries.all()) do
    local long_name = entry.owner and entry.owner.name .. "." .. entries.short_name(entry) or entry.name
    if ("." .. long_name):sub(-#ending) == ending then table.insert(found, entry) end
  end
  return found
end

---@param found cg.help.Entry[]
---@param except? cg.help.Entry
---@return string
local function listed(found, except)
  local names = {}
  for _, entry in ipairs(found) do
    if entry ~= except then table.insert(names, entry.name) end
  end
  local more = #names > MOST_OTHERS and (" and %d more"):format(#names - MOST_OTHERS) or ""
  return table.concat(names, ", ", 1, math.min(#names, MOST_OTHERS)) .. more
end

---What to try instead: the same word elsewhere, a near one in the same place or anywhere, or names that contain it.
---@param name string
---@param scope? cg.repl.Scope
---@return string
local function advice(name, scope)
  local start, word = name:match("^(.-)([^.:]*)$")
  local holder = start ~= "" and members.resolve(start:sub(1, -2), scope) or nil
  local found = ending_in(word)
  local nearest, is_near = text.nearest(word, holder and public_names(holder) or {})
  if is_near and not found[1] then return ("; did you mean %s%s?"):format(start, nearest) end
  nearest, is_near = text.nearest(word, entries.add_short_names({}))
  found = is_near and ending_in(nearest --[[@as string]]) or {}
  if found[1] then return ("; did you mean %s?"):format(listed(found)) end
  for _, entry in ipairs(entries.all()) do
    if word ~= "" and entry.name:lower():find(word:lower(), 1, true) then table.insert(found, entry) end
  end
  return found[1] and ". These names contain it: " .. listed(found) or ""
end

---@param name string A path, such as "cg.nn.conv2d" or "sess:run", or its last parts.
---@param scope? cg.repl.Scope
---@return string
function M.of_name(name, scope)
  name = name:gsub("%(%)$", "")
  local value = members.resolve(name, scope)
  if type(value) == "nil" then
    name = name:gsub("^tf%.", "cg.")
    value = members.resolve("cg." .. name:gsub("^cg%.", ""))
  end
  local found, has_value = ending_in(name), type(value) ~= "nil"
  local entry = name:find("[.:]") and entries.named(name)
    or has_value and entries.of(value)
    or not has_value and found[1]
  if not entry and not has_value then
    errors.raise("NotFoundError", "the reference has no '%s'%s", escape.text(name), advice(name, scope))
  end
  local others = listed(found, entry or nil)
  local shown = entry and entry_text(entry) or M.of_value(value)
  return others == "" and shown or shown .. "\n\n" .. markdown.paragraph("See also: " .. others)
end

---The pages of the reference, each with its subject.
---@return string
function M.contents()
  local INDENT = 20
  local lines = {}
  for _, entry in ipairs(entries.all()) do
    local start = layout.padded(entry.name, INDENT)
    lines[#lines + 1] = entry.is_page
        and layout.wrapped(entry.text, markdown.width(), start, (" "):rep(INDENT))
      or nil
  end
  return table.concat(lines, "\n")
end

return M
