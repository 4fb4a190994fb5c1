-- Device names. There are only CPU devices, but requests for others are kept, so that graphs export whole.
local errors = require("cg.core.errors")

local M = {}

---@class cg.DeviceAttributes
---@field name string
---@field device_type string

---@alias cg.DeviceSpec { job?: string, replica?: integer, task?: integer, type?: string, index?: integer }

local CPU = "/job:localhost/replica:0/task:0/device:CPU:%d"
local FIRST_CPU = CPU:format(0)

---@param name string
---@return cg.DeviceSpec
local function parse(name)
  local spec = {}
  for part in name:gmatch("[^/]+") do
    local key, value = part:match("^(%a+):([%w_*]+)$")
    local kind, index = (part .. ":*"):match("^device:([%a_]+):([%d*]+)")
    if key == "job" then
      spec.job = value
    elseif (key == "replica" or key == "task") and value:find("^%d+$") then
      spec[key] = tonumber(value)
    elseif kind or (key and key:upper():find("^[CGT]PU$") and value:find("^[%d*]+$")) then
      spec.type, spec.index = (kind or key):upper(), tonumber(index or value)
    elseif part:upper():find("^[CGT]PU$") then
      spec.type = part:upper()
    else
      errors.raise("ValueError", '%q is not the name of a device, which looks like "/cpu:0"', name)
    end
  end
  return spec
end

---The full form of `inner`, with the parts that it lacks taken from `outer`.
---@param outer string
---@param inner string
---@return string
function M.merge(outer, inner)
  local spec, parts = setmetatable(parse(inner), { __index = parse(outer) }), {}
  for _, key in ipairs({ "job", "replica", "task" }) do
    parts[#parts + 1] = spec[key] and ("/%s:%s"):format(key, spec[key])
  end
  parts[#parts + 1] = spec.type and ("/device:%s:%s"):format(spec.type, spec.index or "*")
  return table.concat(parts)
end

---@param cpu_count? integer
---@return cg.DeviceAttributes[]
function M.list(cpu_count)
  local found = {}
  for k = 1, cpu_count or 1 do
    found[k] = { name = CPU:format(k - 1), device_type = "CPU" }
  end
  return found
end

---The full name of the device that a node runs on. An imported node may ask for its author's devices.
---@param op cg.Operation
---@param cpu_count? integer
---@param is_soft boolean Whether it may go elsewhere than it asks.
---@return string
function M.place(op, cpu_count, is_soft)
  if op.device == "" then return FIRST_CPU end
  local spec = parse(op.device)
  local is_here = (spec.job or "localhost") == "localhost"
    and (spec.replica or 0) == 0
    and (spec.task or 0) == 0
  local exists = is_here and (spec.type or "CPU") == "CPU" and (spec.index or 0) < (cpu_count or 1)
  if exists or is_soft or op._is_imported then return CPU:format(exists and spec.index or 0) end
  local message = "Cannot assign a device for operation %s (defined at %s): it asks for %s, but there is only %s. "
    .. "To run it there, give the Session { config = cg.ConfigProto({ allow_soft_placement = true }) }"
  local available = FIRST_CPU .. ((cpu_count or 1) > 1 and " to CPU:" .. cpu_count - 1 or "")
  error(
    errors.new("InvalidArgumentError", message:format(op.name, op.defined_at, op.device, available), op),
    0
  )
end

return M
