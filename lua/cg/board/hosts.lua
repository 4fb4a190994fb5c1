-- Which Host headers the board answers. A page from elsewhere can point a name of its own at this machine, and would
-- then be allowed to read the answers; it cannot do so with an address or with one of this machine's names.
local native = require("cg.native")

local M = {}

---@param host string As given to listen on.
---@param is_loopback boolean
---@return fun(header: string?): boolean
function M.checker(host, is_loopback)
  local own_name = native.identity():lower()
  local names = { localhost = true, [host:lower()] = true, ["[::1]"] = true }
  if not is_loopback then
    names[own_name], names[own_name:match("[^.]*") .. ".local"] = true, true
  end
  return function(header)
    local name = (header or ""):lower():gsub(":%d*$", ""):gsub("%.$", "")
    if names[name] or name:find("^127%.%d+%.%d+%.%d+$") then return true end
    return not is_loopback and (name:find("^%d+%.%d+%.%d+%.%d+$") or name:find("^%[[%x:.]+%]$")) ~= nil
  end
end

return M
