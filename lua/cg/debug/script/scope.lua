-- Evaluates Lua as if it stood in a frame.
local frames = require("cg.debug.script.frames")

local M = {}

---@param variables cg.debug.Variable[]
---@param name any
---@return cg.debug.Variable?
local function latest_named(variables, name)
  for k = #variables, 1, -1 do
    if variables[k].name == name then return variables[k] end
  end
end

---The frame, and then its callers whose text holds its function. A function cannot reach the locals around it that
---it does not use, but those callers can.
---@param stack cg.debug.Frame[]
---@param position integer
---@return cg.debug.Frame[]
local function enclosing(stack, position)
  local found = { stack[position] }
  for k = position + 1, #stack do
    local inner, outer = found[#found].info, stack[k].info
    local holds_it = outer.what == "main"
      or (outer.linedefined <= inner.linedefined and inner.lastlinedefined <= outer.lastlinedefined)
    if outer.source == inner.source and outer.func ~= inner.func and holds_it then
      table.insert(found, stack[k])
    end
  end
  return found
end

---A table whose fields are the variables that a frame sees.
---@param around cg.debug.Frame[] As `enclosing` gives.
---@return table
local function environment(around)
  local globals = debug.getfenv(around[1].info.func)
  ---@return cg.debug.Frame? owner
  ---@return cg.debug.Variable? variable
  ---@return boolean? is_local
  local function find(name)
    for _, frame in ipairs(around) do
      local own = latest_named(frame.locals, name)
      local variable = own or latest_named(frames.upvalues(frame), name)
      if variable then return frame, variable, own ~= nil end
      if rawget(globals, name) ~= nil then return end
    end
  end
  local function get(_, name)
    local frame, variable, is_local = find(name)
    if not (frame and variable) then return globals[name] end
    if is_local then return frames.get_local(frame, variable) end
    return variable.value
  end
  local function set(_, name, value)
    local frame, variable, is_local = find(name)
    if not (frame and variable) then
      globals[name] = value
    elseif is_local then
      frames.set_local(frame, variable, value)
    else
      debug.setupvalue(frame.info.func, variable.index, value)
    end
  end
  return setmetatable({}, { __index = get, __newindex = set })
end

---@param code string An expression, or statements.
---@return function? chunk
---@return string? problem
local function compile(code)
  local expression = load("return " .. code, "=(debugger)", "t")
  if expression then return expression end
  return load(code, "=(debugger)", "t")
end

---Whether the text is the start of a block, a table or a call that further lines can end.
---@param code string
---@return boolean
function M.is_unfinished(code)
  local _, problem = compile(code)
  return problem ~= nil and problem:find("'<eof>'$") ~= nil and code:find("^%s*[%a_][%w_]*%s*$") == nil
end

---Returns as `pcall` does.
---@param code string
---@param stack cg.debug.Frame[]
---@param position integer
---@return boolean succeeded
---@return any ...
function M.evaluate(code, stack, position)
  local chunk, problem = compile(code)
  if not chunk then return false, problem end
  local varargs = stack[position].varargs
  return pcall(setfenv(chunk, environment(enclosing(stack, position))), unpack(varargs, 1, varargs.n))
end

---The names of the locals and upvalues that `evaluate` finds, in no order.
---@param stack cg.debug.Frame[]
---@param position integer
---@return string[]
function M.names(stack, position)
  local names = {}
  for _, frame in ipairs(enclosing(stack, position)) do
    for _, variables in ipairs({ frame.locals, frames.upvalues(frame) }) do
      for _, variable in ipairs(variables) do
        table.insert(names, variable.name)
      end
    end
  end
  return names
end

return M
