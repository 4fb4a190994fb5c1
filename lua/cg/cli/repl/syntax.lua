-- What a typed or pasted text is: a command, an expression, statements, or only the start of one of these.
local tokens = require("cg.cli.repl.tokens")

local M = {}

---@param source string
---@return string? problem Nil if it compiles.
local function problem_of(source) return select(2, load(source, "=input", "t")) end

---A command and the text after it. `?name` and `name?` stand for `:help name`.
---@param text string
---@return string? name
---@return string argument
function M.command(text)
  local name, argument = text:match("^%s*:([%w_]+)%s*(.*)")
  if not name then
    name, argument = "help", text:match("^%s*%?+%s*(.*)") or text:match("^%s*([%w_.:]+)%?+%s*$")
  end
  if not argument then return nil, "" end
  return name, argument:match("^.*%S") or ""
end

---Lua 5.1's own prompt wants `=` before an expression.
---@param text string
---@return string
local function without_sign(text) return (text:gsub("^=", " ")) end

---@param text string
---@return boolean
function M.is_unfinished(text)
  local command, argument = M.command(text)
  if command and command ~= "time" then return false end
  local source = without_sign(command and argument or text)
  if source:find("\n:%a+%s*$") then return false end -- a paste whose last line is a command
  local wants_more = false
  for _, form in ipairs({ source, "return " .. source }) do
    local problem = problem_of(form)
    if not problem then return false end
    local is_open_string = problem:find("unfinished string") and not source:find("\\z?$")
    wants_more = wants_more or (problem:find("'<eof>'$") ~= nil and not is_open_string)
  end
  return wants_more
end

---The source with a `return` before the expression at its end, if what stands before that compiles.
---@param source string
---@param first integer
---@param last integer The end of its last token.
---@return string?
local function returning(source, first, last)
  local before, expression = source:sub(1, first - 1), source:sub(first, last)
  if problem_of(before .. "return " .. expression) then return nil end
  return before .. "return __show(" .. expression .. ")" -- a tail call would leave no line for errors and nodes
end

---Source that returns `__show(values)` if the text is an expression, or has one on a line of its own at the end.
---@param text string
---@return string
function M.as_chunk(text)
  local source = without_sign(text)
  local list = tokens.split(source)
  local last = list[#list] and list[#list].kind == ";" and #list - 1 or #list
  if last < 1 then return source end
  local whole = returning(source, list[1].first, list[last].last)
  if whole then return whole end
  local compiles = not problem_of(source)
  for k = last - 1, 1, -1 do
    local is_boundary = tokens.ends_statement(list, k)
    local starts_line = list[k].depth == 0 and source:sub(list[k].last + 1, list[k + 1].first):find("\n")
    local found = starts_line
      and (is_boundary or not compiles)
      and returning(source, list[k + 1].first, list[last].last)
    if found or is_boundary then return found or source end
  end
  return source
end

---What to run for a text, one after the other. A paste is one piece if it is Lua. If it is not, but its lines would
---work when typed, as those of a transcript do, each is a piece.
---@param text string
---@return string[]
function M.pieces(text)
  if not text:find("\n") or not problem_of(M.as_chunk(text)) then return { text } end
  local pieces, piece = {}, nil
  for line in (text .. "\n"):gmatch("(.-)\n") do
    piece = piece and piece .. "\n" .. line or line
    if not M.is_unfinished(piece) then
      if not M.command(piece) and problem_of(M.as_chunk(piece)) then return { text } end
      pieces[#pieces + 1], piece = piece, nil
    end
  end
  return piece and { text } or pieces
end

return M
