-- cg.None. It lives in native.shared, so that it stays the same value when the modules are reloaded.
local shared = require("cg.native").shared

if not shared.None then
  shared.None = newproxy(true)
  getmetatable(shared.None).__tostring = function() return "None" end
end

---Python's None: an unknown size in a shape, a new axis in a slice, or "no value" for an argument.
---@class cg.None: userdata
local None = shared.None --[[@as cg.None]]

return None
