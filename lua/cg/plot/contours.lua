-- The methods of Axes that draw contours.
local artist = require("cg.plot.artist")
local axis = require("cg.plot.axis")
local data = require("cg.plot.data")
local errors = require("cg.core.errors")
local marching = require("cg.plot.marching")
local palette = require("cg.plot.colors")
local paths = require("cg.plot.paths")
local scene = require("cg.plot.scene")
local style = require("cg.plot.style")
local text = require("cg.core.text")
local ticks = require("cg.plot.ticks")

---@class cg.Axes
local Axes = {}

---@param value any
---@param name "X"|"Y"
---@param shape integer[]
---@return number[] coordinates One for each value.
local function coordinates(value, name, shape)
  local length = shape[name == "X" and 2 or 1]
  local numbers = data.array(value or data.indices(length), name)
  local list, all = data.finite(numbers, numbers.size, name), {}
  if text.tuple(numbers.shape) == text.tuple(shape) then return list end
  if numbers.ndim ~= 1 or #list ~= length then
    local problem = "'%s' must have the shape of 'Z', %s, or the length %d, but has shape %s"
    errors.raise("ValueError", problem, name, text.tuple(shape), length, text.tuple(numbers.shape))
  end
  for k = 0, shape[1] * shape[2] - 1 do
    all[k + 1] = list[(name == "X" and k % shape[2] or math.floor(k / shape[2])) + 1]
  end
  return all
end

