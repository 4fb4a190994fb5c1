-- Classes. A class is its instances' metatable; calling it makes an instance and runs `init` on that.
local errors = require("cg.core.errors")

local M = {}

---@param class table
---@param ... any
---@return table
local function construct(class, ...)
  local object = setmetatable({}, class)
  object:init(...)
  return object
end

---@param name string
---@param parent? any
---@return any
function M.new(name, parent)
  local class = {}
  for key, value in pairs(parent or {}) do
    if key:find("^__") then class[key] = value end -- Lua does not look for metamethods in a parent
  end
  class.__name, class.__parent, class.__index = name, parent, class
  return setmetatable(class, { __index = parent, __call = construct })
end

---The `extend` method of the classes that users may build on.
---@param parent table
---@param name? string
---@return table
function M.extend(parent, name)
  if type(parent) ~= "table" or not rawget(parent, "__name") then
    errors.raise("TypeError", "extend is a method of the class: write Class:extend(name), with a colon")
  end
  return M.new(type(name) == "string" and name or parent.__name, parent)
end

---Whether the value is an instance of the class of this name, or of a subclass. Going by name keeps objects
---usable after the modules are reloaded.
---@param value any
---@param name string
---@return boolean
function M.is(value, name)
  local class = getmetatable(value)
  while type(class) == "table" do
    if rawget(class, "__name") == name then return true end
    class = rawget(class, "__parent")
  end
  return false
end

---A function, or an object that can be called like one.
---@alias cg.Callable function|table

---@param value any
---@return boolean
function M.is_callable(value)
  local metatable = getmetatable(value)
  return type(value) == "function" or (type(metatable) == "table" and rawget(metatable, "__call") ~= nil)
end

---Whether the value is a class, rather than an instance of one.
---@param value any
---@return boolean
function M.is_class(value) return type(value) == "table" and rawget(value, "__name") ~= nil end

return M
