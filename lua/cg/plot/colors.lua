-- Colours and colour maps, as matplotlib spells them.
local data = require("cg.plot.data")
local errors = require("cg.core.errors")
local palettes = require("cg.plot.palettes")
local text = require("cg.core.text")

local M = {}

---@alias cg.plot.Color number[] Red, green, blue and alpha, from 0 to 1.

---@class cg.plot.Mapping From values to colours; what a colour bar explains.
---@field colors cg.plot.Color[] Each for an equal share of the range, or for a band between `levels`.
---@field low number
---@field high number
---@field levels? number[]

M.BLACK, M.WHITE, M.NONE = { 0, 0, 0, 1 }, { 1, 1, 1, 1 }, { 0, 0, 0, 0 }

---@param digits string
---@return cg.plot.Color
local function from_hex(digits)
  local color = {}
  for pair in digits:gmatch("..") do
    table.insert(color, tonumber(pair, 16) / 255)
  end
  color[4] = color[4] or 1
  return color
end

---@param words string
---@return cg.plot.Color[]
local function from_words(words)
  local list = {}
  for digits in words:gmatch("%x+") do
    table.insert(list, from_hex(digits))
  end
  return list
end

local CYCLE = from_words(palettes.sets.tab10)
local NAMED = { none = M.NONE }
for name, digits in
  (palettes.names .. " b=0000ff g=008000 r=ff0000 c=00bfbf m=bf00bf y=bfbf00 k=000000 w=ffffff"):gmatch(
    "(%l+)=(%x+)"
  )
do
  NAMED[name] = from_hex(digits)
end
for k, name in ipairs({ "blue", "orange", "green", "red", "purple", "brown", "pink", "gray", "olive", "cyan" }) do
  NAMED["tab:" .. name] = CYCLE[k]
end

---@param index integer From 0.
---@return cg.plot.Color
function M.of_cycle(index) return CYCLE[index % #CYCLE + 1] end

---@param name string
---@return cg.plot.Color?
function M.named(name)
  local digits, grey, index = name:match("^#(%x+)$") or "", tonumber(name), tonumber(name:match("^C(%d%d?)$"))
  if #digits == 3 or #digits == 4 then digits = digits:gsub(".", "%0%0") end
  if #digits == 6 or #digits == 8 then return from_hex(digits) end
  if grey and grey >= 0 and grey <= 1 then return { grey, grey, grey, 1 } end
  return index and M.of_cycle(index) or NAMED[name:lower()]
end

---@param color cg.plot.Color
---@param alpha? number
---@return cg.plot.Color
function M.with_alpha(color, alpha)
  if not data.within("alpha", alpha, 0, 1) or color == M.NONE then return color end
  return { color[1], color[2], color[3], alpha }
end

---@param value any A name, or 3 or 4 numbers.
---@param alpha? number
---@return cg.plot.Color
function M.parse(value, alpha)
  if type(value) == "string" then
    local color = M.named(value)
    if not color then
      errors.raise(
        "ValueError",
        "'%s' is not a colour%s",
        value,
        text.suggestion(value, text.sorted_keys(NAMED))
      )
    end
    return M.with_alpha(color --[[@as cg.plot.Color]], alpha)
  end
  local color = data.flat(value, "color")
  if #color ~= 3 and #color ~= 4 then
    errors.raise(
      "ValueError",
      "a colour is a name, or 3 or 4 numbers from 0 to 1, not %s",
      text.describe(value)
    )
  end
  for _, part in ipairs(color) do
    data.within("color", part, 0, 1)
  end
  color[4] = color[4] or 1
  return M.with_alpha(color, alpha)
end

---One colour or several. Equal names give the same table.
---@param value any
---@param alpha? number
---@return cg.plot.Color[]
function M.parse_list(value, alpha)
  if type(value) ~= "table" and type(value) ~= "userdata" then return { M.parse(value, alpha) } end
  if #value > 0 and type(value[1]) == "number" then return { M.parse(value, alpha) } end
  local list, known = {}, {}
  for k = 1, #value do
    local each = value[k]
    list[k] = known[each] or M.parse(each, alpha)
    known[each] = list[k]
  end
  return list
end

---@param stops cg.plot.Color[]
---@return cg.plot.Color[]
local function blended(stops)
  local list = {}
  for k = 0, 255 do
    local at = k / 255 * (#stops - 1)
    local before = math.min(math.floor(at), #stops - 2)
    local from, to, color = stops[before + 1], stops[before + 2], {}
    for part = 1, 4 do
      color[part] = from[part] + (to[part] - from[part]) * (at - before)
    end
    list[k + 1] = color
  end
  return list
end

---@param cmap? string|table A name, or a list of colours.
---@param alpha? number
---@return cg.plot.Color[]
function M.map(cmap, alpha)
  if type(cmap) == "table" and #cmap > 0 then return M.parse_list(cmap, alpha) end
  local name, reversals = tostring(cmap or "viridis"):gsub("^grey", "gray"):gsub("_r$", "")
  local gradient, set = palettes.gradients[name], palettes.sets[name]
  if not (gradient or set) then
    local names = table.concat(text.sorted_keys(palettes.gradients), ", ")
      .. ", "
      .. table.concat(text.sorted_keys(palettes.sets), ", ")
    errors.raise("ValueError", "there is no colour map '%s'; there are %s", name, names)
  end
  local list, map = gradient and blended(from_words(gradient)) or from_words(set), {}
  for k, color in ipairs(list) do
    map[reversals > 0 and #list + 1 - k or k] = M.with_alpha(color, alpha)
  end
  return map
end

---@param values number[]
---@param map cg.plot.Color[]
---@param vmin? number
---@param vmax? number
---@return cg.plot.Mapping
function M.mapping(values, map, vmin, vmax)
  local extent = data.extent(values)
  if extent.low > extent.high then
    extent.low, extent.high = 0, 1
  end
  local low = vmin and data.finite(vmin, 1, "vmin")[1] or math.min(extent.low, vmax or math.huge)
  local high = vmax and data.finite(vmax, 1, "vmax")[1] or math.max(extent.high, low)
  if low > high then errors.raise("ValueError", "vmin, %s, is above vmax, %s", low, high) end
  return { colors = map, low = low, high = high }
end

---The place of a value's colour in `mapping.colors`; 0 for NaN and the infinities.
---@param mapping cg.plot.Mapping
---@param value number
---@return integer
function M.index(mapping, value)
  if not data.is_finite(value) then return 0 end
  local count, fraction = #mapping.colors, data.fraction(value, mapping.low, mapping.high)
  if fraction ~= fraction then return 1 end
  return math.max(1, math.min(count, math.floor(fraction * count) + 1))
end

---@param color cg.plot.Color
---@return string
function M.hex(color)
  return ("#%02x%02x%02x"):format(color[1] * 255 + 0.5, color[2] * 255 + 0.5, color[3] * 255 + 0.5)
end

return M
