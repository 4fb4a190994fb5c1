-- Convolutional layers.
local Layer = require("cg.layers.layer")
local api = require("cg.core.api")
local calling = require("cg.layers.calling")
local class = require("cg.core.class")
local convolution = require("cg.nn.convolution")
local input_checks = require("cg.layers.input_checks")
local pad = require("cg.ops.pad")
local settings = require("cg.layers.settings")
local shapes = require("cg.ops.shapes")
local weights = require("cg.layers.weights")

local M = {}

---@class cg.Conv: cg.Layer
---@field filters integer
---@field kernel_size integer[]
---@field strides integer[]
---@field dilation_rate integer[]
---@field padding string
---@field data_format string
---@field kernel cg.Variable
---@field bias? cg.Variable
---@field use_bias boolean
---@field _spatial integer The number of spatial axes.
---@field _format string
---@field _channels integer Of its input.
---@field _convolve fun(self: cg.Conv, inputs: cg.Tensor): cg.Tensor
local Conv = class.new("Conv", Layer)
Conv._spatial = 2

---@param filters integer
---@param kernel_size integer|integer[]
---@param strides? integer|integer[]
---@param padding? string
---@param data_format? string
---@param dilation_rate? integer|integer[]
function Conv:_set_window(filters, kernel_size, strides, padding, data_format, dilation_rate)
  self.filters, self.kernel_size =
    settings.count("filters", filters), settings.sizes("kernel_size", kernel_size, self._spatial)
  self.strides, self.dilation_rate =
    settings.sizes("strides", strides, self._spatial),
    settings.sizes("dilation_rate", dilation_rate, self._spatial)
  settings.set_window(self, padding, data_format, self._spatial == 1)
end

