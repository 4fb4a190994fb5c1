-- Writes the graph of a monitored session, which the script has not asked for and so should not be held up by.
local errors = require("cg.core.errors")
local gfile = require("cg.system.gfile")
local graph_files = require("cg.exchange.graph_files")
local log = require("cg.core.log")
local tensor_shape = require("cg.core.tensor_shape")
local world = require("cg.core.world")

local M = {}

local MEGABYTE = 2 ^ 20

---Returns `body()`, without the warnings about nodes that TensorFlow cannot run.
---@param graph cg.Graph
---@param body function
---@return any
function M.quietly(graph, body) return errors.with_field(graph, "_exported", #graph._operations, body) end

---@param graph cg.Graph
---@return number bytes Of all its constants.
---@return cg.Operation? largest
local function weigh_constants(graph)
  local total, most, largest = 0, 0, nil
  graph:_each_node(1, function(op)
    local value = op.type == "Const" and op.outputs[1]
    local bytes = value and (tensor_shape.count(value:_dims()) or 0) * (value.dtype.size or 1) or 0
    if bytes > most then
      most, largest = bytes, op
    end
    total = total + bytes
  end)
  return total, largest
end

---Writes graph.pbtxt, unless the graph holds a data set, whose text would take minutes and gigabytes.
---@param graph cg.Graph
---@param folder string
function M.write_text(graph, folder)
  if not world.is_chief() then return end
  local bytes, largest = weigh_constants(graph)
  if not largest or bytes <= 4 * MEGABYTE then
    return M.quietly(
      graph,
      function() graph_files.write_graph(graph:as_graph_def(nil, true), folder, "graph.pbtxt") end
    )
  end
  if gfile.Exists(folder .. "/graph.pbtxt") then gfile.Remove(folder .. "/graph.pbtxt") end -- of another graph
  local message = "graph.pbtxt is not written, since the graph holds %.0f MB of constants, above all '%s' (defined at %s). "
    .. "Each checkpoint's .meta file has them too; feeds and cg.estimator.inputs.numpy_input_fn keep data out of the graph"
  log.warn(message, bytes / MEGABYTE, largest.name, largest.defined_at)
end

---@param graph cg.Graph
---@param writer cg.FileWriter
function M.add_to(graph, writer)
  M.quietly(graph, function() writer:add_graph(graph) end)
end

return M
