-- A text file, however it was saved, as UTF-8 with "\n" for each line end.
local bytes = require("cg.core.file_bytes")
local errors = require("cg.core.errors")
local native = require("cg.native")

local M = {}

local BYTE_ORDER_MARK = "\239\187\191"

-- Byte-order marks, and then how ASCII looks in UTF-16 that lacks one.
local SIGNS = {
  { "^" .. BYTE_ORDER_MARK, "UTF-8" },
  { "^\255\254%z%z", "UTF-32LE" },
  { "^%z%z\254\255", "UTF-32BE" },
  { "^\255\254", "UTF-16LE" },
  { "^\254\255", "UTF-16BE" },
  { "^%Z%z%Z%z", "UTF-16LE" },
  { "^%z%Z%z%Z", "UTF-16BE" },
}

-- Python's names that iconv spells otherwise.
local ALIASES = { ["latin-1"] = "latin1", ["utf-8-sig"] = "utf-8", ["mac-roman"] = "macintosh" }

---@param text string
---@return string
local function with_plain_line_ends(text)
  if not text:find("\r", 1, true) then return text end
  return (text:gsub("\r\n?", "\n"))
end

---@param path string
---@param before string The text up to the fault.
---@param problem string
local function fail_after(path, before, problem)
  before = with_plain_line_ends(before)
  local _, line_ends = before:gsub("\n", "")
  local _, characters = (before:match("^.*\n(.*)") or before):gsub("[^\128-\191]", "")
  errors.raise("ValueError", "'%s', line %d, character %d: %s", path, line_ends + 1, characters + 1, problem)
end

---@param contents string
---@param encoding string
---@return string text As far as it is valid.
---@return boolean is_complete
local function decode(contents, encoding)
  local name = encoding:lower():gsub("_", "-"):gsub("^(utf%-%d+)%-([lb]e)$", "%1%2")
  local text, is_complete
  if name:find("^[%w-]+$") then
    text, is_complete = native.convert_text(contents, ALIASES[name] or name, "UTF-8")
  end
  if not text then errors.raise("LookupError", "the encoding '%s' is unknown", encoding) end
  return text, is_complete
end

---Whether the contents of a file look like text, in any encoding.
---@param contents string
---@return boolean
function M.is_text(contents)
  for _, sign in ipairs(SIGNS) do
    if contents:find(sign[1]) then return true end
  end
  return not contents:sub(1, 4096):find("[%z\1-\8\14-\25\27-\31]")
end

---@param contents string
---@param path string
---@param what string What the file should be, for messages.
---@param encoding? string
---@param other_remedy? string For a file that cannot be decoded, besides saving it again.
---@return string text
---@return boolean is_assumed Whether the file is not Unicode, and was taken to be Western European.
function M.from_contents(contents, path, what, encoding, other_remedy)
  local kind = bytes.kind_of(contents)
  if kind then errors.raise("ValueError", "'%s' is not %s: it is %s", path, what, kind) end
  for _, sign in ipairs(SIGNS) do
    encoding = encoding or contents:find(sign[1]) and sign[2]
  end
  local text, is_complete = decode(contents, encoding or "UTF-8")
  -- Valid UTF-8 before the fault speaks for damage, not for another encoding.
  local is_assumed = not is_complete and not encoding and not text:find("[\128-\255]")
  if is_assumed then
    text, is_complete = decode(contents, "CP1252")
  end
  local zero = text:find("\0", 1, true)
  if zero then fail_after(path, text:sub(1, zero - 1), "there is a zero byte, so this is not plain text") end
  if not is_complete then
    fail_after(
      path,
      text,
      ("this is not %s; save the file as UTF-8%s"):format(encoding or "UTF-8", other_remedy or "")
    )
  end
  if text:sub(1, 3) == BYTE_ORDER_MARK then text = text:sub(4) end
  if text:byte(-1) == 26 then text = text:sub(1, -2) end -- the end mark of DOS
  return with_plain_line_ends(text), is_assumed
end

---Reads a file, and returns what `from_contents` makes of it.
---@param path string
---@param what string
---@param encoding? string
---@param other_remedy? string
---@return string text
---@return boolean is_assumed
function M.read(path, what, encoding, other_remedy)
  return M.from_contents(bytes.read(path), path, what, encoding, other_remedy)
end

return M
