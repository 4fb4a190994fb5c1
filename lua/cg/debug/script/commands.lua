-- The commands of the Lua debugger.
local frames = require("cg.debug.script.frames")
local scope = require("cg.debug.script.scope")
local show = require("cg.console.show")
local sources = require("cg.core.sources")
local tracer = require("cg.debug.script.tracer")
local views = require("cg.debug.script.views")

local say = views.say

local M = {}

local LISTED_LINES = 11

---@class cg.debug.Stop
---@field stack cg.debug.Frame[] Innermost first.
---@field users integer[] The positions of the user's frames in the stack.
---@field selected integer A position in `users`.
---@field is_after_error boolean
---@field listed? integer The last line that `list` showed of the selected frame.
---@field is_over? boolean A command has let the script go on.
---@field goal? cg.debug.Goal

---@param stop cg.debug.Stop
---@return cg.debug.Frame
function M.frame_of(stop) return stop.stack[stop.users[stop.selected]] end

---@param succeeded boolean
---@param ... any
local function print_outcome(succeeded, ...)
  local values = { ... }
  if not succeeded then
    return say("error: %s", type(values[1]) == "string" and values[1] or show(values[1]))
  end
  for k = 1, select("#", ...) do
    values[k] = show(values[k])
  end
  if values[1] then say("%s", table.concat(values, "\t")) end
end

---@param stop cg.debug.Stop
---@param code string
function M.evaluate(stop, code) print_outcome(scope.evaluate(code, stop.stack, stop.users[stop.selected])) end

