-- Things that have been plotted. They draw themselves once the limits and the layout are known.
local api = require("cg.core.api")
local class = require("cg.core.class")
local colors = require("cg.plot.colors")
local font = require("cg.plot.font")

local M = {}

---@class cg.plot.Sample How an artist looks in a legend.
---@field pen? cg.plot.Item
---@field stamp? cg.plot.Item
---@field patch? cg.plot.Item

---Something that has been plotted, for `legend` and `colorbar`.
---@class cg.Artist
---@field _axes cg.Axes
---@field _layer integer
---@field _draw fun(view: cg.plot.View)
---@field _label string
---@field _sample cg.plot.Sample
---@field _mapping? cg.plot.Mapping
local Artist = class.new("Artist")
api.know_class("Artist")

-- The layers, from the back.
M.IMAGES, M.AREAS, M.GRID, M.LINES, M.NOTES = 1, 2, 3, 4, 5

---@param ax cg.Axes
---@param layer integer
---@param draw fun(view: cg.plot.View)
---@param label? any
---@param sample? cg.plot.Sample
---@param mapping? cg.plot.Mapping
---@return cg.Artist
function M.add(ax, layer, draw, label, sample, mapping)
  local artist = setmetatable({
    _axes = ax,
    _layer = layer,
    _draw = draw,
    _label = font.clean(label or ""),
    _sample = sample or {},
    _mapping = mapping,
  }, Artist)
  table.insert(ax._artists, artist)
  if mapping then ax.figure._mappable = artist end
  return artist
end

---Lines take their colours in turn, and so do bars and scatters.
---@param ax cg.Axes
---@param group "lines"|"areas"
---@return cg.plot.Color
function M.next_color(ax, group)
  ax._colors_used[group] = (ax._colors_used[group] or 0) + 1
  return colors.of_cycle(ax._colors_used[group] - 1)
end

---Adds a copy of an item with these points.
---@param view { items: cg.plot.Item[], box?: cg.plot.Box }
---@param model cg.plot.Item
---@param points number[]
---@return cg.plot.Item
function M.draw(view, model, points)
  local item = { points = points, clip = view.box }
  for key, value in pairs(model) do
    item[key] = value
  end
  table.insert(view.items, item)
  return item
end

return M
