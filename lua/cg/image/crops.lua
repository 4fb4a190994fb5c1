-- Cropping and padding, of an image or of each in a batch.
local build = require("cg.core.build")
local cast = require("cg.ops.unary").cast
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local layout = require("cg.image.layout")

local M = {}

---@param image cg.Tensor
---@param top cg.image.Size
---@param left cg.image.Size
---@param height cg.image.Size
---@param width cg.image.Size
---@param name? string
---@return cg.Tensor
local function crop(image, top, left, height, width, name)
  local dims = image:_dims() --[[@as integer[] ]]
  local begin, size = layout.per_axis(dims, top, left, 0), layout.per_axis(dims, height, width, -1)
  local cropped = build.op("Slice", { image, build.indices(begin), build.indices(size) }, nil, name)
  return layout.with_size(cropped, dims, height, width)
end

---@param value any
---@param least integer
---@param name string
---@return cg.image.Size
local function size_argument(value, least, name)
  return layout.at_least(layout.size(value, name), least, "'" .. name .. "'")
end

---The part of an image whose top left corner is at these offsets, which count from 0.
---@param image cg.TensorLike
---@param offset_height cg.TensorLike
---@param offset_width cg.TensorLike
---@param target_height cg.TensorLike
---@param target_width cg.TensorLike
---@return cg.Tensor
function M.crop_to_bounding_box(image, offset_height, offset_width, target_height, target_width)
  return build.scope("crop_to_bounding_box", image, function(scope)
    image = layout.image(image)
    local top, left =
      size_argument(offset_height, 0, "offset_height"), size_argument(offset_width, 0, "offset_width")
    local height, width =
      size_argument(target_height, 1, "target_height"), size_argument(target_width, 1, "target_width")
    local old_height, old_width = layout.height_and_width(image)
    for side, sizes in ipairs({ { old_height, top + height }, { old_width, left + width } }) do
      if type(sizes[1]) == "number" and type(sizes[2]) == "number" then -- otherwise the Slice checks it
        layout.at_least(
          sizes[1],
          sizes[2],
          ("to hold this box, the image %s"):format(side == 1 and "height" or "width")
        )
      end
    end
    return crop(image, top, left, height, width, scope)
  end)
end

---@param image cg.Tensor
---@param top cg.image.Size
---@param left cg.image.Size
---@param height cg.image.Size
---@param width cg.image.Size
---@param name string
---@return cg.Tensor
local function pad(image, top, left, height, width, name)
  local dims, old_height, old_width = image:_dims(), layout.height_and_width(image)
  ---@cast dims integer[]
  local bottom =
    layout.at_least(height - top - old_height, 0, "target_height - offset_height - the image height")
  local right = layout.at_least(width - left - old_width, 0, "target_width - offset_width - the image width")
  local paddings = build.indices(layout.per_axis(dims, { top, bottom }, { left, right }, { 0, 0 }))
  return layout.with_size(build.op("Pad", { image, paddings }, nil, name), dims, height, width)
end

---Puts an image at these offsets, which count from 0, into a larger one of zeros.
---@param image cg.TensorLike
---@param offset_height cg.TensorLike
---@param offset_width cg.TensorLike
---@param target_height cg.TensorLike
---@param target_width cg.TensorLike
---@return cg.Tensor
function M.pad_to_bounding_box(image, offset_height, offset_width, target_height, target_width)
  return build.scope("pad_to_bounding_box", image, function(scope)
    local top, left =
      size_argument(offset_height, 0, "offset_height"), size_argument(offset_width, 0, "offset_width")
    local height, width =
      layout.size(target_height, "target_height"), layout.size(target_width, "target_width")
    return pad(layout.image(image), top, left, height, width, scope)
  end)
end

---Half of a size, rounded down; 0 if it is negative.
---@param size cg.image.Size
---@return cg.image.Size
local function margin(size)
  if type(size) == "number" then return math.max(math.floor(size / 2), 0) end
  return build.op("Maximum", { build.op("FloorDiv", { size, 2 }), 0 })
end

---@param a cg.image.Size
---@param b cg.image.Size
---@return cg.image.Size
local function smaller(a, b)
  return type(a) == "number" and type(b) == "number" and math.min(a, b) or build.op("Minimum", { a, b })
end

---Gives an image this size without scaling it: each axis is cut, or padded with zeros, evenly at both ends.
---@param image cg.TensorLike
---@param target_height cg.TensorLike
---@param target_width cg.TensorLike
---@return cg.Tensor
function M.resize_image_with_crop_or_pad(image, target_height, target_width)
  return build.scope("resize_image_with_crop_or_pad", image, function(scope)
    image = layout.image(image)
    local height, width =
      size_argument(target_height, 1, "target_height"), size_argument(target_width, 1, "target_width")
    local old_height, old_width = layout.height_and_width(image)
    local kept_height, kept_width = smaller(height, old_height), smaller(width, old_width)
    local kept = crop(image, margin(old_height - height), margin(old_width - width), kept_height, kept_width)
    return pad(kept, margin(height - old_height), margin(width - old_width), height, width, scope)
  end)
end
M.resize_with_crop_or_pad = M.resize_image_with_crop_or_pad

---The middle of an image.
---@param image cg.TensorLike
---@param central_fraction number The share of the height, and of the width, that is kept.
---@return cg.Tensor
function M.central_crop(image, central_fraction)
  if not (central_fraction > 0 and central_fraction <= 1) then
    errors.raise("ValueError", "'central_fraction' must be above 0 and at most 1, not %s", central_fraction)
  end
  local function start(size)
    if type(size) == "number" then return math.floor((size - size * central_fraction) / 2) end
    size = cast(size, dtypes.float64)
    return cast((size - size * central_fraction) / 2, dtypes.int32)
  end
  return build.scope("central_crop", image, function(scope)
    image = layout.image(image)
    local height, width = layout.height_and_width(image)
    local top, left = start(height), start(width)
    return crop(image, top, left, height - top * 2, width - left * 2, scope)
  end)
end

return M
