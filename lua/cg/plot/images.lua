-- The methods of Axes that draw images.
local api = require("cg.core.api")
local array = require("cg.core.array")
local artist = require("cg.plot.artist")
local axis = require("cg.plot.axis")
local colors = require("cg.plot.colors")
local data = require("cg.plot.data")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local kernels = require("cg.np.kernels")
local text = require("cg.core.text")

---@class cg.Axes
local Axes = {}

local LONGEST_SIDE = 4096

---@param values number[] [pixels, channels]
---@param channels integer 3 or 4
---@param is_whole boolean Whether the type says that they go up to 255.
---@param how { vmin?: number, vmax?: number, alpha?: number }
---@return cg.Array pixels uint8 [pixels, 4]
local function from_colors(values, channels, is_whole, how)
  local has_fractions = false
  for _, value in ipairs(values) do
    has_fractions = has_fractions or value % 1 > 0
  end
  -- A Lua list has no type to tell bytes from fractions.
  local full = (is_whole or not has_fractions and data.extent(values).high > 1) and 255 or 1
  local range = colors.mapping({}, {}, how.vmin or 0, how.vmax or full)
  local bytes, opacity = {}, data.within("alpha", how.alpha, 0, 1) or 1
  for pixel = 0, #values / channels - 1 do
    local is_known = true
    for channel = 1, 4 do
      local value = channel <= channels and values[pixel * channels + channel] or full
      value = 255 * (channel == 4 and value / full or data.fraction(value, range.low, range.high))
      is_known = is_known and value == value
      value = is_known and math.max(0, math.min(255, value)) or 0
      bytes[pixel * 4 + channel] = math.floor(value * (channel == 4 and opacity or 1) + 0.5)
    end
  end
  return kernels.view(array.new(bytes, dtypes.uint8), { -1, 4 })
end

---@param values number[]
---@param mapping cg.plot.Mapping
---@return cg.Array pixels uint8 [pixels, 4]
local function from_values(values, mapping)
  local palette, indices = { { 0, 0, 0, 0 } }, {}
  for k, color in ipairs(mapping.colors) do
    palette[k + 1] = {}
    for channel = 1, 4 do
      palette[k + 1][channel] = math.floor(color[channel] * 255 + 0.5)
    end
  end
  for k = 1, #values do
    indices[k] = colors.index(mapping, values[k])
  end
  return kernels.gather(array.new(palette, dtypes.uint8), kernels.integers(indices), 0)
end

---@param source any What the user gave.
---@param numbers cg.Array
---@param channels integer
---@param how { cmap: any, vmin?: number, vmax?: number, alpha?: number }
---@return cg.Array pixels uint8 [pixels, 4]
---@return cg.plot.Mapping?
local function colored(source, numbers, channels, how)
  local values, first = data.flat(numbers, "X"), data.first(source)
  local map = colors.map(how.cmap, how.alpha)
  if channels == 1 then
    local mapping = colors.mapping(values, map, how.vmin, how.vmax)
    return from_values(values, mapping), mapping
  end
  local dtype = array.is(first) and first.dtype or dtypes.float32
  local is_whole = dtype ~= dtypes.float32 and dtype ~= dtypes.float64 and dtype ~= dtypes.bool
  return from_colors(values, channels, is_whole, how)
end

---The rows or columns that are in view, in the order in which they appear, and where they start and end.
---@param count integer
---@param start number The position of the outer edge of the first.
---@param finish number
---@param low number
---@param high number
---@return integer[] indices
---@return number from
---@return number to
local function in_view(count, start, finish, low, high)
  local step, indices = (finish - start) / count, {}
  local a, b = (low - start) / step, (high - start) / step
  local first, last =
    math.max(0, math.floor(math.min(a, b) + 1e-6)), math.min(count, math.ceil(math.max(a, b) - 1e-6))
  local kept = step ~= 0 and math.min(last - first, LONGEST_SIDE) or 0
  for k = 1, kept do
    indices[k] = first + math.floor(((step > 0 and k or kept + 1 - k) - 0.5) * (last - first) / kept)
  end
  local from, to = start + first * step, start + last * step
  return indices, math.max(math.min(from, to), low - 1e4), math.min(math.max(from, to), high + 1e4)
end

---@param ax cg.Axes
---@param pixels cg.Array uint8 [height, width, 4]
---@param edges number[] The x of the first and the last column's outer edge, and the y of the rows'.
---@param mapping? cg.plot.Mapping
---@return cg.Artist
local function add_image(ax, pixels, edges, mapping)
  axis.cover(ax._x, { edges[1], edges[2] }, true)
  axis.cover(ax._y, { edges[3], edges[4] }, true)
  return artist.add(ax, artist.IMAGES, function(view)
    if ax._x.range.is_log or ax._y.range.is_log then
      errors.raise("ValueError", "an image needs linear axes")
    end
    local box, shape = view.box, pixels.shape
    local columns, left, right = in_view(shape[2], view.x(edges[1]), view.x(edges[2]), box[1], box[3])
    local rows, top, bottom = in_view(shape[1], view.y(edges[3]), view.y(edges[4]), box[2], box[4])
    if not (rows[1] and columns[1]) then return end
    local part =
      kernels.gather(kernels.gather(pixels, kernels.integers(rows), 0), kernels.integers(columns), 1)
    table.insert(
      view.items,
      { kind = "image", role = "image", pixels = part, box = { left, top, right, bottom }, clip = box }
    )
  end, nil, nil, mapping)
