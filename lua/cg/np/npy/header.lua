-- The start of an .npy file: a Python dictionary that describes one array. The elements follow it.
local NUMBER_TYPES = require("cg.np.npy.number_types")
local bytes = require("cg.core.file_bytes")
local errors = require("cg.core.errors")
local tensor_shape = require("cg.core.tensor_shape")
local text = require("cg.core.text")

local M = {}

local MAGIC = "\147NUMPY"
local ALIGNMENT, LONGEST_HEADER = 64, 65535
M.HEAD_SIZE = 12 + LONGEST_HEADER

local REFUSALS = {
  O = "pickled Python objects, which only Python can read; save each as an array of numbers or strings",
  c = "complex numbers; save the real and the imaginary part apart",
  M = "dates; save them with astype('int64')",
  m = "time spans; save them with astype('int64')",
  f = "floats of extended precision; save them with astype('float64')",
}

---@class cg.npy.Header
---@field kind string NumPy's letter for the type.
---@field size integer Bytes in an element.
---@field is_big_endian boolean
---@field is_fortran boolean
---@field shape integer[]
---@field count integer
---@field offset integer Bytes before the elements.

---@param label string
---@param format string
---@param ... any
local function damaged(label, format, ...)
  errors.raise("DataLossError", "%s is %s", label, format:format(...))
end

---@param contents string All of the file, or its first HEAD_SIZE bytes.
---@param size integer That of the file.
---@param label string
---@return string dictionary
---@return integer offset
local function header_text(contents, size, label)
  if contents:sub(1, #MAGIC) ~= MAGIC then
    local is_recoded = contents:sub(1, 16):find("N%z*U%z*M%z*P%z*Y")
    local kind = is_recoded and "damaged: it was changed as if it were text" or bytes.kind_of(contents)
    damaged(
      label,
      "%s",
      contents == "" and "empty" or kind or "not a NumPy file; text is read by cg.np.loadtxt"
    )
  end
  if #contents < 12 then damaged(label, "truncated: it ends in its header") end
  local version, length = contents:byte(7), 0
  if version < 1 or version > 3 then
    damaged(label, "in version %d of the .npy format; 1 to 3 are known", version)
  end
  local before = version == 1 and 10 or 12
  for at = before, 9, -1 do
    length = length * 256 + contents:byte(at)
  end
  if before + length > size then damaged(label, "truncated: it ends in its header") end
  if length > LONGEST_HEADER then
    errors.raise("ResourceExhaustedError", "%s has a header of more than %d bytes", label, LONGEST_HEADER)
  end
  if contents:byte(before + length) ~= 10 then
    damaged(label, "damaged: its header does not end where it says")
  end
  return contents:sub(before + 1, before + length), before + length
end

---@param tuple? string What stands between the brackets.
---@return integer[]? shape
local function parse_shape(tuple)
  if not tuple then return nil end
  local shape = {}
  for part in tuple:gsub("%s", ""):gsub(",$", ""):gsub(".$", "%0,"):gmatch("([^,]*),") do
    local size = tonumber(part:match("^(%d+)L?$") or "") -- Python 2 wrote 3L
    if not size or size > 2 ^ 53 then return nil end
    table.insert(shape, size)
  end
  return shape
end

---@param contents string
---@param size integer
---@param label string
---@return cg.npy.Header
local function read_header(contents, size, label)
  local dictionary, offset = header_text(contents, size, label)
  local function field(name, pattern) return dictionary:match("['\"]" .. name .. "['\"]%s*:%s*" .. pattern) end
  if field("descr", "%[") then
    errors.raise(
      "ValueError",
      "%s holds records with named fields; save each field as an array of its own",
      label
    )
  end
  local order, kind, digits = field("descr", "['\"]([<>|=]?)(%a)(%d*)['\"[]")
  local fortran, shape = field("fortran_order", "(%a+)"), parse_shape(field("shape", "%(([^)]*)%)"))
  if not (kind and shape and (fortran == "True" or fortran == "False")) then
    damaged(label, "damaged: its header does not give a type, an order and a shape")
  end
  ---@cast shape -nil
  if not (NUMBER_TYPES[kind .. digits] or (kind:find("[SU]") and digits ~= "" and #digits < 10)) then
    errors.raise(
      "ValueError",
      "%s holds %s",
      label,
      REFUSALS[kind] or ("the unknown type " .. kind .. digits)
    )
  end
  if #shape > tensor_shape.MOST_AXES then
    errors.raise(
      "ValueError",
      "%s has %d axes, but an Array at most %d",
      label,
      #shape,
      tensor_shape.MOST_AXES
    )
  end

  return {
    kind = kind,
    size = tonumber(digits) * (kind == "U" and 4 or 1),
    is_big_endian = order == ">",
    is_fortran = fortran == "True",
    shape = shape,
    count = tensor_shape.count(shape),
    offset = offset,
  }
end

---The header, which must fit the size of the file.
---@param contents string
---@param size integer
---@param label string
---@return cg.npy.Header
function M.read(contents, size, label)
  local header = read_header(contents, size, label)
  local needed, present = header.count * header.size, size - header.offset
  if needed ~= present then
    local state = needed > present and "truncated" or "damaged, or holds several arrays"
    damaged(
      label,
      "%s: the shape %s needs %.0f bytes, but there are %d",
      state,
      text.tuple(header.shape),
      needed,
      present
    )
  end
  return header
end

---@param code string
---@param shape integer[]
---@return string
function M.format(code, shape)
  local header = ("{'descr': '%s', 'fortran_order': False, 'shape': %s, }"):format(code, text.tuple(shape))
  header = header .. (" "):rep(-(#MAGIC + 4 + #header + 1) % ALIGNMENT) .. "\n"
  return MAGIC .. string.char(1, 0, #header % 256, math.floor(#header / 256)) .. header
end

return M
