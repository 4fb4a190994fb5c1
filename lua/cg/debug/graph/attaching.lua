-- Debuggers for Sessions that the script does not wrap itself: all of them under --debug, or one by a hook.
local Debugger = require("cg.debug.graph.debugger")
local Session = require("cg.core.session").Session
local api = require("cg.core.api")
local class = require("cg.core.class")
local converse = require("cg.debug.graph.prompt")

local M = {}

local plain_run = Session.run
M._plain_run = plain_run

---@class cg.Session
---@field _is_internal? boolean The library's own, which no debugger stops in.

---A run that only reads a counter, or asks which variables lack a value, is the bookkeeping of a training loop.
---@param fetches any
---@return boolean
local function is_bookkeeping(fetches)
  if class.is(fetches, "Tensor") then return fetches.name:find("^report_uninitialized_variables") ~= nil end
  return class.is(fetches, "Variable") and fetches.dtype.is_integer and #(fetches:_dims() or {}) == 0
end

---@param debugger cg.GraphDebugger
---@return function
local function run_under(debugger)
  return function(session, fetches, ...)
    if is_bookkeeping(fetches) or session ~= debugger.session then return plain_run(session, fetches, ...) end
    return debugger:run(plain_run, fetches, ...)
  end
end

---From now on each Session stops at the prompt. A new one takes over the plan and the breakpoints of the last.
function M._attach_to_all()
  if Session.run ~= plain_run then return end
  local debugger ---@type cg.GraphDebugger?
  local function run(session, ...)
    if
      not class.is(session, "Session")
      or session._is_internal
      or debugger and (debugger.is_running or debugger.stop)
    then
      return plain_run(session, ...)
    end
    debugger = debugger or Debugger(session, { stops_at_start = true }, converse)
    debugger.session = session
    return run_under(debugger)(session, ...)
  end
  api.originals[run] = api.originals[plain_run]
  rawset(Session --[[@as table]], "run", run)
end

---Opens the graph debugger in a monitored session or an Estimator, before the first run once that is ready.
---@class cg.LocalCLIDebugHook: cg.SessionRunHook
---@field _filters table<string, cg.Callable>
---@overload fun(...: any): cg.LocalCLIDebugHook
local Hook = class.new("LocalCLIDebugHook", require("cg.monitoring.hook").SessionRunHook)

---@param ui_type? string "readline" or "curses"; both are a prompt with line editing.
function Hook:init(ui_type)
  api.one_of("ui_type", ui_type or "readline", { "readline", "curses" })
  self._filters = {}
end

---Gives a filter a name, for `run -f` and `lt -f`.
---@param filter_name string
---@param tensor_filter cg.Callable Takes a datum and its value as an Array.
function Hook:add_tensor_filter(filter_name, tensor_filter) self._filters[filter_name] = tensor_filter end

---@param session cg.Session
---@param coord? cg.Nest
function Hook:after_create_session(session, coord) -- luacheck: ignore 212/coord
  local debugger = Debugger(session, { stops_at_start = true }, converse)
  for name, filter in pairs(self._filters) do
    debugger.filters[name] = filter
  end
  rawset(session, "run", run_under(debugger))
end

M.LocalCLIDebugHook = api.publish(Hook)

return M
