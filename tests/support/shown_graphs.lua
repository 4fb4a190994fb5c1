-- What the Graphs tab is sent, in a form that is easy to assert on.
local cg = require("cg")
local graphs = require("cg.board.graphs")
local support = require("support")

local M = {}

-- The list of nodes, also keyed by name. Each gets `attr`, a map, and `edges`, a list of "KIND PRODUCER:OUTPUT".
function M.index(graph)
  local nodes = graph.nodes
  for _, node in ipairs(nodes) do
    nodes[node.name], node.attr, node.edges = node, {}, {}
    for _, pair in ipairs(node.attributes) do
      node.attr[pair[1]] = pair[2]
    end
    for k, input in ipairs(node.inputs) do
      node.edges[k] = ("%s %s:%d"):format(
        input.kind,
        input.missing or nodes[input.node + 1].name,
        input.output
      )
    end
  end
  return nodes
end

-- The default graph, by way of an event file.
function M.of_default_graph()
  local folder = support.folder()
  cg.summary.FileWriter(folder, cg.get_default_graph()):close()
  return M.index(graphs.graph("graph_def", support.events(folder)[2].graph_def))
end

return M
