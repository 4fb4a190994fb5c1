-- Ops that move blocks of pixels into the channels or the batch, and back.
local api = require("cg.core.api")
local build = require("cg.core.build")
local errors = require("cg.core.errors")
local shapes = require("cg.ops.shapes")
local sizes = require("cg.ops.sizes")

local M = {}

---@param x cg.Tensor
---@param split cg.Size[]
---@param order integer[]
---@param merged cg.Size[]
---@param name? string
---@return cg.Tensor
local function rearranged(x, split, order, merged, name)
  return shapes.reshape(shapes.transpose(build.op("Reshape", { x, split }), order), merged, name)
end

---@param input cg.TensorLike
---@param block integer
---@param data_format? string
---@return cg.Tensor images
---@return boolean channels_first
---@return cg.Size[] sizes The batch, height, width and channels.
local function images_of(input, block, data_format)
  if block < 2 then errors.raise("ValueError", "'block_size' must be at least 2, not %d", block) end
  local images = build.tensor(input, nil, "input")
  local shape = sizes.of(images, 4)
  local channels_first = api.one_of("data_format", data_format or "NHWC", { "NHWC", "NCHW" }) == "NCHW"
  if channels_first then table.insert(shape, table.remove(shape, 2)) end
  return images, channels_first, shape
end

---@param size cg.Size
---@param divisor cg.Size
---@param what string
---@return cg.Size
local function divided(size, divisor, what)
  if type(size) == "number" and type(divisor) == "number" and size % divisor ~= 0 then
    errors.raise("ValueError", "the %s must be a multiple of %d, but is %d", what, divisor, size)
  end
  return sizes.quotient(size, divisor)
end

---Spreads the channels of each pixel over a square of pixels, as the last layer of a super-resolution net does.
---
---    print(cg.depth_to_space(cg.zeros({ 1, 5, 7, 12 }), 2).shape) --> (1, 10, 14, 3)
---@param input cg.TensorLike [batch, height, width, channels]
---@param block_size integer The side of the square.
---@param name? string
---@param data_format? string "NHWC", or "NCHW" for channels first.
---@return cg.Tensor
function M.depth_to_space(input, block_size, name, data_format)
  return build.scope(name or "DepthToSpace", input, function(scope)
    local x, channels_first, shape = images_of(input, block_size, data_format)
    local b, n, h, w = block_size, unpack(shape)
    local c = divided(shape[4], b * b, "number of channels")
    if channels_first then
      return rearranged(x, { n, b, b, c, h, w }, { 0, 3, 4, 1, 5, 2 }, { n, c, h * b, w * b }, scope)
    end
    return rearranged(x, { n, h, w, b, b, c }, { 0, 1, 3, 2, 4, 5 }, { n, h * b, w * b, c }, scope)
  end)
end

---The inverse of `depth_to_space`.
---@param input cg.TensorLike [batch, height, width, channels]
---@param block_size integer
---@param name? string
---@param data_format? string "NHWC", or "NCHW" for channels first.
---@return cg.Tensor
function M.space_to_depth(input, block_size, name, data_format)
  return build.scope(name or "SpaceToDepth", input, function(scope)
    local x, channels_first, shape = images_of(input, block_size, data_format)
    local b, n, c = block_size, shape[1], shape[4]
    local h, w = divided(shape[2], b, "height"), divided(shape[3], b, "width")
    if channels_first then
      return rearranged(x, { n, c, h, b, w, b }, { 0, 3, 5, 1, 2, 4 }, { n, c * (b * b), h, w }, scope)
    end
    return rearranged(x, { n, h, b, w, b, c }, { 0, 1, 3, 2, 4, 5 }, { n, h, w, c * (b * b) }, scope)
  end)
end

---@param block_shape cg.TensorLike
---@return cg.Size[]
local function block_of(block_shape)
  local tensor = build.indices(block_shape, "block_shape")
  local dims = tensor:_dims() or {}
  if #dims ~= 1 or dims[1] < 1 or dims[1] > 3 then
    errors.raise("ValueError", "'block_shape' must be known to hold 1, 2 or 3 sizes, but is %s", tensor)
  end
  local block = sizes.listed(tensor, dims[1])
  for _, size in ipairs(block) do
    if type(size) == "number" and size < 1 then
      errors.raise("ValueError", "the sizes in 'block_shape' must be positive, not %d", size)
    end
  end
  return block
end

