-- As much of Lua's grammar as the REPL needs: the tokens, and where the outermost statements end.
local keywords = require("cg.console.keywords")

local M = {}

M.NAME = "[%a_\128-\255][%w_\128-\255]*"

---@param words string
---@return table<string, boolean>
local function set_of(words)
  local set = {}
  for word in words:gmatch("%S+") do
    set[word] = true
  end
  return set
end

local OPENS, CLOSES = set_of("( [ { function do if repeat"), set_of(") ] } end until")
local MAY_END = set_of("name literal ) ] } end true false nil ... ;")
local MAY_START = set_of("name ; :: break do for function goto if local repeat return while")

---@class cg.repl.Token
---@field kind string "name", "literal", or else the text.
---@field text string
---@field first integer Its position in the source.
---@field last integer
---@field depth integer How many blocks and brackets are open after it.

---@param source string
---@param at integer Where a long bracket may open.
---@return integer? last Past the end of the source if it never closes.
local function long_bracket_end(source, at)
  local level = source:match("^%[(=*)%[", at)
  return level and (select(2, source:find("]" .. level .. "]", at + #level + 2, true)) or #source + 1)
end

---@param source string
---@param at integer Of the opening quote.
---@return integer last
local function string_end(source, at)
  local stops = "[\\" .. source:sub(at, at) .. "]"
  local stop = source:find(stops, at + 1)
  while stop and source:sub(stop, stop) == "\\" do
    stop = source:find(stops, stop + 2)
  end
  return stop or #source + 1
end

---@param source string
---@param at integer
---@return string kind
---@return integer last
local function scan(source, at)
  if source:find("^%-%-", at) then
    return "comment", long_bracket_end(source, at + 2) or source:find("[\r\n]", at) or #source + 1
  end
  local last = source:find("^[\"']", at) and string_end(source, at)
    or long_bracket_end(source, at)
    or select(2, source:find("^%.?%d[%w_.]*", at))
  if last then return "literal", last end
  local word = source:match("^" .. M.NAME, at)
  if word then return keywords[word] and word or "name", at + #word - 1 end
  local symbol = source:match("^%.%.%.?", at) or source:match("^::", at) or source:sub(at, at)
  return symbol, at + #symbol - 1
end

---@param source string
---@return cg.repl.Token[]
---@return boolean is_open The source ends inside a string or comment.
function M.split(source)
  local tokens, depth, at, last = {}, 0, source:find("%S"), 0
  while at do
    local kind
    kind, last = scan(source, at)
    depth = depth + (OPENS[kind] and 1 or CLOSES[kind] and -1 or 0)
    if kind ~= "comment" then
      tokens[#tokens + 1] =
        { kind = kind, text = source:sub(at, last), first = at, last = last, depth = depth }
    end
    at = source:find("%S", last + 1)
  end
  return tokens, last > #source
end

---Whether an outermost statement ends with this token. One that is followed by a parenthesis is missed, and the
---head of a loop passes for one.
---@param tokens cg.repl.Token[]
---@param k integer
---@return boolean
function M.ends_statement(tokens, k)
  local token, following = tokens[k], tokens[k + 1]
  return token.depth == 0 and MAY_END[token.kind] and (not following or MAY_START[following.kind]) or false
end

---The names that the statement at this `local` declares.
---@param tokens cg.repl.Token[]
---@param k integer
---@return string[]
function M.declared_names(tokens, k)
  if tokens[k + 1].kind == "function" then return { tokens[k + 2].text } end
  local names = {}
  repeat
    table.insert(names, tokens[k + 1].text)
    k = k + 2
  until not tokens[k] or tokens[k].kind ~= ","
  return names
end

return M
