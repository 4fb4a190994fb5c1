-- Tables of what the nodes of a graph cost.
local ProfileOptionBuilder = require("cg.profiler.builder")
local api = require("cg.core.api")
local class = require("cg.core.class")
local costs = require("cg.profiler.costs")
local errors = require("cg.core.errors")
local graphs = require("cg.core.graph")
local layout = require("cg.profiler.layout")
local native = require("cg.native")
local profile_options = require("cg.profiler.options")
local rows = require("cg.profiler.rows")
local timeline = require("cg.profiler.timeline")
local trace = require("cg.profiler.trace")

local M = {}

---@param options cg.ProfileOptions
---@param fields table<string, boolean>
---@return boolean
local function selects(options, fields)
  for _, measure in ipairs(options.select) do
    if fields[profile_options.FIELDS[measure]] then return true end
  end
  return false
end

---Gathers the traces of several steps. Its times and sizes are the means for one step.
---@class cg.Profiler
---@field _graph? cg.Graph
---@field _steps cg.StepStats[]
---@field _numbers integer[] The step of each.
---@overload fun(graph?: cg.Graph, op_log?: any): cg.Profiler
local Profiler = class.new("Profiler")

---@param graph? cg.Graph That of the traces if left out, or else the default graph.
---@param op_log? any Not supported.
function Profiler:init(graph, op_log)
  api.unsupported("op_log", op_log)
  self._graph, self._steps, self._numbers = graph, {}, {}
end

---Adds a traced run. The RunMetadata may then be used again.
---@param step integer Its number, for `with_step`.
---@param run_meta cg.RunMetadata
function Profiler:add_step(step, run_meta)
  local step_stats = trace.step_stats(run_meta)
  self._graph = self._graph or run_meta._graph
  if run_meta._graph and run_meta._graph ~= self._graph then
    errors.raise("ValueError", "the trace is from a run of another graph than the one that is being profiled")
  end
  table.insert(self._steps, step_stats)
  table.insert(self._numbers, step)
end

