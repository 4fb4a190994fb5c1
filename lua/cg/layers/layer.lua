-- The base of all layers: their scope, their variables, and what happens when one is called.
local api = require("cg.core.api")
local build = require("cg.core.build")
local calling = require("cg.layers.calling")
local class = require("cg.core.class")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local nest = require("cg.core.nest")
local regularizers = require("cg.variables.regularizers")
local scopes = require("cg.core.scopes")
local settings = require("cg.layers.settings")
local shapes = require("cg.ops.shapes")
local sharing = require("cg.variables.sharing")
local unary = require("cg.ops.unary")
local variable_scopes = require("cg.variables.scope")

local GraphKeys = scopes.GraphKeys
local get_variable = api.wrap("add_weight", sharing.get_variable)

---A function of tensors that owns variables. Calling it, as `layer(x)`, first makes them with `build`, once, and then
---applies `call`; so every call shares them. To make a kind of your own, extend it:
---
---    local Scale = cg.layers.Layer:extend("Scale")
---    function Scale:build(input_shape)
---      self.factor = self:add_weight("factor", { input_shape[2] }, { initializer = "ones" })
---    end
---    function Scale:call(inputs) return inputs * self.factor end
---
---    local layer = Scale()
---    print(layer(cg.zeros({ 5, 3 })).shape, layer.weights[1].name) --> (5, 3)  scale/factor:0
---
---An `init` of your own must call `cg.layers.Layer.init(self)`. The lists below include what belongs to the layers that
---this one calls.
---@class cg.Layer
---@field name string
---@field scope_name? string The scope of its variables, once it has been called.
---@field trainable boolean It decides when a variable or an update is made; to freeze one later, use `var_list`.
---@field built boolean
---@field dtype? cg.DType The type of its variables.
---@field weights cg.Variable[] The trainable ones first. Also `variables`.
---@field trainable_weights cg.Variable[] Also `trainable_variables`.
---@field non_trainable_weights cg.Variable[] Also `non_trainable_variables`.
---@field updates any[] What it has put in GraphKeys.UPDATE_OPS.
---@field losses cg.Tensor[] What it has put in GraphKeys.REGULARIZATION_LOSSES.
---@field input? any That of the first call.
---@field output? any That of the first call.
---@field activity_regularizer? cg.Callable
---@field _base_name string
---@field _scope? cg.VariableScope
---@field _given_scope? string|cg.VariableScope Taken as it is, where a name would be made unique.
---@field _reuse? boolean|string
---@field _held table<any, boolean>
---@overload fun(...: any): cg.Layer
local Layer = class.new("Layer")

---Makes a subclass. Its name, as `my_layer` for "MyLayer", is the default name of its instances.
---@type fun(self: cg.Layer, name?: string): any
Layer.extend = class.extend

---The layer whose call is being built.
---@type { layer?: cg.Layer }
local running = {}

---@param class_name string
---@return string
local function snake_case(class_name)
  return (class_name:gsub("(.)(%u%l)", "%1_%2"):gsub("(%l)(%u)", "%1_%2"):lower())
end

---@param trainable? boolean Whether optimizers change its variables; true if left out.
---@param name? string That of its scope, which gets a number if it is taken.
---@param dtype? cg.DType The type of its variables; that of its first input if left out.
---@param activity_regularizer? cg.Callable Its result for an output, divided by the batch size, becomes a loss.
function Layer:init(trainable, name, dtype, activity_regularizer)
  self.trainable, self.dtype, self.activity_regularizer, self.built =
    trainable ~= false, dtype, activity_regularizer, false
  self._base_name = name or snake_case(getmetatable(self).__name)
  if not name then
    local graph = build.graph_of(nil)._root
    graph._layer_counts = graph._layer_counts or {}
    graph._layer_counts[self._base_name] = (graph._layer_counts[self._base_name] or 0) + 1
    name = self._base_name .. "_" .. graph._layer_counts[self._base_name]
  end
  self.name, self.updates, self.losses, self._held = name, {}, {}, {}
  self.weights, self.trainable_weights, self.non_trainable_weights = {}, {}, {}
  self.variables, self.trainable_variables, self.non_trainable_variables =
    self.weights, self.trainable_weights, self.non_trainable_weights
end

function Layer:_check_initialized()
  if self._held then return end
  errors.raise(
    "RuntimeError",
    "the init of %s must first call cg.layers.Layer.init(self)",
    getmetatable(self).__name
  )
end

