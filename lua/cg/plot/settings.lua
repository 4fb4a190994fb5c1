-- The methods of Axes that set its titles, limits, scales and ticks.
local api = require("cg.core.api")
local scales = require("cg.plot.axis")
local colors = require("cg.plot.colors")
local data = require("cg.plot.data")
local errors = require("cg.core.errors")
local font = require("cg.plot.font")
local style = require("cg.plot.style")
local ticks_of = require("cg.plot.ticks").labelled

---@class cg.Axes
local Axes = {}

---@param words any
---@param size number
---@param color any
---@return cg.plot.Label?
function Axes._label(words, size, color)
  local label = {
    text = font.clean(words),
    size = data.within("fontsize", size, 1, 200),
    color = colors.parse(color or "k"),
  }
  return label.text ~= "" and label or nil
end

---Writes a title above the Axes.
---@param label string|number
---@param fontsize? number In points; 12 if left out.
---@param color? any
function Axes:set_title(label, fontsize, color) self._title = Axes._label(label, fontsize or 12, color) end

---Names the x axis.
---@param xlabel string|number
---@param fontsize? number In points; 10 if left out.
---@param color? any
function Axes:set_xlabel(xlabel, fontsize, color) self._x.label = Axes._label(xlabel, fontsize or 10, color) end

---Names the y axis.
---@param ylabel string|number
---@param fontsize? number
---@param color? any
function Axes:set_ylabel(ylabel, fontsize, color) self._y.label = Axes._label(ylabel, fontsize or 10, color) end

---@param direction cg.plot.Axis
---@return number from
---@return number to
local function limits(direction)
  local scale = scales.scale(direction)
  return scale.from, scale.to
end

---@param direction cg.plot.Axis
---@param from any
---@param to? number
---@return number from
---@return number to
local function set_limits(direction, from, to)
  local range = direction.range
  if from and type(from) ~= "number" then
    from, to = unpack(data.finite(from, 2, range.name .. "lim"))
  end
  for _, limit in pairs({ from, to }) do
    data.finite(limit, 1, range.name .. "lim")
    if range.is_log and limit <= 0 then
      errors.raise(
        "ValueError",
        "the %s axis is logarithmic, so its limits must be above 0, not %s",
        range.name,
        limit
      )
    end
  end
  range.from, range.to = from or range.from, to or range.to
  return limits(direction)
end

---Sets the limits of the x axis, and gives them. One that is left out stays as it is.
---@param left? any Or both, as a list.
---@param right? number
---@return number left
---@return number right
function Axes:set_xlim(left, right) return set_limits(self._x, left, right) end

---Sets the limits of the y axis, and gives them. A `bottom` above `top` turns the axis over.
---@param bottom? any Or both, as a list.
---@param top? number
---@return number bottom
---@return number top
function Axes:set_ylim(bottom, top) return set_limits(self._y, bottom, top) end

---@return number left
---@return number right
function Axes:get_xlim() return limits(self._x) end

---@return number bottom
---@return number top
function Axes:get_ylim() return limits(self._y) end

---Makes the x axis linear or logarithmic. On the latter, values that are not above 0 leave a gap.
---@param value string "linear" or "log".
function Axes:set_xscale(value)
  self._x.range.is_log = api.one_of("xscale", value, { "linear", "log" }) == "log"
end

---Makes the y axis linear or logarithmic.
---@param value string "linear" or "log".
function Axes:set_yscale(value)
  self._y.range.is_log = api.one_of("yscale", value, { "linear", "log" }) == "log"
end

