-- The layers of a Keras model, from its JSON. A model inside a model is a scope.
local None = require("cg.core.none")
local errors = require("cg.core.errors")
local native = require("cg.native")
local text = require("cg.core.text")
local values = require("cg.board.graphs.values")

local M = {}

local EMPTY = {}

---Any part of the JSON may have another type than Keras gives it.
---@param value any
---@return table
local function as_table(value) return type(value) == "table" and value ~= None and value or EMPTY end

---@param value any
---@return string?
local function as_string(value) return type(value) == "string" and value or nil end

---@param value any
---@return cg.ShownShape?
local function as_shape(value)
  if as_table(value)[1] == nil then return nil end
  local dims = {}
  for axis, size in ipairs(value) do
    if type(size) ~= "number" and size ~= None then return nil end
    dims[axis] = size == None and -1 or size
  end
  return dims
end

---@param value any
---@return string
local function setting_text(value)
  if value == None then return "None" end
  if type(value) ~= "table" then return tostring(value) end
  if value[1] ~= nil or not next(value) then return values.list(value, setting_text) end
  if value.class_name == "__tuple__" then return setting_text(value.items or value.config) end
  local class_name, words = as_string(value.class_name), {}
  local fields = class_name and as_table(value.config) or value
  for _, key in ipairs(text.sorted_keys(fields)) do
    words[#words + 1] = fields[key] ~= None and key .. "=" .. setting_text(fields[key]) or nil
  end
  return (class_name or "") .. "(" .. table.concat(words, ", ") .. ")"
end

---@class cg.KerasTensor
---@field layer string
---@field output integer
---@field shape? cg.ShownShape

---Finds the tensors in any nest. Keras 2 writes one as [layer, call, output, keyword arguments], and Keras 3 as an
---object with such a list and a shape.
---@param nest any
---@param found cg.KerasTensor[]
---@return cg.KerasTensor[] found
local function find_tensors(nest, found)
  nest = as_table(nest)
  local history = nest.keras_history and as_table(nest.keras_history) or nest
  if as_string(history[1]) and type(history[2]) == "number" and type(history[3]) == "number" then
    local output = history[3] >= 0 and history[3] < 1000 and math.floor(history[3]) or 0
    found[#found + 1] = history[1] ~= "_CONSTANT_VALUE"
        and { layer = history[1], output = output, shape = as_shape(nest.shape) }
      or nil
    return find_tensors(history[4], found)
  end
  for _, item in ipairs(nest) do
    find_tensors(item, found)
  end
  for _, key in ipairs(text.sorted_keys(nest)) do
    find_tensors(nest[key], found)
  end
  return found
end

---@param layer table
---@return table[]? layers If it is a model.
local function layers_of(layer)
  local config = as_table(layer.config)
  if layer.class_name == "Sequential" and config[1] then return config end -- before Keras 2.2.3
  return type(as_table(config.layers)[1]) == "table" and config.layers or nil
end

---@param nodes cg.ShownNode[]
---@param input cg.ShownInput
---@param shape? cg.ShownShape
local function note_shape(nodes, input, shape)
  if not (shape and input.node) then return end
  local shapes = nodes[input.node + 1].shapes
  for k = #shapes + 1, input.output do
    shapes[k] = false
  end
  shapes[input.output + 1] = shape
end

---@param nodes cg.ShownNode[]
---@param layer table
---@param name string
---@return cg.KerasPart
local function add_layer(nodes, layer, name)
  local config, attributes = as_table(layer.config), {}
  for _, key in ipairs(text.sorted_keys(config)) do
    attributes[#attributes + 1] = key ~= "name" and { key, values.shorten(setting_text(config[key])) } or nil
  end
  local op = as_string(layer.class_name) or "Layer"
  local shape = op == "InputLayer" and as_shape(config.batch_shape or config.batch_input_shape) or nil
  table.insert(nodes, { name = name, op = op, inputs = {}, shapes = { shape }, attributes = attributes })
  return { entries = { nodes[#nodes] }, exits = { { node = #nodes - 1, output = 0 } }, is_layer = true }
end

---A layer or a model, as its neighbours see it.
---@class cg.KerasPart
---@field entries cg.ShownNode[] Where its inputs go.
---@field exits { node: integer?, output: integer }[]
---@field is_layer? boolean

---@param part? cg.KerasPart
---@param tensor cg.KerasTensor
---@return cg.ShownInput
local function input_from(part, tensor)
  local exit = part and part.exits[part.is_layer and 1 or tensor.output + 1]
  if not (part and exit and exit.node) then return { missing = tensor.layer, output = 0, kind = "data" } end
  return { node = exit.node, output = part.is_layer and tensor.output or exit.output, kind = "data" }
end

---@param nodes cg.ShownNode[]
---@param model table
---@param scope string
---@return cg.KerasPart
local function add_model(nodes, model, scope)
  local layers, parts, names, by_name = assert(layers_of(model)), {}, {}, {}
  for k in ipairs(layers) do
    local layer = as_table(layers[k])
    names[k] = as_string(layer.name) or as_string(as_table(layer.config).name) or "layer_" .. k
    parts[k] = layers_of(layer) and add_model(nodes, layer, scope .. names[k] .. "/")
      or add_layer(nodes, layer, scope .. names[k])
    by_name[names[k]] = parts[k]
  end

  local config = as_table(model.config)
  local is_sequence = config.output_layers == nil
  for k, part in ipairs(parts) do
    local layer = as_table(layers[k])
    local tensors = find_tensors(layer.inbound_nodes, {})
    if is_sequence and k > 1 then
      tensors =
        { { layer = names[k - 1], output = 0, shape = as_shape(as_table(layer.build_config).input_shape) } }
    end
    for at, tensor in ipairs(part.entries[1] and tensors or EMPTY) do
      local input = input_from(is_sequence and parts[k - 1] or by_name[tensor.layer], tensor)
      note_shape(nodes, input, tensor.shape)
      table.insert(part.entries[(at - 1) % #part.entries + 1].inputs, input) -- a shared model has several calls
    end
  end
  if is_sequence then return { entries = parts[1].entries, exits = parts[#parts].exits } end

  local whole = { entries = {}, exits = {} }
  for _, tensor in ipairs(find_tensors(config.input_layers, {})) do
    whole.entries[#whole.entries + 1] = by_name[tensor.layer] and by_name[tensor.layer].entries[1]
  end
  for k, tensor in ipairs(find_tensors(config.output_layers, {})) do
    whole.exits[k] = input_from(by_name[tensor.layer], tensor)
  end
  return whole
end

---@param json string
---@return cg.ShownNode[]
function M.nodes(json)
  local model, problem = native.parse_json(json, None)
  if not model then -- Python writes numbers that JSON lacks
    local quoted =
      json:gsub("([:,%[] ?)(%-?Infinity)%f[,%]}]", '%1"%2"'):gsub("([:,%[] ?)NaN%f[,%]}]", '%1"NaN"')
    model = native.parse_json(quoted, None)
  end
  if not model then errors.raise("ValueError", "the Keras model is not valid JSON: %s", problem) end
  if not layers_of(model) then errors.raise("ValueError", "the Keras model lists no layers") end
  local nodes = {}
  add_model(nodes, model, "")
  return nodes
end

return M
