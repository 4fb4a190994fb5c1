-- Cuts text into records of cells. Quotes work as in RFC 4180; blank lines, comments and the spaces around a
-- cell are dropped.
local cells = require("cg.np.csv.cells")

local M = {}

---@class cg.csv.Syntax
---@field delimiter string " " stands for any run of spaces and tabs.
---@field quote? string
---@field comments? string[] Marks that start a comment anywhere. Without them, "#" does where it plainly is one.
---@field skips fun(line: integer): boolean

---@class cg.csv.Record
---@field [integer] string

---@class cg.csv.Records
---@field rows cg.csv.Record[]
---@field lines integer[] Where each row starts.
---@field hashed { line: integer, text: string }[] Comments like "#abc", which may be rows after all.
---@field last_comment? { line: integer, text: string } The last one above the first row, without its mark.
---@field unclosed? { line: integer, column: integer } A quote that ended the reading.

---How many records the delimiter and the layout are judged by.
M.SAMPLE_ROWS = 200

local SPACE, TAB, NEWLINE, HASH = 32, 9, 10, 35
local LONGEST_NUMBER = 1100 -- the exact decimal of any float64 is shorter

---@param text string
---@param first integer
---@param last integer
---@return string
local function trimmed(text, first, last)
  while first <= last and text:byte(first) <= SPACE do
    first = first + 1
  end
  while last > first and text:byte(last) <= SPACE do
    last = last - 1
  end
  return text:sub(first, last)
end

