-- A node of a file on its way into a graph. A translation reads its attributes and inputs, and ends with `add`.
local attributes = require("cg.exchange.attributes")
local attrs = require("cg.core.attrs")
local class = require("cg.core.class")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local text = require("cg.core.text")

---@class cg.Draft
---@field def cg.NodeDef
---@field name string Its full name in the graph.
---@field inputs cg.Tensor[]
---@field graph cg.Graph
---@field import cg.Import
---@field outputs? cg.Tensor[] A translation sets these, if they are not the new node's.
---@field _taken table<string, boolean>
---@overload fun(def: cg.NodeDef, name: string, inputs: cg.Tensor[], graph: cg.Graph, import: cg.Import): cg.Draft
local Draft = class.new("Draft")

---@param def cg.NodeDef
---@param name string
---@param inputs cg.Tensor[]
---@param graph cg.Graph
---@param import cg.Import
function Draft:init(def, name, inputs, graph, import)
  self.def, self.name, self.inputs, self.graph, self.import, self._taken =
    def, name, inputs, graph, import, {}
end

---Takes an attribute, so that `add` neither passes it on nor refuses it.
---@param name string
---@param kind string Such as "int" or "shapes".
---@param default? any Without one, the attribute must be there.
---@return any
function Draft:attr(name, kind, default)
  self._taken[name] = true
  if self.def.attr[name] then return attributes.convert(name, self.def.attr[name], kind) end
  if default == nil then errors.raise("ValueError", "its attribute '%s' is missing", name) end
  return default
end

---Its inputs, which must be this many.
---@param count integer
---@return cg.Tensor ...
function Draft:take_inputs(count)
  if #self.inputs ~= count then
    errors.raise("ValueError", "it has %d inputs, not %d", #self.inputs, count)
  end
  return unpack(self.inputs)
end

---Refuses the attributes that have not been taken, unless they make no difference.
function Draft:check_attributes()
  for _, name in ipairs(text.sorted_keys(self.def.attr)) do
    if not self._taken[name] then attributes.check_unused(name, self.def.attr[name]) end
  end
end

---The type attributes that follow from the inputs. The file's may differ, since a resource variable here has
---the type of its value.
---@param signature cg.OpSignature
---@param values table<string, any>
local function drop_derived_types(signature, values)
  for _, input in ipairs(signature.inputs) do
    values[input.type_attr or ""] = nil
    for _, dtype in ipairs(values[input.types_attr] or {}) do
      if dtype == dtypes.resource then values[input.types_attr] = nil end
    end
  end
end

---Adds the node that bears the name. It gets those of the file's attributes that its op has.
---@param op_type string
---@param inputs? cg.Tensor[] One flat list; the draft's own if left out.
---@param given? table<string, any> Attributes in place of the file's.
---@return cg.Operation
function Draft:add(op_type, inputs, given)
  local signature, values = attrs.signature(op_type), {}
  for name, kind in pairs(signature.attrs) do
    local is_left = self.def.attr[name] and not self._taken[name] and not (given and given[name] ~= nil)
    if is_left then values[name] = self:attr(name, kind) end
  end
  drop_derived_types(signature, values)
  for name, value in pairs(given or {}) do
    values[name], self._taken[name] = value, true
  end
  self:check_attributes()
  if (values.data_format or "NHWC") ~= "NHWC" then
    errors.raise(
      "UnimplementedError",
      "its attribute data_format = %s is not supported",
      values.data_format:sub(1, 40)
    )
  end
  local op, code, message = self.graph:_add(op_type, self.name, inputs or self.inputs, values)
  return op or error(errors.new(code --[[@as string]], message --[[@as string]]), 0)
end

return Draft