---@param filters integer The number of channels that come out.
---@param kernel_size integer|integer[]
---@param strides? integer|integer[] 1 if left out.
---@param padding? string "valid" if left out, or "same".
---@param data_format? string "channels_last" if left out, or "channels_first".
---@param dilation_rate? integer|integer[] 1 if left out.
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
function Conv:init(
  filters,
  kernel_size,
  strides,
  padding,
  data_format,
  dilation_rate,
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
  self:_set_window(filters, kernel_size, strides, padding, data_format, dilation_rate)
end

---@param inward integer
---@param outward integer
---@return integer[]
function Conv:_kernel_dims(inward, outward)
  return table.move({ inward, outward }, 1, 2, self._spatial + 1, { unpack(self.kernel_size) })
end

function Conv:_make_kernels()
  self.kernel = weights.make_weight(self, "kernel", self:_kernel_dims(self._channels, self.filters))
end

---@param input_shape any
function Conv:build(input_shape)
  input_shape = input_checks.as_shape(input_shape)
  self._channels =
    input_checks.known_size(self, input_shape, select(2, input_checks.image_dims(self, input_shape)))
  self:_make_kernels()
  self.bias = self.use_bias and weights.make_weight(self, "bias", { self.filters }) or nil
  self.built = true
end

---@param inputs cg.Tensor
---@return cg.Tensor
function Conv:call(inputs)
  input_checks.check_fit(self, inputs, select(2, input_checks.image_dims(self, inputs.shape)), self._channels)
  return weights.output(self, self:_convolve(inputs))
end

---A convolution of [batch, width, channels]. Its padding may also be "causal", so that no output sees later inputs.
---@class cg.Conv1D: cg.Conv
---@overload fun(...: any): cg.Conv1D
local Conv1D = class.new("Conv1D", Conv)

Conv1D._spatial = 1

---@param inputs cg.Tensor
---@return cg.Tensor
function Conv1D:_convolve(inputs)
  local padding = self.padding:upper()
  if padding == "CAUSAL" then
    local amounts = { { 0, 0 }, { 0, 0 } }
    table.insert(
      amounts,
      self._format == "NWC" and 2 or 3,
      { self.dilation_rate[1] * (self.kernel_size[1] - 1), 0 }
    )
    inputs, padding = pad.pad(inputs, amounts), "VALID"
  end
  return convolution.conv1d(
    inputs,
    self.kernel,
    self.strides,
    padding,
    nil,
    self._format,
    nil,
    nil,
    self.dilation_rate
  )
end

---A convolution of [batch, height, width, channels], with a `kernel` of [height, width, channels, filters].
---
---    local images = cg.placeholder(cg.float32, { cg.None, 28, 28, 1 })
---    print(cg.layers.conv2d(images, 32, 5, { activation = cg.nn.relu }).shape) --> (?, 24, 24, 32)
---@class cg.Conv2D: cg.Conv
---@overload fun(...: any): cg.Conv2D
local Conv2D = class.new("Conv2D", Conv)

---@param inputs cg.Tensor
---@return cg.Tensor
function Conv2D:_convolve(inputs)
  return convolution.conv2d(
    inputs,
    self.kernel,
    self.strides,
    self.padding:upper(),
    nil,
    self._format,
    self.dilation_rate
  )
end

---The transpose of a convolution, which enlarges images by its strides. Its `kernel` is [height, width, filters,
---channels].
---@class cg.Conv2DTranspose: cg.Conv
---@overload fun(...: any): cg.Conv2DTranspose
local Conv2DTranspose = class.new("Conv2DTranspose", Conv)

---@param filters integer The number of channels that come out.
---@param kernel_size integer|integer[]
---@param strides? integer|integer[] 1 if left out.
---@param padding? string "valid" if left out, or "same".
---@param data_format? string "channels_last" if left out, or "channels_first".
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
function Conv2DTranspose:init(
  filters,
  kernel_size,
  strides,
  padding,
  data_format,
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
  self:_set_window(filters, kernel_size, strides, padding, data_format, 1)
end

function Conv2DTranspose:_make_kernels()
  self.kernel = weights.make_weight(self, "kernel", self:_kernel_dims(self.filters, self._channels))
end

---@param inputs cg.Tensor
---@return cg.Tensor
function Conv2DTranspose:_convolve(inputs)
  local dims, channels_at = input_checks.image_dims(self, inputs.shape)
  local function size(position)
    return dims[position] >= 0 and dims[position] or shapes.shape(inputs)[position]
  end
  local sizes = { size(1) }
  for axis, stride in ipairs(self.strides) do
    local overhang = self.padding == "valid" and math.max(self.kernel_size[axis] - stride, 0) or 0
    sizes[axis + 1] = size(axis + (channels_at == 2 and 2 or 1)) * stride + overhang
  end
  table.insert(sizes, channels_at, self.filters)
  return convolution.conv2d_transpose(
    inputs,
    self.kernel,
    sizes,
    self.strides,
    self.padding:upper(),
    self._format
  )
end

---A convolution of each channel on its own, and then a 1 x 1 convolution that mixes the channels.
---@class cg.SeparableConv2D: cg.Conv
---@field depth_multiplier integer
---@field depthwise_kernel cg.Variable
---@field pointwise_kernel cg.Variable
---@overload fun(...: any): cg.SeparableConv2D
local SeparableConv2D = class.new("SeparableConv2D", Conv)

---@param filters integer The number of channels that come out.
---@param kernel_size integer|integer[]
---@param strides? integer|integer[] 1 if left out.
---@param padding? string "valid" if left out, or "same".
---@param data_format? string "channels_last" if left out, or "channels_first".
---@param dilation_rate? integer|integer[] 1 if left out.
---@param depth_multiplier? integer The filters for each channel in the first step; 1 if left out.
---@param activation? cg.Callable|string A function, or a name such as "relu". None if left out.
---@param use_bias? boolean True if left out.
---@param depthwise_initializer? any An initializer or its name; the scope's if left out, or else Glorot uniform.
---@param pointwise_initializer? any An initializer or its name; the scope's if left out, or else Glorot uniform.
---@param bias_initializer? any Zeros if left out.
---@param depthwise_regularizer? cg.Callable
---@param pointwise_regularizer? cg.Callable
---@param bias_regularizer? cg.Callable
---@param activity_regularizer? cg.Callable
---@param depthwise_constraint? cg.Callable
---@param pointwise_constraint? cg.Callable
---@param bias_constraint? cg.Callable
---@param trainable? boolean
---@param name? string
---@param dtype? cg.DType
function SeparableConv2D:init(
  filters,
  kernel_size,
  strides,
  padding,
  data_format,
  dilation_rate,
  depth_multiplier,
  activation,
  use_bias,
  depthwise_initializer,
  pointwise_initializer,
  bias_initializer,
  depthwise_regularizer,
  pointwise_regularizer,
  bias_regularizer,
  activity_regularizer,
  depthwise_constraint,
  pointwise_constraint,
  bias_constraint,
  trainable,
  name,
  dtype
)
  Layer.init(self, trainable, name, dtype, activity_regularizer)
  weights.plan_weight(self, "depthwise", depthwise_initializer, depthwise_regularizer, depthwise_constraint)
  weights.plan_weight(self, "pointwise", pointwise_initializer, pointwise_regularizer, pointwise_constraint)
  weights.plan_output(self, activation, use_bias, bias_initializer, bias_regularizer, bias_constraint)
  self:_set_window(filters, kernel_size, strides, padding, data_format, dilation_rate)
  self.depth_multiplier = settings.count("depth_multiplier", depth_multiplier or 1)
end

function SeparableConv2D:_make_kernels()
  self.depthwise_kernel = weights.make_weight(
    self,
    "depthwise_kernel",
    self:_kernel_dims(self._channels, self.depth_multiplier),
    "depthwise"
  )
  self.pointwise_kernel = weights.make_weight(
    self,
    "pointwise_kernel",
    { 1, 1, self._channels * self.depth_multiplier, self.filters },
    "pointwise"
  )
end

---@param inputs cg.Tensor
---@return cg.Tensor
function SeparableConv2D:_convolve(inputs)
  return convolution.separable_conv2d(
    inputs,
    self.depthwise_kernel,
    self.pointwise_kernel,
    self.strides,
    self.padding:upper(),
    self.dilation_rate,
    nil,
    self._format
  )
end

Conv1D.init, Conv2D.init = Conv.init, Conv.init -- so that messages name these classes
api.publish(Conv)

M.Conv1D = api.publish(Conv1D)
M.conv1d = calling.function_form("conv1d", Conv1D)
M.Conv2D = api.publish(Conv2D)
M.conv2d = calling.function_form("conv2d", Conv2D)
M.Conv2DTranspose = api.publish(Conv2DTranspose)
M.conv2d_transpose = calling.function_form("conv2d_transpose", Conv2DTranspose)
M.SeparableConv2D = api.publish(SeparableConv2D)
M.separable_conv2d = calling.function_form("separable_conv2d", SeparableConv2D)

return M
