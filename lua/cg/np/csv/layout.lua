-- Tells a title from the header, and both from the data. A header is known by words above columns of numbers.
local cells = require("cg.np.csv.cells")
local records = require("cg.np.csv.records")
local source = require("cg.np.csv.source")

local M = {}

local SAMPLE_ROWS, MOST_HEADINGS = records.SAMPLE_ROWS, 3

---@class cg.csv.Question
---@field path string
---@field rows cg.csv.Record[]
---@field lines integer[]
---@field delimiter string
---@field is_delimiter_known boolean Whether the caller or the file named it.
---@field header? boolean
---@field needs_names boolean
---@field needs_numbers? boolean Whether a word in the data is an error anyway.
---@field wanted_names string[] Names by which the caller picks columns.

---@class cg.csv.Survey: cg.csv.Question
---@field width integer
---@field numeric table<integer, boolean> Which columns hold numbers.
---@field numeric_count integer

---Whether a record has the table's width. Spreadsheets add empty cells at the end.
---@param row cg.csv.Record
---@param width integer
---@return boolean
function M.fits(row, width) return #row == width or (#row > width and records.filled_width(row) <= width) end

---@param rows cg.csv.Record[]
---@return integer
local function table_width(rows)
  local usual, width = records.usual_width({ unpack(rows, 1, math.min(#rows, SAMPLE_ROWS)) }), 1
  for _, row in ipairs(rows) do
    if #row == usual then width = math.max(width, records.filled_width(row)) end
    if width == usual then break end
  end
  return width
end

---@param s cg.csv.Survey
local function find_numeric_columns(s)
  s.numeric, s.numeric_count = {}, 0
  for column = 1, s.width do
    local numbers, words = 0, 0
    for k = 1, math.min(#s.rows, SAMPLE_ROWS) do
      local cell = M.fits(s.rows[k], s.width) and s.rows[k][column] or ""
      if cells.looks_numeric(cell) then
        numbers = numbers + 1
      elseif not cells.is_missing(cell) then
        words = words + 1
      end
    end
    s.numeric[column] = numbers > 0 and numbers >= words - MOST_HEADINGS
    s.numeric_count = s.numeric_count + (s.numeric[column] and 1 or 0)
  end
end

---How many of a record's cells pass a test, among those in the columns of numbers.
---@param s cg.csv.Survey
---@param k integer
---@param test fun(cell: string): boolean
---@return integer
local function count_in_numeric(s, k, test)
  local count = 0
  for column, cell in ipairs(s.rows[k]) do
    if s.numeric[column] and test(cell) then count = count + 1 end
  end
  return count
end

---@param row cg.csv.Record
---@return integer
local function count_filled(row)
  local count = 0
  for _, cell in ipairs(row) do
    if cell ~= "" then count = count + 1 end
  end
  return count
end

---Whether a word of the record comes again further down in its column, as a class does and a name does not.
---@param s cg.csv.Survey
---@param k integer
---@return boolean
local function recurs(s, k)
  for below = k + 1, math.min(#s.rows, k + SAMPLE_ROWS) do
    local is_repeated_header = table.concat(s.rows[below], "\n") == table.concat(s.rows[k], "\n")
    for column, cell in ipairs(s.rows[k]) do
      local is_class = not s.numeric[column]
        and cell ~= ""
        and not (is_repeated_header and s.numeric_count > 0)
      if is_class and s.rows[below][column] == cell then return true end
    end
  end
  return false
end

---Whether a record is as full as a header. A title that a spreadsheet has padded is not.
---@param s cg.csv.Survey
---@param k integer
---@param data integer A row of data.
---@return boolean
local function spans_table(s, k, data)
  local row = s.rows[k]
  local unnamed_index = row[1] == "" and s.rows[data][1] ~= "" and 1 or 0
  return M.fits(row, s.width) and 2 * (count_filled(row) + unnamed_index) > count_filled(s.rows[data])
end

---@param s cg.csv.Survey
---@param k integer
---@param data integer
---@return boolean
local function is_heading(s, k, data)
  return spans_table(s, k, data)
    and count_in_numeric(s, k, cells.looks_numeric) == 0
    and count_in_numeric(s, k, cells.is_word) > 0
    and not recurs(s, k)
end

---@param s cg.csv.Survey
---@param k integer
---@return boolean
local function touches_next(s, k) return s.lines[k + 1] == s.lines[k] + 1 end

---@param s cg.csv.Survey
---@return integer
local function first_sure_data(s)
  local last = math.min(#s.rows, SAMPLE_ROWS)
  for _, fewest in ipairs({ math.floor(s.numeric_count / 2) + 1, 1 }) do
    for k = 1, last do
      if M.fits(s.rows[k], s.width) and count_in_numeric(s, k, cells.looks_numeric) >= fewest then
        return k
      end
    end
  end
  for k = 1, last do
    if spans_table(s, k, last) then return k end
  end
  return 1
end

---@param s cg.csv.Survey
---@param header integer
---@param data integer
local function check_single_header(s, header, data)
  local above = header - 1
  if above == 0 or not touches_next(s, above) or not is_heading(s, above, data) then return end
  if count_filled(s.rows[above]) < count_filled(s.rows[header]) then return end -- names of groups of columns
  -- Between spaces, a title often has as many words as the table has columns.
  local has_digits = count_in_numeric(s, header, function(cell) return cell:find("^%p?%d") ~= nil end) > 0
  if s.delimiter == " " and not has_digits and not s.needs_names and #s.wanted_names == 0 then return end
  local problem = "this line or the one above may be the header; "
    .. "give { skiprows = %d } if it is this one, or { skiprows = { %d } } to leave this one out"
  source.fail(s.path, s.lines[header], 1, problem, s.lines[above], s.lines[above])
end

---Whether the caller picks a column by this name.
---@param s cg.csv.Survey
---@param cell string
---@return boolean
local function is_wanted(s, cell)
  for _, name in ipairs(s.wanted_names) do
    if cell == name then return true end
  end
  return false
end

---Whether a record is numbers with other delimiters than the table's.
---@param row cg.csv.Record
---@return boolean
local function is_numbers_otherwise(row)
  local count = 0
  for piece in table.concat(row, " "):gmatch("[^%s,;|]+") do
    if not cells.is_number(piece) then return false end
    count = count + 1
  end
  return count > 1
end

---Above the only column of numbers, "1.5x" or "O.5" is as likely a slip of the hand as a name.
---@param s cg.csv.Survey
---@param k integer
local function check_not_mistyped(s, k)
  if s.header or s.numeric_count > 1 then return end
  for column, cell in ipairs(s.rows[k]) do
    local is_almost_number = cell:find("^[-+]?%.?%d")
      or cell:find("[%d.]") and cell:find("[.,]") and cells.is_number((cell:gsub("[OolI]", "0")))
    if s.numeric[column] and is_almost_number and not is_wanted(s, cell) then
      local problem = "%s may be a column's name or a mistyped number; correct it, or give { header = true }"
      source.fail(s.path, s.lines[k], column, problem, source.shown(cell))
    end
  end
end

---A title is told from a broken row of data by its words, and from a broken header by its single cell.
---@param s cg.csv.Survey
---@param k integer
---@param data integer
---@return boolean
local function is_title(s, k, data)
  local row, has_word = s.rows[k], false
  for _, cell in ipairs(row) do
    has_word = has_word or cells.is_word(cell)
  end
  if not has_word or is_numbers_otherwise(row) then return false end
  local has_number = count_in_numeric(s, k, cells.looks_numeric) > 0
  if spans_table(s, k, data) then return false end
  local is_set_apart = s.lines[data] - s.lines[k] > data - k
  -- Above a first column of text, "Ann,," may be a row whose numbers are missing.
  if M.fits(row, s.width) then return not has_number and (is_set_apart or s.numeric[1]) end
  if is_set_apart then return true end
  if has_number and not (s.numeric[1] and row[1]:find("^%a%a")) then return false end
  return not recurs(s, k) and (k < data - 1 or s.delimiter == " " or #row == 1)
end

---"price" above "1,5" and "2,25" is a title above two columns, or the name of one.
---@param s cg.csv.Survey
---@param first integer
local function check_not_one_column(s, first)
  if s.is_delimiter_known or s.delimiter ~= "," or first == 1 then return end
  if #s.rows[first - 1] > 1 or not touches_next(s, first - 1) then return end
  for k = first, #s.rows do
    if #s.rows[k] == 1 or not cells.is_number(table.concat(s.rows[k], ",")) then return end
  end
  local problem =
    "%s is one number or several; give { decimal = ',' }, { thousands = ',' } or { delimiter = ',' }"
  source.fail(s.path, s.lines[first], 1, problem, source.shown(table.concat(s.rows[first], ",")))
end

---Whether a record is like "country,2019,2020".
---@param row cg.csv.Record
---@return boolean
local function is_list_of_years(row)
  local last, before = tonumber(row[#row]), tonumber(row[#row - 1] or "")
  return cells.is_word(row[1]) and row[#row]:find("^[12][09]%d%d$") ~= nil and last - 1 == before
end

---For a first row that has no words above numbers.
---@param s cg.csv.Survey
---@param k integer
---@return boolean
local function is_header_anyway(s, k)
  if s.header ~= nil then return s.header end
  local row = s.rows[k]
  for _, cell in ipairs(row) do
    if is_wanted(s, cell) then return true end
  end
  local is_unclear = s.numeric_count == 0 and not s.needs_numbers or is_list_of_years(row)
  if is_unclear and M.fits(row, s.width) and not recurs(s, k) then
    local problem =
      "%s may be a column's name or its first value; give { header = true } or { header = false }"
    source.fail(s.path, s.lines[k], 1, problem, source.shown(row[1]))
  end
  return false
end

---@param question cg.csv.Question With at least one row.
---@return integer width
---@return integer first The first row of data.
---@return integer? header
function M.find(question)
  local s = question --[[@as cg.csv.Survey]]
  s.width = table_width(s.rows)
  find_numeric_columns(s)
  local data = first_sure_data(s)
  for k = s.header == false and 0 or data - 1, 1, -1 do
    if is_heading(s, k, data) then
      check_single_header(s, k, data)
      check_not_mistyped(s, k)
      return s.width, k + 1, k
    end
  end
  local first = 1
  while first < data and is_title(s, first, data) do
    first = first + 1
  end
  check_not_one_column(s, first)
  if is_header_anyway(s, first) then return s.width, first + 1, first end
  return s.width, first, nil
end

return M
