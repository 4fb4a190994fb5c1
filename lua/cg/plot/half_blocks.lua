-- Areas and images in a terminal, where each half of a cell can have its own colour.
local cells = require("cg.plot.cells")
local native = require("cg.native")

local M = {}

local HALF = cells.HEIGHT / 2

---@param sketch cg.plot.Sketch
---@param column integer
---@param half integer From 1, downwards.
---@param color cg.plot.Color
---@return cg.plot.Cell
local function fill_half(sketch, column, half, color)
  local cell, alpha = sketch.cells[math.ceil(half / 2)][column], color[4]
  local under, mixed = cell.halves[2 - half % 2], {}
  for part = 1, 3 do
    mixed[part] = color[part] * alpha + (under and under[part] or 1) * (1 - alpha)
  end
  cell.halves[2 - half % 2] = mixed
  return cell
end

---@param sketch cg.plot.Sketch
---@param item any
function M.fill(sketch, item)
  local points, is_bar = item.points, item.role == "bar"
  for half = 1, sketch.rows * 2 do
    local y, crossings, start = (half - 0.5) * HALF, {}, 1
    for k = 1, #points - 1, 2 do
      local following = points[k + 2] and points[k + 2] == points[k + 2] and k + 2 or start
      local x0, y0, x1, y1 = points[k], points[k + 1], points[following], points[following + 1]
      if x0 ~= x0 then
        start = k + 2
      elseif (y0 < y) ~= (y1 < y) then
        table.insert(crossings, (x0 + (x1 - x0) * (y - y0) / (y1 - y0)) / cells.WIDTH)
      end
    end
    table.sort(crossings)
    for k = 1, #crossings - 1, 2 do
      local first, last = math.floor(crossings[k] + 1.5), math.floor(crossings[k + 1] + 0.5)
      if is_bar and first > last then -- a thin bar still shows
        first, last = math.ceil(crossings[k]), math.ceil(crossings[k])
      end
      for column = math.max(first, 1), math.min(last, sketch.columns) do
        local cell = fill_half(sketch, column, half, item.fill)
        cell.is_bar, cell.ink = is_bar, item.fill
      end
    end
  end
end

---The pixels, counted from 0, that lie under a stretch of an image.
---@param from number
---@param to number
---@param start number
---@param finish number
---@param count integer
---@return integer first
---@return integer last
local function pixels_under(from, to, start, finish, count)
  local a, b = (from - start) / (finish - start) * count, (to - start) / (finish - start) * count
  if b - a <= 1 then
    a, b = math.floor((a + b) / 2), math.floor((a + b) / 2) + 1
  end
  return math.max(0, math.floor(a + 0.5)), math.min(count, math.floor(b + 0.5)) - 1
end

---@param sketch cg.plot.Sketch
---@param item any
function M.paste(sketch, item)
  local bytes, box, height, width = native.array_bytes(item.pixels), item.box, unpack(item.pixels.shape)
  for half = 1, sketch.rows * 2 do
    local top, bottom = pixels_under((half - 1) * HALF, half * HALF, box[2], box[4], height)
    for column = 1, sketch.columns do
      local left, right =
        pixels_under((column - 1) * cells.WIDTH, column * cells.WIDTH, box[1], box[3], width)
      local red, green, blue, weight, count = 0, 0, 0, 0, 0
      for row = top, bottom do
        for at = (row * width + left) * 4 + 1, (row * width + right) * 4 + 1, 4 do
          local r, g, b, a = bytes:byte(at, at + 3)
          red, green, blue, weight, count =
            red + r * a, green + g * a, blue + b * a, weight + a * 255, count + (a > 0 and 1 or 0)
        end
      end
      if count > 0 then
        fill_half(
          sketch,
          column,
          half,
          { red / weight, green / weight, blue / weight, weight / count / 255 ^ 2 }
        )
      end
    end
  end
end

return M
