-- The entries of the API reference. scripts/embed.lua puts its pages into the program, as the module cg.reference.
local api = require("cg.core.api")
local cg = require("cg")
local class = require("cg.core.class")
local members = require("cg.cli.help.members")

local M = {}

---@class cg.help.Entry
---@field name string Such as "cg.nn", "cg.nn.conv2d", "Array" or "Session:run".
---@field text string Markdown, without the heading.
---@field methods cg.help.Entry[]
---@field owner? cg.help.Entry The class of a method.
---@field is_page? boolean

---@type cg.help.Entry[], table<string, cg.help.Entry>
local list, by_name

---@param page string
local function add_page(page)
  local owner
  for level, name, text in page:gsub("\n#", "\0#"):gmatch("%z(#+) ([^\n]*)(%Z*)") do
    if not name:find(" ") then -- as have the lists of values and of other names
      local entry = { name = name, text = text, methods = {}, is_page = level == "#" }
      if level == "###" then
        entry.owner = owner
        table.insert(owner.methods, entry)
      else
        owner = entry
      end
      by_name[name] = by_name[name] or entry
      table.insert(list, entry)
    end
  end
end

---In the order of the reference.
---@return cg.help.Entry[]
function M.all()
  if not list then
    list, by_name = {}, {}
    for _, page in ipairs(require("cg.reference").pages) do
      add_page(page)
    end
  end
  return list
end

---@param name string
---@return cg.help.Entry?
function M.named(name) return M.all() and by_name[name] end

---@param entry cg.help.Entry
---@return string
function M.short_name(entry) return entry.name:match("[^.:]*$") end

---@type table<any, cg.help.Entry>
local by_value

---@return table<any, cg.help.Entry>
local function index_values()
  local index, an_array = {}, cg.array({ 0 })
  local function add(value, entry)
    if type(value) == "function" or type(value) == "table" then index[value] = index[value] or entry end
  end
  for _, entry in ipairs(M.all()) do
    local path = entry.owner and entry.owner.name .. "." .. M.short_name(entry) or entry.name
    local value = members.resolve(path)
    add(value, entry)
    add(api.unwrapped(value), entry)
    if path:find("^cg%.np%.[%w_]+$") then add(members.get(an_array, M.short_name(entry)), entry) end
  end
  return index
end

---The entry of a function, class or namespace of the library.
---@param value any
---@return cg.help.Entry?
function M.of(value)
  by_value = by_value or index_values()
  if type(value) == "table" then
    return by_value[value] or class.is_class(value) and M.named(rawget(value, "__name")) or nil
  end
  if type(value) ~= "function" then return nil end
  local info = debug.getinfo(api.unwrapped(value), "S")
  local declared_as = require("cg.reference").methods[info.source .. ":" .. info.linedefined]
  return by_value[value] or by_value[api.unwrapped(value)] or declared_as and M.named(declared_as)
end

---The entries of a class and of its ancestors, nearest first.
---@param subject? table
---@return cg.help.Entry[]
function M.lineage(subject)
  local found = {}
  while type(subject) == "table" do
    found[#found + 1], subject = M.of(subject), rawget(subject, "__parent")
  end
  return found
end

---Adds the documented fields of a class, some of which exist only when they are asked for.
---@param subject? table
---@param names string[]
---@return string[] names
function M.add_fields(subject, names)
  for _, entry in ipairs(M.lineage(subject)) do
    for name in (entry.text:match("\nFields:\n(.*)") or ""):gmatch("\n%- `([%w_]+)`") do
      table.insert(names, name)
    end
  end
  return names
end

---@param names string[]
---@return string[] names
function M.add_short_names(names)
  for _, entry in ipairs(M.all()) do
    table.insert(names, M.short_name(entry))
  end
  return names
end

return M
