-- The methods of Axes that write among the data.
local api = require("cg.core.api")
local artist = require("cg.plot.artist")
local axis = require("cg.plot.axis")
local colors = require("cg.plot.colors")
local data = require("cg.plot.data")
local font = require("cg.plot.font")
local paths = require("cg.plot.paths")
local scene = require("cg.plot.scene")
local text = require("cg.core.text")

---@class cg.Axes
local Axes = {}

local ACROSS = { left = 0, center = 0.5, right = 1 }
local DOWN = { top = 0, center = 0.5, bottom = 1, baseline = false }

-- A text that finds no room nearby gets smaller, and looks further. Past HOPELESS texts, none looks.
local ATTEMPTS = { { size = 1, rings = 8 }, { size = 0.7, rings = 20 }, { size = 0.5, rings = 60 } }
local HOPELESS = 1000

---@param words any
---@param fontsize? number
---@param color any
---@param ha? string
---@param va? string
---@param rotation? number
---@param alpha? number
---@return cg.plot.Label
local function label_of(words, fontsize, color, ha, va, rotation, alpha)
  return {
    text = font.clean(words),
    size = data.within("fontsize", fontsize, 1, 200) or 10,
    color = colors.parse(color or "k", alpha),
    across = ACROSS[api.one_of("ha", ha or "left", text.sorted_keys(ACROSS))],
    down = DOWN[api.one_of("va", va or "baseline", text.sorted_keys(DOWN))] or nil,
    angle = data.within("rotation", rotation, -360, 360),
  }
end

---@param box cg.plot.Box
---@param taken cg.plot.Box[]
---@return boolean
local function is_free(box, taken)
  for k = #taken, 1, -1 do
    if scene.overlap(box, taken[k]) then return false end
  end
  return true
end

---The nearest place within the frame that no other text has.
---@param view cg.plot.View
---@param wanted cg.plot.Box
---@param rings integer How far to look, in half lines.
---@return cg.plot.Box
---@return boolean is_free
local function place(view, wanted, rings)
  local frame = view.box
  local width, height, first = wanted[3] - wanted[1], wanted[4] - wanted[2], nil
  for ring = 0, rings do
    local steps = math.max(1, math.min(8 * ring, 32))
    for step = 0, steps - 1 do
      local angle, reach = 2 * math.pi * step / steps, ring * math.min(height, 12) * 0.55
      local left = math.max(frame[1], math.min(frame[3] - width, wanted[1] + 1.5 * reach * math.sin(angle)))
      local top = math.max(frame[2], math.min(frame[4] - height, wanted[2] - reach * math.cos(angle)))
      local box = { left, top, left + width, top + height }
      if is_free(scene.grown(box, 0.5), view.taken) then return box, true end
      first = first or box
    end
  end
  return first or wanted, false
end

---@param box cg.plot.Box
---@param point { x: number, y: number }
---@return number
local function distance(box, point)
  return math.max(0, box[1] - point.x, point.x - box[3], box[2] - point.y, point.y - box[4])
end

---A line from the edge of a text to a point.
---@param view cg.plot.View
---@param box cg.plot.Box
---@param x number
---@param y number
---@param arrow? cg.plot.Color Gives it a head.
local function point_at(view, box, x, y, arrow)
  local dx, dy = (box[1] + box[3]) / 2 - x, (box[2] + box[4]) / 2 - y
  local enter = paths.crossing(scene.grown(box, 1), x, y, x + dx, y + dy)
  if enter <= 0 then return end
  local points = { x + dx * enter, y + dy * enter, x, y }
  for _, turn in ipairs(arrow and { -0.45, 0.45 } or {}) do
    local angle = math.atan2(dy, dx) + turn
    scene.add_gap(points)
    scene.add_point(points, x + 6 * math.cos(angle), y + 6 * math.sin(angle))
    scene.add_point(points, x, y)
  end
  artist.draw(view, {
    kind = "path",
    role = arrow and "arrow" or "leader",
    stroke = arrow or { 0.5, 0.5, 0.5, 1 },
    width = arrow and 1 or 0.5,
  }, points)
end

