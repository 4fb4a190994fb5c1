-- The messages of TensorBoard's projector_config.pbtxt. Each refuses an unknown field or a wrong value on the line
-- that sets it.
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local native = require("cg.native")
local text = require("cg.core.text")

local M = {}

-- A field is a name and a kind: "string", "sizes", the name of a message, or "embeddings".
local FIELDS = {
  ProjectorConfig = { { "model_checkpoint_path", "string" }, { "embeddings", "embeddings" } },
  EmbeddingInfo = {
    { "tensor_name", "string" },
    { "metadata_path", "string" },
    { "bookmarks_path", "string" },
    { "tensor_shape", "sizes" },
    { "sprite", "SpriteMetadata" },
    { "tensor_path", "string" },
  },
  SpriteMetadata = { { "image_path", "string" }, { "single_image_dim", "sizes" } },
}

---@class cg.ProjectorConfig
---@field embeddings cg.EmbeddingInfo[] `config.embeddings:add()` appends a new one and returns it.
---@field model_checkpoint_path string The newest checkpoint of the log folder if left empty.

---Paths are relative to the log folder.
---@class cg.EmbeddingInfo
---@field tensor_name string The name to show, and without `tensor_path` the variable to read from the checkpoint.
---@field tensor_path string A file from `write_vectors`.
---@field tensor_shape integer[] Needed only if that file holds raw float32 values.
---@field metadata_path string A file from `write_metadata`.
---@field bookmarks_path string
---@field sprite { image_path: string, single_image_dim: integer[] } One image with a grid of thumbnails, and their width and height.

---@param value any
---@return boolean
local function is_plain_table(value) return type(value) == "table" and not getmetatable(value) end

---Sets the fields of a message from a plain table.
---@param message any
---@param fields any
---@return any message
local function fill(message, fields)
  if not is_plain_table(fields) or fields[1] ~= nil then
    errors.raise("TypeError", "a table of named fields is needed, not %s", text.describe(fields))
  end
  for _, key in ipairs(text.sorted_keys(fields)) do
    message[key] = fields[key]
  end
  return message
end

local Sizes, Embeddings = class.new("Sizes"), class.new("Embeddings")

---@param self any
---@param name string
local function check_colon(self, name)
  if not class.is(self, "Sizes") and not class.is(self, "Embeddings") then
    errors.raise(
      "TypeError",
      "%s is a method of the list: call it with a colon, as in list:%s(...)",
      name,
      name
    )
  end
end

---@param size any
---@return integer
local function checked_size(size)
  if type(size) ~= "number" or size % 1 ~= 0 or size < 0 or size >= 2 ^ 32 then
    errors.raise("TypeError", "a size must be a whole number from 0 to 2^32 - 1, not %s", text.describe(size))
  end
  return size
end

---@param size integer
function Sizes:append(size)
  check_colon(self, "append")
  table.insert(self, checked_size(size))
end

---@param sizes integer[]
function Sizes:extend(sizes)
  check_colon(self, "extend")
  if not is_plain_table(sizes) and not class.is(sizes, "Sizes") then
    errors.raise("TypeError", "a list of sizes is needed, not %s", text.describe(sizes))
  end
  for k = 1, table.maxn(sizes) do
    self:append(sizes[k])
  end
end

---@type table<string, any>
local classes = {}

---@param fields? table<string, any>
---@return cg.EmbeddingInfo
function Embeddings:add(fields)
  check_colon(self, "add")
  local embedding = classes.EmbeddingInfo(fields)
  table.insert(self, embedding)
  return embedding
end

---The value that a field keeps when it is given this one; its empty value for nil.
---@param name string
---@param kind string
---@param value any
---@return any
local function field_value(name, kind, value)
  if kind == "string" then
    if value ~= nil and not (type(value) == "string" and native.is_utf8(value)) then
      errors.raise("TypeError", "'%s' must be a string of UTF-8, not %s", name, text.describe(value))
    end
    return value or ""
  end
  if classes[kind] then return class.is(value, kind) and value or classes[kind](value) end
  if kind == "embeddings" and value ~= nil then
    errors.raise("TypeError", "'embeddings' cannot be set; call config.embeddings:add() for each")
  end
  local list = setmetatable({}, kind == "sizes" and Sizes or Embeddings)
  if value ~= nil then list:extend(value) end
  return list
end

local ESCAPES = { ['"'] = '\\"', ["\\"] = "\\\\" }

---The protocol buffer's text format, without the fields that are empty.
---@param message any
---@param indent string
---@return string
local function to_text(message, indent)
  local lines = {}
  for _, field in ipairs(FIELDS[getmetatable(message).__name]) do
    local name, kind = field[1], field[2]
    for _, value in ipairs((kind == "string" or classes[kind]) and { message[name] } or message[name]) do
      local shown
      if kind == "sizes" then
        shown = (": %d"):format(checked_size(value))
      elseif kind == "string" then
        local escaped = value:gsub(
          '[%z\1-\31\127"\\]',
          function(c) return ESCAPES[c] or ("\\%03o"):format(c:byte()) end
        )
        shown = value ~= "" and (': "%s"'):format(escaped)
      else
        local inner =
          to_text(field_value(name, kind == "embeddings" and "EmbeddingInfo" or kind, value), indent .. "  ")
        shown = (inner ~= "" or kind == "embeddings") and (" {\n%s%s}"):format(inner, indent)
      end
      lines[#lines + 1] = shown and indent .. name .. shown .. "\n" or nil
    end
  end
  return table.concat(lines)
end

for message_name, fields in pairs(FIELDS) do
  local Message, kinds = class.new(message_name), {}
  for _, field in ipairs(fields) do
    kinds[field[1]] = field[2]
  end

  function Message:init(given)
    rawset(self, "_values", {})
    for name in pairs(kinds) do
      self[name] = nil
    end
    if given ~= nil then fill(self, given) end
  end

  function Message:__index(key) return kinds[key] and self._values[key] or Message[key] end

  function Message:__newindex(key, value)
    if not kinds[key] then
      local advice = text.suggestion(tostring(key), text.sorted_keys(kinds))
      errors.raise("ValueError", "%s has no field '%s'%s", message_name, tostring(key), advice)
    end
    self._values[key] = field_value(key, kinds[key], value)
  end

  function Message:__tostring() return to_text(self, "") end

  classes[message_name] = Message
end

require("cg.core.api").know_class("ProjectorConfig")

---Says which embeddings TensorBoard's Projector tab shows. It prints as the file that `visualize_embeddings` writes.
---
---    local config = cg.projector.ProjectorConfig()
---    local embedding = config.embeddings:add()
---    embedding.tensor_name, embedding.metadata_path = "words", "words.tsv"
---    print(config.embeddings[1].metadata_path) --> words.tsv
---@param model_checkpoint_path? string
---@return cg.ProjectorConfig
function M.ProjectorConfig(model_checkpoint_path)
  return classes.ProjectorConfig({ model_checkpoint_path = model_checkpoint_path })
end

return M
