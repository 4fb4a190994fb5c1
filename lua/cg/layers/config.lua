-- Networks that a JSON file or a Lua table describes.
local Network = require("cg.layers.network")
local None = require("cg.core.none")
local api = require("cg.core.api")
local build = require("cg.core.build")
local class = require("cg.core.class")
local convolution = require("cg.layers.convolution")
local errors = require("cg.core.errors")
local json = require("cg.core.json")
local pooling = require("cg.layers.pooling")
local regularizers = require("cg.variables.regularizers")
local settings = require("cg.layers.settings")
local text = require("cg.core.text")

local M = {}

---Each class, with its type's name and other spellings.
---@type { [1]: any, [2]: string }[]
local TYPES = {
  { require("cg.layers.activation").Activation, "activation" },
  { pooling.AveragePooling1D, "average_pooling1d avg_pool1d" },
  { pooling.AveragePooling2D, "average_pooling2d average_pooling average_pool avg_pool avg_pool2d" },
  { require("cg.layers.batch_normalization").BatchNormalization, "batch_normalization batch_norm" },
  { convolution.Conv1D, "conv1d" },
  { convolution.Conv2D, "conv2d conv convolution convolution2d" },
  { convolution.Conv2DTranspose, "conv2d_transpose" },
  { require("cg.layers.dense").Dense, "dense fully_connected fc" },
  { require("cg.layers.dropout").Dropout, "dropout" },
  { require("cg.layers.flatten").Flatten, "flatten" },
  { pooling.MaxPooling1D, "max_pooling1d max_pool1d" },
  { pooling.MaxPooling2D, "max_pooling2d max_pooling max_pool max_pool2d" },
  { convolution.SeparableConv2D, "separable_conv2d" },
}

---@param name string
---@return string
local function bare(name) return (name:lower():gsub("[%s_-]", "")) end

---@param type_name any
---@return any class
---@return string name Its usual one.
local function class_of(type_name)
  if type(type_name) ~= "string" then
    errors.raise("ValueError", "'type' must be a name such as \"dense\", not %s", text.describe(type_name))
  end
  local names = {}
  for k, entry in ipairs(TYPES) do
    names[k] = entry[2]:match("%S+")
    for spelling in entry[2]:gmatch("%S+") do
      if bare(spelling) == bare(type_name) then return entry[1], names[k] end
    end
  end
  local message = "'type' cannot be \"%s\"%s The types: %s"
  error(
    errors.new(
      "ValueError",
      message:format(type_name, text.suggestion(type_name, names):gsub("^$", "."), table.concat(names, ", "))
    ),
    0
  )
end

---@param map table
---@param left_out string
---@return table<string, any> options Without the nulls.
local function options_of(map, left_out)
  local options = {}
  for key, value in pairs(map) do
    if type(key) ~= "string" or not key:find("^[%a_][%w_]*$") then
      errors.raise("ValueError", "there is no key '%s'", key)
    end
    if key ~= left_out and value ~= None then options[key] = value end
  end
  return options
end

---@param value any
---@return any
local function initializer_from(value)
  if type(value) == "number" then return settings.initializer("", "constant")(value) end
  if not build.is_list(value) then return value end
  if type(value.type) ~= "string" then
    errors.raise(
      "ValueError",
      'write a number, a name, or a table such as {"type": "truncated_normal", "stddev": 0.1}'
    )
  end
  return settings.initializer("type", value.type)(options_of(value, "type"))
end

---@param value any
---@return cg.Callable
local function regularizer_from(value)
  if class.is_callable(value) then return value end
  if not build.is_list(value) or next(value) == nil then
    errors.raise("ValueError", 'write a table such as {"l2": 0.001}')
  end
  for key in pairs(value) do
    api.one_of("its key", key, { "l1", "l2" })
  end
  if value.l1 and value.l2 then return regularizers.l1_l2_regularizer(value.l1, value.l2) end
  return value.l1 ~= nil and regularizers.l1_regularizer(value.l1) or regularizers.l2_regularizer(value.l2)
