-- Users' data as lists of numbers. Each is a copy, so that later changes leave the figure alone.
local array = require("cg.core.array")
local class = require("cg.core.class")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local kernels = require("cg.np.kernels")
local native = require("cg.native")
local text = require("cg.core.text")

local M = {}

---@param number number
---@return boolean
function M.is_finite(number) return number > -math.huge and number < math.huge end

---The first element, however deep it lies in lists.
---@param value any
---@return any
function M.first(value)
  for _ = 1, 8 do
    if type(value) ~= "table" or getmetatable(value) or value[1] == nil then break end
    value = value[1]
  end
  return value
end

---@param value any
---@return boolean
function M.has_strings(value)
  local first = M.first(value)
  return type(first) == "string" or (array.is(first) and first.dtype == dtypes.string)
end

---@param value table
---@return boolean
local function is_list(value)
  local count = 0
  for _ in pairs(value) do
    count = count + 1
  end
  return count == table.maxn(value) and value[0] == nil
end

---@param value any
---@param name string The parameter, for messages.
---@return cg.Array numbers float64
function M.array(value, name)
  local first = M.first(value)
  if class.is(first, "Tensor") or class.is(first, "Variable") then
    local problem = "'%s' needs numbers, but %s has no value until it is run; plot what sess:run gives"
    errors.raise("TypeError", problem, name, tostring(first))
  end
  if M.has_strings(value) then errors.raise("TypeError", "'%s' must hold numbers, not strings", name) end
  if array.is(value) then return kernels.cast(value, dtypes.float64) end
  if type(value) == "table" and not getmetatable(value) and not is_list(value) then
    local advice = "Collect values with table.insert. For a gap in a line, use NaN: 0/0"
    errors.raise_advised(
      "TypeError",
      advice,
      "'%s' must be an Array, or a list from index 1 without holes",
      name
    )
  end
  local succeeded, made = pcall(array.new, value, type(first) == "boolean" and dtypes.bool or dtypes.float64)
  if not succeeded then
    local err = made --[[@as cg.Error]]
    errors.raise(err.code or "TypeError", "'%s': %s", name, errors.message_of(err))
  end
  return kernels.cast(made, dtypes.float64)
end

---All elements, row by row.
---@param value any
---@param name string
---@return number[]
function M.flat(value, name) return native.array_to_table(kernels.flat(M.array(value, name))) end

---A vector as one list, or a matrix as a list for each column.
---@param value any
---@param name string
---@return number[][]
function M.columns(value, name)
  local numbers = M.array(value, name)
  if numbers.ndim > 2 then
    errors.raise(
      "ValueError",
      "'%s' must have 1 or 2 axes, but has shape %s",
      name,
      text.tuple(numbers.shape)
    )
  end
  return numbers.ndim == 2 and native.array_to_table(numbers.T) or { M.flat(numbers, name) }
end

---One value or several, as they are.
---@param value any
---@return any[]
function M.list(value)
  if array.is(value) then return native.array_to_table(kernels.flat(value)) end
  return type(value) == "table" and value or { value }
end

---@param name string
---@param values any[]
---@param other_name string
---@param others any[]
function M.check_lengths(name, values, other_name, others)
  if #values == #others then return end
  local problem = "'%s' and '%s' must have the same length, but have %d and %d"
  errors.raise("ValueError", problem, name, other_name, #values, #others)
end

---Checks for one value, or one for each of `count`.
---@generic T
---@param values T[]
---@param count integer
---@param name string
---@return T[]
function M.one_or_each(values, count, name)
  if #values ~= 1 and #values ~= count then
    errors.raise("ValueError", "'%s' must have 1 value or %d, but has %d", name, count, #values)
  end
  return values
end

---Checks an optional number.
---@param name string
---@param value? number
---@param low number
---@param high number
---@return number?
function M.within(name, value, low, high)
  if value and not (value >= low and value <= high) then
    errors.raise("ValueError", "'%s' must be from %s to %s, not %s", name, low, high, value)
  end
  return value
end

---Exactly `count` finite numbers.
---@param value any
---@param count integer
---@param name string
---@return number[]
function M.finite(value, count, name)
  local numbers = M.flat(value, name)
  if #numbers ~= count then
    errors.raise("ValueError", "'%s' must have %d numbers, not %d", name, count, #numbers)
  end
  for _, number in ipairs(numbers) do
    if not M.is_finite(number) then
      errors.raise("ValueError", "'%s' must be finite, not %s", name, number)
    end
  end
  return numbers
end

---@param value any
---@param name string
---@return number[]
function M.increasing(value, name)
  local numbers = M.flat(value, name)
  for k, number in ipairs(M.finite(numbers, #numbers, name)) do
    if k > 1 and number <= numbers[k - 1] then errors.raise("ValueError", "'%s' must increase", name) end
  end
  return numbers
end

---@class cg.plot.Extent Without finite values, `low` is above `high`.
---@field low number
---@field high number
---@field least_positive number

---@param values number[]
---@return cg.plot.Extent
function M.extent(values)
  local low, high, least_positive = math.huge, -math.huge, math.huge
  for k = 1, #values do
    local value = values[k]
    if M.is_finite(value) then
      low, high = math.min(low, value), math.max(high, value)
      least_positive = math.min(least_positive, value > 0 and value or math.huge)
    end
  end
  return { low = low, high = high, least_positive = least_positive }
end

---How far `value` is from `from` towards `to`. Halves keep the differences of the largest numbers finite.
---@param value number
---@param from number
---@param to number
---@return number
function M.fraction(value, from, to) return (value / 2 - from / 2) / (to / 2 - from / 2) end

---0, 1, 2 and so on.
---@param count integer
---@return integer[]
function M.indices(count)
  local indices = {}
  for k = 1, count do
    indices[k] = k - 1
  end
  return indices
end

return M
