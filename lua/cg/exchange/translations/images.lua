-- The translations of ops that rearrange and crop images, and that pick boxes.
local blocks = require("cg.ops.blocks")
local boxes = require("cg.image.boxes")
local build = require("cg.core.build")
local dtypes = require("cg.core.dtypes")
local shapes = require("cg.ops.shapes")
local tools = require("cg.exchange.translations.tools")
local unary = require("cg.ops.unary")

local M = {}

for op, move in pairs({ DepthToSpace = blocks.depth_to_space, SpaceToDepth = blocks.space_to_depth }) do
  M[op] = tools.composed(1, function(draft, images)
    local data_format = tools.choice(draft, "data_format", { "NHWC", "NCHW" }, "NHWC")
    return move(images, draft:attr("block_size", "int"), nil, data_format)
  end)
end

for op, move in pairs({ BatchToSpace = blocks.batch_to_space_nd, SpaceToBatch = blocks.space_to_batch_nd }) do
  M[op .. "ND"] = tools.composed(3, function(_, ...) return move(...) end)
  M[op] = tools.composed(2, function(draft, images, amounts)
    local size = draft:attr("block_size", "int")
    return move(images, { size, size }, amounts)
  end)
end

---@param draft cg.Draft
---@param images cg.Tensor
---@param corners cg.Tensor
---@param indices cg.Tensor
---@param size cg.Tensor
---@return cg.Tensor
local function crops(draft, images, corners, indices, size)
  local method, outside =
    draft:attr("method", "string", "bilinear"), draft:attr("extrapolation_value", "float", 0)
  return boxes.crop_and_resize(images, corners, indices, size, method, outside)
end
M.CropAndResize = tools.composed(4, crops)

M.CropAndResizeGradImage = tools.composed(4, function(draft, grad, corners, indices, shape)
  local function forward(x) return crops(draft, x, corners, indices, shapes.shape(grad):slice("1:3")) end
  return unary.cast(tools.gradient(forward, tools.zeros(shape, grad), grad), draft:attr("T", "type"))
end)

M.CropAndResizeGradBoxes = tools.composed(4, function(draft, grad, images, corners, indices)
  local function forward(x) return crops(draft, images, x, indices, shapes.shape(grad):slice("1:3")) end
  return tools.gradient(forward, corners, grad)
end)

M.NonMaxSuppression = tools.composed(
  3,
  function(draft, corners, scores, most)
    return boxes.non_max_suppression(corners, scores, most, draft:attr("iou_threshold", "float", 0.5))
  end
)

M.NonMaxSuppressionV2 = tools.composed(4, function(_, ...) return boxes.non_max_suppression(...) end)

M.NonMaxSuppressionV4 = tools.composed(5, function(draft, corners, scores, most, ...)
  local picked = boxes.non_max_suppression(corners, scores, most, ...)
  local count = shapes.size(picked, nil, dtypes.int32)
  local is_padded = draft:attr("pad_to_max_output_size", "bool", false)
  return is_padded and shapes.reshape(build.op("Pad", { picked, { { 0, most - count } } }), { most })
    or picked,
    count
end)

return M
