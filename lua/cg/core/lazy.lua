-- Namespaces whose members load on first use, so that a script pays only for what it needs.
local api = require("cg.core.api")
local errors = require("cg.core.errors")
local sources = require("cg.core.sources")
local text = require("cg.core.text")
local warnings = require("cg.core.warnings")

local M = {}

---A misspelt name is nil, which an optional parameter takes without a word, as in `activation = cg.nn.Relu`.
---@param namespace table
---@param path string
---@param name string
local function check_spelling(namespace, path, name)
  local place = errors.user_line()
  local passed = "[=,]%s*[%w_.]*" .. path:match("[%w_]+$") .. "%." .. name .. "%s*[,)}]"
  if not (name:find("^%a[%w_]+$") and (sources.at(place) or ""):find(passed)) then return end
  local nearest, is_near = text.nearest(name, text.sorted_keys(namespace))
  if not is_near then return end
  local problem = ("%s.%s does not exist, so it is nil, as if it had been left out"):format(path, name)
  warnings._warn("misspelt_name", { place }, problem, ("Did you mean %s.%s?"):format(path, nearest))
end

---@param namespace table
---@param path string Such as "cg.nn".
---@param groups string[] Modules that each give a list of modules, whose members join when a name is first not found.
---@param parts? table<string, string|fun(): any> Members by name: a module, or what makes one.
---@return table namespace Its metatable's `__load_all` loads everything.
function M.extend(namespace, path, groups, parts)
  parts = parts or {}
  local missed = {}
  local function load_groups()
    for _, group in ipairs(groups) do
      for name, member in pairs(api.namespace(path, require(group))) do
        if rawget(namespace, name) == nil then namespace[name] = member end
      end
    end
    groups = {}
  end
  local function find(_, name)
    local part = parts[name]
    if part then
      namespace[name] = type(part) == "string" and require(part) or part()
    else
      load_groups()
    end
    local member = rawget(namespace, name)
    if member == nil and type(name) == "string" and not missed[name] then
      missed[name] = true
      check_spelling(namespace, path, name)
    end
    return member
  end
  local function load_all()
    load_groups()
    for name in pairs(parts) do
      local inner = getmetatable(namespace[name])
      if inner and inner.__load_all then inner.__load_all() end
    end
  end
  return setmetatable(namespace, { __index = find, __load_all = load_all })
end

return M
