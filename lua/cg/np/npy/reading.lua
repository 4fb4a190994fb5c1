-- From an .npy file to an Array.
local NUMBER_TYPES = require("cg.np.npy.number_types")
local array = require("cg.core.array")
local bytes = require("cg.core.file_bytes")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local headers = require("cg.np.npy.header")
local kernels = require("cg.np.kernels")
local native = require("cg.native")
local shapes = require("cg.np.shapes")

local M = {}

---Strings of width 0 take no room in a file, so its size does not bound their number.
local MOST_EMPTY_STRINGS = 2 ^ 20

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
    if not is_valid then
      errors.raise("DataLossError", "%s is damaged: string %d is not Unicode", label, k)
    end
    strings[k] = without_padding(value)
  end
  return array.new(strings, dtypes.string)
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
  local header = headers.read(contents, #contents, label)
  return shaped((header.kind:find("[SU]") and read_strings or read_numbers)(contents, header, label), header)
end

---Little-endian numbers go straight into the Array, and so may be larger than a Lua string.
---@param source any
---@param header cg.npy.Header
---@param label string
---@param to_string fun(source: any): string
---@param to_array fun(source: any, offset: integer, type_number: integer, count: integer): cg.Array
---@return cg.Array
local function read_from(source, header, label, to_string, to_array)
  if header.kind:find("[SU]") or header.is_big_endian then return M.decode(to_string(source), label) end
  local dtype, finish = unpack(NUMBER_TYPES[header.kind .. header.size])
  local raw = to_array(source, header.offset, assert(dtype).as_datatype_enum, header.count)
  return shaped(finish and finish(raw, label) or raw, header)
end

---@param path string Of a regular file.
---@param head string Its first HEAD_SIZE bytes.
---@param size integer
---@return cg.Array
function M.read(path, head, size)
  local label = "'" .. path .. "'"
  return read_from(path, headers.read(head, size, label), label, bytes.read, native.array_from_file)
end

---@param member cg.Array The bytes of a member of an archive. The result may share them.
---@param label string
---@return cg.Array
function M.decode_member(member, label)
  local header = headers.read(native.array_bytes(member, headers.HEAD_SIZE), member.size, label)
  local function to_string()
    return errors.at(label, function() return native.array_bytes(member) end)
  end
  return read_from(member, header, label, to_string, native.array_from_bytes)
end

return M
