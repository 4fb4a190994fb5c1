-- One direction of an Axes: what users have set, what the data covers, and the limits and ticks that follow.
local data = require("cg.plot.data")
local errors = require("cg.core.errors")
local font = require("cg.plot.font")
local ticks = require("cg.plot.ticks")

local M = {}

---@class cg.plot.Range What subplots have in common when they share an axis.
---@field name string "x" or "y"
---@field from? number The limit at the left or bottom, if it is set.
---@field to? number
---@field is_log? boolean
---@field is_inverted? boolean
---@field is_whole? boolean It counts pixels.
---@field extent cg.plot.Extent
---@field notes number[] Where texts stand.
---@field edges table<number, true> Values that get no margin, such as the foot of a bar.
---@field categories string[]
---@field positions table<string, integer> Of the categories.
---@field ticks? cg.plot.Tick[]

---@class cg.plot.Axis
---@field range cg.plot.Range
---@field label? cg.plot.Label
---@field angle? number Of the ticks' labels.
---@field hides_labels? boolean
---@field grid? { pen: cg.plot.Item, has_minor: boolean }

---@class cg.plot.Scale
---@field from number
---@field to number
---@field is_log? boolean

local MARGIN, LARGEST, LEAST = 0.05, 1.79e308, 1e-300

---@param name string
---@return cg.plot.Axis
function M.new(name)
  return {
    range = { name = name, extent = data.extent({}), notes = {}, edges = {}, categories = {}, positions = {} },
  }
end

---Numbers as they are, and strings as the positions of categories.
---@param axis cg.plot.Axis
---@param value any
---@return any
function M.positions(axis, value)
  if not data.has_strings(value) then return value end
  local range, positions = axis.range, {}
  for k, name in ipairs(data.list(value)) do
    if type(name) ~= "string" then
      errors.raise("TypeError", "'%s' mixes strings with other values", range.name)
    end
    if not range.positions[name] then
      range.positions[name] = #range.categories
      table.insert(range.categories, font.clean(name))
    end
    positions[k] = range.positions[name]
  end
  return positions
end

---Makes the automatic limits include the values.
---@param axis cg.plot.Axis
---@param values number[]
---@param are_edges? boolean
function M.cover(axis, values, are_edges)
  local old, new = axis.range.extent, data.extent(values)
  old.low, old.high = math.min(old.low, new.low), math.max(old.high, new.high)
  old.least_positive = math.min(old.least_positive, new.least_positive)
  for _, value in ipairs(are_edges and values or {}) do
    if data.is_finite(value) then axis.range.edges[value] = true end
  end
end

---Limits that are far enough apart to compute with.
---@param low number
---@param high number
---@param is_log? boolean
---@return number low
---@return number high
function M.apart(low, high, is_log)
  local size = math.max(math.abs(low), math.abs(high))
  if is_log and high - low <= size * 1e-10 then
    return math.max(low / 10, 5e-324), math.min(high * 10, LARGEST)
  end
  if is_log or high - low > math.max(size * 1e-13, LEAST) then return low, high end
  size = size < LEAST * 1e3 and 1 or size
  return math.max(low - size * MARGIN, -LARGEST), math.min(high + size * MARGIN, LARGEST)
end

---@param range cg.plot.Range
---@param low number
---@param high number
---@return number low
---@return number high
local function with_margins(range, low, high)
  low, high = M.apart(low, high, range.is_log)
  local below, above
  if range.is_log then
    local factor = 10 ^ ((math.log10(high) - math.log10(low)) * MARGIN)
    below, above = math.max(low / factor, 5e-324), high * factor
  else
    below, above = low - (high * MARGIN - low * MARGIN), high + (high * MARGIN - low * MARGIN)
  end
  return range.edges[low] and low or math.max(below, -LARGEST),
    range.edges[high] and high or math.min(above, LARGEST)
end

---@param range cg.plot.Range
---@return number low
---@return number high
local function automatic(range)
  local least = range.is_log and "least_positive" or "low"
  local low, high, notes = range.extent[least], range.extent.high, data.extent(range.notes)
  if range.is_log and low > high and range.extent.low <= high and not (range.from and range.to) then
    errors.raise("ValueError", "the %s axis is logarithmic, but none of its values is above 0", range.name)
  end
  local from, to = range.is_log and 1 or 0, range.is_log and 10 or 1
  if low <= high then
    from, to = with_margins(range, low, high)
  end
  if notes[least] >= from and notes.high <= to then return from, to end
  return with_margins(range, math.min(low, notes[least]), math.max(high, notes.high))
end

---@param axis cg.plot.Axis
---@return cg.plot.Scale
function M.scale(axis)
  local range = axis.range
  local low, high = automatic(range)
  local from, to, is_inverted = range.from, range.to, range.is_inverted
  if range.is_log then -- such a limit was set before the scale was
    from, to = from and from > 0 and from or nil, to and to > 0 and to or nil
  end
  if from and to then
    low, high, is_inverted = math.min(from, to), math.max(from, to), from > to
  else
    if is_inverted then
      from, to = to, from
    end
    low, high = from or math.min(low, to or low), to or math.max(high, from or high)
  end
  low, high = M.apart(low, high, range.is_log)
  return { from = is_inverted and high or low, to = is_inverted and low or high, is_log = range.is_log }
end

---A function from values to positions, which are NaN for a value that has none.
---@param scale cg.plot.Scale
---@param start number The position of `scale.from`.
---@param finish number
---@return fun(value: number): number
function M.projection(scale, start, finish)
  local FAR = 1e9
  local is_log = scale.is_log
  local from, to =
    is_log and math.log10(scale.from) or scale.from, is_log and math.log10(scale.to) or scale.to
  return function(value)
    value = is_log and math.log10(value) or value
    if not data.is_finite(value) then return 0 / 0 end
    return start + (finish - start) * math.max(-FAR, math.min(FAR, data.fraction(value, from, to)))
  end
end

---The ticks within the limits.
---@param range cg.plot.Range
---@param scale cg.plot.Scale
---@param parts integer How many steps there is room for.
---@return cg.plot.Tick[] ticks
---@return boolean are_given Whether they stay the same for any room.
function M.ticks(range, scale, parts)
  local low, high = math.min(scale.from, scale.to), math.max(scale.from, scale.to)
  local given = range.ticks
  if not given and range.categories[1] then
    given = {}
    for k, name in ipairs(range.categories) do
      given[k] = { value = k - 1, text = name }
    end
  end
  if not given then
    return scale.is_log and ticks.logarithmic(low, high, parts) or ticks.linear(
      low,
      high,
      parts,
      range.is_whole
    ),
      false
  end
  local visible, project = {}, M.projection(scale, 0, 1)
  for _, tick in ipairs(given) do
    if math.abs(project(tick.value) - 0.5) <= 0.5 + 1e-9 then table.insert(visible, tick) end
  end
  table.sort(visible, function(a, b) return a.value < b.value end)
  return visible, true
end

return M
