-- Datasets, and the methods that make one from another. cg.data.sources adds the functions that start one.
local Iterator = require("cg.data.iterator")
local api = require("cg.core.api")
local build = require("cg.core.build")
local class = require("cg.core.class")
local derivative = require("cg.ops.derivative")
local dtypes = require("cg.core.dtypes")
local each = require("cg.data.each")
local elements = require("cg.data.elements")
local errors = require("cg.core.errors")
local functions = require("cg.data.functions")
local nest = require("cg.core.nest")
local padding = require("cg.data.padding")
local random = require("cg.ops.random")
local tensor_shape = require("cg.core.tensor_shape")
local text = require("cg.core.text")

---A sequence of elements, each a tensor or a nesting of tensors. Its methods return a new dataset and leave it
---unchanged. See [input pipelines](../pipelines.md).
---
---    local squares = cg.data.Dataset.range(5):map(function(x) return x * x end):batch(2)
---    for batch in squares:each() do print(batch:sum()) end --> 1  13  16
---@class cg.Dataset: cg.data.Elements
---@field output_types any The type of each component, in the nesting of an element.
---@field output_shapes any The TensorShape of each, likewise.
---@field _handle cg.Tensor
---@field _loops? cg.data.Loops
local Dataset = class.new("Dataset")

function Dataset:init()
  errors.raise("TypeError", "a Dataset is made by a function, such as cg.data.Dataset.from_tensor_slices")
end

---@param handle cg.Tensor
---@param made cg.data.Elements
---@return cg.Dataset
function Dataset._of(handle, made)
  local dataset = { _handle = handle, output_types = made.output_types, output_shapes = made.output_shapes }
  return setmetatable(dataset, Dataset)
end

---Adds a node whose attributes describe its elements.
---@param op_type string
---@param inputs any[]
---@param made cg.data.Elements
---@param attributes? table<string, any>
---@return cg.Dataset
function Dataset._add(op_type, inputs, made, attributes)
  return Dataset._of(build.op(op_type, inputs, elements.attributes(made, attributes)), made)
end

---@param ... any
---@return cg.Tensor[]
---@return cg.data.Elements
local function finish_map(...)
  local count, values = select("#", ...), { ... }
  for k = 1, math.max(count, 1) do
    if values[k] == nil then
      errors.raise(
        "ValueError",
        "the function of map must return the new element, but its result %d is nil",
        k
      )
    end
  end
  local tensors = count > 1 and elements.to_tensors(values, true) or elements.to_tensors(values[1])
  return nest.flatten(tensors), elements.of_tensors(tensors)
end

---Each element, changed by a function. That is called once, now, with Tensors; the ops that it makes run for every
---element. A Tensor or Variable from outside has the value that it had when the iterator was initialized.
---@param map_func cg.Callable Takes an element, a tuple as several arguments. Several results count as a tuple.
---@param num_parallel_calls? cg.TensorLike Takes effect when TensorFlow runs the exported graph. Here one call runs at a time, and its ops use all threads.
---@return cg.Dataset
function Dataset:map(map_func, num_parallel_calls)
  local op_type = num_parallel_calls and "ParallelMapDataset" or "MapDataset"
  local call = { label = "map", op_type = op_type, attribute = "f", last_input = num_parallel_calls }
  return Dataset._of(functions.add_node(self, map_func, call, finish_map))
end

---The elements that a function accepts.
---@param predicate cg.Callable As for `map`. It returns a scalar bool Tensor, such as `cg.less(x, 3)`.
---@return cg.Dataset
function Dataset:filter(predicate)
  local call = { label = "filter", op_type = "FilterDataset", attribute = "predicate" }
  return Dataset._of(functions.add_node(self, predicate, call, function(verdict)
    local tensor = build.is_tensor(verdict) and build.tensor(verdict)
    if not (tensor and tensor.dtype == dtypes.bool and tensor_shape.compatible(tensor:_dims(), {})) then
      local advice = type(verdict) == "boolean"
        and ". Lua's == and ~= compare the objects, now; use cg.equal and cg.not_equal, or cg.constant(true)"
      local found = tensor and tostring(tensor) or text.describe(verdict)
      errors.raise(
        "ValueError",
        "the predicate must return a scalar bool Tensor, not %s%s",
        found,
        advice or ""
      )
    end
    return { tensor }, self
  end))
end

