-- Reports an uncaught error: what is wrong, the user's source line, and the user's calls that led there.
local errors = require("cg.core.errors")
local log = require("cg.core.log")

local M = {}

local MOST_CALLERS = 10

---Lua's own errors that have a cause in how cglua differs from Python.
local ADVICE = {
  ["attempt to compare"] = "To compare Tensors, write cg.less(x, y) or cg.greater(x, y); for Arrays, a:less(b) or a:greater(b).",
}

---@param frame debuginfo
---@return string?
local function source_line(frame)
  local path = frame.source:match("^@(.*)")
  local file = path and io.open(path, "rb")
  if not file then return nil end
  local line
  for _ = 1, file:seek("set") and frame.currentline or 0 do
    line = file:read("*l")
  end
  file:close()
  return line and line:match("^%s*(.-)%s*$"):sub(1, 200)
end

---@param err any
---@return string
local function text_of(err)
  local converted, message = pcall(tostring, err)
  if not converted or type(message) ~= "string" or message:find("^table: 0x") then
    return "an error was raised with a " .. type(err) .. " as its value"
  end
  for pattern, advice in pairs(ADVICE) do
    if message:find(pattern) and (message:find("table") or message:find("userdata")) then
      return message .. "\n  " .. advice
    end
  end
  return message
end

---@param err any
function M.print(err)
  local lines, frames = { log.colored("cglua:", "1;31") .. " " .. text_of(err) }, errors.frames_of(err)
  local source = frames[1] and source_line(frames[1])
  if source then table.insert(lines, log.colored(("%6d | "):format(frames[1].currentline), "2") .. source) end
  for k = 2, math.min(#frames, MOST_CALLERS + 1) do
    table.insert(
      lines,
      ("  called from %s:%d"):format(
        frames[k].source:match("^@(.*)") or frames[k].short_src,
        frames[k].currentline
      )
    )
  end
  io.stdout:flush()
  io.stderr:write(table.concat(lines, "\n"), "\n")
end

return M
