-- Iterators: positions in datasets, which a Session keeps from one run to the next.
local Body = require("cg.core.body")
local api = require("cg.core.api")
local build = require("cg.core.build")
local class = require("cg.core.class")
local copying = require("cg.data.copying")
local derivative = require("cg.ops.derivative")
local dtypes = require("cg.core.dtypes")
local elements = require("cg.data.elements")
local errors = require("cg.core.errors")
local log = require("cg.core.log")
local nest = require("cg.core.nest")

local SUSPICIOUSLY_MANY = 32

---A position in a dataset. Each Session has its own.
---
---    local element = cg.data.Dataset.range(2):make_one_shot_iterator():get_next()
---    local sess = cg.Session()
---    print(sess:run(element), sess:run(element)) --> 0  1
---    print(select(2, pcall(sess.run, sess, element)).code) --> OutOfRangeError
---@class cg.Iterator: cg.data.Elements
---@field initializer cg.Operation Starts a new pass. Only an iterator from `make_initializable_iterator` has one.
---@field output_types any
---@field output_shapes any
---@field _handle cg.Tensor
---@field _get_next_calls integer
local Iterator = class.new("Iterator")

function Iterator:init()
  errors.raise(
    "TypeError",
    "an Iterator is made by a Dataset's methods, or by cg.data.Iterator.from_structure"
  )
end

---@param op_type string
---@param inputs any[]
---@param given cg.data.Elements
---@param attributes? table<string, any>
---@return cg.Iterator
local function add(op_type, inputs, given, attributes)
  return setmetatable({
    _handle = build.op(op_type, inputs, elements.attributes(given, attributes)),
    _get_next_calls = 0,
    output_types = given.output_types,
    output_shapes = given.output_shapes,
  }, Iterator)
end

---An iterator of the default graph that waits for a dataset.
---@param given cg.data.Elements
---@return cg.Iterator
function Iterator._for(given) return add("IteratorV2", {}, given, { shared_name = "", container = "" }) end

---An iterator of the default graph over the dataset that `make` adds to a body.
---@param given cg.data.Elements
---@param make fun(body: cg.Body): cg.Tensor
---@return cg.Iterator
function Iterator._with_factory(given, make)
  local body = Body(build.graph_of(nil))
  local factory = body:to_function("make_dataset", {}, { body:as_default(make) })
  local iterator = add("OneShotIterator", {}, given, { dataset_factory = factory })
  iterator._handle.op._bodies = { body }
  return iterator
end

---@param dataset cg.Dataset
---@return cg.Iterator
function Iterator._one_shot(dataset)
  local subject = "a one-shot iterator starts on its own, without feeds or state"
  return build.graph_of(dataset._handle):as_default(function()
    return Iterator._with_factory(
      dataset,
      function(body) return copying.copy_into(dataset._handle, body, subject) end
    )
  end)
end

---@param dataset cg.Dataset
---@return cg.Iterator
function Iterator._initializable(dataset)
  local iterator = build.graph_of(dataset._handle):as_default(function() return Iterator._for(dataset) end)
  iterator.initializer = iterator:make_initializer(dataset)
  return iterator
end

---The next element, as Tensors in the nesting of `output_types`. Every run that needs one of them takes one element;
---after the last, the run raises OutOfRangeError. Call this once, and run the result many times.
---@param name? string
---@return any
function Iterator:get_next(name)
  self._get_next_calls = self._get_next_calls + 1
  if self._get_next_calls == SUSPICIOUSLY_MANY + 1 then
    local format = "get_next has been called more than %d times on this iterator, and each call adds a node. Call "
      .. "it once, before the loop, and run its result in the loop"
    log.warn(format, SUSPICIOUSLY_MANY)
  end
  local op = build.node("IteratorGetNext", { self._handle }, elements.attributes(self), name)
  return nest.pack(self.output_types, op.outputs)
end

---An Operation that starts a new pass, over this dataset.
---@param dataset cg.Dataset With the iterator's nesting and types, and shapes that may be its shapes.
---@param name? string
---@return cg.Operation
function Iterator:make_initializer(dataset, name)
  local fits, shapes = elements.have_same_types(self, dataset), nest.flatten(dataset.output_shapes)
  for k, shape in ipairs(nest.flatten(self.output_shapes)) do
    fits = fits and shape:is_compatible_with(shapes[k])
  end
  if not fits then
    local format = "the iterator is for elements of %s, but the dataset has %s"
    errors.raise("TypeError", format, elements.describe(self), elements.describe(dataset))
  end
  return build.node("MakeIterator", { dataset._handle, self._handle }, nil, name)
end

---A string Tensor whose value stands for this iterator, to be fed to one made by `from_string_handle`.
---@param name? string
---@return cg.Tensor
function Iterator:string_handle(name) return build.op("IteratorToStringHandle", { self._handle }, nil, name) end

function Iterator:_as_element()
  errors.raise("TypeError", "an Iterator cannot be run; run the result of its get_next()")
end

---@param key any
---@return any
function Iterator:__index(key)
  if key ~= "initializer" then return Iterator[key] end
  errors.raise(
    "ValueError",
    "this iterator has no initializer: a one-shot iterator needs none, and one from from_structure gets them from make_initializer"
  )
end

---@return string
function Iterator:__tostring() return ("<cg.data.Iterator over %s>"):format(elements.describe(self)) end

api.publish(Iterator)

---An iterator that can be started on any dataset with such elements, such as one for training and one for testing.
---
---    local iterator = cg.data.Iterator.from_structure(cg.int64)
---    local element, sess = iterator:get_next(), cg.Session()
---    sess:run(iterator:make_initializer(cg.data.Dataset.range(5, 9)))
---    print(sess:run(element)) --> 5
---@param output_types cg.Nest
---@param output_shapes? any Unknown if left out.
---@param shared_name? string Not supported.
---@return cg.Iterator
function Iterator.from_structure(output_types, output_shapes, shared_name)
  api.unsupported("shared_name", shared_name)
  return Iterator._for(elements.declared(output_types, output_shapes))
end

---An iterator that reads from whichever other one a feed names, so that each keeps its position.
---@param string_handle cg.TensorLike Usually a placeholder, for a value of `iterator:string_handle()`.
---@param output_types cg.Nest
---@param output_shapes? any Unknown if left out.
---@return cg.Iterator
function Iterator.from_string_handle(string_handle, output_types, output_shapes)
  local inputs = { build.typed_tensor(string_handle, dtypes.string, "string_handle") }
  return add("IteratorFromStringHandleV2", inputs, elements.declared(output_types, output_shapes))
end

for _, name in ipairs({ "from_structure", "from_string_handle" }) do
  Iterator[name] = elements.wrap_declaring("Iterator." .. name, Iterator[name])
end

derivative.none(
  "an iterator passes no gradient",
  "IteratorV2",
  "OneShotIterator",
  "MakeIterator",
  "IteratorGetNext",
  "IteratorToStringHandle",
  "IteratorFromStringHandleV2"
)

return Iterator
