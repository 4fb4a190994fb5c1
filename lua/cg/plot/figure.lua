-- The class Figure: a grid of Axes, and the ways to get it out.
local Axes = require("cg.plot.axes")
local Summary = require("cg.summary.message")
local api = require("cg.core.api")
local axis = require("cg.plot.axis")
local class = require("cg.core.class")
local data = require("cg.plot.data")
local errors = require("cg.core.errors")
local layout = require("cg.plot.layout")
local native = require("cg.native")
local raster = require("cg.plot.raster")
local scene = require("cg.plot.scene")
local svg = require("cg.plot.svg")
local terminal = require("cg.plot.terminal")

---A picture with one or more Axes, from `figure`, `subplots` or `gcf`.
---@class cg.Figure
---@field axes cg.Axes[]
---@field number integer
---@field dpi number
---@field _size number[] In inches.
---@field _name? string
---@field _title? cg.plot.Label
---@field _current? cg.Axes
---@field _mappable? cg.Artist The last that has a colour map.
---@field _is_tight? boolean
---@overload fun(figsize?: any, dpi?: number): cg.Figure
local Figure = class.new("Figure")

---@param dpi? number
---@return number?
local function checked_dpi(dpi) return data.within("dpi", dpi, 1, 10000) end

---@param figsize? any
---@param dpi? number
function Figure:init(figsize, dpi)
  self.axes, self.dpi = {}, checked_dpi(dpi) or 100
  self:set_size_inches(figsize or { 6.4, 4.8 })
end

---@param w any The width, or both as a list.
---@param h? number
function Figure:set_size_inches(w, h)
  local size = data.finite(h and { w, h } or w, 2, "figsize")
  for _, inches in ipairs(size) do
    if inches < 0.1 or inches > 200 then
      errors.raise("ValueError", "'figsize' is in inches, from 0.1 to 200, not %s", inches)
    end
  end
  self._size = size
end

---Gives the Axes at a place in a grid, and makes it the current one. It replaces others that it overlaps.
---@param nrows? integer Or all three as digits, such as 221.
---@param ncols? integer
---@param index? integer|integer[] From 1, row by row, as in matplotlib. Two numbers span the cells between them.
---@return cg.Axes
function Figure:add_subplot(nrows, ncols, index)
  if not ncols and not index then
    local digits = data.within("the three digits of a subplot", nrows, 111, 999) or 111
    nrows, ncols, index = math.floor(digits / 100), math.floor(digits / 10) % 10, digits % 10
  end
  if not (nrows and ncols and index) then
    errors.raise("TypeError", "a subplot needs nrows, ncols and index")
  end
  data.within("nrows", nrows, 1, 100)
  data.within("ncols", ncols, 1, 100)
  local cell = { 1, 1, 0, 0 }
  for _, place in ipairs(data.finite(index, type(index) == "number" and 1 or 2, "index")) do
    data.within("index", place, 1, nrows * ncols)
    local row, column = math.floor((place - 1) / ncols), math.floor(place - 1) % ncols
    cell = {
      math.min(cell[1], column / ncols),
      math.min(cell[2], row / nrows),
      math.max(cell[3], (column + 1) / ncols),
      math.max(cell[4], (row + 1) / nrows),
    }
  end
  for k = #self.axes, 1, -1 do
    local other = self.axes[k]
    if scene.overlap(other._cell, cell) then
      if table.concat(other._cell, " ") == table.concat(cell, " ") then
        self._current = other
        return other
      end
      table.remove(self.axes, k)
    end
  end
  self._current = Axes(self, cell)
  table.insert(self.axes, self._current)
  return self._current
end

---The current Axes, which is made if there is none.
---@return cg.Axes
function Figure:gca() return self._current or self:add_subplot() end

---Writes a title above all Axes.
---@param t string|number
---@param fontsize? number In points; 12 if left out.
---@param color? any
function Figure:suptitle(t, fontsize, color) self._title = Axes._label(t, fontsize or 12, color) end

