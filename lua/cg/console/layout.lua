-- Fitting text to the terminal. Text is UTF-8, and each character is taken to fill one column.
local log = require("cg.core.log")
local native = require("cg.native")

local M = {}

---The terminal's columns and rows; 80 and 24 without one.
---@return integer columns
---@return integer rows
function M.size()
  local columns, rows = native.terminal_size()
  return math.max(columns or 80, 20), rows or 24
end

---@param text string
---@return string
function M.without_color(text) return (text:gsub("\27%[[%d;]*m", "")) end

---@param text string
---@return integer
function M.width(text) return #M.without_color(text):gsub("[\128-\191]", "") end

---Text for standard output, which gets a colour only on a terminal that wants one.
---@param text string
---@param style string An ANSI code, such as "1;31".
---@return string
function M.colored(text, style) return log.colored(text, style, 1) end

---@param text string
---@param width integer
---@return string
function M.padded(text, width) return text .. (" "):rep(width - M.width(text)) end

---Words in as many columns as fit, to be read downwards.
---@param words string[]
---@param width integer
---@return string[] lines
function M.columns(words, width)
  local GAP = 2
  local widest, lines = 0, {}
  for _, word in ipairs(words) do
    widest = math.max(widest, M.width(word))
  end
  local rows = math.ceil(#words / math.max(1, math.floor((width - 1 + GAP) / (widest + GAP))))
  for k, word in ipairs(words) do
    local row = (k - 1) % rows + 1
    lines[row] = (lines[row] or "") .. (words[k + rows] and M.padded(word, widest + GAP) or word)
  end
  return lines
end

---A paragraph, broken between words.
---@param text string
---@param width integer
---@param first? string What stands before its first line.
---@param others? string What stands before the others; as `first` if left out.
---@return string
function M.wrapped(text, width, first, others)
  local lines, line, is_empty = {}, first or "", true
  for word in text:gmatch("%S+") do
    if not is_empty and M.width(line) + 1 + M.width(word) > width then
      table.insert(lines, line)
      line, is_empty = others or first or "", true
    end
    line, is_empty = line .. (is_empty and "" or " ") .. word, false
  end
  table.insert(lines, line)
  return table.concat(lines, "\n")
end

return M
