-- Convolution, its transpose, and depthwise convolution.
local api = require("cg.core.api")
local build = require("cg.core.build")
local derivative = require("cg.ops.derivative")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local shapes = require("cg.ops.shapes")
local window = require("cg.nn.window")

local M = {}

-- A convolution is linear in both operands, so the derivatives of each of its three ops are the other two.
for _, forward in ipairs({ "Conv2D", "DepthwiseConv2dNative" }) do
  local function outputs(op, images, filter) return build.op(forward, { images, filter }, op:_attrs()) end
  local function to_images(op, images, filter, grad)
    return build.op(forward .. "BackpropInput", { derivative.shape(images), filter, grad }, op:_attrs())
  end
  local function to_filter(op, images, filter, grad)
    return build.op(forward .. "BackpropFilter", { images, derivative.shape(filter), grad }, op:_attrs())
  end
  derivative.by_input(
    forward,
    function(grad, op) return to_images(op, op.inputs[1], op.inputs[2], grad) end,
    function(grad, op) return to_filter(op, op.inputs[1], op.inputs[2], grad) end
  )
  derivative.by_input(
    forward .. "BackpropInput",
    false,
    function(grad, op) return to_filter(op, grad, op.inputs[2], op.inputs[3]) end,
    function(grad, op) return outputs(op, grad, op.inputs[2]) end
  )
  derivative.by_input(
    forward .. "BackpropFilter",
    function(grad, op) return to_images(op, op.inputs[1], grad, op.inputs[3]) end,
    false,
    function(grad, op) return outputs(op, op.inputs[1], grad) end
  )
end

---@param layout cg.Layout
---@param strides? cg.WindowSizes
---@param padding? string|integer[][]
---@param dilations? cg.WindowSizes
---@return table<string, any>
local function attributes(layout, strides, padding, dilations)
  local attrs = {
    strides = window.sizes(layout, "strides", strides),
    dilations = window.sizes(layout, "dilations", dilations),
  }
  attrs.padding, attrs.explicit_paddings = window.padding(layout, window.required("padding", padding))
  return attrs
end

---Slides each filter over a batch of images, without flipping it, and sums over the input channels.
---"SAME" pads with zeros to give ceil(size / stride) positions along an axis; "VALID" does not pad.
---
---    local image = cg.reshape(cg.constant({ 1, 2, 3, 4, 5, 6 }), { 1, 2, 3, 1 })
---    local sums = cg.nn.conv2d(image, cg.ones({ 2, 2, 1, 1 }), 1, "VALID")
---    print(sums.shape) --> (1, 1, 2, 1)
---    print(cg.Session():run(sums)[1][1][2][1]) --> 16
---@param input cg.TensorLike [batch, height, width, in_channels]
---@param filter? cg.TensorLike [height, width, in_channels, out_channels]
---@param strides? integer|integer[] One number, or one for each spatial axis, or for each axis; 1 if left out.
---@param padding? string|integer[][] "SAME", "VALID", or { before, after } for each axis.
---@param use_cudnn_on_gpu? boolean Has no effect: there is no GPU.
---@param data_format? string "NHWC", or "NCHW" for channels first, which is slower.
---@param dilations? integer|integer[] The distance between a filter's cells, in the form of `strides`.
---@param name? string
---@param filters? cg.TensorLike Another name for `filter`.
---@return cg.Tensor
function M.conv2d(input, filter, strides, padding, use_cudnn_on_gpu, data_format, dilations, name, filters)
  filter = window.required("filters", filters, "filter", filter)
  local layout = window.layout(data_format, 2)
  local attrs = attributes(layout, strides, padding, dilations)
  return window.apply(
    layout,
    name or "Conv2D",
    { input, filter },
    function(images, node_name) return build.op("Conv2D", { images, filter }, attrs, node_name) end
  )
end

