-- The layer between convolutions and dense layers.
local Layer = require("cg.layers.layer")
local api = require("cg.core.api")
local calling = require("cg.layers.calling")
local class = require("cg.core.class")
local input_checks = require("cg.layers.input_checks")
local reduce = require("cg.ops.reduce")
local settings = require("cg.layers.settings")
local shapes = require("cg.ops.shapes")
local tensor_shape = require("cg.core.tensor_shape")

local M = {}

---Makes each example a vector: [batch, ...] becomes [batch, features].
---@class cg.Flatten: cg.Layer
---@field data_format string
---@overload fun(...: any): cg.Flatten
local Flatten = class.new("Flatten", Layer)

---@param data_format? string With "channels_first", the channels are moved last first, so both formats give one order.
---@param name? string
function Flatten:init(data_format, name)
  Layer.init(self, nil, name)
  self.data_format = settings.data_format(data_format)
end

---@param inputs cg.Tensor
---@return cg.Tensor
function Flatten:call(inputs)
  local dims = inputs:_dims()
  if self.data_format == "channels_first" then
    local order = { 0 }
    for axis = 2, #input_checks.input_dims(self, inputs.shape, "batch, channels, ...", 2) - 1 do
      order[axis] = axis
    end
    table.insert(order, 1)
    inputs = shapes.transpose(inputs, order)
  end
  local features = dims
    and tensor_shape.count({ unpack(input_checks.input_dims(self, inputs.shape, "batch, ...", 1), 2) })
  if features and features > 0 then return shapes.reshape(inputs, { -1, features }) end
  local sizes = shapes.shape(inputs)
  return shapes.reshape(inputs, { sizes[1], reduce.reduce_prod(sizes:slice("1:")) })
end

M.Flatten = api.publish(Flatten)
M.flatten = calling.function_form(
  "flatten",
  Flatten,
  function() return "inputs:cg.TensorLike name?:string data_format?:string" end
)

return M