---@param step integer
---@return cg.StepStats[]
function Profiler:_traces_of(step)
  if step < 0 then return self._steps end
  local chosen = {}
  for k, number in ipairs(self._numbers) do
    chosen[#chosen + 1] = number == step and self._steps[k] or nil
  end
  if not chosen[1] then
    errors.raise("ValueError", "the Profiler has no step %d; add it with add_step", step)
  end
  return chosen
end

---@param by_scope boolean
---@param given table
---@return cg.ProfileRow
function Profiler:_profile(by_scope, given)
  local options = profile_options.checked(given)
  local steps, kind, path = self:_traces_of(options.step), options.output:match("^(%a+):outfile=(.*)")
  local needs_trace = kind == "timeline" or selects(options, { exec_micros = true, requested_bytes = true })
  if needs_trace and not steps[1] then
    trace.refuse("time and memory need the RunMetadata of a traced run")
  end
  local only_run = needs_trace or steps[1] ~= nil and selects(options, { float_ops = true })
  local found = costs.of(self._graph or graphs.get_default_graph(), steps, options, only_run)
  local root = rows.gather(found.nodes, by_scope)
  rows.arrange(
    root,
    options.order_by,
    options.max_depth,
    function(row, position)
      return rows.is_large_enough(row, options) and (by_scope or position <= options.max_depth)
    end
  )
  local text = layout.table(root, by_scope and "Scope" or "Op", options.select)
  if found.unknown_sizes > 0 and selects(options, { float_ops = true }) then
    text = text
      .. ("Not counted: %d nodes with sizes that only a traced run can tell.\n"):format(found.unknown_sizes)
  end
  if kind == "timeline" then text = timeline.Timeline(steps[#steps]):generate_chrome_trace_format() end
  if path then native.replace_file(path, text) end
  if options.output == "stdout" then io.stdout:write(text) end
  return root
end

---Prints a table by op type, and returns its numbers.
---@param options table<string, any> From a ProfileOptionBuilder.
---@return cg.ProfileRow
function Profiler:profile_operations(options) return self:_profile(false, options) end

---Prints a table by name scope, and returns its numbers.
---@param options table<string, any> From a ProfileOptionBuilder.
---@return cg.ProfileRow
function Profiler:profile_name_scope(options) return self:_profile(true, options) end

---Prints the two tables of `cg.profiler.report` for the steps so far, and returns their numbers.
---@param max_depth? integer The levels of scopes to show; 2 if left out.
---@param min_percent? number Rows with a smaller share of both time and memory are summed up; 1 if left out.
---@param outfile? string A file to write instead of printing.
---@return { by_op: cg.ProfileRow, by_scope: cg.ProfileRow, peak_bytes: number }
function Profiler:report(max_depth, min_percent, outfile)
  if not self._steps[1] then
    trace.refuse("the Profiler has no steps; add the RunMetadata of a traced run")
  end
  local graph, share = self._graph or graphs.get_default_graph(), (min_percent or 1) / 100
  local found = costs.of(graph, self._steps, profile_options.checked({}), true)
  local report = { by_op = rows.gather(found.nodes, false), by_scope = rows.gather(found.nodes, true) }
  local all, columns = report.by_op, { "micros", "bytes", "occurrence" }
  local function is_shown(row)
    return row.total_exec_micros >= share * all.total_exec_micros
      or row.total_requested_bytes >= share * math.max(all.total_requested_bytes, 1)
  end
  rows.arrange(report.by_op, "micros", 1, is_shown)
  rows.arrange(report.by_scope, "micros", max_depth or 2, is_shown)
  report.peak_bytes = found.peak_bytes
  local text = table.concat({
    found.steps > 1 and ("The mean of %d traced runs.\n\n"):format(found.steps) or "",
    layout.table(report.by_op, "Op", columns),
    "\n",
    layout.table(report.by_scope, "Scope", columns),
    "\nMemory is the size of the nodes' results. All tensors, with variables and Arrays, peaked at ",
    layout.bytes(found.peak_bytes),
    ".\n",
  })
  if outfile then
    native.replace_file(outfile, text)
  else
    io.stdout:write(text)
  end
  return report
end

M.Profiler = api.publish(Profiler)

---Prints where the time and memory of a traced run went, by op and by scope, and returns the numbers.
---@param run_metadata cg.RunMetadata
---@param max_depth? integer The levels of scopes to show; 2 if left out.
---@param min_percent? number Rows with a smaller share of both time and memory are summed up; 1 if left out.
---@param outfile? string A file to write instead of printing.
---@return { by_op: cg.ProfileRow, by_scope: cg.ProfileRow, peak_bytes: number }
function M.report(run_metadata, max_depth, min_percent, outfile)
  local profiler = Profiler()
  profiler:add_step(0, run_metadata)
  return profiler:report(max_depth, min_percent, outfile)
end

---Prints one table, and returns its numbers.
---
---    cg.layers.dense(cg.zeros({ 1, 784 }), 10)
---    local Builder = cg.profiler.ProfileOptionBuilder
---    local options = Builder(Builder.trainable_variables_parameter()):with_empty_output():build()
---    print(cg.profiler.profile({ options = options }).total_parameters) --> 7850
---@param graph? cg.Graph That of the trace if left out, or else the default graph.
---@param run_meta? cg.RunMetadata That of a traced run, for time and memory.
---@param op_log? any Not supported.
---@param cmd? string "op" or "scope", which is the default.
---@param options? table From a ProfileOptionBuilder. Left out, they show the trainable variables.
---@return cg.ProfileRow
function M.profile(graph, run_meta, op_log, cmd, options)
  local by_scope = api.one_of("cmd", cmd or "scope", { "scope", "op" }) == "scope"
  local profiler = Profiler(graph, op_log)
  options = profile_options.checked(options or ProfileOptionBuilder.trainable_variables_parameter())
  if run_meta and run_meta.step_stats.dev_stats[1] then -- recipes for counting pass an empty one
    profiler:add_step(math.max(options.step, 0), run_meta)
  end
  return profiler:_profile(by_scope, options)
end

M.ProfileOptionBuilder = ProfileOptionBuilder

return M
