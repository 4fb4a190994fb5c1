-- Reads the step_stats of a traced run.
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local text = require("cg.core.text")

local M = {}

local HOW_TO_TRACE = "To trace a run, write: sess:run(fetches, feeds, { options = "
  .. "cg.RunOptions({ trace_level = cg.RunOptions.FULL_TRACE }), run_metadata = run_metadata })"

---@param problem string
function M.refuse(problem) errors.raise("ValueError", "%s. %s", problem, HOW_TO_TRACE) end

---@param source any A RunMetadata, or its step_stats.
---@return cg.StepStats
function M.step_stats(source)
  local stats = class.is(source, "RunMetadata") and source.step_stats or source
  if type(stats) ~= "table" or type(rawget(stats, "dev_stats")) ~= "table" then
    errors.raise("TypeError", "a RunMetadata or its step_stats is needed, not %s", text.describe(source))
  end
  if not stats.dev_stats[1] then M.refuse("the RunMetadata holds no trace") end
  return stats
end

---@param node table One of the node_stats.
---@return string op_type
---@return string[] inputs
function M.parse_label(node)
  local op_type, listed = (node.timeline_label or ""):match(" = (.*)%((.*)%)$")
  local inputs = {}
  for name in (listed or ""):gmatch("[^, ]+") do
    table.insert(inputs, name)
  end
  return op_type or "unknown", inputs
end

---@class cg.TracedOutput
---@field name string As in a label: without ":0".
---@field dims integer[]
---@field dtype integer
---@field bytes integer
---@field allocator string

---@param node table One of the node_stats.
---@return cg.TracedOutput[]
function M.outputs(node)
  local outputs = {}
  for k, output in ipairs(node.output or {}) do
    local description, dims = output.tensor_description, {}
    for axis, dim in ipairs(description.shape.dim or {}) do
      dims[axis] = dim.size or 0
    end
    outputs[k] = {
      name = (output.slot or 0) == 0 and node.node_name or node.node_name .. ":" .. output.slot,
      dims = dims,
      dtype = description.dtype,
      bytes = description.allocation_description.requested_bytes or 0,
      allocator = description.allocation_description.allocator_name,
    }
  end
  return outputs
end

return M
