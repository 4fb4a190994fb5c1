-- The methods of Axes that draw bars.
local api = require("cg.core.api")
local array = require("cg.core.array")
local artist = require("cg.plot.artist")
local axis = require("cg.plot.axis")
local colors = require("cg.plot.colors")
local data = require("cg.plot.data")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local scene = require("cg.plot.scene")

---@class cg.Axes
local Axes = {}

---@param project fun(value: number): number
---@param value number
---@param origin number The position of a value that a logarithmic axis lacks.
---@param low number
---@param high number
---@return number
local function edge(project, value, origin, low, high)
  local at = project(value)
  return math.max(low - 10, math.min(high + 10, at == at and at or origin))
end

---@param ax cg.Axes
---@param bars { lefts: number[], rights: number[], bottoms: number[], tops: number[] }
---@param fills cg.plot.Color[]
---@param stroke? cg.plot.Color
---@param label any
---@return cg.Artist
local function add_bars(ax, bars, fills, stroke, label)
  axis.cover(ax._x, bars.lefts)
  axis.cover(ax._x, bars.rights)
  axis.cover(ax._y, bars.bottoms, true)
  axis.cover(ax._y, bars.tops)
  local patch = { kind = "path", role = "bar", fill = fills[1], stroke = stroke, width = 1, is_crisp = true }
  return artist.add(ax, artist.AREAS, function(view)
    local left, top, right, bottom = unpack(view.box)
    for k = 1, #bars.lefts do
      if data.is_finite(bars.lefts[k] * 0 + bars.tops[k]) and bars.tops[k] ~= bars.bottoms[k] then
        local box = {
          edge(view.x, bars.lefts[k], left, left, right),
          edge(view.y, bars.tops[k], bottom, top, bottom),
          edge(view.x, bars.rights[k], left, left, right),
          edge(view.y, bars.bottoms[k], bottom, top, bottom),
        }
        local item = artist.draw(view, patch, scene.corners(box))
        -- A bar that is thinner than a pixel would vanish if its edges were moved.
        item.fill, item.is_crisp = fills[k] or fills[1], math.abs(box[3] - box[1]) > 1
      end
    end
  end, label, { patch = fills[1] and patch })
end

---Draws a bar at each position.
---@param x any The bars' middles, or strings as categories.
---@param height any
---@param width? any 0.8 if left out.
---@param bottom? any Where the bars start, to stack them; 0 if left out.
---@param label? any
---@param color? any One colour, or one for each bar.
---@param edgecolor? any
---@param alpha? number
---@return cg.Artist
function Axes:bar(x, height, width, bottom, label, color, edgecolor, alpha)
  local xs, heights = data.flat(axis.positions(self._x, x), "x"), data.flat(height, "height")
  if type(height) ~= "number" then data.check_lengths("x", xs, "height", heights) end
  local widths = data.one_or_each(data.flat(width or 0.8, "width"), #xs, "width")
  local bottoms = data.one_or_each(data.flat(bottom or 0, "bottom"), #xs, "bottom")
  local bars = { lefts = {}, rights = {}, bottoms = {}, tops = {} }
  for k, middle in ipairs(xs) do
    local half, foot = (widths[k] or widths[1]) / 2, bottoms[k] or bottoms[1]
    bars.lefts[k], bars.rights[k] = middle - half, middle + half
    bars.bottoms[k], bars.tops[k] = foot, foot + (heights[k] or heights[1])
  end
  local fills =
    data.one_or_each(colors.parse_list(color or artist.next_color(self, "areas"), alpha), #xs, "color")
  return add_bars(self, bars, fills, edgecolor and colors.parse(edgecolor, alpha), label)
end

---@param values number[]
---@param bins any
---@param range any
---@return number[]
local function bin_edges(values, bins, range)
  if type(bins) ~= "number" then
    if range then errors.raise("ValueError", "'range' goes with a number of bins, not with their edges") end
    local edges = data.increasing(bins, "bins")
    if #edges < 2 then errors.raise("ValueError", "'bins' must have at least 2 edges") end
    return edges
  end
  if not (bins >= 1 and bins <= 1e5 and bins % 1 == 0) then
    errors.raise("ValueError", "'bins' must be a whole number from 1 to 100000, not %s", bins)
  end
  local extent, edges =
    data.extent(range and data.increasing(data.finite(range, 2, "range"), "range") or values), {}
  local low, high = extent.low, extent.high
  if low > high then
    low, high = 0, 1
  elseif low == high then
    low, high = low - 0.5, high + 0.5
  end
  low, high = axis.apart(low, high)
  for k = 0, bins do
    edges[k + 1] = k == bins and high or 2 * (low / 2 + (high / 2 - low / 2) / bins * k)
  end
  return edges
end

---@param values number[]
---@param edges number[]
---@return number[]
local function count(values, edges)
  local counts = {}
  for k = 1, #edges - 1 do
    counts[k] = 0
  end
  for _, value in ipairs(values) do
    if value >= edges[1] and value <= edges[#edges] then
      local first, last = 1, #counts
      while first < last do
        local middle = math.ceil((first + last) / 2)
        if value >= edges[middle] then
          first = middle
        else
          last = middle - 1
        end
      end
      counts[first] = counts[first] + 1
    end
  end
  return counts
end

---Draws a histogram of all the values, whatever their shape. NaN and infinities are left out.
---
---    local counts, edges = cg.plot.hist({ 1, 2, 2, 3 }, 2)
---    print(counts[2], edges[2]) --> 3 2
---    cg.plot.close()
---@param x any
---@param bins? any Their number, 10 if left out, or their edges. The last bin includes its right edge.
---@param range? any The first and the last edge; those of the values if left out.
---@param density? boolean Makes the area 1.
---@param log? boolean Makes the y axis logarithmic.
---@param label? any
---@param color? any
---@param edgecolor? any
---@param alpha? number
---@param normed? boolean The older name of `density`.
---@return cg.Array counts
---@return cg.Array edges
---@return cg.Artist
function Axes:hist(x, bins, range, density, log, label, color, edgecolor, alpha, normed)
  local values = data.flat(x, "x")
  local edges = bin_edges(values, bins or 10, range)
  local counts, total = count(values, edges), 0
  local bars = { lefts = {}, rights = {}, bottoms = {}, tops = counts }
  for k, each in ipairs(counts) do
    bars.lefts[k], bars.rights[k], bars.bottoms[k], total = edges[k], edges[k + 1], 0, total + each
  end
  for k = 1, api.either("density", density, "normed", normed) and total > 0 and #counts or 0 do
    counts[k] = counts[k] / total / (edges[k + 1] - edges[k])
  end
  local fill = colors.parse(color or artist.next_color(self, "lines"), alpha)
  local bars_artist = add_bars(self, bars, { fill }, edgecolor and colors.parse(edgecolor, alpha), label)
  if log then self._y.range.is_log = true end
  return array.new(counts, dtypes.float64), array.new(edges, dtypes.float64), bars_artist
end

return Axes
