-- cg.logging: a script's own messages, by their importance, on standard error.
local errors = require("cg.core.errors")

local M = { DEBUG = 10, INFO = 20, WARN = 30, ERROR = 40, FATAL = 50 }

local NAMES = { [10] = "DEBUG", [20] = "INFO", [30] = "WARNING", [40] = "ERROR", [50] = "FATAL" }

local verbosity = M.WARN

---Sets the least important level that is written; at first it is WARN. It does not govern cglua's own messages.
---@param v integer Such as cg.logging.INFO.
function M.set_verbosity(v) verbosity = v end

---@return integer
function M.get_verbosity() return verbosity end

---Writes a message, unless its level is below the verbosity.
---@param level integer
---@param msg any With further arguments, a format for `string.format`.
---@param ... any
function M.log(level, msg, ...)
  if type(level) ~= "number" then
    errors.raise("TypeError", "the level must be a number, such as cg.logging.INFO")
  end
  if level < verbosity then return end
  local formats, line = true, tostring(msg)
  if select("#", ...) > 0 then
    formats, line = pcall(string.format, line, ...)
  end
  if not formats then errors.raise("ValueError", "the values do not fit the format %q", tostring(msg)) end
  io.stderr:write(NAMES[level] or ("Level " .. level), ": ", line, "\n")
end

---`log` at the level DEBUG.
---@param ... any
function M.debug(...) M.log(M.DEBUG, ...) end

---`log` at the level INFO.
---@param ... any
function M.info(...) M.log(M.INFO, ...) end

---`log` at the level WARN.
---@param ... any
function M.warn(...) M.log(M.WARN, ...) end

---`log` at the level ERROR.
---@param ... any
function M.error(...) M.log(M.ERROR, ...) end

---`log` at the level FATAL.
---@param ... any
function M.fatal(...) M.log(M.FATAL, ...) end

M.warning = M.warn

return M
