-- The translations of the ops that slide a window, beyond those over images that we have kernels for.
local build = require("cg.core.build")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local join = require("cg.ops.join")
local reduce = require("cg.ops.reduce")
local shapes = require("cg.ops.shapes")
local sizes = require("cg.ops.sizes")
local tools = require("cg.exchange.translations.tools")
local unary = require("cg.ops.unary")

local M = {}

local reshape, transpose = shapes.reshape, shapes.transpose

---Takes a list with a positive number for each axis, and gives those of the spatial ones.
---@param draft cg.Draft
---@param name string
---@param rank integer
---@param default? integer[]
---@return integer[]
local function spatial(draft, name, rank, default)
  local list = tools.ints(draft, name, rank, default)
  if list[1] ~= 1 or list[rank] ~= 1 or math.min(unpack(list)) < 1 then
    errors.raise(
      "UnimplementedError",
      "its '%s' must be positive, and 1 for the batch and the channels",
      name
    )
  end
  return { unpack(list, 2, rank - 1) }
end

---@param draft cg.Draft
---@return string
local function padding_of(draft) return tools.choice(draft, "padding", { "SAME", "VALID" }) end

---The windows along one axis.
---@param size cg.Size
---@param taps cg.Size
---@param stride integer
---@param rate integer
---@param padding string
---@return cg.Tensor positions [windows, taps], in the padded axis.
---@return cg.Size[] margins The padding before and after.
local function windows_along(size, taps, stride, rate, padding)
  local extent = (taps - 1) * rate + 1
  local count = sizes.quotient(padding == "SAME" and size + (stride - 1) or size - extent + stride, stride)
  local total = padding == "SAME" and sizes.at_least((count - 1) * stride + extent - size, 0) or 0
  local before = sizes.quotient(total, 2)
  return shapes.expand_dims(sizes.range(count) * stride, 1) + sizes.range(taps) * rate,
    { before, total - before }
end

---@param images cg.Tensor
---@param ys cg.Tensor [rows, window height]
---@param xs cg.Tensor [columns, window width]
---@return cg.Tensor patches [batch, rows, columns, cells of a window, channels]
local function patches_at(images, ys, xs)
  local picked = build.op("GatherV2", { build.op("GatherV2", { images, xs, 2 }), ys, 1 })
  local batch, rows, height, columns, width, channels = unpack(sizes.of(picked, 6))
  return reshape(transpose(picked, { 0, 1, 3, 2, 4, 5 }), { batch, rows, columns, height * width, channels })
end

M.ExtractImagePatches = tools.composed(1, function(draft, images)
  local taps, strides, rates =
    spatial(draft, "ksizes", 4), spatial(draft, "strides", 4), spatial(draft, "rates", 4)
  local shape, padding = sizes.of(images, 4), padding_of(draft)
  local ys, y_margins = windows_along(shape[2], taps[1], strides[1], rates[1], padding)
  local xs, x_margins = windows_along(shape[3], taps[2], strides[2], rates[2], padding)
  local patches =
    patches_at(build.op("Pad", { images, { { 0, 0 }, y_margins, x_margins, { 0, 0 } } }), ys, xs)
  local batch, rows, columns, cells, channels = unpack(sizes.of(patches, 5))
  return reshape(patches, { batch, rows, columns, cells * channels })
end)

---A filter for fewer channels than the images have splits both into groups.
---@type cg.Translation
function M.Conv2D(draft)
  local images, filter = draft:take_inputs(2)
  local channels, each = (images:_dims() or {})[4] or -1, (filter:_dims() or {})[3] or -1
  if each < 1 or channels <= each or channels % each ~= 0 then return draft:add("Conv2D") end
  tools.will_add(draft, channels / each)
  local results, filters = join.split(images, channels / each, 3), join.split(filter, channels / each, 3)
  for k, group in ipairs(results) do
    local part = tools.part(draft, "Conv2D", { group, filters[k] })
    part._taken = k == #results and draft._taken or setmetatable({}, { __index = draft._taken })
    results[k] = part:add("Conv2D").outputs[1]
  end
  return tools.finish(draft, { join.concat(results, 3) })
