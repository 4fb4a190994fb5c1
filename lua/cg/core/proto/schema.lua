-- The fields of the messages in src/formats/proto. src/bind/message.h gives the form of a message's table.
local native = require("cg.native")

local M = {}

---@class cg.Field
---@field name string
---@field kind "message"|"map"|"string"|"bytes"|"bool"|"enum"|"float"|"double"|"integer"
---@field is_repeated boolean
---@field is_oneof boolean
---@field schema cg.Schema Of a message, or of a map's entries.
---@field values table<string, integer> Of an enum.
---@field names table<integer, string> The inverse of `values`.

---The fields of a message, in the order of their numbers. One without fields stands for any contents.
---@class cg.Schema
---@field name string
---@field by_name table<string, cg.Field>
---@field [integer] cg.Field

---@param schema cg.Schema
---@return cg.Schema
local function indexed(schema)
  schema.by_name = {}
  for _, field in ipairs(schema) do
    schema.by_name[field.name], field.names = field, {}
    for name, number in pairs(field.values or {}) do
      field.names[number] = name
    end
    if field.schema then indexed(field.schema) end
  end
  return schema
end

---@type table<string, cg.Schema>
local schemas = {}

---@param message_name string
---@return cg.Schema
function M.of(message_name)
  schemas[message_name] = schemas[message_name] or indexed(native.message_schema(message_name))
  return schemas[message_name]
end

---A checked copy of a message, in which each list and scalar that was left out has its default.
---@param message_name string
---@param fields table
---@return table
function M.complete(message_name, fields)
  return native.decode(message_name, native.encode(message_name, fields))
end

return M
