-- Checks the table of options of an assertion.
local errors = require("cg.core.errors")
local text = require("cg.core.text")

---The numbers that a kind allows. With others, such as a negative tolerance, an assertion could hold for anything.
---@type table<string, fun(number: number): boolean>
local RANGES = {
  ["number"] = function(number) return number == number end,
  ["number from 0"] = function(number) return number >= 0 end,
  ["number above 0"] = function(number) return number > 0 end,
  ["whole number above 0"] = function(number) return number > 0 and number % 1 == 0 end,
}

---@param assertion string
---@param options any
---@param types table<string, string> For each option, the Lua types that it may have, with "or" between them, or
---a key of RANGES.
---@return table
return function(assertion, options, types)
  if options == nil then return {} end
  if type(options) ~= "table" or getmetatable(options) then
    errors.raise(
      "TypeError",
      "the options of assert.%s are a table, not %s",
      assertion,
      text.describe(options)
    )
  end
  for key, value in pairs(options) do
    if not types[key] then
      local names = text.sorted_keys(types)
      local hint = type(key) == "string" and text.suggestion(key, names) or ""
      hint = hint ~= "" and hint or "; it has " .. table.concat(names, ", ")
      errors.raise("TypeError", "assert.%s has no option %s%s", assertion, tostring(key), hint)
    end
    local range = RANGES[types[key]]
    if not types[key]:find(type(value), 1, true) or range and not range(value) then
      errors.raise(
        "TypeError",
        "'%s' of assert.%s must be a %s, not %s",
        key,
        assertion,
        types[key],
        text.describe(value)
      )
    end
  end
  return options
end