end

---@param description any
---@param uses table<string, integer> How many unnamed layers of each type came before.
---@return cg.Layer
local function layer_from(description, uses)
  if not build.is_list(description) or description[1] ~= nil then
    errors.raise(
      "ValueError",
      'a layer is a table such as {"type": "dense", "units": 10}, not %s',
      build.is_list(description) and "a list" or text.describe(description)
    )
  end
  if description.type == nil then
    errors.raise(
      "ValueError",
      "the key 'type' is missing; it has: %s",
      table.concat(text.sorted_keys(description), ", "):gsub("^$", "none")
    )
  end
  if description.name == "" then errors.raise("ValueError", "'name' is empty") end
  local layer_class, type_name = class_of(description.type)
  local options = options_of(description, "type")
  for key, value in pairs(options) do
    local convert = key:find("_initializer$") and initializer_from
      or key:find("_regularizer$") and regularizer_from
    if convert then options[key] = errors.at("'" .. key .. "'", function() return convert(value) end) end
  end
  if type_name:find("pooling") and options.strides == nil then options.strides = options.pool_size end
  if options.name == nil then
    options.name = type_name .. (uses[type_name] and "_" .. uses[type_name] or "")
    uses[type_name] = (uses[type_name] or 0) + 1
  end
  return layer_class(options)
end

---@param description table
---@return any[] layers
---@return string? name
local function parts_of(description)
  if description[1] ~= nil and description.layers == nil and description.name == nil then
    description = { layers = description }
  end
  for key in pairs(description) do
    if key ~= "layers" and key ~= "name" then
      errors.raise("ValueError", "there is no key '%s' at the top, only 'layers' and 'name'", key)
    end
  end
  local layers, name = description.layers, description.name ~= None and description.name or nil
  if not build.is_list(layers) or layers[1] == nil then
    errors.raise("ValueError", "'layers' must be a list with at least one layer")
  end
  for key in pairs(layers) do
    if type(key) ~= "number" then
      errors.raise("ValueError", "'layers' must be a list, but has the key '%s'", key)
    end
  end
  return layers, name
end

---The network that a JSON file or a table describes: a list of layers, or a table with `layers` and perhaps a `name`
---for a scope around them. Each layer has a `type`, and the arguments of that class by name. docs/layers.md has the
---details.
---
---    local network = cg.layers.from_config({
---      { type = "dense", name = "hidden", units = 64, activation = "relu" },
---      { type = "dropout", rate = 0.25 },
---      { type = "dense", name = "logits", units = 10 },
---    })
---    local logits = network(cg.placeholder(cg.float32, { cg.None, 784 }), { training = true })
---    print(logits.name, network.layers.hidden.kernel.shape) --> logits/BiasAdd:0  (784, 64)
---@param path_or_table table<any, any>|string
---@return cg.Network
function M.from_config(path_or_table)
  local is_file = type(path_or_table) == "string"
  local source = is_file and "'" .. path_or_table .. "'" or "the network's table"
  local description, layers = is_file and json.read(path_or_table --[[@as string]]) or path_or_table, {}
  local network = errors.at(source, function()
    local name
    layers, name = parts_of(description --[[@as table]])
    return Network({ name = name })
  end)
  local uses = {}
  for k = 1, table.maxn(layers) do
    local name = type(layers[k]) == "table" and layers[k].name
    local place = ("%s, layer %d%s"):format(source, k, type(name) == "string" and " ('" .. name .. "')" or "")
    errors.at(place, function()
      local layer = layer_from(layers[k], uses)
      if network.layers[layer.name] then
        errors.raise("ValueError", "'name': an earlier layer is called '%s' too", layer.name)
      end
      network:_append(layer, place)
    end)
  end
  return network
end

return M
