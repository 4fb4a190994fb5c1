-- Graphs, and the default one. The nodes are native; names, scopes and collections are kept here.
local Names = require("cg.core.names")
local None = require("cg.core.none")
local Operation = require("cg.core.operation")
local Tensor = require("cg.core.tensor")
local api = require("cg.core.api")
local attrs = require("cg.core.attrs")
local class = require("cg.core.class")
local devices = require("cg.core.devices")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local native = require("cg.native")
local new_table = require("table.new")
local settings = require("cg.core.settings")
local text = require("cg.core.text")
local warn_of_unportable_nodes = require("cg.core.portability")

local M = {}

local EMPTY = {}

---A set of nodes that a Session can run.
---@class cg.Graph
---@field seed? integer
---@field finalized boolean
---@field _handle userdata
---@field _root cg.Graph Itself, unless it is a cg.Body.
---@field _nodes_made integer In it and in its bodies.
---@field _functions_made? integer
---@field _layer_counts? table<string, integer>
---@field _variable_store? cg.VariableStore
---@field _callbacks table<string, cg.Callback>
---@field _names cg.Names
---@field _operations cg.Operation[] By id + 1.
---@field _by_name table<string, cg.Operation>
---@field _collections table<any, any[]>
---@field _controls cg.Operation[] The control inputs of new nodes.
---@field _device string The device of new nodes.
---@field _differentiating? cg.Operation The op whose gradient is being built.
---@field _seeds_given integer How many random ops have taken a seed from the graph.
---@field _last_initializer? cg.Operation The newest global_variables_initializer.
---@field _last_local_initializer? cg.Operation
---@field _differentiation? string The scope of the outermost call of `gradients` that is under way.
---@field _user_line? string The `defined_at` of new nodes, while no function of the user's can run.
---@field _exported? integer How many nodes it had when it was last serialized.
---@field _growth cg.Growth
---@field _feed_watchers cg.FeedWatcher[]
---@field _has_wide_names? boolean
---@field _foreign_functions? table[] The FunctionDefs that imported nodes name, which are kept but cannot run.
---@overload fun(): cg.Graph
local Graph = class.new("Graph")

---`scoped` is set inside `as_default`; otherwise `global` is the default.
---@type { scoped?: cg.Graph, global?: cg.Graph }
local defaults = {}

function Graph:init()
  self._handle, self._names = native.new_graph(), Names()
  self._operations, self._by_name, self._collections = {}, {}, {}
  self._controls, self._device, self._callbacks = {}, "", {}
  self.seed, self._seeds_given = settings.seed, 0
  self.finalized, self._root, self._nodes_made = false, self, 0
  self._growth, self._feed_watchers = { newest = -1, counts = {} }, {}
end

---Where its new nodes go: the body of a control flow op while one is being built, and otherwise the graph itself.
---@return cg.Graph
function Graph:_active()
  local scoped = defaults.scoped
  return scoped and scoped._root == self._root and scoped or self._root
end

function Graph:_check_not_finalized()
  if not self._root.finalized then return end
  local advice =
    "This line adds a node. Make it once, before the loop or the monitored session, and only run it here"
  errors.raise_advised("RuntimeError", advice, "Graph is finalized and cannot be modified.")
end

---@param element cg.Tensor|cg.Operation
function Graph:_check_owns(element)
  if element.graph == self then return end
  if element.graph._root == self._root then
    errors.raise(
      "ValueError",
      "%s (defined at %s) was made inside a branch, a loop or a dataset's function, and has no value outside it; return it from there",
      tostring(element),
      (element.op or element).defined_at
    )
  end
  errors.raise(
    "ValueError",
    "%s is not an element of this graph: it belongs to another, perhaps one from before reset_default_graph()",
    tostring(element)
  )
end

