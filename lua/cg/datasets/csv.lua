-- Tables with named columns, in which text stands for classes.
local array = require("cg.core.array")
local cells = require("cg.np.csv.cells")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local kernels = require("cg.np.kernels")
local log = require("cg.core.log")
local numbers = require("cg.np.csv.numbers")
local selection = require("cg.np.csv.selection")
local shapes = require("cg.np.shapes")
local sheets = require("cg.np.csv.sheet")
local source = require("cg.np.csv.source")
local text = require("cg.core.text")

local M = {}

---What `cg.datasets.read_csv` gives.
---@class cg.CsvTable
---@field names string[] The columns that were read. One without a name is called "column_0", by its position.
---@field columns table<string, cg.Array> A vector for each name; int64 class numbers for a column of text.
---@field classes table<string, string[]> For each column of text, its values. Class 0 is the first.
---@field num_examples integer The number of rows.
---@field data cg.Array All columns but the target, as a matrix with a row for each example.
---@field feature_names string[] The columns of `data`.
---@field target? cg.Array The column that the option `target` names.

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
local function read_classes(sheet, column, given, keeps_empty)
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

---@param sheet cg.csv.Sheet
---@param columns integer[]
---@return string[]
local function distinct_names(sheet, columns)
  local names, column_of = {}, {}
  for k, column in ipairs(columns) do
    local name = sheet.names[column] ~= "" and sheet.names[column] or "column_" .. column - 1
    if column_of[name] == column then
      errors.raise("ValueError", "'usecols' has the column '%s' twice", name)
    end
    if column_of[name] then
      local problem = "column %d is named %s too; rename one, or give the option 'names'"
      source.fail(
        sheet.path,
        sheet.header_line or sheet.lines[1],
        column,
        problem,
        column_of[name],
        source.shown(name)
      )
    end
    names[k], column_of[name], sheet.names[column] = name, column, name
  end
  return names
end

---Makes a wrong name an error, instead of a nil that fails later.
---@param columns table<string, cg.Array>
---@param names string[]
---@return table<string, cg.Array>
local function strict(columns, names)
  return setmetatable(columns, {
    __index = function(_, name)
      name = tostring(name)
      errors.raise(
        "KeyError",
        "there is no column '%s'; there are: %s%s",
        name,
        table.concat(names, ", "),
        text.suggestion(name, names)
      )
    end,
  })
end

---@param list any[]
---@param value any
local function include(list, value)
  for _, member in ipairs(list) do
    if member == value then return end
  end
  table.insert(list, value)
end

---@param names string[]
---@param vectors table<string, cg.Array>
---@param count integer
---@param dtype cg.DType
---@return cg.Array
local function matrix_of(names, vectors, count, dtype)
  local parts = {}
  for k, name in ipairs(names) do
    parts[k] = vectors[name]
  end
  return shapes.transpose(kernels.view(array.new(parts, dtype), { #names, count }))
end

---Reads a table with named columns from a text file; a column of text becomes class numbers. It finds the
---delimiter, the decimal mark, a title and a header by itself, and raises an error where these are in doubt.
---
---    cg.np.savetxt("example.csv", { "length;species", "5,1;setosa", "6,3;virginica" }, "%s")
---    local iris = cg.datasets.read_csv("example.csv", { target = "species" })
---    print(iris.columns.length, iris.target, iris.classes.species[2]) --> [5.1 6.3]  [0 1]  virginica
---    os.remove("example.csv")
---@param filename string
---@param target? string|integer The column to predict, by name or position from 0. It is left out of `data`.
---@param usecols? cg.ArrayLike The columns to read, besides the target: names, or positions from 0.
---@param names? string[] A name for each column of the file, in the place of any header.
---@param classes? table By column: a list that fixes the classes and their order, or true to read numbers as classes.
---@param dtype? cg.DType Of the numbers; float32 if left out.
---@param header? boolean Whether the table starts with names.
---@param delimiter? string " " stands for any run of spaces and tabs.
---@param decimal? string "." or ",".
---@param thousands? string What groups digits.
---@param filling_values? number|table What stands in for a missing number: one for all, or one by column.
---@param converters? table By column, a function that makes a number of a cell's text.
---@param skiprows? integer|integer[] How many lines to skip at the start, or which lines, counting from 0.
---@param max_rows? integer The most rows of data to read.
---@param comments? string|string[]|cg.None What starts a comment; "#" if left out.
---@param quotechar? string|cg.None A double quote if left out.
---@param encoding? string Such as "cp1251".
---@return cg.CsvTable
function M.read_csv(
  filename,
  target,
  usecols,
  names,
  classes,
  dtype,
  header,
  delimiter,
  decimal,
  thousands,
  filling_values,
  converters,
  skiprows,
  max_rows,
  comments,
  quotechar,
  encoding
)
  dtype = dtype or dtypes.float32
  if not dtype.min then errors.raise("TypeError", "'dtype' must be a type of numbers, not %s", dtype.name) end
  local wanted = { unpack(selection.listed(usecols)) }
  wanted[#wanted + 1] = target
  local sheet = sheets.read(filename, {
    comments = comments,
    decimal = decimal,
    delimiter = delimiter,
    encoding = encoding,
    header = header,
    keeps_text = true,
    max_rows = max_rows,
    names = names,
    needs_names = true,
    quotechar = quotechar,
    skiprows = skiprows,
    thousands = thousands,
    wanted = wanted,
  })
  local columns, target_column = selection.columns(sheet, usecols), target and selection.column(sheet, target)
  if target_column then include(columns, target_column) end
  local result =
    { names = distinct_names(sheet, columns), classes = {}, feature_names = {}, num_examples = #sheet.rows }
  local options = {
    dtype = dtype,
    decimal = decimal,
    thousands = thousands,
    fillers = selection.by_column(sheet, "filling_values", filling_values, columns, "number"),
    converters = selection.by_column(sheet, "converters", converters, columns, "function"),
    advice = "correct it, or see the options 'usecols', 'classes', 'converters' and 'header'",
  }
  local given, vectors, numeric = selection.by_column(sheet, "classes", classes, columns), {}, {}
  for k, column in ipairs(columns) do
    local name = result.names[k]
    if given[column] ~= nil and options.converters[column] then
      errors.raise("ValueError", "the column '%s' has both classes and a converter", name)
    end
    if given[column] ~= nil or (not options.converters[column] and numbers.is_text(sheet, column)) then
      vectors[name], result.classes[name] =
        read_classes(sheet, column, given[column], options.fillers[column] ~= nil)
    else
      table.insert(numeric, column)
    end
    if column ~= target_column then table.insert(result.feature_names, name) end
  end
  for k, vector in ipairs(numbers.read(sheet, numeric, options)) do
    vectors[sheet.names[numeric[k]]] = vector
  end
  result.data = matrix_of(result.feature_names, vectors, #sheet.rows, dtype)
  result.target = target_column and vectors[sheet.names[target_column]]
  result.columns = strict(vectors, result.names)
  return result
end

return M
