-- cg.None. It lives in native.shared, so that it stays the same value when the modules are reloaded.
local errors = require("cg.core.errors")
local shared = require("cg.native").shared

if not shared.None then
  shared.None = newproxy(true)
  getmetatable(shared.None).__tostring = function() return "None" end
  for event in ("add sub mul div mod pow"):gmatch("%a+") do
    getmetatable(shared.None)["__" .. event] = function()
      errors.raise(
        "TypeError",
        "cg.None is not a number. For a size that only the run knows, use cg.shape(x)[axis]"
      )
    end
  end
end

---Python's None: an unknown size in a shape, a new axis in a slice, or "no value" for an argument.
---@class cg.None: userdata
local None = shared.None --[[@as cg.None]]

return None
