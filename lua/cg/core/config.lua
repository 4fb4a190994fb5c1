-- The settings of a Session.
local api = require("cg.core.api")
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local text = require("cg.core.text")

local M = {}

---Every field has a value from the start, so only a misspelt one is ever new.
---@param message table
---@param key any
local function refuse_new_field(message, key)
  local suggestion = text.suggestion(tostring(key), text.sorted_keys(message))
  errors.raise("ValueError", "%s has no field '%s'%s", message.__name, tostring(key), suggestion)
end

---@param message table
---@param fields table<string, any>
local function fill(message, fields)
  for key, value in pairs(fields) do
    rawset(message, key, value)
  end
end

---Settings for GPUs. They are accepted so that programs port unchanged, and have no effect.
---@class cg.GPUOptions
---@overload fun(): cg.GPUOptions
local GPUOptions = class.new("GPUOptions")
GPUOptions.__newindex = refuse_new_field

---@param per_process_gpu_memory_fraction? number
---@param allow_growth? boolean
---@param allocator_type? string
---@param visible_device_list? string
---@param force_gpu_compatible? boolean
function GPUOptions:init(
  per_process_gpu_memory_fraction,
  allow_growth,
  allocator_type,
  visible_device_list,
  force_gpu_compatible
)
  fill(self, {
    per_process_gpu_memory_fraction = per_process_gpu_memory_fraction or 0,
    allow_growth = allow_growth or false,
    allocator_type = allocator_type or "",
    visible_device_list = visible_device_list or "",
    force_gpu_compatible = force_gpu_compatible or false,
  })
end

M.GPUOptions = api.publish(GPUOptions)

---Settings for a Session, which reads them when it is made. The parameters are also fields that can be set.
---
---    local config = cg.ConfigProto({ allow_soft_placement = true })
---    config.gpu_options.allow_growth = true
---    local y = cg.device("/gpu:0", function() return cg.constant(2) * 3 end)
---    print(cg.Session({ config = config }):run(y)) --> 6
---@class cg.ConfigProto
---@field device_count table<string, integer>
---@field intra_op_parallelism_threads integer
---@field inter_op_parallelism_threads integer
---@field gpu_options cg.GPUOptions
---@field allow_soft_placement boolean
---@field log_device_placement boolean
---@field operation_timeout_in_ms integer
---@overload fun(...: any): cg.ConfigProto
local ConfigProto = class.new("ConfigProto")
ConfigProto.__newindex = refuse_new_field

---@param name string
---@param value any
---@param least integer
---@param most integer
local function check_range(name, value, least, most)
  if type(value) ~= "number" or value % 1 ~= 0 or value < least or value > most then
    errors.raise(
      "ValueError",
      "%s must be a whole number from %d to %d, not %s",
      name,
      least,
      most,
      text.describe(value)
    )
  end
end

local MOST_THREADS, INT32_MAX = 256, 2 ^ 31 - 1

---@param device_count? table<string, integer> The most devices of each type. `{ CPU = 2 }` adds the name "/cpu:1"; all CPU devices share the threads.
---@param intra_op_parallelism_threads? integer The threads that share the work of one op; 0 is the process's number.
---@param inter_op_parallelism_threads? integer The most ops that run at once. Any number holds, since ops run one after another.
---@param gpu_options? cg.GPUOptions Has no effect.
---@param allow_soft_placement? boolean Runs on the CPU the nodes that ask for a device that does not exist.
---@param log_device_placement? boolean Writes each node's device to standard error, before its first run.
---@param operation_timeout_in_ms? integer A run that takes longer ends with a DeadlineExceededError, once its current node is done; 0 is never.
function ConfigProto:init(
  device_count,
  intra_op_parallelism_threads,
  inter_op_parallelism_threads,
  gpu_options,
  allow_soft_placement,
  log_device_placement,
  operation_timeout_in_ms
)
  fill(self, {
    device_count = {},
    intra_op_parallelism_threads = intra_op_parallelism_threads or 0,
    inter_op_parallelism_threads = inter_op_parallelism_threads or 0,
    gpu_options = gpu_options or GPUOptions(),
    allow_soft_placement = allow_soft_placement or false,
    log_device_placement = log_device_placement or false,
    operation_timeout_in_ms = operation_timeout_in_ms or 0,
  })
  for kind, count in pairs(device_count or {}) do
    if type(kind) ~= "string" then errors.raise("TypeError", "device_count must look like { GPU = 0 }") end
    check_range("device_count." .. kind, count, kind:upper() == "CPU" and 1 or 0, MOST_THREADS)
    self.device_count[kind:upper()] = count
  end
  check_range("intra_op_parallelism_threads", self.intra_op_parallelism_threads, 0, MOST_THREADS)
  check_range("inter_op_parallelism_threads", self.inter_op_parallelism_threads, -1, INT32_MAX)
  check_range("operation_timeout_in_ms", self.operation_timeout_in_ms, 0, INT32_MAX)
end

---A copy, made through `init` so that fields that were set afterwards are checked too.
---@return cg.ConfigProto
function ConfigProto:_checked_copy()
  local fields = {}
  fill(fields, self)
  return ConfigProto(fields)
end

M.ConfigProto = api.publish(ConfigProto)

return M
