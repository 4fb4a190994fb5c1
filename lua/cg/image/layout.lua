-- The axes of an image [height, width, channels], or of a batch of them. A size is a number where the graph
-- knows it, and otherwise an int32 Tensor, so that known sizes reach the static shapes of the results.
local build = require("cg.core.build")
local control = require("cg.ops.control")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local tensor_shape = require("cg.core.tensor_shape")

local M = {}

---@alias cg.image.Size any

---The value as a Tensor with three or four axes, and its static shape. One of unknown rank is a single image.
---@param value cg.TensorLike
---@return cg.Tensor
---@return integer[]
function M.image(value)
  local image = build.tensor(value, nil, "image")
  if not image:_dims() then image:set_shape({ -1, -1, -1 }) end
  local dims = image:_dims() --[[@as integer[] ]]
  if #dims ~= 3 and #dims ~= 4 then
    errors.raise(
      "ValueError",
      "an image has the axes [height, width, channels], and a batch one more in front, but this has shape %s%s",
      tensor_shape.format(dims),
      image.dtype == dtypes.string and "; decode it first, with cg.image.decode_image"
        or #dims == 2 and "; add the channels with cg.expand_dims(image, -1)"
        or ""
    )
  end
  return image, dims
end

---@param image cg.Tensor Of known rank.
---@return cg.image.Size height
---@return cg.image.Size width
function M.height_and_width(image)
  local dims = image:_dims() --[[@as integer[] ]]
  local height, width = dims[#dims - 2], dims[#dims - 1]
  local shape = (height < 0 or width < 0) and build.op("Shape", { image }) or {}
  return height < 0 and shape[#dims - 2] or height, width < 0 and shape[#dims - 1] or width
end

---An argument that is a size or an offset.
---@param value any
---@param name string
---@return cg.image.Size
function M.size(value, name)
  if type(value) == "number" and value % 1 == 0 then return value end
  local tensor = build.typed_tensor(value, dtypes.int32, name)
  local known = tensor:_value()
  return known and known.ndim == 0 and known:totable() or tensor
end

---A list with an entry for each axis: these two for the height and width, and `other` for the rest.
---@param dims integer[]
---@param for_height any
---@param for_width any
---@param other any
---@return any[]
function M.per_axis(dims, for_height, for_width, other)
  return #dims == 3 and { for_height, for_width, other } or { other, for_height, for_width, other }
end

---Notes the known parts of a new height and width in the static shape of `result`, which came from `dims`.
---@param result cg.Tensor
---@param dims integer[]
---@param height cg.image.Size
---@param width cg.image.Size
---@return cg.Tensor
function M.with_size(result, dims, height, width)
  local shape = { unpack(dims) }
  shape[#dims - 2] = type(height) == "number" and height or -1
  shape[#dims - 1] = type(width) == "number" and width or -1
  result:set_shape(shape)
  return result
end

---A size that must be at least `least`: checked now if it is a number, and otherwise in each run.
---@param size cg.image.Size
---@param least integer
---@param what string
---@return cg.image.Size
function M.at_least(size, least, what)
  local message = ("%s must be at least %d, but is"):format(what, least)
  if type(size) ~= "number" then
    local unquoted = message:gsub("'", "") -- a run would show the quotes escaped
    return control._checked(size, build.op("GreaterEqual", { size, least }), unquoted)
  end
  if size < least then errors.raise("ValueError", "%s %d", message, size) end
  return size
end

return M
