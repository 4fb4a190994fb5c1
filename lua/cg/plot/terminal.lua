-- A figure as text. Each Axes is a block of lines; blocks stand side by side as far as they fit.
local Inks = require("cg.plot.inks")
local axis = require("cg.plot.axis")
local cells = require("cg.plot.cells")
local layout = require("cg.console.layout")
local sketch = require("cg.plot.sketch")
local view = require("cg.plot.view")

local M = {}

local WIDEST, NARROWEST, GAP = 120, 30, 2
local LABEL_ROWS = 7 -- around the data: the frame, ticks, labels, title and legend

---The ticks that have labels, by the cell that each falls in.
---@param ticks cg.plot.Tick[]
---@param scale cg.plot.Scale
---@param count integer
---@param is_upwards boolean
---@return table<integer, string>
local function by_cell(ticks, scale, count, is_upwards)
  local project, found = axis.projection(scale, is_upwards and count or 0, is_upwards and 0 or count), {}
  for _, tick in ipairs(ticks) do
    local at = math.max(1, math.min(count, math.floor(project(tick.value)) + 1))
    if tick.text ~= "" then found[at] = found[at] or tick.text end
  end
  return found
end

---The labels under the x axis. Those that would touch go to further lines, or are left out.
---@param labels table<integer, string>
---@param indent integer
---@param columns integer
---@param width integer
---@param most_lines integer
---@return string[]
local function label_lines(labels, indent, columns, width, most_lines)
  local lines = {}
  for column = 1, columns do
    local words = labels[column] and cells.cut(labels[column], math.min(20, width))
    for k = 1, words and most_lines or 0 do
      local length, used = cells.width(words), cells.width(lines[k] or "")
      local start = math.max(0, math.min(width - length, indent + column - 1 - math.floor((length - 1) / 2)))
      if used == 0 or start > used then
        lines[k] = cells.aligned(lines[k] or "", start) .. words
        break
      end
    end
  end
  return lines
end

