-- The translations of the ops that optimize_for_inference and Grappler make of several, into those again.
local activations = require("cg.nn.activations")
local build = require("cg.core.build")
local errors = require("cg.core.errors")
local tools = require("cg.exchange.translations.tools")
local unary = require("cg.ops.unary")

local M = {}

---@param draft cg.Draft
---@param images cg.Tensor
---@param paddings cg.Tensor
---@param filter cg.Tensor
---@return cg.Operation
local function padded_convolution(draft, images, paddings, filter)
  local padded = build.op("MirrorPad", { images, paddings }, { mode = draft:attr("mode", "string") })
  return draft:add("Conv2D", { padded, filter })
end

---@type cg.Translation
function M.FusedPadConv2D(draft) return padded_convolution(draft, draft:take_inputs(3)) end

---@type cg.Translation
function M.FusedResizeAndPadConv2D(draft)
  local images, size, paddings, filter = draft:take_inputs(4)
  local how = { align_corners = draft:attr("resize_align_corners", "bool", false) }
  local resized = unary.cast(build.op("ResizeBilinear", { images, size }, how), images.dtype)
  return padded_convolution(draft, resized, paddings, filter)
end

---What may follow a product: how many more inputs each takes, and what it does.
---@type table<string, { [1]: integer, [2]: fun(x: cg.Tensor, settings: table, ...: cg.Tensor): cg.Tensor }>
local STEPS = {
  BiasAdd = { 1, function(x, _, bias) return build.op("BiasAdd", { x, bias }) end },
  FusedBatchNorm = {
    4,
    function(x, settings, ...)
      return build.op("FusedBatchNormV3", { x, ... }, { epsilon = settings.epsilon, is_training = false })
    end,
  },
  LeakyRelu = { 0, function(x, settings) return activations.leaky_relu(x, settings.alpha) end },
}
for _, op_type in ipairs({ "Relu", "Relu6", "Elu", "Sigmoid", "Tanh" }) do
  STEPS[op_type] = { 0, function(x) return build.op(op_type, { x }) end }
end

for _, op_type in ipairs({ "Conv2D", "DepthwiseConv2dNative", "MatMul" }) do
  M["_Fused" .. op_type] = function(draft)
    local names, count = draft:attr("fused_ops", "strings", {}), 2
    local settings =
      { epsilon = draft:attr("epsilon", "float", 1e-4), alpha = draft:attr("leakyrelu_alpha", "float", 0.2) }
    tools.will_add(draft, 8 * #names)
    for _, name in ipairs(names) do
      if not STEPS[name] then
        errors.raise("UnimplementedError", "its fused op %s is not supported", name:sub(1, 40))
      end
      count = count + STEPS[name][1]
    end
    local inputs = { draft:take_inputs(count) }
    tools.choice(draft, "filter_format", { "HWIO" }, "HWIO")
    draft:attr("num_args", "int", 0)
    draft:attr("num_host_args", "int", 0)
    local x, used = tools.part(draft, op_type, { inputs[1], inputs[2] }):add(op_type).outputs[1], 2
    for _, name in ipairs(names) do
      local taken, apply = unpack(STEPS[name])
      x, used = apply(x, settings, unpack(inputs, used + 1, used + taken)), used + taken
    end
    return tools.finish(draft, { x })
  end
end

return M
