-- Importing the nodes of a GraphDef.
local Library = require("cg.exchange.library")
local Scope = require("cg.exchange.scope")
local api = require("cg.core.api")
local build = require("cg.core.build")
local build_leftovers = require("cg.exchange.leftovers")
local class = require("cg.core.class")
local collector = require("cg.core.collector")
local contents = require("cg.core.proto.contents")
local devices = require("cg.core.devices")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local names = require("cg.core.names")
local native = require("cg.native")
local nodes = require("cg.exchange.nodes")
local routing = require("cg.exchange.routing")
local schemas = require("cg.core.proto.schema")
local text = require("cg.core.text")

local M = {}

---An op's derivative is entered by the module that makes the op, which an importing script may never use.
local function load_derivatives()
  require("cg.nn")
  require("cg.image")
  require("cg.io")
  require("cg.data")
  require("cg.queues")
  require("cg.summary")
  require("cg.train")
  require("cg.distribute")
  require("cg.ops.linalg")
end

---@param name any
---@param what string
---@return string node
---@return integer? port
local function split(name, what)
  if type(name) ~= "string" then
    errors.raise("TypeError", '%s must be names, such as "x:0", not %s', what, text.describe(name))
  end
  local node, port = nodes.split(name)
  return node, port
end

---@param name string
---@param by_name table<string, cg.FileNode>
---@param what string
---@return cg.FileNode
local function named(name, by_name, what)
  return by_name[name]
    or errors.raise(
      "ValueError",
      "%s names '%s', which is not in the GraphDef%s",
      what,
      name,
      text.suggestion(name, text.sorted_keys(by_name))
    )
end

---A node for each entry of `input_map`, by "name:port" or "^name", and what it stands for.
---@param input_map table<string, any>
---@param by_name table<string, cg.FileNode>
---@param graph cg.Graph
---@return table<string, cg.FileNode>
---@return table<cg.FileNode, cg.Built>
local function replacements_of(input_map, by_name, graph)
  local replacements, built = {}, {}
  for key in pairs(input_map) do
    split(key, "the keys of input_map")
  end
  for _, key in ipairs(text.sorted_keys(input_map)) do
    local name, port = nodes.split(key)
    local original, value = not name:find("^%$") and named(name, by_name, "input_map"), input_map[key]
    local declared = original and (original.def.attr.dtype or original.def.attr.T or {}).type
    local is_variable = class.is(value, "Variable") and original and original.op:find("^Var")
    local element = (not port or is_variable) and graph:as_graph_element(value)
      or build.tensor_defaulting_to(value, dtypes._by_number[declared], "mapped")
    graph:_check_owns(element)
    local node = nodes.invent(name, "_Arg")
    node.is_remapped, replacements[port and name .. ":" .. port or key] = true, node
    built[node] = { op = element.op or element, outputs = { element } }
  end
  return replacements, built
end

---@param replacements table<string, cg.FileNode>
---@param scope cg.ImportScope
local function check_replacements(replacements, scope)
  for _, key in ipairs(text.sorted_keys(replacements)) do
    local name, port = nodes.split(key)
    local built, given =
      port and scope.built[scope.import.by_name[name] or name], scope.built[replacements[key]].outputs[1]
    local original = built and built.outputs[port + 1]
    if built and not original then
      errors.raise("ValueError", "input_map names '%s', which is not in the GraphDef", key)
    end
    if original and not original.op._foreign and original.dtype ~= given.dtype then
      errors.raise(
        "ValueError",
        "input_map replaces '%s', which is %s, by %s%s",
        key,
        original.dtype,
        given,
        build.type_advice(given)
      )
    end
  end
end

---Gives each node its name before any is made, so that the nodes that translations add take none of them.
---@param listed cg.FileNode[]
---@param prefix string
---@param graph cg.Graph
---@return fun(node: cg.FileNode): string
local function reserve_names(listed, prefix, graph)
  local reserved = {}
  for _, node in ipairs(listed) do
    reserved[node] = graph._names:unique(prefix .. node.def.name)
  end
  return function(node)
    local name = reserved[node] or graph._names:unique(prefix .. node.def.name)
    reserved[node] = nil
    return name
  end
end

---Finds an imported Tensor or Operation by its name in the file. Nil for one that the graph does not have.
---@alias cg.Finder fun(name: string): cg.Tensor|cg.Operation|nil

---@param scope cg.ImportScope
---@param replacements table<string, cg.FileNode>
---@return cg.Finder
local function finder(scope, replacements)
  return function(name)
    local node_name, port = nodes.split(name)
    local is_tensor = name:find(":") ~= nil
    local replacement = is_tensor and replacements[node_name .. ":" .. port]
    local built = scope.built[replacement or scope.import.by_name[node_name] or name]
    local element = built
      and (is_tensor and built.outputs[replacement and 1 or port + 1] or not is_tensor and built.op)
    return element and (replacement or element.graph == scope.graph) and element or nil
  end
