-- The dialogue at a stop of the graph debugger, on a terminal or from piped commands.
local commands = require("cg.debug.graph.commands")
local errors = require("cg.core.errors")
local input = require("cg.console.input")
local reports = require("cg.debug.graph.reports")
local text = require("cg.core.text")

---@class cg.GraphDebugger
---@field last_step? string The command that an empty line repeats.
---@field has_greeted? boolean

---@param lines string[]
local function say(lines)
  for _, line in ipairs(lines) do
    io.stdout:write(line, "\n")
  end
  io.stdout:flush()
end

---@param debugger cg.GraphDebugger
---@param line string
---@return string[] candidates
---@return integer start
local function complete(debugger, line)
  local start, word = line:match("()([^%s`]*)$")
  local names = start == 1 and commands.NAMES
    or text.sorted_keys(line:find("%-f%s+%S*$") and debugger.filters or debugger.session.graph._by_name)
  local candidates = {}
  for _, name in ipairs(names) do
    candidates[#candidates + 1] = name:sub(1, #word) == word and name or nil
  end
  return candidates, start
end

---@param debugger cg.GraphDebugger
---@param stop cg.DebugStop
return function(debugger, stop)
  say(reports.of_stop(debugger, stop))
  if not debugger.has_greeted and input.is_terminal() then
    say({ "`run` goes on, `lt` then lists the tensors, and `help` has all commands." })
  end
  debugger.has_greeted = true
  local options =
    { history = "graph-debugger", complete = function(line) return complete(debugger, line) end }
  while true do
    local line = input.read("cgdbg> ", options)
    if line == nil then
      debugger.plan, debugger.stops_never = debugger.idle_plan, true
      return
    end
    line = line and (line:find("%S") and line or debugger.last_step)
    if line and not line:find("^%s*#") then
      local succeeded, result, goes_on = pcall(commands.execute, debugger, line)
      if errors.exit_status(result) then errors.pass_on(result) end
      say(succeeded and result or { "error: " .. errors.message_of(result) })
      debugger.last_step = goes_on and input.is_terminal() and line or nil
      if goes_on then return end
    end
  end
end
