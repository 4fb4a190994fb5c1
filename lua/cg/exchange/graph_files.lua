-- Writing graphs to files.
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local gfile = require("cg.system.gfile")
local native = require("cg.native")
local text = require("cg.core.text")

require("cg.core.proto.messages")

local M = {}

---Writes a message, or the bytes of one, making the folder if need be. A failure leaves an older file as it was.
---@param path string
---@param contents string
function M._write(path, contents)
  local folder = path:match("^(.+)/")
  if folder then gfile.MakeDirs(folder) end
  native.replace_file(path, contents)
end

---Writes a graph's nodes to a file, and returns its path. The values of variables are not part of them.
---@param graph_or_graph_def any A Graph, GraphDef or MetaGraphDef.
---@param logdir string Made if it does not exist.
---@param name string
---@param as_text? boolean True if left out; otherwise the file is binary.
---@return string
function M.write_graph(graph_or_graph_def, logdir, name, as_text)
  local def = class.is(graph_or_graph_def, "Graph") and graph_or_graph_def:as_graph_def()
    or graph_or_graph_def
  if not class.is(def, "Message") then
    errors.raise("TypeError", "write_graph needs a Graph or a GraphDef, not %s", text.describe(def))
  end
  local path = (logdir == "" or name:find("^/")) and name or logdir:gsub("/?$", "/", 1) .. name
  M._write(path, as_text == false and def:SerializeToString() or tostring(def))
  return path
end

return M
