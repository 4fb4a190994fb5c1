-- The vectors of a state as one string, for their way to another rank. No file holds this form.
local array = require("cg.core.array")
local buffer = require("string.buffer")
local dtypes = require("cg.core.dtypes")
local native = require("cg.native")

local M = {}

---@param vectors table<string, cg.Array>
---@return string
function M.pack(vectors)
  local plain = {}
  for key, vector in pairs(vectors) do
    local dtype = vector.dtype
    local has_bytes = dtype ~= dtypes.string and dtype ~= dtypes.bool
    local contents = has_bytes and native.array_bytes(vector) or native.array_to_table(vector)
    plain[key] = { dtype.as_datatype_enum, vector.size, contents }
  end
  return buffer.encode(plain)
end

---@param bytes string
---@return table<string, cg.Array>
function M.unpack(bytes)
  local vectors = {}
  for key, plain in
    pairs(buffer.decode(bytes) --[[@as table]])
  do
    local number, count, contents = unpack(plain)
    vectors[key] = type(contents) == "string" and native.array_from_bytes(contents, 0, number, count)
      or array.new(contents, dtypes._by_number[number])
  end
  return vectors
end

return M
