-- Writes a message in the text format of protocol buffers, as TensorFlow does.
local dtypes = require("cg.core.dtypes")
local native = require("cg.native")
local schemas = require("cg.core.proto.schema")

local ESCAPES =
  { ["\n"] = "\\n", ["\r"] = "\\r", ["\t"] = "\\t", ['"'] = '\\"', ["'"] = "\\'", ["\\"] = "\\\\" }
for byte = 0, 255 do
  ESCAPES[string.char(byte)] = ESCAPES[string.char(byte)] or ("\\%03o"):format(byte)
end

---@param value number
---@return number
local function to_single(value)
  return native.array_to_table(native.array(value, dtypes.float32.as_datatype_enum))
end

---The fewest digits that give the number back.
---@param value number
---@param is_single boolean
---@return string
local function real(value, is_single)
  local text
  for digits = is_single and 6 or 15, is_single and 9 or 17 do
    text = ("%." .. digits .. "g"):format(value)
    local read = tonumber(text) or 0
    if (is_single and to_single(read) or read) == value then break end
  end
  return text:find("^%-?%d+$") and text .. ".0" or text
end

---@param field cg.Field
---@param value any
---@return string
local function scalar(field, value)
  local kind = field.kind
  if kind == "string" or kind == "bytes" then
    return '"' .. value:gsub("[%z\1-\31\"'\\\127-\255]", ESCAPES) .. '"'
  end
  if kind == "float" or kind == "double" then return real(value, kind == "float") end
  return field.names[value] or type(value) == "number" and ("%d"):format(value) or tostring(value)
end

---@param map table
---@return table[]
local function entries_of(map)
  local entries = {}
  for key, value in pairs(map) do
    table.insert(entries, { key = key, value = value })
  end
  table.sort(entries, function(a, b) return a.key < b.key end)
  return entries
end

---@param lines string[]
---@param schema cg.Schema
---@param message table
---@param indent string
---@param keeps_defaults? boolean
local function add_fields(lines, schema, message, indent, keeps_defaults)
  for _, field in ipairs(schema) do
    local value = message[field.name] ---@type any
    if not (field.is_oneof or keeps_defaults) and (value == 0 or value == "" or value == false) then
      value = nil
    end
    local items = field.kind == "map" and entries_of(value) or field.is_repeated and value or { value }
    for k = 1, #items do
      local item = items[k]
      if field.schema then
        lines[#lines + 1] = indent .. field.name .. " {\n"
        add_fields(lines, field.schema, item, indent .. "  ", field.kind == "map")
        lines[#lines + 1] = indent .. "}\n"
      else
        lines[#lines + 1] = indent .. field.name .. ": " .. scalar(field, item) .. "\n"
      end
    end
  end
end

---Fields that our schemas lack are left out.
---@param message_name string
---@param message table
---@return string
return function(message_name, message)
  local lines = {}
  add_fields(lines, schemas.of(message_name), schemas.complete(message_name, message), "")
  return table.concat(lines)
end
