-- Runs a script under `cglua --debug`.
local attaching = require("cg.debug.graph.attaching")
local script = require("cg.debug.script")

local M = {}

---@param chunk function
---@param ... string The script's arguments.
---@return any ...
function M.run(chunk, ...)
  attaching._attach_to_all()
  return script._run_watched(chunk, ...)
end

return M
