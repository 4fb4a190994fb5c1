-- Exporting a graph with its collections.
local api = require("cg.core.api")
local build = require("cg.core.build")
local collections = require("cg.exchange.collections")
local errors = require("cg.core.errors")
local graph_files = require("cg.exchange.graph_files")
local messages = require("cg.core.proto.messages")
local native = require("cg.native")
local scoping = require("cg.exchange.scoping")

local M = {}

---@class cg.ExportOptions
---@field meta_info_def? table
---@field graph_def? cg.GraphDef Written in place of the graph's own nodes.
---@field saver_def? table
---@field collection_list? string[]
---@field as_text? boolean
---@field export_scope? string
---@field clear_devices? boolean
---@field clear_extraneous_savers? boolean Only false.
---@field strip_default_attrs? boolean Only false.
---@field save_debug_info? boolean Only false.

---@param graph cg.Graph
---@param options cg.ExportOptions
---@return table fields All of a MetaGraphDef but its graph.
local function surroundings(graph, options)
  local scope, keys =
    scoping.prefix_of(options.export_scope), options.collection_list or graph:get_all_collection_keys()
  return {
    -- TensorFlow parses the version, and goes by it in reading the variables.
    meta_info_def = options.meta_info_def
      or { tensorflow_version = "1.15.0", tensorflow_git_version = "cglua " .. native.version },
    saver_def = options.saver_def and scoping.saver_def(options.saver_def, scoping.stripper(scope)),
    collection_def = collections.export(graph, keys, scope),
  }
end

---The bytes of a MetaGraphDef, made without taking the nodes apart, since each checkpoint has one.
---@param graph cg.Graph
---@param options cg.ExportOptions
---@return string
local function serialize(graph, options)
  local nodes, header = graph:_serialize(true), { "\18" } -- field 2, then the length
  local left = #nodes
  while left >= 128 do
    header[#header + 1], left = string.char(left % 128 + 128), math.floor(left / 128)
  end
  return native.encode("MetaGraphDef", surroundings(graph, options))
    .. table.concat(header)
    .. string.char(left)
    .. nodes
end

---Writes a graph with its collections and nothing left out, in the binary format.
---@param filename string
---@param graph cg.Graph
---@param saver_def? table
function M.write(filename, graph, saver_def)
  graph_files._write(filename, serialize(graph, { saver_def = saver_def }))
end

---@param filename? string
---@param graph? cg.Graph
---@param options cg.ExportOptions
---@return cg.MetaGraphDef
function M.export(filename, graph, options)
  for _, name in ipairs({ "clear_extraneous_savers", "strip_default_attrs", "save_debug_info" }) do
    api.unsupported(name, options[name] or nil)
  end
  graph = (graph or build.graph_of(nil))._root
  local def = messages._wrap("MetaGraphDef", native.decode("MetaGraphDef", serialize(graph, options)))
  if options.graph_def then def.graph_def:CopyFrom(options.graph_def) end
  local nodes = assert(def.graph_def).node
  if options.export_scope then
    def.graph_def.node = scoping.nodes_in(nodes, scoping.prefix_of(options.export_scope))
    if not def.graph_def.node[1] then
      errors.raise("ValueError", "the graph has no node in the scope '%s'", options.export_scope)
    end
  end
  for _, node in ipairs(options.clear_devices and nodes or {}) do
    node.device = ""
  end
  if filename then
    graph_files._write(filename, options.as_text and tostring(def) or def:SerializeToString())
  end
  return def
end

return M
