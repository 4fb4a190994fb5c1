-- Variables: tensors that keep their value from one run of a Session to the next.
local None = require("cg.core.none")
local api = require("cg.core.api")
local array = require("cg.core.array")
local assign = require("cg.variables.assign")
local build = require("cg.core.build")
local class = require("cg.core.class")
local default_session = require("cg.core.default_session")
local errors = require("cg.core.errors")
local initial_values = require("cg.variables.initial_value")
local operators = require("cg.ops.operators")
local scatter = require("cg.variables.scatter")
local scopes = require("cg.core.scopes")
local slice_spec = require("cg.core.slice_spec")
local tensor_shape = require("cg.core.tensor_shape")
local values = require("cg.variables.values")

local GraphKeys = scopes.GraphKeys

---A tensor whose value lasts from run to run, and that optimizers change. It can be used wherever a Tensor can.
---
---    local v = cg.Variable({ 1, 2 })
---    local sess = cg.Session()
---    sess:run(cg.global_variables_initializer())
---    print(sess:run(v:assign_add({ 10, 10 }))) --> [11. 12.]
---@class cg.Variable: cg.Tensor
---@field initializer cg.Operation Gives it its initial value.
---@field initial_value cg.Tensor
---@field trainable boolean
---@field constraint? cg.Callable
---@field _ref cg.Tensor The output of its VariableV2 node, which the ops that change it take.
---@field _read cg.Tensor What other ops take.
---@field _is_global boolean
---@field _slice? { full_name: string, full_shape: integer[], var_offset: integer[], var_shape: integer[] } Of an imported part of a partitioned variable.
---@overload fun(initial_value: any, ...: any): cg.Variable
local Variable = class.new("Variable")

---@param scope string
---@param initial_value any
---@param dtype? cg.DType
---@param validate_shape boolean
function Variable:_make_nodes(scope, initial_value, dtype, validate_shape)
  if type(initial_value) == "function" then
    initial_value = self.graph:name_scope("Initializer", function() return initial_value() end)
  end
  if build.is_tensor(initial_value) and initial_value.graph ~= self.graph then
    errors.raise(
      "ValueError",
      "the initial value %s comes from another graph, or from inside a branch or loop. There, give a function that makes it",
      initial_value
    )
  end
  local value = initial_values.without_variables(build.typed_tensor(initial_value, dtype, "initial_value"))
  local dims = value:_dims()
  if validate_shape and not tensor_shape.count(dims) then
    local message =
      "a variable's initial value must have a fully known shape, but %s has not; or give { validate_shape = false }"
    errors.raise("ValueError", message, value)
  end
  self.op = build.node(
    "VariableV2",
    {},
    { dtype = value.dtype, shape = validate_shape and dims or None },
    scope
  )
  self.op._variable, self.op._uses_variable = self, true
  self._ref, self.initial_value = self.op.outputs[1], value
  self._ref._from_whole_numbers = value._from_whole_numbers
  self.initializer = assign.assign(self._ref, value, validate_shape).op
  self._read = build.op("Identity", { self._ref }, nil, "read")
  self._read.op._is_read = true
  self.name, self.dtype, self.device = self._ref.name, value.dtype, self.op.device
end

---@param initial_value cg.TensorLike It also fixes the shape and type. A function may stand for it.
---@param trainable? boolean Whether optimizers change it; true if left out.
---@param collections? string[] The collections that it joins; the global variables if left out.
---@param validate_shape? boolean If false, its shape may be unknown, and may change.
---@param caching_device? string Has no effect, since there is one device.
---@param name? string
---@param variable_def? any Not supported.
---@param dtype? cg.DType
---@param expected_shape? cg.ShapeLike Insists that the initial value has this shape.
---@param import_scope? string Not supported.
---@param constraint? cg.Callable Optimizers replace its value by `constraint(variable)` after each update.
---@param use_resource? boolean Has no effect: the order of reads and writes is always defined.
function Variable:init(
  initial_value,
  trainable,
  collections,
  validate_shape,
  caching_device,
  name,
  variable_def,
  dtype,
  expected_shape,
  import_scope,
  constraint,
  use_resource
)
  api.unsupported("variable_def", variable_def)
  api.unsupported("import_scope", import_scope)
  if type(initial_value) == "table" and class.is_callable(initial_value) then
    errors.raise(
      "TypeError",
      "an initializer needs a shape: write cg.Variable(initializer(shape)), or use cg.get_variable"
    )
  end
  self.graph, self.trainable, self.constraint =
    build.graph_of(initial_value)._root, trainable ~= false, constraint
  self.graph:_outermost(function()
    build.scope(name or "Variable", initial_value, function(scope)
      self:_make_nodes(scope, initial_value, dtype, validate_shape ~= false)
      if expected_shape then self:set_shape(expected_shape) end
      collections = { unpack(collections or { GraphKeys.GLOBAL_VARIABLES }) }
      self._is_global = false
      for _, key in ipairs(collections) do
        self._is_global = self._is_global or key == GraphKeys.GLOBAL_VARIABLES
      end
      if self.trainable then table.insert(collections, GraphKeys.TRAINABLE_VARIABLES) end
      scopes.add_to_collections(collections, self)
    end)
  end)
