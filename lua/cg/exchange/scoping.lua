-- Taking one name scope out of a graph.
local M = {}

---In an exported scope, what an input from outside it starts with. An import must map each such input.
M.UNBOUND = "$unbound_inputs_"

---@param scope? string
---@return string prefix Empty, or ends with a slash.
function M.prefix_of(scope) return (scope or "") == "" and "" or (assert(scope):gsub("/?$", "/", 1)) end

---A function that gives a name without the prefix, or nil for one outside the scope.
---@param prefix string
---@return fun(name: string): string?
function M.stripper(prefix)
  return function(name) return name:sub(1, #prefix) == prefix and name:sub(#prefix + 1) or nil end
end

---A copy of a SaverDef with other names for its nodes, where `rename` gives any.
---@param def table
---@param rename fun(name: string): string?
---@return table
function M.saver_def(def, rename)
  local copy = {}
  for key, value in pairs(def) do
    copy[key] = key:find("_name$") and rename(value) or value
  end
  return copy
end

---The nodes of a scope, renamed in place.
---@param nodes cg.NodeDef[]
---@param prefix string
---@return cg.NodeDef[]
function M.nodes_in(nodes, prefix)
  local kept, strip = {}, M.stripper(prefix)
  for _, node in ipairs(nodes) do
    local name = strip(node.name)
    for k, input in ipairs(name and node.input or {}) do
      local mark, source = input:match("^(%^?)(.*)")
      node.input[k] = mark .. (strip(source) or M.UNBOUND .. source)
    end
    kept[#kept + 1], node.name = name and node or nil, name or node.name
  end
  return kept
end

return M
