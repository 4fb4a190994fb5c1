-- The translations of the ops that input pipelines vary the colours of images with. Channels are the last axis.
local build = require("cg.core.build")
local join = require("cg.ops.join")
local reduce = require("cg.ops.reduce")
local select_ops = require("cg.ops.select")
local shapes = require("cg.ops.shapes")
local tools = require("cg.exchange.translations.tools")
local unary = require("cg.ops.unary")

local M = {}

local where = select_ops.where_v2

---@param x cg.Tensor
---@return cg.Tensor
local function from_0_to_1(x) return build.op("Minimum", { build.op("Maximum", { x, 0 }), 1 }) end

---@param images cg.Tensor
---@return cg.Tensor hue From 0 to 1.
---@return cg.Tensor saturation
---@return cg.Tensor value
local function to_hsv(images)
  local r, g, b = unpack(join.unstack(images, 3, -1))
  local value = reduce.reduce_max(images, -1)
  local range = value - reduce.reduce_min(images, -1)
  local sixths = where(r:equal(value), g - b, where(g:equal(value), b - r + 2 * range, r - g + 4 * range))
  return build.op("DivNoNan", { sixths, 6 * range }) % 1, where(value:greater(0), range / value, 0), value
end

---@param hue cg.Tensor
---@param saturation cg.Tensor
---@param value cg.Tensor
---@return cg.Tensor
local function to_rgb(hue, saturation, value)
  local sixths = hue * 6
  local pure =
    join.stack({ unary.abs(sixths - 3) - 1, 2 - unary.abs(sixths - 2), 2 - unary.abs(sixths - 4) }, -1)
  return (1 + (from_0_to_1(pure) - 1) * shapes.expand_dims(saturation, -1)) * shapes.expand_dims(value, -1)
end

M.RGBToHSV = tools.composed(1, function(_, images) return join.stack({ to_hsv(images) }, -1) end)

M.HSVToRGB = tools.composed(1, function(_, images) return to_rgb(unpack(join.unstack(images, 3, -1))) end)

M.AdjustHue = tools.composed(2, function(_, images, delta)
  local hue, saturation, value = to_hsv(images)
  local range = value - reduce.reduce_min(images, -1) -- unlike the saturation, this suits negative values too
  local pure = to_rgb((hue + delta) % 1, build.op("OnesLike", { saturation }), range)
  return pure + shapes.expand_dims(value - range, -1)
end)

M.AdjustSaturation = tools.composed(2, function(_, images, factor)
  local hue, saturation, value = to_hsv(images)
  return to_rgb(hue, from_0_to_1(saturation * factor), value)
end)

M.AdjustContrastv2 = tools.composed(2, function(_, images, factor)
  local means = reduce.reduce_mean(images, { -3, -2 }, true)
  return (images - means) * factor + means
end)

return M
