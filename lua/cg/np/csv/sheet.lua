-- A text file as a rectangle of cells with named columns: what cg.np.loadtxt and cg.datasets.read_csv share.
local cells = require("cg.np.csv.cells")
local csv_options = require("cg.np.csv.options")
local delimiter = require("cg.np.csv.delimiter")
local errors = require("cg.core.errors")
local layout = require("cg.np.csv.layout")
local log = require("cg.core.log")
local records = require("cg.np.csv.records")
local source = require("cg.np.csv.source")
local text = require("cg.core.text")

local M = {}

local TOTALS =
  { total = true, totals = true, sum = true, ["grand total"] = true, summe = true, gesamt = true }

---@class cg.csv.Sheet
---@field path string
---@field delimiter string
---@field width integer
---@field names string[] "" for a column without one.
---@field header_line? integer
---@field rows cg.csv.Record[]
---@field lines integer[]

---Raises a ValueError about a cell of the data.
---@param sheet cg.csv.Sheet
---@param row integer
---@param column integer
---@param format string
---@param ... any
function M.fail(sheet, row, column, format, ...)
  local name = sheet.names[column] or ""
  local place = name == "" and column or ("%d (%s)"):format(column, source.shown(name))
  source.fail(sheet.path, sheet.lines[row], place, format, ...)
end

