-- The nodes of a GraphDef or a FunctionDef, linked by their edges and put in an order of execution.
local attrs = require("cg.core.attrs")
local errors = require("cg.core.errors")
local names = require("cg.core.names")
local op_types = require("cg.exchange.op_types")
local text = require("cg.core.text")

local M = {}

---@class cg.FileEdge
---@field node cg.FileNode
---@field port integer From 0.

---@class cg.FileNode
---@field def cg.NodeDef
---@field op string Without the "Ref" of a control flow op. "_Arg" is a value that is given from outside.
---@field inputs cg.FileEdge[]
---@field controls cg.FileNode[]
---@field uses { node: cg.FileNode, position: integer }[] By port: one node that takes that output.
---@field port_count integer As far as the edges show.
---@field order integer
---@field is_invented? boolean
---@field is_remapped? boolean It depends on a tensor of `input_map`.
---@field ports? table<string, integer> Of an unknown op in a function: the ports given to the names of outputs.

local CONTROL_FLOW = { Switch = true, Merge = true, Enter = true, Exit = true, NextIteration = true }

---@param def cg.NodeDef
---@return cg.FileNode
function M.new(def)
  local plain = def.op:match("^Ref(.*)")
  return {
    def = def,
    op = CONTROL_FLOW[plain] and plain or def.op,
    inputs = {},
    controls = {},
    uses = {},
    port_count = 0,
  }
end

---A node that the file does not have.
---@param name string
---@param op string
---@return cg.FileNode
function M.invent(name, op)
  local node = M.new({ name = name, op = op, input = {}, device = "", attr = {} })
  node.is_invented = true
  return node
end

---@param node cg.FileNode
---@param source cg.FileNode
---@param port integer
function M.connect(node, source, port)
  table.insert(node.inputs, { node = source, port = port })
  source.port_count = math.max(source.port_count, port + 1)
  if not source.uses[port] or op_types.has(node.op) then
    source.uses[port] = { node = node, position = #node.inputs }
  end
end

---How many tensors an argument of a signature stands for in a node.
---@param argument cg.OpInput
---@param def cg.NodeDef
---@return integer
function M.length_of(argument, def)
  if not argument.is_list then return 1 end
  local value = def.attr[argument.count_attr or argument.types_attr] or {}
  return tonumber(value.i) or value.list and #value.list.type or 0
end

---In a function, an output goes by the name that its op's signature gives it.
---@param source cg.FileNode
---@param output string
---@param index integer
---@return integer
local function named_port(source, output, index)
  local op_type, first = op_types.native_of(source.op), 0
  for _, argument in ipairs(op_type and attrs.signature(op_type).outputs or {}) do
    if argument.name == output then return first + index end
    first = first + M.length_of(argument, source.def)
  end
  local port = op_types.port_of(source.op, output)
  if port then return port + index end
  source.ports = source.ports or { [output] = 0 }
  source.ports[output] = source.ports[output] or source.port_count
  return source.ports[output] + index
end

---Splits "node", "node:1", "node:output:1" or "^node".
---@param input string
---@return string name
---@return integer? port Nil for a control input.
---@return string? output
function M.split(input)
  if input:byte() == 94 then return input:sub(2) end
  local name, rest = input:match("^([^:]*):(.*)$")
  if not name then return input, 0 end
  local output, digits = rest:match("^([%w_]+):(%d%d?%d?%d?%d?)$")
  if not output and not rest:find("^%d%d?%d?%d?%d?$") then
    errors.raise("ValueError", "%q is not the name of a tensor", input:sub(1, 200))
  end
  return name, tonumber(digits or rest), output
end

---@param defs cg.NodeDef[]
---@param by_name? table<string, cg.FileNode> The nodes that there are already.
---@return cg.FileNode[] nodes In the order of the file.
---@return table<string, cg.FileNode> by_name
function M.list(defs, by_name)
  local nodes = {}
  by_name = by_name or {}
  for k, def in ipairs(defs) do
    names._check(def.name, true)
    if by_name[def.name] then errors.raise("ValueError", "two nodes have the name '%s'", def.name) end
    if not def.op:find("^[%w_>]+$") then
      errors.raise("ValueError", "the node '%s' has %q for its op", def.name, def.op:sub(1, 60))
    end
    nodes[k] = M.new(def)
    by_name[def.name] = nodes[k]
  end
  return nodes, by_name
end

---Gives a node its edges.
---@param node cg.FileNode
---@param by_name table<string, cg.FileNode>
---@param replacements? table<string, cg.FileNode> By "name:port" or "^name".
function M.link(node, by_name, replacements)
  for _, input in ipairs(node.def.input) do
    local name, port, output = M.split(input)
    local replacement = replacements and replacements[port and name .. ":" .. port or input]
    local source = replacement or by_name[name]
    if not source then
      local advice = name:find("^%$") and "; give it in input_map"
        or text.suggestion(name, text.sorted_keys(by_name))
      errors.raise(
        "ValueError",
        "the node '%s' has the input %q, which is no node%s",
        node.def.name,
        input,
        advice
      )
    end
    if port then
      M.connect(node, source, replacement and 0 or output and named_port(source, output, port) or port)
    else
      table.insert(node.controls, source)
    end
  end
end

---The nodes that must come before one.
---@param node cg.FileNode
---@return cg.FileNode[]
function M.sources(node)
  local sources = {}
  for _, edge in ipairs(node.inputs) do
    local is_back_edge = node.op == "Merge" and edge.node.op == "NextIteration"
    sources[#sources + 1] = not is_back_edge and edge.node or nil
  end
  return table.move(node.controls, 1, #node.controls, #sources + 1, sources)
end

---The nodes that the targets need, each after its sources and otherwise in the order given. A graph may be far
---deeper than Lua's stack.
---@param targets cg.FileNode[]
---@param sources_of fun(node: cg.FileNode): cg.FileNode[]? Nil leaves the node out.
---@return cg.FileNode[]
function M.sorted(targets, sources_of)
  local sorted, is_open = {}, {}
  local path = { { sources = targets, at = 0 } }
  while path[1] do
    local top = path[#path]
    top.at = top.at + 1
    local node = top.sources[top.at]
    if not node then
      path[#path], sorted[#sorted + 1], is_open[top.node or path] = nil, top.node, false
    elseif is_open[node] then
      errors.raise("ValueError", "the graph has a cycle through the node '%s'", node.def.name)
    elseif is_open[node] == nil then
      local sources = sources_of(node)
      is_open[node], path[#path + 1] = sources ~= nil, sources and { node = node, sources = sources, at = 0 }
    end
  end
  return sorted
end

return M
