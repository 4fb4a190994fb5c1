-- The messages that hold graphs. Their fields are plain tables under TensorFlow's names, which a script may change.
local api = require("cg.core.api")
local class = require("cg.core.class")
local contents = require("cg.core.proto.contents")
local native = require("cg.native")
local print_text = require("cg.core.proto.print_text")
local schemas = require("cg.core.proto.schema")

local M = {}

---What GraphDef, MetaGraphDef and NodeDef can do. A repeated field is a list, a map a table, and a type its number.
---Printing a message gives its text format.
---@class cg.Message
---@field __name? string
local Message = class.new("Message")

---@param fields table
---@return any self
function Message:_set(fields)
  for key in pairs(self) do
    self[key] = nil
  end
  for key, value in pairs(fields) do
    self[key] = value
  end
  if rawget(self, "graph_def") then setmetatable(rawget(self, "graph_def"), M.GraphDef) end
  return self
end

---Its bytes in the binary format.
---@return string
function Message:SerializeToString() return native.encode(self.__name, self) end

---Replaces its fields by those of a file's contents, in the binary or the text format.
---@param serialized string
---@return integer size
function Message:ParseFromString(serialized)
  self:_set(contents.parse(self.__name, serialized))
  return #serialized
end

---Replaces its fields by copies of another's.
---@param other cg.Nest A message of the same kind.
function Message:CopyFrom(other) self:_set(schemas.complete(self.__name, other)) end

---The length of its binary format.
---@return integer
function Message:ByteSize() return #self:SerializeToString() end

---@return string
function Message:__tostring() return print_text(self.__name, self) end

api.publish(Message)

---The nodes of a graph, as a file holds them.
---
---    cg.constant(3, { name = "three" })
---    local copy = cg.GraphDef()
---    copy:ParseFromString(cg.get_default_graph():as_graph_def():SerializeToString())
---    print(copy.node[1].name, copy.node[1].op) --> three  Const
---@class cg.GraphDef: cg.Message
---@field node cg.NodeDef[]
---@field library? table
---@field versions? table
---@overload fun(node?: table[], library?: table, versions?: table): cg.GraphDef
local GraphDef = class.new("GraphDef", Message)

---@param node? table[]
---@param library? table
---@param versions? table
function GraphDef:init(node, library, versions)
  self:CopyFrom({ node = node, library = library, versions = versions })
end

---One node of a GraphDef. A plain table with these fields does as well.
---@class cg.NodeDef: cg.Message
---@field name string
---@field op string
---@field input string[] Each is "node" for output 0, "node:k", or "^node" for a control dependency.
---@field device string
---@field attr table<string, table> Each value has one of `s`, `i`, `f`, `b`, `type`, `shape`, `tensor`, `list`, `func`.
---@overload fun(name?: string, op?: string, input?: string[], device?: string, attr?: table): cg.NodeDef
local NodeDef = class.new("NodeDef", Message)

---@param name? string
---@param op? string
---@param input? string[]
---@param device? string
---@param attr? table
function NodeDef:init(name, op, input, device, attr)
  self:CopyFrom({ name = name, op = op, input = input, device = device, attr = attr })
end

---A graph with its collections and its Saver, as a `.meta` file holds them.
---@class cg.MetaGraphDef: cg.Message
---@field meta_info_def? table
---@field graph_def? cg.GraphDef
---@field saver_def? table
---@field collection_def table<string, table>
---@field signature_def table<string, table>
---@overload fun(): cg.MetaGraphDef
local MetaGraphDef = class.new("MetaGraphDef", Message)

function MetaGraphDef:init() self:CopyFrom({}) end

local KINDS = { GraphDef, NodeDef, MetaGraphDef } ---@type any[]
for _, kind in ipairs(KINDS) do
  M[kind.__name] = api.publish(kind)

  ---A new message from the contents of a file.
  kind.FromString = function(serialized)
    local message = kind()
    message:ParseFromString(serialized)
    return message
  end
end

---A message of these fields, which are taken as they are.
---@param message_name "GraphDef"|"NodeDef"|"MetaGraphDef"
---@param fields table
---@return any
function M._wrap(message_name, fields) return setmetatable({}, M[message_name]):_set(fields) end

return M