---@param path string
---@param row cg.csv.Record
---@param line integer
---@param width integer
---@param advice string
local function fail_ragged(path, row, line, width, advice)
  local problem = "this line, which starts with %s, has %d %s, but the table has %d; %s"
  local values = #row == 1 and "column" or "columns"
  source.fail(
    path,
    line,
    math.min(#row, width) + 1,
    problem,
    source.shown(row[1]),
    #row,
    values,
    width,
    advice
  )
end

---@param sheet cg.csv.Sheet
local function check_rectangular(sheet)
  for k, row in ipairs(sheet.rows) do
    if not layout.fits(row, sheet.width) then
      local advice = "a missing value still needs its delimiter"
      if #row > sheet.width then advice = "a value that holds the delimiter needs quotes" end
      if sheet.width == 1 and sheet.delimiter == "," then
        advice = "for decimal commas, give { decimal = ',' }"
      end
      if k == 1 and not sheet.header_line then
        advice = ("if it is no data, give { skiprows = %d }"):format(sheet.lines[k])
      elseif k == #sheet.rows and k > 1 and #row < sheet.width then
        advice = ("if it is no data, give { max_rows = %d }"):format(k - 1)
      end
      fail_ragged(sheet.path, row, sheet.lines[k], sheet.width, advice)
    end
  end
end

---@param sheet cg.csv.Sheet
local function check_no_totals(sheet)
  local last = #sheet.rows
  local label = sheet.rows[last][1]
  if last < 3 or not TOTALS[label:lower():gsub(":$", "")] then return end
  for k = 1, last - 1 do
    if sheet.rows[k][1] == label then return end
  end
  local problem =
    "%s may be a sum of the rows above; give { max_rows = %d } to leave it out, or %d to keep it"
  M.fail(sheet, last, 1, problem, source.shown(label), last - 1, last)
end

---In a first column of text, "#ff0000" may be a value.
---@param sheet cg.csv.Sheet
---@param hashed { line: integer, text: string }[]
---@param syntax cg.csv.Syntax
local function check_comments(sheet, hashed, syntax)
  if not cells.is_word(sheet.rows[1][1]) then return end
  local literal = csv_options.without_comments(syntax.delimiter, syntax.quote)
  for _, comment in ipairs(hashed) do
    local row = comment.line > (sheet.header_line or sheet.lines[1])
      and records.split(comment.text, literal, 1).rows[1]
    if row and layout.fits(row, sheet.width) then
      local problem = "%s may be a value or a comment; give { comments = '#' } or { comments = cg.None }"
      source.fail(sheet.path, comment.line, 1, problem, source.shown(row[1]))
    end
  end
end

---@param sheet cg.csv.Sheet
---@param header cg.csv.Record
---@param names? string[]
local function name_columns(sheet, header, names)
  if names and #names ~= sheet.width then
    errors.raise(
      "ValueError",
      "'names' has %d names, but '%s' has %d columns",
      #names,
      sheet.path,
      sheet.width
    )
  end
  for column = 1, sheet.width do
    local name = (names or header)[column] or ""
    if type(name) ~= "string" then
      errors.raise("TypeError", "'names' must hold strings, not %s", text.describe(name))
    end
    sheet.names[column] = name
  end
end

---The names in a comment just above the data, where `savetxt` puts its header.
---@param sheet cg.csv.Sheet
---@param comment? { line: integer, text: string }
---@return cg.csv.Record?
local function commented_header(sheet, comment)
  if not comment or comment.line + 1 ~= sheet.lines[1] then return nil end
  local syntax = csv_options.without_comments(sheet.delimiter, '"')
  local row = records.split(comment.text, syntax, 1).rows[1]
  for _, cell in ipairs(row or {}) do
    if not cells.is_word(cell) then return nil end
  end
  return row and #row == sheet.width and row or nil
end

---Between spaces, a header with names of several words cannot be told from a title.
---@param sheet cg.csv.Sheet
---@param title? cg.csv.Record The row above the data.
---@param line? integer
local function warn_of_title(sheet, title, line)
  if not title or #title == 1 or sheet.delimiter ~= " " or line ~= sheet.lines[1] - 1 then return end
  local warning = "'%s', line %d has %d words for %d columns, so it is taken for a title; "
    .. "the option 'names' names the columns"
  log.warn(warning, sheet.path, line, #title, sheet.width)
end

---@param path string
---@param options cg.csv.Options
---@return cg.csv.Records found
---@return cg.csv.Syntax syntax
---@return boolean is_delimiter_known
local function read_records(path, options)
  local syntax = csv_options.syntax_of(options)
  local contents, is_assumed = source.read(path, options.encoding)
  if is_assumed and options.keeps_text then
    log.warn(
      "'%s' is not UTF-8, and is read as Windows-1252 (Latin-1); the option 'encoding' settles this",
      path
    )
  end
  local declared, rest = contents:match('^"?[sS][eE][pP]=([^\n])"?[,;\t ]*()\n') -- Excel's own hint
  if declared then contents = contents:sub(rest) end
  local known = syntax.delimiter or declared
  syntax.delimiter = known
    or delimiter.find(path, contents, syntax, options.decimal == "," or options.thousands == ",")
  return records.split(contents, syntax, (options.max_rows or math.huge) + records.SAMPLE_ROWS),
    syntax,
    known ~= nil
end

---@param path string
---@param options cg.csv.Options
---@return cg.csv.Sheet
function M.read(path, options)
  local found, syntax, is_delimiter_known = read_records(path, options)
  local most_rows, wanted_names = options.max_rows or math.huge, {}
  if found.unclosed and #found.rows <= most_rows then
    local problem =
      "the quote that opens here is never closed; if it is part of the text, give { quotechar = cg.None }"
    source.fail(path, found.unclosed.line, found.unclosed.column, problem)
  end
  if #found.rows == 0 then
    errors.raise("ValueError", "'%s' has no data: it is empty, or all comments or skipped", path)
  end
  for _, key in ipairs(options.names and {} or options.wanted) do
    if type(key) == "string" then table.insert(wanted_names, key) end
  end
  local width, first, header = layout.find({
    path = path,
    rows = found.rows,
    lines = found.lines,
    delimiter = syntax.delimiter,
    is_delimiter_known = is_delimiter_known,
    header = options.header,
    needs_names = options.needs_names and not options.names,
    needs_numbers = options.needs_numbers,
    wanted_names = wanted_names,
  })
  if header and not layout.fits(found.rows[header], width) then
    fail_ragged(path, found.rows[header], found.lines[header], width, "the header needs a name for each")
  end
  local sheet =
    { path = path, delimiter = syntax.delimiter, width = width, names = {}, rows = {}, lines = {} }
  sheet.header_line = found.lines[header]
  for k = 1, math.min(#found.rows - first + 1, most_rows) do
    sheet.rows[k], sheet.lines[k] = found.rows[first + k - 1], found.lines[first + k - 1]
  end
  if #sheet.rows == 0 then errors.raise("ValueError", "'%s' has a header, but no data below it", path) end
  check_rectangular(sheet)
  local names = found.rows[header] or options.header ~= false and commented_header(sheet, found.last_comment)
  if not names and options.needs_names and not options.names and options.header ~= false then
    warn_of_title(sheet, found.rows[first - 1], found.lines[first - 1])
  end
  name_columns(sheet, names or {}, options.names)
  check_comments(sheet, found.hashed, syntax)
  if not options.max_rows then check_no_totals(sheet) end
  return sheet
end

return M
