-- Resizing. As in TensorFlow 1, the corners of the first pixels coincide unless an option says otherwise.
local build = require("cg.core.build")
local cast = require("cg.ops.unary").cast
local derivative = require("cg.ops.derivative")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local layout = require("cg.image.layout")
local tensor_shape = require("cg.core.tensor_shape")
local tensordot = require("cg.ops.tensordot").tensordot
local text = require("cg.core.text")

local M = {}

---The methods of `resize_images`: BILINEAR, NEAREST_NEIGHBOR, BICUBIC and AREA.
M.ResizeMethod = { BILINEAR = 0, NEAREST_NEIGHBOR = 1, BICUBIC = 2, AREA = 3 }

local OP_OF_METHOD = {
  [0] = "ResizeBilinear",
  "ResizeNearestNeighbor",
  "ResizeBicubic",
  "ResizeArea",
  bilinear = "ResizeBilinear",
  nearest = "ResizeNearestNeighbor",
  bicubic = "ResizeBicubic",
  area = "ResizeArea",
}

---@param op_type string
---@param images cg.TensorLike
---@param size cg.TensorLike
---@param align_corners? boolean
---@param name? string
---@param half_pixel_centers? boolean
---@return cg.Tensor
local function resize(op_type, images, size, align_corners, name, half_pixel_centers)
  local attributes = { align_corners = align_corners, half_pixel_centers = half_pixel_centers }
  return build.op(op_type, { images, build.sizes(size) }, attributes, name)
end

---Resizes a batch by linear interpolation, to float32.
---@param images cg.TensorLike [batch, height, width, channels]
---@param size cg.TensorLike The new height and width.
---@param align_corners? boolean The centres of the corner pixels coincide.
---@param name? string
---@param half_pixel_centers? boolean The outer edges coincide, as in TensorFlow 2 and most other programs.
---@return cg.Tensor
function M.resize_bilinear(images, size, align_corners, name, half_pixel_centers)
  return resize("ResizeBilinear", images, size, align_corners, name, half_pixel_centers)
end

---Like `resize_bilinear`, but it copies pixels, and so keeps their type.
---@param images cg.TensorLike
---@param size cg.TensorLike
---@param align_corners? boolean
---@param name? string
---@param half_pixel_centers? boolean
---@return cg.Tensor
function M.resize_nearest_neighbor(images, size, align_corners, name, half_pixel_centers)
  return resize("ResizeNearestNeighbor", images, size, align_corners, name, half_pixel_centers)
end

---Like `resize_bilinear`, with cubic interpolation, which may overshoot the range of the values.
---@param images cg.TensorLike
---@param size cg.TensorLike
---@param align_corners? boolean
---@param name? string
---@param half_pixel_centers? boolean
---@return cg.Tensor
function M.resize_bicubic(images, size, align_corners, name, half_pixel_centers)
  return resize("ResizeBicubic", images, size, align_corners, name, half_pixel_centers)
end

---Like `resize_bilinear`, but each pixel is the mean of the area that it covers, which suits shrinking.
---@param images cg.TensorLike
---@param size cg.TensorLike
---@param align_corners? boolean
---@param name? string
---@return cg.Tensor
function M.resize_area(images, size, align_corners, name)
  return resize("ResizeArea", images, size, align_corners, name)
end

---@param images cg.Tensor
---@return cg.Tensor
local function size_of(images) return build.op("Shape", { images }):slice("1:3") end

---@param op cg.Operation
---@return table<string, any>
local function sampling_of(op)
  return {
    align_corners = op:get_attr("align_corners"),
    half_pixel_centers = op:get_attr("half_pixel_centers"),
  }
end

-- Each op and its gradient are linear, and each other's transpose.
for _, op_type in ipairs({ "ResizeBilinear", "ResizeBicubic", "ResizeNearestNeighbor" }) do
  derivative.by_input(op_type, function(grad, op)
    local original = op_type == "ResizeNearestNeighbor" and size_of(op.inputs[1]) or op.inputs[1]
    return build.op(op_type .. "Grad", { grad, original }, sampling_of(op))
  end)
  derivative.by_input(
    op_type .. "Grad",
    function(grad, op) return build.op(op_type, { grad, size_of(op.inputs[1]) }, sampling_of(op)) end
  )
