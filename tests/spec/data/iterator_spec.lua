local cg = require("cg")
local datasets = require("support.datasets")
local support = require("support")

local Dataset, Iterator = cg.data.Dataset, cg.data.Iterator
local all, drain, raises, same = datasets.all, datasets.drain, support.raises, support.same

describe("a one-shot iterator", function()
  it("makes one pass in each Session, and stays at the end", function()
    local iterator = cg.data.make_one_shot_iterator(Dataset.range(3))
    local element, sess = iterator:get_next(), cg.Session()
    same({ 0, 0, 0 }, sess:run({ element, element * 2, element }))
    same({ 0, 1, 2 }, drain(cg.Session(), element))
    same({ 1, 2 }, drain(sess, element))
    raises("OutOfRangeError", function() sess:run(element) end, "End of sequence", ":repeat_()")
    raises("ValueError", function() return iterator.initializer end, "needs none")
  end)

  it("cannot use a placeholder or a variable", function()
    local fed = Dataset.from_tensors(cg.placeholder(cg.float32, nil, "x"))
    raises(
      "ValueError",
      function() fed:make_one_shot_iterator() end,
      "placeholder 'x'",
      "make_initializable_iterator"
    )
    local v = cg.Variable(1, { name = "v" })
    local mapped = Dataset.range(2):map(function() return v + 1 end)
    raises("ValueError", function() mapped:make_one_shot_iterator() end, "variable 'v'")
  end)

  it("may be made in a branch, from tensors outside it", function()
    local function first_from(start)
      local function first() return Dataset.range(start, 9):make_one_shot_iterator():get_next() end
      return cg.cond(cg.constant(true), first, first)
    end
    same(5, support.evaluate(first_from(cg.constant(4, cg.int64) + 1)))
    raises("ValueError", function() first_from(cg.placeholder(cg.int64, {}, "fed")) end, "placeholder 'fed'")
  end)

  it("is not what a Session runs, nor is its dataset", function()
    local dataset = Dataset.range(3)
    raises("TypeError", function() cg.Session():run(dataset) end, "make_one_shot_iterator():get_next()")
    raises("TypeError", function() cg.Session():run(dataset:make_one_shot_iterator()) end, "get_next()")
  end)

  it("belongs to the graph of its dataset", function()
    local graph = cg.Graph()
    local dataset = graph:as_default(function() return Dataset.range(3) end)
    local element =
      dataset:map(cg.square):shuffle(1):enumerate():padded_batch(3):make_one_shot_iterator():get_next()
    same({ { 0, 1, 2 }, { 0, 1, 4 } }, cg.Session({ graph = graph }):run(element))
    assert.are.equal(0, #cg.get_default_graph():get_operations())
  end)

  it("feeds training, and a branch that is not taken takes nothing", function()
    local element = Dataset.from_tensor_slices({ 3, 4 }):repeat_():make_one_shot_iterator():get_next()
    local w = cg.Variable(1)
    same(3, support.evaluate(cg.gradients(w * element, w))[1])

    local iterator, asks = Dataset.range(5, 9):make_one_shot_iterator(), cg.placeholder(cg.bool, {})
    local chosen, sess =
      cg.cond(asks, function() return iterator:get_next() end, function() return -1 end), cg.Session()
    for _, step in ipairs({ { true, 5 }, { false, -1 }, { true, 6 } }) do
      assert.are.equal(step[2], sess:run(chosen, { [asks] = step[1] }))
    end
  end)

  it("works in a loop of the graph, and a function may hold such a loop", function()
    local function sum_while(limit, term)
      local zero = cg.constant(0, cg.int64)
      return cg.while_loop(
        function(k) return k:less(limit) end,
        function(k, sum) return k + 1, sum + term(k) end,
        { zero, zero }
      )[2]
    end
    local iterator = Dataset.range(5)
      :map(function(n) return sum_while(n, cg.identity) end)
      :make_one_shot_iterator()
    same(0 + 0 + 1 + 3 + 6, support.evaluate(sum_while(5, function() return iterator:get_next() end)))
  end)

  it("warns when get_next is called in a loop", function()
    local result = support.run([[
      local iterator = cg.data.Dataset.range(99):make_one_shot_iterator()
      for _ = 1, 80 do iterator:get_next() end]])
    assert.matches(
      "^[^\n]*script.lua:3: warning: get_next has been called more than 32 times[^\n]*\n$",
      result.err
    )
  end)
end)

describe("an initializable iterator", function()
  it("starts again, with new feeds, whenever it is initialized", function()
    local stop, sess = cg.placeholder(cg.int64, {}), cg.Session()
    local iterator = cg.data.make_initializable_iterator(Dataset.range(stop))
    local element = iterator:get_next()
    raises("FailedPreconditionError", function() sess:run(element) end, "run its initializer")
    sess:run(iterator.initializer, { [stop] = 9 })
    assert.are.equal(0, sess:run(element))
    sess:run(iterator.initializer, { [stop] = 2 })
    same({ 0, 1 }, drain(sess, element))
  end)
end)

describe("an iterator from a structure", function()
  it("takes any dataset that fits", function()
    local train, test = Dataset.range(4):enumerate():batch(2), Dataset.range(7, 8):enumerate():batch(1, true)
    local iterator = Iterator.from_structure(train.output_types, train.output_shapes)
    local element, sess = iterator:get_next(), cg.Session()
    sess:run(iterator:make_initializer(train))
    same({ { 0, 1 }, { 0, 1 } }, sess:run(element))
    sess:run(iterator:make_initializer(test))
    same({ { { 0 }, { 7 } } }, drain(sess, element))
    raises(
      "TypeError",
      function() iterator:make_initializer(Dataset.range(2)) end,
      "{int64 (?,), int64 (?,)}",
      "int64 ()"
    )
    raises("TypeError", function() iterator:make_initializer(train:batch(2)) end, "(?, ?)")
  end)

  it("takes maps, and arguments by name", function()
    assert.are.equal(cg.int32, Iterator.from_structure({ x = cg.int32 }).output_types.x)
    local iterator =
      Iterator.from_structure({ output_types = { x = cg.int32 }, output_shapes = { x = { 3 } } })
    assert.are.equal("(3,)", tostring(iterator:get_next().x.shape))
  end)

  it("checks each element against its shapes", function()
    local iterator, sess = Iterator.from_structure(cg.int64, { 2 }), cg.Session()
    local element = iterator:get_next()
    sess:run(iterator:make_initializer(Dataset.range(3):batch(2)))
    same({ 0, 1 }, sess:run(element))
    raises("InvalidArgumentError", function() sess:run(element) end, "[1]", "[2]")
  end)
end)

describe("an iterator from a string handle", function()
  it("reads from the iterator that is fed", function()
    local handle, sess = cg.placeholder(cg.string, {}), cg.Session()
    local element = Iterator.from_string_handle(handle, cg.int64):get_next()
    local function handle_of(dataset) return sess:run(dataset:make_one_shot_iterator():string_handle()) end
    local low, high = handle_of(Dataset.range(5)), handle_of(Dataset.range(10, 15))
    for _, step in ipairs({ { low, 0 }, { high, 10 }, { low, 1 }, { high, 11 } }) do
      assert.are.equal(step[2], sess:run(element, { [handle] = step[1] }))
    end
    local function reading(name, session)
      return function() (session or sess):run(element, { [handle] = name }) end
    end
    raises("InvalidArgumentError", reading(handle_of(Dataset.from_tensors("a"))), "string", "int64")
    raises("InvalidArgumentError", reading(handle_of(Dataset.range(2):enumerate())), "2 components")
    sess:close()
    raises("InvalidArgumentError", reading(low, cg.Session()), "not the handle")
  end)
end)

describe("each", function()
  it("adds nothing to the graph, which may be finalized", function()
    local dataset, graph = Dataset.range(3):map(cg.square), cg.get_default_graph()
    local count = #graph:get_operations()
    graph:finalize()
    same({ { 0, 1, 4 }, { 0, 1, 4 } }, { all(dataset), all(dataset) })
    assert.are.equal(count, #graph:get_operations())
  end)

  it("gives each loop a pass of its own", function()
    local dataset, found = Dataset.range(2), {}
    local ended = dataset:each()
    same({ 0, 1 }, { ended(), ended(), ended() })
    for a in dataset:each() do
      assert.is_nil(ended())
      for b in dataset:each() do
        table.insert(found, a .. b)
      end
    end
    same({ "00", "01", "10", "11" }, found)
  end)

  it("goes on with seeded random ops as repeat_ does, also after a loop was left", function()
    local draws = Dataset.range(2):map(function() return cg.random_uniform({}, { seed = 1 }) end)
    local expected, left = all(draws:repeat_(3)), draws:each()
    same(expected[1], left())
    same({ unpack(expected, 2, 3) }, all(draws))
    same({ unpack(expected, 4, 5) }, all(draws))
    local iterator, sess = draws:make_initializable_iterator(), cg.Session()
    local element = iterator:get_next()
    for _ = 1, 2 do
      sess:run(iterator.initializer)
      same({ unpack(expected, 1, 2) }, drain(sess, element))
    end
  end)

  it("may be started by the dataset's own generator", function()
    local counts, depth = nil, 0
    counts = Dataset.from_generator(function()
      depth = depth + 1
      coroutine.yield(depth < 3 and counts:each()() or 0)
    end, cg.int32):map(function(n) return n + 1 end)
    same({ 3 }, all(counts))
  end)

  it("is what a loop over the dataset itself is told to use", function()
    raises("TypeError", function()
      for n in Dataset.range(2) do
        print(n)
      end
    end, "dataset:each()")
  end)

  it("may be left early any number of times", function()
    local source = [[
      local lines = cg.data.TextLineDataset(arg[0])
      for _ = 1, 300 do for line in lines:each() do assert(line:find("require")) break end end]]
    support.output(support.run(source, { before = "ulimit -n 64;" }))
  end)

  it("explains why it cannot use a placeholder or a variable", function()
    local fed = Dataset.range(cg.placeholder(cg.int64, nil, "stop"))
    raises(
      "ValueError",
      function() fed:each() end,
      "without a Session",
      "placeholder 'stop'",
      "iterator_spec.lua",
      "feed it"
    )
    raises("ValueError", function() Dataset.from_tensors(cg.Variable(1)):each() end, "variable 'Variable'")
  end)
end)
