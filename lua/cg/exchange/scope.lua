-- Builds the nodes of one context of a file into one graph.
local Draft = require("cg.exchange.draft")
local attributes = require("cg.exchange.attributes")
local class = require("cg.core.class")
local contexts = require("cg.exchange.contexts")
local devices = require("cg.core.devices")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local foreign = require("cg.exchange.foreign")
local native = require("cg.native")
local nodes = require("cg.exchange.nodes")
local routing = require("cg.exchange.routing")

-- A loop's condition and its body each build what they share, which Library:measure cannot foresee.
local MOST_NODES = 2e6

---What a node has become.
---@class cg.Built
---@field op? cg.Operation What to wait for; none for a value that is always there.
---@field outputs cg.Tensor[]

---Adds a draft's node, and returns that.
---@alias cg.Translation fun(draft: cg.Draft, node: cg.FileNode, scope: cg.ImportScope): cg.Operation

---What all scopes of one import share.
---@class cg.Import
---@field producer integer The version of TensorFlow's graph format.
---@field prefix string
---@field library cg.Library
---@field translation_for fun(op: string, library: cg.Library): cg.Translation?
---@field by_name table<string, cg.FileNode> The nodes of the graph itself.
---@field exported table<cg.Tensor, cg.Tensor> For a tensor of a finished branch, the output of the If that gives it.
---@field frozen_loops table<string, boolean> The names of the LoopCond nodes of those that pass no gradient.
---@field nodes_made integer
---@field padded_bytes integer Of constants whose values the file abbreviates.

---@class cg.ImportScope
---@field import cg.Import
---@field graph cg.Graph
---@field context cg.Context
---@field parent? cg.ImportScope
---@field name_of fun(node: cg.FileNode): string A name that no node has yet.
---@field waits cg.Operation[] The control dependencies that were in force when it began.
---@field built table<cg.FileNode, cg.Built> Branches share that of their parent, so that no node runs twice.
---@field constants table<cg.FileNode, cg.Built> A branch's own, since an If gives no constant.
---@overload fun(import: cg.Import, graph: cg.Graph, context: cg.Context, name_of: function): cg.ImportScope
local Scope = class.new("ImportScope")

---@param import cg.Import
---@param graph cg.Graph
---@param context cg.Context
---@param name_of fun(node: cg.FileNode): string
function Scope:init(import, graph, context, name_of)
  self.import, self.graph, self.context, self.name_of, self.built, self.constants =
    import, graph, context, name_of, {}, {}
  self.waits = graph._controls
end

---@param body cg.Graph
---@param context cg.Context
---@return cg.ImportScope
function Scope:inner(body, context)
  local scope = Scope(self.import, body, context, self.name_of)
  scope.parent, scope.built = self, context.pred and self.built or {}
  return scope
end

---@param node cg.FileNode
---@return cg.Built?
function Scope:find(node)
  local scope = self ---@type cg.ImportScope?
  while scope and not (scope.built[node] or scope.constants[node]) do
    scope = scope.parent
  end
  return scope and (scope.built[node] or scope.constants[node])
end

---A tensor that this scope can use, for one that may be in an earlier If on the same condition.
---@param tensor cg.Tensor
---@return cg.Tensor
function Scope:_reach(tensor)
  local outside, exported = tensor, self.import.exported
  while exported[outside] do
    outside = exported[outside]
  end
  self.graph:_check_owns(outside)
  if outside == tensor or outside.graph == self.graph then return outside end
  local body = self.graph --[[@as cg.Body]]
  local stand_in = body:capture(outside)
  body:_describe(stand_in, tensor)
  return stand_in
end

---@param edge cg.FileEdge
---@return cg.Tensor
function Scope:value(edge)
  local built = self:find(edge.node)
  local tensor = built and built.outputs[edge.port + 1]
  if not tensor then
    errors.raise("ValueError", "its input '%s:%d' does not exist here", edge.node.def.name, edge.port)
  end
  return self:_reach(tensor --[[@as cg.Tensor]])
end

