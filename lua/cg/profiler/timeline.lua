-- cg.timeline: a traced run in the Trace Event format of Chrome and Perfetto.
local api = require("cg.core.api")
local class = require("cg.core.class")
local dtypes = require("cg.core.dtypes")
local json = require("cg.core.json")
local text = require("cg.core.text")
local trace = require("cg.profiler.trace")

local ALLOCATORS_PID = 0

---A node, with its place in the picture.
---@alias cg.TimelineBar { node: table, pid: integer, tid: integer, start: integer, finish: integer }

---A result of a node, and when it was last needed.
---@alias cg.TimelineTensor { output: cg.TracedOutput, bar: cg.TimelineBar, id: integer, freed: integer }

---@param step_stats cg.StepStats
---@param events table[] Gets the names of the rows.
---@return cg.TimelineBar[]
local function lay_out(step_stats, events)
  local function name_process(pid, name)
    table.insert(events, { ph = "M", name = "process_name", pid = pid, args = { name = name } })
  end
  name_process(ALLOCATORS_PID, "Allocators")
  local bars = {}
  for k, device in ipairs(step_stats.dev_stats) do
    local pid, lane_ends = 2 * k - 1, {}
    name_process(pid, device.device .. " Compute")
    name_process(pid + 1, device.device .. " Tensors")
    for _, node in ipairs(device.node_stats or {}) do
      local start, lane = node.all_start_micros, 0
      while lane_ends[lane] and lane_ends[lane] >= start do -- bars in one lane may not overlap
        lane = lane + 1
      end
      lane_ends[lane] = start + node.all_end_rel_micros
      table.insert(bars, { node = node, pid = pid, tid = lane, start = start, finish = lane_ends[lane] })
    end
  end
  return bars
end

---@param bars cg.TimelineBar[]
---@return table<string|integer, cg.TimelineTensor> tensors In order, and by name.
local function tensors_of(bars)
  local tensors = {}
  for _, bar in ipairs(bars) do
    for _, output in ipairs(trace.outputs(bar.node)) do
      tensors[output.name] = { output = output, bar = bar, id = #tensors, freed = bar.finish }
      table.insert(tensors, tensors[output.name])
    end
  end
  return tensors
end

---@param events table[]
---@param bars cg.TimelineBar[]
---@param tensors table<string|integer, cg.TimelineTensor> Their `freed` is set.
---@param show_dataflow boolean
local function add_ops(events, bars, tensors, show_dataflow)
  local flows = 0
  local function add_flow(phase, name, bar, time)
    local event = { ph = phase, cat = "DataFlow", name = name, pid = bar.pid, tid = bar.tid, ts = time }
    event.id = flows
    table.insert(events, event)
  end
  for _, bar in ipairs(bars) do
    local op_type, inputs = trace.parse_label(bar.node)
    local event = { ph = "X", cat = "Op", name = op_type, pid = bar.pid, tid = bar.tid, ts = bar.start }
    event.dur, event.args = bar.finish - bar.start, { name = bar.node.node_name, op = op_type }
    table.insert(events, event)
    for k, name in ipairs(inputs) do
      event.args["input" .. k - 1] = name
      local tensor = tensors[name]
      if tensor then tensor.freed = math.max(tensor.freed, bar.finish - 1) end
      if tensor and show_dataflow and (tensor.bar.pid ~= bar.pid or tensor.bar.tid ~= bar.tid) then
        add_flow("s", name, tensor.bar, tensor.bar.finish)
        add_flow("t", name, bar, bar.start)
        flows = flows + 1
      end
    end
  end
end

---@param events table[]
---@param tensors cg.TimelineTensor[]
local function add_memory(events, tensors)
  local changes, totals = {}, {}
  for _, tensor in ipairs(tensors) do
    local output, bar = tensor.output, tensor.bar
    local function add(phase, lane, time, args)
      local event =
        { ph = phase, cat = "Tensor", name = output.name, pid = bar.pid + 1, tid = lane, ts = time }
      event.id, event.args = tensor.id, args
      table.insert(events, event)
    end
    local description = ("%s %s, %d bytes"):format(
      dtypes._by_number[output.dtype].name,
      text.tuple(output.dims),
      output.bytes
    )
    add("N", bar.tid, bar.start)
    add("O", bar.tid, bar.finish - 1, { snapshot = { tensor_description = description } })
    add("D", 0, tensor.freed)
    table.insert(changes, { time = bar.start, bytes = output.bytes, allocator = output.allocator })
    table.insert(changes, { time = tensor.freed, bytes = -output.bytes, allocator = output.allocator })
  end
  table.sort(changes, function(a, b) return a.time < b.time or (a.time == b.time and a.bytes < b.bytes) end)
  for _, change in ipairs(changes) do
    local name = change.allocator
    totals[name] = (totals[name] or 0) + change.bytes
    local event = { ph = "C", cat = "Memory", name = name, pid = ALLOCATORS_PID, tid = 0, ts = change.time }
    event.args = { [name] = totals[name] }
    table.insert(events, event)
  end
end

---A traced run as a picture of its nodes over time, for https://ui.perfetto.dev or `chrome://tracing`.
---@class cg.Timeline
---@field _step_stats cg.StepStats
---@overload fun(step_stats: any, graph?: cg.Graph): cg.Timeline
local Timeline = class.new("Timeline")

---@param step_stats table<string, any> That of a traced RunMetadata, or the RunMetadata.
---@param graph? cg.Graph Not needed, as in TensorFlow.
function Timeline:init(step_stats, graph) -- luacheck: ignore 212/graph
  self._step_stats = trace.step_stats(step_stats)
end

---The trace as JSON, to write to a file.
---@param show_dataflow? boolean Draws arrows from results to the nodes in other lanes that take them; true if left out.
---@param show_memory? boolean Adds the life of each result, and a curve of their total size.
---@return string
function Timeline:generate_chrome_trace_format(show_dataflow, show_memory)
  local events, lines = {}, {}
  local bars = lay_out(self._step_stats, events)
  local tensors = tensors_of(bars)
  add_ops(events, bars, tensors, show_dataflow ~= false)
  if show_memory then add_memory(events, tensors) end
  for k, event in ipairs(events) do
    lines[k] = json.encode(event)
  end
  return '{"traceEvents": [\n' .. table.concat(lines, ",\n") .. "\n]}\n"
end

return { Timeline = api.publish(Timeline) }