end

-- TensorFlow has no op for this one. Resizing an identity matrix gives the weights along one axis.
derivative.by_input("ResizeArea", function(grad, op)
  local old_size = size_of(op.inputs[1])
  for axis = 1, 2 do
    local old, new = old_size[axis], op.inputs[2][axis]
    local identity =
      build.op("Reshape", { build.op("Diag", { build.op("Fill", { { old }, 1 }) }), { 1, old, old, 1 } })
    local weights = M.resize_area(identity, { new, old }, op:get_attr("align_corners"))
    grad = tensordot(grad, build.op("Reshape", { weights, { new, old } }), { { 1 }, { 0 } }) -- puts the axis last
  end
  return cast(build.op("Transpose", { grad, { 0, 2, 3, 1 } }), op.inputs[1].dtype)
end)

---@param size any
---@return cg.image.Size height
---@return cg.image.Size width
local function read_size(size)
  size = build.sizes(size)
  if not build.is_list(size) then
    size = build.typed_tensor(size, dtypes.int32, "size")
    if tensor_shape.compatible(size:_dims(), { 2 }) then size = { size[1], size[2] } end
  end
  if not build.is_list(size) or #size ~= 2 then
    errors.raise("ValueError", "'size' must be two numbers, the new height and width")
  end
  return layout.size(size[1], "height"), layout.size(size[2], "width")
end

---The largest size within `limit` that has the proportions of `size`. TensorFlow computes it in float32.
---@param size cg.image.Size[]
---@param limit cg.image.Size[]
---@return cg.image.Size height
---@return cg.image.Size width
local function fit(size, limit)
  local old = cast(build.indices(size), dtypes.float32)
  local scale = build.op("Min", { cast(build.indices(limit), dtypes.float32) / old, 0 })
  return read_size(cast(build.op("Round", { scale * old }), dtypes.int32))
end

---Resizes an image, or each of a batch. The result is float32, on the scale of the input, except that
---NEAREST_NEIGHBOR keeps the type, and so does an image that is known to have this size already.
---
---    local image = cg.constant({ { { 0 }, { 100 } } }, cg.uint8)
---    print(cg.Session():run(cg.image.resize_images(image, { 1, 4 })):flatten()) --> [  0.  50. 100. 100.]
---@param images cg.TensorLike
---@param size cg.TensorLike The new height and width.
---@param method? integer|string One of `cg.image.ResizeMethod`; BILINEAR if left out.
---@param align_corners? boolean
---@param preserve_aspect_ratio? boolean `size` is only the most that the height and the width may be.
---@param name? string
---@return cg.Tensor
function M.resize_images(images, size, method, align_corners, preserve_aspect_ratio, name)
  local op_type = OP_OF_METHOD[method or 0]
  if not op_type then
    local message =
      "'method' must be BILINEAR, NEAREST_NEIGHBOR, BICUBIC or AREA of cg.image.ResizeMethod, not %s"
    errors.raise("ValueError", message, text.describe(method))
  end
  return build.scope(name or "resize", { images, size }, function(scope)
    local image, dims = layout.image(images)
    local height, width = read_size(size)
    if preserve_aspect_ratio then
      height, width = fit({ layout.height_and_width(image) }, { height, width })
    end
    if height == dims[#dims - 2] and width == dims[#dims - 1] and height > 0 and width > 0 then
      return build.op("Identity", { image }, nil, scope)
    end
    local is_batch = #dims == 4
    local batch = is_batch and image or build.op("ExpandDims", { image, 0 })
    local resized = resize(op_type, batch, { height, width }, align_corners, is_batch and scope or nil)
    resized = is_batch and resized or build.op("Squeeze", { resized }, { squeeze_dims = { 0 } }, scope)
    return layout.with_size(resized, dims, height, width)
  end)
end
M.resize = M.resize_images

return M
