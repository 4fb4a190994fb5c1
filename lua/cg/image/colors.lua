-- Changes to the values of pixels. Floats run from 0 to 1, and integers from 0 to their largest value.
local build = require("cg.core.build")
local cast = require("cg.ops.unary").cast
local clip = require("cg.ops.clip")
local control = require("cg.ops.control")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local random = require("cg.ops.random")
local reduce = require("cg.ops.reduce")
local statistics = require("cg.ops.statistics")
local tensor_shape = require("cg.core.tensor_shape")

local M = {}

---The bits that an integer type has for values from 0 up.
---@param dtype cg.DType
---@return integer
local function value_bits(dtype) return 8 * dtype.size - (dtype.min < 0 and 1 or 0) end

---Clips to the range of an integer type that is no wider, and casts.
---@param x cg.Tensor
---@param dtype cg.DType
---@return cg.Tensor
local function saturate_cast(x, dtype)
  local bits, precision = value_bits(dtype), x.dtype == dtypes.float32 and 24 or 53
  local largest = 2 ^ bits - 2 ^ math.max(bits - precision, 0) -- the largest that the type of x holds exactly
  return cast(clip.clip_by_value(x, dtype.min, largest), dtype)
end

---@param image cg.Tensor
---@param dtype cg.DType
---@param saturate? boolean
---@return cg.Tensor
local function convert(image, dtype, saturate)
  local from = image.dtype
  for _, given in ipairs({ from, dtype }) do
    if not given.max then
      errors.raise("TypeError", "the values of an image are numbers, not %s", given.name)
    end
  end
  if from == dtype or (from.is_floating and dtype.is_floating) then return cast(image, dtype) end
  if dtype.is_floating then return cast(image, dtype) * (1 / from.max) end
  local narrow = saturate and saturate_cast or cast
  if from.is_floating then return narrow(image * (dtype.max + 0.5), dtype) end
  local gained = value_bits(dtype) - value_bits(from)
  if gained > 0 then return cast(image, dtype) * 2 ^ gained end
  return narrow(build.op("FloorDiv", { image, 2 ^ -gained }), dtype)
end

---Changes the type and scales the values to its range, which `cg.cast` does not.
---
---    local image = cg.constant({ 0, 51, 255 }, cg.uint8)
---    print(cg.Session():run(cg.image.convert_image_dtype(image, cg.float64))) --> [0. 0.2 1. ]
---@param image cg.TensorLike
---@param dtype cg.DType
---@param saturate? boolean Clips values that the new type cannot hold.
---@param name? string
---@return cg.Tensor
function M.convert_image_dtype(image, dtype, saturate, name)
  return build.scope(
    name or "convert_image",
    image,
    function(scope)
      return build.op("Identity", { convert(build.tensor(image, nil, "image"), dtype, saturate) }, nil, scope)
    end
  )
end

---Applies `change` to the image as floats, and gives the result the image's own type.
---@param name string
---@param value cg.TensorLike
---@param change fun(floats: cg.Tensor): cg.Tensor
---@return cg.Tensor
local function as_floats(name, value, change)
  return build.scope(name, value, function(scope)
    local image = build.tensor(value, nil, "image")
    local changed = change(image.dtype.is_floating and image or convert(image, dtypes.float32))
    return build.op("Identity", { convert(changed, image.dtype, true) }, nil, scope)
  end)
end

