-- The open figures, of which the last used is the current one.
local Axes = require("cg.plot.axes")
local Figure = require("cg.plot.figure")
local data = require("cg.plot.data")

local M = {}

---@type cg.Figure[]
local open = {}

---@param wanted any A figure, its number or its name.
---@return cg.Figure?
local function take(wanted)
  for k, figure in ipairs(open) do
    if wanted == figure or wanted == figure.number or (wanted and wanted == figure._name) then
      return table.remove(open, k)
    end
  end
end

---Starts a new figure, or goes back to an open one.
---@param num? integer|string|cg.Figure Its number or name.
---@param figsize? any Width and height in inches; `{ 6.4, 4.8 }` if left out.
---@param dpi? number Pixels in an inch; 100 if left out.
---@return cg.Figure
function M.figure(num, figsize, dpi)
  local new = Figure(figsize, dpi)
  local figure = take(num) or type(num) == "table" and num or new
  if figure == new then
    figure.number, figure._name = 1, type(num) == "string" and num or nil
    for _, other in ipairs(open) do
      figure.number = math.max(figure.number, other.number + 1)
    end
    if type(num) == "number" then figure.number = num end
  end
  figure._size, figure.dpi = figsize and new._size or figure._size, dpi or figure.dpi
  table.insert(open, figure)
  return figure
end

---The current figure, which is made if there is none.
---@return cg.Figure
function M.gcf() return open[#open] or M.figure() end

---Makes an Axes and its figure the current ones.
---@param ax cg.Axes
function M.sca(ax) M.figure(ax.figure)._current = ax end

---Starts a new figure with a grid of Axes.
---
---    local fig, axes = cg.plot.subplots(2, 3, { figsize = { 9, 5 } })
---    axes[2][1]:set_title("bottom left")
---    print(#fig.axes) --> 6
---    cg.plot.close()
---@param nrows? integer
---@param ncols? integer
---@param sharex? boolean Gives all the same x axis, which only the last row labels.
---@param sharey? boolean
---@param squeeze? boolean False always gives a list of rows.
---@param figsize? any
---@param dpi? number
---@return cg.Figure
---@return any axes One Axes, a list for one row or column, or a list of rows. `fig.axes` has all in one list.
function M.subplots(nrows, ncols, sharex, sharey, squeeze, figsize, dpi)
  nrows, ncols = data.within("nrows", nrows, 1, 100) or 1, data.within("ncols", ncols, 1, 100) or 1
  local figure, rows = M.figure(nil, figsize, dpi), {}
  for row = 1, nrows do
    rows[row] = {}
    for column = 1, ncols do
      local ax = figure:add_subplot(nrows, ncols, (row - 1) * ncols + column)
      if sharex then
        ax._x.range, ax._x.hides_labels = figure.axes[1]._x.range, row < nrows
      end
      if sharey then
        ax._y.range, ax._y.hides_labels = figure.axes[1]._y.range, column > 1
      end
      rows[row][column] = ax
    end
  end
  if squeeze == false or (nrows > 1 and ncols > 1) then return figure, rows end
  return figure, nrows * ncols == 1 and figure.axes[1] or { unpack(figure.axes) }
end

---Forgets a figure, so that the next plot starts a new one. It can still be saved through its object.
---@param fig? integer|string|cg.Figure The current one if left out; or "all".
function M.close(fig)
  if fig == "all" then open = {} end
  take(fig or open[#open])
end

---Draws all open figures in the terminal, and closes them.
function M.show()
  local shown = open
  open = {}
  table.sort(shown, function(a, b) return a.number < b.number end)
  for k, figure in ipairs(shown) do
    if k > 1 then io.stdout:write("\n") end
    figure:show()
  end
end

---A last `{}` counts as empty options, so a call without arguments stands for one with no ticks.
---@param direction cg.plot.Axis
---@param ticks any
---@param labels any
---@param rotation any
local function set_ticks(direction, ticks, labels, rotation)
  Axes._set_ticks(direction, ticks or not (labels or rotation) and {} or nil, labels, rotation)
end

---Sets the ticks of the x axis. Labels that would overlap are turned, or thinned out.
---@param ticks? any Their positions; `{}` for none.
---@param labels? any
---@param rotation? number|string In degrees, or "vertical".
function M.xticks(ticks, labels, rotation) set_ticks(M.gcf():gca()._x, ticks, labels, rotation) end

---Sets the ticks of the y axis.
---@param ticks? any Their positions; `{}` for none.
---@param labels? any
---@param rotation? number|string
function M.yticks(ticks, labels, rotation) set_ticks(M.gcf():gca()._y, ticks, labels, rotation) end

return M
