-- Text for a terminal: how many columns it fills, and its colours.
local font = require("cg.plot.font")
local layout = require("cg.console.layout")

local M = {}

-- A cell's size, in the points of a scene.
M.WIDTH, M.HEIGHT = 6, 12

-- Ranges of code points, and the columns that each of them fills.
local UNUSUAL = {
  { 0x300, 0x36F, 0 },
  { 0x1100, 0x115F, 2 },
  { 0x200B, 0x200F, 0 },
  { 0x2E80, 0xA4CF, 2 },
  { 0xAC00, 0xD7A3, 2 },
  { 0xF900, 0xFAFF, 2 },
  { 0xFE00, 0xFE0F, 0 },
  { 0xFF01, 0xFF60, 2 },
  { 0x1F300, 0x1FAFF, 2 },
  { 0x20000, 0x3FFFD, 2 },
}

---@param character string
---@return integer
function M.columns(character)
  local code = #character > 1 and character:byte() % 2 ^ (7 - #character) or 0
  for k = 2, #character do
    code = code * 64 + character:byte(k) % 64
  end
  for _, range in ipairs(UNUSUAL) do
    if code >= range[1] and code <= range[2] then return range[3] end
  end
  return 1
end

---@param text string
---@return integer
function M.width(text)
  local width = 0
  for character in layout.without_color(text):gmatch(font.CHARACTER) do
    width = width + M.columns(character)
  end
  return width
end

---One line of at most this many columns.
---@param text string
---@param width integer
---@return string
function M.cut(text, width) return font.shortened((text:gsub("−", "-")), width, M.columns) end

---@param text string
---@param width integer
---@param across? number From 0, for the left, to 1.
---@return string
function M.aligned(text, width, across)
  local spare = math.max(0, width - M.width(text))
  local before = math.floor(spare * (across or 0))
  return (" "):rep(before) .. text .. (" "):rep(spare - before)
end

---@return boolean
function M.has_color() return layout.colored("", "0") ~= "" end

---@param color cg.plot.Color
---@return string
local function code_of(color)
  local r, g, b = color[1], color[2], color[3]
  if (os.getenv("COLORTERM") or ""):find("truecolor") or os.getenv("COLORTERM") == "24bit" then
    return ("2;%d;%d;%d"):format(r * 255 + 0.5, g * 255 + 0.5, b * 255 + 0.5)
  end
  if math.max(r, g, b) - math.min(r, g, b) < 0.04 and g > 0.02 and g < 0.96 then
    return ("5;%d"):format(232 + math.min(23, math.floor((g * 255 - 3) / 10)))
  end
  local index = 0 -- in the cube whose levels are 0, 95, 135, 175, 215 and 255
  for part = 1, 3 do
    local level = color[part] * 255
    index = index * 6 + (level < 48 and 0 or math.max(1, math.floor((level - 35) / 40)))
  end
  return ("5;%d"):format(16 + index)
end

---@param text string
---@param front? cg.plot.Color
---@param back? cg.plot.Color
---@return string
function M.colored(text, front, back)
  local codes = { front and "38;" .. code_of(front) or nil }
  codes[#codes + 1] = back and "48;" .. code_of(back) or nil
  return codes[1] and layout.colored(text, table.concat(codes, ";")) or text
end

return M
