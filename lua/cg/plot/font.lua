-- Text: making it safe to draw, and measuring it in DejaVu Sans, so that a layout needs no font library.
local escape = require("cg.console.escape")

local M = {}

M.CHARACTER = "[^\128-\191][\128-\191]*"

-- In font sizes.
M.ASCENT, M.LINE = 0.78, 1.2

-- In hundredths of the font size, from the space to the tilde.
local ASCII = [[
  32 40 46 84 64 95 78 27 39 39 50 84 32 36 32 34 64 64 64 64 64 64 64 64 64 64 34 34 84 84 84 53
  100 68 69 70 77 63 58 77 75 29 29 66 56 86 75 79 60 79 69 63 61 73 68 99 69 61 69 39 34 39 84 50
  50 61 63 55 63 62 35 63 63 28 28 58 28 97 63 61 63 63 41 52 39 63 59 82 59 59 52 64 34 64 84]]
local WIDTHS = { ["−"] = 0.84, ["×"] = 0.84, ["⁻"] = 0.53 }
do
  local code = 32
  for width in ASCII:gmatch("%d+") do
    WIDTHS[string.char(code)], code = tonumber(width) / 100, code + 1
  end
  for digit in ("⁰¹²³⁴⁵⁶⁷⁸⁹"):gmatch(M.CHARACTER) do
    WIDTHS[digit] = 0.4
  end
end

---Text without control characters, other than line breaks, and without what UTF-8 or XML forbids.
---@param value any
---@return string
function M.clean(value)
  local shown = type(value) == "number" and ("%.7g"):format(value) or tostring(value)
  return (escape.text(shown):gsub("\t", " "):gsub("\239\191[\190\191]", "\239\191\189"))
end

---@param text string
---@return string[]
function M.lines(text)
  local lines = {}
  for line in (text .. "\n"):gmatch("(.-)\n") do
    table.insert(lines, line)
  end
  return lines
end

---Characters that are not in the table get a generous guess.
---@param character string
---@return number
local function width_of(character) return WIDTHS[character] or (#character == 2 and 0.75 or 1.05) end

---@param text string
---@param size number
---@return number width
---@return number height
function M.measure(text, size)
  local widest, lines = 0, M.lines(text)
  for _, line in ipairs(lines) do
    local width = 0
    for character in line:gmatch(M.CHARACTER) do
      width = width + width_of(character)
    end
    widest = math.max(widest, width)
  end
  return widest * size, (1 + (#lines - 1) * M.LINE) * size
end

---One line, which ends in "…" if it had to be cut.
---@param text string
---@param room number In the unit of `measure`.
---@param measure? fun(character: string): number In font sizes if left out.
---@return string
function M.shortened(text, room, measure)
  measure = measure or width_of
  local line, width, kept = text:gsub("\n", " "), 0, 0
  for character in line:gmatch(M.CHARACTER) do
    width = width + measure(character)
    if width > room + 1e-9 then return line:sub(1, kept) .. "…" end
    if width + measure("…") <= room then kept = kept + #character end
  end
  return line
end

---Makes text fit a width: first in smaller letters, then on more lines, and at last by cutting it.
---@param text string
---@param size number
---@param room number
---@return string text
---@return number size
function M.fitted(text, size, room)
  local SMALLEST, MOST_LINES = 0.75, 3
  size = size * math.max(SMALLEST, math.min(1, room / M.measure(text, size)))
  local lines = {}
  for _, paragraph in ipairs(M.lines(text)) do
    table.insert(lines, "")
    for spaces, word in paragraph:gmatch("( *)([^ ]+)") do
      local longer = lines[#lines] .. spaces .. word
      if lines[#lines] ~= "" and M.measure(longer, size) > room + 1e-9 then
        if #lines > MOST_LINES then break end
        table.insert(lines, word)
      else
        lines[#lines] = longer
      end
    end
  end
  if #lines > MOST_LINES then lines = { lines[1], lines[2], table.concat(lines, " ", MOST_LINES) } end
  for k, line in ipairs(lines) do
    lines[k] = M.shortened(line, room / size)
  end
  return table.concat(lines, "\n"), size
end

return M
