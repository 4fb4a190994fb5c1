-- The base of all optimizers. A subclass says how one variable is updated, in `_apply_dense`.
local None = require("cg.core.none")
local Variable = require("cg.variables.variable")
local api = require("cg.core.api")
local assign = require("cg.variables.assign")
local build = require("cg.core.build")
local class = require("cg.core.class")
local collector = require("cg.core.collector")
local control = require("cg.ops.control")
local errors = require("cg.core.errors")
local gradients = require("cg.autodiff.gradients")
local nest = require("cg.core.nest")
local scopes = require("cg.core.scopes")
local slots = require("cg.train.slots")
local text = require("cg.core.text")
local unary = require("cg.ops.unary")

---Adds the ops that lower a loss, by changing variables against their gradients. To define your own, extend it and
---say how one variable is updated. `_create_slots(variables)` may call `self:_zeros_slot(var, name)` for state.
---
---    local SignDescent = cg.train.Optimizer:extend("SignDescent")
---    function SignDescent:_apply_dense(grad, var) return var:assign_sub(0.5 * cg.sign(grad)) end
---    local w = cg.Variable(0)
---    local train = SignDescent():minimize((w - 3) ^ 2)
---    local sess = cg.Session()
---    sess:run(cg.global_variables_initializer())
---    sess:run(train)
---    print(sess:run(w)) --> 0.5
---@class cg.Optimizer
---@field __name string
---@field _name string
---@field _use_locking boolean
---@field _slots table<string, table<cg.Variable, cg.Variable>>
---@field _variables cg.Variable[] All that it has made.
---@field _converted table<any, cg.Tensor> Hyperparameters as Tensors, during one `apply_gradients`.
---@field _scope string The name scope of that call.
local Optimizer = class.new("Optimizer")
Optimizer.extend = class.extend
Optimizer.GATE_NONE, Optimizer.GATE_OP, Optimizer.GATE_GRAPH = 0, 1, 2

---@param use_locking? boolean Matters only to TensorFlow, when it runs the exported graph.
---@param name? string The scope of its ops, and the name of its slots.
function Optimizer:init(use_locking, name)
  self._name, self._use_locking = name or self.__name, use_locking or false
  self._slots, self._variables = {}, {}
end

---The name of its scope and of its slots.
---@return string
function Optimizer:get_name() return self._name end

---The gradient of the loss for each variable, as a list of `{ gradient, variable }`. A gradient is `false` if
---the loss does not depend on the variable.
---@param loss cg.TensorLike
---@param var_list? any The trainable variables if left out.
---@param gate_gradients? integer GATE_NONE, GATE_OP or GATE_GRAPH. Here no update can overtake a gradient anyway.
---@param aggregation_method? integer As for cg.gradients.
---@param colocate_gradients_with_ops? boolean As for cg.gradients.
---@param grad_loss? cg.TensorLike The weight of each element of the loss.
---@return any[]
function Optimizer:compute_gradients(
  loss,
  var_list,
  gate_gradients,
  aggregation_method,
  colocate_gradients_with_ops,
  grad_loss
)
  if not build.is_tensor(loss) or not loss.dtype.is_floating then
    errors.raise(
      "TypeError",
      "the loss must be a Tensor of floats, not %s",
      build.is_tensor(loss) and loss or text.describe(loss)
    )
  end
  local gate = api.one_of("gate_gradients", gate_gradients or self.GATE_OP, { 0, 1, 2 })
  local variables = nest.flatten(var_list or loss.graph:get_collection(scopes.GraphKeys.TRAINABLE_VARIABLES))
  if #variables == 0 then
    errors.raise(
      "ValueError",
      "No variables to optimize: %s",
      var_list and "var_list is empty" or "the graph has no trainable cg.Variable"
    )
  end
  local grads = gradients.gradients(
    loss,
    variables,
    { grad_loss },
    nil,
    colocate_gradients_with_ops,
    gate == self.GATE_OP,
    aggregation_method
  )
  if gate == self.GATE_GRAPH then grads = control.tuple(grads) end
  local paired = {}
  for k, variable in ipairs(variables) do
    paired[k] = { grads[k], variable }
  end
  return paired
end

