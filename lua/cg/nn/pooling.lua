-- Max and average pooling.
local api = require("cg.core.api")
local build = require("cg.core.build")
local derivative = require("cg.ops.derivative")
local window = require("cg.nn.window")

local M = {}

---@param op_type string
---@param layout cg.Layout
---@param input cg.TensorLike
---@param ksize cg.WindowSizes
---@param strides? cg.WindowSizes
---@param padding string
---@param name string
---@return cg.Tensor
local function pool(op_type, layout, input, ksize, strides, padding, name)
  local attrs = {
    ksize = window.sizes(layout, "ksize", window.required("ksize", ksize)),
    strides = window.sizes(layout, "strides", window.required("strides", strides)),
    padding = api.one_of("padding", padding, { "SAME", "VALID" }),
  }
  return window.apply(
    layout,
    name,
    { input },
    function(images, node_name) return build.op(op_type, { images }, attrs, node_name) end
  )
end

---The largest value of each window, for each channel. Padding never wins, and of equal values the first gets the
---gradient.
---
---    local image = cg.reshape(cg.constant({ 1, 2, 3, 4, 5, 6, 7, 8 }), { 1, 2, 4, 1 })
---    local pooled = cg.nn.max_pool(image, 2, 2, "VALID")
---    print(pooled.shape) --> (1, 1, 2, 1)
---    print(cg.Session():run(pooled)[1][1][1][1]) --> 6
---@param value? cg.TensorLike [batch, height, width, channels]
---@param ksize integer|integer[] The window's size: one number, or one for each spatial axis, or for each axis.
---@param strides integer|integer[] In the form of `ksize`.
---@param padding string "SAME" or "VALID", as for `conv2d`.
---@param data_format? string "NHWC", or "NCHW" for channels first, which is slower.
---@param name? string
---@param input? cg.TensorLike Another name for `value`.
---@return cg.Tensor
function M.max_pool(value, ksize, strides, padding, data_format, name, input)
  value = window.required("input", input, "value", value)
  return pool("MaxPool", window.layout(data_format, 2), value, ksize, strides, padding, name or "MaxPool")
end

---Another name for `max_pool`.
---@param input cg.TensorLike [batch, height, width, channels]
---@param ksize integer|integer[]
---@param strides integer|integer[]
---@param padding string
---@param data_format? string
---@param name? string
---@return cg.Tensor
function M.max_pool2d(input, ksize, strides, padding, data_format, name)
  return M.max_pool(input, ksize, strides, padding, data_format, name or "MaxPool2d")
end

---`max_pool` along one axis.
---@param input cg.TensorLike [batch, width, channels]
---@param ksize integer|integer[]
---@param strides integer|integer[]
---@param padding string
---@param data_format? string "NWC" or "NCW".
---@param name? string
---@return cg.Tensor
function M.max_pool1d(input, ksize, strides, padding, data_format, name)
  return pool("MaxPool", window.layout(data_format, 1), input, ksize, strides, padding, name or "MaxPool1d")
end

derivative.by_input(
  "MaxPool",
  function(grad, op) return build.op("MaxPoolGrad", { op.inputs[1], op.outputs[1], grad }, op:_attrs()) end
)

-- Given the winners, these two are linear in their last input, and each other's transposes.
for op_type, transpose in pairs({ MaxPoolGrad = "MaxPoolGradGrad", MaxPoolGradGrad = "MaxPoolGrad" }) do
  derivative.by_input(
    op_type,
    function(_, op) return build.op("ZerosLike", { op.inputs[1] }) end,
    false,
    function(grad, op) return build.op(transpose, { op.inputs[1], op.inputs[2], grad }, op:_attrs()) end
  )
end

---The mean of each window, for each channel. Padding is not counted.
---
---    local image = cg.reshape(cg.constant({ 1, 2, 3 }), { 1, 1, 3, 1 })
---    local means = cg.Session():run(cg.nn.avg_pool(image, 2, 2, "SAME"))
---    print(means[1][1][1][1]) --> 1.5
---    print(means[1][1][2][1]) --> 3
---@param value? cg.TensorLike [batch, height, width, channels]
---@param ksize integer|integer[] The window's size: one number, or one for each spatial axis, or for each axis.
---@param strides integer|integer[] In the form of `ksize`.
---@param padding string "SAME" or "VALID", as for `conv2d`.
---@param data_format? string "NHWC", or "NCHW" for channels first, which is slower.
---@param name? string
---@param input? cg.TensorLike Another name for `value`.
---@return cg.Tensor
function M.avg_pool(value, ksize, strides, padding, data_format, name, input)
  value = window.required("input", input, "value", value)
  return pool("AvgPool", window.layout(data_format, 2), value, ksize, strides, padding, name or "AvgPool")
end

---Another name for `avg_pool`.
---@param value? cg.TensorLike [batch, height, width, channels]
---@param ksize integer|integer[]
---@param strides integer|integer[]
---@param padding string
---@param data_format? string
---@param name? string
---@param input? cg.TensorLike Another name for `value`.
---@return cg.Tensor
function M.avg_pool2d(value, ksize, strides, padding, data_format, name, input)
  return M.avg_pool(value, ksize, strides, padding, data_format, name, input)
end

---`avg_pool` along one axis.
---@param input cg.TensorLike [batch, width, channels]
---@param ksize integer|integer[]
---@param strides integer|integer[]
---@param padding string
---@param data_format? string "NWC" or "NCW".
---@param name? string
---@return cg.Tensor
function M.avg_pool1d(input, ksize, strides, padding, data_format, name)
  return pool("AvgPool", window.layout(data_format, 1), input, ksize, strides, padding, name or "AvgPool1D")
end

derivative.by_input(
  "AvgPool",
  function(grad, op) return build.op("AvgPoolGrad", { derivative.shape(op.inputs[1]), grad }, op:_attrs()) end
)
derivative.by_input(
  "AvgPoolGrad",
  false,
  function(grad, op) return build.op("AvgPool", { grad }, op:_attrs()) end
)

return M
