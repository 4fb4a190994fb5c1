-- The text of a table's file, and errors that point into it.
local errors = require("cg.core.errors")
local text_file = require("cg.core.text_file")

local M = {}

---Raises a ValueError about a cell. Lines and columns count from 1, as in an editor or spreadsheet.
---@param path string
---@param line integer
---@param column integer|string
---@param format string
---@param ... any
function M.fail(path, line, column, format, ...)
  errors.raise("ValueError", "'%s', line %d, column %s: %s", path, line, column, format:format(...))
end

---A cell in quotes, cut short and without control characters.
---@param cell string
---@return string
function M.shown(cell)
  local short = #cell > 40 and cell:sub(1, 37):gsub("[\192-\255][\128-\191]*$", "") .. "..." or cell
  return "'" .. short:gsub("%c", function(control) return ("\\%d"):format(control:byte()) end) .. "'"
end

---@param path string
---@param encoding? string
---@return string text
---@return boolean is_assumed Whether the file is not Unicode, and was taken to be Western European.
function M.read(path, encoding)
  return text_file.read(
    path,
    "a table in plain text",
    encoding,
    ", or name its encoding, as in { encoding = 'cp1251' }"
  )
end

return M
