-- A message from the contents of a file, which may be binary or text, or something else altogether.
local bytes = require("cg.core.file_bytes")
local errors = require("cg.core.errors")
local native = require("cg.native")
local parse_text = require("cg.core.proto.parse_text")
local text_file = require("cg.core.text_file")

local M = {}

---The end of a checkpoint's index.
M.TABLE_MAGIC = "\87\251\128\139\36\117\71\219"

---@param message_name string
---@param contents string
---@return table?
local function decoded(message_name, contents)
  local succeeded, message = pcall(native.decode, message_name, contents)
  return succeeded and message or nil
end

---@param contents string
---@return boolean
local function is_meta_graph(contents)
  local meta = decoded("MetaGraphDef", contents)
  return meta ~= nil and meta.graph_def ~= nil and meta.graph_def.node[1] ~= nil
end

---What binary contents are, if they are one of the files that get mistaken for a graph.
---@param contents string
---@return string?
local function kind_of(contents)
  if contents:sub(5, 8) == "TFL3" then
    return "a TensorFlow Lite model; use the graph that it was made from"
  end
  if contents:sub(-8) == M.TABLE_MAGIC then return "a checkpoint, which Saver:restore reads" end
  if contents:find("^\8\1\18") then
    return "a SavedModel; freeze its graph in TensorFlow, or export a .meta"
  end
  if contents:sub(1, 64):find("brain.Event:", 1, true) then
    return "an event file; cg.train.summary_iterator gives its graph_def"
  end
  if is_meta_graph(contents) then return "a MetaGraphDef, which cg.train.import_meta_graph reads" end
  local graph = decoded("GraphDef", contents)
  if graph and graph.node[1] then return "a GraphDef, which cg.import_graph_def takes" end
  return bytes.kind_of(contents)
end

---@param message_name string
---@param contents string
---@param path? string
function M.refuse(message_name, contents, path)
  local origin = path and ("'%s' is"):format(path) or ("these %d bytes are"):format(#contents)
  local kind = kind_of(contents)
  local reason = kind and "it is " .. kind or "it may be damaged or cut short"
  errors.raise("DataLossError", "%s not a serialized %s: %s", origin, message_name, reason)
end

---@param message_name string
---@param contents string
---@param path? string
---@return table
function M.parse(message_name, contents, path)
  if text_file.is_text(contents) then
    local source = text_file.from_contents(contents, path or "the text", "a " .. message_name)
    local succeeded, message = pcall(parse_text, message_name, source, path)
    if succeeded then return message end
    -- A small binary message may have no control character.
    local binary = not contents:find("^[%s%w#_]*[:{]") and decoded(message_name, contents)
    return binary and not binary._unknown and binary or error(message, 0)
  end
  local succeeded, message = pcall(native.decode, message_name, contents)
  if succeeded then
    -- A MetaGraphDef can pass for a GraphDef whose first node makes no sense, and other bytes for one without nodes.
    local first = message_name == "GraphDef" and message.node[1]
    if
      first and not first.op:find("^[%w_]+$") and is_meta_graph(contents)
      or first == nil and message._unknown
    then
      M.refuse(message_name, contents, path)
    end
    return message
  end
  if message.code == "DataLossError" then M.refuse(message_name, contents, path) end
  error(message, 0)
end

return M
