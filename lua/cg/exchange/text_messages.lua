-- cg.text_format: GraphDefs and the like as text, under the names of Python's protobuf package.
local native = require("cg.native")
local parse_text = require("cg.core.proto.parse_text")
local text_file = require("cg.core.text_file")

require("cg.core.proto.messages")

local M = {}

---Adds the fields of a text to a message, and returns the message.
---@param text string
---@param message cg.Message
---@return cg.Message
function M.Merge(text, message)
  local name = assert(message.__name)
  local fields = parse_text(name, (text_file.from_contents(text, "the text", "a " .. name)))
  return message:_set(native.decode(name, message:SerializeToString() .. native.encode(name, fields)))
end
M.Parse = M.Merge

---A message in the text format, as `tostring` gives it.
---@param message cg.Message
---@return string
function M.MessageToString(message) return tostring(message) end

return M
