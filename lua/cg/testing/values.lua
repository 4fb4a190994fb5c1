-- Assertions about values and errors.
local array = require("cg.core.array")
local class = require("cg.core.class")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local options_of = require("cg.testing.options")
local tensor_shape = require("cg.core.tensor_shape")
local text = require("cg.core.text")

local M = {}

---@param value any
---@return boolean
local function is_in_graph(value) return class.is(value, "Tensor") or class.is(value, "Variable") end

---@param shape integer[]
---@param position integer In row-major order, from 1.
---@return string subscripts As they would be written on an Array, such as "[2][1]".
function M.subscripts(shape, position)
  local subscripts, rest = "", position - 1
  for axis = #shape, 1, -1 do
    subscripts, rest = ("[%d]"):format(rest % shape[axis] + 1) .. subscripts, math.floor(rest / shape[axis])
  end
  return subscripts
end

---@class cg.testing.Comparison
---@field rtol number
---@field atol number
---@field count integer
---@field far integer How many elements are not close.
---@field worst? { excess: number, place: string, expected: number, actual: number }

---The keys of a table beyond those of a list, in the order of how they are written.
---@param value table
---@return any[] keys
---@return string written
local function named_keys(value)
  local keys, words = {}, {}
  for key in pairs(value) do
    if type(key) ~= "number" or key < 1 or key > #value or key % 1 ~= 0 then table.insert(keys, key) end
  end
  table.sort(keys, function(a, b) return tostring(a) < tostring(b) end)
  for k, key in ipairs(keys) do
    words[k] = tostring(key)
  end
  return keys, table.concat(words, ", ")
end

---Whether a table, or a list in it, has such keys, which an Array made of it would lack.
---@param value any
---@param depth integer
---@return boolean
local function has_named_keys(value, depth)
  local DEEPEST = 32
  if type(value) ~= "table" or getmetatable(value) or depth > DEEPEST then return false end
  if named_keys(value)[1] ~= nil then return true end
  for _, item in ipairs(value) do
    if has_named_keys(item, depth + 1) then return true end
  end
  return false
end

---@param value any
---@return cg.Array?
local function as_numbers(value)
  if is_in_graph(value) then array.new(value) end -- raises, with advice
  if array.is(value) then
    return value.dtype ~= dtypes.string and (value --[[@as any]]):astype(dtypes.float64) or nil
  end
  local converted, numbers = pcall(array.new, value, dtypes.float64)
  return converted and not has_named_keys(value, 1) and numbers or nil
end

---@param found cg.testing.Comparison
---@param expected any
---@param actual any
---@param place string
local function compare_elements(found, expected, actual, place)
  local shape, worst, worst_at = expected.shape, found.worst and found.worst.excess or -1, nil
  expected, actual = expected:reshape({ -1 }):totable(), actual:reshape({ -1 }):totable()
  for k, wanted in ipairs(expected) do
    local is_same = wanted == actual[k] or wanted ~= wanted and actual[k] ~= actual[k]
    local excess = is_same and 0
      or math.abs(actual[k] - wanted) / (found.atol + found.rtol * math.abs(wanted))
    excess = excess == excess and excess or math.huge
    found.far = found.far + (excess > 1 and 1 or 0)
    if excess > worst then
      worst, worst_at = excess, k
    end
  end
  found.count = found.count + #expected
  if not worst_at then return end
  place = place .. M.subscripts(shape, worst_at)
  found.worst = { excess = worst, place = place, expected = expected[worst_at], actual = actual[worst_at] }
end

