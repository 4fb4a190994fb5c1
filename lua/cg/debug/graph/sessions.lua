-- Sessions with a debugger. Each shares all its fields with the Session that it wraps, so it serves wherever that does.
local Debugger = require("cg.debug.graph.debugger")
local Session = require("cg.core.session").Session
local api = require("cg.core.api")
local attaching = require("cg.debug.graph.attaching")
local class = require("cg.core.class")
local commands = require("cg.debug.graph.commands")
local converse = require("cg.debug.graph.prompt")
local errors = require("cg.core.errors")
local text = require("cg.core.text")

local M = {}

local plain_run = attaching._plain_run

---A Session that keeps every value of its last run in `dump`, and calls your functions at breakpoints. Its results
---are those of the Session that it wraps.
---
---    local x = cg.placeholder(cg.float32, {}, "x")
---    local y = cg.sqrt(cg.subtract(x, 5, "shifted"), "root")
---    local sess = cg.debug.WatchedSession(cg.Session())
---    sess:run(y, { [x] = 1 })
---    print(sess.dump:get("shifted"), sess.dump:find(cg.debug.has_inf_or_nan)[1].node_name) --> -4  root
---    sess:add_breakpoint("shifted", { action = function(datum) return -datum.value end })
---    print(sess:run(y, { [x] = 1 })) --> 2
---@class cg.WatchedSession: cg.Session
---@field dump? cg.DebugDump The values of the present or last run.
---@field _debugger cg.GraphDebugger
---@field _wrapped any
---@overload fun(sess: cg.Session): cg.WatchedSession
local WatchedSession = class.new("WatchedSession", Session)

---@param key any
---@return any
function WatchedSession:__index(key)
  if key == "dump" then return self._debugger.dump end
  local own, wrapped =
    rawget(getmetatable(self), key) or rawget(WatchedSession --[[@as table]], key), rawget(self, "_wrapped")
  if own == nil and wrapped then return wrapped[key] end
  return own
end

---@param key any
---@param value any
function WatchedSession:__newindex(key, value) self._wrapped[key] = value end

---@param sess any
---@param plan cg.DebugPlan
function WatchedSession:_wrap(sess, plan)
  if not class.is(sess, "Session") then
    local advice = type(sess) == "table"
        and sess.raw_session
        and "; give it a cg.debug.LocalCLIDebugHook, or use cglua --debug"
      or ""
    errors.raise("TypeError", "a Session is needed, not %s%s", text.describe(sess), advice)
  end
  sess = rawget(sess, "_wrapped") or sess
  rawset(self, "_wrapped", sess)
  rawset(self, "_debugger", Debugger(sess, plan, converse))
end

---@param sess cg.Nest A Session.
function WatchedSession:init(sess) self:_wrap(sess, { records = true }) end

---As `Session:run`.
---@param ... any
---@return any
function WatchedSession:run(...) return self._debugger:run(plain_run, ...) end

---Gives a filter a name, for `run -f` and `lt -f`.
---@param filter_name string
---@param tensor_filter cg.Callable Takes a datum and its value as an Array, and says whether it is of interest.
function WatchedSession:add_tensor_filter(filter_name, tensor_filter)
  self._debugger.filters[filter_name] = tensor_filter
end

---Stops at the prompt whenever a node has run, or calls `action` instead. Returns the breakpoint's number.
---@param node cg.Nest A Tensor, Variable or Operation, or a name in which `*` stands for anything.
---@param condition? cg.Callable Takes what a filter takes; the breakpoint counts only where it holds.
---@param action? cg.Callable Takes the same. What it returns, unless that is nil, replaces the value.
---@return integer
function WatchedSession:add_breakpoint(node, condition, action)
  return self._debugger:add_breakpoint(node, condition, action).number
end

---@param number integer
function WatchedSession:remove_breakpoint(number) self._debugger:remove_breakpoint(number) end

---What a command of the prompt shows, such as "ni loss" or "pt w:0[0]".
---@param line string
---@return string
function WatchedSession:command(line) return table.concat((commands.execute(self._debugger, line)), "\n") end

M.WatchedSession = api.publish(WatchedSession)

---A Session that stops at a prompt before its first run, as TensorFlow's debugger does. There, `help` lists the commands.
---@class cg.LocalCLIDebugWrapperSession: cg.WatchedSession
---@overload fun(sess: cg.Session, ...: any): cg.LocalCLIDebugWrapperSession
local Wrapper = class.new("LocalCLIDebugWrapperSession", WatchedSession)
Wrapper.__index = WatchedSession.__index

---@param sess cg.Nest A Session.
---@param dump_root? string Not supported: the values stay in memory.
---@param log_usage? boolean Has no effect: nothing is logged.
---@param ui_type? string "readline" or "curses"; both are a prompt with line editing.
---@param thread_name_filter? string Not supported: there is one thread.
function Wrapper:init(sess, dump_root, log_usage, ui_type, thread_name_filter) -- luacheck: ignore 212/log_usage
  api.unsupported("dump_root", dump_root)
  api.unsupported("thread_name_filter", thread_name_filter)
  api.one_of("ui_type", ui_type or "readline", { "readline", "curses" })
  self:_wrap(sess, { stops_at_start = true })
end

M.LocalCLIDebugWrapperSession = api.publish(Wrapper)

return M
