-- The functions of Dataset that start a pipeline, and the method that builds on them.
---@class cg.data.Sources: cg.Dataset
local Dataset = require("cg.data.dataset")
local api = require("cg.core.api")
local build = require("cg.core.build")
local class = require("cg.core.class")
local control = require("cg.ops.control")
local derivative = require("cg.ops.derivative")
local dtypes = require("cg.core.dtypes")
local elements = require("cg.data.elements")
local errors = require("cg.core.errors")
local generators = require("cg.data.generator")
local nest = require("cg.core.nest")
local text = require("cg.core.text")

---@param op_type string
---@param value any
---@param reshape fun(dims: integer[]?): integer[]?
---@return cg.Dataset
local function of_components(op_type, value, reshape)
  return build.scope(op_type, elements.has_components(value) and nest.flatten(value) or value, function(scope)
    local tensors = elements.to_tensors(value)
    local made = elements.reshaped(elements.of_tensors(tensors), reshape)
    local attributes = { output_shapes = nest.flatten(made.output_shapes) }
    return Dataset._of(build.op(op_type, { nest.flatten(tensors) }, attributes, scope), made)
  end)
end

---The rows of a tensor, or of several at once.
---
---    local xs, ys = cg.array({ { 1, 2 }, { 3, 4 } }), cg.array({ 0, 1 }, cg.int64)
---    print(cg.data.Dataset.from_tensor_slices({ xs, ys })) --> <cg.data.Dataset of {float32 (2,), int64 ()}>
---@param tensors cg.Nest A map, or a list that holds an Array or Tensor, has a component in each entry. Any other list is one tensor.
---@return cg.Dataset
function Dataset.from_tensor_slices(tensors)
  return of_components("TensorSliceDataset", tensors, function(dims) return dims and { unpack(dims, 2) } end)
end

---A dataset of one element.
---@param tensors cg.Nest As for `from_tensor_slices`.
---@return cg.Dataset
function Dataset.from_tensors(tensors)
  return of_components("TensorDataset", tensors, function(dims) return dims end)
end

---The int64 numbers from `start` up to, but without, `stop`. One argument alone is `stop`.
---@param start cg.TensorLike
---@param stop? cg.TensorLike
---@param step? cg.TensorLike
---@return cg.Dataset
function Dataset.range(start, stop, step)
  if stop == nil then
    start, stop = 0, start
  end
  return Dataset._add("RangeDataset", { start, stop, step or 1 }, elements.declared(dtypes.int64, {}))
end

---The elements of several datasets side by side, until one of them ends.
---@param datasets cg.Nest A list or map of Datasets, which the elements follow.
---@return cg.Dataset
function Dataset.zip(datasets)
  local handles = nest.flatten(datasets)
  for k, dataset in ipairs(handles) do
    if not class.is(dataset, "Dataset") then
      errors.raise(
        "TypeError",
        "Dataset.zip takes a list or map of Datasets, but got %s",
        text.describe(dataset)
      )
    end
    handles[k] = dataset._handle
  end
  return Dataset._add("ZipDataset", { handles }, {
    output_types = nest.map(datasets, function(dataset) return dataset.output_types end),
    output_shapes = nest.map(datasets, function(dataset) return dataset.output_shapes end),
  })
end

---Pairs of an int64 count and an element.
---@param start? cg.TensorLike The first count; 0 if left out.
---@return cg.Dataset
function Dataset:enumerate(start)
  local counts = build
    .graph_of(self._handle)
    :as_default(function() return Dataset.range(start or 0, 2 ^ 62) end)
  return Dataset.zip({ counts, self })
end

---The values that Lua makes. TensorFlow cannot run a graph that has such a dataset.
---
---    local words = cg.data.Dataset.from_generator(function() return ("to be or"):gmatch("%a+") end, cg.string)
---    for word in words:repeat_(2):each() do print(word) end --> to be or  to be or
---@param generator cg.Callable Called for each pass. It returns an iterator, as for a `for` loop, or gives each element to `coroutine.yield`. An iterator itself serves for one pass. Several values count as a tuple.
---@param output_types cg.Nest
---@param output_shapes? any Unknown if left out.
---@param args? cg.TensorLike[] Their values are the arguments of `generator`.
---@return cg.Dataset
function Dataset.from_generator(generator, output_types, output_shapes, args)
  local made = elements.declared(output_types, output_shapes)
  return Dataset._of(generators.add_node(generator, made, args or {}), made)
end

---The names of the files that match. It is an error if there is none.
---@param file_pattern cg.TensorLike One pattern, such as "data/*.csv", or a list.
---@param shuffle? boolean True if left out; false sorts them.
---@param seed? integer
---@return cg.Dataset
function Dataset.list_files(file_pattern, shuffle, seed)
  return build.scope("list_files", file_pattern, function()
    local pattern = build.typed_tensor(file_pattern, dtypes.string, "file_pattern")
    local names = build.op("MatchingFiles", { pattern })
    local count = build.op("Size", { names }, { out_type = dtypes.int64 })
    local checked = control._after(control._check(count:greater(0), "no file matches", pattern), names)
    local dataset = Dataset.from_tensor_slices(checked)
    return shuffle == false and dataset or dataset:shuffle(build.op("Maximum", { count, 1 }), seed)
  end)
end

for _, name in ipairs({ "from_tensor_slices", "from_tensors", "range", "zip", "list_files" }) do
  Dataset[name] = api.wrap("Dataset." .. name, Dataset[name])
end
Dataset.enumerate = api.wrap_method("Dataset", "enumerate", Dataset.enumerate)
Dataset.from_generator = elements.wrap_declaring("Dataset.from_generator", Dataset.from_generator)

derivative.none(
  "a dataset passes no gradient",
  "TensorSliceDataset",
  "TensorDataset",
  "RangeDataset",
  "ZipDataset"
)

return Dataset
