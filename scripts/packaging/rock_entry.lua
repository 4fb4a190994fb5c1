-- The rock installs this file under each name that programs may require first. The library is inside cg/embedded.so.
if not jit then error("cg needs LuaJIT: run your script, or busted, with luajit", 0) end
local name = ...
local find = require("cg.embedded")

---Whether an error would reach luajit itself, and end the script that it was started with.
---@return boolean
local function would_end_script()
  if type(arg) ~= "table" or not arg[-1] or coroutine.running() then return false end
  local first = -1
  while arg[first - 1] do
    if arg[first] == "-i" then return false end
    first = first - 1
  end
  for level = 2, math.huge do
    local frame = debug.getinfo(level, "f")
    if not frame then break end
    if frame.func == pcall or frame.func == xpcall then return false end
  end
  return tostring(arg[first]):find("luajit[^/]*$") ~= nil
end

---So a script's --help or wrong flag ends as it does in the program, and not with a traceback.
---@param request cg.Error
require("cg.native").shared.before_exit = function(request)
  if not would_end_script() then return end
  if request.message ~= "" then io.stderr:write("cglua: ", request.message, "\n") end
  os.exit(request.status, true)
end

return find(name)(name)
