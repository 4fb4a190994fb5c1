-- The line that failed, and what the names on it stood for.
local KEYWORDS = require("cg.console.keywords")
local array = require("cg.core.array")
local build = require("cg.core.build")

local M = {}

---A name with the fields that follow it, such as `cg.nn.relu` or `sess:run`.
---@class cg.Mention
---@field text string
---@field key string Its last word.
---@field value any
---@field owner? cg.Mention The same without its last word.
---@field is_method boolean A colon comes before its last word.
---@field is_known boolean False if it could not be looked up, as for a field of nil.
---@field is_global boolean
---@field after string The rest of the line.

---@class cg.Scene
---@field message string Without its place.
---@field code string The line, with strings emptied and no comment.
---@field mentions cg.Mention[] From left to right, each after its owner.
---@field visible cg.Visible
---@field place? string Its "file:line".

---@param line string
---@return string
function M.code_of(line)
  return (line:gsub("\\.", ""):gsub("([\"']).-%1", '""'):gsub("%[%[.-%]%]", '""'):gsub("%-%-.*", ""))
end

---@param owner any
---@param key string
---@return any value
---@return boolean is_known
function M.member(owner, key)
  local succeeded, value = pcall(function() return owner[key] end)
  if succeeded then return value, true end
  return nil, false
end

---@param mention cg.Mention
---@param visible cg.Visible
local function look_up(mention, visible)
  local named = visible.named[mention.key]
  if mention.owner then
    mention.value, mention.is_known = M.member(mention.owner.value, mention.key)
  elseif named then
    mention.value, mention.is_known = named.value, true
  else
    mention.is_global, mention.value, mention.is_known = true, M.member(visible.globals, mention.key)
  end
end

---Leaves out what is being defined: the target of `=`, and the names after `local`, `for` and `function`.
---@param code string
---@param visible cg.Visible
---@return cg.Mention[]
local function mentions_in(code, visible)
  code = code
    :gsub("%f[%w_]local%s+[%w_,%s]+", " ")
    :gsub("%f[%w_]for%s+[%w_,%s]-%sin%s", " ")
    :gsub("%f[%w_]function[%s%w_.:]*%b()", " ")
    :gsub("%.%.+", " .. ")
  local mentions, last, last_end = {}, nil, nil
  for from, key, to in code:gmatch("()%f[%w_]([%a_][%w_]*)()") do
    local mark, after = code:sub(from - 1, from - 1), code:sub(to)
    local is_member = mark == "." or mark == ":"
    local owner = is_member and last_end == from - 1 and last or nil
    if not KEYWORDS[key] and (owner or not is_member) and not after:find("^%s*=[^=]") then
      local text = owner and owner.text .. mark .. key or key
      last, last_end = { text = text, key = key, owner = owner, is_method = mark == ":", after = after }, to
      look_up(last, visible)
      table.insert(mentions, last)
    end
  end
  return mentions
end

---@param message string
---@param line? string
---@param visible? cg.Visible
---@return cg.Scene
function M.new(message, line, visible)
  local code = M.code_of(line or "")
  return {
    message = message,
    code = code,
    mentions = visible and mentions_in(code, visible) or {},
    visible = visible or { named = {}, unnamed = {}, globals = _G },
  }
end

---"Tensor" for whatever stands for one, "Array", or nil.
---@param value any
---@return string?
function M.kind_of(value)
  if array.is(value) then return "Array" end
  local succeeded, is_tensor = pcall(build.is_tensor, value)
  return succeeded and is_tensor and "Tensor" or nil
end

---Whether the line uses the value itself, rather than a part of it or its result.
---@param mention cg.Mention
---@return boolean
function M.is_whole(mention) return not mention.after:find("^[.:%[(]") end

---The first Tensor or Array that the line uses, and a name for it.
---@param scene cg.Scene
---@param key? string The name that Lua's message gives it.
---@return string? kind
---@return string name
function M.operand(scene, key)
  for _, mention in ipairs(scene.mentions) do
    local kind = (key and mention.key == key or not key and M.is_whole(mention)) and M.kind_of(mention.value)
    if kind then return kind, mention.text end
  end
  for _, value in ipairs(key and {} or scene.visible.unnamed) do
    if M.kind_of(value) then return M.kind_of(value), "value" end
  end
  return nil, "value"
end

return M