end

---Adds the nodes to the default graph. All that can be refused without building is refused before any is added.
---@param def cg.GraphDef With all its fields.
---@param input_map table<string, any>
---@param wanted string[] Names that the file must have.
---@param name string
---@param frozen_loops? table<string, boolean>
---@return cg.Finder
function M._import(def, input_map, wanted, name, frozen_loops)
  load_derivatives()
  local graph, library = build.graph_of(nil), Library(def.library)
  graph:_check_not_finalized()
  library:measure(def.node)
  local listed, by_name = nodes.list(def.node)
  for _, element in pairs(wanted) do
    named(split(element, "return_elements"), by_name, "return_elements")
  end
  local replacements, given = replacements_of(input_map, by_name, graph)
  for _, node in ipairs(listed) do
    if name == "" and graph._names.scope == "" then names._check(node.def.name, false) end
    if node.def.device ~= "" then devices.merge("", node.def.device) end
    nodes.link(node, by_name, replacements)
  end
  local sorted, root = routing.analyze(listed)
  local prefix = name == "" and graph._names.scope or graph._names:resolve(name) .. "/"
  ---@type cg.Import
  local import = {
    producer = def.versions and def.versions.producer or 0,
    prefix = prefix,
    library = library,
    by_name = by_name,
    translation_for = require("cg.exchange.translations"), -- large, and most scripts that save never import
    exported = {},
    frozen_loops = frozen_loops or {},
    nodes_made = 0,
    padded_bytes = 0,
  }
  graph._root._functions_made = math.max(graph._root._functions_made or 0, library:last_number())
  local scope = Scope(import, graph, root, reserve_names(listed, prefix, graph))
  scope.built = given
  collector.resting_for(#sorted, function()
    scope:build_all(sorted)
    build_leftovers(scope, sorted)
  end)
  check_replacements(replacements, scope)
  return finder(scope, replacements)
end

---A checked GraphDef, for what a script gave as one.
---@param graph_def any
---@return cg.GraphDef
function M._as_graph_def(graph_def)
  if class.is(graph_def, "GraphDef") then return schemas.complete("GraphDef", graph_def) end
  if type(graph_def) ~= "string" then
    local advice = class.is(graph_def, "Graph") and "; give graph:as_graph_def()"
      or class.is(graph_def, "MetaGraphDef") and "; give its graph_def, or use cg.train.import_meta_graph"
      or ""
    errors.raise(
      "TypeError",
      "a GraphDef or the contents of its file are needed, not %s%s",
      text.describe(graph_def),
      advice
    )
  end
  if #graph_def < 4096 and not graph_def:find("[%c{]") and graph_def ~= "" and native.stat(graph_def) then
    errors.raise(
      "ValueError",
      "'%s' is a path; give its contents: cg.gfile.GFile(path, \"rb\"):read()",
      graph_def
    )
  end
  return contents.parse("GraphDef", graph_def)
end

---Adds the nodes of a GraphDef to the default graph, and runs none. A node whose op cglua lacks is kept, and only a
---run that needs it fails.
---
---    local original = cg.Graph()
---    original:as_default(function() cg.square(cg.placeholder(cg.float32, {}, "x"), "y") end)
---    local found = cg.import_graph_def(original:as_graph_def(), { input_map = { x = 3 }, return_elements = { "y:0" } })
---    print(found[1].name, cg.Session():run(found[1])) --> import/y:0  9
---@param graph_def cg.Nest A GraphDef, or the contents of a binary or text file with one.
---@param input_map? table<string, any> For names in the file, the Tensors that the new nodes take instead.
---@param return_elements? string[] Names in the file, of Tensors ("y:0") or of Operations ("y").
---@param name? string The scope of the new nodes: "import" if left out, and none for "".
---@param op_dict? any Not supported.
---@param producer_op_list? any Not supported.
---@return any[]? elements One for each of `return_elements`, if those are given.
function M.import_graph_def(graph_def, input_map, return_elements, name, op_dict, producer_op_list)
  api.unsupported("op_dict", op_dict)
  api.unsupported("producer_op_list", producer_op_list)
  local find = M._import(M._as_graph_def(graph_def), input_map or {}, return_elements or {}, name or "import")
  return return_elements and M._elements(find, return_elements)
end

---@param find cg.Finder
---@param wanted string[]
---@return any[]
function M._elements(find, wanted)
  local elements = {}
  for k, name in ipairs(wanted) do
    elements[k] = find(name)
      or errors.raise(
        "ValueError",
        "return_elements names '%s', which is no output of its node, or is inside a branch or loop",
        name
      )
  end
  return elements
end

return M
