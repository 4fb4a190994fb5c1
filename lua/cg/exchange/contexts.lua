-- Finds the branches and loops in TensorFlow 1's control flow.
--
-- There a branch or a loop is not marked. Values enter a branch through Switch nodes and leave it through Merge nodes;
-- they enter a loop through Enter, go round through Merge, Switch and NextIteration, and leave through Exit. So a
-- node lies in the innermost context that any of its inputs comes from.
local conditions = require("cg.exchange.conditions")
local errors = require("cg.core.errors")
local nodes = require("cg.exchange.nodes")

local M = {}

M.DEEPEST = 60

---The whole graph, a branch or a loop.
---@class cg.Context
---@field depth integer
---@field parent? cg.Context
---@field branches table<cg.FileNode, table<integer, cg.Context[]>> By the source and port of a condition: false, then true.
---@field pred? cg.FileEdge Of a branch.
---@field is_true? boolean
---@field sibling? cg.Context
---@field enters? cg.FileNode[] Of a loop.
---@field merges? cg.FileNode[] One for each of its variables.
---@field test? cg.FileNode Its LoopCond.
---@field switch? cg.FileNode By which it is in a branch.

---@class cg.FileNode
---@field context cg.Context
---@field loop? cg.Context The one that it enters, leaves, or is a Merge or Switch of.
---@field pred? cg.Origin Of a branch's Switch.
---@field switch? cg.FileNode If its context is a branch: a Switch by which it is in there.
---@field opener? cg.FileNode Of the Merge of two branches: a Switch of their condition.
---@field is_pivot? boolean To wait for it only says that a node is in its context.
---@field ends? cg.FileNode Of an Exit: the Merge of its variable.
---@field branches? cg.Context[] Of the Merge of two branches: where its inputs come from.
---@field enters? cg.FileNode[] Of a loop's start.
---@field problem? string Why it cannot be built.

---@param parent? cg.Context
---@return cg.Context
local function new_context(parent)
  local depth = parent and parent.depth + 1 or 0
  if depth > M.DEEPEST then
    errors.raise("ValueError", "the graph's branches and loops are nested more than %d deep", M.DEEPEST)
  end
  return { parent = parent, depth = depth, branches = {} }
end

---@param outer cg.Context
---@param inner cg.Context
---@return boolean
function M.encloses(outer, inner)
  while inner.depth > outer.depth do
    inner = assert(inner.parent)
  end
  return inner == outer
end

---@param context cg.Context
---@param pred cg.FileEdge
---@param is_true boolean
---@return cg.Context
local function branch_of(context, pred, is_true)
  local outer = context
  while outer.parent do
    local is_decided = outer.pred and conditions.same(outer.pred, pred)
    if is_decided and outer.is_true == is_true then return context end
    outer = assert(outer.parent)
  end
  local by_port = context.branches[pred.node] or {}
  if not by_port[pred.port] then
    local no, yes = new_context(context), new_context(context)
    no.pred, no.is_true, no.sibling, yes.pred, yes.is_true, yes.sibling = pred, false, yes, pred, true, no
    context.branches[pred.node], by_port[pred.port] = by_port, { no, yes }
  end
  return by_port[pred.port][is_true and 2 or 1]
end

---@param edge cg.FileEdge
---@return cg.Context
function M.of_edge(edge)
  local source = edge.node
  return source.pred
      and branch_of(source.context, source.pred, (edge.port == 1) ~= (source.pred.is_opposite == true))
    or source.context
end

---@param edge cg.FileEdge
---@return cg.FileNode?
local function switch_of(edge) return M.of_edge(edge) ~= edge.node.context and edge.node or edge.node.switch end

---@param node cg.FileNode
---@return cg.FileNode?
local function find_switch(node)
  local switch = node.opener and node.opener.switch or node.ends and node.loop.switch ---@type cg.FileNode|false|nil
  for _, edge in ipairs(node.inputs) do
    switch = switch or edge.node.context and M.of_edge(edge) == node.context and switch_of(edge)
  end
  for _, control in ipairs(node.controls) do
    switch = switch or control.context == node.context and control.switch
  end
  return switch or nil
end

