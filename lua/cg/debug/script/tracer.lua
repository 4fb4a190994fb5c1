-- The line hook that stops a script after a step, or at a line. It is set only while there is such a reason.
--
-- Lua has one hook, and Ctrl-C puts its own there (src/host/signals.c). That one is never replaced or removed.
local errors = require("cg.core.errors")
local frames = require("cg.debug.script.frames")
local native = require("cg.native")
local sources = require("cg.core.sources")

local M = {}

---@class cg.debug.Goal
---@field thread? thread With `height`, the thread that it is measured in.
---@field height? integer Stops in no frame above this; without it, anywhere.
---@field status? integer Ends the script with this status instead of stopping.

---A line that the script stopped at, and has not left. LuaJIT reports it again whenever a call in it returns.
---@alias cg.debug.Rest { thread?: thread, height: integer, func: function, line: integer }

---@class cg.debug.Breakpoint
---@field name string Of its file or chunk, as the user knows it.
---@field file string As `file_of` gives.
---@field line integer

---@type cg.debug.Breakpoint[]
M.breakpoints = {}

local goal ---@type cg.debug.Goal?
local rests = {} ---@type cg.debug.Rest[]
local lowest_user_height, highest_watched = math.huge, 0
local on_stop ---@type function

---@param hook? function
local function set_hook(hook)
  if type(debug.gethook()) == "string" then return end
  if hook then return debug.sethook(hook, "l") end
  debug.sethook()
end

---Forgets the rests that the script has left, and says whether it is at one.
---@param info debuginfo
---@param height integer
---@return boolean
local function is_resting(info, height)
  local thread, found = coroutine.running(), false
  for k = #rests, 1, -1 do
    local rest = rests[k]
    if
      rest.thread == thread
      and height == rest.height
      and info.func == rest.func
      and info.currentline == rest.line
    then
      found = true
    elseif
      rest.thread == thread and height <= rest.height
      or rest.thread and coroutine.status(rest.thread) == "dead"
    then
      table.remove(rests, k)
    end
  end
  return found
end

---A coroutine that yields or ends has handed over to its caller, as a function that returns has.
---@param aim cg.debug.Goal
---@param height integer
---@return boolean
local function is_reached(aim, height)
  if not aim.height then return true end
  if aim.thread == coroutine.running() then return height <= aim.height end
  return aim.thread ~= nil and coroutine.status(aim.thread) ~= "normal"
end

---Whether the main thread has left the script, or the line that was typed in the REPL.
---@param height integer Of the running frame, which is the library's.
---@return boolean
local function has_ended(height)
  if coroutine.running() or height > lowest_user_height then return false end
  local top = frames.height()
  for level = top, 1, -1 do
    if frames.is_users(debug.getinfo(level, "Sl")) then
      lowest_user_height = top - level + 1
      return false
    end
  end
  return true
end

---The same string for all paths of one file. A module is known by the one that `require` found, such as "./a.lua".
---@param source string A chunk's name.
---@return string
function M.file_of(source)
  local found, path = pcall(native.real_path, source:match("^@(.*)"))
  return found and path or source
end

---@param info debuginfo
---@return boolean
local function has_breakpoint(info)
  for _, breakpoint in ipairs(M.breakpoints) do
    if breakpoint.line == info.currentline and breakpoint.file == M.file_of(info.source) then return true end
  end
  return false
end

---The REPL adds a line of its own to what was typed.
---@param info debuginfo
---@return boolean
local function is_added(info)
  local lines = info.source:find("^=") and sources.lines(info.source)
  return lines ~= nil and info.currentline > #lines
end

---No hook fires while one runs, so Ctrl-C could not end what is evaluated at a stop. LuaJIT forgets that a hook is
---running when a coroutine fails.
local function let_hooks_fire() coroutine.resume(coroutine.create(error)) end

---Whether the hooked frame is above all that the goal and the rests are about. Most lines are, so this is quick.
---@return boolean
local function is_inside_a_call()
  local OWN_LEVELS = 2
  if goal and not (goal.height and goal.thread == coroutine.running()) then return false end
  return debug.getinfo(highest_watched + OWN_LEVELS + 1, "") ~= nil
end

local function on_line()
  local is_inside = is_inside_a_call()
  if is_inside and not M.breakpoints[1] then return end
  local info = debug.getinfo(2, "Slf")
  local is_users = frames.is_users(info)
  if is_inside and not (is_users and has_breakpoint(info)) then return end
  local height = frames.height() - 1
  if is_users and goal and goal.status then errors.exit(goal.status) end
  if is_resting(info, height) then return end
  if is_users and (goal and is_reached(goal, height) or has_breakpoint(info)) and not is_added(info) then
    M.pause()
    let_hooks_fire()
    on_stop()
  elseif not is_users and goal and has_ended(height) then
    goal, rests = nil, {}
    if not M.breakpoints[1] then M.pause() end
  end
end

---Removes the hook.
function M.pause() set_hook(nil) end

---Lets the script go on.
---@param new_goal? cg.debug.Goal Without one, only breakpoints stop it.
---@param from cg.debug.Frame[] The lines of these frames do not stop it again until it has left them.
---@param stop function Is called at the next stop.
function M.resume(new_goal, from, stop)
  goal, on_stop, lowest_user_height = new_goal, stop, math.huge
  if not (goal or M.breakpoints[1]) then
    rests = {}
    return
  end
  for _, frame in ipairs(from) do
    local info = frame.info
    table.insert(
      rests,
      { thread = frame.thread, height = frame.height, func = info.func, line = info.currentline }
    )
  end
  highest_watched = goal and goal.height or 0
  for _, rest in ipairs(rests) do
    highest_watched = math.max(highest_watched, rest.height)
  end
  set_hook(on_line)
end

return M