---@param legend cg.plot.Legend
---@param inks cg.plot.Inks
---@param width integer
---@return string[]
local function legend_lines(legend, inks, width)
  local lines = { legend.title and cells.cut(legend.title, width) }
  for k, entry in ipairs(legend.entries) do
    local pen, stamp, patch = entry.sample.pen, entry.sample.stamp, entry.sample.patch
    local color = pen and pen.stroke or patch and patch.fill or stamp and stamp.colors[1] or { 0, 0, 0, 1 }
    local side = pen and (inks:glyph("line", color) or "⠒") or patch and inks:glyph("bar", color) or " "
    local middle = stamp and inks:glyph("markers", color) or pen and pen.dashes[1] and " " or side
    local words = inks:written(side .. middle .. side, color) .. " " .. cells.cut(entry.text, width - 4)
    if k > 1 and cells.width(lines[#lines]) + 3 + cells.width(words) <= width then
      lines[#lines] = lines[#lines] .. "   " .. words
    else
      table.insert(lines, words)
    end
  end
  return lines
end

---@param mapping cg.plot.Mapping
---@param inks cg.plot.Inks
---@param width integer
---@param is_for_markers boolean
---@return string
local function colorbar_line(mapping, inks, width, is_for_markers)
  local low, high, parts = ("%.3g "):format(mapping.low), (" %.3g"):format(mapping.high), {}
  if is_for_markers and not inks.has_color then return low .. inks:markers_among(mapping.colors) .. high end
  local count, edges, index =
    math.max(2, math.min(32, width - #low - #high)), select(2, view.colorbar(mapping)), 1
  for k = 1, count do
    while index < #mapping.colors and edges[index + 1] < (k - 1) / (count - 1) do
      index = index + 1
    end
    local color = mapping.colors[index]
    local faded = {}
    for part = 1, 3 do
      faded[part] = color[part] * color[4] + 1 - color[4]
    end
    parts[k] = inks:area(faded, faded)
  end
  return low .. table.concat(parts) .. high
end

---@class cg.plot.Panel
---@field columns integer
---@field rows integer
---@field margin integer For the labels of the y axis.
---@field x cg.plot.Ruler
---@field y cg.plot.Ruler
---@field y_labels table<integer, string>

---@param ax cg.Axes
---@param width integer
---@param height integer
---@return cg.plot.Panel
local function measure(ax, width, height)
  local margin = 0
  while true do
    local room = width - margin - (ax._is_off and 0 or 2)
    local box, x, y = view.fit(ax, { 0, 0, room * cells.WIDTH, height * cells.HEIGHT })
    local columns = math.max(1, math.floor((box[3] - box[1]) / cells.WIDTH + 0.5))
    local rows = math.max(1, math.floor((box[4] - box[2]) / cells.HEIGHT + 0.5))
    local y_ticks = axis.ticks(ax._y.range, y, math.max(1, math.min(9, math.floor(rows / 2.5))))
    local labels, needed = by_cell(y_ticks, y, rows, true), 0
    for row, words in pairs(labels) do
      labels[row] = (ax._is_off or ax._y.hides_labels) and "" or cells.cut(words, math.floor(width * 0.45))
      needed = math.max(needed, cells.width(labels[row]))
    end
    if needed <= margin then
      local x_ticks = axis.ticks(ax._x.range, x, math.max(1, math.min(9, math.floor(columns / 8))))
      return {
        columns = columns,
        rows = rows,
        margin = margin,
        x = { scale = x, ticks = x_ticks },
        y = { scale = y, ticks = y_ticks },
        y_labels = labels,
      }
    end
    margin = needed
  end
end

---@param lines string[]
---@param more string[]
---@param indent? integer
local function append(lines, more, indent)
  for _, line in ipairs(more) do
    table.insert(lines, (" "):rep(indent or 0) .. line)
  end
end

---@param ax cg.Axes
---@param panel cg.plot.Panel
---@param picture string[]
---@param width integer
---@return string[]
local function framed(ax, panel, picture, width)
  local margin, columns, marks = panel.margin, panel.columns, {}
  local lines, labels =
    { (" "):rep(margin) .. "┌" .. ("─"):rep(columns) .. "┐" },
    by_cell(panel.x.ticks, panel.x.scale, columns, false)
  for row, line in ipairs(picture) do
    local label = panel.y_labels[row]
    table.insert(lines, cells.aligned(label or "", margin, 1) .. (label and "┤" or "│") .. line .. "│")
  end
  for column = 1, columns do
    marks[column] = labels[column] and "┬" or "─"
  end
  table.insert(lines, (" "):rep(margin) .. "└" .. table.concat(marks) .. "┘")
  local are_given = ax._x.range.ticks or ax._x.range.categories[1]
  if not ax._x.hides_labels then
    append(lines, label_lines(labels, margin + 1, columns, width, are_given and 3 or 1))
  end
  return lines
end

---@param ax cg.Axes
---@param width integer
---@param height integer The rows for the data.
---@return string[]
local function block(ax, width, height)
  local panel, inks, lines = measure(ax, width, height), Inks(), {}
  local box = { 0, 0, panel.columns * cells.WIDTH, panel.rows * cells.HEIGHT }
  local items = view.draw(ax, box, panel.x, panel.y, 1.5).items
  local picture, indent =
    sketch.lines(items, panel.columns, panel.rows, inks), ax._is_off and 0 or panel.margin + 1
  ---@param label? cg.plot.Label
  local function add_centred(label)
    if label then
      append(lines, { cells.aligned(cells.cut(label.text, width - indent), panel.columns, 0.5) }, indent)
    end
  end
  add_centred(ax._title)
  if ax._y.label and not ax._is_off then table.insert(lines, cells.cut(ax._y.label.text, width)) end
  append(lines, ax._is_off and picture or framed(ax, panel, picture, width))
  add_centred(not ax._is_off and ax._x.label or nil)
  if ax._legend then append(lines, legend_lines(ax._legend, inks, width - indent), indent) end
  if ax._colorbar then
    table.insert(lines, colorbar_line(ax._colorbar.mapping, inks, width, inks.darkest > inks.lightest))
    if ax._colorbar.axis.label then table.insert(lines, cells.cut(ax._colorbar.axis.label.text, width)) end
  end
  return lines
end

---@param figure cg.Figure
---@return string
function M.text(figure)
  local columns, rows = layout.size()
  columns = math.min(columns - 1, WIDEST)
  local full_height = math.min(rows - 2, columns * figure._size[2] / figure._size[1] / 2 + LABEL_ROWS)
  local axes, lines = { unpack(figure.axes) }, {}
  table.sort(
    axes,
    function(a, b) return a._cell[2] < b._cell[2] or (a._cell[2] == b._cell[2] and a._cell[1] < b._cell[1]) end
  )
  if figure._title then lines[1] = cells.aligned(cells.cut(figure._title.text, columns), columns, 0.5) end
  local start, used = #lines, 0
  for k, ax in ipairs(axes) do
    local cell = ax._cell
    local narrowest = ax._is_off and 14 or NARROWEST
    local across = math.max(1, math.floor((columns + GAP) / (narrowest + GAP)))
    local width = math.floor((columns + GAP) * math.max(cell[3] - cell[1], 1 / across) + 1e-9) - GAP
    local height =
      math.max(ax._aspect and 14 or 8, math.floor(full_height * (cell[4] - cell[2])) - LABEL_ROWS)
    if ax._aspect and ax._is_off and #axes == 1 then height = math.max(height, 28) end -- a grid of images needs it
    if k > 1 and (cell[2] ~= axes[k - 1]._cell[2] or used + width > columns) then
      table.insert(lines, "")
      start, used = #lines, 0
    end
    for row, line in ipairs(block(ax, width, height)) do
      lines[start + row] = cells.aligned(lines[start + row] or "", used) .. line
    end
    used = used + width + GAP
  end
  for k, line in ipairs(lines) do
    lines[k] = line:gsub(" +$", "") .. "\n"
  end
  return table.concat(lines)
end

return M
