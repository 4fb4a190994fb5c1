-- Tensors: the outputs of a graph's nodes. cg.ops.operators adds their arithmetic and slicing.
local None = require("cg.core.none")
local api = require("cg.core.api")
local class = require("cg.core.class")
local default_session = require("cg.core.default_session")
local errors = require("cg.core.errors")
local native = require("cg.native")
local slice_spec = require("cg.core.slice_spec")
local tensor_shape = require("cg.core.tensor_shape")

---Anything that an op takes for a tensor: a Tensor, Variable, Array, number, boolean, string or nested list.
---@alias cg.TensorLike any

---One output of a node. It has no value until a Session runs it.
---@class cg.Tensor
---@field name string Such as "add:0".
---@field shape cg.TensorShape
---@field dtype cg.DType
---@field op cg.Operation
---@field graph cg.Graph
---@field device string
---@field value_index integer
---@field _key integer See src/bind/graph.h.
---@field _from_whole_numbers? boolean It is float32 only because Lua's whole numbers have no type.
---@field _dropped_from? cg.Tensor The input of the dropout that it is the result of.
---@field _row fun(self: any, index: any): cg.Tensor
---@field equal fun(self: cg.Tensor, y: cg.TensorLike): cg.Tensor
---@field not_equal fun(self: cg.Tensor, y: cg.TensorLike): cg.Tensor
---@field less fun(self: cg.Tensor, y: cg.TensorLike): cg.Tensor
---@field less_equal fun(self: cg.Tensor, y: cg.TensorLike): cg.Tensor
---@field greater fun(self: cg.Tensor, y: cg.TensorLike): cg.Tensor
---@field greater_equal fun(self: cg.Tensor, y: cg.TensorLike): cg.Tensor
---@field slice fun(self: cg.Tensor, ...: any): cg.Tensor
---@field [integer] cg.Tensor
---@operator add(any): cg.Tensor
---@operator sub(any): cg.Tensor
---@operator mul(any): cg.Tensor
---@operator div(any): cg.Tensor
---@operator mod(any): cg.Tensor
---@operator pow(any): cg.Tensor
---@operator unm: cg.Tensor
local Tensor = class.new("Tensor")

function Tensor:init()
  errors.raise("TypeError", "Tensors are made by ops, such as cg.constant and cg.placeholder")
end

---The static shape, with -1 for unknown sizes; nil if the rank is unknown.
---@return integer[]?
function Tensor:_dims() return native.tensor_shape(self.graph._handle, self._key) end

---Adds to the static shape, unless that contradicts it.
---@param dims? integer[] As `_dims` gives.
---@return boolean fits
function Tensor:_merge_dims(dims) return native.merge_tensor_shape(self.graph._handle, self._key, dims) end

---The value, if it is known without a run.
---@return cg.Array?
function Tensor:_value() return (native.tensor_value(self.graph._handle, self._key)) end

---@return cg.Tensor
function Tensor:_as_tensor() return self end

---@return cg.TensorShape
function Tensor:get_shape() return self.shape end

---Adds to what is known of the shape, where the ops cannot work it out.
---@param shape cg.ShapeLike|cg.None
function Tensor:set_shape(shape)
  local dims = tensor_shape.to_dims(shape)
  if not self:_merge_dims(dims) then
    errors.raise("ValueError", "%s cannot be given the shape %s", tostring(self), tensor_shape.format(dims))
  end
end

---Runs the tensor in a Session and returns its value.
---@param feed_dict? any
---@param session? cg.Session The default Session if left out.
---@return any
function Tensor:eval(feed_dict, session) return default_session.run(self, feed_dict, session) end

---The nodes that take this tensor as an input.
---@return cg.Operation[]
function Tensor:consumers()
  local found = {}
  for id = self.op._id + 1, #self.graph._operations - 1 do
    local op = self.graph._operations[id + 1]
    for _, input in ipairs(op.inputs) do
      if input == self and found[#found] ~= op then table.insert(found, op) end
    end
  end
  return found
end

---@param key any
---@return any
function Tensor:__index(key)
  if key == "shape" then return tensor_shape.TensorShape(self:_dims() or None) end
  if key == "name" then return self.op.name .. ":" .. self.value_index end
  if key == "device" then return self.op.device end
  if key == "assign" or key == "assign_add" or key == "assign_sub" then
    errors.raise(
      "TypeError",
      "only a whole Variable has %s, not %s; for its rows, use cg.scatter_update",
      key,
      self
    )
  end
  if type(key) == "string" then return Tensor[key] or slice_spec.refuse_in_brackets(key) end
  return self:_row(key)
end

---@param key any
---@param value any
function Tensor:__newindex(key, value)
  if type(key) ~= "string" then
    local advice = "for rows of a Variable use cg.scatter_update; for a new Tensor, cg.where"
    errors.raise("TypeError", "%s does not support item assignment: %s", self, advice)
  elseif key == "name" or key == "shape" or key == "device" then
    errors.raise("TypeError", "the %s of %s cannot be set", key, self)
  end
  rawset(self, key, value)
end

---@return string
function Tensor:__tostring()
  local dims = self:_dims()
  local shape = dims and ", shape=" .. tensor_shape.format(dims) or ""
  local device = self.device ~= "" and ", device=" .. self.device or ""
  return ('Tensor("%s"%s, dtype=%s%s)'):format(self.name, shape, self.dtype.name, device)
end

return api.publish(Tensor)
