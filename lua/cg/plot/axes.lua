-- The class Axes, put together from its families of methods.
local api = require("cg.core.api")
local axis = require("cg.plot.axis")
local class = require("cg.core.class")
local data = require("cg.plot.data")
local errors = require("cg.core.errors")
local font = require("cg.plot.font")
local legend = require("cg.plot.legend")
local log = require("cg.core.log")

---One plot of a figure, from `subplot`, `subplots` or `gca`.
---@class cg.Axes
---@field figure cg.Figure
---@field transAxes string For the `transform` of `text`.
---@field _cell cg.plot.Box Its place, in fractions of the figure's grid.
---@field _x cg.plot.Axis
---@field _y cg.plot.Axis
---@field _artists cg.Artist[]
---@field _colors_used table<string, integer>
---@field _title? cg.plot.Label
---@field _legend? cg.plot.Legend
---@field _colorbar? { mapping: cg.plot.Mapping, axis: cg.plot.Axis }
---@field _aspect? number
---@field _widens_limits? boolean How it reaches its aspect.
---@field _is_off? boolean
---@overload fun(figure: cg.Figure, cell: cg.plot.Box): cg.Axes
local Axes = class.new("Axes")

---@param figure any
---@param cell number[]
function Axes:init(figure, cell)
  self.figure, self.transAxes, self._cell = figure, "axes", cell
  self._x, self._y, self._artists, self._colors_used = axis.new("x"), axis.new("y"), {}, {}
end

---Lists what has been plotted with a `label`. `legend(labels)` names the lines in their order.
---@param handles? table What the plotting functions returned.
---@param labels? table
---@param loc? string|integer "best" if left out, where it hides least; or such as "upper left" and "center right".
---@param fontsize? number
---@param ncol? integer
---@param title? string
---@param frameon? boolean
function Axes:legend(handles, labels, loc, fontsize, ncol, title, frameon)
  if handles and not labels and type(handles[1]) ~= "table" then
    handles, labels = nil, handles
  end
  if handles and labels then data.check_lengths("handles", handles, "labels", labels) end
  local entries = {}
  for k, handle in ipairs(handles or self._artists) do
    local artist = type(handle) == "table" and handle[1] or handle -- `plot` gives a list
    if not class.is(artist, "Artist") then
      errors.raise("TypeError", "'handles' must be what plot, scatter or bar returned")
    end
    local name = artist._label:find("^[^_]") and artist._label
    if labels then name = labels[handles and k or #entries + 1] end
    if name and next(artist._sample) then
      table.insert(entries, { text = font.clean(name):gsub("\n", " "), sample = artist._sample })
    end
  end
  local made = {
    entries = entries,
    loc = api.one_of("loc", type(loc) == "number" and legend.PLACES[loc + 1] or loc or "best", legend.PLACES),
    size = data.within("fontsize", fontsize, 1, 200) or 10,
    columns = data.within("ncol", ncol, 1, 100) or 1,
    title = title and font.clean(title),
    has_frame = frameon ~= false,
  }
  if not entries[1] then
    log.warn('the legend is empty: plot with { label = "..." } before calling legend')
  end
  self._legend = entries[1] and made or nil
end

for _, family in ipairs({
  require("cg.plot.bars"),
  require("cg.plot.contours"),
  require("cg.plot.images"),
  require("cg.plot.lines"),
  require("cg.plot.notes"),
  (require("cg.plot.settings")),
}) do
  for name, method in pairs(family) do
    Axes[name] = method
  end
end

api.publish(Axes)

local plot_one = Axes.plot

---@param self cg.Axes
---@param ... any
---@return cg.Artist[]
local function plot_all(self, ...)
  local arguments, count, lines, first = { ... }, select("#", ...), {}, 1
  local final = arguments[count]
  local options = api.is_options(final) and (count > 1 or next(final)) and final or nil
  count = options and count - 1 or count
  repeat
    local last = type(arguments[first + 1]) ~= "string"
        and type(arguments[first + 2]) == "string"
        and first + 2
      or first + 1
    local set = { unpack(arguments, first, math.min(last, count)) }
    for _, line in ipairs(plot_one(self, set[1], set[2], set[3], options or {})) do
      table.insert(lines, line)
    end
    first = last + 1
  until arguments[first] == nil or first > count
  return lines
end
Axes.plot, api.originals[plot_all] = plot_all, plot_one

---As `plot`, with a logarithmic x axis.
---@param ... any
---@return cg.Artist[]
function Axes:semilogx(...)
  local lines = plot_all(self, ...)
  self:set_xscale("log")
  return lines
end

---As `plot`, with a logarithmic y axis.
---@param ... any
---@return cg.Artist[]
function Axes:semilogy(...)
  local lines = plot_all(self, ...)
  self:set_yscale("log")
  return lines
end

---As `plot`, with both axes logarithmic.
---@param ... any
---@return cg.Artist[]
function Axes:loglog(...)
  local lines = self:semilogx(...)
  self:set_yscale("log")
  return lines
end

return Axes
