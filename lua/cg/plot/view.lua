-- An Axes in a box: its final limits, and its data as items. Pictures and the terminal share this.
local artist = require("cg.plot.artist")
local axis = require("cg.plot.axis")
local scene = require("cg.plot.scene")

local M = {}

---@param scale cg.plot.Scale
---@return number half Half its length, in decades if it is logarithmic.
local function half_span(scale)
  return math.abs(
    scale.is_log and math.log10(scale.to) / 2 - math.log10(scale.from) / 2 or scale.to / 2 - scale.from / 2
  )
end

---@param scale cg.plot.Scale
---@param factor number
---@return cg.plot.Scale
local function widened(scale, factor)
  local from, to =
    scale.is_log and math.log10(scale.from) or scale.from, scale.is_log and math.log10(scale.to) or scale.to
  local more = (to / 2 - from / 2) * (factor - 1)
  from, to =
    scale.is_log and 10 ^ (from - more) or from - more, scale.is_log and 10 ^ (to + more) or to + more
  local wider = { from = from, to = to, is_log = scale.is_log }
  return half_span(wider) < math.huge and wider or scale
end

---@param ax cg.Axes
---@param slot cg.plot.Box The room that there is.
---@return cg.plot.Box frame
---@return cg.plot.Scale x
---@return cg.plot.Scale y
function M.fit(ax, slot)
  local x, y = axis.scale(ax._x), axis.scale(ax._y)
  if not ax._aspect then return slot, x, y end
  local width, height = slot[3] - slot[1], slot[4] - slot[2]
  local excess = ax._aspect * (half_span(y) / half_span(x)) / (height / width) -- how much too tall the data is
  local x_is_free, y_is_free =
    not (ax._x.range.from and ax._x.range.to), not (ax._y.range.from and ax._y.range.to)
  if ax._widens_limits and excess > 1 and x_is_free then return slot, widened(x, excess), y end
  if ax._widens_limits and excess <= 1 and y_is_free then return slot, x, widened(y, 1 / excess) end
  local spare_x = (width - math.max(math.min(width, 2), width / math.max(excess, 1))) / 2
  local spare_y = (height - math.max(math.min(height, 2), height * math.min(excess, 1))) / 2
  return { slot[1] + spare_x, slot[2] + spare_y, slot[3] - spare_x, slot[4] - spare_y }, x, y
end

---@param view cg.plot.View
---@param name "x"|"y"
---@param grid? table
---@param ticks cg.plot.Tick[]
local function draw_grid(view, name, grid, ticks)
  if not grid then return end
  local points, box = {}, view.box
  for _, tick in ipairs(ticks) do
    if grid.has_minor or not tick.is_minor then
      local at = view[name](tick.value)
      scene.add_point(points, name == "x" and at or box[1], name == "y" and at or box[2])
      scene.add_point(points, name == "x" and at or box[3], name == "y" and at or box[4])
      scene.add_gap(points)
    end
  end
  artist.draw(view, grid.pen, points)
end

---Draws the data and the grid.
---@param ax cg.Axes
---@param box cg.plot.Box
---@param x { scale: cg.plot.Scale, ticks: cg.plot.Tick[] }
---@param y { scale: cg.plot.Scale, ticks: cg.plot.Tick[] }
---@param grain number
---@return cg.plot.View
function M.draw(ax, box, x, y, grain)
  local view = {
    box = box,
    items = {},
    taken = {},
    grain = grain,
    x = axis.projection(x.scale, box[1], box[3]),
    y = axis.projection(y.scale, box[4], box[2]),
  }
  for layer = artist.IMAGES, artist.NOTES do
    for _, each in ipairs(ax._artists) do
      if each._layer == layer then each._draw(view) end
    end
    if layer == artist.GRID and not ax._is_off then
      draw_grid(view, "x", ax._x.grid, x.ticks)
      draw_grid(view, "y", ax._y.grid, y.ticks)
    end
  end
  return view
end

---The scale of a colour bar, and where each colour starts and ends on it, from 0 to 1.
---@param mapping cg.plot.Mapping
---@return cg.plot.Scale
---@return number[] edges
function M.colorbar(mapping)
  local low, high = axis.apart(mapping.low, mapping.high)
  if mapping.low == mapping.high then low = mapping.low end -- the one value has the first colour
  local scale, edges = { from = low, to = high }, {}
  for k = 0, #mapping.colors do
    edges[k + 1] = mapping.levels and axis.projection(scale, 0, 1)(mapping.levels[k + 1])
      or k / #mapping.colors
  end
  return scale, edges
end

return M
