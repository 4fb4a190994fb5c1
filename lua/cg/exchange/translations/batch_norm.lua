-- The translations of batch normalization, in its forms from the first Inception to Keras.
local build = require("cg.core.build")
local reduce = require("cg.ops.reduce")
local shapes = require("cg.ops.shapes")
local sizes = require("cg.ops.sizes")
local tools = require("cg.exchange.translations.tools")
local unary = require("cg.ops.unary")

local M = {}

M.BatchNormWithGlobalNormalization = tools.composed(5, function(draft, x, mean, variance, beta, gamma)
  local gain = unary.rsqrt(variance + draft:attr("variance_epsilon", "float"))
  return (x - mean) * (draft:attr("scale_after_normalization", "bool") and gain * gamma or gain) + beta
end)

M.BatchNormWithGlobalNormalizationGrad = tools.composed(5, function(draft, x, mean, variance, gamma, grad)
  local r = unary.rsqrt(variance + draft:attr("variance_epsilon", "float"))
  local is_scaled = draft:attr("scale_after_normalization", "bool")
  local gain = is_scaled and r * gamma or r
  local of_beta, of_gain =
    reduce.reduce_sum(grad, { 0, 1, 2 }), reduce.reduce_sum(grad * (x - mean), { 0, 1, 2 })
  local of_gamma = is_scaled and of_gain * r or build.op("ZerosLike", { gamma })
  return grad * gain, -of_beta * gain, of_gain * gain * r * r * -0.5, of_beta, of_gamma
end)

---Adds the node with any volumes among its inputs as tall images.
---@param draft cg.Draft
---@param op_type string
---@param inputs cg.Tensor[]
---@param volumes integer How many of the first inputs are.
---@return cg.Tensor[] outputs
local function as_images(draft, op_type, inputs, volumes)
  local shape = volumes > 0 and sizes.of(inputs[1], 5) or {}
  for k = 1, volumes do
    inputs[k] = shapes.reshape(inputs[k], { shape[1], shape[2] * shape[3], shape[4], shape[5] })
  end
  local outputs = { unpack(tools.part(draft, op_type, inputs):add(op_type).outputs) }
  outputs[1] = volumes > 0 and shapes.reshape(outputs[1], shape) or outputs[1]
  return outputs
end

---@param draft cg.Draft
---@return boolean
local function has_volumes(draft)
  return tools.choice(draft, "data_format", { "NHWC", "NDHWC" }, "NHWC") == "NDHWC"
end

---With a factor other than 1, training gives moving averages of the moments.
---@type cg.Translation
function M.FusedBatchNormV3(draft)
  local inputs, volumes = { draft:take_inputs(5) }, has_volumes(draft) and 1 or 0
  local factor = draft:attr("exponential_avg_factor", "float", 1)
  local averages = factor ~= 1 and (draft.def.attr.is_training or {}).b ~= false
  if not averages and volumes == 0 then return draft:add("FusedBatchNormV3") end
  local outputs = as_images(draft, "FusedBatchNormV3", inputs, volumes)
  for k = 2, averages and 3 or 0 do
    outputs[k] = inputs[k + 2] * (1 - factor) + outputs[k] * factor
  end
  return tools.finish(draft, outputs)
end
M.FusedBatchNorm, M.FusedBatchNormV2 = M.FusedBatchNormV3, M.FusedBatchNormV3

---@type cg.Translation
function M.FusedBatchNormGradV3(draft)
  local inputs = { draft:take_inputs(draft.def.op == "FusedBatchNormGradV3" and 6 or 5) }
  inputs[6] = inputs[6] or inputs[5] -- room for a GPU's own use
  if not has_volumes(draft) then return draft:add("FusedBatchNormGradV3", inputs) end
  return tools.finish(draft, as_images(draft, "FusedBatchNormGradV3", inputs, 2))
end
M.FusedBatchNormGrad, M.FusedBatchNormGradV2 = M.FusedBatchNormGradV3, M.FusedBatchNormGradV3

return M
