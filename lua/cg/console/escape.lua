-- Makes text safe for a terminal, where control characters and bytes that are no UTF-8 become Lua's escapes, or for a
-- spreadsheet.
local M = {}

local NAMED = { ["\n"] = "\\n", ["\t"] = "\\t", ["\r"] = "\\r" }

---@param bytes string
---@return string
local function in_hex(bytes)
  return (bytes:gsub(".", function(byte) return NAMED[byte] or ("\\x%02X"):format(byte:byte()) end))
end

---The well-formed characters beyond ASCII, less the controls from U+0080 to U+009F.
local CHARACTERS = {
  "^\194[\160-\191]",
  "^[\195-\223].",
  "^\224[\160-\191].",
  "^\237[\128-\159].",
  "^[\225-\236\238\239]..",
  "^\240[\144-\191]..",
  "^[\241-\243]...",
  "^\244[\128-\143]..",
}

---@param bytes string One that is no ASCII, and the continuation bytes after it.
---@return string
local function checked(bytes)
  for _, pattern in ipairs(CHARACTERS) do
    local character = bytes:match(pattern)
    if character then return character .. in_hex(bytes:sub(#character + 1)) end
  end
  return in_hex(bytes)
end

---Line breaks and tabs stay.
---@param text string
---@return string
function M.text(text)
  return (text:gsub("[%z\1-\8\11-\31\127]", in_hex):gsub("[\128-\255][\128-\191]*", checked))
end

---A literal of Lua's, on one line.
---@param text string
---@return string
function M.quoted(text) return '"' .. M.text((text:gsub('[\\"]', "\\%0"):gsub("[\n\t]", NAMED))) .. '"' end

---A field of a CSV file. A spreadsheet takes some text for a formula, unless an apostrophe comes first.
---@param text string
---@return string
function M.cell(text)
  local guarded = text:find("^[%s]*[=+@-]") or text:find("^[\t\r\n]")
  text = guarded and "'" .. text or text
  return text:find('[,;"\t\r\n]') and '"' .. text:gsub('"', '""') .. '"' or text
end

return M