---Calls `move` with the axes after the batch and the spatial ones merged into one, and parts them again.
---@param name string
---@param values any[] The input, the block's shape, and two amounts for each spatial axis.
---@param move fun(x: cg.Tensor, block: cg.Size[], amounts: cg.Size[]): cg.Tensor
---@return cg.Tensor
local function with_one_last_axis(name, values, move)
  return build.scope(name, values, function(scope)
    local x, block = build.tensor(values[1], nil, "input"), block_of(values[2])
    local amounts, kept, dims = sizes.listed(build.indices(values[3]), 2 * #block), #block + 1, x:_dims()
    if dims and #dims < kept then errors.raise("ValueError", "%s must have at least %d axes", x, kept) end
    if dims and #dims == kept + 1 then return shapes.identity(move(x, block, amounts), scope) end
    local shape = shapes.shape(x)
    local rest = shape:slice({ from = kept })
    local merged =
      build.op("ConcatV2", { { shape:slice({ to = kept }), { build.op("Prod", { rest, 0 }) } }, 0 })
    local moved = move(shapes.reshape(x, merged), block, amounts)
    return shapes.reshape(
      moved,
      build.op("ConcatV2", { { shapes.shape(moved):slice(":-1"), rest }, 0 }),
      scope
    )
  end)
end

---Pads the spatial axes, and makes an item of the batch from each position within the blocks. A convolution of the
---result is a dilated one of the input.
---@param input cg.TensorLike [batch, spatial axes..., other axes...]
---@param block_shape cg.TensorLike A size for each of up to 3 spatial axes.
---@param paddings cg.TensorLike { before, after } for each spatial axis.
---@param name? string
---@return cg.Tensor
function M.space_to_batch_nd(input, block_shape, paddings, name)
  local values = { input, block_shape, paddings }
  return with_one_last_axis(name or "SpaceToBatchND", values, function(x, block, amounts)
    local spatial, shape = #block, sizes.of(x, #block + 2)
    local margins, split, merged = { { 0, 0 } }, { shape[1] }, { shape[1] * sizes.product(block) }
    local order = { [spatial + 1] = 0, [2 * spatial + 2] = 2 * spatial + 1 }
    for k, size in ipairs(block) do
      margins[k + 1] = { amounts[2 * k - 1], amounts[2 * k] }
      merged[k + 1] = divided(shape[k + 1] + amounts[2 * k - 1] + amounts[2 * k], size, "padded size")
      split[2 * k], split[2 * k + 1] = merged[k + 1], size
      order[k], order[spatial + 1 + k] = 2 * k, 2 * k - 1
    end
    margins[spatial + 2], split[#split + 1], merged[spatial + 2] = { 0, 0 }, shape[#shape], shape[#shape]
    return rearranged(build.op("Pad", { x, margins }), split, order, merged)
  end)
end

---The inverse of `space_to_batch_nd`.
---@param input cg.TensorLike [batch, spatial axes..., other axes...]
---@param block_shape cg.TensorLike A size for each of up to 3 spatial axes.
---@param crops cg.TensorLike { before, after } for each spatial axis.
---@param name? string
---@return cg.Tensor
function M.batch_to_space_nd(input, block_shape, crops, name)
  local values = { input, block_shape, crops }
  return with_one_last_axis(name or "BatchToSpaceND", values, function(x, block, amounts)
    local spatial, shape = #block, sizes.of(x, #block + 2)
    shape[1] = divided(shape[1], sizes.product(block), "size of the batch")
    local split = table.move(shape, 1, #shape, spatial + 1, { unpack(block) })
    local order, merged, begin, kept = { spatial }, { unpack(shape) }, { 0 }, { unpack(shape) }
    for k, size in ipairs(block) do
      order[2 * k], order[2 * k + 1] = spatial + k, k - 1
      merged[k + 1], begin[k + 1] = shape[k + 1] * size, amounts[2 * k - 1]
      kept[k + 1] = merged[k + 1] - amounts[2 * k - 1] - amounts[2 * k]
      if type(kept[k + 1]) == "number" and kept[k + 1] < 0 then
        errors.raise("ValueError", "'crops' takes more from axis %d than its %d elements", k, merged[k + 1])
      end
    end
    order[#order + 1], begin[#shape] = 2 * spatial + 1, 0
    return build.op("Slice", { rearranged(x, split, order, merged), begin, kept })
  end)
end

return M