end

---A window over the channels alone, as in a maxout layer, must equal its stride.
---@type cg.Translation
function M.MaxPool(draft)
  local taps = tools.ints(draft, "ksize", 4)
  if taps[4] <= 1 then return draft:add("MaxPool", nil, { ksize = taps }) end
  local images, strides = draft:take_inputs(1), tools.ints(draft, "strides", 4)
  if table.concat(taps, " ") ~= table.concat(strides, " ") or table.concat(taps, " ", 1, 3) ~= "1 1 1" then
    errors.raise("UnimplementedError", "a window over channels must equal its strides, and cover one pixel")
  end
  local batch, height, width, channels = unpack(sizes.of(images, 4))
  local groups = reshape(images, { batch, height, width, sizes.quotient(channels, taps[4]), taps[4] })
  padding_of(draft)
  return tools.finish(draft, { reduce.reduce_max(groups, 4) })
end

---@param draft cg.Draft
---@param op_type string
---@param count integer Of the inputs before the window's size and strides.
---@return cg.Operation
local function with_window_inputs(draft, op_type, count)
  local inputs = { draft:take_inputs(count + 2) }
  local window =
    { ksize = tools.known(inputs[count + 1], "ksize"), strides = tools.known(inputs[count + 2], "strides") }
  return draft:add(op_type, { unpack(inputs, 1, count) }, window)
end

---@type cg.Translation
function M.MaxPoolV2(draft) return with_window_inputs(draft, "MaxPool", 1) end

---@type cg.Translation
function M.MaxPoolGradV2(draft) return with_window_inputs(draft, "MaxPoolGrad", 3) end

---@param shape cg.Size[]
---@param dtype cg.DType
---@return cg.Tensor offsets [batch, 1, 1, 1]: where each image starts among all elements.
local function image_starts(shape, dtype)
  local each = unary.cast(build.indices(shape[2] * shape[3] * shape[4]), dtype)
  return reshape(unary.cast(sizes.range(shape[1]), dtype) * each, { shape[1], 1, 1, 1 })
end

---A position in the padding moves to the nearest cell, which is in the same window.
M.MaxPoolWithArgmax = tools.composed(1, function(draft, images)
  local taps, strides, padding = spatial(draft, "ksize", 4), spatial(draft, "strides", 4), padding_of(draft)
  local shape, positions, dtype = sizes.of(images, 4), {}, draft:attr("Targmax", "type", dtypes.int64)
  for k = 1, 2 do
    local padded, margins = windows_along(shape[k + 1], taps[k], strides[k], 1, padding)
    positions[k] = build.op("Minimum", { build.op("Maximum", { padded - margins[1], 0 }), shape[k + 1] - 1 })
  end
  local ys, xs = unpack(positions)
  local winners = reduce.argmax(patches_at(images, ys, xs), 3, nil, nil, dtypes.int32)
  local function cell(along, tap, starts_shape)
    local starts = reshape(sizes.range(sizes.of(along, 2)[1]) * sizes.of(along, 2)[2], starts_shape)
    return build.op("GatherV2", { reshape(along, { -1 }), starts + tap, 0 })
  end
  local y, x =
    cell(ys, sizes.quotient(winners, taps[2]), { -1, 1, 1 }), cell(xs, winners % taps[2], { -1, 1 })
  local indices = unary.cast((y * shape[3] + x) * shape[4] + sizes.range(shape[4]), dtype)
  if draft:attr("include_batch_in_index", "bool", false) then
    indices = indices + image_starts(shape, dtype)
  end
  local window =
    { ksize = { 1, taps[1], taps[2], 1 }, strides = { 1, strides[1], strides[2], 1 }, padding = padding }
  return build.op("MaxPool", { images }, window), indices
end)

