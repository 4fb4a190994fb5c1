-- What running some fetches would do, found from the graph.
local lineage = require("cg.core.lineage")
local nest = require("cg.core.nest")

local M = {}

---The Operations that running the fetches needs, without those in their bodies.
---@param graph cg.Graph
---@param fetches cg.Nest
---@return cg.Operation[]
function M.needed_by(graph, fetches)
  local elements, needed = nest.flatten(fetches), {}
  for k, fetch in ipairs(elements) do
    elements[k] = graph:as_graph_element(fetch)
  end
  lineage.walk(elements, function(op)
    if op.graph ~= graph then return true end
    table.insert(needed, op)
  end)
  return needed
end

---Whether any of the Operations changes the variable, other than by giving it a whole new value that does not depend
---on the old one, as its initializer and a Saver do.
---@param ops cg.Operation[]
---@param variable cg.Variable
---@return boolean
function M.advance(ops, variable)
  for _, op in ipairs(ops) do
    local changed = {}
    op:_note_changed_variables(changed)
    local only_asks = op.type == "IsVariableInitialized"
    local replaces = op.type == "Assign" and not op.inputs[2].op._uses_variable
    if changed[variable] and not only_asks and not replaces then return true end
  end
  return false
end

return M