---@param direction cg.plot.Axis
---@param positions any
---@param labels any
---@param rotation any
local function set_ticks(direction, positions, labels, rotation)
  local range, ticks = direction.range, direction.range.ticks
  if positions then
    local values = data.flat(scales.positions(direction, positions), "ticks")
    ticks = ticks_of(data.finite(values, #values, "ticks"))
    labels = labels or data.has_strings(positions) and positions
  end
  if labels then
    local names = data.list(labels)
    if not ticks and names[1] then errors.raise("ValueError", "labels need ticks: set those first") end
    if names[1] then data.check_lengths("ticks", ticks or {}, "labels", names) end
    for k, tick in ipairs(names[1] and ticks or {}) do
      tick.text = font.clean(names[k])
    end
    direction.hides_labels = not names[1]
  end
  for _, tick in ipairs(positions and ticks or {}) do
    table.insert(range.notes, tick.value)
  end
  rotation = rotation == "vertical" and 90 or rotation == "horizontal" and 0 or rotation
  direction.angle = rotation and data.within("rotation", data.finite(rotation, 1, "rotation")[1], -90, 90)
    or direction.angle
  range.ticks = ticks
end

---Sets the ticks of the x axis. Labels that would overlap are turned, or thinned out.
---@param ticks any Their positions; `{}` for none.
---@param labels? any
---@param rotation? number|string In degrees, or "vertical".
function Axes:set_xticks(ticks, labels, rotation) set_ticks(self._x, ticks, labels, rotation) end

---Sets the ticks of the y axis.
---@param ticks any Their positions; `{}` for none.
---@param labels? any
---@param rotation? number|string
function Axes:set_yticks(ticks, labels, rotation) set_ticks(self._y, ticks, labels, rotation) end

---Labels the ticks that `set_xticks` has set.
---@param labels any `{}` hides the labels.
---@param rotation? number|string
function Axes:set_xticklabels(labels, rotation) set_ticks(self._x, nil, labels, rotation) end

---Labels the ticks that `set_yticks` has set.
---@param labels any `{}` hides the labels.
---@param rotation? number|string
function Axes:set_yticklabels(labels, rotation) set_ticks(self._y, nil, labels, rotation) end

Axes._set_ticks = set_ticks

---Draws lines at the ticks. Without any argument, it switches them on or off.
---@param visible? boolean
---@param which? string "major" if left out, or "both" for the small ticks of a logarithmic axis too.
---@param axis? string "both" if left out, "x" or "y".
---@param color? any
---@param linestyle? string
---@param linewidth? number
---@param alpha? number
function Axes:grid(visible, which, axis, color, linestyle, linewidth, alpha)
  local width = data.within("linewidth", linewidth, 0, 100) or 0.8
  local pen = style.pen("grid", colors.parse(color or "#b0b0b0", alpha), width, linestyle)
  if pen then pen.is_crisp = true end
  local has_minor = api.one_of("which", which or "major", { "major", "both" }) == "both"
  local toggles = visible == nil and not (which or color or linestyle or linewidth or alpha)
  api.one_of("axis", axis or "both", { "both", "x", "y" })
  for name, direction in pairs({ x = self._x, y = self._y }) do
    if axis == name or (axis or "both") == "both" then
      local shows = pen and visible ~= false and not (toggles and direction.grid)
      direction.grid = shows and { pen = pen, has_minor = has_minor } or nil
    end
  end
end

---Fixes how long a unit of y is beside one of x, by making the frame smaller.
---@param aspect string|number "equal", "auto", or the ratio.
function Axes:set_aspect(aspect)
  if type(aspect) == "number" then
    self._aspect = data.within("aspect", aspect, 1e-12, 1e12)
  else
    self._aspect = api.one_of("aspect", aspect, { "equal", "auto" }) == "equal" and 1 or nil
  end
  self._widens_limits = nil
end

---Hides the frame and ticks, makes the units of x and y equally long, or sets the limits.
---@param option any "off" or "on"; "equal", which widens the limits, "scaled", which shrinks the frame, or "auto"; or `{ xmin, xmax, ymin, ymax }`.
function Axes:axis(option)
  if type(option) ~= "string" then
    local edges = data.finite(option, 4, "axis")
    set_limits(self._x, edges[1], edges[2])
    set_limits(self._y, edges[3], edges[4])
  elseif api.one_of("axis", option, { "off", "on", "equal", "scaled", "auto" }):find("^o") then
    self._is_off = option == "off"
  else
    self._aspect, self._widens_limits = option ~= "auto" and 1 or nil, option == "equal"
  end
end

return Axes
