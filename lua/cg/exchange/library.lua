-- The functions of a GraphDef. Each is built anew for every node that calls it.
local Scope = require("cg.exchange.scope")
local class = require("cg.core.class")
local contexts = require("cg.exchange.contexts")
local errors = require("cg.core.errors")
local nodes = require("cg.exchange.nodes")
local routing = require("cg.exchange.routing")
local text = require("cg.core.text")

local MOST_NODES = 1e6

---@class cg.FileFunction
---@field def table Its FunctionDef.
---@field parameters cg.FileNode[]
---@field returns cg.FileNode Its inputs are the results, and its controls the effects that a call must have.
---@field root cg.Context
---@field is_ours boolean cglua wrote it, so its nodes have their full names.

---@class cg.Library
---@field _defs table<string, table>
---@field _functions table<string, cg.FileFunction>
---@field _sizes table<string, { nodes: integer, depth: integer }>
---@overload fun(library?: table): cg.Library
local Library = class.new("Library")

---@param library? table A FunctionDefLibrary.
function Library:init(library)
  self._defs, self._functions, self._sizes = {}, {}, {}
  for _, def in ipairs(library and library["function"] or {}) do
    if def.signature then self._defs[def.signature.name] = def end
  end
end

---@param name string
---@return boolean
function Library:has(name) return self._defs[name] ~= nil end

---The names of the functions that a node calls.
---@param def cg.NodeDef
---@return string[]
function Library:called_by(def)
  local names = { self._defs[def.op] and def.op }
  for _, key in ipairs(next(self._defs) and text.sorted_keys(def.attr) or {}) do
    local value = def.attr[key]
    for _, func in ipairs(value.list and value.list.func or { value.func }) do
      names[#names + 1] = self._defs[func.name] and func.name
    end
  end
  return names
end

---Refuses nodes whose calls would not end, or would make too many nodes, before any is made.
---@param defs cg.NodeDef[]
---@param depth? integer
---@return { nodes: integer, depth: integer }
function Library:measure(defs, depth)
  local size = { nodes = #defs, depth = 0 }
  depth = depth or 0
  for _, def in ipairs(defs) do
    for _, name in ipairs(self:called_by(def)) do
      local inner = self._sizes[name]
        or depth < contexts.DEEPEST and self:measure(self._defs[name].node_def, depth + 1)
      if not inner or depth + inner.depth >= contexts.DEEPEST then
        local message = "the graph's functions call each other more than %d deep, or '%s' calls itself"
        error(errors.new("ValueError", message:format(contexts.DEEPEST, name)), 0)
      end
      self._sizes[name], size.nodes, size.depth =
        inner, size.nodes + inner.nodes, math.max(size.depth, inner.depth + 1)
    end
  end
  if size.nodes > MOST_NODES then
    errors.raise(
      "ResourceExhaustedError",
      "the graph is too large: with its functions, it has more than %d nodes",
      MOST_NODES
    )
  end
  return size
end

---The FunctionDefs that some nodes call, directly or not.
---@param defs cg.NodeDef[]
---@return table[]
function Library:needed_by(defs)
  local needed, lists, is_listed = {}, { defs }, {}
  for _, list in ipairs(lists) do -- grows while it is walked
    for _, def in ipairs(list) do
      for _, name in ipairs(self:called_by(def)) do
        if not is_listed[name] then
          needed[#needed + 1], lists[#lists + 1], is_listed[name] =
            self._defs[name], self._defs[name].node_def, true
        end
      end
    end
  end
  return needed
end

---Lets a graph export the functions of a node that it only keeps.
---@param def cg.NodeDef
---@param graph cg.Graph
function Library:keep_functions_of(def, graph)
  for _, func in ipairs(self:needed_by({ def })) do
    local kept, name = graph._foreign_functions or {}, func.signature.name
    local is_kept = false
    for _, other in ipairs(kept) do
      is_kept = is_kept or other.signature.name == name
    end
    graph._foreign_functions, kept[#kept + 1] = kept, not is_kept and func or nil
  end
end

---The highest number in the names of the functions that cglua wrote.
---@return integer
function Library:last_number()
  local last = 0
  for name in pairs(self._defs) do
    last = math.max(last, tonumber(name:match("^body_(%d%d?%d?%d?%d?%d?%d?)_")) or 0)
  end
  return last
end

---@param def table
---@return cg.FileFunction
local function analyze(def)
  local signature, parameters, by_name = def.signature, {}, {}
  for k, argument in ipairs(signature.input_arg) do
    parameters[k] = nodes.invent(argument.name, "_Arg")
    by_name[argument.name] = parameters[k]
  end
  local listed, returns = nodes.list(def.node_def, by_name), nodes.invent(signature.name, "_Return")
  for k, argument in ipairs(signature.output_arg) do
    returns.def.input[k] = def.ret[argument.name]
      or errors.raise("ValueError", "the function '%s' lacks its result '%s'", signature.name, argument.name)
  end
  for _, key in ipairs(text.sorted_keys(def.control_ret)) do
    table.insert(returns.def.input, "^" .. def.control_ret[key])
  end
  table.insert(listed, returns)
  for _, node in ipairs(listed) do
    nodes.link(node, by_name)
  end
  local _, root = routing.analyze(table.move(parameters, 1, #parameters, #listed + 1, listed))
  return {
    def = def,
    parameters = parameters,
    returns = returns,
    root = root,
    is_ours = signature.name:find("^body_%d+_") ~= nil,
  }
end

---@param name string
---@return cg.FileFunction
function Library:get(name)
  if not self._defs[name] then
    errors.raise("ValueError", "the file lacks the function %q", name:sub(1, 200))
  end
  self._functions[name] = self._functions[name] or analyze(self._defs[name])
  return self._functions[name]
end

---Builds a function's nodes.
---@param func cg.FileFunction
---@param arguments cg.Tensor[]
---@param graph cg.Graph
---@param draft cg.Draft Of the calling node.
---@return cg.Tensor[] results
---@return cg.Operation[] effects
function Library.call(func, arguments, graph, draft)
  if #arguments ~= #func.parameters then
    errors.raise("ValueError", "its function takes %d tensors, not %d", #func.parameters, #arguments)
  end
  local prefix = func.is_ours and draft.import.prefix or draft.name .. "/"
  local scope = Scope(
    draft.import,
    graph,
    func.root,
    function(node) return graph._names:unique(prefix .. node.def.name) end
  )
  for k, parameter in ipairs(func.parameters) do
    scope.built[parameter] = { outputs = { arguments[k] } }
  end
  scope:build_for(nodes.sources(func.returns))
  local results = {}
  for k, edge in ipairs(func.returns.inputs) do
    results[k] = scope:value(edge)
  end
  return results, scope:operations(func.returns.controls)
end

return Library
