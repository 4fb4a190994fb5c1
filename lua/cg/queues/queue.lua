-- The kinds of queues. They hold tuples of tensors from one run to the next.
local QueueBase = require("cg.queues.base")
local api = require("cg.core.api")
local class = require("cg.core.class")
local demand = require("cg.queues.demand")
local derivative = require("cg.ops.derivative")
local random = require("cg.ops.random")

local M = { QueueBase = QueueBase }

---A queue that gives its elements in the order in which they came.
---
---    local queue, sess = cg.FIFOQueue(10, cg.int32), cg.Session()
---    sess:run(queue:enqueue_many({ { 5, 6, 7 } }))
---    print(sess:run(queue:dequeue()), sess:run(queue:size())) --> 5  2
---@class cg.FIFOQueue: cg.QueueBase
---@overload fun(capacity: integer, dtypes: any, ...: any): cg.FIFOQueue
local FIFOQueue = class.new("FIFOQueue", QueueBase)

---@param capacity integer -1 for no limit.
---@param dtypes any A type, or a list with one for each tensor of an element.
---@param shapes? any A fully known shape for each type. Without them, elements may have any shape.
---@param names? string|string[] A key for each type.
---@param shared_name? string The queues of a graph that have the same one are one queue.
---@param name? string
function FIFOQueue:init(capacity, dtypes, shapes, names, shared_name, name)
  self:_make(
    "FIFOQueueV2",
    { capacity = capacity, shared_name = shared_name },
    dtypes,
    shapes,
    names,
    name or "fifo_queue"
  )
end

M.FIFOQueue = api.publish(FIFOQueue)

---A FIFOQueue whose shapes may have unknown sizes. A batch is padded to its largest element, with zeros or "".
---@class cg.PaddingFIFOQueue: cg.QueueBase
---@overload fun(capacity: integer, dtypes: any, shapes: any, ...: any): cg.PaddingFIFOQueue
local PaddingFIFOQueue = class.new("PaddingFIFOQueue", QueueBase)

---@param capacity integer -1 for no limit.
---@param dtypes any A type, or a list with one for each tensor of an element.
---@param shapes any A shape of known rank for each type.
---@param names? string|string[] A key for each type.
---@param shared_name? string The queues of a graph that have the same one are one queue.
---@param name? string
function PaddingFIFOQueue:init(capacity, dtypes, shapes, names, shared_name, name)
  local attributes = { capacity = capacity, shared_name = shared_name }
  self:_make("PaddingFIFOQueueV2", attributes, dtypes, shapes, names, name or "padding_fifo_queue")
end

M.PaddingFIFOQueue = api.publish(PaddingFIFOQueue)

---A queue that gives its elements in random order: TensorFlow's, for the same seeds and contents.
---@class cg.RandomShuffleQueue: cg.QueueBase
---@overload fun(capacity: integer, min_after_dequeue: integer, dtypes: any, ...: any): cg.RandomShuffleQueue
local RandomShuffleQueue = class.new("RandomShuffleQueue", QueueBase)

---@param capacity integer -1 for no limit.
---@param min_after_dequeue integer How many elements it keeps back until it is closed, so that they mix.
---@param dtypes any A type, or a list with one for each tensor of an element.
---@param shapes? any A fully known shape for each type. Without them, elements may have any shape.
---@param names? string|string[] A key for each type.
---@param seed? integer
---@param shared_name? string The queues of a graph that have the same one are one queue.
---@param name? string
function RandomShuffleQueue:init(capacity, min_after_dequeue, dtypes, shapes, names, seed, shared_name, name)
  local attributes = random._seed_attrs(seed)
  attributes.capacity, attributes.min_after_dequeue, attributes.shared_name =
    capacity, min_after_dequeue, shared_name
  self:_make("RandomShuffleQueueV2", attributes, dtypes, shapes, names, name or "random_shuffle_queue")
end

M.RandomShuffleQueue = api.publish(RandomShuffleQueue)

---@class cg.Operation
---@field _queue? cg.QueueBase Of an imported queue's node.

---Makes the object for a queue's node that was imported.
---@param op cg.Operation
function M._adopt(op)
  local attributes = op:_attrs()
  op._queue = setmetatable({
    name = op.name,
    queue_ref = op.outputs[1],
    dtypes = attributes.component_types,
    shapes = attributes.shapes[1] and attributes.shapes or nil,
    _capacity = attributes.capacity,
    _min_after_dequeue = attributes.min_after_dequeue,
  }, M[op.type:gsub("V2$", "")])
  demand.serve(op._queue)
end

derivative.none(
  "no gradient passes through a queue",
  "FIFOQueueV2",
  "PaddingFIFOQueueV2",
  "RandomShuffleQueueV2"
)

return M