---@param node cg.FileNode
---@return cg.Context[]
local function incoming(node)
  local contexts = {}
  for _, edge in ipairs(node.inputs) do
    contexts[#contexts + 1] = edge.node.context and M.of_edge(edge)
  end
  for _, control in ipairs(node.controls) do
    table.insert(contexts, control.context)
  end
  return contexts
end

---Puts a node that makes no sense where all its inputs can be seen from.
---@param node cg.FileNode
---@param root cg.Context
---@param problem string
local function give_up(node, root, problem)
  local contexts = incoming(node)
  node.context, node.problem, node.loop = contexts[1] or root, problem, nil
  for _, context in ipairs(contexts) do
    while
      not M.encloses(node.context, context)
      or (node.op == "Exit" and node.context == context and context.parent)
    do
      node.context = assert(node.context.parent)
    end
  end
end

---@param contexts cg.Context[]
---@param root cg.Context
---@return cg.Context? innermost Nil unless it lies in all the others.
local function innermost(contexts, root)
  local found = root
  for _, context in ipairs(contexts) do
    if M.encloses(found, context) then
      found = context
    elseif not M.encloses(context, found) then
      return nil
    end
  end
  return found
end

---Does what a kind of node does to its context, and returns a problem if it finds one.
---@alias cg.Placer fun(node: cg.FileNode): string?

---@type table<string, cg.Placer>
local PLACERS = {}

---@type cg.Placer
function PLACERS.Switch(node)
  if #node.inputs ~= 2 then return "a Switch needs two inputs" end
  local pred = node.inputs[2]
  if pred.node.op ~= "LoopCond" then
    node.pred = conditions.origin(pred)
    node.is_pivot = conditions.same(node.pred, conditions.origin(node.inputs[1]))
  elseif pred.node.context == node.context and not pred.node.problem then
    node.loop, node.is_pivot = node.context, true
  else
    return "its condition is that of another loop"
  end
end

---@type cg.Placer
function PLACERS.LoopCond(node)
  if not node.context.merges or node.context.test then return "it is not the one condition of a loop" end
  node.context.test = node
end

---@type cg.Placer
function PLACERS.Exit(node)
  local edge = node.inputs[1]
  while edge and edge.node.op == "Identity" do
    edge = edge.node.inputs[1]
  end
  local merge = edge
    and edge.port == 0
    and edge.node.op == "Switch"
    and edge.node.loop
    and edge.node.inputs[1].node
  if not merge or merge.op ~= "Merge" or merge.loop ~= node.context then
    return "it ends no variable of a loop"
  end
  node.ends, node.loop, node.context = merge, node.context, assert(node.context.parent)
end

---It runs whether its inputs' branches are taken or not.
---@type cg.Placer
function PLACERS.ControlTrigger(node)
  while node.context.pred do
    node.context = assert(node.context.parent)
  end
end

---@param node cg.FileNode
---@return string? problem
local function place_merge(node)
  local first, second = node.inputs[1], node.inputs[2]
  if #node.inputs ~= 2 then return "it does not join two branches" end
  if first.node.op == "NextIteration" then
    first, second = second, first
  end
  if second.node.op == "NextIteration" then
    if first.node.op ~= "Enter" or not first.node.loop then return "its first value does not enter a loop" end
    node.inputs, node.loop, node.context = { first, second }, first.node.loop, first.node.loop
    table.insert(node.loop.merges, node)
    return nil
  end
  local context, other = M.of_edge(first), M.of_edge(second)
  if context.pred and context.parent == other or other.pred and other.parent == context then -- one is always there
    node.inputs = { context.parent == other and second or first }
    node.context = M.of_edge(node.inputs[1])
  elseif context.sibling == other then
    node.context, node.branches = assert(context.parent), { context, other }
    node.opener = switch_of(first) or switch_of(second)
  else
    return "its inputs are not from the two branches of one condition"
  end
end

---@param node cg.FileNode
---@param root cg.Context
local function place(node, root)
  local problem
  if node.op == "Merge" and #node.inputs ~= 1 then
    problem = place_merge(node)
  elseif node.op == "Enter" and node.loop and #node.inputs == 1 then
    node.context = node.loop
  else
    local contexts = incoming(node)
    node.context = innermost(contexts, root) or node.op == "ControlTrigger" and contexts[1] --[[@as cg.Context]]
    problem = not node.context and "its inputs come from different branches or loops"
      or PLACERS[node.op] and PLACERS[node.op](node)
  end
  if problem then give_up(node, root, problem) end
  node.switch = node.context.pred and find_switch(node)
  conditions.trace(node)
end

---A loop starts once all its inputs are there, so each gets a node that its Enter nodes wait for.
---@param listed cg.FileNode[]
---@return table<cg.FileNode, cg.FileNode> starts By Enter node.
local function starts_of_loops(listed)
  local by_frame, starts = {}, {}
  for _, node in ipairs(listed) do
    local frame = node.op == "Enter" and #node.inputs == 1 and (node.def.attr.frame_name or {}).s
    if frame then
      local start = by_frame[frame] or nodes.invent(node.def.name, "_Start")
      by_frame[frame], starts[node], start.enters = start, start, start.enters or {}
      table.insert(start.enters, node)
      table.insert(start.inputs, node.inputs[1])
      table.move(node.controls, 1, #node.controls, #start.controls + 1, start.controls)
    end
  end
  return starts
end

---Sets each node's `context`.
---@param listed cg.FileNode[]
---@return cg.FileNode[] sorted
---@return cg.Context root
function M.find(listed)
  local root, starts, sorted = new_context(), starts_of_loops(listed), {}
  for _, node in
    ipairs(
      nodes.sorted(listed, function(node) return starts[node] and { starts[node] } or nodes.sources(node) end)
    )
  do
    place(node, root)
    if not node.enters then
      table.insert(sorted, node)
    elseif not node.problem then
      local loop = new_context(node.context)
      loop.enters, loop.merges, loop.switch = node.enters, {}, node.switch
      for _, enter in ipairs(node.enters) do
        enter.loop = loop
      end
    end
  end
  return sorted, root
end

return M
