-- Lua that is typed at the debugger's prompt. It sees the globals, `cg`, and the run's tensors by `name` in backquotes.
local errors = require("cg.core.errors")

---@param source string
---@return fun(debugger: cg.GraphDebugger, datum?: cg.DebugTensorDatum): ...
return function(source)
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
