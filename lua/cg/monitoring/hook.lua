-- What a hook is, and what it exchanges with a monitored session.
--
-- The library's hooks leave the methods of this protocol unpublished, since checking arguments would cost more than a
-- small step. They may also have `_start(monitor)`, called when the session is ready and resumed, and `_release()`,
-- called when it closes, even after an error.
local None = require("cg.core.none")
local api = require("cg.core.api")
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local global_steps = require("cg.train.global_step")
local text = require("cg.core.text")

require("cg.core.run_options") -- so that annotations of the type cg.RunOptions are checked

local M = {}

---Takes part in the runs of a monitored session. Extend it, or give a plain table with some of its methods.
---
---    local step = cg.train.get_or_create_global_step()
---    local train = step:assign_add(1)
---    local Doubler = cg.train.SessionRunHook:extend("Doubler")
---    function Doubler:begin() self.twice = train * 2 end
---    function Doubler:before_run() return cg.train.SessionRunArgs(self.twice) end
---    function Doubler:after_run(_, values) print(values.results) end
---    cg.with(cg.train.MonitoredSession({ hooks = { Doubler() } }), function(sess) sess:run(train) end) --> 2
---@class cg.SessionRunHook
---@field _start? fun(self: any, monitor: cg.MonitoredSession)
---@field _release? fun(self: any)
local SessionRunHook = class.new("SessionRunHook")
SessionRunHook.extend = class.extend

function SessionRunHook:init() end
M.SessionRunHook = api.publish(SessionRunHook)

---Called before the Session is made: the last chance to add nodes.
function SessionRunHook:begin() end

---Called when the variables have their values.
---@param _session cg.Session
---@param _coord cg.Coordinator
function SessionRunHook:after_create_session(_session, _coord) end

---Called before each run. It may ask for fetches and feeds of its own.
---@param _run_context cg.SessionRunContext
---@return cg.SessionRunArgs?
function SessionRunHook:before_run(_run_context) end

---Called after each run that succeeded.
---@param _run_context cg.SessionRunContext
---@param _run_values cg.SessionRunValues
function SessionRunHook:after_run(_run_context, _run_values) end

---Called as the session closes, unless an error or Ctrl-C ends it.
---@param _session cg.Session
function SessionRunHook:end_(_session) end

---What a hook gets from a run.
---@class cg.SessionRunValues
---@field results any The values of its fetches, in their nesting; nil if it had none.
---@field options? cg.RunOptions Those of the run, if the caller or a hook gave any.
---@field run_metadata? cg.RunMetadata Likewise.

---What a hook adds to a run.
---@class cg.SessionRunArgs
---@field fetches any
---@field feed_dict? table
---@field options? cg.RunOptions
---@overload fun(fetches: any, feed_dict?: table, options?: cg.RunOptions): cg.SessionRunArgs
local SessionRunArgs = class.new("SessionRunArgs")

---@param fetches cg.Components As for `sess:run`; cg.None for none.
---@param feed_dict? table
---@param options? cg.RunOptions The run gets the highest trace level and the longest timeout that anyone asks for.
function SessionRunArgs:init(fetches, feed_dict, options)
  self.fetches, self.feed_dict, self.options = fetches ~= None and fetches or nil, feed_dict, options
end
M.SessionRunArgs = api.publish(SessionRunArgs)

---What a hook knows of the run that is under way.
---@class cg.SessionRunContext
---@field original_args cg.SessionRunArgs The fetches and feeds of the caller.
---@field session cg.Session Its runs do not call hooks.
---@field stop_requested boolean
---@field _monitor cg.MonitoredSession
local SessionRunContext = class.new("SessionRunContext")

---Makes the session's `should_stop` true once this run is over.
function SessionRunContext:request_stop() self.stop_requested = true end
M._SessionRunContext = api.publish(SessionRunContext)

---@param monitor cg.MonitoredSession
---@param fetches any
---@param feed_dict? table
---@return cg.SessionRunContext
function M._context(monitor, fetches, feed_dict)
  return setmetatable({
    original_args = setmetatable(
      { fetches = fetches, feed_dict = feed_dict },
      SessionRunArgs --[[@as table]]
    ),
    session = monitor._session,
    stop_requested = false,
    _monitor = monitor,
  }, SessionRunContext)
end

---@param place string
---@param value any
---@param base table
local function check_member(place, value, base)
  if class.is_class(value) then
    errors.raise("TypeError", "%s is the class %s; call it to make an object", place, value.__name)
  end
  local is_plain = type(value) == "table" and not getmetatable(value)
  if not is_plain and not class.is(value, base.__name) then
    local message = "%s must be a %s, or a table with some of its methods, not %s"
    errors.raise("TypeError", message, place, base.__name, text.describe(value))
  end
  if value["end"] then
    errors.raise("TypeError", "%s: `end` is a Lua keyword, so the method is `end_`", place)
  end
  if not is_plain then return end
  local methods = {}
  for _, name in ipairs(text.sorted_keys(base)) do
    if not name:find("^_") and name ~= "init" and name ~= "extend" then
      if type(value[name]) == "function" then return end
      table.insert(methods, name)
    end
  end
  errors.raise("TypeError", "%s has none of the methods %s", place, table.concat(methods, ", "))
end

---A checked copy of a list of hooks, or of listeners.
---@param name string The parameter's.
---@param list? any[]
---@param base? table Their class; SessionRunHook if left out.
---@return any[]
function M._checked(name, list, base)
  list = list or {}
  if list[1] == nil and type(next(list)) == "string" then
    errors.raise("TypeError", "'%s' must be a list: put even a single one in braces", name)
  end
  local copy = {}
  for k = 1, table.maxn(list) do
    check_member(("%s[%d]"):format(name, k), list[k], base or SessionRunHook)
    copy[k] = list[k]
  end
  return copy
end

---One list with the members of several.
---@param ... any[]
---@return any[]
function M._joined(...)
  local all = {}
  for _, list in ipairs({ ... }) do
    table.move(list, 1, #list, #all + 1, all)
  end
  return all
end

---Calls a method of each hook or listener that has it.
---@param list any[]
---@param method string
---@param ... any
---@return boolean any_true Whether any returned true.
function M._tell(list, method, ...)
  local any_true = false
  for _, member in ipairs(list) do
    if member[method] and member[method](member, ...) == true then any_true = true end
  end
  return any_true
end

---@param user string The class that needs it.
---@return cg.Variable
function M._global_step(user)
  local step = global_steps.get_global_step()
  if not step then
    local message = "Global step should be created to use %s: call cg.train.get_or_create_global_step(), and give the "
      .. "result to minimize"
    error(errors.new("RuntimeError", message:format(user)), 0)
  end
  return step
end

return M