---@param stop cg.debug.Stop
---@param wanted number
local function select_frame(stop, wanted)
  local nearest = math.max(1, math.min(wanted, #stop.users))
  if nearest ~= wanted and nearest == stop.selected then
    return say("This is the %s frame.", wanted < 1 and "innermost" or "outermost")
  end
  stop.selected, stop.listed = nearest, nil
  views.place(M.frame_of(stop))
end

---@param stop cg.debug.Stop
---@param around string A line's number, or "".
local function list(stop, around)
  local frame = M.frame_of(stop)
  if not views.source_of(frame) then
    return say("The source of %s cannot be read.", frames.source_name(frame.info))
  end
  local middle = tonumber(around) or frame.info.currentline
  local first = around == "" and stop.listed and stop.listed + 1
    or math.max(1, middle - math.floor(LISTED_LINES / 2))
  stop.listed = first + LISTED_LINES - 1
  if views.lines(frame, first, stop.listed) == 0 then
    stop.listed = nil
    say("The source ends before that.")
  end
end

---@param stop cg.debug.Stop
local function show_locals(stop)
  local frame = M.frame_of(stop)
  for _, variable in ipairs(frame.locals) do
    views.variable(variable.name, frames.get_local(frame, variable))
  end
  if frame.varargs.n > 0 then views.variable("...", { unpack(frame.varargs, 1, frame.varargs.n) }) end
  if not frame.locals[1] and frame.varargs.n == 0 then say("There are no locals here.") end
end

---@param stop cg.debug.Stop
local function show_upvalues(stop)
  local upvalues = frames.upvalues(M.frame_of(stop))
  for _, variable in ipairs(upvalues) do
    views.variable(variable.name, variable.value)
  end
  if not upvalues[1] then say("There are no upvalues here.") end
end

---@param rise? integer From the selected frame to the highest that it may stop in; nil for any.
---@return fun(stop: cg.debug.Stop)
local function stepping(rise)
  return function(stop)
    if stop.is_after_error then return say("The script has failed, and cannot go on. `quit` ends it.") end
    local frame = M.frame_of(stop)
    stop.is_over, stop.goal = true, { thread = frame.thread, height = rise and frame.height + rise }
  end
end

---@param stop cg.debug.Stop
---@param place string "LINE" or "FILE:LINE"; "" lists the breakpoints.
local function set_breakpoint(stop, place)
  if place == "" then
    for number, breakpoint in ipairs(tracer.breakpoints) do
      say("%d  %s:%d", number, breakpoint.name, breakpoint.line)
    end
    return tracer.breakpoints[1] or say("There are no breakpoints.")
  end
  local file, digits = place:match("^(.-):?(%d+)$")
  if not digits then return say("A breakpoint is at LINE or FILE:LINE.") end
  local source, line = file == "" and M.frame_of(stop).info.source or "@" .. file, tonumber(digits)
  local name, lines = source:gsub("^[=@]", ""), sources.lines(source)
  if not lines and file ~= "" then return say("There is no file '%s'.", file) end
  if lines and (not lines[line] or lines[line]:find("^%s*$") or lines[line]:find("^%s*%-%-")) then
    return say("Line %s of %s has no code.", digits, name)
  end
  table.insert(tracer.breakpoints, { name = name, file = tracer.file_of(source), line = line })
  say("Breakpoint %d is at %s:%d.", #tracer.breakpoints, name, line)
end

---@param _ cg.debug.Stop
---@param digits string
local function delete_breakpoints(_, digits)
  if digits == "" then
    tracer.breakpoints = {}
  elseif tracer.breakpoints[tonumber(digits)] then
    table.remove(tracer.breakpoints, tonumber(digits))
  else
    say("There is no breakpoint %s.", digits)
  end
end

local function help()
  for _, command in ipairs(M.COMMANDS) do
    say("%-28s%s", table.concat(command.names, ", ") .. " " .. (command.usage or ""), command.help)
  end
  say("Anything else is Lua, run in the selected frame. An empty line repeats a command.")
end

---@class cg.debug.Command
---@field names string[]
---@field help string
---@field run fun(stop: cg.debug.Stop, argument: string)
---@field usage? string
---@field takes? string A pattern for its argument. A line with any other is Lua.

local NUMBER = "^%d?%d?%d?%d?%d?%d?%d?$"

---@type cg.debug.Command[]
M.COMMANDS = {
  { names = { "n", "next" }, help = "Run to the next line of this function", run = stepping(0) },
  { names = { "s", "step" }, help = "Run to the next line, also into a function of yours", run = stepping() },
  { names = { "fin", "finish" }, help = "Run until this function returns", run = stepping(-1) },
  {
    names = { "c", "continue" },
    help = "Run to the next breakpoint",
    run = function(stop) stop.is_over = true end,
  },
  {
    names = { "bt", "backtrace", "where" },
    usage = "[all]",
    takes = "^all$",
    help = "Show your calls, or also the library's",
    run = function(stop, all) views.backtrace(stop.stack, stop.users[stop.selected], all ~= "") end,
  },
  {
    names = { "u", "up" },
    usage = "[N]",
    takes = NUMBER,
    help = "Select the caller",
    run = function(stop, count) select_frame(stop, stop.selected + (tonumber(count) or 1)) end,
  },
  {
    names = { "d", "down" },
    usage = "[N]",
    takes = NUMBER,
    help = "Select the function that it called",
    run = function(stop, count) select_frame(stop, stop.selected - (tonumber(count) or 1)) end,
  },
  {
    names = { "f", "frame" },
    usage = "[N]",
    takes = NUMBER,
    help = "Show the selected frame, or select one of the backtrace",
    run = function(stop, number) select_frame(stop, number == "" and stop.selected or tonumber(number) + 1) end,
  },
  {
    names = { "l", "list" },
    usage = "[LINE]",
    takes = NUMBER,
    help = "Show the source; again, what follows",
    run = list,
  },
  { names = { "locals" }, help = "Show the local variables", run = show_locals },
  { names = { "upvalues" }, help = "Show the outer variables that this function uses", run = show_upvalues },
  {
    names = { "p" },
    usage = "EXPRESSION",
    takes = "^[^=,]",
    help = "Show a value, also of a variable that is named like a command",
    run = function(stop, code) M.evaluate(stop, code == "" and "p" or code) end,
  },
  {
    names = { "b", "break" },
    usage = "[[FILE:]LINE]",
    takes = "^[%w_./~]",
    help = "Stop at a line, or show the breakpoints",
    run = set_breakpoint,
  },
  {
    names = { "delete" },
    usage = "[N]",
    takes = NUMBER,
    help = "Remove a breakpoint, or all",
    run = delete_breakpoints,
  },
  {
    names = { "q", "quit" },
    help = "End the script",
    run = function(stop)
      stop.is_over, stop.goal = true, { status = 1 }
    end,
  },
  { names = { "h", "help", "?" }, help = "Show this", run = help },
}

---The command that a line is; nil if it is Lua.
---@param line string Without spaces around it.
---@return cg.debug.Command?
---@return string argument
function M.parse(line)
  local word, argument = line:match("^(%S*)%s*(.*)$")
  for _, command in ipairs(M.COMMANDS) do
    for _, name in ipairs(command.names) do
      if name == word and (argument == "" or command.takes and argument:find(command.takes)) then
        return command, argument
      end
    end
  end
  return nil, ""
end

return M
