-- The fully connected layer.
local Layer = require("cg.layers.layer")
local api = require("cg.core.api")
local calling = require("cg.layers.calling")
local class = require("cg.core.class")
local input_checks = require("cg.layers.input_checks")
local matmul = require("cg.ops.matmul")
local settings = require("cg.layers.settings")
local tensordot = require("cg.ops.tensordot")
local weights = require("cg.layers.weights")

local M = {}

---activation(matmul(inputs, kernel) + bias), along the last axis.
---
---    local x = cg.placeholder(cg.float32, { cg.None, 784 })
---    local h = cg.layers.dense(x, 128, { activation = cg.nn.relu, name = "hidden" })
---    print(h.shape, cg.trainable_variables()[1].name) --> (?, 128)  hidden/kernel:0
---@class cg.Dense: cg.Layer
---@field units integer
---@field kernel cg.Variable [inputs, units]
---@field bias? cg.Variable
---@field use_bias boolean
---@overload fun(...: any): cg.Dense
local Dense = class.new("Dense", Layer)

---@param units integer
---@param activation? cg.Callable|string A function, or a name such as "relu". None if left out.
---@param use_bias? boolean True if left out.
---@param kernel_initializer? any An initializer or its name; the scope's if left out, or else Glorot uniform.
---@param bias_initializer? any Zeros if left out.
---@param kernel_regularizer? cg.Callable
---@param bias_regularizer? cg.Callable
---@param activity_regularizer? cg.Callable
---@param kernel_constraint? cg.Callable
---@param bias_constraint? cg.Callable
---@param trainable? boolean
---@param name? string
---@param dtype? cg.DType
function Dense:init(
  units,
  activation,
  use_bias,
  kernel_initializer,
  bias_initializer,
  kernel_regularizer,
  bias_regularizer,
  activity_regularizer,
  kernel_constraint,
  bias_constraint,
  trainable,
  name,
  dtype
)
  Layer.init(self, trainable, name, dtype, activity_regularizer)
  weights.plan_weight(self, "kernel", kernel_initializer, kernel_regularizer, kernel_constraint)
  weights.plan_output(self, activation, use_bias, bias_initializer, bias_regularizer, bias_constraint)
  self.units = settings.count("units", units)
end

---@param input_shape any
function Dense:build(input_shape)
  input_shape = input_checks.as_shape(input_shape)
  local rank = #input_checks.input_dims(self, input_shape, "batch, ..., features", 2)
  self.kernel =
    weights.make_weight(self, "kernel", { input_checks.known_size(self, input_shape, rank), self.units })
  self.bias = self.use_bias and weights.make_weight(self, "bias", { self.units }) or nil
  self.built = true
end

---@param inputs cg.Tensor
---@return cg.Tensor
function Dense:call(inputs)
  local rank = #input_checks.input_dims(self, inputs.shape, "batch, ..., features", 2)
  input_checks.check_fit(self, inputs, rank, self.kernel.shape[1])
  return weights.output(
    self,
    rank == 2 and matmul.matmul(inputs, self.kernel) or tensordot.tensordot(inputs, self.kernel, 1)
  )
end

M.Dense = api.publish(Dense)
M.dense = calling.function_form("dense", Dense)

return M
