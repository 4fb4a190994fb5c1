-- Namespaces whose members load on first use, so that a script pays only for what it needs.
local api = require("cg.core.api")

local M = {}

---@param namespace table
---@param path string Such as "cg.nn".
---@param groups string[] Modules that each give a list of modules, whose members join when a name is first not found.
---@param parts? table<string, string|fun(): any> Members by name: a module, or what makes one.
---@return table namespace Its metatable's `__load_all` loads everything.
function M.extend(namespace, path, groups, parts)
  parts = parts or {}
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
    return rawget(namespace, name)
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
