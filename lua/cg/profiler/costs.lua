-- What each node costs, from a graph and from traces of its runs.
local float_ops = require("cg.profiler.float_ops")
local profile_options = require("cg.profiler.options")
local scopes = require("cg.core.scopes")
local tensor_shape = require("cg.core.tensor_shape")
local trace = require("cg.profiler.trace")

local M = {}

---@class cg.NodeCost
---@field name string
---@field type string
---@field exec_micros number
---@field requested_bytes number
---@field parameters number
---@field float_ops number
---@field definition_count integer Always 1.

---@class cg.Costs
---@field nodes cg.NodeCost[]
---@field steps integer How many traces the times and sizes are the mean of.
---@field peak_bytes number The most that all tensors of the process held between two nodes.
---@field unknown_sizes integer How many nodes' operations could not be counted.

---@param name string
---@param patterns string[]
---@return boolean
local function matches(name, patterns)
  for _, pattern in ipairs(patterns) do
    if name:find("^" .. pattern:gsub("^^", ""):gsub("%$$", "") .. "$") then return true end
  end
  return false
end

---@param costs cg.Costs
---@param steps cg.StepStats[]
---@return table<string, { micros: number, bytes: number }> by_node Means over the steps.
---@return table<string, integer[]> shapes By tensor.
local function read_traces(costs, steps)
  local by_node, shapes = {}, {}
  for _, step in ipairs(steps) do
    for _, device in ipairs(step.dev_stats) do
      for _, node in ipairs(device.node_stats or {}) do
        local sums = by_node[node.node_name] or { micros = 0, bytes = 0 }
        by_node[node.node_name] = sums
        sums.micros = sums.micros + (node.all_end_rel_nanos or 0) / 1000 / #steps
        for _, output in ipairs(trace.outputs(node)) do
          sums.bytes, shapes[output.name] = sums.bytes + output.bytes / #steps, output.dims
        end
        costs.peak_bytes = math.max(costs.peak_bytes, node.memory[1].live_bytes or 0)
      end
    end
  end
  return by_node, shapes
end

---The costs of the nodes that the options count.
---@param graph cg.Graph
---@param steps cg.StepStats[]
---@param options cg.ProfileOptions
---@param only_run boolean Leaves out the nodes that did not run.
---@return cg.Costs
function M.of(graph, steps, options, only_run)
  local costs, trainable = { nodes = {}, steps = #steps, peak_bytes = 0, unknown_sizes = 0 }, {}
  local traced, shapes = read_traces(costs, steps)
  local function dims_of(tensor)
    return shapes[tensor.value_index == 0 and tensor.op.name or tensor.name] or tensor:_dims()
  end
  for _, variable in ipairs(graph:get_collection(scopes.GraphKeys.TRAINABLE_VARIABLES)) do
    trainable[variable.op] = true
  end
  for _, op in ipairs(graph._operations) do
    local types, sums = options.account_type_regexes, traced[op.name]
    local is_counted = (
      matches(op.type, types) or trainable[op] and matches(profile_options.TRAINABLE_VARIABLES, types)
    )
      and matches(op.name, options.show_name_regexes)
      and not matches(op.name, options.hide_name_regexes)
    if is_counted and (sums or not only_run) then
      local operations = float_ops(op, dims_of)
      costs.unknown_sizes = costs.unknown_sizes + (operations and 0 or 1)
      table.insert(costs.nodes, {
        name = op.name,
        type = op.type,
        exec_micros = sums and sums.micros or 0,
        requested_bytes = sums and sums.bytes or 0,
        parameters = op._variable and tensor_shape.count(dims_of(op.outputs[1])) or 0,
        float_ops = operations or 0,
        definition_count = 1,
      })
    end
  end
  return costs
end

return M