---`conv2d` along one axis, as for sequences.
---
---    local steps = cg.nn.conv1d({ { { 1 }, { 4 }, { 9 } } }, { { { -1 } }, { { 1 } } }, 1, "VALID")
---    print(cg.Session():run(steps)[1][2][1]) --> 5
---@param value? cg.TensorLike [batch, width, in_channels]
---@param filters? cg.TensorLike [width, in_channels, out_channels]
---@param stride? integer|integer[] 1 if left out.
---@param padding? string|integer[][] "SAME", "VALID", or { before, after } for each axis.
---@param use_cudnn_on_gpu? boolean Has no effect: there is no GPU.
---@param data_format? string "NWC", or "NCW" for channels first.
---@param name? string
---@param input? cg.TensorLike Another name for `value`.
---@param dilations? integer|integer[]
---@return cg.Tensor
function M.conv1d(value, filters, stride, padding, use_cudnn_on_gpu, data_format, name, input, dilations)
  value, filters = window.required("input", input, "value", value), window.required("filters", filters)
  local layout = window.layout(data_format, 1)
  local attrs = attributes(layout, stride, padding, dilations)
  return window.apply(layout, name or "conv1d", { value, filters }, function(images, node_name)
    local filter = build.tensor(filters, images.dtype, "filters")
    window.check_axes(filter, "filters", { "width", "in_channels", "out_channels" })
    return build.op("Conv2D", { images, shapes.expand_dims(filter, 0) }, attrs, node_name)
  end)
end

---`conv2d` with `rate - 1` holes between the filter's cells, which widens its view at no cost.
---@param value cg.TensorLike [batch, height, width, in_channels]
---@param filters cg.TensorLike [height, width, in_channels, out_channels]
---@param rate integer
---@param padding string "SAME" or "VALID".
---@param name? string
---@return cg.Tensor
function M.atrous_conv2d(value, filters, rate, padding, name)
  return M.conv2d(value, filters, 1, padding, nil, nil, rate, name or "convolution")
end

---The four sizes of images in the layout, as those of NHWC.
---@param layout cg.Layout
---@param sizes cg.TensorLike
---@return cg.TensorLike
local function nhwc_sizes(layout, sizes)
  sizes = build.sizes(sizes)
  if not layout.channels_first then return sizes end
  local four = shapes.reshape(build.tensor(sizes, dtypes.int32), { 4 })
  return { four:slice(0), four:slice(2), four:slice(3), four:slice(1) }
end

---The gradient of `conv2d` with respect to its input, from `out_backprop`, that of its result. The other
---parameters are those of `conv2d`.
---@param input_sizes cg.TensorLike The shape of the input.
---@param filter? cg.TensorLike
---@param out_backprop? cg.TensorLike
---@param strides? integer|integer[]
---@param padding? string|integer[][]
---@param use_cudnn_on_gpu? boolean Has no effect: there is no GPU.
---@param data_format? string
---@param dilations? integer|integer[]
---@param name? string
---@param filters? cg.TensorLike Another name for `filter`.
---@return cg.Tensor
function M.conv2d_backprop_input(
  input_sizes,
  filter,
  out_backprop,
  strides,
  padding,
  use_cudnn_on_gpu,
  data_format,
  dilations,
  name,
  filters
)
  filter = window.required("filters", filters, "filter", filter)
  local layout = window.layout(data_format, 2)
  local attrs = attributes(layout, strides, padding, dilations)
  local values = { window.required("out_backprop", out_backprop), filter }
  return window.apply(
    layout,
    name or "Conv2DBackpropInput",
    values,
    function(grad, node_name)
      return build.op(
        "Conv2DBackpropInput",
        { nhwc_sizes(layout, input_sizes), filter, grad },
        attrs,
        node_name
      )
    end
  )
end

---The gradient of `conv2d` with respect to its filter, from `out_backprop`, that of its result. The other
---parameters are those of `conv2d`.
---@param input cg.TensorLike
---@param filter_sizes cg.TensorLike The shape of the filter.
---@param out_backprop cg.TensorLike
---@param strides integer|integer[]
---@param padding string|integer[][]
---@param use_cudnn_on_gpu? boolean Has no effect: there is no GPU.
---@param data_format? string
---@param dilations? integer|integer[]
---@param name? string
---@return cg.Tensor
function M.conv2d_backprop_filter(
  input,
  filter_sizes,
  out_backprop,
  strides,
  padding,
  use_cudnn_on_gpu,
  data_format,
  dilations,
  name
)
  local layout = window.layout(data_format, 2)
  local attrs = attributes(layout, strides, padding, dilations)
  local values = { input, out_backprop }
  return build.scope(name or "Conv2DBackpropFilter", values, function(scope)
    local dtype = build.dtype_of(values)
    local images = window.to_nhwc(layout, build.tensor(input, dtype, "input"))
    local grad = window.to_nhwc(layout, build.tensor(out_backprop, dtype, "out_backprop"))
    return build.op("Conv2DBackpropFilter", { images, build.sizes(filter_sizes), grad }, attrs, scope)
  end)
end