---Draws the scale of colours beside an Axes.
---@param mappable? cg.Artist What `imshow`, `scatter` or `contourf` returned; the last such if left out.
---@param ax? cg.Axes That of `mappable` if left out.
---@param label? string
---@param ticks? any
function Figure:colorbar(mappable, ax, label, ticks)
  for _, each in ipairs(ax and not mappable and ax._artists or {}) do
    mappable = each._mapping and each or mappable
  end
  mappable = mappable or self._mappable
  local mapping = mappable and mappable._mapping
  if not (mappable and mapping) then
    errors.raise(
      "RuntimeError",
      "a colour bar needs colours that stand for values: call imshow, contourf, or scatter with numbers in 'c', first"
    )
    return
  end
  local ruler = axis.new("colorbar")
  ruler.label = Axes._label(label or "", 10)
  Axes._set_ticks(ruler, ticks or mapping.levels and #mapping.levels <= 12 and mapping.levels or nil)
  local owner = ax or mappable._axes
  owner._colorbar = { mapping = mapping, axis = ruler }
end

---Shrinks the margins to what the labels need.
function Figure:tight_layout() self._is_tight = true end

---Removes all that is in the figure.
function Figure:clf()
  self.axes, self._title, self._current, self._mappable = {}, nil, nil, nil
end

---The picture as pixels.
---
---    cg.plot.figure({ figsize = { 4, 3 } })
---    print(unpack(cg.plot.to_array().shape)) --> 300 400 3
---    cg.plot.close()
---@param dpi? number The figure's if left out.
---@return cg.Array pixels uint8 [height, width, 3]
function Figure:to_array(dpi)
  dpi = checked_dpi(dpi) or self.dpi
  return raster.pixels(layout.scene(self, dpi), dpi)
end

---The picture as an image summary, for `FileWriter:add_summary`.
---@param tag string
---@param dpi? number
---@return cg.Summary
function Figure:summary(tag, dpi)
  if tag == "" or not native.is_utf8(tag) then
    errors.raise("ValueError", "a tag must be UTF-8, and not empty")
  end
  local pixels = self:to_array(dpi)
  local image = {
    height = pixels.shape[1],
    width = pixels.shape[2],
    colorspace = 3,
    encoded_image_string = raster.png(pixels),
  }
  return Summary({ { tag = tag, image = image } })
end

---Writes the picture to a file. An old one is replaced only when the new one is complete.
---@param fname string It ends in .svg or .png. Without an ending, it gets .png.
---@param dpi? number Pixels in an inch; the figure's if left out.
---@param format? string "svg" or "png", whatever the ending.
---@param bbox_inches? string "tight" makes the margins small, as `tight_layout` does.
function Figure:savefig(fname, dpi, format, bbox_inches)
  local ending = fname:match("[^/]%.([^./]+)$")
  if not fname:find("[^/]$") then errors.raise("ValueError", "cannot write '%s': it names no file", fname) end
  if not (ending or format) then fname = fname .. ".png" end
  format = (format or ending or "png"):lower()
  if format ~= "png" and format ~= "svg" then
    errors.raise(
      "ValueError",
      "cannot write '%s': a figure is saved as .svg or .png, not as .%s",
      fname,
      format
    )
  end
  local is_tight = bbox_inches and api.one_of("bbox_inches", bbox_inches, { "tight" }) or self._is_tight
  local bytes = errors.with_field(self, "_is_tight", is_tight, function()
    if format == "png" then return raster.png(self:to_array(dpi)) end
    return svg.document(layout.scene(self, math.max(checked_dpi(dpi) or self.dpi, 100)))
  end)
  native.replace_file(fname, bytes)
end

---Draws the figure in the terminal, and leaves it open.
function Figure:show() io.stdout:write(terminal.text(self)) end

return api.publish(Figure)
