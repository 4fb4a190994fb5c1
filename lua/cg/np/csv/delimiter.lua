-- Finds what separates the cells, by trying each candidate on the first records.
local cells = require("cg.np.csv.cells")
local records = require("cg.np.csv.records")
local source = require("cg.np.csv.source")

local M = {}

---@class cg.csv.Trial
---@field delimiter string
---@field rows cg.csv.Record[] Those of the usual width.
---@field line integer Of the last record.
---@field digits integer In the cells that are numbers.
---@field has_decimal_commas boolean Whether rows with numbers have commas, and only inside numbers.
---@field ends_in_numbers boolean Whether the last row holds nothing else.

---@param text string
---@param syntax cg.csv.Syntax
---@param delimiter string
---@return cg.csv.Trial? trial Nil if the delimiter makes no table.
local function try(text, syntax, delimiter)
  local sample =
    records.split(text, setmetatable({ delimiter = delimiter }, { __index = syntax }), records.SAMPLE_ROWS)
  local width, rows = records.usual_width(sample.rows)
  if width == 1 then return nil end
  local digits, in_numbers, in_words, numbers = 0, false, false, 0
  for _, row in ipairs(rows) do
    local has_word_with_comma = false
    numbers = 0
    for _, cell in ipairs(row) do
      local has_comma = cell:find(",", 1, true) ~= nil
      if cells.is_number(cell) then
        numbers, digits, in_numbers = numbers + 1, digits + #cell:gsub("%D", ""), in_numbers or has_comma
      else
        has_word_with_comma = has_word_with_comma or has_comma
      end
    end
    in_words = in_words or (has_word_with_comma and numbers > 0)
  end
  return {
    delimiter = delimiter,
    rows = rows,
    line = sample.lines[#sample.lines],
    digits = digits,
    has_decimal_commas = in_numbers and not in_words,
    ends_in_numbers = numbers == width,
  }
end

---@param a cg.csv.Trial
---@param b cg.csv.Trial
---@return boolean
local function is_better(a, b)
  if a.delimiter == "," and b.has_decimal_commas then return false end
  if b.delimiter == "," and a.has_decimal_commas then return true end
  if #a.rows ~= #b.rows then return #a.rows > #b.rows end
  return a.digits > b.digits
end

---Spaces also occur inside cells, so they need more evidence than the others.
---@param spaces cg.csv.Trial
---@param best? cg.csv.Trial
---@return boolean
local function spaces_win(spaces, best)
  if not best then return spaces.digits > 0 or spaces.ends_in_numbers end
  if #spaces.rows < #best.rows then return false end
  if best.delimiter == "," and spaces.has_decimal_commas then return true end
  if best.delimiter ~= "\t" or not spaces.ends_in_numbers then
    return best.digits == 0 and spaces.ends_in_numbers
  end
  return spaces.digits > best.digits
end

---@param path string
---@param text string
---@param syntax cg.csv.Syntax All but its delimiter.
---@param commas_are_in_numbers boolean
---@return string
function M.find(path, text, syntax, commas_are_in_numbers)
  local candidates = { "\t", ";", "|" }
  if not commas_are_in_numbers or (syntax.quote and text:find(syntax.quote, 1, true)) then
    table.insert(candidates, ",")
  end
  local best, rival
  for _, delimiter in ipairs(candidates) do
    local trial = try(text, syntax, delimiter)
    if trial and (not best or is_better(trial, best)) then
      best, rival = trial, nil
    elseif trial and not is_better(best, trial) then
      rival = trial
    end
  end
  local spaces = try(text, syntax, " ")
  if spaces and spaces_win(spaces, best) then return " " end
  if rival then
    local problem = "either %q or %q may separate the columns; give the option 'delimiter'"
    source.fail(path, best.line, 1, problem, best.delimiter, rival.delimiter)
  end
  -- In a single column, a stray comma then shows as a row that is too long.
  return best and best.delimiter or commas_are_in_numbers and ";" or ","
end

return M