---The elements of the datasets that a function makes of each element, one after another.
---
---    local Dataset = cg.data.Dataset
---    for n in Dataset.range(4):flat_map(Dataset.range):each() do print(n) end --> 0  0 1  0 1 2
---@param map_func cg.Callable As for `map`. It returns a Dataset.
---@return cg.Dataset
function Dataset:flat_map(map_func)
  local call = { label = "flat_map", op_type = "FlatMapDataset", attribute = "f" }
  return Dataset._of(functions.add_node(self, map_func, call, function(inner)
    if not class.is(inner, "Dataset") then
      errors.raise(
        "TypeError",
        "the function of flat_map must return a Dataset, not %s",
        text.describe(inner)
      )
    end
    return { inner._handle }, inner
  end))
end

---The elements in random order: each is drawn from a buffer, which the next one refills.
---@param buffer_size cg.TensorLike For a full shuffle, at least the number of elements.
---@param seed? integer With it, the order is TensorFlow's.
---@param reshuffle_each_iteration? boolean False repeats the first order in every pass.
---@return cg.Dataset
function Dataset:shuffle(buffer_size, seed, reshuffle_each_iteration)
  local seeds = build.graph_of(self._handle):as_default(function() return random._seed_attrs(seed) end)
  local attributes = { reshuffle_each_iteration = reshuffle_each_iteration ~= false }
  return Dataset._add(
    "ShuffleDataset",
    { self._handle, buffer_size, seeds.seed, seeds.seed2 },
    self,
    attributes
  )
end

---Several passes over the elements.
---@param count? cg.TensorLike Endless if left out or -1.
---@return cg.Dataset
function Dataset:repeat_(count) return Dataset._add("RepeatDataset", { self._handle, count or -1 }, self) end

---The first elements.
---@param count cg.TensorLike -1 takes all.
---@return cg.Dataset
function Dataset:take(count) return Dataset._add("TakeDataset", { self._handle, count }, self) end

---All but the first elements.
---@param count cg.TensorLike -1 skips all.
---@return cg.Dataset
function Dataset:skip(count) return Dataset._add("SkipDataset", { self._handle, count }, self) end

---Every `num_shards`-th element, from the one at `index` on.
---@param num_shards cg.TensorLike
---@param index cg.TensorLike Counts from 0.
---@return cg.Dataset
function Dataset:shard(num_shards, index)
  return Dataset._add("ShardDataset", { self._handle, num_shards, index }, self)
end

---The same elements, made `buffer_size` at a time whenever none is ready. They are made by the run that asks, so
---this does not overlap input with training, as it does when TensorFlow runs the exported graph.
---@param buffer_size cg.TensorLike AUTOTUNE makes one at a time.
---@return cg.Dataset
function Dataset:prefetch(buffer_size)
  return Dataset._add("PrefetchDataset", { self._handle, buffer_size }, self)
end

---The same elements, kept in memory by the first complete pass for the later ones. Initializing an iterator starts
---a new cache.
---@param filename? cg.TensorLike Only "".
---@return cg.Dataset
function Dataset:cache(filename) return Dataset._add("CacheDataset", { self._handle, filename or "" }, self) end

---The size of the first axis of every batch, or -1.
---@param batch_size cg.TensorLike
---@param drop_remainder? cg.TensorLike
---@return integer
local function static_batch_size(batch_size, drop_remainder)
  local function known(value)
    if build.is_tensor(value) then value = build.tensor(value):_value() end
    return class.is(value, "Array") and value:totable() or value
  end
  local size = known(drop_remainder) == true and known(batch_size)
  return type(size) == "number" and size > 0 and size % 1 == 0 and size or -1
end

---Runs of elements, stacked along a new first axis.
---@param batch_size cg.TensorLike
---@param drop_remainder? cg.TensorLike Drops a last batch that is short, and so makes the size static.
---@return cg.Dataset
function Dataset:batch(batch_size, drop_remainder)
  local size = static_batch_size(batch_size, drop_remainder)
  local made = elements.reshaped(self, function(dims) return dims and { size, unpack(dims) } end)
  return Dataset._add("BatchDatasetV2", { self._handle, batch_size, drop_remainder or false }, made)
end

