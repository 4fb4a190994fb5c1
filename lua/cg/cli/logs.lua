-- What `cglua board` and `cglua events` say about a log folder.
local errors = require("cg.core.errors")
local log = require("cg.core.log")
local native = require("cg.native")

local M = {}

---@param path string
function M.check_exists(path)
  if not native.stat(path) then errors.exit(1, ("there is no folder '%s'"):format(path)) end
end

---@param path string
---@return string
function M.advice_for_empty(path)
  return ("there are no event files under '%s'. A script writes one with cg.summary.FileWriter(folder)"):format(
    path
  )
end

---@param notice string
function M.warn(notice) io.stderr:write("cglua: ", log.warning_label(), " ", notice, "\n") end

return M
