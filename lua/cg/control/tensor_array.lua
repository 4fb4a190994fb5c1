-- TensorArrays: lists of tensors that a loop can fill and read.
local None = require("cg.core.none")
local api = require("cg.core.api")
local build = require("cg.core.build")
local class = require("cg.core.class")
local constants = require("cg.ops.constants")
local control = require("cg.ops.control")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local lists = require("cg.ops.lists")
local log = require("cg.core.log")
local shapes = require("cg.ops.shapes")
local tensor_shape = require("cg.core.tensor_shape")
local unary = require("cg.ops.unary")

---@param index cg.TensorLike
---@return cg.Tensor
local function as_index(index)
  index = build.indices(index, "index")
  return index.dtype.is_integer and unary.cast(index, dtypes.int32)
    or build.typed_tensor(index, dtypes.int32, "index")
end

---A list of tensors of one type, with indices from 0. It is a value: `write` returns a new TensorArray, which the rest of
---the graph must use. An element that was never written reads as zeros, if its shape can be known.
---
---    local last = cg.while_loop(
---      function(k, _) return cg.less(k, 4) end,
---      function(k, squares) return k + 1, squares:write(k, k * k) end,
---      { cg.constant(0, cg.int32), cg.TensorArray(cg.int32, 4) }
---    )
---    print(cg.Session():run(last[2]:stack())) --> [0 1 4 9]
---@class cg.TensorArray
---@field dtype cg.DType
---@field dynamic_size boolean
---@field element_shape cg.TensorShape What is known so far.
---@field flow cg.Tensor The list itself, to depend on.
---@field graph cg.Graph
---@field _shared { dims?: integer[], infers: boolean, length?: integer } With all that are made from it.
---@field _is_used? boolean
---@field _successor? cg.TensorArray What its last write returned.
---@overload fun(dtype: cg.DType, ...: any): cg.TensorArray
local TensorArray = class.new("TensorArray")

---@param dtype cg.DType
---@param size? cg.TensorLike Needed unless `flow` is given.
---@param dynamic_size? boolean Whether a write past the end makes it grow.
---@param clear_after_read? boolean An element may always be read again; its memory is freed when nothing needs it.
---@param tensor_array_name? string Stands in for `name`.
---@param handle? any Not supported.
---@param flow? cg.Tensor That of another TensorArray, whose elements this one then has.
---@param infer_shape? boolean Whether all elements must have one shape; true if left out.
---@param element_shape? cg.ShapeLike
---@param colocate_with_first_write_call? boolean Always so, since there is one device.
---@param name? string
function TensorArray:init(
  dtype,
  size,
  dynamic_size,
  clear_after_read,
  tensor_array_name,
  handle,
  flow,
  infer_shape,
  element_shape,
  colocate_with_first_write_call,
  name
)
  api.unsupported("handle", handle)
  if (size == nil) == (flow == nil) then
    errors.raise(
      "ValueError",
      "a TensorArray needs either `size` or `flow`; one that grows starts with { size = 0, dynamic_size = true }"
    )
  end
  self.dtype, self.dynamic_size = dtype, dynamic_size == true
  self._shared = { dims = tensor_shape.to_dims(element_shape), infers = infer_shape ~= false }
  self.flow = flow and build.typed_tensor(flow, dtypes.variant, "flow")
    or build.scope(name or tensor_array_name or "TensorArray", size, function(scope)
      size = as_index(size)
      return lists.reserve(dtype, self._shared.dims, size, scope)
    end)
  local known = size and not dynamic_size and size:_value()
  self.graph, self._shared.length = self.flow.graph, known and known:item() or nil
end

---@param key string
---@return any
function TensorArray:__index(key)
  if key == "element_shape" then return tensor_shape.TensorShape(self._shared.dims or None) end
  if type(key) ~= "string" then
    errors.raise("TypeError", "a TensorArray has no square brackets; use read(index), from 0")
  end
  return TensorArray[key]
end

---@return cg.Tensor
function TensorArray:_list()
  self._is_used = true
  return self.flow
end

function TensorArray:_as_element()
  errors.raise(
    "TypeError",
    "a TensorArray is no Tensor; use its stack() or read(index), or to depend on it, its `flow`"
  )
end

function TensorArray:_warn_of_dropped_write()
  if self._successor and not self._successor._is_used then
    log.warn(
      "this TensorArray was written to, but the result was dropped; write `array = array:write(index, value)`"
    )
    self._successor = nil
  end
end

---@return cg.Tensor
function TensorArray:_list_to_read()
  self:_warn_of_dropped_write()
  return self:_list()
end

---@param flow cg.Tensor
---@return cg.TensorArray
function TensorArray:_with(flow)
  local fields = {
    dtype = self.dtype,
    dynamic_size = self.dynamic_size,
    flow = flow,
    graph = flow.graph,
    _shared = self._shared,
  }
  return setmetatable(fields, getmetatable(self))
end

