-- The tokens of the text format of protocol buffers.
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local native = require("cg.native")

---@class cg.Scanner
---@field source string
---@field at integer The start of the next token.
---@field origin string What messages call the text.
---@overload fun(source: string, origin: string): cg.Scanner
local Scanner = class.new("Scanner")

---@param source string
---@param origin string
function Scanner:init(source, origin)
  self.source, self.origin = source, origin
  self:_move_to(1)
end

---Goes on to the first token from a position.
---@param position integer
function Scanner:_move_to(position)
  local source = self.source
  position = source:match("^%s*()", position)
  while source:byte(position) == 35 do -- a comment
    position = source:match("^[^\n]*%s*()", position)
  end
  self.at = position
end

---@param position integer
---@param format string
---@param ... any
function Scanner:fail_at(position, format, ...)
  local line, start = 1, 0
  for line_end in self.source:sub(1, position - 1):gmatch("()\n") do
    line, start = line + 1, line_end --[[@as integer]]
  end
  errors.raise(
    "ValueError",
    "%s, line %d, column %d: %s",
    self.origin,
    line,
    position - start,
    format:format(...)
  )
end

---@param wanted string
function Scanner:fail_for_lack_of(wanted)
  local found = self.source:match("^[%w_.+-]+", self.at) or self.source:match("^.[\128-\191]*", self.at)
  found = found and ("%q"):format(found:sub(1, 40)) or "the end; the file may have been cut"
  self:fail_at(self.at, "expected %s, but found %s", wanted, found)
end

---@return boolean
function Scanner:is_at_end() return self.at > #self.source end

---Takes the next token if it is this one character.
---@param symbol string
---@return boolean
function Scanner:accept(symbol)
  if self.source:byte(self.at) ~= symbol:byte() then return false end
  self:_move_to(self.at + 1)
  return true
end

---Takes a name or a number.
---@param wanted string For the message if there is none.
---@return string
function Scanner:word(wanted)
  local word, after = self.source:match("^([%w_.+-]+)()", self.at)
  if not word then self:fail_for_lack_of(wanted) end
  self:_move_to(after)
  return word
end

---@return boolean
function Scanner:is_at_string()
  local byte = self.source:byte(self.at)
  return byte == 34 or byte == 39
end

local ESCAPED = { a = "\a", b = "\b", f = "\f", n = "\n", r = "\r", t = "\t", v = "\v" }
for character in ([[\'"?]]):gmatch(".") do
  ESCAPED[character] = character
end

---@param code integer
---@return string?
local function utf8_of(code)
  local bytes = string.char(code % 256, math.floor(code / 2 ^ 8) % 256, math.floor(code / 2 ^ 16) % 256, 0)
  local text, is_complete = native.convert_text(bytes, "UTF-32LE", "UTF-8")
  return code < 2 ^ 24 and is_complete and text or nil
end

---@param position integer Of a backslash.
---@return string bytes
---@return integer after
function Scanner:_escape(position)
  local source = self.source
  local digits = source:match("^[0-7][0-7]?[0-7]?", position + 1)
  if digits then return string.char(tonumber(digits, 8) % 256), position + 1 + #digits end
  local letter = source:sub(position + 1, position + 1)
  if ESCAPED[letter] then return ESCAPED[letter], position + 2 end
  local pattern = letter == "x" and "^%x%x?" or "^" .. ("%x"):rep(letter == "u" and 4 or 8)
  digits = letter:find("[xuU]") and source:match(pattern, position + 2)
  local bytes = digits and (letter == "x" and string.char or utf8_of)(tonumber(digits, 16))
  if not bytes then
    self:fail_at(position, "\\%s starts no valid escape; write a backslash as \\\\", letter)
  end
  return assert(bytes), position + 2 + #digits
end

---Takes a string, which may be written in several pieces.
---@return string
function Scanner:string()
  local CHUNK = 4096
  if not self:is_at_string() then self:fail_for_lack_of("a string in quotes") end
  local source, chunks, pieces, count = self.source, {}, {}, 0
  while self:is_at_string() do
    local quote, position = source:byte(self.at), self.at + 1
    local plain = quote == 34 and '^([^"\\\n]*)()' or "^([^'\\\n]*)()"
    while source:byte(position) ~= quote do
      local byte = source:byte(position)
      if byte == nil or byte == 10 then self:fail_at(self.at, "this string does not end on its line") end
      count = count + 1
      if byte == 92 then
        pieces[count], position = self:_escape(position)
      else
        pieces[count], position = source:match(plain, position)
      end
      if count == CHUNK then
        chunks[#chunks + 1], count = table.concat(pieces), 0
      end
    end
    self:_move_to(position + 1)
  end
  chunks[#chunks + 1] = table.concat(pieces, "", 1, count)
  return table.concat(chunks)
end

return Scanner
