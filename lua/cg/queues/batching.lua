-- Gathers single examples into batches, through a queue.
local build = require("cg.core.build")
local errors = require("cg.core.errors")
local producers = require("cg.queues.producers")
local queues = require("cg.queues.queue")
local runner = require("cg.queues.runner")
local tensor_shape = require("cg.core.tensor_shape")
local text = require("cg.core.text")

local M = {}

local MOST_THREADS = 2 ^ 16

---@class cg.Batching
---@field batch_size cg.TensorLike
---@field capacity? integer
---@field min_after_dequeue? integer Only when shuffling.
---@field seed? integer
---@field enqueue_many? boolean
---@field shapes? any
---@field dynamic_pad? boolean
---@field allow_smaller_final_batch? boolean
---@field shared_name? string

---@param source any A list or map of tensors.
---@return cg.Tensor[] tensors
---@return string[]? names The sorted keys of a map.
local function tensors_of(source)
  if not build.is_list(source) or next(source) == nil then
    errors.raise(
      "ValueError",
      "a batch is made from a list or map of tensors, such as { image, label }, not %s",
      text.describe(source)
    )
  end
  local tensors, names = {}, type(next(source)) == "string" and text.sorted_keys(source) or nil
  for k = 1, names and #names or table.maxn(source) do
    local value = source[names and names[k] or k]
    if value == nil then errors.raise("TypeError", "element %d of the list is nil", k) end
    tensors[k] = build.tensor(value)
  end
  return tensors, names
end

---What is known of the shape of an example in one component.
---@param tuples cg.Tensor[][]
---@param position integer
---@param how cg.Batching
---@return integer[]
local function example_shape(tuples, position, how)
  local merged
  for _, tuple in ipairs(tuples) do
    local dims = tuple[position]:_dims()
    dims = dims and { unpack(dims, how.enqueue_many and 2 or 1) }
    merged = merged or dims
    for axis, size in ipairs(tensor_shape.compatible(merged, dims) and dims or {}) do
      merged[axis] = math.max(merged[axis], size)
    end
  end
  if not merged or not (how.dynamic_pad or tensor_shape.count(merged)) then
    local advice = merged and not how.min_after_dequeue and ", or { dynamic_pad = true }" or ""
    local message = "to be batched, %s needs a known shape. Use set_shape or cg.reshape, or give `shapes`%s"
    errors.raise("ValueError", message, tuples[1][position], advice)
  end
  return merged
end

---@param tuples cg.Tensor[][]
---@param names? string[]
---@param how cg.Batching
---@return cg.QueueBase
local function queue_for(tuples, names, how)
  local types, shapes, capacity = {}, {}, how.capacity or 32
  for k, tensor in ipairs(tuples[1]) do
    types[k], shapes[k] = tensor.dtype, not how.shapes and example_shape(tuples, k, how) or nil
  end
  shapes = how.shapes or shapes
  if how.min_after_dequeue then
    return queues.RandomShuffleQueue(
      capacity,
      how.min_after_dequeue,
      types,
      shapes,
      names,
      how.seed,
      how.shared_name
    )
  end
  return (how.dynamic_pad and queues.PaddingFIFOQueue or queues.FIFOQueue)(
    capacity,
    types,
    shapes,
    names,
    how.shared_name
  )
end

---@param sources any[] Lists or maps of tensors.
---@param threads_each integer
---@param name string
---@param how cg.Batching
---@return any
local function batched(sources, threads_each, name, how)
  if #sources == 0 then errors.raise("ValueError", "at least one list of tensors is needed") end
  if threads_each < 1 then
    errors.raise("ValueError", "num_threads must be positive, not %d", threads_each)
  elseif threads_each > MOST_THREADS then
    errors.raise("ValueError", "num_threads must be at most %d, not %s", MOST_THREADS, threads_each)
  end
  if type(how.batch_size) == "number" and how.batch_size < 1 then
    errors.raise("ValueError", "batch_size must be positive, not %s", how.batch_size)
  end
  local members = {}
  for _, source in ipairs(sources) do
    for _, value in pairs(build.is_list(source) and source or {}) do
      table.insert(members, value)
    end
  end
  return build.scope(name, members, function(scope)
    local tuples, keys, enqueue_ops = {}, {}, {}
    for k, source in ipairs(sources) do
      tuples[k], keys[k] = tensors_of(source)
      if
        #tuples[k] ~= #tuples[1] or table.concat(keys[k] or {}, "\0") ~= table.concat(keys[1] or {}, "\0")
      then
        errors.raise(
          "ValueError",
          "source %d has other keys, or another number of tensors, than the first",
          k
        )
      end
    end
    local queue = queue_for(tuples, keys[1], how)
    for _, tuple in ipairs(tuples) do
      local op = queue:_enqueue(tuple, how.enqueue_many == true)
      for _ = 1, threads_each do
        table.insert(enqueue_ops, op)
      end
    end
    runner.add_queue_runner(runner.QueueRunner(queue, enqueue_ops))
    producers._summarize(queue)
    return (how.allow_smaller_final_batch and queue.dequeue_up_to or queue.dequeue_many)(
      queue,
      how.batch_size,
      scope
    )
  end)
end