---@param images cg.Tensor
---@param channels integer
---@return cg.Tensor
local function with_channels(images, channels)
  local dims = images:_dims()
  if dims and dims[#dims] == channels then return images end
  if dims and dims[#dims] ~= -1 then
    local message = "the last axis must hold %d channel%s, but the images have shape %s"
    errors.raise("ValueError", message, channels, channels > 1 and "s" or "", tensor_shape.format(dims))
  end
  local found = build.op("Shape", { images }):slice(-1)
  local message = ("the number of channels must be %d, but is"):format(channels)
  local checked =
    control._after(control._check(build.op("Equal", { found, channels }), message, found), images)
  if dims then
    dims[#dims] = channels
    checked:set_shape(dims)
  end
  return checked
end

---One channel of brightness from the three of the last axis.
---@param images cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.rgb_to_grayscale(images, name)
  return as_floats(
    name or "rgb_to_grayscale",
    images,
    function(floats) return reduce.reduce_sum(with_channels(floats, 3) * { 0.2989, 0.5870, 0.1140 }, -1, true) end
  )
end

---Three copies of the one channel of the last axis.
---@param images cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.grayscale_to_rgb(images, name)
  return build.scope(name or "grayscale_to_rgb", images, function(scope)
    local grey = with_channels(build.tensor(images, nil, "images"), 1)
    return build.op("ConcatV2", { { grey, grey, grey }, -1 }, nil, scope)
  end)
end

---@param image cg.Tensor
local function check_has_image_axes(image)
  local dims = image:_dims()
  if dims and #dims < 3 then
    local message = "the last three axes must be [height, width, channels], but the image has shape %s"
    errors.raise("ValueError", message, tensor_shape.format(dims))
  end
end

---Each image as float32 with a mean of 0 and a variance of 1. An even image gives zeros.
---@param image cg.TensorLike
---@return cg.Tensor
function M.per_image_standardization(image)
  return build.scope("per_image_standardization", image, function(scope)
    local floats, axes = cast(image, dtypes.float32), { -1, -2, -3 }
    check_has_image_axes(floats)
    local count = reduce.reduce_prod(build.op("Shape", { floats }):slice("-3:"))
    local least = build.op("Rsqrt", { cast(count, dtypes.float32) })
    local deviation = build.op("Maximum", { statistics.reduce_std(floats, axes, true), least })
    return build.op("RealDiv", { floats - reduce.reduce_mean(floats, axes, true), deviation }, nil, scope)
  end)
end

---Adds `delta`, on the scale of 0 to 1. Only an integer image is clipped to its range.
---@param image cg.TensorLike
---@param delta cg.TensorLike
---@return cg.Tensor
function M.adjust_brightness(image, delta)
  return as_floats("adjust_brightness", image, function(floats) return floats + cast(delta, floats.dtype) end)
end

---Multiplies each value's distance from the mean of its channel in its image.
---@param images cg.TensorLike
---@param contrast_factor cg.TensorLike
---@return cg.Tensor
function M.adjust_contrast(images, contrast_factor)
  return as_floats("adjust_contrast", images, function(floats)
    check_has_image_axes(floats)
    local mean = reduce.reduce_mean(floats, { -3, -2 }, true)
    return (floats - mean) * cast(contrast_factor, floats.dtype) + mean
  end)
end

---@param image cg.TensorLike
---@param low number
---@param high number
---@param seed? integer
---@return cg.Tensor
local function draw_for(image, low, high, seed)
  return build
    .graph_of(image)
    :as_default(function() return random.random_uniform({}, low, high, nil, seed) end)
end

---`adjust_brightness` by a random amount from `-max_delta` to `max_delta`, the same for a whole batch.
---@param image cg.TensorLike
---@param max_delta number
---@param seed? integer
---@return cg.Tensor
function M.random_brightness(image, max_delta, seed)
  if max_delta < 0 then
    errors.raise("ValueError", "'max_delta' must not be negative, but is %s", max_delta)
  end
  return M.adjust_brightness(image, draw_for(image, -max_delta, max_delta, seed))
end

---`adjust_contrast` by a random factor from `lower` to `upper`, the same for a whole batch.
---@param image cg.TensorLike
---@param lower number
---@param upper number
---@param seed? integer
---@return cg.Tensor
function M.random_contrast(image, lower, upper, seed)
  if lower < 0 or upper <= lower then
    errors.raise("ValueError", "the factors need 0 <= lower < upper, but are %s and %s", lower, upper)
  end
  return M.adjust_contrast(image, draw_for(image, lower, upper, seed))
end

return M