---@param list any[] One of its lists.
---@param item any
function Layer:_hold(list, item)
  if self._held[item] then return end
  self._held[item] = true
  table.insert(list, item)
  if list == self.trainable_weights then table.insert(self.weights, #list, item) end
  if list == self.non_trainable_weights then table.insert(self.weights, item) end
end

---@param inner cg.Layer
function Layer:_hold_all_of(inner)
  for _, list in ipairs({ "trainable_weights", "non_trainable_weights", "updates", "losses" }) do
    for _, item in ipairs(inner[list]) do
      self:_hold(self[list], item)
    end
  end
end

---Calls `body` in the layer's variable scope and name scope, which the first use settles.
---@param body function
---@return any ...
function Layer:_in_scope(body)
  if not self._scope then
    local exact = self._given_scope or self._reuse and self._base_name or nil
    self._scope = variable_scopes._enter(
      exact,
      { default_name = self._base_name },
      function(scope) return scope end
    )
    self.scope_name = self._scope.name
  end
  return variable_scopes._enter(
    self._scope,
    { reuse = self.built or self._reuse, keeps_name_scope = true },
    function()
      return build.graph_of(nil):name_scope(self._scope.original_name_scope, function() return body() end)
    end
  )
end

---Makes a variable in the layer's scope, or finds it under `reuse`.
---@param name string
---@param shape? cg.ShapeLike A scalar if left out.
---@param dtype? cg.DType The layer's if left out.
---@param initializer? any As for `get_variable`, or a name in `cg.initializers`.
---@param regularizer? cg.Callable It adds to the scope's.
---@param trainable? boolean True if left out, unless the layer is not.
---@param constraint? cg.Callable
---@return cg.Variable
function Layer:add_weight(name, shape, dtype, initializer, regularizer, trainable, constraint)
  self:_check_initialized()
  trainable, initializer =
    trainable ~= false and self.trainable, settings.initializer("initializer", initializer)
  if initializer == nil or class.is_callable(initializer) or class.is_class(initializer) then
    shape = shape or {}
  end
  return self:_in_scope(function()
    local is_new = not variable_scopes._store().variables[self._scope:_inner_name(name)]
    self.dtype = self.dtype or dtypes.float32
    local variable = get_variable(name, {
      shape = shape,
      dtype = dtype or self.dtype,
      initializer = initializer,
      trainable = trainable,
      constraint = constraint,
    })
    self:_hold(trainable and self.trainable_weights or self.non_trainable_weights, variable)
    if regularizer and is_new then
      variable.graph:_outermost(function()
        local penalty = build.scope(
          name .. "/Regularizer",
          variable,
          function() return regularizers._penalty(regularizer, variable) end
        )
        if penalty then self:add_loss(penalty) end
      end)
    end
    return variable
  end)
end
Layer.add_variable = Layer.add_weight

---Adds to `losses`, and to GraphKeys.REGULARIZATION_LOSSES.
---@param losses cg.Nest A Tensor, or a list of them.
function Layer:add_loss(losses)
  for _, loss in ipairs(nest.flatten(losses)) do
    loss = build.tensor(loss)
    self:_hold(self.losses, loss)
    loss.graph:add_to_collection(GraphKeys.REGULARIZATION_LOSSES, loss)
  end
end

---Adds to `updates`, and to GraphKeys.UPDATE_OPS; unless the layer is not trainable.
---@param updates cg.Nest A Tensor or Operation, or a list of them.
function Layer:add_update(updates)
  for _, update in ipairs(self.trainable and nest.flatten(updates) or {}) do
    self:_hold(self.updates, update)
    build.graph_of(update):add_to_collection(GraphKeys.UPDATE_OPS, update)
  end
end

---Makes the layer's variables. It runs once, before the first `call`, unless `built` is set by then.
---@param _input_shape any A TensorShape, or a list of them for a list of inputs.
function Layer:build(_input_shape) end

---Computes the outputs. Further arguments of a call arrive here, by position or by the names of the parameters.
---@param inputs cg.Nest
---@param ... any
---@return any ...
function Layer:call(inputs, ...) return inputs, ... end

---The number of values in its variables.
---@return integer
function Layer:count_params()
  if not self.built then
    errors.raise("ValueError", "the layer %s has no variables until it is called", self.name)
  end
  local count = 0
  for _, variable in ipairs(self.weights) do
    count = count + variable.shape:num_elements()
  end
  return count
end

---@param inputs cg.Nest
---@param ... any The outputs.
---@return any ...
function Layer:_finish_call(inputs, ...)
  if (...) == nil then
    errors.raise("ValueError", "the `call` of the layer %s returned nothing", self.name)
  end
  self.input, self.output = self.input or inputs, self.output or (...)
  for _, output in ipairs(self.activity_regularizer and nest.flatten({ ... }) or {}) do
    build.scope("ActivityRegularizer", output, function()
      local penalty = regularizers._penalty(self.activity_regularizer, output)
      if penalty then self:add_loss(penalty / unary.cast(shapes.shape(output)[1], penalty.dtype)) end
    end)
  end
  return ...
end

---@param inputs cg.Nest
---@param ... any
---@return any ...
function Layer:_build_and_call(inputs, ...)
  if not self.built then
    local first = nest.flatten(inputs)[1]
    self.dtype = self.dtype or first and first.dtype.is_floating and first.dtype or dtypes.float32
    self:build(nest.map(inputs, function(input) return input.shape end))
  end
  return self:_finish_call(inputs, self:call(inputs, ...))
end

---@param outer? cg.Layer
---@param ... any The outputs.
---@return any ...
function Layer:_leave_call(outer, ...)
  self.built = true
  if outer then outer:_hold_all_of(self) end
  return ...
end

---The same as calling the layer.
---@param inputs cg.Nest
---@param ... any For `call`. The option `scope` is for the layer itself: at the first call, it names its scope.
---@return any ...
function Layer:apply(inputs, ...)
  self:_check_initialized()
  local arguments, scope = calling.arguments(self, ...)
  if inputs == nil then errors.raise("TypeError", "the layer %s needs 'inputs', but got nil", self.name) end
  self._given_scope = scope or self._given_scope
  local function run()
    return self:_build_and_call(nest.tensors(inputs, "inputs"), unpack(arguments, 1, arguments.count))
  end
  local graph = build.graph_of(nest.flatten(inputs))
  return self:_leave_call(
    running.layer,
    errors.with_field(
      running,
      "layer",
      self,
      graph.as_default,
      graph,
      function() return self:_in_scope(run) end
    )
  )
end

---@param ... any
---@return any ...
function Layer:__call(...) return self:apply(...) end

---@return string
function Layer:__tostring() return ("<cg.layers.%s '%s'>"):format(getmetatable(self).__name, self.name) end

return api.publish(Layer)
