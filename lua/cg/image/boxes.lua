-- Boxes in images, as object detectors use them. A box is { top, left, bottom, right }.
local api = require("cg.core.api")
local build = require("cg.core.build")
local derivative = require("cg.ops.derivative")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local gather = require("cg.ops.gather")
local join = require("cg.ops.join")
local shapes = require("cg.ops.shapes")
local sizes = require("cg.ops.sizes")
local unary = require("cg.ops.unary")

local M = {}

---Where the samples of each box lie along one axis.
---@param from cg.Tensor [boxes, 1], as a share of the image.
---@param to cg.Tensor
---@param size cg.Size
---@param count cg.Size
---@return cg.Tensor positions [boxes, count], in pixels; 0 for those outside.
---@return cg.Tensor is_inside
local function samples(from, to, size, count)
  local last, steps = unary.to_float(size - 1), unary.to_float(count - 1)
  local step = (to - from) * last / build.op("Maximum", { steps, 1 })
  local spread = from * last + unary.to_float(sizes.range(count)) * step
  local positions = build.op("SelectV2", { steps:greater(0), spread, 0.5 * (from + to) * last })
  local is_inside = build.op("LogicalAnd", { positions:greater_equal(0), positions:less_equal(last) })
  return build.op("SelectV2", { is_inside, positions, 0 }), is_inside
end

---@param positions cg.Tensor
---@param value_at fun(whole_positions: cg.Tensor): cg.Tensor
---@param method string
---@return cg.Tensor
local function interpolated(positions, value_at, method)
  local below = shapes.stop_gradient(unary.floor(method == "nearest" and positions + 0.5 or positions))
  local first = value_at(unary.to_int32(below))
  if method == "nearest" then return first end
  local second = value_at(unary.to_int32(unary.ceil(positions)))
  return first + (second - first) * shapes.expand_dims(positions - below, -1)
end

---Cuts boxes out of a batch of images, and gives all of them one size.
---@param image cg.TensorLike [batch, height, width, channels]
---@param boxes cg.TensorLike [boxes, 4], where 0 is an image's first pixel and 1 its last.
---@param box_ind? cg.TensorLike For each box, the index of its image.
---@param crop_size? cg.TensorLike The height and width of the results.
---@param method? string "bilinear" or "nearest".
---@param extrapolation_value? number For samples outside the image; 0 if left out.
---@param name? string
---@param box_indices? cg.TensorLike The newer name of `box_ind`.
---@return cg.Tensor crops float32 [boxes, crop height, crop width, channels]
function M.crop_and_resize(image, boxes, box_ind, crop_size, method, extrapolation_value, name, box_indices)
  box_ind = api.either("box_indices", box_indices, "box_ind", box_ind)
  if not (box_ind and crop_size) then errors.raise("TypeError", "'box_ind' and 'crop_size' are needed") end
  method = api.one_of("method", method or "bilinear", { "bilinear", "nearest" })
  return build.scope(name or "CropAndResize", { image, boxes, box_ind, crop_size }, function(scope)
    local images, corners =
      build.tensor(image, nil, "image"), build.typed_tensor(boxes, dtypes.float32, "boxes")
    local batch, height, width, channels = unpack(sizes.of(images, 4))
    local count, rows, columns = sizes.of(corners, 2)[1], unpack(sizes.listed(build.indices(crop_size), 2))
    local top, left, bottom, right = unpack(join.split(shapes.reshape(corners, { count, 4 }), 4, 1))
    local ys, has_row = samples(top, bottom, height, rows)
    local xs, has_column = samples(left, right, width, columns)
    local pixels = shapes.reshape(images, { batch * height * width, channels })
    local first_rows = shapes.reshape(unary.to_int32(build.indices(box_ind)), { count, 1, 1 }) * height
    local crops = interpolated(shapes.expand_dims(ys, 2), function(y)
      return interpolated(
        shapes.expand_dims(xs, 1),
        function(x) return unary.to_float(gather.gather(pixels, (first_rows + y) * width + x)) end,
        method
      )
    end, method)
    local is_inside =
      build.op("LogicalAnd", { shapes.expand_dims(has_row, 2), shapes.expand_dims(has_column, 1) })
    return build.op(
      "SelectV2",
      { shapes.expand_dims(is_inside, -1), crops, extrapolation_value or 0 },
      nil,
      scope
    )
  end)
end

---Picks boxes from the best score down, and leaves out each that overlaps too much with one that was picked.
---
---    local boxes = { { 0, 0, 1, 1 }, { 0, 0, 1, 0.9 }, { 2, 2, 3, 3 } }
---    print(cg.Session():run(cg.image.non_max_suppression(boxes, { 0.5, 0.9, 0.1 }, 10))) --> [1 2]
---@param boxes cg.TensorLike [boxes, 4]
---@param scores cg.TensorLike [boxes]
---@param max_output_size cg.TensorLike
---@param iou_threshold? cg.TensorLike The most that intersection over union may be; 0.5 if left out.
---@param score_threshold? cg.TensorLike Only boxes with a higher score are picked.
---@param name? string
---@return cg.Tensor indices int32
function M.non_max_suppression(boxes, scores, max_output_size, iou_threshold, score_threshold, name)
  local inputs = { boxes, scores, max_output_size, iou_threshold or 0.5, score_threshold or -math.huge }
  return build.op("NonMaxSuppressionV3", inputs, nil, name or "non_max_suppression")
end
derivative.none("its results are indices", "NonMaxSuppressionV3")

return M
