-- What the Lua debugger shows: places, source, the stack and variables.
local escape = require("cg.console.escape")
local frames = require("cg.debug.script.frames")
local layout = require("cg.console.layout")
local show = require("cg.console.show")
local sources = require("cg.core.sources")

local M = {}

---@param format string
---@param ... any
function M.say(format, ...) io.stdout:write(format:format(...), "\n") end

---@param frame cg.debug.Frame
---@return string[]?
function M.source_of(frame) return sources.lines(frame.info.source) end

---@param frame cg.debug.Frame
---@param first integer
---@param last integer
---@return integer shown How many of these lines the source has.
function M.lines(frame, first, last)
  local lines = M.source_of(frame) or {}
  for number = first, math.min(last, #lines) do
    local is_current = number == frame.info.currentline
    local margin =
      layout.colored(("%s%4d |"):format(is_current and "->" or "  ", number), is_current and "1;33" or "2")
    M.say("%s%s", margin, lines[number] == "" and "" or " " .. escape.text((lines[number]:gsub("\t", "  "))))
  end
  return math.max(math.min(last, #lines) - first + 1, 0)
end

---@param frame cg.debug.Frame
function M.place(frame)
  M.say("%s", layout.colored(frames.label(frame), "1"))
  M.lines(frame, frame.info.currentline, frame.info.currentline)
end

---@param stack cg.debug.Frame[]
---@param selected integer
---@param with_library boolean
function M.backtrace(stack, selected, with_library)
  local number = 0
  for position, frame in ipairs(stack) do
    if frame.is_users or with_library then
      local tag = frame.is_users and "#" .. number or ""
      M.say("%s %-4s%s", position == selected and "->" or "  ", tag, frames.label(frame))
    end
    number = number + (frame.is_users and 1 or 0)
  end
  if stack[#stack].height > 1 and #stack > 100 then M.say("   ... and callers that are too far up") end
  if stack[#stack].thread then M.say("   (in a coroutine, whose caller is not shown)") end
end

---A long value is cut, since `p` shows it whole.
---@param name string
---@param value any
function M.variable(name, value)
  local MOST_LINES = 6
  local width, lines = layout.size(), {}
  for line in show(value, width - #name - 4):gmatch("[^\n]+") do
    table.insert(lines, line)
  end
  if #lines > MOST_LINES then lines = { lines[1], lines[2], "  ...", lines[#lines] } end
  M.say("%s = %s", name, table.concat(lines, "\n" .. (" "):rep(type(value) == "table" and 0 or #name + 3)))
end

return M
