-- Turns the columns of a sheet into Arrays of numbers. A file has one notation, which its own cells must prove:
-- "1,234" alone could be a little more than one, or than a thousand.
local array = require("cg.core.array")
local cells = require("cg.np.csv.cells")
local errors = require("cg.core.errors")
local sheets = require("cg.np.csv.sheet")
local source = require("cg.np.csv.source")
local text = require("cg.core.text")

local M = {}

---@class cg.csv.NumberOptions
---@field dtype cg.DType
---@field decimal? string
---@field thousands? string
---@field fillers table<integer, number> By column.
---@field converters table<integer, function> By column.
---@field advice string What to do about a word among numbers.

---@class cg.csv.Notation
---@field decimal string
---@field thousands? string
---@field reason? string Why the decimal mark is that one; nil if nothing shows it.

---Whether most of a column's first values are words.
---@param sheet cg.csv.Sheet
---@param column integer
---@return boolean
function M.is_text(sheet, column)
  local ENOUGH = 100
  local words, numbers = 0, 0
  for _, row in ipairs(sheet.rows) do
    if cells.looks_numeric(row[column]) then
      numbers = numbers + (row[column]:find("%d") and 1 or 0)
    elseif not cells.is_missing(row[column]) then
      words = words + 1
    end
    if words + numbers == ENOUGH then break end
  end
  return words > numbers
end

---The first cell that has one of the marks and passes the test.
---@param sheet cg.csv.Sheet
---@param columns integer[]
---@param marks string[] Two, or one twice.
---@param test fun(cell: string): boolean
---@return string? cell
---@return string? place
local function find_cell(sheet, columns, marks, test)
  for k, row in ipairs(sheet.rows) do
    for _, column in ipairs(columns) do
      local cell = row[column]
      if (cell:find(marks[1], 1, true) or cell:find(marks[2], 1, true)) and test(cell) then
        return cell, ("line %d, column %d"):format(sheet.lines[k], column)
      end
    end
  end
end

---@param cell string
---@return boolean
local function has_one_reading(cell)
  return (cells.number(cell, ".", ",") == nil) ~= (cells.number(cell, ",", ".") == nil)
end

---@param sheet cg.csv.Sheet
---@param columns integer[]
---@param options cg.csv.NumberOptions
---@return cg.csv.Notation
local function find_notation(sheet, columns, options)
  local decimal = options.decimal or cells.OTHER_MARK[options.thousands]
  if decimal then
    return { decimal = decimal, thousands = options.thousands, reason = "the options say so" }
  end
  local cell, place = find_cell(sheet, columns, { ".", "," }, has_one_reading)
  if not cell and #columns < sheet.width then
    local all = {}
    for column = 1, sheet.width do
      if not M.is_text(sheet, column) then table.insert(all, column) end
    end
    cell, place = find_cell(sheet, all, { ".", "," }, has_one_reading)
  end
  if not cell then return { decimal = "." } end
  return {
    decimal = cells.number(cell, ".", ",") and "." or ",",
    reason = ("%s has %s"):format(place, source.shown(cell)),
  }
end

---Lets the other mark group thousands, if some cell can be read in no other way.
---@param sheet cg.csv.Sheet
---@param columns integer[]
---@param notation cg.csv.Notation
local function find_thousands(sheet, columns, notation)
  local mark = cells.OTHER_MARK[notation.decimal]
  local function is_proof(cell)
    return cells.number(cell, notation.decimal, mark) ~= nil and has_one_reading(cell)
  end
  if find_cell(sheet, columns, { mark, mark }, is_proof) then notation.thousands = mark end
end

---@param cell string
---@param notation cg.csv.Notation
---@param advice string
---@return string
local function why_unreadable(cell, notation, advice)
  local shown, mark = source.shown(cell), cell:match("[.,]")
  if cells.is_missing(cell) then
    local what = cell == "" and "the cell is empty" or shown .. " marks a missing value"
    return what .. "; give a number to use instead, as in { filling_values = cg.np.nan }"
  end
  if not cells.is_number(cell) then return ("%s is not a number; %s"):format(shown, advice) end
  if has_one_reading(cell) then
    return ("%s does not fit: the decimal mark is '%s', since %s"):format(
      shown,
      notation.decimal,
      notation.reason
    )
  end
  local problem =
    "the '%s' in %s may mark decimals or thousands; give { decimal = '%s' } or { thousands = '%s' }"
  return problem:format(mark, shown, mark, mark)
end

---@param value number
---@param dtype cg.DType
---@return string? problem
local function why_unfit(value, dtype)
  if dtype.is_floating then
    local overflows = math.abs(value) > dtype.max * (1 + 2 ^ -25) and math.abs(value) < math.huge
    return overflows and "is too large for float32; give { dtype = cg.float64 }" or nil
  end
  if value % 1 ~= 0 then return "is not a whole number, as " .. dtype.name .. " needs" end
  if value < (dtype.min or 0) or value > (dtype.max or 1) then return "does not fit " .. dtype.name end
  return math.abs(value) >= 2 ^ 53 and "has too many digits to be read exactly" or nil
end

---@param sheet cg.csv.Sheet
---@param k integer
---@param column integer
---@param convert function
---@return number
local function converted(sheet, k, column, convert)
  local cell = sheet.rows[k][column]
  local succeeded, value = pcall(convert, cell)
  if not succeeded then
    sheets.fail(
      sheet,
      k,
      column,
      "the converter failed on %s: %s",
      source.shown(cell),
      errors.message_of(value)
    )
  end
  if type(value) == "boolean" then return value and 1 or 0 end
  if type(value) ~= "number" then
    sheets.fail(
      sheet,
      k,
      column,
      "the converter made %s of %s, not a number",
      text.describe(value),
      source.shown(cell)
    )
  end
  return value
end

---@param sheet cg.csv.Sheet
---@param columns integer[]
---@param options cg.csv.NumberOptions
---@return cg.Array[] vectors One for each column.
function M.read(sheet, columns, options)
  local parsed, vectors, rows, dtype = {}, {}, sheet.rows, options.dtype
  for _, column in ipairs(columns) do
    if not options.converters[column] then table.insert(parsed, column) end
  end
  local notation = find_notation(sheet, parsed, options)
  if not notation.thousands then find_thousands(sheet, parsed, notation) end
  -- Semicolons come from the countries where 1.234 is a whole number.
  local doubts_points = not notation.reason and sheet.delimiter == ";"
  for position, column in ipairs(columns) do
    local values, convert, filler = {}, options.converters[column], options.fillers[column]
    for k = 1, #rows do
      local cell = rows[k][column]
      local value = convert and converted(sheet, k, column, convert)
        or cells.number(cell, notation.decimal, notation.thousands)
        or cells.is_missing(cell) and filler
      if not value or (doubts_points and not convert and cell:find("%d%.%d")) then
        sheets.fail(sheet, k, column, "%s", why_unreadable(cell, notation, options.advice))
      end
      local problem = why_unfit(value, dtype)
      if problem then
        sheets.fail(
          sheet,
          k,
          column,
          "%s %s",
          cells.is_missing(cell) and "the filling value" or source.shown(cell),
          problem
        )
      end
      values[k] = value
    end
    vectors[position] = array.new(values, dtype)
  end
  return vectors
end

return M