---The transpose of `conv2d`, sometimes called deconvolution: each input cell adds a copy of the filter to the
---result, which grows by the strides. `conv2d` of `output_shape` must have the shape of `value`.
---
---    local grown = cg.nn.conv2d_transpose(cg.ones({ 1, 7, 7, 8 }), cg.ones({ 3, 3, 4, 8 }), { 1, 14, 14, 4 }, 2)
---    print(grown.shape) --> (1, 14, 14, 4)
---@param value? cg.TensorLike [batch, height, width, in_channels]
---@param filter? cg.TensorLike [height, width, out_channels, in_channels]
---@param output_shape? cg.TensorLike Four sizes; for a batch of any size, the first is `cg.shape(value)[1]`.
---@param strides? integer|integer[] 1 if left out.
---@param padding? string|integer[][] "SAME" if left out.
---@param data_format? string "NHWC" or "NCHW".
---@param name? string
---@param input? cg.TensorLike Another name for `value`.
---@param filters? cg.TensorLike Another name for `filter`.
---@param dilations? integer|integer[]
---@return cg.Tensor
function M.conv2d_transpose(
  value,
  filter,
  output_shape,
  strides,
  padding,
  data_format,
  name,
  input,
  filters,
  dilations
)
  value, output_shape =
    window.required("input", input, "value", value), window.required("output_shape", output_shape)
  name, padding = name or "conv2d_transpose", padding or "SAME"
  return M.conv2d_backprop_input(
    output_shape,
    filter,
    value,
    strides,
    padding,
    nil,
    data_format,
    dilations,
    name,
    filters
  )
end

---The transpose of `atrous_conv2d`.
---@param value cg.TensorLike [batch, height, width, in_channels]
---@param filters cg.TensorLike [height, width, out_channels, in_channels]
---@param output_shape cg.TensorLike
---@param rate integer
---@param padding string "SAME" or "VALID".
---@param name? string
---@return cg.Tensor
function M.atrous_conv2d_transpose(value, filters, output_shape, rate, padding, name)
  name = name or "atrous_conv2d_transpose"
  return M.conv2d_backprop_input(output_shape, filters, value, 1, padding, nil, nil, rate, name)
end

---Convolves each input channel with filters of its own. Filter m of channel c gives the output channel
---c * multiplier + m.
---@param input cg.TensorLike [batch, height, width, in_channels]
---@param filter cg.TensorLike [height, width, in_channels, multiplier]
---@param strides integer|integer[]
---@param padding string "SAME" or "VALID".
---@param rate? integer|integer[] The distance between a filter's cells, for the height and the width.
---@param name? string
---@param data_format? string "NHWC" or "NCHW".
---@param dilations? integer|integer[] Another name for `rate`.
---@return cg.Tensor
function M.depthwise_conv2d(input, filter, strides, padding, rate, name, data_format, dilations)
  local layout = window.layout(data_format, 2)
  local attrs = attributes(layout, strides, padding, api.either("dilations", dilations, "rate", rate))
  return window.apply(
    layout,
    name or "depthwise",
    { input, filter },
    function(images, node_name) return build.op("DepthwiseConv2dNative", { images, filter }, attrs, node_name) end
  )
end

---`depthwise_conv2d`, and then a `conv2d` of one cell that mixes the channels.
---@param input cg.TensorLike [batch, height, width, in_channels]
---@param depthwise_filter cg.TensorLike [height, width, in_channels, multiplier]
---@param pointwise_filter cg.TensorLike [1, 1, in_channels * multiplier, out_channels]
---@param strides integer|integer[]
---@param padding string "SAME" or "VALID".
---@param rate? integer|integer[] The distance between the depthwise filter's cells.
---@param name? string
---@param data_format? string "NHWC" or "NCHW".
---@param dilations? integer|integer[] Another name for `rate`.
---@return cg.Tensor
function M.separable_conv2d(
  input,
  depthwise_filter,
  pointwise_filter,
  strides,
  padding,
  rate,
  name,
  data_format,
  dilations
)
  return build.scope(
    name or "separable_conv2d",
    { input, depthwise_filter, pointwise_filter },
    function(scope)
      local apart =
        M.depthwise_conv2d(input, depthwise_filter, strides, padding, rate, nil, data_format, dilations)
      local mixer = build.tensor(pointwise_filter, apart.dtype, "pointwise_filter")
      if not mixer.shape:is_compatible_with({ 1, 1, -1, -1 }) then
        errors.raise("ValueError", "'pointwise_filter' must have the shape (1, 1, ?, ?), but is %s", mixer)
      end
      return M.conv2d(apart, mixer, 1, "VALID", nil, data_format, nil, scope)
    end
  )
end

return M
