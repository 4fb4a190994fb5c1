-- The Lua debugger: it stops a script at a breakpoint or after an uncaught error, and reads commands there.
local commands = require("cg.debug.script.commands")
local compiler = require("cg.debug.script.compiler")
local errors = require("cg.core.errors")
local frames = require("cg.debug.script.frames")
local input = require("cg.console.input")
local scope = require("cg.debug.script.scope")
local show = require("cg.console.show")
local tracer = require("cg.debug.script.tracer")
local views = require("cg.debug.script.views")

local M = {}

local PROMPT, INTERRUPTED = "luadbg> ", 130

---@type { is_open?: boolean, has_greeted?: boolean, input_ended?: boolean, last_command?: string }
local state = {}

---@param stop cg.debug.Stop
---@return cg.console.InputOptions
local function input_options(stop)
  local function complete(before)
    local start, words = before:match("()[%w_]*$"), scope.names(stop.stack, stop.users[stop.selected])
    if before:find("[.:][%w_]*$") then return nil end
    for _, command in ipairs(start == 1 and commands.COMMANDS or {}) do
      table.move(command.names, 1, #command.names, #words + 1, words)
    end
    return words, start
  end
  local function is_unfinished(text)
    return not commands.parse(text:match("^%s*(.-)%s*$")) and scope.is_unfinished(text)
  end
  return { history = "lua-debugger", complete = complete, is_unfinished = is_unfinished }
end

---@param stop cg.debug.Stop
---@param line string|false|nil As `input.read` gives.
local function obey(stop, line)
  if line == nil then
    stop.is_over, tracer.breakpoints, state.input_ended = true, {}, not input.is_terminal()
  elseif line then
    local text = line:match("^%s*(.-)%s*$")
    text = text == "" and state.last_command or text
    local command, argument = commands.parse(text)
    state.last_command = command and (command.names[1] == "l" and "l" or text)
    if command then return command.run(stop, argument) end
    commands.evaluate(stop, text)
  elseif not input.is_terminal() then
    stop.is_over, stop.goal = true, { status = INTERRUPTED }
  end
end

---Reads commands until one lets the script go on.
---@param stack cg.debug.Frame[]
---@param heading? string
---@return cg.debug.Stop? stop Nil if the debugger did not open.
local function converse(stack, heading)
  local stop = { stack = stack, users = {}, selected = 1, is_after_error = heading ~= nil }
  for position, frame in ipairs(stack) do
    stop.users[#stop.users + 1] = frame.is_users and position or nil
  end
  if not stop.users[1] then return nil end
  if heading then views.say("%s", heading) end
  if input.is_terminal() and not state.has_greeted then
    views.say("This is the Lua debugger. `help` lists its commands.")
  end
  state.has_greeted = true
  views.place(commands.frame_of(stop))
  errors.with_field(state, "is_open", true, function()
    while not stop.is_over do
      obey(stop, input.read(PROMPT, input_options(stop)))
    end
  end)
  return stop
end

local function stop_here()
  tracer.pause()
  local stack = frames.capture(true)
  local stop = converse(stack)
  for _, frame in ipairs(stack) do
    frame.is_live = false
  end
  local goal = stop and stop.goal
  tracer.resume(goal, stop and { stack[stop.users[1]], commands.frame_of(stop) } or {}, stop_here)
  if goal and goal.status then errors.exit(goal.status) end
end

---Stops the script here, and reads the debugger's commands; `help` lists them. At the end of piped input the script
---goes on, and stops no more. It turns the JIT compiler off.
function M.breakpoint()
  if state.is_open or state.input_ended then return end
  if compiler.stop(frames.capture(false)) then
    views.say(
      "This code was compiled, so a local that it no longer needs may show an old value. --debug avoids that."
    )
  end
  stop_here()
end

---@param err any
---@return boolean
local function is_a_failure(err)
  local was_interrupted = type(debug.gethook()) == "string"
  return err ~= nil and not errors.exit_status(err) and not was_interrupted
end

---Returns `chunk(...)`. If that fails, opens the debugger on the frames that raised the error, and then raises it.
---@param chunk function
---@param ... any
---@return any ...
function M._run_watched(chunk, ...)
  compiler.stop({})
  local outer_observer, latest = errors.observer, {}
  -- The library's scopes catch an error and raise it again, so its frames are gone by the time it is uncaught.
  errors.observer = function(err)
    local captured, stack = pcall(frames.capture, false) -- the stack may be nearly full
    latest = { err = err, stack = captured and stack }
    if outer_observer then outer_observer(err) end
  end
  local function finish(succeeded, ...)
    errors.observer = outer_observer
    if succeeded then return ... end
    local err = ...
    tracer.pause()
    if rawequal(err, latest.err) and latest.stack and is_a_failure(err) and not state.input_ended then
      converse(latest.stack, "Uncaught error: " .. (type(err) == "string" and err or show(err)))
    end
    errors.pass_on(err)
  end
  return finish(xpcall(chunk, errors.note_frames, ...))
end

return M
