-- Nodes from a GPU, with the channels before the spatial axes. Each is built with them last, between transposes.
local build = require("cg.core.build")
local tools = require("cg.exchange.translations.tools")

---For each input: "x" if it has the layout, "s" if it lists a number for each axis, and "-" otherwise. After the
---">", the same for the first output.
local ROLES = {}
for roles, ops in pairs({
  ["x>x"] = [[Conv2D Conv3D DepthwiseConv2dNative _FusedConv2D _FusedDepthwiseConv2dNative MaxPool AvgPool MaxPool3D
    AvgPool3D FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3]],
  ["s-x>x"] = "Conv2DBackpropInput Conv3DBackpropInputV2 DepthwiseConv2dNativeBackpropInput",
  ["x-x>-"] = "Conv2DBackpropFilter Conv3DBackpropFilterV2 DepthwiseConv2dNativeBackpropFilter",
  ["xxx>x"] = "MaxPoolGrad MaxPoolGradGrad MaxPool3DGrad",
  ["sx>x"] = "AvgPoolGrad AvgPool3DGrad",
  ["xss>x"] = "MaxPoolV2",
  ["xxxss>x"] = "MaxPoolGradV2",
  ["xx>x"] = "FusedBatchNormGrad FusedBatchNormGradV2 FusedBatchNormGradV3",
}) do
  for op in ops:gmatch("%S+") do
    ROLES[op] = roles
  end
end

local LAYOUTS = {
  NCHW = { last = "NHWC", there = { 0, 2, 3, 1 }, back = { 0, 3, 1, 2 } },
  NCDHW = { last = "NDHWC", there = { 0, 2, 3, 4, 1 }, back = { 0, 4, 1, 2, 3 } },
}

---@param draft cg.Draft
---@param layout table
local function reorder_attributes(draft, layout)
  local changes = { data_format = { s = layout.last } }
  for name, each in pairs({ ksize = 1, strides = 1, dilations = 1, explicit_paddings = 2 }) do
    local list, reordered = ((draft.def.attr[name] or {}).list or {}).i, {}
    if list and #list == each * #layout.there then
      for _, axis in ipairs(layout.there) do
        table.move(list, axis * each + 1, axis * each + each, #reordered + 1, reordered)
      end
      changes[name] = { list = setmetatable({ i = reordered }, { __index = draft.def.attr[name].list }) }
    end
  end
  tools.revise(draft, changes)
end

---@param op string
---@param translation cg.Translation For channels last.
---@return cg.Translation
return function(op, translation)
  if not ROLES[op] then return translation end
  local input_roles, output_role = ROLES[op]:match("(.*)>(.)")
  return function(draft, node, scope)
    local layout, inputs = LAYOUTS[(draft.def.attr.data_format or {}).s], {}
    if not layout then return translation(draft, node, scope) end
    reorder_attributes(draft, layout)
    for k, input in ipairs(draft.inputs) do
      local role = input_roles:sub(k, k)
      inputs[k] = role == "x" and build.op("Transpose", { input, layout.there })
        or role == "s" and build.op("GatherV2", { input, layout.there, 0 })
        or input
    end
    local outputs = { unpack(translation(tools.part(draft, layout.last, inputs), node, scope).outputs) }
    if output_role == "x" then outputs[1] = build.op("Transpose", { outputs[1], layout.back }) end
    return tools.finish(draft, outputs)
  end
end
