-- Finds the lines at which a script's functions call themselves. LuaJIT calls no handler for some stack overflows,
-- depending on where the last frame ends, and the source is then all that is left to go by.
local scenes = require("cg.cli.report.scene")
local sources = require("cg.core.sources")
local util = require("jit.util")

local M = {}

---The line in a function that calls it, or for an __index, the function's first.
---@param lines string[]
---@param first integer
---@param last integer
---@return integer?
local function own_call(lines, first, last)
  local before, name, rest = scenes.code_of(lines[first] or ""):match("^(.-)%f[%w_]function%s*([%w_.:]*)(.*)")
  name = name and (name:match("[%w_]+$") or before:match("([%w_]+)%s*=%s*$"))
  if name == "__index" or name == "__newindex" then return first end
  for number = first, name and last or 0 do
    local code = number == first and rest or scenes.code_of(lines[number])
    if code:find("%f[%w_]" .. name .. "%s*[({]") then return number end
  end
end

---@param path string
---@return string[] places
function M.find(path)
  local lines, places = sources.lines(path) or {}, {}
  local functions = { (load(table.concat(lines, "\n"), "=", "t")) }
  for _, fn in ipairs(functions) do -- grows while it is walked
    local info = util.funcinfo(fn)
    local number = info.linedefined > 0 and own_call(lines, info.linedefined, info.lastlinedefined)
    places[#places + 1] = number and path .. ":" .. number or nil
    for k = 1, info.gcconsts do
      local constant = util.funck(fn, -k)
      functions[#functions + 1] = type(constant) == "proto" and constant or nil
    end
  end
  return places
end

return M
