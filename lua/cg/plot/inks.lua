-- How the colours of one Axes appear in a terminal. Where it has no colour, characters stand for them.
local cells = require("cg.plot.cells")
local class = require("cg.core.class")
local colors = require("cg.plot.colors")

---@class cg.plot.Inks
---@field has_color boolean
---@field ranks table<string, table<string, integer>> For lines, markers and bars: the order of their colours.
---@field counts table<string, integer>
---@field darkest number
---@field lightest number
---@overload fun(): cg.plot.Inks
local Inks = class.new("Inks")

local SHADES = { " ", "░", "▒", "▓", "█" }
local GLYPHS = {
  line = { false, "+", "*", "~", "=", "#", "%", "@", "&", "$" }, -- the first is drawn in Braille
  markers = { "•", "o", "x", "^", "s", "v", "d", "c", "n", "z" },
  bar = { "█", "░", "▓", "▒", "#", "=", "+", "%", "@", "/" },
}

function Inks:init()
  self.has_color, self.darkest, self.lightest = cells.has_color(), math.huge, -math.huge
  self.ranks, self.counts = { line = {}, markers = {}, bar = {} }, { line = 0, markers = 0, bar = 0 }
end

---@param color cg.plot.Color
---@return number
local function lightness(color) return 0.3 * color[1] + 0.59 * color[2] + 0.11 * color[3] end

---@param a cg.plot.Color
---@param b cg.plot.Color
---@return number
local function difference(a, b)
  return math.max(math.abs(a[1] - b[1]), math.abs(a[2] - b[2]), math.abs(a[3] - b[3]))
end

---Makes a colour known. All must be, before the first is used.
---@param kind string "line", "markers", "bar" or "area".
---@param color cg.plot.Color
function Inks:note(kind, color)
  if kind == "area" then
    self.darkest, self.lightest =
      math.min(self.darkest, lightness(color)), math.max(self.lightest, lightness(color))
  elseif self.counts[kind] <= #GLYPHS[kind] and not self.ranks[kind][colors.hex(color)] then
    self.counts[kind] = self.counts[kind] + 1
    self.ranks[kind][colors.hex(color)] = self.counts[kind]
  end
end

---@param kind string
---@param color cg.plot.Color
---@return string|false glyph False for Braille.
function Inks:glyph(kind, color)
  local is_plain = self.has_color or self.counts[kind] > #GLYPHS[kind]
  return GLYPHS[kind][not is_plain and self.ranks[kind][colors.hex(color)] or 1]
end

---The characters of the markers that have any of these colours, in their order.
---@param list cg.plot.Color[]
---@return string
function Inks:markers_among(list)
  local glyphs = {}
  for _, color in ipairs(list) do
    local glyph = self.ranks.markers[colors.hex(color)] and self:glyph("markers", color)
    if glyph and glyph ~= glyphs[#glyphs] then table.insert(glyphs, glyph) end
  end
  return table.concat(glyphs, " ")
end

---A line, a marker or text. Black and white take the terminal's own colour, since either may be its background.
---@param text string
---@param color? cg.plot.Color
---@param back? cg.plot.Color
---@return string
function Inks:written(text, color, back)
  if not self.has_color then return text end
  if back and color and difference(color, back) < 0.2 then
    color = lightness(back) > 0.5 and colors.BLACK or colors.WHITE
  elseif color and not back and (math.max(color[1], color[2], color[3]) < 0.2 or lightness(color) > 0.95) then
    color = nil
  end
  return cells.colored(text, color, back)
end

---A cell whose halves are filled.
---@param upper? cg.plot.Color
---@param lower? cg.plot.Color
---@return string
function Inks:area(upper, lower)
  if not (upper or lower) then return " " end
  if self.has_color then
    return upper and cells.colored("▀", upper, lower) or cells.colored("▄", lower)
  end
  local range, tones = self.lightest - self.darkest, { 0, 0 }
  for k, color in pairs({ upper, lower }) do
    tones[k] = range > 0.01 and (lightness(color) - self.darkest) / range or 0.5
  end
  if math.abs(tones[1] - tones[2]) > 0.5 then return tones[1] > tones[2] and "▀" or "▄" end
  return SHADES[math.max(1, math.min(#SHADES, math.floor((tones[1] + tones[2]) / 2 * #SHADES) + 1))]
end

return Inks
