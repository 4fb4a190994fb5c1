-- What the Graphs tab is sent. src/web/graphs/types.d.ts has the same types for the page.
local errors = require("cg.core.errors")
local graph_def = require("cg.board.graphs.graph_def")
local keras = require("cg.board.graphs.keras")
local native = require("cg.native")
local values = require("cg.board.graphs.values")

local M = {}

---Sizes, with -1 for an unknown one; false if the rank is unknown.
---@alias cg.ShownShape number[]|false

---@class cg.ShownInput
---@field node? integer The producer's position in `nodes`, from 0.
---@field missing? string Instead of `node`: a name that no node has.
---@field output integer
---@field kind "data"|"control"|"reference"|"result" A result comes from a function that the node calls.

---@class cg.ShownNode
---@field name string
---@field op string
---@field device? string
---@field inputs cg.ShownInput[]
---@field shapes cg.ShownShape[] Of its outputs; empty if the file has none.
---@field attributes string[][] Pairs of name and text, sorted.
---@field source? string "file:line"
---@field note? string Why the functions that it calls are not shown.

---@class cg.ShownGraph
---@field nodes cg.ShownNode[]
---@field layers? boolean The nodes are a model's layers.

---@type table<string, fun(bytes: string): cg.ShownGraph>
local READERS = {
  graph_def = function(bytes) return { nodes = graph_def.nodes({ native.decode("GraphDef", bytes) }) } end,
  meta_graph_def = function(bytes)
    return { nodes = graph_def.nodes({ native.decode("MetaGraphDef", bytes).graph_def }) }
  end,
  run_metadata = function(bytes)
    local defs = {}
    for _, graphs in ipairs(native.decode("RunMetadata", bytes).function_graphs) do
      defs[#defs + 1] = graphs.pre_optimization_graph
    end
    return { nodes = graph_def.nodes(defs) }
  end,
  keras_model = function(json) return { nodes = keras.nodes(json), layers = true } end,
}

---@param format "graph_def"|"meta_graph_def"|"run_metadata"|"keras_model"
---@param bytes string
---@return cg.ShownGraph
function M.graph(format, bytes)
  if not READERS[format] then errors.raise("ValueError", "there is no graph format '%s'", format) end
  return READERS[format](bytes)
end

---What a node cost in a traced run. One in a TensorFlow 1 loop runs many times; the costs are sums.
---@class cg.ShownCost
---@field name string
---@field device string
---@field runs integer
---@field micros number
---@field bytes number
---@field shapes cg.ShownShape[] Of its outputs, the last time that it ran.

---@param cost cg.ShownCost
---@param stats table A NodeExecStats.
local function add_run(cost, stats)
  cost.runs, cost.micros = cost.runs + 1, cost.micros + math.max(tonumber(stats.all_end_rel_micros) or 0, 0)
  for _, memory in ipairs(stats.memory) do
    cost.bytes = cost.bytes + math.max(tonumber(memory.total_bytes) or 0, 0)
  end
  cost.shapes = {}
  for k, output in ipairs(stats.output) do
    cost.shapes[k] = values.shape(output.tensor_description and output.tensor_description.shape)
  end
end

---@param bytes string A serialized RunMetadata.
---@return { nodes: cg.ShownCost[] }
function M.trace(bytes)
  local step_stats, costs, by_name = native.decode("RunMetadata", bytes).step_stats, {}, {}
  for _, device in ipairs(step_stats and step_stats.dev_stats or {}) do
    -- A GPU's streams list its nodes a second time.
    local is_repeat = device.device:find("/stream:") or device.device:find("/memcpy")
    for _, stats in ipairs(is_repeat and {} or device.node_stats) do
      local name = stats.node_name
      if not by_name[name] then
        by_name[name] = { name = name, device = device.device, runs = 0, micros = 0, bytes = 0, shapes = {} }
        table.insert(costs, by_name[name])
      end
      add_run(by_name[name], stats)
    end
  end
  return { nodes = costs }
end

return M
