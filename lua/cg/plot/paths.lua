-- From data to the points of a scene: leaving gaps, cutting at the frame, and dropping what cannot be seen.
local scene = require("cg.plot.scene")

local M = {}

---@class cg.plot.View An Axes at its place in a scene.
---@field box cg.plot.Box
---@field x fun(value: number): number
---@field y fun(value: number): number
---@field items cg.plot.Item[] Where artists draw.
---@field grain number The size of the finest detail that matters.
---@field taken cg.plot.Box[] Where texts stand.

-- Up to this many points are all drawn.
local FEW = 5000

---@param enter number
---@param leave number
---@param start number
---@param change number
---@param low number
---@param high number
---@return number enter
---@return number leave
local function narrowed(enter, leave, start, change, low, high)
  if change == 0 then return enter, (start < low or start > high) and -1 or leave end
  local a, b = (low - start) / change, (high - start) / change
  return math.max(enter, math.min(a, b)), math.min(leave, math.max(a, b))
end

---The part of a segment that is in the box, as fractions of its length. There is none if `enter` is above `leave`.
---@param box cg.plot.Box
---@param x0 number
---@param y0 number
---@param x1 number
---@param y1 number
---@return number enter
---@return number leave
function M.crossing(box, x0, y0, x1, y1)
  local enter, leave = narrowed(0, 1, x0, x1 - x0, box[1], box[3])
  return narrowed(enter, leave, y0, y1 - y0, box[2], box[4])
end

---@param points number[]
---@param box cg.plot.Box
---@return number[]
local function clipped(points, box)
  local kept = {}
  for k = 1, #points - 3, 2 do
    local x0, y0, x1, y1 = points[k], points[k + 1], points[k + 2], points[k + 3]
    local enter, leave = M.crossing(box, x0, y0, x1, y1)
    local is_seen = x0 == x0 and x1 == x1 and enter <= leave
    if is_seen then
      if not kept[1] or kept[#kept] ~= kept[#kept] then
        scene.add_point(kept, x0 + (x1 - x0) * enter, y0 + (y1 - y0) * enter)
      end
      scene.add_point(kept, x0 + (x1 - x0) * leave, y0 + (y1 - y0) * leave)
    end
    if not is_seen or leave < 1 then scene.add_gap(kept) end
  end
  return kept
end

---Of each run of points in one thin column, keeps the first, the highest, the lowest and the last.
---@param view cg.plot.View
---@param xs number[]
---@param ys number[]
---@return number[]
local function projected(view, xs, ys)
  local points, grain = {}, view.grain / 2
  local column, first, top, bottom, top_y, bottom_y = 0 / 0, 0, 0, 0, 0, 0
  ---@param last integer
  local function end_run(last)
    local previous = first
    for _, k in ipairs({ math.min(top, bottom), math.max(top, bottom), last }) do
      if k > previous then scene.add_point(points, view.x(xs[k]), view.y(ys[k])) end
      previous = k
    end
  end
  for k = 1, #xs + 1 do
    local x, y = view.x(xs[k] or math.huge), view.y(ys[k] or math.huge) -- a gap ends the last run
    local here = #xs > FEW and math.floor(x / grain) + y * 0 or k + (x + y) * 0
    if here ~= column then
      if column == column and k - 1 > first then end_run(k - 1) end
      if here == here then
        scene.add_point(points, x, y)
      else
        scene.add_gap(points)
      end
      column, first, top, bottom, top_y, bottom_y = here, k, k, k, y, y
    elseif y < top_y then
      top, top_y = k, y
    elseif y > bottom_y then
      bottom, bottom_y = k, y
    end
  end
  return points
end

---Drops the segments of a tangle that run only over places which others have inked.
---@param points number[]
---@param box cg.plot.Box
---@param cell number
---@return number[]
local function untangled(points, box, cell)
  local columns, inked, kept = math.ceil((box[3] - box[1]) / cell) + 2, {}, {}
  for k = 1, columns * (math.ceil((box[4] - box[2]) / cell) + 2) do
    inked[k] = 0
  end
  for k = 1, #points - 3, 2 do
    local x, y = (points[k] - box[1]) / cell + 0.5, (points[k + 1] - box[2]) / cell + 0.5
    local dx, dy = (points[k + 2] - points[k]) / cell, (points[k + 3] - points[k + 1]) / cell
    local least = 1
    if dx == dx then
      local steps = math.floor(math.max(math.abs(dx), math.abs(dy))) + 1
      dx, dy = dx / steps, dy / steps
      for step = 1, steps do
        local at = math.floor(y + dy * step) * columns + math.floor(x + dx * step) + 1
        least, inked[at] = math.min(least, inked[at]), inked[at] + 1
      end
    end
    if least > 0 then
      scene.add_gap(kept)
    else
      if not kept[1] or kept[#kept] ~= kept[#kept] then scene.add_point(kept, points[k], points[k + 1]) end
      scene.add_point(kept, points[k + 2], points[k + 3])
    end
  end
  return kept
end

---The path of a line through data.
---@param view cg.plot.View
---@param xs number[]
---@param ys number[]
---@param width number
---@return number[]
function M.line(view, xs, ys, width)
  local box = scene.grown(view.box, width + 2)
  local points = clipped(projected(view, xs, ys), box)
  return #points > 8 * FEW and untangled(points, box, math.max(view.grain, width * 0.7)) or points
end

---The colour of one marker that looks like two on top of each other.
---@param front cg.plot.Color
---@param back cg.plot.Color
---@return cg.plot.Color
local function stacked(front, back)
  local alpha = front[4] + back[4] * (1 - front[4])
  local share = front[4] / alpha
  return {
    front[1] * share + back[1] * (1 - share),
    front[2] * share + back[2] * (1 - share),
    front[3] * share + back[3] * (1 - share),
    alpha,
  }
end

---Places the markers that can be seen. In a crowd, those of one size at one spot become one.
---@param view cg.plot.View
---@param xs number[]
---@param ys number[]
---@param item cg.plot.Item With a colour and a size for each point, or one for all.
---@return cg.plot.Item
function M.markers(view, xs, ys, item)
  local all_colors, all_sizes = item.colors or {}, item.sizes or {}
  local seen, inks, at_spot, box = {}, {}, {}, view.box -- from the front
  for k = #xs, 1, -1 do
    local x, y = view.x(xs[k]), view.y(ys[k])
    local size, color = all_sizes[k] or all_sizes[1], all_colors[k] or all_colors[1]
    if
      size * color[4] > 0
      and x > box[1] - size
      and x < box[3] + size
      and y > box[2] - size
      and y < box[4] + size
    then
      local cell = math.max(view.grain, math.floor(size) / 4)
      local spot = (math.floor(size) * 2 ^ 18 + math.floor(y / cell)) * 2 ^ 18 + math.floor(x / cell)
      local front = #xs > FEW and at_spot[spot]
      if not front then
        seen[#seen + 1], inks[#seen + 1], at_spot[spot] = k, color, #seen + 1
      elseif inks[front][4] < 0.99 then
        inks[front] = stacked(inks[front], color)
      end
    end
  end
  local points, colors, sizes = {}, {}, {}
  for at = #seen, 1, -1 do
    local k = seen[at]
    scene.add_point(points, view.x(xs[k]), view.y(ys[k]))
    colors[#colors + 1], sizes[#sizes + 1] = inks[at], all_sizes[k] or all_sizes[1]
  end
  return {
    kind = "markers",
    role = "markers",
    clip = box,
    points = points,
    colors = colors,
    sizes = sizes,
    marker = item.marker,
    stroke = item.stroke,
    width = item.width,
  }
end

return M
