-- What a student's code runs in during one task: globals, standard libraries and modules of its own. So it works as it
-- does in a script, and what it replaces reaches neither the checks nor the next task.
local errors = require("cg.core.errors")
local flags = require("cg.system.flags")

local M = {}

local LIBRARIES = { "bit", "coroutine", "io", "math", "os", "string", "table" }

---@param original table
---@return table
local function copy_of(original)
  local copy = {}
  for key, value in pairs(original) do
    copy[key] = value
  end
  return copy
end

---Makes files load into `globals`. A module that is loaded already, such as one of the spec's, is shared.
---@param globals table
---@param folder string Has the student's modules. It is empty, or ends with a slash.
local function add_loaders(globals, folder)
  local modules = {}
  function globals.loadfile(path, mode, environment) return loadfile(path, mode, environment or globals) end
  function globals.dofile(path)
    local chunk, problem = loadfile(path, "bt", globals)
    return (chunk or error(problem, 2))()
  end
  function globals.require(name)
    if modules[name] ~= nil then return modules[name] end
    local is_shared = type(name) ~= "string" or package.loaded[name] or (name .. "."):find("^cg%.")
    local path = not is_shared and package.searchpath(name, ("%s?.lua;%s?/init.lua"):format(folder, folder))
    if not path then return require(name) end
    local chunk, problem = loadfile(path, "t", globals)
    local module = (chunk or error(problem, 0))(name)
    modules[name] = module == nil or module
    return modules[name]
  end
end

---Calls `body` with the globals.
---@param folder string
---@param body fun(globals: table)
function M.within(folder, body)
  local globals, methods = setmetatable(copy_of(_G), { __index = _G }), {}
  for _, name in ipairs(LIBRARIES) do
    globals[name] = copy_of(_G[name])
  end
  setmetatable(globals.string, { -- a new function there is a method of all strings
    __newindex = function(own, name, value)
      rawset(own, name, value)
      methods[name] = true
      rawset(string, name, value)
    end,
  })
  globals._G, globals.arg = globals, { [0] = "lab.lua" }
  add_loaders(globals, folder)
  flags._forget()
  errors.finally(function()
    for name in pairs(methods) do
      rawset(string, name, nil)
    end
  end, body, globals)
end

return M
