-- The variable scopes that a default name must avoid. They form a tree along the slashes of their names, so that
-- no step looks at all of them.
local class = require("cg.core.class")

---What lies directly inside one scope, by the last part of the name.
---@class cg.ScopeLevel
---@field opened table<string, boolean>
---@field numbers table<string, integer> For a default name, a number below which all are taken.
---@field inner table<string, cg.ScopeLevel>

---@class cg.OpenedScopes
---@field top cg.ScopeLevel
---@field changes { map: table, key: string, old: any }[] Those since the oldest mark.
---@field marks integer[] Lengths of `changes`.
---@overload fun(): cg.OpenedScopes
local OpenedScopes = class.new("OpenedScopes")

---@return cg.ScopeLevel
local function new_level() return { opened = {}, numbers = {}, inner = {} } end

function OpenedScopes:init()
  self.top, self.changes, self.marks = new_level(), {}, {}
end

---@param map table
---@param key string
---@param value any
function OpenedScopes:set(map, key, value)
  if self.marks[1] then table.insert(self.changes, { map = map, key = key, old = map[key] }) end
  map[key] = value
end

---@param name string
---@return cg.ScopeLevel level The one that holds the name.
---@return string last_part
function OpenedScopes:locate(name)
  local level, last = self.top, 1
  for part, after in name:gmatch("([^/]*)/()") do
    if not level.inner[part] then self:set(level.inner, part, new_level()) end
    level, last = level.inner[part], after
  end
  return level, name:sub(last)
end

---@param name string
function OpenedScopes:open(name)
  local level, part = self:locate(name)
  self:set(level.opened, part, true)
end

---Frees the names inside a scope.
---@param name string
function OpenedScopes:clear_inside(name)
  local level, part = self:locate(name)
  self:set(level.inner, part, nil)
end

---The first of `name`, `name_1`, `name_2`, ... that has not been opened.
---@param name string
---@return string
function OpenedScopes:unused(name)
  local level, part = self:locate(name)
  local number = level.numbers[part] or 0
  while level.opened[number == 0 and part or part .. "_" .. number] do
    number = number + 1
  end
  self:set(level.numbers, part, number)
  return number == 0 and name or name .. "_" .. number
end

---Notes the present state, for `restore`.
function OpenedScopes:mark() table.insert(self.marks, #self.changes) end

---Returns to the latest mark, and forgets it.
function OpenedScopes:restore()
  for _ = table.remove(self.marks) + 1, #self.changes do
    local change = table.remove(self.changes)
    change.map[change.key] = change.old
  end
end

return OpenedScopes