---Round levels that enclose the values.
---@param values number[]
---@param count number
---@return number[]
local function round_levels(values, count)
  local extent, levels = data.extent(values), {}
  local low, high =
    axis.apart(extent.low <= extent.high and extent.low or 0, extent.low <= extent.high and extent.high or 1)
  local step = ticks.step(
    low,
    high,
    math.floor(data.within("levels", count, 1, 1000) or 0) + 1,
    { 1, 1.5, 2, 2.5, 3, 4, 5, 6, 8 }
  )
  local first = math.floor(low / step + 1e-9)
  for k = 0, math.ceil(high / step - 1e-9) - first do
    levels[k + 1] = (first + k) * step
  end
  -- Rounding must not leave the least or the greatest value out.
  levels[1], levels[#levels] =
    math.max(math.min(levels[1], low), -1.797e308), math.min(math.max(levels[#levels], high), 1.797e308)
  return levels
end

---@param X any
---@param Y any
---@param Z any
---@param levels any
---@return cg.plot.Field
---@return number[] levels
local function read_field(X, Y, Z, levels)
  if Z == nil then
    if Y and levels then errors.raise("TypeError", "give Z alone, or X, Y and Z") end
    X, Y, Z, levels = nil, nil, X, Y or levels
  end
  local heights = data.array(Z, "Z")
  local shape = heights.shape
  if #shape ~= 2 or shape[1] < 2 or shape[2] < 2 then
    errors.raise("ValueError", "'Z' must be a matrix of at least 2 by 2, but has shape %s", text.tuple(shape))
  end
  local field = {
    rows = shape[1],
    columns = shape[2],
    x = coordinates(X, "X", shape),
    y = coordinates(Y, "Y", shape),
    z = data.flat(heights, "Z"),
  }
  if levels == nil or type(levels) == "number" then return field, round_levels(field.z, levels or 7) end
  return field, data.increasing(levels, "levels")
end

---@param values number[] One for each band or line.
---@param range number[] What the colour map spans, unless `how` says otherwise.
---@param how { colors: any, cmap: any, alpha?: number, vmin?: number, vmax?: number }
---@return cg.plot.Color[]
local function colors_of(values, range, how)
  if how.colors and (how.cmap or how.vmin or how.vmax) then
    errors.raise("ValueError", "give 'colors' or a colour map, not both")
  end
  local given, each = how.colors and palette.parse_list(how.colors, how.alpha), {}
  local mapping = palette.mapping(range, palette.map(how.cmap, how.alpha), how.vmin, how.vmax)
  for k, value in ipairs(values) do
    each[k] = given and given[(k - 1) % #given + 1] or mapping.colors[palette.index(mapping, value)]
  end
  return each
end

---@param ax cg.Axes
---@param field cg.plot.Field
local function cover(ax, field)
  local x, y = data.extent(field.x), data.extent(field.y)
  axis.cover(ax._x, { x.low, x.least_positive, x.high }, true)
  axis.cover(ax._y, { y.low, y.least_positive, y.high }, true)
end

---@param points number[]
---@param view cg.plot.View
---@param curves cg.plot.Curve[]
local function add_loops(points, view, curves)
  for _, curve in ipairs(curves) do
    for k = 1, #curve.xs do
      local x, y = view.x(curve.xs[k]), view.y(curve.ys[k])
      scene.add_point(points, x == x and x or view.box[1], y == y and y or view.box[4])
    end
    scene.add_gap(points)
  end
end

---Fills the bands between levels of a function of two variables. `contourf(Z)` takes the indices for X and Y.
---@param X any A matrix, as from `cg.np.meshgrid`, or a value for each column of Z.
---@param Y? any Likewise, or a value for each row.
---@param Z? any NaN leaves a hole.
---@param levels? any About how many, or the levels themselves. What lies outside them stays empty.
---@param cmap? string|table
---@param colors? any A colour for each band, in the place of `cmap`.
---@param alpha? number
---@param vmin? number
---@param vmax? number
---@return cg.Artist
function Axes:contourf(X, Y, Z, levels, cmap, colors, alpha, vmin, vmax)
  local field, heights = read_field(X, Y, Z, levels)
  if #heights < 2 then errors.raise("ValueError", "filled contours need at least 2 levels") end
  local outlines, middles = {}, {}
  for k, level in ipairs(heights) do
    outlines[k], middles[k] =
      marching.curves(field, level, true, k == 1), heights[k + 1] and level / 2 + heights[k + 1] / 2
  end
  local fills =
    colors_of(middles, heights, { colors = colors, cmap = cmap, alpha = alpha, vmin = vmin, vmax = vmax })
  cover(self, field)
  return artist.add(self, artist.AREAS, function(view)
    for k, fill in ipairs(fills) do
      local points = {} -- by the even-odd rule, what is above this level and not above the next
      add_loops(points, view, outlines[k])
      add_loops(points, view, outlines[k + 1])
      artist.draw(view, { kind = "path", role = "band", fill = fill, is_crisp = true }, points)
    end
  end, nil, nil, { colors = fills, levels = heights, low = heights[1], high = heights[#heights] })
end

---Draws the lines on which a function of two variables has certain levels. The data is as for `contourf`.
---@param X any
---@param Y? any
---@param Z? any
---@param levels? any
---@param cmap? string|table
---@param colors? any One colour, or one for each level. With one, negative levels are dashed.
---@param alpha? number
---@param vmin? number
---@param vmax? number
---@param linewidths? number
---@param linestyles? string
---@return cg.Artist
function Axes:contour(X, Y, Z, levels, cmap, colors, alpha, vmin, vmax, linewidths, linestyles)
  local field, heights = read_field(X, Y, Z, levels)
  local inks =
    colors_of(heights, heights, { colors = colors, cmap = cmap, alpha = alpha, vmin = vmin, vmax = vmax })
  local width, lines = data.within("linewidths", linewidths, 0, 100) or 1.5, {}
  local has_one_color = colors ~= nil
  for _, ink in ipairs(inks) do
    has_one_color = has_one_color and ink == inks[1]
  end
  for k, level in ipairs(heights) do
    local pen =
      style.pen("contour", inks[k], width, linestyles or has_one_color and level < 0 and "--" or "-")
    for _, curve in ipairs(pen and marching.curves(field, level, false) or {}) do
      table.insert(lines, { pen = pen, curve = curve })
    end
  end
  cover(self, field)
  return artist.add(self, artist.LINES, function(view)
    for _, line in ipairs(lines) do
      artist.draw(view, line.pen, paths.line(view, line.curve.xs, line.curve.ys, width))
    end
  end, nil, nil, not colors and palette.mapping(heights, palette.map(cmap, alpha), vmin, vmax) or nil)
end

return Axes
