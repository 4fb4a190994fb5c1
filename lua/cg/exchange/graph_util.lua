-- Cutting a GraphDef down to what some outputs need, and freezing its variables.
local Library = require("cg.exchange.library")
local errors = require("cg.core.errors")
local importing = require("cg.exchange.import")
local messages = require("cg.core.proto.messages")
local nodes = require("cg.exchange.nodes")
local tensor_protos = require("cg.exchange.tensor_protos")
local text = require("cg.core.text")

local M = {}

---@param def cg.GraphDef
---@param outputs string[]
---@return table<string, boolean>
local function names_needed(def, outputs)
  local by_name, is_needed, pending = {}, {}, {}
  for _, node in ipairs(def.node) do
    by_name[node.name] = node
  end
  for k, name in ipairs(outputs) do
    if type(name) ~= "string" then
      errors.raise(
        "TypeError",
        "the outputs must be the names of nodes, not %s; give its op.name",
        text.describe(name)
      )
    end
    pending[k] = name
  end
  for _, input in ipairs(pending) do -- grows while it is walked
    local name = nodes.split(input)
    local node = by_name[name]
    if not node then
      errors.raise(
        "ValueError",
        "'%s' is not in the graph%s",
        name,
        text.suggestion(name, text.sorted_keys(by_name))
      )
    end
    if not is_needed[name] then table.move(node.input, 1, #node.input, #pending + 1, pending) end
    is_needed[name] = true
  end
  return is_needed
end

---A GraphDef with only the nodes that these need.
---@param graph_def cg.Nest A GraphDef.
---@param dest_nodes string[] The names of nodes.
---@return cg.GraphDef
function M.extract_sub_graph(graph_def, dest_nodes)
  local def, kept = importing._as_graph_def(graph_def), {}
  local is_needed = names_needed(def, dest_nodes)
  for _, node in ipairs(def.node) do
    kept[#kept + 1], node.attr._class = is_needed[node.name] and node or nil, nil -- that may name a node that goes
  end
  local functions = Library(def.library):needed_by(kept)
  local library = functions[1] and { ["function"] = functions, gradient = {}, registered_gradients = {} }
  return messages._wrap("GraphDef", { node = kept, library = library, versions = def.versions })
end

---@param names? string[] Of variables, with or without ":0".
---@param graph cg.Graph
---@return table<string, boolean>?
local function set_of(names, graph)
  local set = {}
  for _, name in ipairs(names or {}) do
    local element = graph:as_graph_element(name)
    set[(element.op or element).name] = true
  end
  return names and set
end

---@param def cg.GraphDef
---@param graph cg.Graph
---@param frozen table<string, cg.Tensor>
local function check_nothing_writes(def, graph, frozen)
  for _, node in ipairs(def.node) do
    local op, changed = graph._by_name[node.name], {}
    if op and op.graph == graph then op:_note_changed_variables(changed) end
    for variable in pairs(changed) do
      if frozen[variable.op.name] then
        local message = "the outputs need %s (defined at %s), which changes the variable '%s'. Freeze a graph that was "
          .. "built for inference, or keep that variable with variable_names_blacklist"
        errors.raise("ValueError", message, op:_label(), op.defined_at, variable.op.name)
      end
    end
  end
end

---A GraphDef with only the nodes that the outputs need, in which each variable is a constant with its present value.
---
---    cg.identity(cg.Variable({ 1, 2 }, { name = "v" }) * 3, "y")
---    local sess = cg.Session()
---    sess:run(cg.global_variables_initializer())
---    local frozen = cg.graph_util.convert_variables_to_constants(sess, sess.graph:as_graph_def(), { "y" })
---    print(frozen.node[1].op, cg.make_ndarray(frozen.node[1].attr.value.tensor)) --> Const  [1. 2.]
---@param sess cg.Session
---@param input_graph_def cg.Nest A GraphDef of the Session's graph.
---@param output_node_names string[]
---@param variable_names_whitelist? string[] Only these variables are frozen.
---@param variable_names_blacklist? string[] These are not.
---@return cg.GraphDef
function M.convert_variables_to_constants(
  sess,
  input_graph_def,
  output_node_names,
  variable_names_whitelist,
  variable_names_blacklist
)
  local def, frozen = M.extract_sub_graph(input_graph_def, output_node_names), {}
  local is_chosen, is_spared =
    set_of(variable_names_whitelist, sess.graph), set_of(variable_names_blacklist, sess.graph) or {}
  for _, node in ipairs(def.node) do
    if node.op == "VarHandleOp" then
      errors.raise(
        "ValueError",
        "'%s' is a resource variable; give sess.graph:as_graph_def(), which has none",
        node.name
      )
    end
    local is_variable = node.op == "VariableV2" or node.op == "Variable"
    if is_variable and not is_spared[node.name] and (not is_chosen or is_chosen[node.name]) then
      frozen[node.name] = sess.graph:get_tensor_by_name(node.name .. ":0")
    end
  end
  check_nothing_writes(def, sess.graph, frozen)
  for _, node in ipairs(def.node) do
    local variable = frozen[node.name]
    if variable then
      local tensor = tensor_protos.make_tensor_proto(sess:run(variable), variable.dtype)
      node.op, node.attr = "Const", { dtype = { type = tensor.dtype }, value = { tensor = tensor } }
    end
  end
  return def
end

---A GraphDef without the Identity and CheckNumerics nodes that only pass a value on.
---@param input_graph cg.Nest A GraphDef.
---@param protected_nodes? string[] The names of nodes that must stay, such as outputs.
---@return cg.GraphDef
function M.remove_training_nodes(input_graph, protected_nodes)
  local def, stays, source_of, kept = importing._as_graph_def(input_graph), {}, {}, {}
  for _, name in ipairs(protected_nodes or {}) do
    stays[nodes.split(name)] = true
  end
  for _, node in ipairs(def.node) do
    for _, input in ipairs(node.input) do
      if input:byte() == 94 then
        stays[node.name], stays[input:sub(2)] = true, true
      end
    end
  end
  for _, node in ipairs(def.node) do
    local passes_on = (node.op == "Identity" or node.op == "CheckNumerics") and not stays[node.name]
    source_of[node.name] = passes_on and node.input[1] or nil
    kept[#kept + 1], node.attr._class = not source_of[node.name] and node or nil, nil
  end
  for _, node in ipairs(kept) do
    for k in ipairs(node.input) do
      for _ = 1, #def.node do -- a damaged file may have a cycle
        local source = source_of[node.input[k]:gsub(":0$", "")]
        if not source then break end
        node.input[k] = source
      end
    end
  end
  return messages._wrap("GraphDef", { node = kept, library = def.library, versions = def.versions })
end

M.import_graph_def = importing.import_graph_def

return M
