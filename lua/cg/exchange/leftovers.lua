-- The nodes of a branch that no Merge takes, as when an optimizer has removed a Merge whose condition is constant.
-- TensorFlow runs such a node if its branch is taken, and fails otherwise. So here it is outside any If, after a check.
local build = require("cg.core.build")
local routing = require("cg.exchange.routing")

---@param context cg.Context
---@return boolean
local function is_in_branches_only(context)
  while context.pred do
    context = assert(context.parent)
  end
  return not context.parent
end

---@param root cg.ImportScope The one of the graph itself, with all its nodes built.
---@param sorted cg.FileNode[]
return function(root, sorted)
  local graph, scopes = root.graph, { [root.context] = root }

  ---Builds what `target` needs in a branch and in those around it.
  ---@param context cg.Context
  ---@param switch? cg.FileNode
  ---@param target cg.FileNode
  ---@return cg.ImportScope
  local function build_in(context, switch, target)
    if not context.pred then return root end
    local outer = build_in(assert(context.parent), switch and switch.switch, target)
    local edge, value = routing.pred_of(switch, context)
    if not scopes[context] then
      outer:build_for({ edge.node })
      local found, check = pcall(
        graph.name_scope,
        graph,
        root.import.prefix .. target.def.name .. "/",
        function()
          local pred = outer:value(edge)
          local message = build.tensor("the run needs a node of a branch that is not taken; its condition is")
          return graph:control_dependencies(
            outer.waits,
            function()
              return build.node(
                "Assert",
                { value and pred or build.op("LogicalNot", { pred }), { message, pred } }
              )
            end
          )
        end
      )
      if not found then return outer end
      scopes[context] = outer:inner(graph, context)
      scopes[context].waits = { check }
    end
    scopes[context]:build_for({ target })
    return scopes[context]
  end

  for _, node in ipairs(sorted) do
    local is_of_interest = not (node.is_pivot or node.is_invented or node.op == "Const" or root:find(node))
    if is_of_interest and node.context.pred and is_in_branches_only(node.context) then
      build_in(node.context, node.switch, node)
    end
  end
end
