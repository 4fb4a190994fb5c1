-- The graph that a control flow op holds, such as a branch of `cond` or the body of a loop. It shares names, collections and seeds with
-- the graph around it. A tensor from outside gets a stand-in here, which becomes a parameter of the function.
local Graph = require("cg.core.graph").Graph
local None = require("cg.core.none")
local build = require("cg.core.build")
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local native = require("cg.native")

local DEEPEST = 64

---@class cg.Body: cg.Graph
---@field parent cg.Graph
---@field depth integer
---@field captured cg.Tensor[] The parent's tensors that it takes.
---@field outer_controls cg.Operation[] What its op must wait for.
---@field parameters cg.Tensor[] Once it is a function.
---@field results cg.Tensor[] Once it is a function.
---@field function_name string Once it is a function.
---@field history table<cg.Tensor, integer> Of a loop's body: the position of the variable that lists a tensor's values.
---@field counter integer Of a loop's body: the position of the variable that counts the iterations.
---@field snapshots table<cg.Tensor, cg.Tensor|false> By a changed variable: the value that its ops read; false if that is not one value.
---@field forward? cg.ForwardBody
---@field _stand_ins table<cg.Tensor, cg.Tensor>
---@overload fun(parent: cg.Graph, forward?: cg.ForwardBody): cg.Body
local Body = class.new("Body", Graph)

---For a body that computes a gradient: the body that it differentiates, and how to get the values of that one's tensors. One that is found in neither way is computed again.
---@class cg.ForwardBody
---@field body cg.Body
---@field outside table<cg.Tensor, cg.Tensor>
---@field recall? fun(tensor: cg.Tensor): cg.Tensor? Gives a tensor of the new body. It is asked first.

---@param parent cg.Graph
---@param forward? cg.ForwardBody
function Body:init(parent, forward)
  self.parent, self.forward, self.depth = parent, forward, (rawget(parent, "depth") or 0) + 1
  if self.depth > DEEPEST then
    errors.raise("ValueError", "control flow may be nested at most %d deep", DEEPEST)
  end
  self._handle, self._root, self._operations, self._controls = native.new_graph(), parent._root, {}, {}
  self._names, self._by_name, self._collections = parent._names, parent._by_name, parent._collections
  self._device, self._differentiating = parent._device, parent._differentiating
  self.captured, self.outer_controls, self._stand_ins, self.snapshots = {}, {}, {}, {}
end

---@param element cg.Tensor|cg.Operation
function Body:_check_owns(element)
  if element.graph ~= self and not (self.forward and element.graph == self.forward.body) then
    self.parent:_check_owns(element)
  end
end

---@param _ cg.Operation
---@param grads any[]
---@return any[]
local function pass_on(_, grads) return grads end

---A stand-in has the name of its tensor's op, so that errors speak of that. To the chain rule it is an Identity.
---@param outer cg.Tensor The parent's.
---@return cg.Tensor
function Body:_new_parameter(outer)
  local is_variable = outer.op.type == "VariableV2"
  local op = assert(
    self:_append(
      is_variable and "VariableV2" or "Placeholder",
      outer.op.name,
      {},
      {},
      { dtype = outer.dtype, shape = None }
    )
  )
  op.inputs, op._derivative, op._variable = { outer }, pass_on, outer.op._variable
  self:_describe(op.outputs[1], outer)
  table.insert(self.captured, outer)
  return op.outputs[1]
end

---@param stand_in cg.Tensor
---@param original cg.Tensor
function Body:_describe(stand_in, original)
  native.describe_like(self._handle, stand_in._key, original.graph._handle, original._key)
  stand_in._from_whole_numbers = original._from_whole_numbers
end

---@param tensor cg.Tensor Of the forward body.
---@return cg.Tensor
function Body:_recall(tensor)
  local forward, op = assert(self.forward), tensor.op
  local snapshot = forward.body.snapshots[tensor]
  if snapshot then return self:capture(snapshot) end
  if snapshot == false then
    local message = "the gradient needs the variable '%s', which its branch or loop changes and then reads again. "
      .. "There, use variable:read_value(), whose values are kept"
    errors.raise("ValueError", message, op.name)
  end
  local found = forward.recall and forward.recall(tensor)
  if not found and forward.outside[tensor] and op.type ~= "Const" then
    found = self:capture(forward.outside[tensor])
  end
  if not found then
    local copy = assert(
      self:_append(op.type, self._names:unique(op.name), (self:_adopt(op.inputs, {})), {}, op:_attrs())
    )
    self._by_name[copy.name], copy._bodies = copy, op._bodies
    return copy.outputs[tensor.value_index + 1]
  end
  if found.op.type ~= "VariableV2" and not found.op._is_read then self:_describe(found, tensor) end
  return found
end

