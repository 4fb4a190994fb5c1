-- What a run can be asked to record, and the record.
local api = require("cg.core.api")
local class = require("cg.core.class")
local devices = require("cg.core.devices")
local native = require("cg.native")

local M = {}

---Options for one `sess:run`.
---@class cg.RunOptions
---@field trace_level integer
---@field timeout_in_ms integer
---@overload fun(trace_level?: integer, timeout_in_ms?: integer): cg.RunOptions
local RunOptions = class.new("RunOptions")
RunOptions.NO_TRACE, RunOptions.SOFTWARE_TRACE, RunOptions.HARDWARE_TRACE, RunOptions.FULL_TRACE = 0, 1, 2, 3

---@param trace_level? integer Any level above NO_TRACE records each node's time and memory in `run_metadata`.
---@param timeout_in_ms? integer After this long the run ends, between two nodes, with a DeadlineExceededError.
function RunOptions:init(trace_level, timeout_in_ms)
  self.trace_level = api.one_of("trace_level", trace_level or 0, { 0, 1, 2, 3 })
  self.timeout_in_ms = timeout_in_ms or 0
end

M.RunOptions = api.publish(RunOptions)

---@alias cg.StepStats { dev_stats: table[] }

---What a traced run recorded: `step_stats.dev_stats[1].node_stats` has TensorFlow's fields for each node.
---@class cg.RunMetadata
---@field step_stats cg.StepStats
---@field _graph? cg.Graph The graph that ran.
---@field _trace? table[] See `run` in src/bind/session.c.
---@overload fun(): cg.RunMetadata
local RunMetadata = class.new("RunMetadata")

function RunMetadata:init() self.step_stats = { dev_stats = {} } end

---@return string
function RunMetadata:SerializeToString() return native.encode("RunMetadata", { step_stats = self.step_stats }) end

---@param output cg.Tensor
---@param dims integer[]
---@return table
local function describe_output(output, dims)
  local shape, bytes = { dim = {} }, output.dtype.size
  for axis, size in ipairs(dims) do
    shape.dim[axis], bytes = { size = size }, bytes * size
  end
  local allocation = { requested_bytes = bytes, allocated_bytes = bytes, allocator_name = "cpu" }
  local description =
    { dtype = output.dtype.as_datatype_enum, shape = shape, allocation_description = allocation }
  return { slot = output.value_index, tensor_description = description }
end

---@param op cg.Operation
---@param entry table See `run` in src/bind/session.c.
---@return table
local function describe_node(op, entry)
  local inputs, outputs, bytes = {}, {}, 0
  for k, input in ipairs(op.inputs) do
    inputs[k] = input.value_index == 0 and input.op.name or input.name
  end
  for k, output in ipairs(op.outputs) do
    if entry[k] then -- a branch or loop leaves out the results that nothing needs
      table.insert(outputs, describe_output(output, entry[k]))
      bytes = bytes + outputs[#outputs].tensor_description.allocation_description.requested_bytes
    end
  end
  local micros = math.max(1, math.ceil(entry.nanos / 1000)) -- TensorBoard ignores a node that took 0
  return {
    node_name = op.name,
    timeline_label = ("%s = %s(%s)"):format(op.name, op.type, table.concat(inputs, ", ")),
    all_start_micros = entry.start_micros,
    op_end_rel_micros = micros,
    all_end_rel_micros = micros,
    all_end_rel_nanos = entry.nanos,
    memory = {
      { allocator_name = "cpu", total_bytes = bytes, peak_bytes = bytes, live_bytes = entry.live_bytes },
    },
    output = outputs,
  }
end

---Keeps the trace as it is, so that the run pays for no more; `step_stats` is made when it is first read.
---@param graph cg.Graph
---@param trace table[]
function RunMetadata:_record(graph, trace)
  self._graph, self._trace, self.step_stats = graph, trace, nil
end

---@param key any
---@return any
function RunMetadata:__index(key)
  if key ~= "step_stats" or not self._trace then return RunMetadata[key] end
  local node_stats = {}
  for k, entry in ipairs(self._trace) do
    node_stats[k] = describe_node(self._graph._operations[entry.id + 1], entry)
  end
  self.step_stats = { dev_stats = { { device = devices.list()[1].name, node_stats = node_stats } } }
  self._trace = nil
  return self.step_stats
end

M.RunMetadata = api.publish(RunMetadata)

return M
