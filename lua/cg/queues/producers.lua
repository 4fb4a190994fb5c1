-- Input producers: queues that a runner fills with the rows of a tensor, epoch after epoch.
local Variable = require("cg.variables.variable")
local assign = require("cg.variables.assign")
local build = require("cg.core.build")
local control = require("cg.ops.control")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local nest = require("cg.core.nest")
local queues = require("cg.queues.queue")
local runner = require("cg.queues.runner")
local sampling = require("cg.ops.sampling")
local scopes = require("cg.core.scopes")
local summary = require("cg.summary.ops")
local tensor_shape = require("cg.core.tensor_shape")

local M = {}

local USUAL_CAPACITY = 32

---Adds the summary of how full a queue is, beyond the elements that it keeps back.
---@param queue cg.QueueBase
---@param name? string
function M._summarize(queue, name)
  local kept, size = queue._min_after_dequeue, queue:size()
  local room = queue._capacity - (kept or 0)
  if kept then size = build.op("Maximum", { 0, size - kept }) end
  name = name
    or kept and ("fraction_over_%d_of_%d_full"):format(kept, room)
    or ("fraction_of_%d_full"):format(room)
  summary.scalar(name, build.op("Cast", { size }, { DstT = dtypes.float32 }) * (1 / room))
end

---@param initial_value cg.Tensor
---@param name string
---@param validate_shape boolean
---@return cg.Variable
local function local_variable(initial_value, name, validate_shape)
  return Variable(initial_value, false, { scopes.GraphKeys.LOCAL_VARIABLES }, validate_shape, nil, name)
end

---The sorted paths that match a pattern when `cg.local_variables_initializer()` is run.
---@param pattern cg.TensorLike One, or a list.
---@param name? string
---@return cg.Variable
function M.match_filenames_once(pattern, name)
  return build.scope(
    name or "matching_filenames",
    pattern,
    function(scope) return local_variable(build.op("MatchingFiles", { pattern }), scope, false) end
  )
end

---The tensor, for `num_epochs` runs; later ones fail with an OutOfRangeError. The count is a local variable, so run
---`cg.local_variables_initializer()` first.
---@param tensor cg.TensorLike
---@param num_epochs? integer No limit if left out.
---@param name? string
---@return cg.Tensor
function M.limit_epochs(tensor, num_epochs, name)
  if not num_epochs then return build.tensor(tensor) end
  if num_epochs <= 0 then errors.raise("ValueError", "num_epochs must be positive, not %d", num_epochs) end
  return build.scope(name or "limit_epochs", tensor, function(scope)
    local counter =
      assign.count_up_to(local_variable(build.tensor(0, dtypes.int64), "epochs", true), num_epochs)
    return control._after(counter, tensor, scope)
  end)
end

---A queue that a runner fills with the rows of a tensor.
---@param input_tensor cg.TensorLike
---@param element_shape? cg.ShapeLike That of a row; needed if the tensor's shape does not tell.
---@param num_epochs? integer After this many passes the queue closes; see `limit_epochs`. No limit if left out.
---@param shuffle? boolean Whether each pass has an order of its own; true if left out.
---@param seed? integer
---@param capacity? integer 32 if left out.
---@param shared_name? string
---@param summary_name? string If given, adds a summary of how full the queue is.
---@param name? string
---@param cancel_op? cg.Operation
---@return cg.FIFOQueue
function M.input_producer(
  input_tensor,
  element_shape,
  num_epochs,
  shuffle,
  seed,
  capacity,
  shared_name,
  summary_name,
  name,
  cancel_op
)
  return build.scope(name or "input_producer", input_tensor, function()
    local rows = build.tensor(input_tensor, nil, "input_tensor")
    local dims = rows:_dims()
    if dims and #dims == 0 then
      errors.raise("ValueError", "a producer needs a list, not the scalar %s", rows)
    end
    local shape =
      tensor_shape.to_known_dims(element_shape or dims and { unpack(dims, 2) }, "the element_shape")
    if shuffle ~= false then rows = sampling.random_shuffle(rows, seed) end
    rows = M.limit_epochs(rows, num_epochs)
    local queue = queues.FIFOQueue(
      capacity or USUAL_CAPACITY,
      { rows.dtype },
      { shape },
      nil,
      shared_name,
      name
    )
    runner.add_queue_runner(runner.QueueRunner(queue, { queue:enqueue_many({ rows }) }, nil, cancel_op))
    if summary_name then M._summarize(queue, summary_name) end
    return queue
  end)
