-- The warnings of an export.
local log = require("cg.core.log")

---Says what TensorFlow will refuse in the nodes that are new since the last export.
---@param graph cg.Graph
return function(graph)
  local first = (graph._exported or 0) + 1
  graph._exported = #graph._operations
  for k = first, #graph._operations do
    local op = graph._operations[k]
    if op.name:find("[\128-\255]") and not graph._has_wide_names then
      local message =
        "the name '%s' is not ASCII: TensorBoard shows this graph, but TensorFlow will not import it"
      log.warn(message, op.name)
      graph._has_wide_names = true
    end
    if op._changes_variables then
      log.warn(
        "%s (defined at %s) changes a variable inside a branch or loop: TensorBoard shows this graph, but TensorFlow will not run that node",
        op:_label(),
        op.defined_at
      )
    end
  end
  graph:_each_node(first, function(op)
    if not op._not_portable then return end
    local message = "TensorBoard shows this graph, but TensorFlow will not run %s (defined at %s): %s"
    log.warn(message, op:_label(), op.defined_at, op._not_portable)
  end)
end