---@param view cg.plot.View
---@param label cg.plot.Label
---@param x number
---@param y number
---@param target { x: number, y: number, arrow?: cg.plot.Color } What the text is about.
---@param may_move boolean
local function write(view, label, x, y, target, may_move)
  if not (scene.contains(scene.grown(view.box, 0.01), target.x, target.y) and data.is_finite(x + y)) then
    return
  end
  local shown = setmetatable({}, { __index = label })
  local room = math.abs(label.angle or 0) == 90 and view.box[4] - view.box[2] or view.box[3] - view.box[1]
  if font.measure(label.text, label.size) > room then
    shown.text, shown.size = font.fitted(label.text, label.size, room)
  end
  local size = shown.size
  local wanted, box, has_room
  for _, attempt in ipairs(may_move and #view.taken < HOPELESS and ATTEMPTS or { { size = 1, rings = 0 } }) do
    shown.size = size * attempt.size
    wanted = scene.box_of(shown, x, y)
    box, has_room = place(view, wanted, attempt.rings)
    if has_room then break end
  end
  table.insert(view.taken, box)
  if target.arrow or may_move and distance(box, target) > distance(wanted, target) + 3 then
    point_at(view, box, target.x, target.y, target.arrow)
  end
  scene.add_label(view.items, "text", shown, x + box[1] - wanted[1], y + box[2] - wanted[2])
end

---@param ax cg.Axes
---@param x any
---@param y any
---@return number x
---@return number y
local function noted(ax, x, y)
  x, y = data.flat(axis.positions(ax._x, x), "x"), data.flat(axis.positions(ax._y, y), "y")
  x, y = data.one_or_each(x, 1, "x")[1], data.one_or_each(y, 1, "y")[1]
  table.insert(ax._x.range.notes, x)
  table.insert(ax._y.range.notes, y)
  return x, y
end

---Writes text at a point. Unless it is centred, it moves aside for earlier texts.
---@param x any
---@param y any
---@param s string|number
---@param fontsize? number In points; 10 if left out.
---@param color? any
---@param ha? string "left" if left out, "center" or "right".
---@param va? string "baseline" if left out, "bottom", "center" or "top".
---@param rotation? number In degrees, anticlockwise.
---@param alpha? number
---@param transform? string `ax.transAxes`, for x and y from 0 to 1 across the Axes.
---@return cg.Artist
function Axes:text(x, y, s, fontsize, color, ha, va, rotation, alpha, transform)
  local label = label_of(s, fontsize, color, ha, va, rotation, alpha)
  if transform then
    api.one_of("transform", transform, { self.transAxes })
    x, y = data.finite(x, 1, "x")[1], data.finite(y, 1, "y")[1]
    data.within("x", x, 0, 1)
    data.within("y", y, 0, 1)
  else
    x, y = noted(self, x, y)
  end
  return artist.add(self, artist.NOTES, function(view)
    local left, top, right, bottom = unpack(view.box)
    local at = transform and { x = left + (right - left) * x, y = bottom + (top - bottom) * y }
      or { x = view.x(x), y = view.y(y) }
    write(view, label, at.x, at.y, at, not (ha == "center" and va == "center"))
  end)
end

---Labels a point. The text moves aside for earlier ones, and then a thin line leads to the point.
---@param s string|number
---@param xy any The point.
---@param xytext? any Where the text stands; at the point if left out.
---@param textcoords? string "data" if left out, or "offset points".
---@param arrowprops? table Draws an arrow to the point. It may have a `color`, and the `arrowstyle` "->".
---@param fontsize? number
---@param color? any
---@param ha? string
---@param va? string
---@param rotation? number
---@param alpha? number
---@return cg.Artist
function Axes:annotate(s, xy, xytext, textcoords, arrowprops, fontsize, color, ha, va, rotation, alpha)
  local label = label_of(s, fontsize, color, ha, va, rotation, alpha)
  local is_offset = api.one_of("textcoords", textcoords or "data", { "data", "offset points" }) ~= "data"
  for _, key in ipairs(text.sorted_keys(arrowprops or {})) do
    api.one_of("arrowprops", key, { "arrowstyle", "color" })
  end
  api.one_of("arrowstyle", arrowprops and arrowprops.arrowstyle or "->", { "->" })
  local arrow = arrowprops and colors.parse(arrowprops.color or "k", alpha)
  local point = data.has_strings(xy) and xy or data.flat(xy, "xy")
  data.check_lengths("xy", point, "a point", { 0, 0 })
  local x, y = noted(self, point[1], point[2])
  local spot = xytext and data.finite(xytext, 2, "xytext") or is_offset and { 0, 0 } or { x, y }
  if not is_offset then noted(self, spot[1], spot[2]) end
  return artist.add(self, artist.NOTES, function(view)
    local target = { x = view.x(x), y = view.y(y), arrow = arrow }
    write(
      view,
      label,
      is_offset and target.x + spot[1] or view.x(spot[1]),
      is_offset and target.y - spot[2] or view.y(spot[2]),
      target,
      true
    )
  end)
end

return Axes
