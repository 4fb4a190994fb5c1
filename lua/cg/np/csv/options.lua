-- The options that say how a table's text is read.
local api = require("cg.core.api")
local errors = require("cg.core.errors")
local selection = require("cg.np.csv.selection")
local text = require("cg.core.text")

local M = {}

---@class cg.csv.Options
---@field comments? string|string[]|cg.None
---@field decimal? string
---@field delimiter? string
---@field encoding? string
---@field header? boolean
---@field keeps_text boolean Whether names or words reach the caller.
---@field max_rows? integer
---@field names? string[]
---@field needs_names boolean
---@field needs_numbers? boolean Whether a word in the data is an error anyway.
---@field quotechar? string|cg.None
---@field skiprows? integer|integer[]
---@field thousands? string
---@field wanted any[] The names and positions by which the caller picks columns.

---@param skiprows? integer|integer[]
---@return fun(line: integer): boolean
local function line_filter(skiprows)
  local skipped = {}
  for _, number in ipairs(selection.listed(skiprows)) do
    if type(number) ~= "number" or number < 0 or number % 1 ~= 0 then
      errors.raise(
        "ValueError",
        "'skiprows' counts lines from 0, so it cannot have %s",
        text.describe(number)
      )
    end
    skipped[number + 1] = true
  end
  if type(skiprows) == "number" then
    return function(line) return line <= skiprows end
  end
  return function(line) return skipped[line] == true end
end

---@param options cg.csv.Options
local function check_values(options)
  if options.decimal then api.one_of("decimal", options.decimal, { ".", "," }) end
  if options.thousands then api.one_of("thousands", options.thousands, { ".", ",", " ", "'" }) end
  if options.decimal and options.decimal == options.thousands then
    errors.raise("ValueError", "'decimal' and 'thousands' must differ")
  end
  if (options.max_rows or 1) < 1 then errors.raise("ValueError", "'max_rows' must be at least 1") end
end

---Checks the options.
---@param options cg.csv.Options
---@return cg.csv.Syntax syntax Its delimiter may be missing.
function M.syntax_of(options)
  check_values(options)
  local quote = options.quotechar == nil and '"'
    or type(options.quotechar) == "string" and options.quotechar
    or nil
  if quote and not tostring(quote):find("^%p$") then
    errors.raise("ValueError", "'quotechar' must be one punctuation mark")
  end
  local comments = options.comments and selection.listed(options.comments)
  local marks = { unpack(comments or {}) }
  marks[#marks + 1] = options.delimiter
  marks[#marks + 1] = quote
  local seen = {}
  for _, mark in ipairs(marks) do
    if type(mark) ~= "string" or not mark:find("^[^\r\n]+$") or seen[mark] then
      errors.raise(
        "ValueError",
        "'delimiter', 'comments' and 'quotechar' must differ, and be text within a line"
      )
    end
    seen[mark] = true
  end
  return {
    delimiter = options.delimiter,
    quote = quote,
    comments = comments,
    skips = line_filter(options.skiprows),
  }
end

---The syntax of a line that was taken for a comment, when it is read as a row after all.
---@param delimiter string
---@param quote? string
---@return cg.csv.Syntax
function M.without_comments(delimiter, quote)
  return { delimiter = delimiter, quote = quote, comments = {}, skips = line_filter() }
end

return M
