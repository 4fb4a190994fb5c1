-- Legends: what they list, where they go and how they look.
local artist = require("cg.plot.artist")
local colors = require("cg.plot.colors")
local font = require("cg.plot.font")
local paths = require("cg.plot.paths")
local scene = require("cg.plot.scene")

local M = {}

---@class cg.plot.Legend
---@field entries { text: string, sample: cg.plot.Sample }[]
---@field loc string
---@field size number
---@field columns integer
---@field title? string
---@field has_frame boolean

-- In the order of matplotlib's numbers, which is also that of preference.
M.PLACES = {
  "best",
  "upper right",
  "upper left",
  "lower left",
  "lower right",
  "right",
  "center left",
  "center right",
  "lower center",
  "upper center",
  "center",
}

-- In font sizes.
local BORDER, INSET, SAMPLE, BESIDE, ROW, GUTTER = 0.4, 0.5, 2, 0.8, 1.5, 1.5

---How much of the data a box would hide.
---@param box cg.plot.Box
---@param items cg.plot.Item[]
---@return number
local function hidden_by(box, items)
  local count, around = 0, scene.grown(box, 3)
  for _, item in ipairs(items) do
    local points = item.points or {}
    if item.role == "bar" then
      local bar = {
        math.min(points[1], points[3]),
        math.min(points[2], points[6]),
        math.max(points[1], points[3]),
        math.max(points[2], points[6]),
      }
      count = count + (scene.overlap(box, bar) and 1 or 0)
    elseif item.role == "text" then
      count = count + (scene.overlap(box, item.box or box) and 1000 or 0)
    elseif item.role == "line" or item.role == "rule" or item.role == "markers" then
      local reach = item.role == "markers" and 0 or 2
      for k = 1, #points - 1 - reach, 2 do
        local x0, x1 = points[k], points[k + reach]
        local enter, leave = paths.crossing(around, x0, points[k + 1], x1, points[k + 1 + reach])
        count = count + (x0 == x0 and x1 == x1 and enter <= leave and 1 or 0)
      end
    end
  end
  return count
end

---@param view cg.plot.View
---@param loc string
---@param width number
---@param height number
---@param inset number
---@return cg.plot.Box
local function placed(view, loc, width, height, inset)
  local frame, best, least = scene.grown(view.box, -inset), nil, math.huge
  for _, name in ipairs(loc == "best" and { unpack(M.PLACES, 2) } or { loc }) do
    local left = frame[1]
      + (frame[3] - frame[1] - width) * (name:find("left") and 0 or name:find("right") and 1 or 0.5)
    local top = frame[2]
      + (frame[4] - frame[2] - height) * (name:find("upper") and 0 or name:find("lower") and 1 or 0.5)
    local box = { left, top, left + width, top + height }
    local hidden = least > 0 and hidden_by(box, view.items) or 0
    if hidden < least then
      best, least = box, hidden
    end
  end
  return best --[[@as cg.plot.Box]]
end

---@param items cg.plot.Item[]
---@param sample cg.plot.Sample
---@param x number
---@param y number The middle of the row.
---@param size number
local function draw_sample(items, sample, x, y, size)
  local view, first, right, stamp = { items = items }, #items + 1, x + SAMPLE * size, sample.stamp
  if sample.patch then
    artist.draw(view, sample.patch, scene.corners({ x, y - 0.35 * size, right, y + 0.35 * size }))
  end
  if sample.pen then artist.draw(view, sample.pen, { x, y, right, y }) end
  if stamp and stamp.colors[1] and stamp.sizes[1] then
    artist.draw(view, stamp, { (x + right) / 2, y }).sizes =
      { math.min(stamp.sizes[2] and 6 or stamp.sizes[1], 1.2 * size) }
  end
  for k = first, #items do
    items[k].role = "legend-sample"
  end
end

---Draws a legend within the frame. One that is too large gets more columns, smaller letters and shorter labels.
---@param view cg.plot.View
---@param legend cg.plot.Legend
function M.draw(view, legend)
  local entries, box, heading = legend.entries, view.box, legend.title and 1 or 0
  local room_x, room_y, widest = box[3] - box[1], box[4] - box[2], 0
  for _, entry in ipairs(entries) do
    widest = math.max(widest, (font.measure(entry.text, 1)))
  end
  local size = legend.size / 0.9
  local columns, rows, label_room
  repeat
    size = size * 0.9
    local most_rows = math.floor((room_y / size - 2 * (BORDER + INSET) + ROW - 1) / ROW) - heading
    columns = math.min(#entries, math.max(legend.columns, math.ceil(#entries / math.max(most_rows, 1))))
    rows = math.ceil(#entries / columns)
    label_room = (room_x / size - 2 * (BORDER + INSET) + GUTTER) / columns - SAMPLE - BESIDE - GUTTER
  until most_rows >= 1 and label_room >= (size > 0.7 * legend.size and widest or math.min(widest, 6))
    or size < 0.5
  local column = SAMPLE + BESIDE + math.min(widest, label_room) + GUTTER
  local title = font.shortened(legend.title or "", room_x / size - 2 * (BORDER + INSET))
  local width = (math.max(columns * column - GUTTER, (font.measure(title, 1))) + 2 * BORDER) * size
  local frame =
    placed(view, legend.loc, width, ((rows + heading - 1) * ROW + 1 + 2 * BORDER) * size, INSET * size)
  if legend.has_frame then
    local model = {
      kind = "path",
      role = "legend",
      fill = colors.with_alpha(colors.WHITE, 0.8),
      stroke = { 0.8, 0.8, 0.8, 1 },
      width = 0.8,
      is_crisp = true,
    }
    artist.draw({ items = view.items }, model, scene.corners(frame))
  end
  scene.add_label(
    view.items,
    "legend-title",
    { text = title, size = size, across = 0.5, down = 0 },
    frame[1] + width / 2,
    frame[2] + BORDER * size
  )
  for k, entry in ipairs(entries) do
    local x = frame[1] + (BORDER + math.floor((k - 1) / rows) * column) * size
    local y = frame[2] + (BORDER + 0.5 + ((k - 1) % rows + heading) * ROW) * size
    draw_sample(view.items, entry.sample, x, y, size)
    local label = { text = font.shortened(entry.text, label_room), size = size, across = 0, down = 0.5 }
    scene.add_label(view.items, "legend-label", label, x + (SAMPLE + BESIDE) * size, y)
  end
end

return M
