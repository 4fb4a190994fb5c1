-- Checks and converts the arguments that the built-in layers share.
local activations = require("cg.nn.activations")
local api = require("cg.core.api")
local build = require("cg.core.build")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local initializers = require("cg.variables.initializers")
local shapes = require("cg.ops.shapes")
local softmax = require("cg.nn.softmax")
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
