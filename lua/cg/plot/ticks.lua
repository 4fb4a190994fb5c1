-- Round numbers along an axis, and their labels.
local M = {}

---@class cg.plot.Tick
---@field value number
---@field text string Empty for none.
---@field is_minor? boolean

local SUPERSCRIPTS = {
  ["-"] = "⁻",
  ["0"] = "⁰",
  ["1"] = "¹",
  ["2"] = "²",
  ["3"] = "³",
  ["4"] = "⁴",
  ["5"] = "⁵",
  ["6"] = "⁶",
  ["7"] = "⁷",
  ["8"] = "⁸",
  ["9"] = "⁹",
}

---The least round step that cuts the range into at most `parts`.
---@param low number
---@param high number
---@param parts integer
---@param multiples number[] From 1 to 10.
---@return number
function M.step(low, high, parts, multiples)
  local least = math.min(high / parts - low / parts, 1e308)
  local power = 10 ^ math.floor(math.log10(least))
  for _, multiple in ipairs(multiples) do
    if multiple * power >= least * (1 - 1e-9) then return multiple * power end
  end
  return 10 * power
end

---Labels with the same number of decimals: the fewest that show all values.
---@param values number[]
---@return cg.plot.Tick[]
function M.labelled(values)
  local largest, closest = 0, math.huge
  for k, value in ipairs(values) do
    largest = math.max(largest, math.abs(value))
    if k > 1 and value ~= values[k - 1] then closest = math.min(closest, math.abs(value - values[k - 1])) end
  end
  local exponent = largest > 0 and math.floor(math.log10(largest) + 1e-12) or 0
  if exponent > -5 and exponent < 6 or (exponent > 0 and exponent < 15 and closest < largest / 1e4) then
    exponent = 0
  end
  local unit, decimals = 10 ^ exponent, 0
  local tolerance = math.max(math.min(closest, largest) * 1e-3, largest * 4e-16) / unit
  for _, value in ipairs(values) do
    while
      decimals < 20
      and math.abs(tonumber(("%." .. decimals .. "f"):format(value / unit)) - value / unit) > tolerance
    do
      decimals = decimals + 1
    end
  end
  local ticks = {}
  for k, value in ipairs(values) do
    local digits = ("%." .. decimals .. "f"):format(math.abs(value) / unit)
    if exponent ~= 0 then digits = value == 0 and "0" or ("%se%d"):format(digits, exponent) end
    ticks[k] = { value = value, text = (((value < 0 and "-" or "") .. digits):gsub("-", "−")) }
  end
  return ticks
end

---@param low number
---@param high number
---@param parts integer
---@param is_whole? boolean Whether only whole numbers make sense.
---@return cg.plot.Tick[]
function M.linear(low, high, parts, is_whole)
  local values
  repeat
    local step = M.step(low, high, parts, is_whole and { 1, 2, 5 } or { 1, 2, 2.5, 5 })
    if is_whole and high - low >= 1 then step = math.max(step, 1) end
    local first = math.ceil(low / step - 1e-9)
    values = {}
    for k = 0, math.floor(high / step + 1e-9) - first do
      values[k + 1] = (first + k) * step
    end
    parts = parts + 1
  until #values >= 2 or parts > 12
  return M.labelled(values)
end

---@param low number
---@param high number
---@param parts integer
---@return cg.plot.Tick[]
function M.logarithmic(low, high, parts)
  local from, to = math.log10(low) - 1e-9, math.log10(high) + 1e-9
  if to - from < 0.7 then return M.linear(low, high, parts) end
  local powers = math.floor(to) - math.ceil(from) + 1
  local stride = math.max(1, math.ceil(powers / (parts + 1)))
  if stride > 10 then stride = M.step(0, stride, 1, { 1, 2, 2.5, 5 }) end
  local ticks = {}
  for exponent = math.floor(from), to do
    for multiple = 1, stride == 1 and 9 or 1 do
      local at, power =
        exponent + math.log10(multiple), "10" .. ("%d"):format(exponent):gsub(".", SUPERSCRIPTS)
      local is_major = multiple == 1 and exponent % stride == 0
      if at >= from and at <= to and (is_major or stride <= 10) then
        local between = powers < 2 and (multiple == 2 or multiple == 5) and multiple .. "×" .. power or ""
        table.insert(
          ticks,
          { value = multiple * 10 ^ exponent, text = is_major and power or between, is_minor = not is_major }
        )
      end
    end
  end
  return ticks
end

return M
