-- The arguments and steps that the built-in layers share.
local activations = require("cg.nn.activations")
local api = require("cg.core.api")
local build = require("cg.core.build")
local class = require("cg.core.class")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local initializers = require("cg.variables.initializers")
local linear = require("cg.nn.linear")
local shapes = require("cg.ops.shapes")
local softmax = require("cg.nn.softmax")
local tensor_shape = require("cg.core.tensor_shape")
local text = require("cg.core.text")
local unary = require("cg.ops.unary")

local M = {}

---@type table<string, function|false>
local ACTIVATIONS = {
  linear = false,
  none = false,
  sigmoid = unary.sigmoid,
  tanh = unary.tanh,
  exponential = unary.exp,
  softmax = softmax.softmax,
  log_softmax = softmax.log_softmax,
}
for name, activation in pairs(activations) do
  ACTIVATIONS[name] = activation
end

---@generic T
---@param key string
---@param name string
---@param choices table<string, T>
---@return T
local function named(key, name, choices)
  local choice, names = choices[name:lower()], text.sorted_keys(choices)
  if choice == nil then
    errors.raise(
      "ValueError",
      "'%s' cannot be \"%s\"%s The choices: %s",
      key,
      name,
      text.suggestion(name, names):gsub("^$", "."),
      table.concat(names, ", ")
    )
  end
  return choice
end

---@param activation? cg.Callable|string
---@return cg.Callable?
function M.activation(activation)
  if type(activation) == "string" then return named("activation", activation, ACTIVATIONS) or nil end
  return activation --[[@as cg.Callable?]]
end

---@param key string
---@param initializer any
---@return any initializer A name becomes its class.
function M.initializer(key, initializer)
  return type(initializer) == "string" and named(key, initializer, initializers._by_name) or initializer
end

---@param key string
---@param value integer
---@return integer
function M.count(key, value)
  if type(value) ~= "number" or value % 1 ~= 0 or value < 1 then
    errors.raise("ValueError", "'%s' must be a whole number above 0, not %s", key, text.describe(value))
  end
  return value
end

---@param key string
---@param value? integer|integer[] 1 if left out.
---@param spatial integer
---@return integer[] sizes One for each spatial axis.
function M.sizes(key, value, spatial)
  local sizes = {}
  if type(value) == "table" and table.maxn(value) ~= spatial then
    errors.raise(
      "ValueError",
      "'%s' must be one number or a list of %d, not of %d",
      key,
      spatial,
      table.maxn(value)
    )
  end
  for axis = 1, spatial do
    if type(value) == "table" then
      sizes[axis] = M.count(key, value[axis])
    else
      sizes[axis] = M.count(key, value or 1)
    end
  end
  return sizes
end

---Sets `padding` and `data_format`, and `_format`, which is the latter as cg.nn spells it.
---@param layer any
---@param padding? string
---@param data_format? string
---@param allows_causal? boolean
function M.set_window(layer, padding, data_format, allows_causal)
  layer.padding = api.one_of(
    "padding",
    (padding or "valid"):lower(),
    { "valid", "same", allows_causal and "causal" or nil }
  )
  layer.data_format = M.data_format(data_format)
  layer._format = (layer.data_format == "channels_first" and { "NCW", "NCHW" } or { "NWC", "NHWC" })[layer._spatial]
end

---@param data_format? string
---@return string
function M.data_format(data_format)
  return api.one_of(
    "data_format",
    (data_format or "channels_last"):lower(),
    { "channels_last", "channels_first" }
  )
end

---What `build` was given, with a list of sizes as a TensorShape.
---@param shape any
---@return any
function M.as_shape(shape)
  return build.is_list(shape)
      and type(shape[table.maxn(shape)]) ~= "table"
      and tensor_shape.TensorShape(shape)
    or shape
end

---The sizes of an input, whose rank must be known and in a range.
---@param layer any
---@param shape any
---@param axes string The axes that it should have, for the message.
---@param least integer
---@param most? integer
---@return integer[] dims
function M.input_dims(layer, shape, axes, least, most)
  if not class.is(shape, "TensorShape") then
    errors.raise("TypeError", "the layer %s takes one tensor, not a list", layer.name)
  end
  local rank = shape.ndims
  if type(rank) ~= "number" or rank < least or rank > (most or rank) then
    errors.raise(
      "ValueError",
      "the layer %s needs an input of the shape [%s], but got the shape %s",
      layer.name,
      axes,
      shape
    )
  end
  return build.sizes(shape)
end