---Like `batch`, for elements of different sizes: each is padded at the end of its axes.
---
---    local rows = cg.data.Dataset.range(1, 4):map(function(n) return cg.fill({ n }, n) end)
---    for batch in rows:padded_batch(3, { cg.None }):each() do print(unpack(batch[2]:totable())) end --> 2  2  0
---@param batch_size cg.TensorLike
---@param padded_shapes? any A shape for each component; cg.None is the largest size in the batch. `output_shapes` if left out.
---@param padding_values? any A scalar for each component, or one for all. 0 or "" if left out.
---@param drop_remainder? cg.TensorLike
---@return cg.Dataset
function Dataset:padded_batch(batch_size, padded_shapes, padding_values, drop_remainder)
  local size = static_batch_size(batch_size, drop_remainder)
  local sizes, known = padding.shapes(self, padded_shapes)
  local made = elements.reshaped(self, function(_, k) return known[k] and { size, unpack(known[k]) } end)
  local handle = build.scope("PaddedBatchDatasetV2", self._handle, function(scope)
    local inputs =
      { self._handle, batch_size, sizes, padding.values(self, padding_values), drop_remainder or false }
    local attributes = { N = #sizes, output_shapes = nest.flatten(made.output_shapes) }
    return build.op("PaddedBatchDatasetV2", inputs, attributes, scope)
  end)
  return Dataset._of(handle, made)
end

---The rows of each element, as elements.
---@return cg.Dataset
function Dataset:unbatch()
  local made = elements.reshaped(self, function(dims, k)
    if dims and #dims == 0 then
      errors.raise("ValueError", "unbatch needs rows, but component %d is a scalar", k)
    end
    return dims and { unpack(dims, 2) }
  end)
  return Dataset._add("UnbatchDataset", { self._handle }, made)
end

---These elements, and then those of another dataset.
---@param dataset cg.Dataset With the same nesting and types.
---@return cg.Dataset
function Dataset:concatenate(dataset)
  if not elements.have_same_types(self, dataset) then
    local format = "datasets must have the same nesting and types to be concatenated, but have %s and %s"
    errors.raise("TypeError", format, elements.describe(self), elements.describe(dataset))
  end
  local others = nest.flatten(dataset.output_shapes)
  local made = elements.reshaped(self, function(dims, k)
    if not dims or #dims ~= others[k].ndims then return nil end
    for axis, size in ipairs(dims) do
      dims[axis] = size == others[k][axis] and size or -1
    end
    return dims
  end)
  return Dataset._add("ConcatenateDataset", { self._handle, dataset._handle }, made)
end

---What a function makes of this dataset.
---@param transformation_func cg.Callable Takes a Dataset, and returns one.
---@return cg.Dataset
function Dataset:apply(transformation_func)
  local result = transformation_func(self)
  if not class.is(result, "Dataset") then
    errors.raise("TypeError", "the function of apply must return a Dataset, not %s", text.describe(result))
  end
  return result
end

---An iterator that needs no initializer, and makes one pass in each Session. The dataset cannot use a placeholder or
---a variable.
---@return cg.Iterator
function Dataset:make_one_shot_iterator() return Iterator._one_shot(self) end

---An iterator that starts from the beginning whenever its `initializer` is run. That run takes the feeds.
---@param shared_name? string Not supported.
---@return cg.Iterator
function Dataset:make_initializable_iterator(shared_name)
  api.unsupported("shared_name", shared_name)
  return Iterator._initializable(self)
end

---The elements as values, for a `for` loop, without a Session. Every call starts a new pass, as `repeat_` would. It
---adds nothing to the graph. The dataset cannot use a placeholder or a variable.
---@return fun(): any
function Dataset:each() return each.start(self) end

function Dataset:_as_element()
  errors.raise("TypeError", "a Dataset cannot be run; run dataset:make_one_shot_iterator():get_next()")
end

function Dataset:__call()
  errors.raise("TypeError", "to loop over a Dataset, write: for element in dataset:each() do")
end

---@return string
function Dataset:__tostring() return ("<cg.data.Dataset of %s>"):format(elements.describe(self)) end

derivative.none(
  "a dataset passes no gradient",
  "TakeDataset",
  "SkipDataset",
  "RepeatDataset",
  "ShardDataset",
  "ShuffleDataset",
  "ConcatenateDataset",
  "CacheDataset",
  "PrefetchDataset",
  "BatchDatasetV2",
  "PaddedBatchDatasetV2",
  "UnbatchDataset",
  "MapDataset",
  "ParallelMapDataset",
  "FilterDataset",
  "FlatMapDataset"
)

return api.publish(Dataset)
