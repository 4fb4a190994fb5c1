-- A value as one string, for its way to another rank. No file holds this form.
local array = require("cg.core.array")
local buffer = require("string.buffer")
local dtypes = require("cg.core.dtypes")
local kernels = require("cg.np.kernels")
local native = require("cg.native")

local M = {}

---@param value any
---@return any plain With a table for each Array, and `{ items = ... }` for each table.
local function to_plain(value)
  if array.is(value) then
    local dtype = value.dtype
    local has_bytes = dtype ~= dtypes.string and dtype ~= dtypes.bool
    return {
      type_number = dtype.as_datatype_enum,
      shape = { unpack(value.shape) },
      count = value.size,
      contents = has_bytes and native.array_bytes(value) or native.array_to_table(kernels.flat(value)),
    }
  end
  if type(value) ~= "table" then return value end
  local items = {}
  for key, item in pairs(value) do
    items[key] = to_plain(item)
  end
  return { items = items }
end

---@param plain any
---@return any
local function from_plain(plain)
  if type(plain) ~= "table" then return plain end
  if plain.items then
    for key, item in pairs(plain.items) do
      plain.items[key] = from_plain(item)
    end
    return plain.items
  end
  local flat = type(plain.contents) == "string"
      and native.array_from_bytes(plain.contents, 0, plain.type_number, plain.count)
    or array.new(plain.contents, dtypes._by_number[plain.type_number])
  return kernels.view(flat, plain.shape)
end

---@param value any Lua's plain values and Arrays, in any nesting.
---@return string
function M.pack(value) return buffer.encode(to_plain(value)) end

---@param bytes string
---@return any
function M.unpack(bytes) return from_plain(buffer.decode(bytes)) end

return M
