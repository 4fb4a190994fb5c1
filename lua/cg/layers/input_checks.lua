-- Reads the sizes of a layer's input, and refuses one that does not suit it.
local build = require("cg.core.build")
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local tensor_shape = require("cg.core.tensor_shape")

local M = {}

---What `build` was given, with a list of sizes as a TensorShape.
---@param shape any
---@return any
function M.as_shape(shape)
  return build.is_list(shape)
      and type(shape[table.maxn(shape)]) ~= "table"
      and tensor_shape.TensorShape(shape)
    or shape
end

---The sizes of an input, whose rank must be known and in a range.
---@param layer any
---@param shape any
---@param axes string The axes that it should have, for the message.
---@param least integer
---@param most? integer
---@return integer[] dims
function M.input_dims(layer, shape, axes, least, most)
  if not class.is(shape, "TensorShape") then
    errors.raise("TypeError", "the layer %s takes one tensor, not a list", layer.name)
  end
  local rank = shape.ndims
  if type(rank) ~= "number" or rank < least or rank > (most or rank) then
    errors.raise(
      "ValueError",
      "the layer %s needs an input of the shape [%s], but got the shape %s",
      layer.name,
      axes,
      shape
    )
  end
  return build.sizes(shape)
end

---The size of an axis of the input, on which the shapes of the layer's variables depend.
---@param layer any
---@param shape cg.TensorShape
---@param position integer From 1.
---@return integer
function M.known_size(layer, shape, position)
  if type(shape[position]) ~= "number" then
    errors.raise(
      "ValueError",
      "the layer %s needs to know the size of axis %d of its input, whose shape is %s; use set_shape or cg.reshape",
      layer.name,
      position - 1,
      shape
    )
  end
  return shape[position]
end

---The sizes of a batch of images or sequences, and the position of the channels among them.
---@param layer any
---@param shape any
---@return integer[] dims
---@return integer position
function M.image_dims(layer, shape)
  local places, is_first =
    layer._spatial == 1 and "width" or "height, width", layer.data_format == "channels_first"
  local axes = (is_first and "batch, channels, %s" or "batch, %s, channels"):format(places)
  return M.input_dims(layer, shape, axes, layer._spatial + 2, layer._spatial + 2),
    is_first and 2 or layer._spatial + 2
end

---Refuses an input that the layer's variables do not fit.
---@param layer any
---@param inputs any
---@param position integer Of the axis that the variables depend on.
---@param size integer
function M.check_fit(layer, inputs, position, size)
  if inputs.dtype ~= layer.dtype then
    errors.raise(
      "TypeError",
      "the layer %s computes in %s, but got %s; convert it with cg.cast",
      layer.name,
      layer.dtype.name,
      inputs
    )
  end
  local given = inputs.shape[position]
  if type(given) == "number" and given ~= size then
    errors.raise(
      "ValueError",
      "the layer %s was built for inputs with %d along axis %d, but got %s",
      layer.name,
      size,
      position - 1,
      inputs
    )
  end
end

return M
