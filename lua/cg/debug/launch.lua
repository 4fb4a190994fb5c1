-- Runs a script under `cglua --debug`.
local M = {}

---@param chunk function
---@param ... string The script's arguments.
---@return any ...
function M.run(chunk, ...) return chunk(...) end

return M
