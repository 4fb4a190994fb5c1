-- Checks that dependencies run one way. Usage: luajit scripts/lib/layers.lua FILE...
-- A folder may use itself and the folders before it in its list; the Lua modules also may form no cycle.
local C_LAYERS = "base tensor kernels graph formats ranks mpi board input ops session bind host"
local LUA_LAYERS =
  "native signatures reference core np system console ops autodiff control variables nn losses metrics layers recurrent summary profiler datasets io image data queues train distribute plot exchange saving resuming monitoring estimator debug aliases init testing lab host board cli"

local problems = 0

---@param format string
---@param ... any
local function report(format, ...)
  io.stderr:write(format:format(...), "\n")
  problems = problems + 1
end

---@param layers string
---@param path string
---@param from string
---@param to string
local function check_order(layers, path, from, to)
  local own, used =
    (" " .. layers .. " "):find(" " .. from .. " "), (" " .. layers .. " "):find(" " .. to .. " ")
  if not own or not used then return report("%s: '%s' is in no layer", path, own and to or from) end
  if used > own then report("%s: %s may not use %s", path, from, to) end
end

---@type table<string, string[]>
local requires = {}

for _, path in ipairs(arg) do
  local file = assert(io.open(path))
  local source = file:read("*a")
  file:close()
  local c_layer, module = path:match("^src/(%w+)/"), path:match("^lua/(.*)%.lua$")
  if c_layer then
    for used in source:gmatch('#include "(%w+)/') do
      check_order(C_LAYERS, path, c_layer, used)
    end
    if source:find("#include <la?u[ax]") and c_layer ~= "bind" and c_layer ~= "host" then
      report("%s: only bind and host may include Lua", path)
    end
  else
    local name = module:gsub("/init$", ""):gsub("/", ".")
    requires[name] = {}
    for used in source:gmatch('require%("(cg[%w_.]*)"%)') do
      check_order(LUA_LAYERS, path, module:match("^cg/([%w_]+)"), used:match("^cg%.([%w_]+)") or "init")
      table.insert(requires[name], used)
    end
  end
end

---@type table<string, "open"|"done">
local visits = {}

---@param name string
local function visit(name)
  if visits[name] == "open" then report("%s is part of a cycle of requires", name) end
  if visits[name] then return end
  visits[name] = "open"
  for _, used in ipairs(requires[name] or {}) do
    visit(used)
  end
  visits[name] = "done"
end
for name in pairs(requires) do
  visit(name)
end

os.exit(problems == 0 and 0 or 1)
