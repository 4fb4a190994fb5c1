-- Operations: the nodes of a graph.
local api = require("cg.core.api")
local attrs = require("cg.core.attrs")
local class = require("cg.core.class")
local default_session = require("cg.core.default_session")
local errors = require("cg.core.errors")
local native = require("cg.native")
local text = require("cg.core.text")

---@class cg.Foreign
---@field attrs table<string, any> Those that have a form in Lua.
---@field reason? string Unless it is that there is no such op.

---A node of a graph.
---@class cg.Operation
---@field name string
---@field type string Such as "MatMul".
---@field inputs cg.Tensor[]
---@field control_inputs cg.Operation[]
---@field outputs cg.Tensor[]
---@field graph cg.Graph
---@field device string
---@field defined_at? string The "file:line" that made it.
---@field _id integer Its position in the graph, from 0.
---@field _order integer Rises with each node of the graph and of its bodies.
---@field _bodies? cg.Body[] Those of a control flow op.
---@field _changes_variables? table<cg.Variable, boolean> Those that its bodies change.
---@field _not_portable? string Why TensorFlow cannot run it.
---@field _foreign? cg.Foreign It was imported but cannot run. Its native op is Foreign, whatever its `type`.
---@field _is_imported? boolean
---@field _derivative? cg.Derivative Used instead of the one for its type.
---@field _key integer See src/bind/graph.h.
---@field _gradient_of? cg.Operation The forward op that it helps to differentiate.
---@field _update_of? { layer: table, output: cg.Operation } The call of batch normalization whose averages it moves.
---@field _broadcast_checked? boolean
---@field _taken_as_logits? boolean A warning has said so of its probabilities.
---@field _is_read? boolean It is the `read` of a variable.
---@field _uses_variable? boolean It is a variable, or takes an input that depends on one.
---@field _may_see_writes? boolean It changes a variable, or depends on an op that does.
---@field _variable? cg.Variable The Variable of a VariableV2 node.
local Operation = class.new("Operation")

function Operation:init()
  errors.raise("TypeError", "Operations are made by ops, such as cg.no_op and cg.group")
end

---Runs the node in a Session.
---@param feed_dict? any
---@param session? cg.Session The default Session if left out.
function Operation:run(feed_dict, session) default_session.run(self, feed_dict, session) end

---The value of one of its attributes.
---@param name string
---@return any
function Operation:get_attr(name)
  local kinds = self._foreign and self._foreign.attrs or self:_signature().attrs
  if kinds[name] == nil then
    local suggestion = text.suggestion(name, text.sorted_keys(kinds))
    errors.raise("ValueError", "%s has no attribute '%s'%s", self:_label(), name, suggestion)
  end
  if self._foreign then return kinds[name] end
  return attrs.decode(kinds[name], native.node_attr(self.graph._handle, self._key, name))
end

---Its outputs, as a new list.
---@return cg.Tensor[]
function Operation:values() return table.move(self.outputs, 1, #self.outputs, 1, {}) end

---@return cg.OpSignature
function Operation:_signature() return attrs.signature(self._foreign and "Foreign" or self.type) end

---Those of its native op.
---@return table<string, any>
function Operation:_attrs()
  local all = {}
  for name, kind in pairs(self:_signature().attrs) do
    all[name] = attrs.decode(kind, native.node_attr(self.graph._handle, self._key, name))
  end
  return all
end

---Whether it gets a variable itself, to change it, rather than its value.
---@return boolean
function Operation:_takes_variable()
  local first = self:_signature().inputs[1]
  return self._changes_variables ~= nil or (first ~= nil and first.is_ref)
end

---Adds the variables that it changes to a set.
---@param changed table<cg.Variable, boolean>
function Operation:_note_changed_variables(changed)
  for variable in pairs(self._changes_variables or {}) do
    changed[variable] = true
  end
  for k, input in ipairs(self:_signature().inputs) do
    local source = input.is_ref and self.inputs[k].op
    while source and not source._variable do
      source = source.inputs[1] and source.inputs[1].op -- an imported variable may have no Variable
    end
    if source then changed[source._variable] = true end
  end
end

---How messages name it.
---@return string
function Operation:_label() return ("%s '%s'"):format(self.type, self.name) end

---How messages say where it comes from. A report shows the line after each "defined at".
---@return string
function Operation:_origin()
  return self.defined_at and "defined at " .. self.defined_at or "defined by the library"
end

---@return string
function Operation:__tostring() return ("<cg.Operation '%s' type=%s>"):format(self.name, self.type) end

return api.publish(Operation)
