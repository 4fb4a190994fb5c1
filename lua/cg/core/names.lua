-- The names of a graph's nodes and scopes: one table of used names, and the current scope.
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local native = require("cg.native")

---@class cg.Names
---@field scope string Empty, or ends with a slash.
---@field uses table<string, integer>
---@overload fun(): cg.Names
local Names = class.new("Names")

function Names:init()
  self.scope, self.uses = "", {}
end

---@param name string
---@param is_nested boolean
local function check(name, is_nested)
  if name:find("^%w[%w_/]*$") then return end
  local first = is_nested and "^[%w_.\\/>\128-\255-]" or "^[%w.\128-\255]"
  if name:find(first) and not name:find("[^%w_.\\/>\128-\255-]") and native.is_utf8(name) then return end
  errors.raise(
    "ValueError",
    "%q is not a valid name. Use letters, digits and _ . - /, and outside a scope start with a letter, digit or dot",
    name
  )
end

Names._check = check

---Takes `full_name`, or else the first free one of `full_name_1`, `full_name_2`, ...
---@param full_name string
---@param only_look? boolean Leaves the name free.
---@return string
function Names:unique(full_name, only_look)
  local uses, name = self.uses, full_name
  local count = uses[full_name] or 0
  while uses[name] do
    name = full_name .. "_" .. count
    count = count + 1
  end
  if not only_look then
    uses[name], uses[full_name] = 1, math.max(count, 1)
  end
  return name
end

---The full name for a node or scope called `name` in the current scope. With a trailing slash, a name is taken
---as it is: absolute, and not made unique.
---@param name string
---@return string
function Names:resolve(name)
  local is_absolute = name:sub(-1) == "/"
  check(name, self.scope ~= "" and not is_absolute)
  if not is_absolute then return self:unique(self.scope .. name) end
  name = name:sub(1, -2)
  self.uses[name] = self.uses[name] or 1
  return name
end

return Names