---Batches of the examples that successive runs of `tensors` would give. It adds a queue and its runner.
---
---    local row = cg.train.slice_input_producer({ { 1, 2, 3 } }, { shuffle = false })
---    local batch, sess = cg.train.batch(row, 4), cg.Session()
---    cg.train.start_queue_runners(sess)
---    print(sess:run(batch)) --> [1. 2. 3. 1.]
---@param tensors any A list or map. The result has the same form, but a list of one gives a Tensor.
---@param batch_size cg.TensorLike
---@param num_threads? integer How many threads take turns; it changes neither the order nor the speed.
---@param capacity? integer 32 if left out. It may be below `batch_size`.
---@param enqueue_many? boolean Whether each row of the tensors is an example.
---@param shapes? any Those of an example, if the tensors do not tell.
---@param dynamic_pad? boolean Allows unknown sizes, and pads each batch to its largest example.
---@param allow_smaller_final_batch? boolean Otherwise the examples that are left at the end are not given.
---@param shared_name? string
---@param name? string
---@return any
function M.batch(
  tensors,
  batch_size,
  num_threads,
  capacity,
  enqueue_many,
  shapes,
  dynamic_pad,
  allow_smaller_final_batch,
  shared_name,
  name
)
  return batched({ tensors }, num_threads or 1, name or "batch", {
    batch_size = batch_size,
    capacity = capacity,
    enqueue_many = enqueue_many,
    shapes = shapes,
    dynamic_pad = dynamic_pad,
    allow_smaller_final_batch = allow_smaller_final_batch,
    shared_name = shared_name,
  })
end

---Like `batch`, with examples from several sources in turn, such as several readers.
---@param tensors_list any[] Lists or maps of tensors, all alike.
---@param batch_size cg.TensorLike
---@param capacity? integer 32 if left out. It may be below `batch_size`.
---@param enqueue_many? boolean Whether each row of the tensors is an example.
---@param shapes? any Those of an example, if the tensors do not tell.
---@param dynamic_pad? boolean Allows unknown sizes, and pads each batch to its largest example.
---@param allow_smaller_final_batch? boolean Otherwise the examples that are left at the end are not given.
---@param shared_name? string
---@param name? string
---@return any
function M.batch_join(
  tensors_list,
  batch_size,
  capacity,
  enqueue_many,
  shapes,
  dynamic_pad,
  allow_smaller_final_batch,
  shared_name,
  name
)
  return batched(tensors_list, 1, name or "batch_join", {
    batch_size = batch_size,
    capacity = capacity,
    enqueue_many = enqueue_many,
    shapes = shapes,
    dynamic_pad = dynamic_pad,
    allow_smaller_final_batch = allow_smaller_final_batch,
    shared_name = shared_name,
  })
end

---Like `batch`, with the examples drawn at random from a queue.
---@param tensors any A list or map. The result has the same form, but a list of one gives a Tensor.
---@param batch_size cg.TensorLike
---@param capacity integer How many examples each batch is drawn from.
---@param min_after_dequeue integer The fewest that stay in the queue before the input ends.
---@param num_threads? integer How many threads take turns; it changes neither the order nor the speed.
---@param seed? integer
---@param enqueue_many? boolean Whether each row of the tensors is an example.
---@param shapes? any Those of an example, if the tensors do not tell.
---@param allow_smaller_final_batch? boolean Otherwise the examples that are left at the end are not given.
---@param shared_name? string
---@param name? string
---@return any
function M.shuffle_batch(
  tensors,
  batch_size,
  capacity,
  min_after_dequeue,
  num_threads,
  seed,
  enqueue_many,
  shapes,
  allow_smaller_final_batch,
  shared_name,
  name
)
  return batched({ tensors }, num_threads or 1, name or "shuffle_batch", {
    batch_size = batch_size,
    capacity = capacity,
    min_after_dequeue = min_after_dequeue,
    seed = seed,
    enqueue_many = enqueue_many,
    shapes = shapes,
    allow_smaller_final_batch = allow_smaller_final_batch,
    shared_name = shared_name,
  })
end

---Like `shuffle_batch`, with examples from several sources in turn.
---@param tensors_list any[] Lists or maps of tensors, all alike.
---@param batch_size cg.TensorLike
---@param capacity integer How many examples each batch is drawn from.
---@param min_after_dequeue integer The fewest that stay in the queue before the input ends.
---@param seed? integer
---@param enqueue_many? boolean Whether each row of the tensors is an example.
---@param shapes? any Those of an example, if the tensors do not tell.
---@param allow_smaller_final_batch? boolean Otherwise the examples that are left at the end are not given.
---@param shared_name? string
---@param name? string
---@return any
function M.shuffle_batch_join(
  tensors_list,
  batch_size,
  capacity,
  min_after_dequeue,
  seed,
  enqueue_many,
  shapes,
  allow_smaller_final_batch,
  shared_name,
  name
)
  return batched(tensors_list, 1, name or "shuffle_batch_join", {
    batch_size = batch_size,
    capacity = capacity,
    min_after_dequeue = min_after_dequeue,
    seed = seed,
    enqueue_many = enqueue_many,
    shapes = shapes,
    allow_smaller_final_batch = allow_smaller_final_batch,
    shared_name = shared_name,
  })
end

return M
