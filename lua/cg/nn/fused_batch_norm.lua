-- Batch normalization of images as one op.
local build = require("cg.core.build")
local derivative = require("cg.ops.derivative")
local errors = require("cg.core.errors")
local reduce = require("cg.ops.reduce")
local unary = require("cg.ops.unary")
local window = require("cg.nn.window")

local M = {}

local ALL_BUT_CHANNELS = { 0, 1, 2 }

---(x - mean) / sqrt(variance + epsilon) * scale + offset for each channel, with the batch's own moments when
---training. No gradient flows through the moments that are given or returned.
---
---    local x = cg.reshape(cg.constant({ 1, 2, 3, 6 }), { 4, 1, 1, 1 })
---    local _, mean, variance = cg.nn.fused_batch_norm(x, { 1 }, { 0 })
---    print(cg.Session():run(mean)[1]) --> 3
---    print(("%.2f"):format(cg.Session():run(variance)[1])) --> 4.67
---@param x cg.TensorLike [batch, height, width, channels]
---@param scale cg.TensorLike [channels]
---@param offset cg.TensorLike [channels]
---@param mean? cg.TensorLike [channels]; only when not training.
---@param variance? cg.TensorLike [channels]; only when not training.
---@param epsilon? number 0.001 if left out.
---@param data_format? string "NHWC", or "NCHW" for channels first, which is slower.
---@param is_training? boolean True if left out.
---@param name? string
---@return cg.Tensor y
---@return cg.Tensor mean The batch's, or the one given.
---@return cg.Tensor variance The batch's times n / (n - 1), which estimates the population's; or the one given.
function M.fused_batch_norm(x, scale, offset, mean, variance, epsilon, data_format, is_training, name)
  is_training = is_training ~= false
  if is_training and (mean or variance) then
    errors.raise("ValueError", "'mean' and 'variance' come from the batch, unless 'is_training' is false")
  elseif not is_training and not (mean and variance) then
    errors.raise("ValueError", "'mean' and 'variance' are needed when 'is_training' is false")
  end
  local layout, values = window.layout(data_format, 2), { x, scale, offset, mean or {}, variance or {} }
  local dtype, outputs = build.dtype_of(values), {}
  local attrs = { T = dtype, U = dtype, epsilon = epsilon or 0.001, is_training = is_training }
  local y = window.apply(layout, name or "FusedBatchNormV3", values, function(images, node_name)
    outputs = build.node("FusedBatchNormV3", { images, unpack(values, 2) }, attrs, node_name).outputs
    return outputs[1]
  end)
  return y, outputs[2], outputs[3]
end

derivative.joint("FusedBatchNormV3", function(op, grads)
  if not grads[1] then return {} end
  local moments = op:get_attr("is_training") and op.outputs or op.inputs -- the 4th and 5th of either
  local inputs = { grads[1], op.inputs[1], op.inputs[2], moments[4], moments[5], op.outputs[6] }
  return { unpack(build.node("FusedBatchNormGradV3", inputs, op:_attrs()).outputs, 1, 3) }
end)

---@param x cg.Tensor
---@return cg.Tensor
local function channel_means(x) return reduce.reduce_mean(x, ALL_BUT_CHANNELS) end

-- With r = 1 / sqrt(variance + epsilon) and the normalized z = (x - mean) * r, the op computes
--   dx = scale * r * P(dy), dscale = sum(dy * z), doffset = sum(dy).
-- When training, P takes out of its argument what moving the moments absorbs; otherwise it is the identity. It is
-- its own transpose. The moments are computed anew, so that further derivatives see how they depend on x.
derivative.joint("FusedBatchNormGradV3", function(op, grads)
  local dy, x, scale, mean, variance = unpack(op.inputs)
  local of_dx, of_dscale, of_doffset = unpack(derivative.or_zeros(op, grads))
  local is_training = op:get_attr("is_training")
  if is_training then
    mean = channel_means(x)
    variance = channel_means(unary.square(x - mean))
  end
  local r = unary.rsqrt(variance + op:get_attr("epsilon"))
  local z, gain = (x - mean) * r, scale * r
  local function P(v) return is_training and v - channel_means(v) - z * channel_means(v * z) or v end

  local through_gain = of_dx * P(dy)
  local of_z = of_dscale * dy
  if is_training then of_z = of_z - gain * (of_dx * channel_means(dy * z) + dy * channel_means(of_dx * z)) end
  local of_x = r * P(of_z)
  if is_training then of_x = of_x - z * (gain * r * channel_means(through_gain)) end
  return {
    gain * P(of_dx) + of_dscale * z + of_doffset,
    of_x,
    r * reduce.reduce_sum(through_gain, ALL_BUT_CHANNELS),
  }
end)

return M
