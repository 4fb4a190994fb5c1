-- What a profile shows, and where it goes.
local api = require("cg.core.api")
local errors = require("cg.core.errors")
local text = require("cg.core.text")

local M = {}

M.TRAINABLE_VARIABLES = "_trainable_variables"

---The field of a profile's rows for each name that `select` and `order_by` take.
M.FIELDS = {
  micros = "exec_micros",
  cpu_micros = "exec_micros",
  bytes = "requested_bytes",
  output_bytes = "requested_bytes",
  params = "parameters",
  float_ops = "float_ops",
  occurrence = "definition_count",
}

---What `ProfileOptionBuilder` makes. Its fields can also be set directly.
---@class cg.ProfileOptions
---@field max_depth integer
---@field min_bytes number
---@field min_micros number
---@field min_params number
---@field min_float_ops number
---@field min_occurrence number
---@field order_by string
---@field account_type_regexes string[]
---@field show_name_regexes string[]
---@field hide_name_regexes string[]
---@field select string[]
---@field step integer
---@field output string "stdout", "none", "file:outfile=PATH" or "timeline:outfile=PATH".
local ProfileOptions = { __name = "ProfileOptions" }

---@type table<string, any>
local DEFAULTS = {
  max_depth = 100,
  min_bytes = 0,
  min_micros = 0,
  min_params = 0,
  min_float_ops = 0,
  min_occurrence = 0,
  order_by = "name",
  account_type_regexes = { ".*" },
  show_name_regexes = { ".*" },
  hide_name_regexes = {},
  select = { "micros" },
  step = -1,
  output = "stdout",
}

---@param name string
---@param patterns any[]
local function check_patterns(name, patterns)
  for _, pattern in ipairs(patterns) do
    if type(pattern) ~= "string" or pattern:find("[|\\]") or not pcall(string.find, "", pattern) then
      local message = '%s holds Lua patterns, such as "dense.*", one for each alternative; not %s'
      errors.raise("ValueError", message, name, text.describe(pattern))
    end
  end
end

---A checked copy, with the defaults filled in.
---@param given table
---@return cg.ProfileOptions
function M.checked(given)
  local options, measures = {}, text.sorted_keys(M.FIELDS)
  for _, name in ipairs(text.sorted_keys(given)) do
    if DEFAULTS[name] == nil then
      local suggestion = text.suggestion(name, text.sorted_keys(DEFAULTS))
      errors.raise("ValueError", "a profile has no option '%s'%s", name, suggestion)
    end
  end
  for _, name in ipairs(text.sorted_keys(DEFAULTS)) do
    local value, kind = given[name] == nil and DEFAULTS[name] or given[name], type(DEFAULTS[name])
    if type(value) ~= kind then
      errors.raise("TypeError", "'%s' must be a %s, not %s", name, kind, text.describe(value))
    end
    if name:find("regexes$") then check_patterns(name, value) end
    options[name] = kind == "table" and { unpack(value) } or value
  end
  for _, measure in ipairs(options.select) do
    api.one_of("select", measure, measures)
  end
  api.one_of("order_by", options.order_by, { "name", unpack(measures) })
  if not (options.output:find("^file:outfile=.") or options.output:find("^timeline:outfile=.")) then
    api.one_of("output", options.output, { "stdout", "none", "file:outfile=PATH", "timeline:outfile=PATH" })
  end
  return setmetatable(options, ProfileOptions)
end

return M