---The tensor of this body that has the value of one that is visible from it.
---@param tensor cg.Tensor
---@return cg.Tensor
function Body:capture(tensor)
  if tensor.graph == self then return tensor end
  local op, stand_in = tensor.op, self._stand_ins[tensor]
  if stand_in then return stand_in end
  if op._is_read then -- read here, so that it sees the writes made here
    stand_in = assert(self:_append("Identity", op.name, { self:capture(op.inputs[1]) }, {})).outputs[1]
    stand_in.op._is_read, stand_in._from_whole_numbers = true, tensor._from_whole_numbers
  elseif self.forward and tensor.graph == self.forward.body then
    stand_in = self:_recall(tensor)
  else
    self.parent:_check_owns(tensor)
    local outer = self.parent:_adopt({ tensor }, {})[1]
    stand_in = self._stand_ins[outer] or self:_new_parameter(outer)
    self._stand_ins[outer] = stand_in
  end
  self._stand_ins[tensor] = stand_in
  return stand_in
end

---@param inputs cg.Tensor[]
---@param controls cg.Operation[]
---@return cg.Tensor[]
---@return cg.Operation[]
function Body:_adopt(inputs, controls)
  local own_inputs, own_controls = {}, {}
  for k, input in ipairs(inputs) do
    own_inputs[k] = self:capture(input)
  end
  for _, op in ipairs(controls) do
    local has_run = self.forward and op.graph == self.forward.body
    if not has_run then table.insert(op.graph == self and own_controls or self.outer_controls, op) end
  end
  return own_inputs, own_controls
end

---Whether a tensor of a body stands in for one from outside.
---@param tensor cg.Tensor
---@return boolean
function Body.is_stand_in(tensor) return tensor.op._is_read or tensor.op._derivative == pass_on end

---The nodes of this body that the tensors need, in order of creation.
---@param tensors cg.Tensor[]
---@return cg.Operation[]
function Body:needed_by(tensors)
  local is_needed, needed = {}, {}
  for _, tensor in ipairs(tensors) do
    is_needed[tensor.op] = true
  end
  for k = #self._operations, 1, -1 do
    local op = self._operations[k]
    for _, input in ipairs(is_needed[op] and op.inputs or {}) do
      is_needed[input.op] = true
    end
    for _, control in ipairs(is_needed[op] and op.control_inputs or {}) do
      is_needed[control] = true
    end
  end
  for _, op in ipairs(self._operations) do
    needed[#needed + 1] = is_needed[op] and op or nil
  end
  return needed
end

---What the bodies take from outside, each tensor once.
---@param bodies cg.Body[]
---@return cg.Tensor[]
function Body.captured_by(bodies)
  local tensors, seen = {}, {}
  for _, body in ipairs(bodies) do
    for _, tensor in ipairs(body.captured) do
      tensors[#tensors + 1], seen[tensor] = not seen[tensor] and tensor or nil, true
    end
  end
  return tensors
end

---Adds the node that holds these bodies, which have become functions, to their parent.
---@param bodies cg.Body[]
---@param op_type string
---@param inputs any[]
---@param attributes table<string, any>
---@param name string
---@return cg.Operation
function Body.add_holder(bodies, op_type, inputs, attributes, name)
  local controls, changed = {}, {}
  for _, body in ipairs(bodies) do
    table.move(body.outer_controls, 1, #body.outer_controls, #controls + 1, controls)
    for _, op in ipairs(body:needed_by(body.results)) do
      op:_note_changed_variables(changed)
    end
  end
  local parent = bodies[1].parent
  local op = parent:control_dependencies(
    controls,
    function() return build.node(op_type, inputs, attributes, name) end
  )
  op._bodies, op._changes_variables = bodies, next(changed) and changed
  if op._changes_variables then op._may_see_writes = true end
  return op
end

---A parameter that stands for nothing outside, such as a loop's variable or a dataset's element.
---@param dtype cg.DType
---@param dims? integer[]
---@param name string
---@return cg.Tensor
function Body:new_argument(dtype, dims, name)
  local attributes = { dtype = dtype, shape = dims or None }
  local op = assert(self:_append("Placeholder", self._names:resolve(name), {}, {}, attributes))
  self._by_name[op.name] = op
  return op.outputs[1]
end

---The native function, for an attribute. The node's last inputs go to its last parameters.
---@param name string
---@param parameters cg.Tensor[] Its arguments, or tensors of the parent's, for their stand-ins.
---@param results cg.Tensor[]
---@param required? integer The results after this many are computed only if a run uses them.
---@return userdata
function Body:to_function(name, parameters, results, required)
  self.parameters, self.results = self:_adopt(parameters, {}), results
  local root = self._root
  root._functions_made = (root._functions_made or 0) + 1
  self.function_name = ("body_%d_%s"):format(root._functions_made, (name:gsub("[^%w_]", "_")))
  local parameter_keys, result_keys = self:_keys_of(self.parameters), self:_keys_of(results)
  return native.new_function(
    self._handle,
    self.function_name,
    parameter_keys,
    result_keys,
    required or #results
  )
end

return Body
