-- Rests Lua's garbage collector while many nodes are made. Most of what they allocate stays alive, so collecting
-- meanwhile would only mark a growing graph again and again.
local errors = require("cg.core.errors")

local M = {}

local MANY_PARTS = 250 -- a restart begins a cycle at once, which a small job would not repay

---Returns `body()`.
---@param parts integer How many ops or variables it will add nodes for.
---@param body function
---@return any ...
function M.resting_for(parts, body)
  ---@diagnostic disable-next-line: param-type-mismatch -- LuaJIT has this option of Lua 5.2
  if parts < MANY_PARTS or not collectgarbage("isrunning") then return body() end
  collectgarbage("stop")
  return errors.finally(function() collectgarbage("restart") end, body)
end

return M
