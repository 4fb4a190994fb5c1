-- Local response normalization.
local build = require("cg.core.build")
local constants = require("cg.ops.constants")
local convolution = require("cg.nn.convolution")
local derivative = require("cg.ops.derivative")
local shapes = require("cg.ops.shapes")

local M = {}

---Divides each value by (bias + alpha * s) ^ beta, where s is the sum of the squares of the channels within
---`depth_radius` of its own, as in AlexNet.
---
---    local normalized = cg.nn.lrn({ { { { 3, 4 } } } }, { depth_radius = 1, bias = 0 })
---    print(("%.2f"):format(cg.Session():run(normalized)[1][1][1][1])) --> 0.60
---@param input cg.TensorLike [batch, height, width, channels]
---@param depth_radius? integer 5 if left out.
---@param bias? number 1 if left out.
---@param alpha? number 1 if left out.
---@param beta? number 0.5 if left out.
---@param name? string
---@return cg.Tensor
function M.local_response_normalization(input, depth_radius, bias, alpha, beta, name)
  return build.op(
    "LRN",
    { input },
    { depth_radius = depth_radius, bias = bias, alpha = alpha, beta = beta },
    name
  )
end
M.lrn = M.local_response_normalization

derivative.by_input(
  "LRN",
  function(grad, op) return build.op("LRNGrad", { grad, op.inputs[1], op.outputs[1] }, op:_attrs()) end
)

---For each channel, the sum over the channels within `radius`: a convolution along them with a filter of ones.
---@param x cg.Tensor
---@param radius integer
---@return cg.Tensor
local function window_sums(x, radius)
  local sizes = shapes.shape(x)
  local lines = shapes.reshape(x, { sizes[1] * sizes[2], sizes[3], sizes[4], 1 })
  local ones = constants.ones({ 1, 2 * radius + 1, 1, 1 }, x.dtype)
  return shapes.reshape(convolution.conv2d(lines, ones, 1, "SAME"), sizes)
end

-- The op computes dy * n^-beta - 2 * alpha * beta * x * S(dy * y / n), with n = bias + alpha * S(x^2). S, the
-- sums over windows, is its own transpose.
derivative.joint("LRNGrad", function(op, grads)
  local attrs, grad, dy, x, y = op:_attrs(), grads[1], unpack(op.inputs)
  local function S(v) return window_sums(v, attrs.depth_radius) end
  local n, factor = attrs.bias + attrs.alpha * S(x * x), -2 * attrs.alpha * attrs.beta
  local direct, of_product = grad * n ^ -attrs.beta, factor * S(grad * x) / n
  local of_n = -(attrs.beta * direct + of_product * y) * dy / n
  return {
    direct + of_product * y,
    factor * grad * S(dy * y / n) + 2 * attrs.alpha * x * S(of_n),
    of_product * dy,
  }
end)

return M