---@param found cg.testing.Comparison
---@param expected any
---@param actual any
---@param place string
---@return string? mismatch If they do not even have one form.
local function compare(found, expected, actual, place)
  local DEEPEST = 200
  local subject = place == "" and "the value" or "the value at " .. place
  local wanted = as_numbers(expected)
  local given = wanted and as_numbers(actual)
  if wanted and (given or type(expected) ~= "table" or type(actual) ~= "table") then
    if not given then
      return ("Expected %s to hold numbers, but it is %s."):format(subject, text.describe(actual))
    end
    local shapes = { text.tuple(wanted.shape), text.tuple(given.shape) }
    if shapes[1] ~= shapes[2] then
      return ("Expected %s to have the shape %s, but it has %s."):format(subject, unpack(shapes))
    end
    return compare_elements(found, wanted, given, place)
  end
  if type(expected) ~= "table" or #place > DEEPEST then
    errors.raise(
      "TypeError",
      "assert.close expects numbers, Arrays or tables of them, not %s",
      text.describe(expected)
    )
  end
  if type(actual) ~= "table" then
    return ("Expected %s to be a table, but it is %s."):format(subject, text.describe(actual))
  end
  local keys, written = named_keys(expected)
  local _, own_written = named_keys(actual)
  if #expected ~= #actual or written ~= own_written then
    local format = "Expected %s to have %d items and the keys {%s}, but it has %d and {%s}."
    return format:format(subject, #expected, written, #actual, own_written)
  end
  for k = 1, #expected + #keys do
    local key = keys[k - #expected] or k
    local step = type(key) == "string" and "." .. key or ("[%s]"):format(tostring(key))
    local mismatch = compare(found, expected[key], actual[key], place .. step)
    if mismatch then return mismatch end
  end
end

---@param expected any
---@param actual any
---@param tolerance? number|{ rtol?: number, atol?: number } A number stands for both.
---@return boolean
---@return string
function M.close(expected, actual, tolerance)
  local given = type(tolerance) == "number" and { rtol = tolerance, atol = tolerance } or tolerance
  local limits = options_of("close", given, { rtol = "number from 0", atol = "number from 0" })
  local found = { rtol = limits.rtol or 1e-6, atol = limits.atol or 1e-6, count = 0, far = 0 }
  local mismatch, worst = compare(found, expected, actual, ""), found.worst
  if mismatch then return false, mismatch end
  local within = ("within %g + %g * |expected|"):format(found.atol, found.rtol)
  if not worst or found.far == 0 then return true, ("All %d elements are %s."):format(found.count, within) end
  local detail = ("expected %.9g, got %.9g (off by %.3g)"):format(
    worst.expected,
    worst.actual,
    math.abs(worst.actual - worst.expected)
  )
  if worst.place == "" then return false, ("The value is not %s: %s."):format(within, detail) end
  return false,
    ("%d of %d elements are not %s.\nThe worst is at %s: %s."):format(
      found.far,
      found.count,
      within,
      worst.place,
      detail
    )
end

---@param value any
---@return string
local function name_of(value) return is_in_graph(value) and ("'%s'"):format(value.name) or "the value" end

---@param value any
---@return any? typed Something with a shape and a dtype.
local function with_type(value)
  if is_in_graph(value) or array.is(value) then return value end
  local converted, made = pcall(array.new, value)
  return converted and made or nil
end

---@param expected any A list of sizes, in which cg.None fits any.
---@param value any
---@return boolean
---@return string
function M.shape(expected, value)
  local wanted, typed = tensor_shape.to_dims(expected), with_type(value)
  if not wanted then
    errors.raise("TypeError", "assert.shape expects a list of sizes first, and then the value")
  end
  if not typed then
    return false, ("Expected a Tensor or an Array, but got %s."):format(text.describe(value))
  end
  local dims = tensor_shape.to_dims(typed.shape)
  local holds = dims ~= nil and tensor_shape.covers(wanted, dims)
  local format = holds and "The shape of %s, %s, fits %s." or "The shape of %s is %s, but %s was expected."
  return holds, format:format(name_of(value), tensor_shape.format(dims), tensor_shape.format(wanted))
end

---@param expected any
---@param value any
---@return boolean
---@return string
function M.dtype(expected, value)
  local name, typed = class.is(expected, "DType") and expected.name or expected, with_type(value)
  if not class.is(type(name) == "string" and rawget(dtypes, name), "DType") then
    errors.raise(
      "TypeError",
      "assert.dtype expects a type first, such as cg.float32, not %s",
      text.describe(expected)
    )
  end
  if not typed then
    return false, ("Expected a Tensor or an Array, but got %s."):format(text.describe(value))
  end
  local holds, finding =
    typed.dtype.name == name, ("The type of %s is %s"):format(name_of(value), typed.dtype.name)
  return holds, finding .. (holds and "." or (", but %s was expected."):format(name))
end

---@param code string One of cg.errors.
---@param action function
---@param part? string Some of the message.
---@return boolean
---@return string
---@return any err
function M.raises(code, action, part)
  if not errors.codes[code] then
    local hint = type(code) == "string" and text.suggestion(code, text.sorted_keys(errors.codes)) or ""
    errors.raise(
      "ValueError",
      "assert.raises expects a code of cg.errors first, not %s%s",
      text.describe(code),
      hint
    )
  end
  if not class.is_callable(action) then
    errors.raise("TypeError", "assert.raises expects a function to call, not %s", text.describe(action))
  end
  local succeeded, err = pcall(action)
  if succeeded then return false, ("Expected %s, but no error was raised."):format(code) end
  local raised = errors.is_error(err) and ("%s: %s"):format(err.code, errors.message_of(err)) or tostring(err)
  if not errors.is_error(err) or err.code ~= code then
    return false, ("Expected %s, but got: %s"):format(code, raised)
  end
  if part and not tostring(err):find(part, 1, true) then
    return false, ("Expected '%s' in: %s"):format(part, raised)
  end
  return true, "It raised " .. raised, err
end

return M
