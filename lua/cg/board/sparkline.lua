-- A curve in one line of a terminal.
local LEVELS = { "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" }
local NOT_FINITE = "!"

---Each character shows the mean of its points, or the curve's highest or lowest point if that is among them.
---@param values number[]
---@param width integer
---@return string
return function(values, width)
  local low, high, characters = math.huge, -math.huge, {}
  for _, value in ipairs(values) do
    if value - value == 0 then
      low, high = math.min(low, value), math.max(high, value)
    end
  end
  width = math.min(width, #values)
  for column = 1, width do
    local first, last = math.floor((column - 1) * #values / width) + 1, math.floor(column * #values / width)
    local mean, extreme = 0, nil
    for k = first, last do
      mean = mean + values[k] / (last - first + 1)
      extreme = (values[k] == high or values[k] == low and not extreme) and values[k] or extreme
    end
    local height = high > low and ((extreme or mean) / 2 - low / 2) / (high / 2 - low / 2) or 0.5
    characters[column] = mean - mean == 0 and LEVELS[math.floor(height * (#LEVELS - 1) + 0.5) + 1]
      or NOT_FINITE
  end
  return table.concat(characters)
end
