-- The base of all queues: making one, and the ops that put elements in and take them out.
local None = require("cg.core.none")
local api = require("cg.core.api")
local as_dtype = require("cg.core.dtypes").as_dtype
local build = require("cg.core.build")
local class = require("cg.core.class")
local demand = require("cg.queues.demand")
local derivative = require("cg.ops.derivative")
local errors = require("cg.core.errors")
local graphs = require("cg.core.graph")
local tensor_shape = require("cg.core.tensor_shape")
local text = require("cg.core.text")

---@class cg.Graph
---@field _shared_queues? table<string, cg.QueueBase>

---What all queues can do. An element is a tuple with one tensor for each of `dtypes`. It is given as a list, or as a
---map if the queue has `names`, and comes back in the same form; a tuple of one comes back as that Tensor.
---@class cg.QueueBase
---@field name string
---@field dtypes cg.DType[]
---@field shapes? cg.TensorShape[]
---@field names? string[]
---@field queue_ref cg.Tensor Its handle.
---@field __name string
---@field _capacity integer
---@field _min_after_dequeue? integer
---@field _has_runner? boolean
local QueueBase = class.new("QueueBase")

function QueueBase:init()
  errors.raise("TypeError", "a %s cannot be made; make a FIFOQueue or a RandomShuffleQueue", self.__name)
end

---@param value any
---@return any[]
local function as_list(value) return build.is_list(value) and value or { value } end

---A list of sizes stands for one shape.
---@param shapes any
---@return cg.TensorShape[]
local function shape_list(shapes)
  local list, is_one = {}, true
  for _, entry in pairs(build.is_list(shapes) and shapes or {}) do
    is_one = is_one and (type(entry) == "number" or entry == None)
  end
  for k, shape in ipairs(is_one and { shapes } or shapes) do
    list[k] = tensor_shape.TensorShape(shape)
  end
  return list
end

---@return string
function QueueBase:_outline()
  local parts = { self.__name, self._capacity, self._min_after_dequeue }
  for k, dtype in ipairs(self.dtypes) do
    table.insert(parts, dtype.name .. tostring(self.shapes and self.shapes[k] or ""))
  end
  return table.concat(parts, " ")
end