---Calls `change(value)`, which returns the new list, after noting the shape of the elements.
---@param name string
---@param value cg.TensorLike
---@param element_dims fun(dims: integer[]): integer[]?
---@param change fun(value: cg.Tensor): cg.Tensor
---@return cg.TensorArray
function TensorArray:_changed(name, value, element_dims, change)
  return build.scope(name, { self.flow, value }, function()
    value = build.typed_tensor(value, self.dtype, "value")
    local shared, dims = self._shared, value:_dims()
    dims = dims and element_dims(dims)
    if not tensor_shape.compatible(shared.dims, dims) then
      local message =
        "the elements of this TensorArray have the shape %s, not %s; for several shapes, give { infer_shape = false }"
      errors.raise("ValueError", message, self.element_shape, tensor_shape.format(dims))
    end
    if shared.infers then shared.dims = tensor_shape.merged(shared.dims, dims) end
    self._successor = self:_with(change(value))
    return self._successor
  end)
end

---@param dims integer[]
---@return integer[]
local function row_dims(dims) return { unpack(dims, 2) } end

---The element at an index.
---@param index cg.TensorLike
---@param name? string
---@return cg.Tensor
function TensorArray:read(index, name)
  return build.scope(
    name or "TensorArrayRead",
    self.flow,
    function(scope)
      return lists.get(self:_list_to_read(), as_index(index), self.dtype, self._shared.dims, scope)
    end
  )
end

---A TensorArray like this one, with `value` at the index.
---@param index cg.TensorLike
---@param value cg.TensorLike
---@param name? string
---@return cg.TensorArray
function TensorArray:write(index, value, name)
  return self:_changed(name or "TensorArrayWrite", value, function(dims) return dims end, function(element)
    local list = self:_list()
    index = as_index(index)
    if self.dynamic_size then
      local length = lists.length(list)
      list = lists.resize(list, build.op("Maximum", { length, index + 1 }), length)
    end
    return lists.set(list, index, element)
  end)
end

---All elements, as the rows of one tensor.
---@param name? string
---@return cg.Tensor
function TensorArray:stack(name)
  return lists.stack(
    self:_list_to_read(),
    self.dtype,
    self._shared.dims,
    self._shared.length,
    name or "TensorArrayStack"
  )
end

---The elements at some indices, as the rows of one tensor.
---@param indices cg.TensorLike
---@param name? string
---@return cg.Tensor
function TensorArray:gather(indices, name)
  return build.scope(
    name or "TensorArrayGather",
    self.flow,
    function(scope)
      return lists.gather(self:_list_to_read(), as_index(indices), self.dtype, self._shared.dims, scope)
    end
  )
end

---All elements, joined along their first axis.
---@param name? string
---@return cg.Tensor
function TensorArray:concat(name)
  return lists.concat(self:_list_to_read(), self.dtype, self._shared.dims, nil, name or "TensorArrayConcat")
end

---@param indices cg.Tensor
---@param rows cg.Tensor
---@return cg.Tensor
function TensorArray:_scattered(indices, rows)
  local list = self:_list()
  if not self.dynamic_size then
    local message = "a TensorArray grows only with dynamic_size, but these indices reach past its end:"
    indices = control._checked(indices, indices:less(lists.length(list)), message)
  end
  return lists.scatter(list, indices, rows)
end

---A TensorArray like this one, with the rows of `value` at the indices.
---@param indices cg.TensorLike
---@param value cg.TensorLike
---@param name? string
---@return cg.TensorArray
function TensorArray:scatter(indices, value, name)
  return self:_changed(
    name or "TensorArrayScatter",
    value,
    row_dims,
    function(rows) return self:_scattered(as_index(indices), rows) end
  )
end

---A TensorArray like this one, whose first elements are the rows of `value`.
---@param value cg.TensorLike
---@param name? string
---@return cg.TensorArray
function TensorArray:unstack(value, name)
  return self:_changed(
    name or "TensorArrayUnstack",
    value,
    row_dims,
    function(rows) return self:_scattered(constants.range(shapes.shape(rows)[1]), rows) end
  )
end

---A TensorArray whose elements are runs of the rows of `value`.
---@param value cg.TensorLike
---@param lengths cg.TensorLike How many rows go to each element.
---@param name? string
---@return cg.TensorArray
function TensorArray:split(value, lengths, name)
  return self:_changed(
    name or "TensorArraySplit",
    value,
    function(dims) return { -1, unpack(dims, 2) } end,
    function(rows)
      lengths = unary.cast(build.indices(lengths, "lengths"), dtypes.int64)
      if not self.dynamic_size then
        local fits = shapes.size(lengths):equal(lists.length(self:_list()))
        lengths = control._checked(
          lengths,
          fits,
          "without dynamic_size, a TensorArray needs one length for each element, not"
        )
      end
      self._is_used = true
      return lists.split(rows, lengths)
    end
  )
end

---The number of elements, as an int32 Tensor.
---@param name? string
---@return cg.Tensor
function TensorArray:size(name) return lists.length(self:_list(), name or "TensorArraySize") end

---The same elements, after the current control dependencies.
---@return cg.TensorArray
function TensorArray:identity() return self:_with(shapes.identity(self:_list())) end

---An Operation that does nothing: the memory is freed when nothing needs it.
---@param name? string
---@return cg.Operation
function TensorArray:close(name) return control.no_op(name or "TensorArrayClose") end

---@return string
function TensorArray:__tostring()
  return ("<cg.TensorArray '%s' element_shape=%s dtype=%s>"):format(
    self.flow.name,
    self.element_shape,
    self.dtype
  )
end

return { TensorArray = api.publish(TensorArray) }