---For a line without quotes or comments, as nearly all are.
---@param line string
---@param delimiter string
---@return cg.csv.Record
local function split_plain(line, delimiter)
  local row, count, from = {}, 0, 1
  if delimiter == " " then line = line:find("\t", 1, true) and line:gsub("\t", " ") or line end
  repeat
    local at = line:find(delimiter, from, true)
    local cell = trimmed(line, from, (at or #line + 1) - 1)
    if cell ~= "" or delimiter ~= " " then
      count = count + 1
      row[count] = cell
    end
    from = (at or 0) + #delimiter
  until not at
  return row
end

---@param text string
---@param at integer
---@param mark string
---@return boolean
local function has_at(text, at, mark)
  return text:byte(at) == mark:byte() and text:sub(at, at + #mark - 1) == mark
end

---@param text string
---@param at integer
---@param from integer Where the cell starts.
---@param is_first boolean Whether the cell is the first of its row.
---@param syntax cg.csv.Syntax
---@return boolean
local function starts_comment(text, at, from, is_first, syntax)
  if syntax.comments then
    for _, mark in ipairs(syntax.comments) do
      if has_at(text, at, mark) then return true end
    end
    return false
  end
  -- A spreadsheet's #N/A and #DIV/0! are values, and so are "C#" and "Flat #3".
  if text:byte(at) ~= HASH or text:find("^#N/A", at) or text:find("^#[%u/0]+[!?]", at) then return false end
  if at > from then
    if text:find("^[ \t]#%s", at - 1) then return true end
    -- Only a cell's first "#" can follow a number. To ask at each would take quadratic time.
    return at - from <= LONGEST_NUMBER
      and text:find("#", from, true) == at
      and cells.is_number(trimmed(text, from, at - 1))
  end
  if syntax.delimiter == " " then return true end
  local is_named_hash = has_at(text, at + 1, syntax.delimiter)
    and text:find("^%a", at + 1 + #syntax.delimiter)
  return is_first and not is_named_hash or text:find("^# %a", at) ~= nil and text:byte(at - 1) == SPACE
end

---@param text string
---@param at integer
---@param delimiter string
---@return integer
local function after_spaces(text, at, delimiter)
  while text:byte(at) == SPACE or (text:byte(at) == TAB and delimiter ~= "\t") do
    at = at + 1
  end
  return at
end

---@param text string
---@param at integer
---@param delimiter string
---@return boolean
local function ends_cell(text, at, delimiter)
  local byte = text:byte(at)
  return not byte or byte == NEWLINE or has_at(text, at, delimiter) or (byte == TAB and delimiter == " ")
end

---@param text string
---@param from integer At the opening quote.
---@param syntax cg.csv.Syntax
---@return string|false|nil cell False if the quotes are only part of the text, nil if they never close.
---@return integer next
local function quoted_cell(text, from, syntax)
  local quote = syntax.quote --[[@as string]]
  local close = text:find(quote, from + 1, true)
  while close and has_at(text, close + 1, quote) do
    close = text:find(quote, close + 2, true)
  end
  if not close then return nil, from end
  local cell, after = trimmed(text, from + 1, close - 1), after_spaces(text, close + 1, syntax.delimiter)
  if cell:find(quote, 1, true) then
    cell = cell:gsub(quote:gsub("%p", "%%%0"):rep(2), { [quote:rep(2)] = quote })
  end
  if ends_cell(text, close + 1, syntax.delimiter) then return cell, close + 1 end
  if ends_cell(text, after, syntax.delimiter) or starts_comment(text, after, after, true, syntax) then
    return cell, after
  end
  if (text:find("\n", from, true) or math.huge) < close then return nil, from end
  return false, from
end

---@param text string
---@param at integer
---@param syntax cg.csv.Syntax
---@return cg.csv.Record row
---@return integer? last Where the record ends; nil if a quote in the cell after those in `row` never closes.
local function split_carefully(text, at, syntax)
  local row, delimiter = {}, syntax.delimiter
  repeat
    local from, cell = after_spaces(text, at, delimiter), nil
    at = from
    if syntax.quote and has_at(text, from, syntax.quote) then
      cell, at = quoted_cell(text, from, syntax)
      if cell == nil then return row, nil end
    end
    if not cell then
      while not ends_cell(text, at, delimiter) and not starts_comment(text, at, from, #row == 0, syntax) do
        at = at + 1
      end
      cell = (at > from or delimiter ~= " ") and trimmed(text, from, at - 1) or nil
    end
    row[#row + 1] = cell
    local goes_on = ends_cell(text, at, delimiter) and (text:byte(at) or NEWLINE) ~= NEWLINE
    at = goes_on and at + #delimiter or at
  until not goes_on
  return row, text:find("\n", at, true) or #text + 1
end

---The position of a record's last cell that is not empty; 0 if all are.
---@param row cg.csv.Record
---@return integer
function M.filled_width(row)
  local width = #row
  while row[width] == "" do
    width = width - 1
  end
  return width
end

---@param line string
---@param marks string[]
---@return boolean
local function has_any(line, marks)
  for k = 1, #marks do
    if line:find(marks[k], 1, true) then return true end
  end
  return false
end

---@param text string
---@param syntax cg.csv.Syntax
---@param most_rows number
---@return cg.csv.Records
function M.split(text, syntax, most_rows)
  local rows, lines, hashed, special = {}, {}, {}, { unpack(syntax.comments or { "#" }) }
  special[#special + 1] = syntax.quote
  local at, number, last_comment = 1, 1, nil
  while at <= #text and #rows < most_rows do
    local line_end, starts_on, row = text:find("\n", at, true) or #text + 1, number, {}
    local line = syntax.skips(number) and "" or text:sub(at, line_end - 1)
    if has_any(line, special) then
      local last
      row, last = split_carefully(text, at, syntax)
      if not last then
        return { rows = rows, lines = lines, hashed = hashed, unclosed = { line = number, column = #row + 1 } }
      end
      if not syntax.comments and M.filled_width(row) == 0 and line:find("^#[^%s#]") then
        table.insert(hashed, { line = number, text = line })
      end
      if #rows == 0 and M.filled_width(row) == 0 and line:find("^#") then
        last_comment = { line = number, text = line:match("^#+%s*(.*)") }
      end
      while line_end < last do
        line_end, number = text:find("\n", line_end + 1, true) or last, number + 1
      end
    elseif line ~= "" then
      row = split_plain(line, syntax.delimiter)
    end
    if M.filled_width(row) > 0 then
      rows[#rows + 1], lines[#lines + 1] = row, starts_on
    end
    at, number = line_end + 1, number + 1
  end
  return { rows = rows, lines = lines, hashed = hashed, last_comment = last_comment }
end

---@param row cg.csv.Record
---@return boolean
local function is_all_numbers(row)
  for _, cell in ipairs(row) do
    if not cells.is_number(cell) then return false end
  end
  return true
end

---The number of cells, above one, in the records that hold most cells; 1 if the table has a single column.
---@param rows cg.csv.Record[]
---@return integer width
---@return cg.csv.Record[] rows Those of that width.
function M.usual_width(rows)
  local by_width, firsts = { {} }, {}
  for k, row in ipairs(rows) do
    local width = #row
    by_width[width], firsts[width] = by_width[width] or {}, firsts[width] or k
    table.insert(by_width[width], row)
  end
  local best, best_weight = 1, 0
  for width = 2, table.maxn(by_width) do
    local group, first = by_width[width], firsts[width]
    if group then
      -- A title with many commas is outnumbered by the rows below it. Of lone rows, the first counts most.
      local lead = 2 * #group - (#rows - first + 1)
      local weight = #group > 1 and #group * width or 1 / first
      if (lead > 0 or (lead == 0 and is_all_numbers(group[1]))) and weight >= best_weight then
        best, best_weight = width, weight
      end
    end
  end
  return best, by_width[best]
end

return M
