-- The lines of the user's code, for reports and debuggers: from files, or from chunks that were typed.
local native = require("cg.native")

local M = {}

local LARGEST_FILE = 2 ^ 24

---The lines of each remembered chunk, by its name without "=" or "@".
---@type table<string, string[]>
local remembered = native.shared.sources or {}
native.shared.sources = remembered

---Cuts a text as Lua's lexer does, so that the numbers agree: LF, CR, CRLF and LFCR each end one line.
---@param text string
---@return string[]
local function split(text)
  local lines, from = {}, text:sub(1, 3) == "\239\187\191" and 4 or 1
  while from <= #text do
    local stop = text:find("[\r\n]", from) or #text + 1
    local ending = text:sub(stop, stop + 1)
    lines[#lines + 1] = text:sub(from, stop - 1)
    from = stop + ((ending == "\r\n" or ending == "\n\r") and 2 or 1)
  end
  return lines
end

---Only a regular file is read: a pipe has been used up, or would block.
---@param path string
---@return string[]?
local function read(path)
  local known, kind = pcall(native.stat, path)
  local file = known and kind == "file" and io.open(path, "rb")
  if not file then return nil end
  local text = file:read(LARGEST_FILE)
  file:close()
  return split(text or "")
end

---Keeps the text of a chunk that has no file.
---@param chunkname string As given to `load`, such as "=input 3".
---@param text string
function M.remember(chunkname, text) remembered[chunkname:gsub("^[=@]", "")] = split(text) end

---All lines of a chunk or file, without their endings. The list must not be changed.
---@param source string A chunk's name, with or without its "=" or "@", or a path.
---@return string[]?
function M.lines(source)
  local name = source:gsub("^[=@]", "")
  return remembered[source] or remembered[name] or source:sub(1, 1) ~= "=" and read(name) or nil
end

---One line, with its indentation; nil if there is no such source or line.
---@param source string As for `lines`.
---@param number integer
---@return string?
function M.line(source, number) return (M.lines(source) or {})[number] end

---The line at a place such as a node's `defined_at`.
---@param place? string "file:line".
---@return string? line
---@return integer? number
function M.at(place)
  local source, digits = (place or ""):match("^(.*):(%d+)$")
  local number = tonumber(digits) --[[@as integer]]
  return source and M.line(source, number), number
end

return M
