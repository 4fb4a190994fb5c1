-- Tables with named columns, in which text stands for classes.
local array = require("cg.core.array")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local kernels = require("cg.np.kernels")
local numbers = require("cg.np.csv.numbers")
local selection = require("cg.np.csv.selection")
local shapes = require("cg.np.shapes")
local sheets = require("cg.np.csv.sheet")
local source = require("cg.np.csv.source")
local text = require("cg.core.text")
local text_columns = require("cg.datasets.text_columns")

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
  local listed = selection.listed(usecols)
  local wanted = table.move(listed, 1, #listed, 1, {})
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
        text_columns.read(sheet, column, given[column], options.fillers[column] ~= nil)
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
