-- Variables that are made and found by name.
local None = require("cg.core.none")
local Variable = require("cg.variables.variable")
local api = require("cg.core.api")
local build = require("cg.core.build")
local class = require("cg.core.class")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local frames = require("cg.core.frames")
local initializers = require("cg.variables.initializers")
local regularizers = require("cg.variables.regularizers")
local scopes = require("cg.core.scopes")
local tensor_shape = require("cg.core.tensor_shape")
local text = require("cg.core.text")
local variable_scopes = require("cg.variables.scope")

local M = {}

---The arguments of get_variable, with the scope's defaults filled in.
---@class cg.VariableRequest
---@field shape? cg.ShapeLike
---@field dtype? cg.DType
---@field initializer? any
---@field regularizer? cg.Callable
---@field trainable? boolean
---@field collections? string[]
---@field validate_shape? boolean
---@field constraint? cg.Callable
---@field reuse? boolean|string

---By variable: the user's calls that made it, innermost first.
---@type table<cg.Variable, string[]>
local calls_of = setmetatable({}, { __mode = "k" })

---Where one line makes a variable twice, the two calls that led to that line.
---@param variable cg.Variable
---@return string
local function differing_calls(variable)
  local first, second = calls_of[variable] or {}, frames.user_lines()
  for k, place in ipairs(first) do
    if place ~= second[k] then
      local both = ", in the call at %s; now it is wanted in the call at %s"
      return k > 1 and second[k] and both:format(place, second[k]) or ""
    end
  end
  return ""
end

---@param name string
---@param variable cg.Variable
---@param request cg.VariableRequest
---@return cg.Variable
local function shared(name, variable, request)
  if not request.reuse then
    errors.raise_advised(
      "ValueError",
      "For a second variable, give it another name or scope. To share it, give the variable scope or the layer { reuse = true } or cg.AUTO_REUSE; to start again, call cg.reset_default_graph()",
      "Variable %s already exists, disallowed. It was defined at %s%s",
      name,
      variable.op.defined_at,
      differing_calls(variable)
    )
  end
  local dims = tensor_shape.to_dims(request.shape)
  if
    not tensor_shape.compatible(dims, variable:_dims())
    or (request.dtype or variable.dtype) ~= variable.dtype
  then
    errors.raise(
      "ValueError",
      "Trying to share variable %s with shape %s and type %s, but it has shape %s and type %s (defined at %s)",
      name,
      tensor_shape.format(dims),
      request.dtype or variable.dtype,
      variable.shape,
      variable.dtype,
      variable.op.defined_at
    )
  end
  return variable
end

---@param name string
---@param request cg.VariableRequest
---@return any initial_value
local function initial_value_of(name, request)
  local initializer, dtype = request.initializer, request.dtype or dtypes.float32
  if initializer == nil then
    initializer = dtype.is_floating and initializers.glorot_uniform_initializer
      or initializers.zeros_initializer
  end
  if class.is_class(initializer) then initializer = initializer() end
  if not class.is_callable(initializer) then
    if request.shape then
      errors.raise(
        "ValueError",
        "the initializer of %s is a value, so leave out the shape; or use cg.constant_initializer",
        name
      )
    end
    return initializer
  end
  if
    not request.shape
    and type(initializer) == "function"
    and debug.getinfo(initializer, "u").nparams == 0
  then
    return initializer
  end
  local dims = tensor_shape.to_known_dims(request.shape, "the shape of the new variable " .. name)
  return function()
    local value = build.typed_tensor(initializer({ unpack(dims) }, dtype), dtype, "initial_value")
    if not tensor_shape.compatible(value:_dims(), dims) then
      errors.raise(
        "ValueError",
        "the initializer of %s gave the shape %s, not %s",
        name,
        value.shape,
        tensor_shape.format(dims)
      )
    end
    value:set_shape(dims)
    return value
  end
end

---@param name string
---@param request cg.VariableRequest
---@return cg.Variable
local function find_or_make(name, request)
  local variables, graph = variable_scopes._store().variables, build.graph_of(nil)
  if variables[name] then return shared(name, variables[name], request) end
  if request.reuse == true then
    errors.raise(
      "ValueError",
      "Variable %s does not exist, or was not created with get_variable%s",
      name,
      text.suggestion(name, text.sorted_keys(variables))
    )
  end
  local initial_value = initial_value_of(name, request)
  local variable = graph:name_scope(None, function()
    local options = { dtype = request.dtype, constraint = request.constraint }
    return Variable(
      initial_value,
      request.trainable,
      request.collections,
      request.validate_shape,
      nil,
      name,
      options
    )
  end)
  variables[name], calls_of[variable] = variable, frames.user_lines()
  if request.regularizer then
    local penalty = graph:_outermost(function()
      return graph:name_scope(
        variable.op.name .. "/Regularizer/",
        function() return regularizers._penalty(request.regularizer, variable) end
      )
    end)
    if penalty then graph:add_to_collection(scopes.GraphKeys.REGULARIZATION_LOSSES, penalty) end
  end
  return variable
end

---Makes a variable with this name in the current variable scope; under `reuse`, finds it instead. Name scopes do not
---count.
---
---    local w = cg.get_variable("w", { 784, 10 }, { regularizer = cg.l2_regularizer(0.01) })
---    print(w) --> <cg.Variable 'w:0' shape=(784, 10) dtype=float32_ref>
---@param name string
---@param shape? cg.ShapeLike
---@param dtype? cg.DType The scope's if left out, or else float32.
---@param initializer? any An initializer, or the initial value. Left out: the scope's, or else Glorot uniform for floats and zeros for the rest.
---@param regularizer? cg.Callable Its result for a new variable joins GraphKeys.REGULARIZATION_LOSSES. The scope's if left out.
---@param trainable? boolean True if left out.
---@param collections? string[] The global variables if left out.
---@param caching_device? string Has no effect, since there is one device.
---@param partitioner? any Not supported.
---@param validate_shape? boolean
---@param use_resource? boolean Has no effect: the order of reads and writes is always defined.
---@param custom_getter? function As for `variable_scope`.
---@param constraint? cg.Callable As for `Variable`.
---@return cg.Variable
function M.get_variable(
  name,
  shape,
  dtype,
  initializer,
  regularizer,
  trainable,
  collections,
  caching_device,
  partitioner,
  validate_shape,
  use_resource,
  custom_getter,
  constraint
)
  api.unsupported("partitioner", partitioner)
  local scope = variable_scopes.get_variable_scope()
  if initializer == nil then initializer = scope.initializer end
  local request = {
    shape = shape,
    dtype = dtype or scope.dtype,
    initializer = initializer,
    regularizer = regularizer or scope.regularizer,
    trainable = trainable,
    collections = collections,
    validate_shape = validate_shape,
    constraint = constraint or scope.constraint,
    reuse = scope.reuse,
  }
  custom_getter = custom_getter or scope.custom_getter
  if custom_getter then return custom_getter(find_or_make, scope:_inner_name(name), request) end
  return find_or_make(scope:_inner_name(name), request)
end

---A regularizer that adds no loss, for a variable that should not inherit its scope's.
---@param _weights cg.TensorLike
function M.no_regularizer(_weights) end

return M
