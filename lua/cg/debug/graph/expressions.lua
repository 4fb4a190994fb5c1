-- Lua that is typed at the debugger's prompt. It sees the globals, `cg`, and the run's tensors by `name` in backquotes.
local errors = require("cg.core.errors")
local filters = require("cg.debug.graph.filters")

local M = {}

---@param source string
---@return fun(debugger: cg.GraphDebugger, datum?: cg.DebugTensorDatum): ...
function M.compile(source)
  local code = source:gsub("`([^`]*)`", function(name) return ("tensor(%q)"):format(name) end)
  local chunk, problem = load("return " .. code, "=the expression", "t")
  chunk = chunk or load(code, "=the expression", "t")
  if not chunk then errors.raise("ValueError", "%s", problem) end
  ---@cast chunk function
  return function(debugger, datum)
    local names = {
      cg = package.loaded.cg,
      sess = debugger.session,
      run = debugger.number,
      datum = datum,
      value = datum and datum.value,
    }
    function names.tensor(name) return debugger:values():get(name) end
    local function find(_, key)
      if names[key] ~= nil then return names[key] end
      return debugger.filters[key] or rawget(_G, key)
    end
    return setfenv(chunk, setmetatable({}, { __index = find, __newindex = _G }))()
  end
end

---A condition that fails stops the run too, so that it can be corrected.
---@param debugger cg.GraphDebugger
---@param source string
---@return function
function M.condition(debugger, source)
  local evaluate = M.compile(source)
  local function holds(datum, values)
    local result = evaluate(debugger, datum)
    if type(result) == "function" then result = result(datum, values) end
    return filters._verdict(result)
  end
  return function(datum, values)
    local succeeded, result = pcall(holds, datum, values)
    if not succeeded then
      local message = errors.message_of(result)
      print(("The condition `%s` failed: %s"):format(source, message))
      if message:find("compare.*userdata") then
        print("Compare one number of an Array, such as value:max().")
      end
    end
    return not succeeded or result
  end
end

return M
