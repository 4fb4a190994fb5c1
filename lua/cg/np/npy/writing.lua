-- From an Array to an .npy file.
local bytes = require("cg.core.file_bytes")
local errors = require("cg.core.errors")
local headers = require("cg.np.npy.header")
local kernels = require("cg.np.kernels")
local native = require("cg.native")

local M = {}

local CODES = {
  float32 = "<f4",
  float64 = "<f8",
  int16 = "<i2",
  int32 = "<i4",
  int64 = "<i8",
  uint8 = "|u1",
  bool = "|b1",
}

---Strings become NumPy's `str` if all are UTF-8, and otherwise its `bytes`.
---@param a cg.Array
---@return string code
---@return string elements
local function string_elements(a)
  local strings, wide, is_text = native.array_to_table(kernels.flat(a)), {}, true
  for k, value in ipairs(strings) do
    if value:byte(-1) == 0 then
      errors.raise("ValueError", "string %d ends in a zero byte, which an .npy file would lose", k)
    end
    if is_text then
      wide[k], is_text = native.convert_text(value, "UTF-8", "UTF-32LE")
    end
  end
  local elements, unit = is_text and wide or strings, is_text and 4 or 1
  local width = unit
  for _, value in ipairs(elements) do
    width = math.max(width, #value)
  end
  if width * #elements > bytes.LONGEST_STRING - 1024 then
    errors.raise(
      "ResourceExhaustedError",
      "strings can be saved only if, padded to one width, they take less than 2 GB"
    )
  end
  for k, value in ipairs(elements) do
    elements[k] = value .. ("\0"):rep(width - #value)
  end
  return (is_text and "<U" or "|S") .. width / unit, table.concat(elements)
end

---The file's first bytes, and the Array whose elements follow them. Numbers are not copied.
---@param a cg.Array
---@return string head
---@return cg.Array? rest
function M.parts(a)
  if CODES[a.dtype.name] then return headers.format(CODES[a.dtype.name], a.shape), a end
  local code, elements = string_elements(a)
  return headers.format(code, a.shape) .. elements
end

return M