---@param grads_and_vars any[]
---@return any[] grads
---@return cg.Variable[] variables Those that have a gradient.
local function split_pairs(grads_and_vars)
  local grads, variables, names = {}, {}, {}
  for k, pair in ipairs(grads_and_vars) do
    if not build.is_list(pair) or not class.is(pair[2], "Variable") then
      errors.raise(
        "TypeError",
        "grads_and_vars must be a list of { gradient, variable }, but element %d is not",
        k
      )
    end
    names[k] = pair[2].op.name
    if pair[1] and pair[1] ~= None then
      table.insert(grads, build.is_tensor(pair[1]) and pair[1] or build.tensor(pair[1], pair[2].dtype))
      table.insert(variables, pair[2])
    end
  end
  if #variables == 0 then
    errors.raise(
      "ValueError",
      "No gradients provided for any variable (%s). The loss must depend on them through ops that have a "
        .. "gradient, which argmax, round, comparisons and casts to integers do not",
      table.concat(names, ", ", 1, math.min(#names, 10))
    )
  end
  return grads, variables
end

---An Operation that updates each variable from its gradient.
---@param grads_and_vars any[] A list of `{ gradient, variable }`.
---@param global_step? cg.Variable Gets 1 added after each update.
---@param name? string
---@return cg.Operation
function Optimizer:apply_gradients(grads_and_vars, global_step, name)
  if not self._slots then
    errors.raise("RuntimeError", "the `init` of an optimizer must call cg.train.Optimizer.init(self)")
  end
  local grads, variables = split_pairs(grads_and_vars)
  local graph = variables[1].graph
  local function update_all(scope)
    self._converted, self._scope = {}, scope
    self:_prepare()
    local updates = {}
    for k, variable in ipairs(variables) do
      updates[k] = graph:name_scope(
        "update_" .. variable.op.name,
        function() return self:_apply(grads[k], variable) end
      )
    end
    if not global_step then return self:_finish(updates, scope) end
    return graph:control_dependencies(
      { self:_finish(updates, "update") },
      function() return assign.assign_add(global_step, 1, nil, scope).op end
    )
  end
  local train_op = collector.resting_for(#variables, function()
    graph:_outermost(function() self:_create_slots(variables) end)
    return build.scope(name or self._name, variables, update_all)
  end)
  graph:add_to_collection(scopes.GraphKeys.TRAIN_OP, train_op)
  return train_op
end

---`compute_gradients`, then `apply_gradients`: an Operation that takes one step of training each time it is run.
---
---    local w = cg.Variable(0)
---    local train = cg.train.GradientDescentOptimizer(0.5):minimize((w - 3) ^ 2)
---    local sess = cg.Session()
---    sess:run(cg.global_variables_initializer())
---    sess:run(train)
---    print(sess:run(w)) --> 3
---@param loss cg.TensorLike
---@param global_step? cg.Variable
---@param var_list? any
---@param gate_gradients? integer
---@param aggregation_method? integer
---@param colocate_gradients_with_ops? boolean
---@param name? string
---@param grad_loss? cg.TensorLike
---@return cg.Operation
function Optimizer:minimize(
  loss,
  global_step,
  var_list,
  gate_gradients,
  aggregation_method,
  colocate_gradients_with_ops,
  name,
  grad_loss
)
  local gate = gate_gradients or self.GATE_OP -- never nil, so that an empty var_list is not taken for options
  local paired =
    self:compute_gradients(loss, var_list, gate, aggregation_method, colocate_gradients_with_ops, grad_loss)
  return self:apply_gradients(paired, global_step, name)
end

---The variable that the optimizer keeps beside `var` under this name, such as Adam's "m" and "v"; or nil.
---@param var cg.Variable
---@param name string
---@return cg.Variable?
function Optimizer:get_slot(var, name) return self._slots[name] and self._slots[name][var] end

---The names of its slots, sorted.
---@return string[]
function Optimizer:get_slot_names() return text.sorted_keys(self._slots) end

---The variables that the optimizer has made in the default graph, sorted by name.
---@return cg.Variable[]
function Optimizer:variables()
  local graph, found = build.graph_of(nil)._root, {}
  for _, variable in ipairs(self._variables) do
    found[#found + 1] = variable.graph == graph and variable or nil
  end
  table.sort(found, function(a, b) return a.name < b.name end)
  return found
end

-- For subclasses to override

---Makes the slots, before any update is built.
---@param _variables cg.Variable[]
function Optimizer:_create_slots(_variables) end

---Runs once in the optimizer's name scope, before the updates are built.
function Optimizer:_prepare() end

---Builds the update of one variable.
---@param _grad cg.Tensor
---@param _var cg.Variable
---@return cg.Tensor|cg.Operation
function Optimizer:_apply_dense(_grad, _var)
  error(errors.new("UnimplementedError", self.__name .. " must define _apply_dense(grad, var)"), 0)
end

---Builds the update of one variable from an IndexedSlices in which no row appears twice. Without an override,
---the gradient is made dense.
---@param grad cg.IndexedSlices
---@param var cg.Variable
---@return cg.Tensor|cg.Operation
function Optimizer:_apply_sparse(grad, var) return self:_apply_dense(grad:_as_tensor(), var) end

---Like `_apply_sparse`, but before the values for a repeated row are summed.
---@param grad cg.IndexedSlices
---@param var cg.Variable
---@return cg.Tensor|cg.Operation
function Optimizer:_apply_sparse_duplicate_indices(grad, var) return self:_apply_sparse(grad:_summed(), var) end

---Makes the one Operation that runs all updates.
---@param updates any[]
---@param name string
---@return cg.Operation
function Optimizer:_finish(updates, name) return control._group(updates, name) end

---@param grad any
---@param var cg.Variable
---@return cg.Tensor|cg.Operation
function Optimizer:_apply(grad, var)
  local is_sparse = class.is(grad, "IndexedSlices")
  local update = is_sparse and self:_apply_sparse_duplicate_indices(grad, var)
    or self:_apply_dense(grad:_as_tensor(), var)
  if not update then
    errors.raise("TypeError", "%s:_apply_dense must return the op that updates the variable", self.__name)
  end
  if not var.constraint then return update end
  return var.graph:control_dependencies(
    { update },
    function() return assign.assign(var, var.constraint(var:read_value())) end
  )
end

---Adds one of TensorFlow's Apply ops, or for an IndexedSlices its SparseApply twin.
---@param rule string
---@param grad any
---@param var cg.Variable
---@param operands string The op's inputs after the variable: "grad", "slot:NAME", or a hyperparameter's name.
---@param attributes? table<string, any>
---@return cg.Operation
function Optimizer:_apply_rule(rule, grad, var, operands, attributes)
  local is_sparse, inputs = class.is(grad, "IndexedSlices"), { var }
  for name in operands:gmatch("%S+") do
    if name == "grad" and is_sparse then
      table.insert(inputs, grad.values)
      table.insert(inputs, grad.indices)
    elseif name:find("^slot:") then
      table.insert(inputs, self:get_slot(var, name:sub(6)))
    else
      table.insert(inputs, name == "grad" and grad or self:_hyperparameter(name, var))
    end
  end
  attributes = attributes or {}
  attributes.use_locking = self._use_locking
  return build.node((is_sparse and "SparseApply" or "Apply") .. rule, inputs, attributes)
end

-- For subclasses to call

---The field `self[name]` as a Tensor of the variable's type. It may be a number, a Tensor, or a function that
---gives one. All updates share the result.
---@param name string
---@param var cg.Variable
---@return cg.Tensor
function Optimizer:_hyperparameter(name, var)
  local key, value = name .. " " .. var.dtype.name, self[name]
  self._converted[key] = self._converted[key]
    or var.graph:name_scope(self._scope, function()
      if type(value) == "function" then value = value() end
      return unary.cast(build.tensor(value, var.dtype, name), var.dtype)
    end)
  return self._converted[key]
end

---A variable of the optimizer's own, which is not trained.
---@param initial_value any
---@param name string
---@return cg.Variable
function Optimizer:_new_variable(initial_value, name)
  local variable = Variable(initial_value, false, nil, nil, nil, name)
  table.insert(self._variables, variable)
  return variable
end

---The slot `slot_name` of a variable; made, with `value` everywhere, if it does not exist yet.
---@param var cg.Variable
---@param value number
---@param slot_name string
---@param op_name? string The last part of its name; the optimizer's name if left out.
---@return cg.Variable
function Optimizer:_filled_slot(var, value, slot_name, op_name)
  self._slots[slot_name] = self._slots[slot_name] or {}
  local by_variable = self._slots[slot_name]
  if not by_variable[var] then
    by_variable[var] = slots.filled(var, value, op_name or self._name)
    table.insert(self._variables, by_variable[var])
  end
  return by_variable[var]
end

---`_filled_slot` with zeros.
---@param var cg.Variable
---@param slot_name string
---@param op_name? string
---@return cg.Variable
function Optimizer:_zeros_slot(var, slot_name, op_name) return self:_filled_slot(var, 0, slot_name, op_name) end

return api.publish(Optimizer)
