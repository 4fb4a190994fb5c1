-- A figure as a list of things to paint, which the writers of SVG, of pixels and of the terminal all read.
-- Lengths are in points, from the top left corner.
local colors = require("cg.plot.colors")
local font = require("cg.plot.font")

local M = {}

---@alias cg.plot.Box number[] Left, top, right and bottom.

---@class cg.plot.Item
---@field kind "path"|"markers"|"text"|"image"
---@field role string What it is in the figure; its class in the SVG.
---@field clip? cg.plot.Box
---@field points? number[] x and y in turn. In a path, a pair of NaNs starts another piece.
---@field fill? cg.plot.Color Closes a path, and fills it by the even-odd rule.
---@field stroke? cg.plot.Color
---@field width? number Of the stroke.
---@field dashes? number[]
---@field is_crisp? boolean Its edges fall on whole pixels.
---@field marker? cg.plot.Marker
---@field colors? cg.plot.Color[] For each marker, or one for all.
---@field sizes? number[] Likewise.
---@field text? string One line.
---@field x? number With `y`, a point on the baseline.
---@field y? number
---@field size? number
---@field anchor? number Where that point is, from 0 for the start of the line to 1 for its end.
---@field angle? number In degrees, anticlockwise.
---@field box? cg.plot.Box Of an image, or around a text.
---@field pixels? cg.Array uint8 [height, width, 4]

---@class cg.plot.Scene
---@field width number
---@field height number
---@field zoom number The size of its points on paper; below 1 for a crowded figure.
---@field items cg.plot.Item[]

---@class cg.plot.Label Text of any number of lines.
---@field text string
---@field size number
---@field color? cg.plot.Color
---@field angle? number
---@field across? number Which point of its box is placed, from 0 for the left to 1 for the right.
---@field down? number From 0 for the top to 1 for the bottom; the last baseline if left out.

---@param box cg.plot.Box
---@return number[]
function M.corners(box) return { box[1], box[2], box[3], box[2], box[3], box[4], box[1], box[4] } end

---@param box cg.plot.Box
---@param margin number
---@return cg.plot.Box
function M.grown(box, margin) return { box[1] - margin, box[2] - margin, box[3] + margin, box[4] + margin } end

---@param a cg.plot.Box
---@param b cg.plot.Box
---@return boolean
function M.overlap(a, b) return a[1] < b[3] and b[1] < a[3] and a[2] < b[4] and b[2] < a[4] end

---@param box cg.plot.Box
---@param x number
---@param y number
---@return boolean
function M.contains(box, x, y) return x >= box[1] and x <= box[3] and y >= box[2] and y <= box[4] end

---The box around a label that is placed at a point.
---@param label cg.plot.Label
---@param x number
---@param y number
---@return cg.plot.Box
function M.box_of(label, x, y)
  local width, height = font.measure(label.text, label.size)
  local cos, sin =
    math.abs(math.cos(math.rad(label.angle or 0))), math.abs(math.sin(math.rad(label.angle or 0)))
  width, height = width * cos + height * sin, width * sin + height * cos
  local left = x - width * (label.across or 0)
  local top = y - (label.down and height * label.down or height - (1 - font.ASCENT) * label.size * cos)
  return { left, top, left + width, top + height }
end

---@param items cg.plot.Item[]
---@param role string
---@param label cg.plot.Label
---@param x number
---@param y number
function M.add_label(items, role, label, x, y)
  local box, angle = M.box_of(label, x, y), label.angle or 0
  local width, height = font.measure(label.text, label.size)
  local cos, sin, anchor =
    math.cos(math.rad(angle)), math.sin(math.rad(angle)), angle == 0 and label.across or 0.5
  for k, line in ipairs(font.lines(label.text)) do
    -- From the middle of the box, along the line and across it.
    local along, below = (anchor - 0.5) * width, (font.ASCENT + (k - 1) * font.LINE) * label.size - height / 2
    items[#items + 1] = line ~= ""
        and {
          kind = "text",
          role = role,
          text = line,
          size = label.size,
          fill = label.color or colors.BLACK,
          x = (box[1] + box[3]) / 2 + along * cos + below * sin,
          y = (box[2] + box[4]) / 2 - along * sin + below * cos,
          anchor = anchor,
          angle = angle,
          box = box,
        }
      or nil
  end
end

---Thin horizontal and vertical lines.
---@param role string
---@param points number[]
---@return cg.plot.Item
function M.rule(role, points)
  return {
    kind = "path",
    role = role,
    points = points,
    stroke = colors.BLACK,
    width = 0.8,
    is_crisp = true,
  }
end

---@param points number[]
---@param x number
---@param y number
function M.add_point(points, x, y)
  local count = #points
  points[count + 1], points[count + 2] = x, y
end

---Ends the current piece of a path, if there is one.
---@param points number[]
function M.add_gap(points)
  if points[1] and points[#points] == points[#points] then M.add_point(points, 0 / 0, 0 / 0) end
end

return M