---@param elements (cg.Tensor|cg.Operation)[]
---@return integer[]
function Graph:_keys_of(elements)
  local keys = new_table(#elements, 0)
  for k, element in ipairs(elements) do
    self:_check_owns(element)
    keys[k] = element._key
  end
  return keys
end

---Appends a node, under the current control dependencies.
---@param op_type string
---@param name string Its full name.
---@param inputs cg.Tensor[]
---@param attributes? table<string, any>
---@return cg.Operation? op
---@return string? code
---@return string? message
function Graph:_add(op_type, name, inputs, attributes)
  self:_check_not_finalized()
  if self._by_name[name] then return nil, "ValueError", "the graph already has a node of this name" end
  local own_inputs, controls = self:_adopt(inputs, self._controls)
  local op, code, message = self:_append(op_type, name, own_inputs, controls, attributes)
  self._by_name[name] = op
  return op, code, message
end

---The inputs and controls that a new node gets for these. A cg.Body replaces those from outside it.
---@param inputs cg.Tensor[]
---@param controls cg.Operation[]
---@return cg.Tensor[]
---@return cg.Operation[]
function Graph:_adopt(inputs, controls) return inputs, controls end

---@param op_type string
---@param name string
---@param inputs cg.Tensor[]
---@param controls cg.Operation[]
---@param attributes? table<string, any>
---@return cg.Operation? op
---@return string? code
---@return string? message
function Graph:_append(op_type, name, inputs, controls, attributes)
  local input_keys, control_keys = self:_keys_of(inputs), controls[1] and self:_keys_of(controls) or EMPTY
  local key, types, message = native.add_node(
    self._handle,
    op_type,
    name,
    self._device,
    input_keys,
    control_keys,
    attrs.encode(op_type, attributes)
  )
  if not key then return nil, types, message end
  local op = setmetatable({
    name = name,
    type = op_type,
    inputs = inputs,
    control_inputs = controls,
    outputs = types, -- each number is replaced by its Tensor below
    graph = self,
    device = self._device,
    defined_at = self._root._user_line or errors.user_line(),
    _id = #self._operations,
    _order = self._root._nodes_made,
    _key = key,
    _gradient_of = self._differentiating,
  }, Operation)
  for k, number in ipairs(types) do
    local output =
      { op = op, graph = self, dtype = dtypes._by_number[number], value_index = k - 1, _key = key + k }
    op.outputs[k] = setmetatable(output, Tensor)
  end
  for _, input in ipairs(inputs) do
    if input.op._uses_variable then op._uses_variable = true end
    if input.op._may_see_writes then op._may_see_writes = true end
  end
  for _, control in ipairs(controls) do
    if control._may_see_writes then op._may_see_writes = true end
  end
  if op:_takes_variable() then op._may_see_writes = true end
  self._operations[op._id + 1], self._root._nodes_made = op, op._order + 1
  return op
end

---Calls `body(graph)` with this graph as the default, and returns its results.
---@param body function
---@return any ...
function Graph:as_default(body) return errors.with_field(defaults, "scoped", self, body, self) end

---Calls `body(scope)` inside a name scope, and returns its results.
---@param name string|cg.None With a trailing slash, re-enters exactly that scope; "" or cg.None is the root.
---@param body function
---@return any ...
function Graph:name_scope(name, body)
  local scope = (name == None or name == "") and "" or self._names:resolve(name --[[@as string]]) .. "/"
  return errors.with_field(self._names, "scope", scope, body, scope)
end

---Returns `body(...)`, called inside a new name scope.
---@param name string
---@param body function
---@param ... any
---@return any ...
function Graph:_in_name_scope(name, body, ...)
  return errors.with_field(self._names, "scope", self._names:resolve(name) .. "/", body, ...)
end

---The current name scope, without a trailing slash.
---@return string
function Graph:get_name_scope() return self._names.scope:sub(1, -2) end

---The name that a node called `name` gets in the current scope.
---@param name string
---@param mark_as_used? boolean True if left out.
---@return string
function Graph:unique_name(name, mark_as_used)
  return self._names:unique(self._names.scope .. name, mark_as_used == false)
end

---The Tensor or Operation that a value or a name stands for.
---@param obj any
---@return cg.Tensor|cg.Operation
function Graph:as_graph_element(obj)
  if type(obj) == "string" then
    return obj:find(":") and self:get_tensor_by_name(obj) or self:get_operation_by_name(obj)
  end
  local element = type(obj) == "table" and (obj._key and obj or obj._as_element and obj:_as_element())
  if not element then
    errors.raise("TypeError", "a Tensor, Variable, Operation or name is needed, not %s", text.describe(obj))
  end
  self:_check_owns(element)
  return element
end

---Calls `body`; the nodes that it makes run only after these. cg.None clears the dependencies instead.
---@param control_inputs any[]|cg.None
---@param body function
---@return any ...
function Graph:control_dependencies(control_inputs, body)
  local graph, controls, seen = self:_active(), {}, {}
  for _, list in ipairs(control_inputs == None and {} or { graph._controls, control_inputs }) do
    for k = 1, table.maxn(list) do
      local element = graph:as_graph_element(list[k])
      local op = element.op or element
      if not seen[op] then table.insert(controls, op) end
      seen[op] = true
    end
  end
  return errors.with_field(graph, "_controls", controls, body)
end

---Calls `body`; the nodes that it makes ask for this device. Parts that the name leaves out are inherited.
---@param device_name_or_function string|cg.None Such as "/cpu:0"; cg.None lifts the enclosing requests.
---@param body function
---@return any ...
function Graph:device(device_name_or_function, body)
  local graph, name = self:_active(), device_name_or_function
  return errors.with_field(
    graph,
    "_device",
    name == None and "" or devices.merge(graph._device, name --[[@as string]]),
    body
  )
end

---Calls `body` outside any control flow and control dependencies, as what makes a variable must be.
---@param body function
---@return any ...
function Graph:_outermost(body)
  return self._root:as_default(function() return self:control_dependencies(None, body) end)
end

---@param name string
---@return cg.Operation
function Graph:get_operation_by_name(name)
  if name:find(":") then
    errors.raise(
      "ValueError",
      "'%s' names a Tensor, not an Operation; leave out the colon and the number",
      name
    )
  end
  local op = self._by_name[name]
  if not op then
    local names = text.sorted_keys(self._by_name)
    local suggestion = text.suggestion(name, names)
    for k = #names, 1, -1 do
      if names[k]:sub(-#name - 1) == "/" .. name then
        suggestion = ("; did you mean '%s'?"):format(names[k])
      end
    end
    errors.raise("KeyError", "The name '%s' refers to an Operation not in the graph%s", name, suggestion)
  end
  return op
end

---@param name string Such as "add:0".
---@return cg.Tensor
function Graph:get_tensor_by_name(name)
  local op_name, index = name:match("^([^:]*):(%d+)$")
  if not op_name then
    errors.raise("ValueError", "'%s' is not the name of a Tensor, which looks like 'add:0'", name)
  end
  local op = self:get_operation_by_name(op_name)
  local tensor = op.outputs[tonumber(index) + 1]
  if not tensor then
    errors.raise("KeyError", "there is no Tensor '%s': %s has %d outputs", name, op:_label(), #op.outputs)
  end
  return tensor
end

---All nodes, in order of creation.
---@return cg.Operation[]
function Graph:get_operations() return table.move(self._operations, 1, #self._operations, 1, {}) end

---Calls `visit` for each node from position `first` on, and for the nodes in their bodies.
---@param first integer
---@param visit fun(op: cg.Operation)
function Graph:_each_node(first, visit)
  for k = first, #self._operations do
    visit(self._operations[k])
    for _, body in ipairs(self._operations[k]._bodies or EMPTY) do
      body:_each_node(1, visit)
    end
  end
end

---Makes it an error to add nodes, which catches a training loop that does.
function Graph:finalize() self._root.finalized = true end

---The list that holds a collection; changing it changes the collection.
---@param name any
---@return any[]
function Graph:get_collection_ref(name)
  self._collections[name] = self._collections[name] or {}
  return self._collections[name]
end

---@param name any
---@param value cg.Nest
function Graph:add_to_collection(name, value)
  self:_check_not_finalized()
  table.insert(self:get_collection_ref(name), value)
end

---A copy of a collection.
---@param name any
---@param scope? string Keeps only the items whose `name` starts with this.
---@return any[]
function Graph:get_collection(name, scope)
  local items = {}
  for _, item in ipairs(self._collections[name] or {}) do
    local item_name = scope and type(item) == "table" and item.name
    if not scope or (type(item_name) == "string" and item_name:sub(1, #scope) == scope) then
      table.insert(items, item)
    end
  end
  return items
end

---The names of the collections that hold anything, sorted.
---@return string[]
function Graph:get_all_collection_keys()
  local names = {}
  for _, name in ipairs(text.sorted_keys(self._collections)) do
    names[#names + 1] = self._collections[name][1] ~= nil and name or nil
  end
  return names
end

---Empties a collection.
---@param name any
function Graph:clear_collection(name)
  self:_check_not_finalized()
  self._collections[name] = nil
end

---The bytes of a GraphDef.
---@param add_shapes boolean
---@return string
function Graph:_serialize(add_shapes)
  warn_of_unportable_nodes(self)
  local bytes, functions = native.serialize_graph(self._handle, add_shapes), self._foreign_functions
  -- Two serialized messages, one after the other, are read as one.
  return functions and bytes .. native.encode("GraphDef", { library = { ["function"] = functions } }) or bytes
end

---Its nodes, in the form that files hold.
---@param from_version? integer Leaves out this many of the first nodes.
---@param add_shapes? boolean Gives each node the attribute `_output_shapes`.
---@return cg.GraphDef
function Graph:as_graph_def(from_version, add_shapes)
  local def = native.decode("GraphDef", self._root:_serialize(add_shapes == true))
  def.node = table.move(def.node, math.max(from_version or 0, 0) + 1, #def.node, 1, {})
  return require("cg.core.proto.messages")._wrap("GraphDef", def)
end

---@return string
function Graph:__tostring() return ("<cg.Graph of %d nodes>"):format(#self._operations) end

M.Graph = api.publish(Graph)

---The graph that new nodes join.
---@return cg.Graph
function M.get_default_graph()
  if not defaults.scoped and not defaults.global then defaults.global = Graph() end
  return defaults.scoped or defaults.global --[[@as cg.Graph]]
end

---Replaces the default graph with an empty one. Older Tensors and Sessions keep the old graph.
function M.reset_default_graph()
  if defaults.scoped then
    errors.raise(
      "RuntimeError",
      "reset_default_graph cannot be used inside as_default or cg.with; leave that first"
    )
  end
  defaults.global = nil
end

---Makes a graph the default outside any `as_default`, and returns the one that was.
---@param graph? cg.Graph
---@return cg.Graph?
function M._swap_global_default(graph)
  local previous = defaults.global
  defaults.global = graph
  return previous
end

return M