---@param op_type string
---@param attributes table<string, any> With `capacity`, and perhaps `shared_name`.
---@param types any
---@param shapes any
---@param names? string|string[]
---@param name string
function QueueBase:_make(op_type, attributes, types, shapes, names, name)
  self.dtypes, self.shapes, self.names = {}, shapes and shape_list(shapes), names and as_list(names)
  for k, dtype in ipairs(as_list(types)) do
    self.dtypes[k] = as_dtype(dtype)
  end
  if self.names and #self.names ~= #self.dtypes then
    errors.raise("ValueError", "the queue has %d types, but %d names", #self.dtypes, #self.names)
  end
  self._capacity, self._min_after_dequeue = attributes.capacity, attributes.min_after_dequeue
  attributes.component_types, attributes.shapes = self.dtypes, self.shapes or {}

  local graph, shared_name = graphs.get_default_graph()._root, attributes.shared_name
  graph._shared_queues = graph._shared_queues or {}
  local twin = graph._shared_queues[shared_name]
  if twin and twin:_outline() ~= self:_outline() then
    errors.raise(
      "ValueError",
      "the shared queue '%s' is a %s, not a %s",
      shared_name,
      twin:_outline(),
      self:_outline()
    )
  end
  self.queue_ref = twin and twin.queue_ref
    or graph:_outermost(function() return build.op(op_type, {}, attributes, name) end)
  self.name = self.queue_ref.op.name
  if twin then return end
  if (shared_name or "") ~= "" then graph._shared_queues[shared_name] = self end
  demand.serve(self)
end

---@param op_type string
---@param suffix string
---@param name? string
---@param inputs any[] Those after the handle.
---@param attributes? table<string, any>
---@return cg.Operation
function QueueBase:_node(op_type, suffix, name, inputs, attributes)
  local default_name = self.name:match("[^/]*$") .. "_" .. suffix
  return build.node(op_type, { self.queue_ref, unpack(inputs) }, attributes, name or default_name)
end

---@param vals any
---@return any[]
function QueueBase:_as_tuple(vals)
  local is_map = build.is_list(vals) and type(next(vals)) == "string"
  if not self.names then
    if is_map then errors.raise("ValueError", "to take a map, the queue needs `names`; give it a list") end
    return as_list(vals)
  end
  local tuple, found = {}, 0
  for k, name in ipairs(is_map and self.names or {}) do
    tuple[k], found = vals[name], found + (vals[name] == nil and 0 or 1)
  end
  if found ~= #self.names or found ~= #text.sorted_keys(vals) then
    errors.raise("ValueError", "the queue takes a map with just the keys %s", table.concat(self.names, ", "))
  end
  return tuple
end

---@param tuple any[]
---@param many boolean
---@param name? string
---@return cg.Operation
function QueueBase:_enqueue(tuple, many, name)
  local suffix = many and "EnqueueMany" or "enqueue"
  if table.maxn(tuple) ~= #self.dtypes then
    local advice = #self.dtypes == 1
        and ". Put a list that is one tensor in a list of its own: { { 1, 2, 3 } }"
      or ""
    errors.raise(
      "ValueError",
      "the queue takes a list of %d tensors, not of %d%s",
      #self.dtypes,
      table.maxn(tuple),
      advice
    )
  end
  return build.scope(name or self.name:match("[^/]*$") .. "_" .. suffix, self.queue_ref, function(scope)
    local tensors, count = {}, -1
    for k, dtype in ipairs(self.dtypes) do
      tensors[k] = build.typed_tensor(tuple[k], dtype, "component_" .. k - 1)
      local dims, wanted = tensors[k]:_dims(), self.shapes and tensor_shape.to_dims(self.shapes[k])
      local size = many and dims and dims[1]
      if many and dims and not (size and tensor_shape.compatible({ size }, { count })) then
        errors.raise(
          "ValueError",
          "enqueue_many needs tensors whose first axes have one size, unlike %s",
          tensors[k]
        )
      end
      count = math.max(count, size or -1)
      if not tensor_shape.compatible(size and { unpack(dims, 2) } or dims, wanted) then
        local message = "the queue holds the shape %s, but %s got %s"
        errors.raise("ValueError", message, self.shapes[k], many and "enqueue_many" or "enqueue", tensors[k])
      end
    end
    return build.node(
      many and "QueueEnqueueManyV2" or "QueueEnqueueV2",
      { self.queue_ref, tensors },
      nil,
      scope
    )
  end)
end

---An Operation that adds one element. On a closed queue it fails with a CancelledError.
---@param vals cg.Components
---@param name? string
---@return cg.Operation
function QueueBase:enqueue(vals, name) return self:_enqueue(self:_as_tuple(vals), false, name) end

---An Operation that adds an element for each row of the tensors.
---@param vals cg.Components
---@param name? string
---@return cg.Operation
function QueueBase:enqueue_many(vals, name) return self:_enqueue(self:_as_tuple(vals), true, name) end

---@param kind string
---@param n? cg.TensorLike
---@param name? string
---@return any
function QueueBase:_dequeue(kind, n, name)
  local op = self:_node("Queue" .. kind .. "V2", kind, name, { n }, { component_types = self.dtypes })
  local rows, named =
    tensor_shape.TensorShape({ n and (kind == "DequeueMany" and type(n) == "number" and n or None) }), {}
  for k, output in ipairs(op.outputs) do
    if self.shapes then output:set_shape(rows:concatenate(self.shapes[k])) end
    named[self.names and self.names[k] or k] = output
  end
  return not self.names and #named == 1 and named[1] or named
end

---Takes one element. When the queue is closed and empty, a run fails with an OutOfRangeError.
---@param name? string
---@return any
function QueueBase:dequeue(name) return self:_dequeue("Dequeue", nil, name) end

---Takes `n` elements, stacked along a new first axis, or else none. The queue must have `shapes`.
---@param n cg.TensorLike It may exceed the capacity if a runner fills the queue.
---@param name? string
---@return any
function QueueBase:dequeue_many(n, name) return self:_dequeue("DequeueMany", n, name) end

---Like `dequeue_many`, but a closed queue gives what it has left.
---@param n cg.TensorLike
---@param name? string
---@return any
function QueueBase:dequeue_up_to(n, name) return self:_dequeue("DequeueUpTo", n, name) end

---An Operation that says that no more elements will come. Those in the queue can still be taken.
---@param cancel_pending_enqueues? boolean Also drops the elements that wait for room.
---@param name? string
---@return cg.Operation
function QueueBase:close(cancel_pending_enqueues, name)
  return self:_node("QueueCloseV2", "Close", name, {}, { cancel_pending_enqueues = cancel_pending_enqueues })
end

---Whether the queue is closed, once its runners have filled it.
---@param name? string
---@return cg.Tensor
function QueueBase:is_closed(name) return self:_node("QueueIsClosedV2", "Is_Closed", name, {}).outputs[1] end

---The number of elements in the queue, once its runners have filled it.
---@param name? string
---@return cg.Tensor
function QueueBase:size(name) return self:_node("QueueSizeV2", "Size", name, {}).outputs[1] end

---@return string
function QueueBase:__tostring() return ("<cg.%s '%s'>"):format(self.__name, self.name) end

derivative.none(
  "no gradient passes through a queue",
  "QueueEnqueueV2",
  "QueueEnqueueManyV2",
  "QueueDequeueV2",
  "QueueDequeueManyV2",
  "QueueDequeueUpToV2",
  "QueueCloseV2",
  "QueueSizeV2",
  "QueueIsClosedV2"
)

return api.publish(QueueBase)
