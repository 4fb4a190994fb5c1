-- Warnings and progress, on standard error.
local errors = require("cg.core.errors")
local native = require("cg.native")

local M = {}

---@param text string
---@param style string An ANSI code, such as "1;31".
---@return string
function M.colored(text, style)
  if not native.is_terminal(2) or (os.getenv("NO_COLOR") or "") ~= "" or os.getenv("TERM") == "dumb" then
    return text
  end
  return "\27[" .. style .. "m" .. text .. "\27[0m"
end

---@param format string
---@param ... any
function M.warn(format, ...)
  local where = errors.user_line()
  io.stderr:write(where and where .. ": " or "", M.colored("warning:", "1;33"), " ", format:format(...), "\n")
end

---Starts reporting progress: a bar on a terminal, otherwise only the label.
---@param label string
---@return fun(done: number, total: number) update
---@return fun() finish
function M.progress(label)
  local WIDTH = 24
  if not native.is_terminal(2) then
    io.stderr:write(label, "\n")
    return function() end, function() end
  end
  local shown
  local function update(done, total)
    local share = total > 0 and math.min(done / total, 1) or 0
    local filled = math.floor(share * WIDTH)
    local line = ("\r%s [%s%s] %3d%%"):format(
      label,
      ("#"):rep(filled),
      ("."):rep(WIDTH - filled),
      share * 100
    )
    if line ~= shown then io.stderr:write(line) end
    shown = line
  end
  update(0, 0)
  return update, function() io.stderr:write("\n") end
end

return M
