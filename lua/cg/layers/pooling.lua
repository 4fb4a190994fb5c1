-- Pooling layers.
local Layer = require("cg.layers.layer")
local api = require("cg.core.api")
local calling = require("cg.layers.calling")
local class = require("cg.core.class")
local input_checks = require("cg.layers.input_checks")
local pooling = require("cg.nn.pooling")
local settings = require("cg.layers.settings")

local M = {}

---@class cg.Pooling: cg.Layer
---@field pool_size integer[]
---@field strides integer[]
---@field padding string
---@field _spatial integer The number of spatial axes.
---@field _format string
---@field _pool function
local Pooling = class.new("Pooling", Layer)

---@param pool_size integer|integer[]
---@param strides integer|integer[]
---@param padding? string "valid" if left out, or "same".
---@param data_format? string "channels_last" if left out, or "channels_first".
---@param name? string
function Pooling:init(pool_size, strides, padding, data_format, name)
  Layer.init(self, nil, name)
  self.pool_size, self.strides =
    settings.sizes("pool_size", pool_size, self._spatial), settings.sizes("strides", strides, self._spatial)
  settings.set_window(self, padding, data_format)
end

---@param inputs cg.Tensor
---@return cg.Tensor
function Pooling:call(inputs)
  input_checks.image_dims(self, inputs.shape)
  return self._pool(inputs, self.pool_size, self.strides, self.padding:upper(), self._format)
end

---The largest value in each window of [batch, width, channels].
---@class cg.MaxPooling1D: cg.Pooling
---@overload fun(...: any): cg.MaxPooling1D
local MaxPooling1D = class.new("MaxPooling1D", Pooling)
MaxPooling1D.init, MaxPooling1D._spatial, MaxPooling1D._pool = Pooling.init, 1, pooling.max_pool1d

---The largest value in each window of [batch, height, width, channels].
---@class cg.MaxPooling2D: cg.Pooling
---@overload fun(...: any): cg.MaxPooling2D
local MaxPooling2D = class.new("MaxPooling2D", Pooling)
MaxPooling2D.init, MaxPooling2D._spatial, MaxPooling2D._pool = Pooling.init, 2, pooling.max_pool

---The mean in each window of [batch, width, channels].
---@class cg.AveragePooling1D: cg.Pooling
---@overload fun(...: any): cg.AveragePooling1D
local AveragePooling1D = class.new("AveragePooling1D", Pooling)
AveragePooling1D.init, AveragePooling1D._spatial, AveragePooling1D._pool = Pooling.init, 1, pooling.avg_pool1d

---The mean in each window of [batch, height, width, channels].
---@class cg.AveragePooling2D: cg.Pooling
---@overload fun(...: any): cg.AveragePooling2D
local AveragePooling2D = class.new("AveragePooling2D", Pooling)
AveragePooling2D.init, AveragePooling2D._spatial, AveragePooling2D._pool = Pooling.init, 2, pooling.avg_pool

api.publish(Pooling)

M.MaxPooling1D = api.publish(MaxPooling1D)
M.max_pooling1d = calling.function_form("max_pooling1d", MaxPooling1D)
M.MaxPooling2D = api.publish(MaxPooling2D)
M.max_pooling2d = calling.function_form("max_pooling2d", MaxPooling2D)
M.AveragePooling1D = api.publish(AveragePooling1D)
M.average_pooling1d = calling.function_form("average_pooling1d", AveragePooling1D)
M.AveragePooling2D = api.publish(AveragePooling2D)
M.average_pooling2d = calling.function_form("average_pooling2d", AveragePooling2D)

return M
