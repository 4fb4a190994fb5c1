-- Bytes as text, for data: URLs.
local DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

---@param word integer
---@param shift integer
---@return integer
local function digit(word, shift) return DIGITS:byte(bit.band(bit.rshift(word, shift), 63) + 1) end

---@param bytes string
---@return string
return function(bytes)
  local groups = {}
  for at = 1, #bytes, 3 do
    local a, b, c = bytes:byte(at, at + 2)
    local word = a * 65536 + (b or 0) * 256 + (c or 0)

    groups[#groups + 1] =
      string.char(digit(word, 18), digit(word, 12), b and digit(word, 6) or 61, c and digit(word, 0) or 61)
  end
  return table.concat(groups)
end
