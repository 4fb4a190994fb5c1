-- The .npy format: a Python dictionary that describes one array, and then its elements.
local array = require("cg.core.array")
local bytes = require("cg.core.file_bytes")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local kernels = require("cg.np.kernels")
local logic = require("cg.np.logic")
local native = require("cg.native")
local shapes = require("cg.np.shapes")
local statistics = require("cg.np.statistics")
local tensor_shape = require("cg.core.tensor_shape")
local text = require("cg.core.text")

local M = {}

M.MAGIC = "\147NUMPY"
local ALIGNMENT, LONGEST_HEADER = 64, 65535
M.HEAD_SIZE = 12 + LONGEST_HEADER

---Strings of width 0 take no room in a file, so its size does not bound their number.
local MOST_EMPTY_STRINGS = 2 ^ 20

local CODES = {
  float32 = "<f4",
  float64 = "<f8",
  int16 = "<i2",
  int32 = "<i4",
  int64 = "<i8",
  uint8 = "|u1",
  bool = "|b1",
}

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

---@param halves cg.Array The bits of float16 numbers, as integers that are not negative.
---@return cg.Array
local function from_halves(halves)
  local values = {}
  for bits = 0, 0x7FFF do
    local exponent, fraction = math.floor(bits / 1024), bits % 1024
    local size = exponent == 0 and fraction * 2 ^ -24
      or exponent < 31 and (1024 + fraction) * 2 ^ (exponent - 25)
      or (fraction == 0 and math.huge or 0 / 0)
    values[bits + 1], values[bits + 0x8001] = size, -size
  end
  return kernels.gather(array.new(values, dtypes.float32), halves, 0)
end

---@param signed cg.Array Unsigned numbers that were read as signed ones.
---@param dtype cg.DType A wider type.
---@return cg.Array
local function unsigned(signed, dtype) return kernels.cast(signed, dtype) % 2 ^ (8 * signed.dtype.size) end

---For each of NumPy's types, the type that its bytes are read as, and what then gives its values.
---@type table<string, { [1]: cg.DType, [2]?: fun(raw: cg.Array, label: string): cg.Array }>
local NUMBER_TYPES = {
  f4 = { dtypes.float32 },
  f8 = { dtypes.float64 },
  i2 = { dtypes.int16 },
  i4 = { dtypes.int32 },
  i8 = { dtypes.int64 },
  u1 = { dtypes.uint8 },
  b1 = { dtypes.uint8, kernels.booleans },
  i1 = { dtypes.uint8, function(raw) return (kernels.cast(raw, dtypes.int16) + 128) % 256 - 128 end },
  u2 = { dtypes.int16, function(raw) return unsigned(raw, dtypes.int32) end },
  u4 = { dtypes.int32, function(raw) return unsigned(raw, dtypes.int64) end },
  f2 = { dtypes.int16, function(raw) return from_halves(unsigned(raw, dtypes.int32)) end },
  u8 = {
    dtypes.int64,
    function(raw, label)
      if statistics.any(logic.less(raw, 0)) then
        errors.raise("ValueError", "%s holds a uint64 of 2^63 or more, which no type here can hold", label)
      end
      return raw
    end,
  },
}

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
  if contents:sub(1, #M.MAGIC) ~= M.MAGIC then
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

---@param contents string
---@param header cg.npy.Header
---@param label string
---@return cg.Array
local function read_numbers(contents, header, label)
  local dtype, finish = unpack(NUMBER_TYPES[header.kind .. header.size])
  local offset = header.offset
  if header.is_big_endian then
    local octets =
      native.array_from_bytes(contents, offset, dtypes.uint8.as_datatype_enum, #contents - offset)
    local swapped = shapes.flip(kernels.view(octets, { header.count, header.size }), 1)
    contents, offset = native.array_bytes(swapped), 0
  end
  local raw = native.array_from_bytes(contents, offset, assert(dtype).as_datatype_enum, header.count)
  return finish and finish(raw, label) or raw
end

---@param padded string
---@return string
local function without_padding(padded) return padded:match("^.*%Z") or "" end

---@param contents string
---@param header cg.npy.Header
---@param label string
---@return cg.Array
local function read_strings(contents, header, label)
  if header.size == 0 and header.count > MOST_EMPTY_STRINGS then
    errors.raise(
      "ResourceExhaustedError",
      "%s claims more than %d strings of width 0",
      label,
      MOST_EMPTY_STRINGS
    )
  end
  if header.size == 0 then return shapes.broadcast_to("", header.count) end
  local strings, encoding = {}, header.is_big_endian and "UTF-32BE" or "UTF-32LE"
  for k = 1, header.count do
    local value, is_valid =
      contents:sub(header.offset + (k - 1) * header.size + 1, header.offset + k * header.size), true
    if header.kind == "U" then
      value, is_valid = native.convert_text(value, encoding, "UTF-8")
    end
    if not is_valid then damaged(label, "damaged: string %d is not Unicode", k) end
    strings[k] = without_padding(value)
  end
  return array.new(strings, dtypes.string)
end

---@param contents string
---@param size integer
---@param label string
---@return cg.npy.Header
local function fitting_header(contents, size, label)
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

---@param flat cg.Array
---@param header cg.npy.Header
---@return cg.Array
local function shaped(flat, header)
  if not header.is_fortran then return kernels.view(flat, header.shape) end
  return shapes.transpose(kernels.view(flat, shapes.flip(kernels.integers(header.shape))))
end

---@param contents string
---@param label string Names the file in messages.
---@return cg.Array
function M.decode(contents, label)
  local header = fitting_header(contents, #contents, label)
  return shaped((header.kind:find("[SU]") and read_strings or read_numbers)(contents, header, label), header)
end

---Reads a regular file. Little-endian numbers go straight into the Array, and so may be larger than a Lua string.
---@param path string
---@param head string Its first HEAD_SIZE bytes.
---@param size integer
---@return cg.Array
function M.read(path, head, size)
  local label = "'" .. path .. "'"
  local header = fitting_header(head, size, label)
  if header.kind:find("[SU]") or header.is_big_endian then return M.decode(bytes.read(path), label) end
  local dtype, finish = unpack(NUMBER_TYPES[header.kind .. header.size])
  local raw = native.array_from_file(path, header.offset, assert(dtype).as_datatype_enum, header.count)
  return shaped(finish and finish(raw, label) or raw, header)
end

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

---@param code string
---@param shape integer[]
---@return string
local function header_for(code, shape)
  local header = ("{'descr': '%s', 'fortran_order': False, 'shape': %s, }"):format(code, text.tuple(shape))
  header = header .. (" "):rep(-(#M.MAGIC + 4 + #header + 1) % ALIGNMENT) .. "\n"
  return M.MAGIC .. string.char(1, 0, #header % 256, math.floor(#header / 256)) .. header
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
  return header_for(code, a.shape) .. elements
end

---@param path string
---@param a cg.Array
function M.write(path, a)
  local code = CODES[a.dtype.name]
  native.replace_file(path, code and header_for(code, a.shape) or M.encode(a), code and a)
end

return M
