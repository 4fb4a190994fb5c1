-- The items of one Axes as characters: lines in Braille, and areas and images in half blocks.
local cells = require("cg.plot.cells")
local font = require("cg.plot.font")
local half_blocks = require("cg.plot.half_blocks")

local M = {}

-- A cell has 2 by 4 dots.
local DOT = cells.WIDTH / 2
local BITS = { [0] = 1, 8, 2, 16, 4, 32, 64, 128 }

---@class cg.plot.Cell
---@field halves table<integer, cg.plot.Color>
---@field dots integer
---@field ink? cg.plot.Color
---@field glyph? string
---@field is_bar? boolean
---@field is_grid? boolean
---@field is_text? boolean

---@class cg.plot.Sketch
---@field columns integer
---@field rows integer
---@field cells cg.plot.Cell[][]
---@field inks cg.plot.Inks

---@param sketch cg.plot.Sketch
---@param x number
---@param y number
---@param color cg.plot.Color
---@param glyph string|false
---@param is_grid? boolean
local function mark(sketch, x, y, color, glyph, is_grid)
  if
    not (
      x >= -0.01
      and y >= -0.01
      and x <= sketch.columns * cells.WIDTH + 0.01
      and y <= sketch.rows * cells.HEIGHT + 0.01
    )
  then
    return
  end
  local across = math.max(0, math.min(math.floor(x / DOT), sketch.columns * 2 - 1))
  local down = math.max(0, math.min(math.floor(y / DOT), sketch.rows * 4 - 1))
  local cell = sketch.cells[math.floor(down / 4) + 1][math.floor(across / 2) + 1]
  if is_grid then
    cell.is_grid = true
  else
    cell.ink, cell.glyph, cell.dots =
      color, glyph or nil, glyph and 0 or bit.bor(cell.dots, BITS[down % 4 * 2 + across % 2])
  end
end

---@param sketch cg.plot.Sketch
---@param item any
local function stroke(sketch, item)
  local points, travelled = item.points, 0
  local glyph, is_dashed =
    item.role == "line" and sketch.inks:glyph("line", item.stroke), item.dashes and item.dashes[1]
  for k = 1, #points - 3, 2 do
    local dx, dy = points[k + 2] - points[k], points[k + 3] - points[k + 1]
    local length = math.max(math.abs(dx), math.abs(dy)) / DOT
    local steps = dx == dx and math.min(math.floor(length) + 1, 1e4) or -1
    for step = 0, steps do
      if not is_dashed or (travelled + length * step / steps) % 6 < 3 then
        mark(
          sketch,
          points[k] + dx * step / steps,
          points[k + 1] + dy * step / steps,
          item.stroke,
          glyph,
          item.role == "grid"
        )
      end
    end
    travelled = travelled + (steps > 0 and length or 0)
  end
end

---Writes a text on the nearest row that has room. Without one, it is left out.
---@param sketch cg.plot.Sketch
---@param item any
local function write(sketch, item)
  local words = cells.cut(item.text, sketch.columns)
  local width = cells.width(words)
  local first = math.max(
    1,
    math.min(sketch.columns - width + 1, math.ceil(item.x / cells.WIDTH - width * item.anchor + 0.5))
  )
  for _, shift in ipairs({ 0, -1, 1, -2, 2 }) do
    local row = sketch.cells[math.max(1, math.ceil((item.y - 0.3 * item.size) / cells.HEIGHT)) + shift]
    local is_free = row ~= nil
    for column = first - 1, first + width do
      is_free = is_free and not (row[column] and row[column].is_text)
    end
    if is_free then
      local column, last = first, row[first]
      for character in words:gmatch(font.CHARACTER) do
        for k = 0, cells.columns(character) - 1 do
          last = row[column]
          last.glyph, last.ink, last.is_text, column = k == 0 and character or "", item.fill, true, column + 1
        end
        if cells.columns(character) == 0 and last and last.is_text then
          last.glyph = last.glyph .. character
        end
      end
      return
    end
  end
end

---@param cell cg.plot.Cell
---@param inks cg.plot.Inks
---@return string
local function shown(cell, inks)
  local upper, lower, dots = cell.halves[1], cell.halves[2], cell.dots
  local glyph = cell.glyph or dots > 0 and string.char(0xE2, 0xA0 + math.floor(dots / 64), 0x80 + dots % 64)
  if glyph then return inks:written(glyph, cell.ink, upper or lower) end
  if cell.is_bar then
    local block = upper and lower and (inks:glyph("bar", cell.ink or upper) or "") or upper and "▀" or "▄"
    return inks:written(block, lower or upper)
  end
  if cell.is_grid and not (upper or lower) then return inks:written("·", { 0.5, 0.5, 0.5 }) end
  return inks:area(upper, lower)
end

---@param items cg.plot.Item[]
---@param inks cg.plot.Inks
local function note_colors(items, inks)
  for _, item in ipairs(items) do
    if item.role == "line" or item.role == "bar" then inks:note(item.role, item.fill or item.stroke or {}) end
    for _, color in ipairs(item.colors or {}) do
      inks:note("markers", color)
    end
  end
end

---@param items cg.plot.Item[] In a box that starts at 0, 0.
---@param columns integer
---@param rows integer
---@param inks cg.plot.Inks
---@return string[] lines
function M.lines(items, columns, rows, inks)
  local sketch, lines = { columns = columns, rows = rows, cells = {}, inks = inks }, {}
  for row = 1, rows do
    sketch.cells[row] = {}
    for column = 1, columns do
      sketch.cells[row][column] = { halves = {}, dots = 0 }
    end
  end
  note_colors(items, inks)
  for _, item in ipairs(items) do
    if item.kind == "markers" then
      for k, color in ipairs(item.colors) do
        mark(sketch, item.points[2 * k - 1], item.points[2 * k], color, inks:glyph("markers", color))
      end
    elseif item.kind == "image" then
      half_blocks.paste(sketch, item)
    elseif item.kind == "text" then
      write(sketch, item)
    elseif item.fill and item.fill[4] > 0 then
      half_blocks.fill(sketch, item)
    elseif item.stroke and item.role ~= "leader" then
      stroke(sketch, item)
    end
  end
  for _, row in ipairs(sketch.cells) do
    for _, cell in ipairs(row) do
      for _, color in pairs(cell.is_bar and {} or cell.halves) do
        inks:note("area", color)
      end
    end
  end
  for k, row in ipairs(sketch.cells) do
    local parts = {}
    for column, cell in ipairs(row) do
      parts[column] = shown(cell, inks)
    end
    lines[k] = table.concat(parts)
  end
  return lines
end

return M