end

---Draws an image, with sharp pixels. NaN is transparent.
---@param X any [height, width] or [height, width, 1] for a colour map. Or with 3 or 4 channels, RGB or RGBA: floats from 0 to 1, or whole numbers up to 255.
---@param cmap? string|table For one channel. "viridis" if left out; "gray" goes from black to white.
---@param aspect? string|number "equal" if left out, for square pixels; or "auto".
---@param interpolation? string "nearest" or "none", which are the same.
---@param alpha? number
---@param vmin? number The value at the start of the colour map; the least if left out. In RGB, that of black.
---@param vmax? number
---@param origin? string Where the first row is: "upper" if left out, or "lower".
---@param extent? any Its edges on the axes: `{ left, right, bottom, top }`.
---@return cg.Artist
function Axes:imshow(X, cmap, aspect, interpolation, alpha, vmin, vmax, origin, extent)
  local numbers = data.array(X, "X")
  local height, width, channels = unpack(numbers.shape)
  if
    not (numbers.size > 0 and (numbers.ndim == 2 or numbers.ndim == 3 and channels <= 4 and channels ~= 2))
  then
    local advice = numbers.ndim == 1 and "Give it rows first, as in image:reshape({ 28, 28 })"
      or "For a batch of images, use image_grid"
    local problem = "an image has the shape (height, width), or also 1, 3 or 4 channels, not %s"
    errors.raise_advised("ValueError", numbers.size > 0 and advice or nil, problem, text.tuple(numbers.shape))
  end
  api.one_of("interpolation", interpolation or "nearest", { "nearest", "none" })
  local is_upper = api.one_of("origin", origin or "upper", { "upper", "lower" }) == "upper"
  local left, right, bottom, top =
    -0.5, width - 0.5, is_upper and height - 0.5 or -0.5, is_upper and -0.5 or height - 0.5
  if extent then
    left, right, bottom, top = unpack(data.finite(extent, 4, "extent"))
  end
  local pixels, mapping =
    colored(X, numbers, channels or 1, { cmap = cmap, vmin = vmin, vmax = vmax, alpha = alpha })
  self:set_aspect(aspect or "equal")
  self._x.range.is_inverted, self._y.range.is_inverted = left > right, bottom > top
  self._x.range.is_whole, self._y.range.is_whole = not extent, not extent
  local edges = { left, right, is_upper and top or bottom, is_upper and bottom or top }
  return add_image(self, kernels.view(pixels, { height, width, 4 }), edges, mapping)
end

---@param shape integer[]
---@return integer height
---@return integer width
---@return integer channels
local function tile_shape(shape)
  local side = math.sqrt(shape[2] or 0.5)
  if #shape == 2 and side % 1 == 0 and shape[1] * side > 0 then return side, side, 1 end
  local channels = shape[4] or 1
  if
    (#shape ~= 3 and #shape ~= 4)
    or channels == 2
    or channels > 4
    or shape[1] * shape[2] * shape[3] * channels == 0
  then
    local problem = "images have the shape (count, height, width), or also 1, 3 or 4 channels, not %s"
    errors.raise("ValueError", problem, text.tuple(shape))
  end
  return shape[2], shape[3], channels
end

---Draws a batch of images side by side, row by row, on one scale of colours.
---@param images any [count, height, width], with or without channels as for `imshow`. Or [count, pixels] for square ones, as MNIST has them.
---@param ncols? integer If left out, the grid is about square.
---@param cmap? string|table "gray" if left out.
---@param vmin? number
---@param vmax? number
---@param padding? integer The pixels between two images; 1 if left out.
---@return cg.Artist
function Axes:image_grid(images, ncols, cmap, vmin, vmax, padding)
  local numbers = data.array(images, "images")
  local count, height, width, channels = numbers.shape[1], tile_shape(numbers.shape)
  ncols = math.min(count, data.within("ncols", ncols, 1, math.huge) or math.ceil(math.sqrt(count)))
  padding = data.within("padding", padding, 0, 100) or 1
  local nrows = math.ceil(count / ncols)
  local pixels, mapping =
    colored(images, numbers, channels, { cmap = cmap or "gray", vmin = vmin, vmax = vmax })
  local tiles = kernels.view(pixels, { count, height, width, 4 })
  tiles = kernels.apply(
    "Pad",
    { tiles, kernels.integers({ { 0, nrows * ncols - count }, { 0, padding }, { 0, padding }, { 0, 0 } }) }
  )
  height, width = height + padding, width + padding
  tiles = kernels.move_axis(kernels.view(tiles, { nrows, ncols, height, width, 4 }), 1, 2)
  height, width = nrows * height, ncols * width
  local size = kernels.integers({ height - padding, width - padding, 4 })
  local grid =
    kernels.apply("Slice", { kernels.view(tiles, { height, width, 4 }), kernels.integers({ 0, 0, 0 }), size })
  self._aspect, self._is_off, self._y.range.is_inverted = 1, true, true
  return add_image(self, grid, { -0.5, width - padding - 0.5, -0.5, height - padding - 0.5 }, mapping)
end

return Axes
