-- A chain of layers that a description gave.
local Layer = require("cg.layers.layer")
local api = require("cg.core.api")
local class = require("cg.core.class")
local errors = require("cg.core.errors")

---What `from_config` gives: a layer that applies other layers in turn. Call it as `network(x, { training = ... })`.
---@class cg.Network: cg.Layer
---@field layers table<integer|string, cg.Layer> In order, and by name.
---@field outputs table<string, cg.Tensor> What each layer gave in the latest call, by name.
---@field _places string[] Where each layer was described, for messages.
---@field _is_named boolean
---@overload fun(...: any): cg.Network
local Network = class.new("Network", Layer)

---@param name? string Without one, it has no scope of its own.
function Network:init(name)
  Layer.init(self, nil, name or "network")
  self.layers, self.outputs, self._places, self._is_named = {}, {}, {}, name ~= nil
end

---@param layer cg.Layer
---@param place string
function Network:_append(layer, place)
  table.insert(self._places, place)
  self.layers[#self._places], self.layers[layer.name] = layer, layer
end

---@param body function
---@return any ...
function Network:_in_scope(body)
  if self._is_named or self._given_scope then return Layer._in_scope(self, body) end
  return body()
end

---@param inputs cg.Tensor
---@param training? boolean|cg.TensorLike For dropout and batch normalization; false if left out.
---@return cg.Tensor
function Network:call(inputs, training)
  self.outputs = {}
  for k, place in ipairs(self._places) do
    local layer = self.layers[k]
    inputs = errors.at(place, function()
      if class.is(layer, "Dense") and #inputs.shape > 3 then
        errors.raise(
          "ValueError",
          'its input has the shape %s; put a layer of the type "flatten" before it',
          inputs.shape
        )
      end
      return layer(
        inputs,
        (class.is(layer, "Dropout") or class.is(layer, "BatchNormalization")) and training or nil
      )
    end)
    self.outputs[layer.name] = inputs
  end
  return inputs
end

return api.publish(Network)
