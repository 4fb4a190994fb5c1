-- Once every node has its context, Switch and Enter nodes have said all that they can. This takes them out of the
-- edges, since our branches and loops take what they need from outside by themselves.
local contexts = require("cg.exchange.contexts")
local nodes = require("cg.exchange.nodes")

local M = {}

---@class cg.FileNode
---@field is_routing? boolean It only passes a value into a branch or loop, and is not built.

---@param node cg.FileNode
---@return boolean
local function is_pivot(node)
  local switch = node.op == "Identity" and #node.inputs == 1 and node.inputs[1].node
  if not switch or switch.op ~= "Switch" or not switch.is_routing then return false end
  return switch.is_pivot == true
end

---Replaces a node's routed inputs by their sources, and takes over what the routing nodes wait for.
---@param node cg.FileNode
local function bypass(node)
  local controls, is_listed = {}, {}
  local function wait_for(list)
    for _, control in ipairs(list) do
      controls[#controls + 1], is_listed[control] = not is_listed[control] and control or nil, true
    end
  end
  for _, control in ipairs(node.controls) do
    if control.is_routing and not control.is_pivot then wait_for({ control.inputs[1].node }) end
    local is_looped = control.loop and control.op == "Merge"
    wait_for((control.is_routing or control.is_pivot or is_looped) and control.controls or { control })
  end
  for k, edge in ipairs(node.inputs) do
    if edge.node.is_routing then
      node.inputs[k] = edge.node.inputs[1]
      wait_for(edge.node.controls)
    end
    node.is_remapped = node.is_remapped or edge.node.is_remapped
  end
  node.controls = controls
end

---A node outside a branch that ends once a node inside has run, or the branch is not taken.
---@param node cg.FileNode
---@param result cg.FileNode[] Receives the new nodes.
---@return cg.FileNode
local function waiting_outside(node, result)
  local branch, merge = node.context, nodes.invent(node.def.name .. "/done", "Merge")
  merge.context, merge.branches = assert(branch.parent), { branch, branch.sibling }
  merge.opener, merge.switch = node.switch, node.switch and node.switch.switch
  for _, context in ipairs(merge.branches) do
    local signal = nodes.invent(merge.def.name, "_Signal")
    signal.context, signal.controls = context, { context == branch and node or nil }
    nodes.connect(merge, signal, 0)
    table.insert(result, signal)
  end
  table.insert(result, merge)
  return merge
end

---@param node cg.FileNode
---@param result cg.FileNode[]
local function reroute(node, result)
  local is_switch = node.op == "Switch" and not node.problem
  node.is_routing = is_switch or (node.op == "Enter" and node.loop ~= nil)
  if is_switch then
    local pred = node.inputs[2].node -- `cond` puts what it must wait for on its copy of the condition
    table.move(
      pred.controls,
      1,
      pred.op == "Identity" and node.pred and #pred.controls or 0,
      #node.controls + 1,
      node.controls
    )
  else
    node.is_pivot = is_pivot(node)
  end
  bypass(node)
  for k, control in ipairs(node.op == "ControlTrigger" and node.controls or {}) do
    while control.context.pred and control.context.depth > node.context.depth do
      control = waiting_outside(control, result)
    end
    node.controls[k] = control
  end
end

---The tensor that decides between a Switch's branches, and the value that it has in one of them. A run may feed
---it, so it is the Switch's own input rather than its origin.
---@param switch? cg.FileNode
---@param branch cg.Context
---@return cg.FileEdge
---@return boolean
function M.pred_of(switch, branch)
  if not switch then return assert(branch.pred), branch.is_true == true end
  return switch.inputs[2], branch.is_true ~= (switch.pred.is_opposite == true)
end

---Finds the contexts, takes out the routing, and numbers the nodes.
---@param listed cg.FileNode[]
---@return cg.FileNode[] sorted The nodes to be built.
---@return cg.Context root
function M.analyze(listed)
  local sorted, root = contexts.find(listed)
  local result = {}
  for _, node in ipairs(sorted) do
    reroute(node, result)
    result[#result + 1] = not node.is_routing and node or nil
  end
  for k, node in ipairs(result) do
    node.order = k
  end
  return result, root
end

return M