end

---@param capacity? integer
---@return string
local function summary_name_for(capacity) return ("fraction_of_%d_full"):format(capacity or USUAL_CAPACITY) end

---A queue that a runner fills with strings, such as the file names for a reader.
---@param string_tensor cg.TensorLike A list that is not empty.
---@param num_epochs? integer After this many passes the queue closes; see `limit_epochs`. No limit if left out.
---@param shuffle? boolean Whether each pass has an order of its own; true if left out.
---@param seed? integer
---@param capacity? integer 32 if left out.
---@param shared_name? string
---@param name? string
---@param cancel_op? cg.Operation
---@return cg.FIFOQueue
function M.string_input_producer(
  string_tensor,
  num_epochs,
  shuffle,
  seed,
  capacity,
  shared_name,
  name,
  cancel_op
)
  local NO_STRINGS = "string_input_producer got no strings; did a pattern match no file?"
  if type(string_tensor) == "string" then
    errors.raise("ValueError", 'string_input_producer takes a list: write { "%s" }', string_tensor)
  end
  if build.is_list(string_tensor) and #string_tensor == 0 then
    errors.raise("ValueError", "%s", NO_STRINGS)
  end
  return build.scope(name or "input_producer", string_tensor, function(scope)
    local strings = build.typed_tensor(string_tensor, dtypes.string)
    strings = control._checked(strings, build.op("Greater", { build.op("Size", { strings }), 0 }), NO_STRINGS)
    return M.input_producer(
      strings,
      {},
      num_epochs,
      shuffle,
      seed,
      capacity,
      shared_name,
      summary_name_for(capacity),
      scope,
      cancel_op
    )
  end)
end

---A queue that a runner fills with the int32 numbers from 0 to `limit` - 1.
---@param limit cg.TensorLike
---@param num_epochs? integer After this many passes the queue closes; see `limit_epochs`. No limit if left out.
---@param shuffle? boolean Whether each pass has an order of its own; true if left out.
---@param seed? integer
---@param capacity? integer 32 if left out.
---@param shared_name? string
---@param name? string
---@return cg.FIFOQueue
function M.range_input_producer(limit, num_epochs, shuffle, seed, capacity, shared_name, name)
  return build.scope(name or "input_producer", limit, function(scope)
    local numbers = build.op("Range", { 0, build.indices(limit), 1 }, nil, "range")
    return M.input_producer(
      numbers,
      {},
      num_epochs,
      shuffle,
      seed,
      capacity,
      shared_name,
      summary_name_for(capacity),
      scope
    )
  end)
end

---A list with one row of each tensor: the same row of all, and another in each run.
---@param tensor_list any[] They have the same number of rows.
---@param num_epochs? integer After this many passes a run fails with an OutOfRangeError; see `limit_epochs`.
---@param shuffle? boolean Whether each pass has an order of its own; true if left out.
---@param seed? integer
---@param capacity? integer 32 if left out.
---@param shared_name? string
---@param name? string
---@return cg.Tensor[]
function M.slice_input_producer(tensor_list, num_epochs, shuffle, seed, capacity, shared_name, name)
  if #tensor_list == 0 then errors.raise("ValueError", "slice_input_producer needs at least one tensor") end
  return build.scope(name or "input_producer", tensor_list, function()
    local tensors, count = {}, -1
    for k = 1, table.maxn(tensor_list) do
      tensors[k] = build.tensor(tensor_list[k])
      local size = (tensors[k]:_dims() or { -1 })[1]
      if not size or not tensor_shape.compatible({ size }, { count }) then
        local message =
          "slice_input_producer needs a list of tensors with the same number of rows, but got %s%s"
        errors.raise("ValueError", message, k > 1 and tostring(tensors[1]) .. " and " or "", tensors[k])
      end
      count = math.max(count, size)
    end
    local limit = build.op("Shape", { tensors[1] })[1]
    local index = M.range_input_producer(limit, num_epochs, shuffle, seed, capacity, shared_name):dequeue()
    return nest.map(tensors, function(tensor) return build.op("GatherV2", { tensor, index, 0 }) end)
  end)
end

return M
