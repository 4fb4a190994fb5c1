-- The dropout layer.
local Layer = require("cg.layers.layer")
local api = require("cg.core.api")
local build = require("cg.core.build")
local calling = require("cg.layers.calling")
local class = require("cg.core.class")
local cond = require("cg.control.cond")
local dropout = require("cg.nn.dropout")
local errors = require("cg.core.errors")
local settings = require("cg.layers.settings")
local shapes = require("cg.ops.shapes")
local text = require("cg.core.text")

local M = {}

---`cg.nn.dropout` when called with `training`, and otherwise nothing. The function form takes `training` too.
---@class cg.Dropout: cg.Layer
---@field rate cg.TensorLike
---@field noise_shape? cg.TensorLike
---@field seed? integer
---@overload fun(...: any): cg.Dropout
local Dropout = class.new("Dropout", Layer)

---@param rate? cg.TensorLike The share that is dropped; 0.5 if left out.
---@param noise_shape? cg.TensorLike The shape of the random mask.
---@param seed? integer
---@param name? string
function Dropout:init(rate, noise_shape, seed, name)
  Layer.init(self, nil, name)
  if
    rate ~= nil
    and not build.is_tensor(rate)
    and not (type(rate) == "number" and rate >= 0 and rate < 1)
  then
    errors.raise(
      "ValueError",
      "'rate' is the share that is dropped, from 0 to below 1, not %s",
      text.describe(rate)
    )
  end
  self.rate, self.noise_shape, self.seed = rate or 0.5, noise_shape, seed
end

---@param inputs cg.Tensor
---@param training? boolean|cg.TensorLike False if left out.
---@return cg.Tensor
function Dropout:call(inputs, training)
  local function dropped() return dropout.dropout(inputs, nil, self.noise_shape, self.seed, nil, self.rate) end
  local function kept() return shapes.identity(inputs) end
  training = settings.training(training)
  if type(training) == "boolean" then return training and dropped() or kept() end
  local outputs = cond.cond(training, dropped, kept)
  outputs._dropped_from = inputs
  return outputs
end

M.Dropout = api.publish(Dropout)
M.dropout = calling.function_form(
  "dropout",
  Dropout,
  function(annotation) return (annotation:gsub(" name%?", " training?:boolean|cg.TensorLike%0")) end
)

return M
