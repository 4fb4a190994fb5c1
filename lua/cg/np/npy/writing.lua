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

---@param size number
local function check_size(size)
  if size > bytes.LONGEST_STRING - 1024 then
    errors.raise(
      "ResourceExhaustedError",
      "an Array of 2 GB or more can be saved only by cg.np.save, and if it holds no strings"
    )
  end
end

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
  check_size(width * #elements)
  for k, value in ipairs(elements) do
    elements[k] = value .. ("\0"):rep(width - #value)
  end
  return (is_text and "<U" or "|S") .. width / unit, table.concat(elements)
end

---@param a cg.Array
---@return string contents
function M.encode(a)
  local code = CODES[a.dtype.name]
  local elements
  if code then
    check_size(a.size * a.dtype.size)
    elements = native.array_bytes(a)
  else
    code, elements = string_elements(a)
  end
  return headers.format(code, a.shape) .. elements
end

---@param path string
---@param a cg.Array
function M.write(path, a)
  local code = CODES[a.dtype.name]
  native.replace_file(path, code and headers.format(code, a.shape) or M.encode(a), code and a)
end

return M