---@param controls cg.FileNode[]
---@return cg.Operation[]
function Scope:operations(controls)
  local ops = {}
  for _, control in ipairs(controls) do
    local op = (self:find(control) or errors.raise(
      "ValueError",
      "it cannot wait for '%s' here",
      control.def.name
    )).op
    if op and self.import.exported[op.outputs[1] or op] then
      local name = self.graph._names:unique(op.name)
      op = assert(self.graph:_add("Identity", name, { self:_reach(op.outputs[1]) }))
    end
    if op then self.graph:_check_owns(op) end
    ops[#ops + 1] = op
  end
  return ops
end

---Notes what a node has become.
---@param node cg.FileNode
---@param op cg.Operation
---@param outputs? cg.Tensor[]
function Scope:note(node, op, outputs)
  local built = { op = op, outputs = outputs or op.outputs }
  if self.context.pred and not op.outputs[1] then -- a later If can only wait for a tensor
    self.graph._controls = { op }
    built.op =
      assert(self.graph:_add("Identity", self.graph._names:unique(op.name), { self:signal(op.name) }))
  end
  (self.context.pred and op.type == "Const" and self.constants or self.built)[node] = built
  local shapes = not node.is_remapped and (node.def.attr._output_shapes or {}).list
  for k, shape in ipairs(shapes and not outputs and op.type ~= "VariableV2" and shapes.shape or {}) do
    local output = op.outputs[k]
    if output and output.dtype ~= dtypes.resource then
      pcall(output._merge_dims, output, attributes.dims(shape))
    end
  end
end

---A new constant whose value is of no interest.
---@param name string
---@return cg.Tensor
function Scope:signal(name)
  local attrs = { dtype = "bool", value = native.array(true) }
  return assert(self.graph:_add("Const", self.graph._names:unique(name), {}, attrs)).outputs[1]
end

---The errors that say that a node cannot be built, and not that the import must end.
local REFUSALS =
  { ValueError = true, TypeError = true, InvalidArgumentError = true, UnimplementedError = true }

---@param node cg.FileNode
---@param draft cg.Draft
---@param translation cg.Translation
---@return cg.Operation
function Scope:_translate(node, draft, translation)
  for k, edge in ipairs((node.branches or node.ends) and {} or node.inputs) do
    draft.inputs[k] = self:value(edge)
  end
  local waits = node.branches and {} or self:operations(node.ends and {} or node.controls)
  table.move(self.waits, 1, #self.waits, #waits + 1, waits)
  self.graph._controls, self.graph._names.scope = waits, draft.name .. "/"
  return translation(draft, node, self)
end

---@param node cg.FileNode
---@param draft cg.Draft
---@param reason? string
---@return cg.Operation
function Scope:_keep(node, draft, reason)
  self.graph._controls, draft.inputs, draft.outputs = {}, {}, nil
  for _, edge in ipairs(node.inputs) do
    local exists, tensor = pcall(self.value, self, edge)
    draft.inputs[#draft.inputs + 1] = exists and tensor or nil
  end
  local exist, waits = pcall(self.operations, self, node.controls)
  self.graph._controls = exist and waits or {}
  self.import.library:keep_functions_of(node.def, self.graph._root)
  return foreign.add(node, draft, reason)
end

---@param node cg.FileNode
function Scope:_build(node)
  local graph, import = self.graph, self.import
  import.nodes_made = import.nodes_made + 1
  if import.nodes_made > MOST_NODES then
    errors.raise("ResourceExhaustedError", "the graph is too large: it has more than %d nodes", MOST_NODES)
  end
  local controls, device, name_scope = graph._controls, graph._device, graph._names.scope
  local first, draft = #graph._operations + 1, Draft(node.def, self.name_of(node), {}, graph, import)
  if node.def.device ~= "" then graph._device = devices.merge(device, node.def.device) end
  graph._controls = {}
  local translation, op, reason =
    not node.problem and import.translation_for(node.op, import.library), nil, node.problem
  if translation then
    local succeeded, result = xpcall(self._translate, errors.note_frames, self, node, draft, translation) ---@type boolean, any
    if not succeeded and not (errors.is_error(result) and REFUSALS[result.code]) then
      errors.pass_on(result)
    end
    if not succeeded and node.is_remapped and result.code ~= "UnimplementedError" then
      errors.raise(
        result.code,
        "with this input_map, %s '%s' fails: %s",
        node.def.op,
        node.def.name,
        result.message
      )
    end
    op, reason = succeeded and result, not succeeded and result.message or nil
  end
  self:note(node, op or self:_keep(node, draft, reason), draft.outputs)
  graph._controls, graph._device, graph._names.scope = controls, device, name_scope
  for k = first, #graph._operations do
    graph._operations[k]._is_imported = true
  end
end

---@param node cg.FileNode
---@return cg.FileNode[]
local function sources_of(node)
  local sources = nodes.sources(node)
  if node.branches then table.insert(sources, routing.pred_of(node.opener, node.branches[1]).node) end
  if not node.ends then return sources end
  sources = {}
  for _, enter in ipairs(node.loop.enters) do
    table.insert(sources, enter.inputs[1].node)
    table.move(enter.controls, 1, #enter.controls, #sources + 1, sources)
  end
  return sources
end

---Builds the nodes of this context among these, which are in order.
---@param sorted cg.FileNode[]
function Scope:build_all(sorted)
  local graph = self.graph
  local controls, device, name_scope = graph._controls, graph._device, graph._names.scope
  errors.finally(
    function()
      graph._controls, graph._device, graph._names.scope = controls, device, name_scope
    end,
    graph.as_default,
    graph,
    function()
      for _, node in ipairs(sorted) do
        if node.context == self.context and not self:find(node) then self:_build(node) end
      end
    end
  )
end

---Builds the nodes of this context that these need, and that are not there yet.
---@param targets cg.FileNode[]
function Scope:build_for(targets)
  local needed = nodes.sorted(
    targets,
    function(node)
      return contexts.encloses(self.context, node.context) and not self:find(node) and sources_of(node) or nil
    end
  )
  table.sort(needed, function(a, b) return a.order < b.order end)
  self:build_all(needed)
end

return Scope
