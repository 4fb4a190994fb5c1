-- Attributes and shapes in the short forms that a node's card shows.
local dtypes = require("cg.core.dtypes")
local native = require("cg.native")
local schemas = require("cg.core.proto.schema")
local text = require("cg.core.text")

local M = {}

local MOST_ITEMS, MOST_BYTES = 8, 200

local TYPE_NAMES = schemas.of("TensorProto").by_name.dtype.names

---Cuts a long text between two characters.
---@param whole string
---@return string
function M.shorten(whole)
  if #whole <= MOST_BYTES then return whole end
  return whole:sub(1, MOST_BYTES + 1):gsub("[^\128-\191]?[\128-\191]?[\128-\191]?[\128-\191]?$", "") .. "…"
end

---@param items any[]
---@param describe fun(item: any): string
---@param count? number How many there are, if `items` has only the first.
---@return string
function M.list(items, describe, count)
  local words = {}
  for k = 1, math.min(#items, MOST_ITEMS) do
    words[k] = describe(items[k])
  end
  count = count or #items
  if count > #words then table.insert(words, ("… %.0f in all"):format(count)) end
  return "[" .. table.concat(words, ", ") .. "]"
end

---@param proto? table A TensorShapeProto.
---@return cg.ShownShape
function M.shape(proto)
  if not proto or proto.unknown_rank then return false end
  local dims = {}
  for axis, dim in ipairs(proto.dim) do
    dims[axis] = math.max(tonumber(dim.size) or -1, -1)
  end
  return dims
end

---@param proto table
---@return string
local function shape_text(proto)
  local dims = M.shape(proto)
  if not dims then return "unknown" end
  return M.list(dims, function(size) return size < 0 and "?" or ("%.0f"):format(size) end)
end

---@param number integer
---@return string
local function type_text(number)
  local dtype = dtypes._by_number[number]
  return dtype and dtype.name or TYPE_NAMES[number] and TYPE_NAMES[number]:sub(4):lower() or "type " .. number
end

---@param value number|string|boolean A string is bytes.
---@return string
local function element_text(value)
  if type(value) == "number" then
    return (value % 1 == 0 and math.abs(value) < 1e19 and "%.0f" or "%.7g"):format(value)
  end
  if type(value) ~= "string" then return tostring(value) end
  local start = M.shorten(value)
  if start:find("[%z\1-\8\14-\31]") or not native.is_utf8(start) then return ("<%d bytes>"):format(#value) end
  return '"' .. start .. '"'
end

---The first elements of a TensorProto; nil if we cannot read them.
---@param tensor table
---@param count integer
---@return any[]?
local function first_elements(tensor, count)
  local dtype = dtypes._by_number[tensor.dtype]
  if not dtype then return nil end
  local head = {
    dtype = tensor.dtype,
    tensor_shape = { dim = { { size = count } } },
    tensor_content = tensor.tensor_content:sub(1, count * dtype.size),
  }
  for _, field in ipairs({ "float_val", "double_val", "int_val", "string_val", "int64_val", "bool_val" }) do
    if tensor[field][1] ~= nil then
      head[field] = { unpack(tensor[field], 1, math.min(count, #tensor[field])) }
    end
  end
  local is_read, array = pcall(native.array_from_proto, head)
  return is_read and native.array_to_table(array) or nil
end

---@param tensor table
---@return string
local function tensor_text(tensor)
  local shape, count = tensor.tensor_shape or { dim = {} }, 1
  for _, size in ipairs(M.shape(shape) or {}) do
    count = count * math.max(size, 0)
  end
  local elements, is_scalar =
    first_elements(tensor, count < MOST_ITEMS and count or MOST_ITEMS), not shape.dim[1]
  local kind = type_text(tensor.dtype) .. (is_scalar and "" or " " .. shape_text(shape))
  if not elements then return kind end
  return kind .. ": " .. (is_scalar and element_text(elements[1]) or M.list(elements, element_text, count))
end

---By the field of an AttrValue, or of its list.
---@type table<string, fun(value: any): string>
local DESCRIBERS = {
  s = element_text,
  i = function(value) return type(value) == "string" and value or element_text(value) end,
  f = element_text,
  b = tostring,
  type = type_text,
  shape = shape_text,
  tensor = tensor_text,
  placeholder = function(name) return "$" .. M.shorten(name) end,
  func = function(func) return M.shorten(func.name) end,
}
local FIELDS = text.sorted_keys(DESCRIBERS)

---@param value table An AttrValue.
---@return string
function M.attribute(value)
  local list = value.list
  for _, field in ipairs(FIELDS) do
    if value[field] ~= nil then return DESCRIBERS[field](value[field]) end
    if list and list[field] and list[field][1] ~= nil then return M.list(list[field], DESCRIBERS[field]) end
  end
  return list and "[]" or ""
end

return M
