-- Looks inside values without running any of the user's code, and without changing a graph.
local array = require("cg.core.array")
local cg = require("cg")
local class = require("cg.core.class")
local native = require("cg.native")

local M = {}

local MOST_ANCESTORS = 50

---The class of an instance; nil for a class or a plain value.
---@param value any
---@return table?
function M.class_of(value)
  local metatable = debug.getmetatable(value)
  return metatable and type(rawget(metatable, "__name")) == "string" and metatable or nil
end

---The tables in which a value's members are: itself, then what it inherits from.
---@param value any
---@return table[]
local function holders(value)
  local found = { type(value) == "table" and value or nil }
  for _ = 1, MOST_ANCESTORS do
    local metatable = debug.getmetatable(value)
    if not metatable then break end
    if rawget(metatable, "__load_all") then metatable.__load_all() end
    local index = rawget(metatable, "__index")
    value = type(index) == "table" and index or M.class_of(value)
    if not value then break end
    table.insert(found, value)
  end
  return found
end

---@param value any
---@param key any
---@return any
function M.get(value, key)
  if array.is(value) then
    if key == "shape" or key == "dtype" or key == "size" or key == "ndim" then return value[key] end
    local is_method = type(key) == "string" and type(rawget(cg.np, key)) == "function"
    return is_method and select(2, pcall(native.shared.array_member, value, key)) or nil
  end
  for _, holder in ipairs(holders(value)) do
    if type(rawget(holder, key)) ~= "nil" then return rawget(holder, key) end
  end
  if key == "shape" and (class.is(value, "Tensor") or class.is(value, "Variable")) then return value.shape end
  return nil
end

---The names of the members; some may come twice.
---@param value any
---@return string[]
function M.names(value)
  local names, is_instance = {}, M.class_of(value) ~= nil
  for _, holder in ipairs(holders(array.is(value) and cg.np or value)) do
    for name in next, holder do
      local is_absent = array.is(value) and type(M.get(value, name)) ~= "function"
      local is_for_classes = is_instance and (name == "init" or name == "extend") and class.is_class(holder)
      if type(name) == "string" and not is_absent and not is_for_classes then table.insert(names, name) end
    end
  end
  return names
end

---The value at a path such as `cg.nn.conv2d`, `sess:run` or `layers[1].kernel`; nil if there is none.
---@param path string
---@param scope? cg.repl.Scope Without it, `cg` is the only name.
---@return any
function M.resolve(path, scope)
  local root, rest = path:match("^([^.:[]*)(.*)")
  local value = scope and scope:get(root)
  if root == "cg" and not value then value = cg end
  while rest ~= "" and type(value) ~= "nil" do
    local key, after = rest:match("^[.:]([^.:[]+)(.*)")
    if not key then
      key, after = rest:match("^%[(.-)%](.*)")
      key = key and (tonumber(key) or key:match("^[\"'](.*)[\"']$"))
    end
    if not key then return nil end
    value, rest = M.get(value, key), after
  end
  return value
end

return M
