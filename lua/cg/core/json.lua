-- Reading JSON files, and writing JSON.
local None = require("cg.core.none")
local errors = require("cg.core.errors")
local native = require("cg.native")
local text = require("cg.core.text")
local text_file = require("cg.core.text_file")

local M = {}

-- What the parser stumbles on, when people write JSON as they would write a program.
local ADVICE = {
  { "near '[%]}]'$", "a comma may not follow the last element" },
  { "near '[/#]'$", "JSON has no comments" },
  { "near '''$", "JSON has only double quotes" },
  { "near '\226\128[\156\157]'$", "JSON has only straight quotes" },
  { "near '[TFN]%a+'$", "JSON has true, false and null, in lower case" },
  { "^'[%]}]' expected near '[\"{%d]", "a comma may be missing" },
  { "^string or '}' expected near '%a", "a key needs double quotes" },
}

---The list or map in a file, with cg.None for null.
---@param path string
---@return table
function M.read(path)
  local contents = text_file.read(path, "JSON")
  if not contents:find("%S") then errors.raise("ValueError", "'%s' is empty", path) end
  local value, problem, line, column = native.parse_json(contents, None)
  if value then return value end
  for _, advice in ipairs(ADVICE) do
    if problem:find(advice[1]) then problem = problem .. "; " .. advice[2] end
  end
  error(
    errors.new(
      "ValueError",
      ("'%s', line %d, column %d: this is not valid JSON: %s"):format(path, line, column, problem)
    ),
    0
  )
end

local Verbatim = {}

---Stands for JSON that is encoded already.
---@param encoded string
---@return table
function M.verbatim(encoded) return setmetatable({ encoded }, Verbatim) end

M.NULL = M.verbatim("null")

---@param number number
---@param format string
---@return string
local function encode_number(number, format)
  if number - number == 0 then return format:format(number) end
  return number ~= number and '"NaN"' or number > 0 and '"Infinity"' or '"-Infinity"'
end

---Stands for a list of numbers with fewer digits.
---@param numbers number[]
---@param digits integer
---@return table
function M.rounded(numbers, digits)
  local parts, format = {}, ("%%.%dg"):format(digits)
  for k, number in ipairs(numbers) do
    parts[k] = encode_number(number, format)
  end
  return M.verbatim("[" .. table.concat(parts, ",") .. "]")
end

---@param byte string
---@return string
local function escaped(byte) return ("\\u%04x"):format(byte:byte()) end

---@param bytes string One that is no ASCII, and the continuation bytes after it.
---@return string?
local function repaired(bytes)
  return not native.is_utf8(bytes)
      and bytes:gsub(".", function(byte) return ("\\\\x%02X"):format(byte:byte()) end)
    or nil
end

---@param value string
---@return string
local function encode_string(value)
  value = value:gsub('[%z\1-\31"\\<]', escaped)
  return '"' .. (native.is_utf8(value) and value or value:gsub("[\128-\255][\128-\191]*", repaired)) .. '"'
end

---@param out string[] Gets the pieces. Under string keys it remembers encoded strings, since graphs repeat them.
---@param size integer How many it has.
---@param value any
---@return integer size
local function append(out, size, value)
  local kind = type(value)
  if kind == "string" then
    out[value] = out[value] or encode_string(value)
    out[size + 1] = out[value]
  elseif kind == "number" then
    local is_brief = value % 1 ~= 0 and tonumber(("%.15g"):format(value)) == value
    out[size + 1] = encode_number(value, is_brief and "%.15g" or "%.17g")
  elseif kind ~= "table" then
    out[size + 1] = value == true and "true" or "false"
  elseif getmetatable(value) == Verbatim then
    out[size + 1] = value[1]
  elseif next(value) == nil then
    out[size + 1] = "[]"
  elseif value[1] ~= nil then
    for k, item in ipairs(value) do
      out[size + 1] = k == 1 and "[" or ","
      if type(item) == "number" then -- in long lists, speed is worth more than brevity
        size, out[size + 2] = size + 2, encode_number(item, "%.17g")
      else
        size = append(out, size + 1, item)
      end
    end
    out[size + 1] = "]"
  else
    for k, key in ipairs(text.sorted_keys(value)) do
      out[size + 1] = k == 1 and "{" or ","
      size = append(out, size + 1, key)
      out[size + 1] = ":"
      size = append(out, size + 1, value[key])
    end
    out[size + 1] = "}"
  end
  return size + 1
end

---A table is a map if it has string keys, and else a list. A number that is not finite becomes the string "NaN",
---"Infinity" or "-Infinity", and a byte that is no UTF-8 the text \xFF. The result has no "<", so it may stand in a page.
---@param value table|string|number|boolean
---@return string
function M.encode(value)
  local out = {}
  return table.concat(out, "", 1, append(out, 0, value))
end

return M