end

---@return cg.Tensor
function Variable:_as_tensor() return self._read end

---@return cg.Tensor
function Variable:_as_element() return self._ref end

---@return integer[]?
function Variable:_dims() return self._ref:_dims() end

---@return cg.TensorShape
function Variable:get_shape() return self._ref.shape end

---@param shape cg.ShapeLike|cg.None
function Variable:set_shape(shape)
  self._ref:set_shape(shape)
  self._read:set_shape(shape)
end

---The Tensor that ops get for this variable.
---@return cg.Tensor
function Variable:value() return self._read end

---A new Tensor with the variable's value, read after the current control dependencies.
---@return cg.Tensor
function Variable:read_value() return build.op("Identity", { self._read }, nil, "read") end

---For the initial value of another variable, which then starts from this one's. The variable itself does as well.
---@return cg.Tensor
function Variable:initialized_value() return self._read end

---Its value in a Session.
---@param session? cg.Session The default Session if left out.
---@return any
function Variable:eval(session) return default_session.run(self, nil, session) end

---Gives it a value in a Session at once, without adding a node.
---@param value cg.ArrayLike
---@param session? cg.Session The default Session if left out.
function Variable:load(value, session)
  local place = ("cannot load '%s'"):format(self.op.name)
  local copy = errors.at(place, function() return array.new(value, self.dtype) end)
  if not values.fits(self, copy.shape) then
    local message = "%s, which has shape %s, with a value of shape %s"
    errors.raise("ValueError", message, place, self.shape, tensor_shape.format(copy.shape))
  end
  values.give(default_session.choose(session), { self }, { copy })
end

---`cg.assign(self, value)`.
---@param value cg.TensorLike
---@param use_locking? boolean
---@param name? string
---@return cg.Tensor
function Variable:assign(value, use_locking, name) return assign.assign(self, value, nil, use_locking, name) end

---`cg.assign_add(self, delta)`.
---@param delta cg.TensorLike
---@param use_locking? boolean
---@param name? string
---@return cg.Tensor
function Variable:assign_add(delta, use_locking, name)
  return assign.assign_add(self, delta, use_locking, name)
end

---`cg.assign_sub(self, delta)`.
---@param delta cg.TensorLike
---@param use_locking? boolean
---@param name? string
---@return cg.Tensor
function Variable:assign_sub(delta, use_locking, name)
  return assign.assign_sub(self, delta, use_locking, name)
end

---`cg.scatter_update(self, sparse_delta.indices, sparse_delta.values)`.
---@param sparse_delta cg.IndexedSlices
---@param use_locking? boolean
---@param name? string
---@return cg.Tensor
function Variable:scatter_update(sparse_delta, use_locking, name)
  return scatter.scatter_update(self, sparse_delta.indices, sparse_delta.values, use_locking, name)
end

---`cg.scatter_add(self, sparse_delta.indices, sparse_delta.values)`.
---@param sparse_delta cg.IndexedSlices
---@param use_locking? boolean
---@param name? string
---@return cg.Tensor
function Variable:scatter_add(sparse_delta, use_locking, name)
  return scatter.scatter_add(self, sparse_delta.indices, sparse_delta.values, use_locking, name)
end

---`cg.scatter_sub(self, sparse_delta.indices, sparse_delta.values)`.
---@param sparse_delta cg.IndexedSlices
---@param use_locking? boolean
---@param name? string
---@return cg.Tensor
function Variable:scatter_sub(sparse_delta, use_locking, name)
  return scatter.scatter_sub(self, sparse_delta.indices, sparse_delta.values, use_locking, name)
end

---@param key any
---@return any
function Variable:__index(key)
  if key == "shape" then return self._ref.shape end
  if type(key) == "string" then return Variable[key] or slice_spec.refuse_in_brackets(key) end
  return self:_row(key)
end

---@param key any
---@param value any
function Variable:__newindex(key, value)
  if type(key) ~= "string" or key == "shape" then self._ref[key] = value end -- which refuses
  rawset(self, key, value)
end

---@return string
function Variable:__tostring()
  return ("<cg.Variable '%s' shape=%s dtype=%s_ref>"):format(self.name, self.shape, self.dtype.name)
end

api.publish(Variable)
operators.install(Variable)

return Variable
