-- Reads a message in the text format of protocol buffers. No schema holds its own kind, so the depth of
-- recursion is fixed.
local Scanner = require("cg.core.proto.scanner")
local errors = require("cg.core.errors")
local schemas = require("cg.core.proto.schema")
local text = require("cg.core.text")

local MOST_MESSAGES, DEEPEST = 4e6, 100

local BOOLS = { ["true"] = true, True = true, t = true, ["1"] = true }
for _, word in ipairs({ "false", "False", "f", "0" }) do
  BOOLS[word] = false
end

---@class cg.Scanner
---@field messages? integer How many have been read.

---@param word string
---@return integer|string|nil value A string of digits if a Lua number cannot hold it.
local function integer(word)
  local sign, digits = word:match("^(%-?)(%w+)$")
  if not digits then return nil end
  if digits:find("^[1-9]%d*$") and tonumber(digits) >= 2 ^ 53 then return word end
  local value = digits:find("^0[0-7]+$") and tonumber(digits, 8)
    or (digits:find("^%d+$") or digits:find("^0[xX]%x+$")) and tonumber(digits)
  return value and (sign == "-" and 0 - value or value) or nil
end

---@param field cg.Field
---@param word string
---@return any
local function value_of(field, word)
  if field.kind == "bool" then return BOOLS[word] end
  if field.kind == "enum" then return field.values[word] or integer(word) end
  if field.kind == "integer" then return integer(word) end
  return tonumber(word) or tonumber((word:gsub("[fF]$", "")))
end

local WANTED = { bool = "true or false", enum = "a name", integer = "a whole number" }

---@param scanner cg.Scanner
---@param field cg.Field
---@return any
local function scalar(scanner, field)
  if field.kind == "string" or field.kind == "bytes" then return scanner:string() end
  local start, wanted = scanner.at, WANTED[field.kind] or "a number"
  local word = scanner:word(wanted)
  local value = value_of(field, word)
  if value == nil then
    local advice = field.values and text.suggestion(word, text.sorted_keys(field.values))
    scanner:fail_at(
      start,
      "'%s' cannot be %s%s",
      field.name,
      word:sub(1, 40),
      advice or ("; it is " .. wanted)
    )
  end
  return value
end

---Passes over the rest of a message whose contents mean nothing to us.
---@param scanner cg.Scanner
local function skip_message(scanner)
  local depth = 1
  while depth > 0 do
    if scanner:accept("{") or scanner:accept("<") then
      depth = depth + 1
      if depth > DEEPEST then
        scanner:fail_at(scanner.at, "messages are nested more than %d deep", DEEPEST)
      end
    elseif scanner:accept("}") or scanner:accept(">") then
      depth = depth - 1
    elseif scanner:is_at_string() then
      scanner:string()
    elseif not scanner:accept(scanner.source:match("^[%[%]:,;/]", scanner.at) or ":") then
      scanner:word("'}'")
    end
  end
end

local read_fields

---@param scanner cg.Scanner
---@param schema cg.Schema
---@return table
local function submessage(scanner, schema)
  local closer = scanner:accept("{") and "}" or scanner:accept("<") and ">" or nil
  if not closer then scanner:fail_for_lack_of("'{'") end
  scanner.messages = (scanner.messages or 0) + 1
  if scanner.messages > MOST_MESSAGES then
    local message = "%s is too large: it has more than %d million parts"
    errors.raise("ResourceExhaustedError", message, scanner.origin, MOST_MESSAGES / 1e6)
  end
  if schema[1] then return read_fields(scanner, schema, closer) end
  skip_message(scanner)
  return {}
end

---@param scanner cg.Scanner
---@param field cg.Field
---@param message table
local function read_value(scanner, field, message)
  local value = field.schema and submessage(scanner, field.schema) or scalar(scanner, field)
  if not field.is_repeated then
    message[field.name] = value
    return
  end
  local items = message[field.name] or {}
  message[field.name] = items
  if field.kind == "map" then
    items[value.key or field.schema[1].kind == "string" and "" or 0] = value.value
  else
    items[#items + 1] = value
  end
end

---@param scanner cg.Scanner
---@param schema cg.Schema
---@param closer? string The symbol that ends the message; without one it ends with the text.
---@return table
function read_fields(scanner, schema, closer)
  local message, chosen = {}, nil
  while not (closer and scanner:accept(closer) or not closer and scanner:is_at_end()) do
    local start = scanner.at
    local name = scanner:word(closer and ("a field's name or '%s'"):format(closer) or "a field's name")
    local field = schema.by_name[name]
    if not field then
      local advice = text.suggestion(name, text.sorted_keys(schema.by_name))
      scanner:fail_at(start, "a %s has no field '%s'%s", schema.name, name:sub(1, 40), advice)
    end
    if field.is_oneof and (chosen or name) ~= name then
      scanner:fail_at(start, "a %s has either '%s' or '%s', not both", schema.name, chosen, name)
    end
    chosen = field.is_oneof and name or chosen
    if not scanner:accept(":") and not field.schema then scanner:fail_for_lack_of("':'") end
    if not (field.is_repeated and scanner:accept("[")) then
      read_value(scanner, field, message)
    elseif not scanner:accept("]") then
      repeat
        read_value(scanner, field, message)
      until not scanner:accept(",")
      if not scanner:accept("]") then scanner:fail_for_lack_of("']'") end
    end
    local _ = scanner:accept(",") or scanner:accept(";")
  end
  return message
end

---Of a field that is not repeated, the last value counts.
---@param message_name string
---@param source string
---@param path? string The file that the text is from.
---@return table
return function(message_name, source, path)
  local origin = path and "'" .. path .. "'" or "the text"
  local fields = read_fields(Scanner(source, origin), schemas.of(message_name))
  return errors.at(origin, function() return schemas.complete(message_name, fields) end)
end
