-- The options that pick columns of a sheet, by name or by position.
local None = require("cg.core.none")
local array = require("cg.core.array")
local errors = require("cg.core.errors")
local native = require("cg.native")
local text = require("cg.core.text")

local M = {}

---One value or a list of them, as a list. cg.None is an empty one.
---@param value any
---@return any[]
function M.listed(value)
  if value == None then return {} end
  if array.is(value) then value = native.array_to_table(value) end
  return type(value) == "table" and value or { value }
end

---The column, from 1, that a name or a position from 0 stands for.
---@param sheet cg.csv.Sheet
---@param key any
---@return integer
function M.column(sheet, key)
  if type(key) == "number" then
    if key % 1 ~= 0 or key < -sheet.width or key >= sheet.width then
      errors.raise(
        "ValueError",
        "'%s' has no column %s: it has %d, which count from 0",
        sheet.path,
        key,
        sheet.width
      )
    end
    return key % sheet.width + 1
  end
  if type(key) ~= "string" then
    errors.raise("TypeError", "a column is given by its name or position, not by %s", text.describe(key))
  end
  local found
  for column, name in ipairs(sheet.names) do
    if name == key and found then
      errors.raise(
        "ValueError",
        "columns %d and %d of '%s' are both named '%s'",
        found,
        column,
        sheet.path,
        key
      )
    end
    found = name == key and column or found
  end
  if not found then
    local names = table.concat(sheet.names, ", ", 1, math.min(sheet.width, 30))
      .. (sheet.width > 30 and ", ..." or "")
    local listing = names:find("[^, .]") and "it has: " .. names or "it has no header"
    errors.raise(
      "KeyError",
      "'%s' has no column '%s'; %s%s",
      sheet.path,
      key,
      listing,
      text.suggestion(key, sheet.names)
    )
  end
  return found
end

---The columns that `usecols` names. Without it, all but those with neither a name nor a value.
---@param sheet cg.csv.Sheet
---@param usecols any
---@return integer[]
function M.columns(sheet, usecols)
  local columns = {}
  for k, key in ipairs(M.listed(usecols)) do
    columns[k] = M.column(sheet, key)
  end
  for column = 1, usecols and 0 or sheet.width do
    local row = 1
    while sheet.rows[row] and sheet.rows[row][column] == "" do
      row = row + 1
    end
    if sheet.rows[row] or sheet.names[column] ~= "" then table.insert(columns, column) end
  end
  if #columns == 0 then errors.raise("ValueError", "'usecols' names no column") end
  return columns
end

---An option's value for each column. The option is one value for all, or a map from names or positions.
---@param sheet cg.csv.Sheet
---@param name string
---@param option any
---@param columns integer[] Those that are read.
---@param kind? string The type that its values must have.
---@return table<integer, any>
function M.by_column(sheet, name, option, columns, kind)
  local values, is_read = {}, {}
  for _, column in ipairs(columns) do
    is_read[column] = true
    if type(option) ~= "table" then values[column] = option end
  end
  for key, value in pairs(type(option) == "table" and option or {}) do
    local column = M.column(sheet, key)
    if not is_read[column] then
      errors.raise("ValueError", "'%s' has an entry for the column '%s', which is not read", name, key)
    end
    if kind and type(value) ~= kind then
      errors.raise(
        "TypeError",
        "'%s' must have a %s for each column, not %s",
        name,
        kind,
        text.describe(value)
      )
    end
    values[column] = value
  end
  return values
end

return M