---The size of an axis of the input, on which the shapes of the layer's variables depend.
---@param layer any
---@param shape cg.TensorShape
---@param position integer From 1.
---@return integer
function M.known_size(layer, shape, position)
  if type(shape[position]) ~= "number" then
    errors.raise(
      "ValueError",
      "the layer %s needs to know the size of axis %d of its input, whose shape is %s; use set_shape or cg.reshape",
      layer.name,
      position - 1,
      shape
    )
  end
  return shape[position]
end

---The sizes of a batch of images or sequences, and the position of the channels among them.
---@param layer any
---@param shape any
---@return integer[] dims
---@return integer position
function M.image_dims(layer, shape)
  local places, is_first =
    layer._spatial == 1 and "width" or "height, width", layer.data_format == "channels_first"
  local axes = (is_first and "batch, channels, %s" or "batch, %s, channels"):format(places)
  return M.input_dims(layer, shape, axes, layer._spatial + 2, layer._spatial + 2),
    is_first and 2 or layer._spatial + 2
end

---Refuses an input that the layer's variables do not fit.
---@param layer any
---@param inputs any
---@param position integer Of the axis that the variables depend on.
---@param size integer
function M.check_fit(layer, inputs, position, size)
  if inputs.dtype ~= layer.dtype then
    errors.raise(
      "TypeError",
      "the layer %s computes in %s, but got %s; convert it with cg.cast",
      layer.name,
      layer.dtype.name,
      inputs
    )
  end
  local given = inputs.shape[position]
  if type(given) == "number" and given ~= size then
    errors.raise(
      "ValueError",
      "the layer %s was built for inputs with %d along axis %d, but got %s",
      layer.name,
      size,
      position - 1,
      inputs
    )
  end
end

---Keeps the initializer, regularizer and constraint of a variable, as `kernel_initializer` and so on.
---@param layer any
---@param name string
---@param initializer any
---@param regularizer? cg.Callable
---@param constraint? cg.Callable
function M.plan_weight(layer, name, initializer, regularizer, constraint)
  if initializer ~= nil and type(initializer) ~= "string" and not class.is_callable(initializer) then
    errors.raise(
      "TypeError",
      "'%s_initializer' must be an initializer or its name, not %s; for a value, use cg.constant_initializer",
      name,
      text.describe(initializer)
    )
  end
  layer[name .. "_initializer"] = M.initializer(name .. "_initializer", initializer)
  layer[name .. "_regularizer"], layer[name .. "_constraint"] = regularizer, constraint
end

---Makes a variable that `plan_weight` has described.
---@param layer any
---@param name string
---@param dims integer[]
---@param planned_as? string
---@return cg.Variable
function M.make_weight(layer, name, dims, planned_as)
  planned_as = planned_as or name
  local options =
    { regularizer = layer[planned_as .. "_regularizer"], constraint = layer[planned_as .. "_constraint"] }
  local initializer = layer[planned_as .. "_initializer"]
  if class.is(initializer, "Initializer") then
    local given = initializer
    initializer = function(shape, dtype)
      return errors.at("'" .. planned_as .. "_initializer'", function() return given(shape, dtype) end)
    end
  end
  return layer:add_weight(name, dims, layer.dtype, initializer, options)
end

---Sets what follows the product of a dense or convolutional layer.
---@param layer any
---@param activation? cg.Callable|string
---@param use_bias? boolean
---@param initializer any
---@param regularizer? cg.Callable
---@param constraint? cg.Callable
function M.plan_output(layer, activation, use_bias, initializer, regularizer, constraint)
  layer.activation, layer.use_bias = M.activation(activation), use_bias ~= false
  M.plan_weight(layer, "bias", initializer == nil and "zeros" or initializer, regularizer, constraint)
end

---@param layer any
---@param product cg.Tensor
---@return cg.Tensor
function M.output(layer, product)
  local biased = layer.use_bias and linear.bias_add(product, layer.bias, layer._format) or product
  if not layer.activation then return biased end
  return layer.activation(biased)
end

---Whether the model is training: a boolean if that is known now, and otherwise a scalar Tensor.
---@param training any False if left out.
---@return boolean|cg.Tensor
function M.training(training)
  if not training or training == true or training == 0 or training == 1 then
    return training == true or training == 1
  end
  if not build.is_tensor(training) or training.dtype ~= dtypes.bool then
    errors.raise(
      "TypeError",
      "'training' must be true, false or a bool Tensor, not %s",
      build.is_tensor(training) and training or text.describe(training)
    )
  end
  local dims = training:_dims()
  return dims and #dims == 0 and build.tensor(training) or shapes.reshape(training, {}, "training")
end

return M
