-- A table's column of text, as class numbers.
local array = require("cg.core.array")
local cells = require("cg.np.csv.cells")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local log = require("cg.core.log")
local sheets = require("cg.np.csv.sheet")
local source = require("cg.np.csv.source")
local text = require("cg.core.text")

local M = {}

---Refuses a column such as "5 kg", "10 kg": numbers that all have one unit, or a notation that is not read.
---@param sheet cg.csv.Sheet
---@param column integer
---@param classes string[]
local function check_not_measurements(sheet, column, classes)
  local unit
  for _, class in ipairs(classes) do
    local own = class:match("^[-+]?0[xX]%x+$") and "hexadecimal"
      or class:match("^[-+]?[%d.]+[dD][-+]?%d+$") and "Fortran"
      or class:match("^[-+]?%d[%d.,]*%s*(%D+)$")
    if not own or own ~= (unit or own) then return end
    unit = own
  end
  if #classes < 2 then return end
  local problem = "%s may be a measurement or a class; give 'converters', or { classes = { [%q] = true } }"
  sheets.fail(sheet, 1, column, problem, source.shown(sheet.rows[1][column]), sheet.names[column])
end

---@param sheet cg.csv.Sheet
---@param classes string[]
local function warn_of_near_twins(sheet, classes)
  local by_core = {}
  for _, class in ipairs(classes) do
    local core = class:lower():gsub("[%s.]+$", "")
    if by_core[core] and #core > 1 then
      return log.warn(
        "in '%s', %s and %s are different classes",
        sheet.path,
        source.shown(by_core[core]),
        source.shown(class)
      )
    end
    by_core[core] = class
  end
end

---The distinct values of a column, sorted, so that the order of the rows does not change a class's number.
---@param sheet cg.csv.Sheet
---@param column integer
---@param may_hold_numbers boolean
---@return string[]
local function find_classes(sheet, column, may_hold_numbers)
  local seen = {}
  for k, row in ipairs(sheet.rows) do
    local cell = row[column]
    if not seen[cell] and not may_hold_numbers and cell:find("%d") and cells.looks_numeric(cell) then
      local problem =
        "%s is a number in a column of text; to read all as classes, give { classes = { [%q] = true } }"
      sheets.fail(sheet, k, column, problem, source.shown(cell), sheet.names[column])
    end
    seen[cell] = true
  end
  seen[""] = nil
  local classes = text.sorted_keys(seen)
  if not may_hold_numbers then
    check_not_measurements(sheet, column, classes)
    warn_of_near_twins(sheet, classes)
  end
  return classes
end

---@param sheet cg.csv.Sheet
---@param column integer
---@param given any The column's entry in the option `classes`.
---@param keeps_empty boolean Whether empty cells are a class.
---@return cg.Array class_numbers
---@return string[] classes
function M.read(sheet, column, given, keeps_empty)
  if given ~= nil and given ~= true and type(given) ~= "table" then
    errors.raise("TypeError", "'classes' must have true or a list for a column, not %s", text.describe(given))
  end
  local classes, number_of, values = {}, {}, {}
  local is_fixed = type(given) == "table"
  for k, class in ipairs(is_fixed and given or find_classes(sheet, column, given)) do
    if type(class) ~= "string" or number_of[class] then
      errors.raise("ValueError", "classes must be strings that differ, but one is %s", text.describe(class))
    end
    classes[k], number_of[class] = class, k - 1
  end
  for k, row in ipairs(sheet.rows) do
    local cell = row[column]
    if not number_of[cell] then
      if is_fixed then
        local hint = text.suggestion(cell, classes)
        sheets.fail(sheet, k, column, "%s is not among the classes given%s", source.shown(cell), hint)
      elseif not keeps_empty then
        sheets.fail(
          sheet,
          k,
          column,
          "the cell is empty; with the option 'filling_values', such cells are a class"
        )
      end
      number_of[cell], classes[#classes + 1] = #classes, cell
    end
    values[k] = number_of[cell]
  end
  return array.new(values, dtypes.int64), classes
end

return M
