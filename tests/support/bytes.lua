-- Changing the bytes of a file, and checksums that owe nothing to the product's. Offsets count from 0.
local M = {}

function M.patched(bytes, offset, text) return bytes:sub(1, offset) .. text .. bytes:sub(offset + #text + 1) end

function M.flipped(bytes, offset, mask)
  return M.patched(bytes, offset, string.char(bit.bxor(bytes:byte(offset + 1), mask)))
end

function M.big_endian(word)
  return (bit.tohex(word):gsub("..", function(pair) return string.char(tonumber(pair, 16)) end))
end

function M.little_endian(word) return M.big_endian(word):reverse() end

local function crc(polynomial, bytes)
  local rest = -1
  for at = 1, #bytes do
    rest = bit.bxor(rest, bytes:byte(at))
    for _ = 1, 8 do
      rest = bit.bxor(bit.rshift(rest, 1), bit.band(polynomial, -bit.band(rest, 1)))
    end
  end
  return bit.bnot(rest)
end

-- That of PNG.
function M.crc32(bytes) return crc(0xEDB88320, bytes) end

-- That of records and checkpoints, before it is masked.
function M.crc32c(bytes) return crc(0x82F63B78, bytes) end

return M