M.MaxPoolGradWithArgmax = tools.composed(3, function(draft, images, grad, indices)
  local shape = sizes.of(images, 4)
  tools.revise(draft, { ksize = false, strides = false, padding = false }) -- the indices say it all
  if not draft:attr("include_batch_in_index", "bool", false) then
    indices = indices + image_starts(shape, indices.dtype)
  end
  return reshape(build.op("UnsortedSegmentSum", { grad, indices, sizes.product(shape) }), shape)
end)

---The slices that a window covers in depth become channels of one image.
---@param draft cg.Draft
---@param volumes cg.Tensor
---@param filter cg.Tensor
---@return cg.Tensor
local function convolved(draft, volumes, filter)
  tools.choice(draft, "data_format", { "NDHWC" }, "NDHWC")
  local strides, rates = spatial(draft, "strides", 5), spatial(draft, "dilations", 5, { 1, 1, 1, 1, 1 })
  local batch, depth, height, width, channels = unpack(sizes.of(volumes, 5))
  local taps, padding = sizes.of(filter, 5), padding_of(draft)
  local slices, margins = windows_along(depth, taps[1], strides[1], rates[1], padding)
  local padded = build.op("Pad", { volumes, { { 0, 0 }, margins, { 0, 0 }, { 0, 0 }, { 0, 0 } } })
  local stacked, count =
    transpose(build.op("GatherV2", { padded, slices, 1 }), { 0, 1, 3, 4, 2, 5 }), sizes.of(slices, 2)[1]
  local images = build.op("Conv2D", {
    reshape(stacked, { batch * count, height, width, taps[1] * channels }),
    reshape(transpose(filter, { 1, 2, 0, 3, 4 }), { taps[2], taps[3], taps[1] * channels, taps[5] }),
  }, {
    strides = { 1, strides[2], strides[3], 1 },
    dilations = { 1, rates[2], rates[3], 1 },
    padding = padding,
  })
  return reshape(images, { batch, count, unpack(sizes.of(images, 4), 2) })
end
M.Conv3D = tools.composed(2, convolved)

M.Conv3DBackpropInputV2 = tools.composed(3, function(draft, shape, filter, grad)
  return tools.gradient(function(x) return convolved(draft, x, filter) end, tools.zeros(shape, grad), grad)
end)

M.Conv3DBackpropFilterV2 = tools.composed(3, function(draft, volumes, shape, grad)
  return tools.gradient(
    function(filter) return convolved(draft, volumes, filter) end,
    tools.zeros(shape, grad),
    grad
  )
end)

---Each slice is pooled, and then the slices.
---@param op_type string
---@return fun(draft: cg.Draft, volumes: cg.Tensor): cg.Tensor
local function pooling(op_type)
  return function(draft, volumes)
    tools.choice(draft, "data_format", { "NDHWC" }, "NDHWC")
    local taps, strides, padding = spatial(draft, "ksize", 5), spatial(draft, "strides", 5), padding_of(draft)
    local function pooled(images, y, x)
      local window = {
        ksize = { 1, taps[y], taps[x] or 1, 1 },
        strides = { 1, strides[y], strides[x] or 1, 1 },
        padding = padding,
      }
      return build.op(op_type, { images }, window)
    end
    local batch, depth, height, width, channels = unpack(sizes.of(volumes, 5))
    local slices = pooled(reshape(volumes, { batch * depth, height, width, channels }), 2, 3)
    local _, rows, columns = unpack(sizes.of(slices, 4))
    local result = pooled(reshape(slices, { batch, depth, rows * columns, channels }), 1)
    return reshape(result, { batch, sizes.of(result, 4)[2], rows, columns, channels })
  end
end
M.MaxPool3D, M.AvgPool3D = tools.composed(1, pooling("MaxPool")), tools.composed(1, pooling("AvgPool"))

M.MaxPool3DGrad = tools.composed(3, function(draft, volumes, _, grad)
  return tools.gradient(function(x) return pooling("MaxPool")(draft, x) end, volumes, grad)
end)

M.AvgPool3DGrad = tools.composed(2, function(draft, shape, grad)
  return tools.gradient(function(x) return pooling("AvgPool")(draft, x) end, tools.zeros(shape, grad), grad)
end)

return M
