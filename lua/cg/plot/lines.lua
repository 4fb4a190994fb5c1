-- The methods of Axes that draw lines and points.
local api = require("cg.core.api")
local artist = require("cg.plot.artist")
local axis = require("cg.plot.axis")
local colors = require("cg.plot.colors")
local data = require("cg.plot.data")
local errors = require("cg.core.errors")
local paths = require("cg.plot.paths")
local style = require("cg.plot.style")

---@class cg.Axes
local Axes = {}

---@param color cg.plot.Color
---@param linewidth? number
---@param linestyle? string
---@return cg.plot.Item?
local function pen_of(color, linewidth, linestyle)
  return style.pen("line", color, data.within("linewidth", linewidth, 0, 100) or 1.5, linestyle)
end

---Draws a line through points, or one for each column. NaN leaves a gap. Several sets of `x, y, fmt` may follow
---each other.
---
---    local plt = cg.plot
---    plt.plot({ 1, 2, 3 }, { 2, 4, 3 }, "ro--", { label = "loss" })
---    print(plt.xlim()) --> 0.9 3.1
---    plt.close()
---@param x any Numbers, or strings as categories. Alone, it is `y`, over 0, 1, 2 and so on.
---@param y? any
---@param fmt? string A colour, a marker and a line style, such as "ro--".
---@param label? any For the legend; a list for several columns.
---@param color? any
---@param linewidth? number In points; 1.5 if left out.
---@param linestyle? string "-", "--", ":", "-." or "none".
---@param marker? string One of `o . , s D d p h * ^ v < > + x | _`.
---@param markersize? number In points; 6 if left out.
---@param alpha? number
---@param c? any Short for `color`.
---@param lw? number Short for `linewidth`.
---@param ls? string Short for `linestyle`.
---@param ms? number Short for `markersize`.
---@return cg.Artist[]
function Axes:plot(x, y, fmt, label, color, linewidth, linestyle, marker, markersize, alpha, c, lw, ls, ms)
  if type(y) == "string" and not fmt then
    y, fmt = nil, y
  end
  local format = style.parse(fmt or "")
  local all_ys = data.columns(axis.positions(self._y, y == nil and x or y), "y")
  local all_xs = y == nil and { data.indices(#(all_ys[1] or {})) }
    or data.columns(axis.positions(self._x, x), "x")
  if #all_xs ~= #all_ys and #all_xs ~= 1 and #all_ys ~= 1 then
    errors.raise("ValueError", "'x' has %d columns, but 'y' has %d", #all_xs, #all_ys)
  end
  local count = #all_xs == 1 and #all_ys or #all_xs
  local labels, lines = data.one_or_each(data.list(label or ""), count, "label"), {}
  local shape = style.marker(marker or format.marker)
  local size = data.within("markersize", api.either("markersize", markersize, "ms", ms), 0, 1000) or 6
  color = api.either("color", color, "c", c) or format.color
  linewidth, linestyle =
    api.either("linewidth", linewidth, "lw", lw), api.either("linestyle", linestyle, "ls", ls)
  for k = 1, count do
    local xs, ys = all_xs[k] or all_xs[1], all_ys[k] or all_ys[1]
    data.check_lengths("x", xs, "y", ys)
    local ink = colors.parse(color or artist.next_color(self, "lines"), alpha)
    local pen = pen_of(ink, linewidth, linestyle or format.linestyle)
    local stamp = shape
      and { kind = "markers", role = "markers", marker = shape, colors = { ink }, sizes = { size }, width = 1 }
    axis.cover(self._x, xs)
    axis.cover(self._y, ys)
    lines[k] = artist.add(self, artist.LINES, function(view)
      if pen then artist.draw(view, pen, paths.line(view, xs, ys, pen.width or 0)) end
      if stamp then table.insert(view.items, paths.markers(view, xs, ys, stamp)) end
    end, labels[k] or labels[1], { pen = pen, stamp = stamp })
  end
  return lines
end

---@param ax cg.Axes
---@param count integer
---@param c any
---@param cmap any
---@param vmin? number
---@param vmax? number
---@param alpha? number
---@return cg.plot.Color[]
---@return cg.plot.Mapping?
local function point_colors(ax, count, c, cmap, vmin, vmax, alpha)
  local numbers = c and not data.has_strings(c) and data.array(c, "c")
  if
    numbers
    and numbers.size == count
    and not (numbers.ndim == 2 and numbers.shape[1] == 1 and count <= 4 and count >= 3)
  then
    local values, each = data.flat(numbers, "c"), {}
    local mapping = colors.mapping(values, colors.map(cmap, alpha), vmin, vmax)
    for k = 1, count do
      each[k] = mapping.colors[colors.index(mapping, values[k])] or colors.NONE
    end
    return each, mapping
  end
  if
    numbers
    and not (numbers.ndim > 0 and (numbers.shape[numbers.ndim] == 3 or numbers.shape[numbers.ndim] == 4))
  then
    errors.raise(
      "ValueError",
      "'c' must have a value for each of the %d points, but has %d",
      count,
      numbers.size
    )
  end
  if cmap or vmin or vmax then
    errors.raise("ValueError", "cmap, vmin and vmax need a number for each point in 'c'")
  end
  return data.one_or_each(colors.parse_list(c or artist.next_color(ax, "areas"), alpha), count, "c")
end

---Draws a marker at each point.
---@param x any
---@param y any
---@param s? any The area in square points, for all or for each; 36 if left out.
---@param c? any A number for each point, which `cmap` turns into a colour; or one colour, or one for each.
---@param marker? string As for `plot`; "o" if left out.
---@param cmap? string|table The name of a colour map, or a list of colours; "viridis" if left out.
---@param vmin? number The value at the start of the colour map; the least if left out.
---@param vmax? number
---@param alpha? number
---@param linewidths? number Of the markers' edges.
---@param edgecolors? any One colour for the edges.
---@param label? any
---@param color? any One colour, or one for each point.
---@return cg.Artist
function Axes:scatter(x, y, s, c, marker, cmap, vmin, vmax, alpha, linewidths, edgecolors, label, color)
  local xs, ys = data.flat(axis.positions(self._x, x), "x"), data.flat(axis.positions(self._y, y), "y")
  data.check_lengths("x", xs, "y", ys)
  if c and color then errors.raise("ValueError", "give 'c' or 'color', not both") end
  local inks, mapping =
    point_colors(self, #xs, c or color and colors.parse_list(color), cmap, vmin, vmax, alpha)
  local sizes = data.one_or_each(data.flat(s or 36, "s"), #xs, "s")
  for k, area in ipairs(sizes) do
    sizes[k] = area == area and math.sqrt(data.within("s", area, 0, 1e8) or 0) or 0
  end
  local stamp = {
    kind = "markers",
    role = "markers",
    marker = style.marker(marker or "o"),
    colors = inks,
    sizes = sizes,
    stroke = edgecolors and colors.parse(edgecolors, alpha),
    width = data.within("linewidths", linewidths, 0, 100) or 1,
  }
  axis.cover(self._x, xs)
  axis.cover(self._y, ys)
  return artist.add(self, artist.AREAS, function(view)
    if stamp.marker then table.insert(view.items, paths.markers(view, xs, ys, stamp)) end
  end, label, { stamp = stamp.marker and stamp }, mapping)
end

---@param ax cg.Axes
---@param name "x"|"y"
---@param value? number
---@param span number[] Its ends, as fractions of the other axis.
---@param pen? cg.plot.Item
---@param label any
---@return cg.Artist
local function add_rule(ax, name, value, span, pen, label)
  if pen and not label then pen.role = "rule" end
  value, span = value or 0, data.finite(span, 2, name == "x" and "ymin and ymax" or "xmin and xmax")
  axis.cover(ax["_" .. name], { value })
  return artist.add(ax, artist.LINES, function(view)
    local at, box, points = view[name](value), view.box, {}
    if not (pen and math.abs(at) < 1e5) then return end
    for k, fraction in ipairs(span) do
      points[2 * k - 1] = name == "x" and at or box[1] + (box[3] - box[1]) * fraction
      points[2 * k] = name == "y" and at or box[4] + (box[2] - box[4]) * fraction
    end
    artist.draw(view, pen, points).is_crisp = true
  end, label, { pen = pen })
end

---Draws a horizontal line across the Axes.
---@param y? number 0 if left out.
---@param xmin? number Where it starts, from 0 for the left to 1 for the right.
---@param xmax? number
---@param label? any
---@param color? any
---@param linewidth? number
---@param linestyle? string
---@param alpha? number
---@param lw? number
---@param ls? string
---@return cg.Artist
function Axes:axhline(y, xmin, xmax, label, color, linewidth, linestyle, alpha, lw, ls)
  linewidth, linestyle =
    api.either("linewidth", linewidth, "lw", lw), api.either("linestyle", linestyle, "ls", ls)
  local pen = pen_of(colors.parse(color or "C0", alpha), linewidth, linestyle)
  return add_rule(self, "y", y, { xmin or 0, xmax or 1 }, pen, label)
end

---Draws a vertical line across the Axes.
---@param x? number 0 if left out.
---@param ymin? number Where it starts, from 0 for the bottom to 1 for the top.
---@param ymax? number
---@param label? any
---@param color? any
---@param linewidth? number
---@param linestyle? string
---@param alpha? number
---@param lw? number
---@param ls? string
---@return cg.Artist
function Axes:axvline(x, ymin, ymax, label, color, linewidth, linestyle, alpha, lw, ls)
  linewidth, linestyle =
    api.either("linewidth", linewidth, "lw", lw), api.either("linestyle", linestyle, "ls", ls)
  local pen = pen_of(colors.parse(color or "C0", alpha), linewidth, linestyle)
  return add_rule(self, "x", x, { ymin or 0, ymax or 1 }, pen, label)
end

return Axes
