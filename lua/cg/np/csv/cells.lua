-- What a cell holds: nothing, a number in one of the ways that people write them, or a word.
local M = {}

local MISSING = {}
for mark in ("NA N/A n/a na #N/A <NA> NULL null None ? - . \\N"):gmatch("%S+") do
  MISSING[mark] = true
end

-- No-break, narrow and thin spaces, and the Swiss apostrophe: they group digits whatever the decimal mark is.
local GROUPING_SPACES = { "\194\160", "\226\128\175", "\226\128\137", "\226\128\153", "'" }
local MINUS_SIGN = "\226\136\146"
local UNITS = { "%%", "%$", "€", "£", "¥", "₹" }

M.OTHER_MARK = { ["."] = ",", [","] = "." }

---@param cell string
---@return boolean
function M.is_missing(cell) return cell == "" or MISSING[cell] == true end

---As `tonumber`, without Lua's 0x1F and 0b11.
---@param cell string
---@return number?
local function plain(cell)
  local value = tonumber(cell)
  if not value then return nil end
  local first, second, third = cell:byte(1, 3)
  local after_zero = first == 48 and second or second == 48 and third or 0
  local letter = bit.bor(after_zero, 32)
  if letter == 120 or letter == 98 then return nil end
  return value
end

---@param cell string
---@param decimal string
---@param thousands? string
---@return number?
local function grouped(cell, decimal, thousands)
  if not cell:find("^[-+%d\226]") then return nil end
  if cell:find("['\194\226]") then
    cell = cell:gsub("^" .. MINUS_SIGN, "-")
    for _, space in ipairs(GROUPING_SPACES) do
      cell = cell:gsub(space, " ")
    end
  end
  local sign, whole, rest = cell:match("^([-+]?)([^" .. decimal .. "]*)(.*)$")
  local mark, groups = whole:match("^[1-9]%d?%d?%f[%D](.)"), whole:match("^%d+(.*)")
  if mark and (mark == " " or mark == thousands) and groups:gsub("%" .. mark .. "%d%d%d", "") == "" then
    whole = whole:gsub("%D", "")
  end
  if whole:find("%D") then return nil end
  return plain(sign .. whole .. (rest == "" and "" or "." .. rest:sub(2)))
end

---The value of a cell in one notation, or nil.
---@param cell string
---@param decimal string "." or ","
---@param thousands? string "." or ","
---@return number?
function M.number(cell, decimal, thousands)
  local value
  if decimal == "." then
    value = plain(cell)
  elseif not cell:find(".", 1, true) then
    local comma = cell:find(",", 1, true)
    value = plain(comma and cell:sub(1, comma - 1) .. "." .. cell:sub(comma + 1) or cell)
  end
  return value or grouped(cell, decimal, thousands)
end

---Whether a cell is a number in any notation.
---@param cell string
---@return boolean
function M.is_number(cell) return (M.number(cell, ".", ",") or M.number(cell, ",", ".")) ~= nil end

---Whether a person would take a cell for a number, as with "12%", "$5", "(6.3)" and "6.3-".
---@param cell string
---@return boolean
function M.looks_numeric(cell)
  if M.is_number(cell) then return true end
  if not cell:find("%d") or cell:find("%a") then return false end
  for _, unit in ipairs(UNITS) do
    cell = cell:gsub(unit, "")
  end
  return M.is_number((cell:gsub("\194\160", ""):gsub("[() ]", ""):gsub("%-$", "")))
end

---@param cell string
---@return boolean
function M.is_word(cell) return not M.is_missing(cell) and not M.looks_numeric(cell) end

return M
