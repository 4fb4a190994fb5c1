-- From strings to numbers.
local api = require("cg.core.api")
local build = require("cg.core.build")
local derivative = require("cg.ops.derivative")
local errors = require("cg.core.errors")

local M = {}

---Reads the bytes of each string as numbers, which become a new last axis. The strings must be equally long.
---
---    print(cg.Session():run(cg.decode_raw("\1\0\2\1", cg.int16))) --> [  1 258]
---@param input_bytes? cg.TensorLike
---@param out_type cg.DType
---@param little_endian? boolean True if left out.
---@param name? string
---@param bytes? cg.TensorLike The older name of `input_bytes`.
---@return cg.Tensor
function M.decode_raw(input_bytes, out_type, little_endian, name, bytes)
  input_bytes = api.either("input_bytes", input_bytes, "bytes", bytes)
  if input_bytes == nil then errors.raise("TypeError", "decode_raw needs 'input_bytes', but got nil") end
  return build.op("DecodeRaw", { input_bytes }, { out_type = out_type, little_endian = little_endian }, name)
end

---Reads each string as the text of a number.
---@param string_tensor cg.TensorLike
---@param out_type? cg.DType float32 if left out; or float64, int32 or int64.
---@param name? string
---@return cg.Tensor
function M.string_to_number(string_tensor, out_type, name)
  return build.op("StringToNumber", { string_tensor }, { out_type = out_type }, name)
end

derivative.none("it parses strings", "DecodeRaw", "StringToNumber")

return M
