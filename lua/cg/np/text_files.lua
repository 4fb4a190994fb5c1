-- Arrays in text files.
local api = require("cg.core.api")
local array = require("cg.core.array")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local kernels = require("cg.np.kernels")
local native = require("cg.native")
local numbers = require("cg.np.csv.numbers")
local selection = require("cg.np.csv.selection")
local shapes = require("cg.np.shapes")
local sheets = require("cg.np.csv.sheet")
local text = require("cg.core.text")

local M = {}

---@param sheet cg.csv.Sheet
---@param columns integer[]
---@return string[][]
local function string_columns(sheet, columns)
  local lists = {}
  for position, column in ipairs(columns) do
    lists[position] = {}
    for k, row in ipairs(sheet.rows) do
      lists[position][k] = row[column]
    end
  end
  return lists
end

---Reads a table of numbers from a text file, and drops axes of size 1. It finds the delimiter, the decimal mark,
---a title and a header by itself, and raises an error with the line and column where these are in doubt.
---
---    cg.np.savetxt("example.csv", { { 1.5, 2 } }, { delimiter = ";", header = "x;y", comments = "" })
---    print(cg.np.loadtxt("example.csv")) --> [1.5 2. ]
---    os.remove("example.csv")
---@param fname string
---@param dtype? cg.DType float32 if left out. With cg.string, a header is kept unless `header` is true.
---@param comments? string|string[]|cg.None What starts a comment; "#" if left out.
---@param delimiter? string " " stands for any run of spaces and tabs.
---@param converters? function|table Makes a number of a cell's text: one function, or one by column.
---@param skiprows? integer|integer[] How many lines to skip at the start, or which lines, counting from 0.
---@param usecols? cg.ArrayLike The columns to read: positions from 0, or names.
---@param unpack? boolean Transposes the result, so that `result[1]` is the first column.
---@param ndmin? integer The fewest axes that the result has: 0, 1 or 2.
---@param encoding? string Such as "cp1251".
---@param max_rows? integer The most rows of data to read.
---@param quotechar? string|cg.None A double quote if left out.
---@param header? boolean Whether the table starts with names.
---@param decimal? string "." or ",".
---@param thousands? string What groups digits.
---@param filling_values? number|table What stands in for a missing value: one number, or one by column.
---@return cg.Array
function M.loadtxt(
  fname,
  dtype,
  comments,
  delimiter,
  converters,
  skiprows,
  usecols,
  unpack,
  ndmin,
  encoding,
  max_rows,
  quotechar,
  header,
  decimal,
  thousands,
  filling_values
)
  ndmin = api.one_of("ndmin", ndmin or 0, { 0, 1, 2 })
  local is_text = dtype == dtypes.string
  if is_text and (converters or decimal or thousands or filling_values) then
    errors.raise(
      "ValueError",
      "'converters', 'decimal', 'thousands' and 'filling_values' are for numbers, not strings"
    )
  end
  local wanted = selection.listed(usecols)
  if is_text and header == nil and type(wanted[1]) ~= "string" then header = false end
  local sheet = sheets.read(fname, {
    comments = comments,
    decimal = decimal,
    delimiter = delimiter,
    encoding = encoding,
    header = header,
    keeps_text = is_text,
    max_rows = max_rows,
    needs_names = false,
    needs_numbers = not is_text and not converters,
    quotechar = quotechar,
    skiprows = skiprows,
    thousands = thousands,
    wanted = wanted,
  })
  local columns = selection.columns(sheet, usecols)
  local vectors = is_text and string_columns(sheet, columns)
    or numbers.read(sheet, columns, {
      dtype = dtype or dtypes.float32,
      decimal = decimal,
      thousands = thousands,
      fillers = selection.by_column(sheet, "filling_values", filling_values, columns, "number"),
      converters = selection.by_column(sheet, "converters", converters, columns, "function"),
      advice = "see the options 'usecols', 'skiprows' and 'converters', or read text with cg.datasets.read_csv",
    })
  local result = unpack and array.new(vectors) or shapes.transpose(vectors)
  if ndmin == 2 then return result end
  return ndmin == 1 and shapes.atleast_1d(shapes.squeeze(result)) or shapes.squeeze(result)
end

---The format of a whole row, and the letter of each column's conversion.
---@param fmt string|string[]
---@param delimiter string
---@param width integer
---@return string format
---@return string[] letters
local function row_format(fmt, delimiter, width)
  local CONVERSION = "%%[-+ #0]*%d?%d?%.?%d?%d?([diouxXeEfgGs])"
  local parts = type(fmt) == "table" and fmt or { fmt }
  for _, part in ipairs(parts) do
    if type(part) ~= "string" then
      errors.raise("TypeError", "'fmt' must hold strings, not %s", text.describe(part))
    end
  end
  local separator, letters = delimiter:gsub("%%", "%%%%"), {}
  local format = table.concat(parts, separator)
  local rest = format:gsub("%%%%", ""):gsub(CONVERSION, function(letter)
    table.insert(letters, letter)
    return ""
  end)
  if rest:find("%%") or (#letters ~= width and (#letters ~= 1 or type(fmt) == "table")) then
    errors.raise(
      "ValueError",
      "'fmt' must have one conversion such as %%.3f or %%d, or one for each of %d columns",
      width
    )
  end
  return #letters == 1 and format:rep(width, separator) or format, letters
end

---@param rows any[][]
---@param format string
---@param letters string[]
---@param lines string[] Gets one for each row.
local function format_rows(rows, format, letters, lines)
  for _, row in ipairs(rows) do
    for k, value in ipairs(row) do
      local letter = letters[k] or letters[1]
      if letter ~= "s" and (type(value) == "string" or (letter:find("[diouxX]") and value - value ~= 0)) then
        errors.raise(
          "ValueError",
          "%s cannot be written with %%%s; give another 'fmt'",
          text.describe(value),
          letter
        )
      end
    end
    lines[#lines + 1] = format:format(unpack(row))
  end
end

---Writes a vector or matrix to a text file, a row on each line.
---@param fname string
---@param X cg.ArrayLike
---@param fmt? string|string[] For `string.format`: of one value, of a row, or of each column. "%.18e" if left out.
---@param delimiter? string A space if left out.
---@param newline? string
---@param header? string Text for the start.
---@param footer? string Text for the end.
---@param comments? string What goes before each line of the header and footer; "# " if left out.
function M.savetxt(fname, X, fmt, delimiter, newline, header, footer, comments)
  local MOST_COLUMNS = 7000 -- string.format takes them as arguments
  local a = array.from(X, kernels.is_untyped(X) and dtypes.float64 or nil)
  if a.ndim ~= 1 and a.ndim ~= 2 then
    errors.raise("ValueError", "savetxt needs one or two axes, not %d", a.ndim)
  end
  local width, lines = a.shape[2] or 1, {}
  if width > MOST_COLUMNS then
    errors.raise("ValueError", "savetxt writes at most %d columns; use cg.np.save", MOST_COLUMNS)
  end
  local function add_comment(comment)
    if (comment or "") == "" then return end
    local mark = comments or "# "
    lines[#lines + 1] = mark .. comment:gsub("\n", { ["\n"] = "\n" .. mark })
  end
  local matrix = kernels.view(a.dtype.is_bool and kernels.cast(a, dtypes.uint8) or a, { #a, width })
  local format, letters = row_format(fmt or "%.18e", delimiter or " ", width)
  add_comment(header)
  format_rows(native.array_to_table(matrix), format, letters, lines)
  add_comment(footer)
  lines[#lines + 1] = ""
  native.replace_file(fname, table.concat(lines, newline or "\n"))
end

return M
