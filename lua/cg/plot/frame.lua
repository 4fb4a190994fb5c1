-- What surrounds the data of an Axes in a picture: the frame, ticks, labels, title and colour bar.
local axis = require("cg.plot.axis")
local font = require("cg.plot.font")
local scene = require("cg.plot.scene")
local view = require("cg.plot.view")

local M = {}

local TICK, MINOR_TICK, PAD, TICK_SIZE = 3.5, 2, 3.5, 10

---@class cg.plot.Ruler An axis along one side of a box.
---@field scale cg.plot.Scale
---@field ticks cg.plot.Tick[]

---@class cg.plot.Frame
---@field box cg.plot.Box
---@field x cg.plot.Ruler
---@field y cg.plot.Ruler
---@field items cg.plot.Item[]
---@field bounds cg.plot.Box Around all of it.

---@class cg.plot.Side
---@field name "bottom"|"left"|"right"
---@field box cg.plot.Box
---@field project fun(value: number): number
---@field longest number The room for one label.

---@class cg.plot.Placed
---@field label cg.plot.Label
---@field x number
---@field y number
---@field box cg.plot.Box

---@param side cg.plot.Side
---@param ticks cg.plot.Tick[]
---@param angle number
---@param stride integer
---@return cg.plot.Placed[] labels
---@return boolean fit Whether they keep clear of each other.
local function place_labels(side, ticks, angle, stride)
  local placed, fit, box, is_slanted = {}, true, side.box, angle % 90 ~= 0
  for k = 1, #ticks, stride do
    local at, words = side.project(ticks[k].value), ticks[k].text
    if words ~= "" then
      local width, height = font.measure(words, TICK_SIZE)
      if math.max(width, height) > side.longest then
        words = font.shortened(words, side.longest / TICK_SIZE)
      end
      local label, x, y =
        { text = words, size = TICK_SIZE, angle = angle, across = 0.5, down = 0 }, at, box[4] + TICK + PAD
      if side.name ~= "bottom" then
        x, y = side.name == "left" and box[1] - TICK - PAD or box[3] + TICK + PAD, at
        label.across, label.down = side.name == "left" and 1 or 0, 0.5
      elseif is_slanted then -- its end points at the tick
        label.across, x = angle > 0 and 1 or 0, at + TICK_SIZE * math.sin(math.rad(angle)) / 2
      end
      local own, previous = scene.box_of(label, x, y), placed[#placed]
      if previous and is_slanted and side.name == "bottom" then
        fit = fit and math.abs((x - previous.x) * math.sin(math.rad(angle))) > height + 1
      elseif previous then
        fit = fit
          and not scene.overlap(
            scene.grown(own, side.name == "bottom" and angle == 0 and 4 or 0.5),
            previous.box
          )
      end
      table.insert(placed, { label = label, x = x, y = y, box = own })
    end
  end
  return placed, fit
end

---Automatic ticks become fewer until their labels fit. The labels of given ones are turned, and then thinned out.
---@param side cg.plot.Side
---@param direction cg.plot.Axis
---@param scale cg.plot.Scale
---@return cg.plot.Tick[]
---@return cg.plot.Placed[]
local function choose_ticks(side, direction, scale)
  local box, is_bottom = side.box, side.name == "bottom"
  local room = is_bottom and (box[3] - box[1]) / (3 * TICK_SIZE) or (box[4] - box[2]) / (2 * TICK_SIZE)
  local ticks, are_given, placed, fit
  for parts = math.max(1, math.min(9, math.floor(room))), 1, -1 do
    ticks, are_given = axis.ticks(direction.range, scale, parts)
    placed, fit = place_labels(side, ticks, direction.angle or 0, 1)
    if fit or are_given then break end
  end
  local angle = direction.angle or 0
  for _, turned in ipairs(are_given and is_bottom and not direction.angle and { 45, 90 } or {}) do
    if not fit then
      angle, placed, fit = turned, place_labels(side, ticks, turned, 1)
    end
  end
  local stride = 1
  while not fit do
    stride = math.ceil(stride * 1.2)
    placed, fit = place_labels(side, ticks, angle, stride)
  end
  return ticks, direction.hides_labels and {} or placed
end

---@param items cg.plot.Item[]
---@param role string
---@param label? cg.plot.Label
---@param room number
---@param how { across: number, down: number, angle?: number }
---@param x number
---@param y number
function M.add_heading(items, role, label, room, how, x, y)
  if not label then return end
  local words, size = font.fitted(label.text, label.size, room)
  scene.add_label(items, role, {
    text = words,
    size = size,
    color = label.color,
    across = how.across,
    down = how.down,
    angle = how.angle,
  }, x, y)
end

---@param items cg.plot.Item[]
---@param side cg.plot.Side
---@param direction cg.plot.Axis
---@param scale cg.plot.Scale
---@param slot cg.plot.Box
---@return cg.plot.Ruler
local function add_ruler(items, side, direction, scale, slot)
  local ticks, placed = choose_ticks(side, direction, scale)
  local box, is_bottom, marks = side.box, side.name == "bottom", {}
  local edge, outwards = is_bottom and 4 or side.name == "left" and 1 or 3, side.name == "left" and -1 or 1
  local name = is_bottom and "x" or side.name == "left" and "y" or "colorbar-"
  for _, tick in ipairs(ticks) do
    local at = side.project(tick.value)
    for _, length in ipairs({ 0, tick.is_minor and MINOR_TICK or TICK }) do
      local out = box[edge] + outwards * length
      scene.add_point(marks, is_bottom and at or out, is_bottom and out or at)
    end
    scene.add_gap(marks)
  end
  table.insert(items, scene.rule(name .. "tick-marks", marks))
  local reach = ticks[1] and TICK or 0
  for _, each in ipairs(placed) do
    scene.add_label(items, name .. "tick", each.label, each.x, each.y)
    reach = math.max(reach, (each.box[edge] - box[edge]) * outwards)
  end
  local out = box[edge] + outwards * (reach + 4)
  if is_bottom then
    M.add_heading(
      items,
      "xlabel",
      direction.label,
      slot[3] - slot[1],
      { across = 0.5, down = 0 },
      (box[1] + box[3]) / 2,
      out
    )
  else
    local how = { across = outwards < 0 and 1 or 0, down = 0.5, angle = 90 }
    M.add_heading(items, name .. "label", direction.label, slot[4] - slot[2], how, out, (box[2] + box[4]) / 2)
  end
  return { scale = scale, ticks = ticks }
end

---@param role string
---@param box cg.plot.Box
---@return cg.plot.Item
local function outline(role, box)
  local item = scene.rule(role, scene.corners(box))
  item.fill = { 0, 0, 0, 0 }
  return item
end

---@param items cg.plot.Item[]
---@param colorbar { mapping: cg.plot.Mapping, axis: cg.plot.Axis }
---@param beside cg.plot.Box
---@param slot cg.plot.Box
---@param longest number
---@return cg.plot.Box
local function add_colorbar(items, colorbar, beside, slot, longest)
  local height = math.max(beside[4] - beside[2], math.min(60, slot[4] - slot[2]))
  local left, top = beside[3] + 12, (beside[2] + beside[4] - height) / 2
  local box = { left, top, left + math.max(6, height / 20), top + height }
  local scale, edges = view.colorbar(colorbar.mapping)
  for k, color in ipairs(colorbar.mapping.colors) do
    local stripe = { box[1], box[4] - height * edges[k + 1], box[3], box[4] - height * edges[k] }
    table.insert(items, {
      kind = "path",
      role = "colorbar-stripe",
      points = scene.corners(stripe),
      fill = color,
      is_crisp = true,
    })
  end
  table.insert(items, outline("colorbar", box))
  local side =
    { name = "right", box = box, project = axis.projection(scale, box[4], box[2]), longest = longest }
  add_ruler(items, side, colorbar.axis, scale, slot)
  return box
end

---@param ax cg.Axes
---@param slot cg.plot.Box The room for the data.
---@param page { width: number, height: number }
---@return cg.plot.Frame
function M.around(ax, slot, page)
  local box, x_scale, y_scale = view.fit(ax, slot)
  local items, cell = {}, ax._cell
  local x, y = { scale = x_scale, ticks = {} }, { scale = y_scale, ticks = {} }
  local longest = math.max(0.3 * page.width * (cell[3] - cell[1]), 11 * TICK_SIZE)
  if not ax._is_off then
    table.insert(items, outline("frame", box))
    x = add_ruler(items, {
      name = "bottom",
      box = box,
      project = axis.projection(x_scale, box[1], box[3]),
      longest = math.max(0.3 * page.height * (cell[4] - cell[2]), 11 * TICK_SIZE),
    }, ax._x, x_scale, slot)
    y = add_ruler(
      items,
      { name = "left", box = box, project = axis.projection(y_scale, box[4], box[2]), longest = longest },
      ax._y,
      y_scale,
      slot
    )
  end
  M.add_heading(
    items,
    "title",
    ax._title,
    slot[3] - slot[1],
    { across = 0.5, down = 1 },
    (box[1] + box[3]) / 2,
    box[2] - TICK_SIZE / 2
  )
  local bounds = scene.grown(box, 0)
  if ax._colorbar then bounds[3] = add_colorbar(items, ax._colorbar, box, slot, longest)[3] + TICK end
  for _, item in ipairs(items) do
    for edge, value in ipairs(item.box or {}) do
      bounds[edge] = edge <= 2 and math.min(bounds[edge], value) or math.max(bounds[edge], value)
    end
  end
  return { box = box, x = x, y = y, items = items, bounds = bounds }
end

return M
