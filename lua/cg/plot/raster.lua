-- A scene as pixels.
local array = require("cg.core.array")
local colors = require("cg.plot.colors")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local font = require("cg.plot.font")
local kernels = require("cg.np.kernels")
local native = require("cg.native")
local style = require("cg.plot.style")

local M = {}

local LONGEST_SIDE, SOLID = 16384, {}

---@class cg.plot.Canvas
---@field pixels cg.Array
---@field scale number Pixels in a point.
---@field clip cg.plot.Box

---@param numbers number[]
---@param factor number
---@return number[]
local function scaled(numbers, factor)
  local result = {}
  for k = 1, #numbers do
    result[k] = numbers[k] * factor
  end
  return result
end

---Strokes an open path a stretch at a time, since cairo's time grows with the square of the crossings.
---@param canvas cg.plot.Canvas
---@param item cg.plot.Item
---@param points number[]
---@param width number
local function stroke_in_stretches(canvas, item, points, width)
  local STRETCH = 200
  for first = 1, #points - 3, STRETCH do
    local stretch = { unpack(points, first, math.min(#points, first + STRETCH + 1)) }
    native.paint_outline(canvas.pixels, canvas.clip, item.stroke, stretch, width, SOLID, false, false)
  end
end

---@type table<string, fun(canvas: cg.plot.Canvas, item: any)>
local painters = {}

---@param canvas cg.plot.Canvas
---@param item any
function painters.path(canvas, item)
  local points = scaled(item.points, canvas.scale)
  if item.fill and item.fill[4] > 0 then
    native.paint_outline(canvas.pixels, canvas.clip, item.fill, points, 0, SOLID, true, item.is_crisp)
  end
  if not item.stroke then return end
  local width, dashes = item.width * canvas.scale, scaled(item.dashes or SOLID, canvas.scale)
  if item.is_crisp then
    width = math.max(1, math.floor(width + 0.5))
    for k = 1, #points do
      points[k] = math.floor(points[k] + 0.5) + width % 2 / 2
    end
  end
  if #points > 2000 and not dashes[1] and item.stroke[4] == 1 then
    return stroke_in_stretches(canvas, item, points, width)
  end
  native.paint_outline(
    canvas.pixels,
    canvas.clip,
    item.stroke,
    points,
    width,
    dashes,
    item.fill ~= nil,
    false
  )
end

---@param canvas cg.plot.Canvas
---@param item any
function painters.markers(canvas, item)
  local marker, scale, points = item.marker, canvas.scale, {}
  local outline, width = marker.outline, item.width * scale
  for k = 1, #item.points / 2 do
    local color = item.colors[k]
    local size = style.marker_size(item, k) * scale
    for at = 1, #outline, 2 do
      points[at] = item.points[2 * k - 1] * scale + outline[at] * size
      points[at + 1] = item.points[2 * k] * scale + outline[at + 1] * size
    end
    if not marker.is_open then
      native.paint_outline(canvas.pixels, canvas.clip, color, points, 0, SOLID, true, false)
    end
    if (marker.is_open or item.stroke) and width > 0 then
      native.paint_outline(
        canvas.pixels,
        canvas.clip,
        marker.is_open and color or item.stroke,
        points,
        width,
        SOLID,
        not marker.is_open,
        false
      )
    end
  end
end

---@param canvas cg.plot.Canvas
---@param item any
function painters.text(canvas, item)
  local angle, before, scale =
    -math.rad(item.angle), font.measure(item.text, item.size) * item.anchor, canvas.scale
  local x, y = item.x - before * math.cos(angle), item.y - before * math.sin(angle)
  native.paint_text(
    canvas.pixels,
    canvas.clip,
    item.fill,
    item.text,
    x * scale,
    y * scale,
    item.size * scale,
    angle
  )
end

---@param canvas cg.plot.Canvas
---@param item any
function painters.image(canvas, item)
  native.paint_image(canvas.pixels, canvas.clip, colors.BLACK, item.pixels, scaled(item.box, canvas.scale))
end

---@param scene cg.plot.Scene
---@param dpi number
---@return cg.Array pixels uint8 [height, width, 3]
function M.pixels(scene, dpi)
  local scale = dpi / 72 * scene.zoom
  local width, height = math.floor(scene.width * scale + 0.5), math.floor(scene.height * scale + 0.5)
  if math.min(width, height) < 1 or math.max(width, height) > LONGEST_SIDE then
    local problem =
      "the figure would have %d by %d pixels, but a side must have from 1 to %d; change figsize or dpi"
    errors.raise("ValueError", problem, width, height, LONGEST_SIDE)
  end
  local pixels =
    kernels.apply("Fill", { kernels.integers({ height, width, 4 }), array.new(255, dtypes.uint8) })
  for _, item in ipairs(scene.items) do
    local clip = item.clip and scaled(item.clip, scale) or { 0, 0, width, height }
    painters[item.kind]({ pixels = pixels, scale = scale, clip = clip }, item)
  end
  return kernels.apply(
    "Slice",
    { pixels, kernels.integers({ 0, 0, 0 }), kernels.integers({ height, width, 3 }) }
  )
end

---@param pixels cg.Array uint8 [height, width, channels]
---@return string
function M.png(pixels) return kernels.result(kernels.apply("EncodePng", { pixels })) end

return M
