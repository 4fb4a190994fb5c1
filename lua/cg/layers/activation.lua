-- An activation function as a layer of its own.
local Layer = require("cg.layers.layer")
local api = require("cg.core.api")
local class = require("cg.core.class")
local settings = require("cg.layers.settings")
local weights = require("cg.layers.weights")

---Applies a function, as is needed after batch normalization.
---@class cg.Activation: cg.Layer
---@field activation? cg.Callable
---@overload fun(...: any): cg.Activation
local Activation = class.new("Activation", Layer)

---@param activation cg.Callable|string A function, or a name such as "relu".
---@param name? string
function Activation:init(activation, name)
  Layer.init(self, nil, name)
  self.activation = settings.activation(activation)
end

---@param inputs cg.Tensor
---@return cg.Tensor
function Activation:call(inputs) return weights.output(self, inputs) end

return { Activation = api.publish(Activation) }
