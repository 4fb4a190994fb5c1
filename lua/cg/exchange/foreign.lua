-- Stand-ins for the nodes that cannot be built. One keeps its node's op, attributes and edges, so that the graph
-- exports as it came, and only a run that needs it fails.
local attributes = require("cg.exchange.attributes")
local attrs = require("cg.core.attrs")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local native = require("cg.native")
local nodes = require("cg.exchange.nodes")
local op_types = require("cg.exchange.op_types")

local M = {}

---The type that a node's attributes give one of its inputs or outputs, if its op is ours.
---@param def cg.NodeDef
---@param side "inputs"|"outputs"
---@param position integer From 1.
---@return integer? number
local function declared_type(def, side, position)
  local op_type = op_types.native_of(def.op)
  for _, argument in ipairs(op_type and attrs.signature(op_type)[side] or {}) do
    local length, value =
      nodes.length_of(argument, def), def.attr[argument.type_attr or argument.types_attr] or {}
    if position <= length then
      return argument.dtype or value.type or value.list and value.list.type[position]
    end
    position = position - length
  end
end

---A file does not say what an unknown op gives. What takes the output knows best; the usual names of attributes
---are the next best. A type that we lack shows as float32.
---@param node cg.FileNode
---@param port integer
---@return cg.DType
local function output_type(node, port)
  local use, attr = node.uses[port], node.def.attr
  local number = declared_type(node.def, "outputs", port + 1)
    or use and declared_type(use.node.def, "inputs", use.position)
  if use and (use.node.is_routing or use.node.op == "Merge") then
    number = number
      or use.position == 2 and use.node.op == "Switch" and dtypes.bool.as_datatype_enum
      or (use.node.def.attr.T or {}).type
  end
  for _, name in ipairs({ "Tout", "dtypes", "out_type", "output_type", "dtype", "T" }) do
    number = number or attr[name] and (attr[name].type or attr[name].list and attr[name].list.type[port + 1])
  end
  return number and attributes.known_type(number) or dtypes.float32
end

---@param def cg.NodeDef
---@return table<string, any>
local function readable_attributes(def)
  return setmetatable({}, {
    __index = function(_, name)
      local kind = def.attr[name] and attributes.kind_of(def.attr[name])
      if kind then return attributes.convert(name, def.attr[name], kind) end
    end,
  })
end

---@param op cg.Operation
---@return any[]
local function refuse_gradient(op)
  error(
    errors.new(
      "LookupError",
      ("No gradient defined for %s, which was imported but cannot run"):format(op:_label()),
      op
    ),
    0
  )
end

---@param node cg.FileNode
---@param draft cg.Draft With those of the inputs that exist.
---@param reason? string
---@return cg.Operation
function M.add(node, draft, reason)
  local def, types = node.def, {}
  local shapes, listed = (def.attr._output_shapes or {}).list, (def.attr.Tout or {}).list
  for port = 0, math.min(math.max(node.port_count, shapes and #shapes.shape or listed and #listed.type or 1), 2 ^ 16) - 1 do
    types[port + 1] = output_type(node, port)
  end
  local kept = {}
  for name, value in pairs(def.attr) do
    kept[name] = name ~= "_class" and value or nil -- that one names nodes as the file did
  end
  local definition = native.encode("NodeDef", { op = def.op, attr = kept })
  local name = draft.graph._by_name[draft.name] and draft.graph._names:unique(draft.name) or draft.name
  local op, code, message =
    draft.graph:_add("Foreign", name, draft.inputs, { definition = definition, Tout = types })
  if not op then
    errors.raise(code --[[@as string]], "the node '%s' cannot be kept: %s", def.name, message)
  end
  ---@cast op cg.Operation
  op.type, op._derivative, op._foreign =
    def.op, refuse_gradient, { reason = reason, attrs = readable_attributes(def) }
  if node.problem or #draft.inputs ~= #node.inputs then
    op._not_portable = "it lost inputs when it was imported"
  end
  return op
end

return M
