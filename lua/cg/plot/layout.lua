-- From a figure to a scene. Margins and gaps start as matplotlib's, and grow until all labels have room.
local frame = require("cg.plot.frame")
local legend = require("cg.plot.legend")
local view = require("cg.plot.view")

local M = {}

local POINTS_PER_INCH, PAD = 72, 8

---@class cg.plot.Spacing In one direction.
---@field length number Of the page.
---@field before number
---@field after number
---@field gap number
---@field share number Of the narrowest cell in the grid.

---@param figure cg.Figure
---@param length number
---@param edge integer 1 for across, 2 for down.
---@param is_tight? boolean
---@return cg.plot.Spacing
local function first_spacing(figure, length, edge, is_tight)
  local share = 1
  for _, ax in ipairs(figure.axes) do
    share = math.min(share, ax._cell[edge + 2] - ax._cell[edge])
  end
  if is_tight then return { length = length, before = PAD, after = PAD, gap = PAD, share = share } end
  local before, after = length * (edge == 1 and 0.125 or 0.12), length * (edge == 1 and 0.1 or 0.11)
  return {
    length = length,
    before = before,
    after = after,
    gap = 0.2 * (length - before - after) / (1.2 / share - 0.2),
    share = share,
  }
end

---@param spacing cg.plot.Spacing
---@param from number
---@param to number
---@return number start
---@return number finish
local function span(spacing, from, to)
  local length = spacing.length - spacing.before - spacing.after + spacing.gap
  return spacing.before + from * length, spacing.before + to * length - spacing.gap
end

---Whether the labels leave enough for the data.
---@param spacing cg.plot.Spacing
---@return boolean
local function is_roomy(spacing)
  local start, finish = span(spacing, 0, spacing.share)
  return finish - start >= math.max(24, 0.35 * spacing.length * spacing.share)
end

---Widens the spacing for what sticks out of the slots.
---@param spacing cg.plot.Spacing
---@param edge integer
---@param axes cg.Axes[]
---@param frames cg.plot.Frame[]
---@param reserved number Before everything.
---@return boolean has_grown
local function make_room(spacing, edge, axes, frames, reserved)
  local before, after, inner_before, inner_after = 0, 0, 0, 0
  for k, ax in ipairs(axes) do
    local from, to = ax._cell[edge], ax._cell[edge + 2]
    local start, finish = span(spacing, from, to)
    local early, late = start - frames[k].bounds[edge], frames[k].bounds[edge + 2] - finish
    before, after =
      math.max(before, early - (start - spacing.before)),
      math.max(after, late - (spacing.length - spacing.after - finish))
    inner_before, inner_after =
      math.max(inner_before, from > 0 and early or 0), math.max(inner_after, to < 1 and late or 0)
  end
  local has_grown = false
  for key, needed in pairs({
    before = before + reserved + PAD,
    after = after + PAD,
    gap = inner_before + inner_after + PAD / 2,
  }) do
    if needed > spacing[key] + 1 then
      spacing[key], has_grown = needed, true
    end
  end
  return has_grown
end

---@param figure cg.Figure
---@param page cg.plot.Scene
---@return cg.plot.Frame[]? frames Nothing if the page is too small.
local function arrange(figure, page)
  frame.add_heading(
    page.items,
    "suptitle",
    figure._title,
    page.width - 2 * PAD,
    { across = 0.5, down = 0 },
    page.width / 2,
    PAD
  )
  local reserved = page.items[1] and page.items[1].box[4] or 0
  local is_tight = figure._is_tight or page.zoom < 1
  local across, down =
    first_spacing(figure, page.width, 1, is_tight), first_spacing(figure, page.height, 2, is_tight)
  while is_roomy(across) and is_roomy(down) do
    local frames = {}
    for k, ax in ipairs(figure.axes) do
      local left, right = span(across, ax._cell[1], ax._cell[3])
      local top, bottom = span(down, ax._cell[2], ax._cell[4])
      frames[k] = frame.around(ax, { left, top, right, bottom }, page)
    end
    local is_wider, is_taller =
      make_room(across, 1, figure.axes, frames, 0), make_room(down, 2, figure.axes, frames, reserved)
    if not (is_wider or is_taller) then return frames end
  end
end

---@param figure cg.Figure
---@param dpi number
---@return cg.plot.Scene
function M.scene(figure, dpi)
  local zoom = 1
  local page, frames
  repeat -- a crowded figure is laid out on a larger page, which is then shrunk
    local width, height = figure._size[1] * POINTS_PER_INCH / zoom, figure._size[2] * POINTS_PER_INCH / zoom
    page = { width = width, height = height, zoom = zoom, items = {} }
    frames, zoom = arrange(figure, page), zoom * 0.85
  until frames
  ---@cast frames -nil
  for k, ax in ipairs(figure.axes) do
    local around = frames[k]
    local drawn = view.draw(ax, around.box, around.x, around.y, POINTS_PER_INCH / dpi / page.zoom)
    if ax._legend then legend.draw(drawn, ax._legend) end
    for _, items in ipairs({ drawn.items, around.items }) do
      for _, item in ipairs(items) do
        if not item.points or item.points[1] then page.items[#page.items + 1] = item end
      end
    end
  end
  return page
end

return M
