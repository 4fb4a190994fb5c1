local cg = require("cg")
local resume = require("support.resuming")
local resuming = require("cg.resuming")
local support = require("support")

local Dataset, Iterator = cg.data.Dataset, cg.data.Iterator

local function initializable(make_dataset)
  return function()
    local iterator = make_dataset():make_initializable_iterator()
    return iterator:get_next(), iterator.initializer
  end
end

local function state_after(count, make)
  local sess, fetches, initializer = resume.fresh(make)
  if initializer then sess:run(initializer) end
  resume.steps(count, sess, fetches)
  return resuming.capture(sess), sess, fetches
end

describe("an iterator that the script initializes after the restore", function()
  local five = initializable(function() return Dataset.range(5) end)

  it("takes up the saved pass, and starts later ones from their beginning", function()
    local state = state_after(2, five)
    local sess, number, initializer = resume.fresh(five)
    resume.restore(sess, state)
    support.raises("FailedPreconditionError", function() sess:run(number) end, "not been initialized")
    sess:run(initializer)
    assert.are.same({ 2, 3 }, resume.steps(2, sess, number))
    sess:run(initializer)
    assert.are.same({ 0, 1 }, resume.steps(2, sess, number))
  end)

  it("gives an unbroken run's epochs, wherever that was cut", function()
    local make = initializable(function()
      local rows = Dataset.from_tensor_slices(cg.random_shuffle(cg.range(30))):take(3):shuffle(3)
      return rows:map(function(n) return n, cg.random_uniform({}) end)
    end)
    local function train(first, state)
      local sess, element, initializer = resume.fresh(make)
      resume.restore(sess, state)
      local results, states = {}, {}
      for step = first, 9 do
        states[step] = resuming.capture(sess)
        if step == first or step % 3 == 1 then sess:run(initializer) end
        table.insert(results, resume.step(sess, element))
      end
      return results, states
    end
    local results, states = train(1, {})
    for first = 1, 9 do
      resume.silently(
        function() assert.are.same({ unpack(results, first) }, (train(first, states[first]))) end
      )
    end
  end)

  it("starts a new pass if the saved one had ended", function()
    local state = state_after(6, five)
    local sess, number, initializer = resume.fresh(five)
    resume.restore(sess, state)
    sess:run(initializer)
    assert.are.same({ 0, 1 }, resume.steps(2, sess, number))
  end)

  it("starts a new pass once training has gone on, as for validation", function()
    local function make()
      local number, initializer = five()
      local other, its_initializer = five()
      return { number, other }, { initializer, its_initializer }, cg.train.create_global_step()
    end
    local state = state_after(2, make)
    local sess, numbers, initializers, step = resume.fresh(make)
    sess:run(step:assign(7))
    resume.restore(sess, state)
    sess:run(initializers[1])
    sess:run(step:assign_add(1))
    sess:run(initializers[2])
    assert.are.same({ 2, 0 }, sess:run(numbers))
  end)

  it("keeps the value that a variable had when the pass began", function()
    local function make()
      local offset = cg.Variable(0, { dtype = cg.int64 })
      local iterator = Dataset.range(5):map(function(n) return n + offset end):make_initializable_iterator()
      return iterator:get_next(), iterator.initializer, offset
    end
    local sess, number, initializer, offset = resume.fresh(make)
    sess:run(offset:assign(10))
    sess:run(initializer)
    sess:run(number)
    local state = resuming.capture(sess)
    sess, number, initializer, offset = resume.fresh(make)
    sess:run(offset:assign(20))
    resume.restore(sess, state)
    sess:run(initializer)
    assert.are.equal(11, sess:run(number))
  end)

  it("must be fed the same data", function()
    local function start(values, state)
      cg.reset_default_graph()
      local x, sess = cg.placeholder(cg.float32), cg.Session()
      local iterator = Dataset.from_tensor_slices(x):make_initializable_iterator()
      resume.restore(sess, state)
      sess:run(iterator.initializer, { [x] = values })
      return sess:run(iterator:get_next()), resuming.capture(sess)
    end
    local _, state = start({ 1, 2 }, {})
    assert.are.equal(2, (start({ 1, 2 }, state)))
    resume.warns_once(function() assert.are.equal(1, (start({ 1, 3 }, state))) end, "'components'")
  end)
end)

describe("positions are restored", function()
  it("for an iterator with several initializers", function()
    local function make()
      local iterator = Iterator.from_structure(cg.int64)
      iterator:make_initializer(Dataset.range(100, 200))
      return iterator:get_next(), iterator:make_initializer(Dataset.range(5):shuffle(5))
    end
    assert.are.equal("OutOfRangeError", resume.check_every_point(7, make)[6])
  end)

  it("behind string handles", function()
    local function start(state)
      cg.reset_default_graph()
      local handle, sess = cg.placeholder(cg.string), cg.Session()
      local number = Iterator.from_string_handle(handle, cg.int64):get_next()
      local iterators =
        { Dataset.range(9):make_one_shot_iterator(), Dataset.range(10, 19):make_one_shot_iterator() }
      resume.restore(sess, state)
      local handles = sess:run({ iterators[1]:string_handle(), iterators[2]:string_handle() })
      return sess, function(k) return sess:run(number, { [handle] = handles[k] }) end
    end
    local sess, read = start({})
    assert.are.same({ 0, 10, 1 }, { read(1), read(2), read(1) })
    read = select(2, start(resuming.capture(sess)))
    assert.are.same({ 11, 2 }, { read(2), read(1) })
  end)

  it("for iterators that share a dataset", function()
    local results = resume.check_every_point(12, function()
      local shuffled = Dataset.range(20):shuffle(20):take(2):repeat_()
      local often, seldom = shuffled:make_initializable_iterator(), shuffled:make_initializable_iterator()
      local chooses = cg.less(cg.random_uniform({}, { seed = 4 }), 0.75)
      local number = cg.cond(
        chooses,
        function() return often:get_next() end,
        function() return seldom:get_next() end
      )
      return number, { often.initializer, seldom.initializer }
    end)
    assert.are.equal("number", type(results[12]))
  end)

  it("for an iterator that is made in a branch", function()
    local results = resume.check_every_point(4, function()
      local function read() return Dataset.range(9):make_one_shot_iterator():get_next() end
      return cg.cond(cg.constant(true), read, read)
    end)
    assert.are.same({ 0, 1, 2, 3 }, results)
  end)

  it("from a checkpoint that was saved before the iterator was read again", function()
    local make = resume.one_shot(function() return Dataset.range(9) end)
    local state = state_after(3, make)
    local between = resume.fresh(make)
    resume.restore(between, state)
    local sess, number = resume.fresh(make)
    resume.restore(sess, resuming.capture(between))
    assert.are.equal(3, sess:run(number))
  end)

  it("in the Session that they came from", function()
    local state, sess, number =
      state_after(3, resume.one_shot(function() return Dataset.range(4):shuffle(4):repeat_() end))
    local expected = resume.steps(9, sess, number)
    for _ = 1, 2 do
      resume.restore(sess, state)
      assert.are.same(expected, resume.steps(9, sess, number))
    end
  end)
end)

describe("once the input has ended", function()
  it("iterators start again, and random streams go on", function()
    local function make()
      return { Dataset.range(2):make_one_shot_iterator():get_next(), cg.random_uniform({}) }
    end
    local _, sess, fetches = state_after(3, make)
    local state, expected = resuming.capture(sess, { input_ended = true }), sess:run(fetches[2])
    sess, fetches = resume.fresh(make)
    resume.silently(function()
      resume.restore(sess, state)
      assert.are.same({ 0, expected }, sess:run(fetches))
    end)
  end)
end)

describe("an iterator starts from its beginning, with one warning, after a change to", function()
  local function pipeline(how)
    return resume.one_shot(function()
      local numbers = Dataset.from_tensor_slices(cg.array({ 1, 2, 3, how.last or 4 }))
        :shuffle(1, how.seed or 1)
      if how.cached then numbers = numbers:cache() end
      return numbers
        :map(function(x) return x * (how.factor or 1) + cg.random_uniform({}, { seed = 1 }) end)
        :batch(how.size or 1)
    end)
  end
  for name, case in pairs({
    ["the data"] = { { last = 5 }, "'components' of 'TensorSliceDataset'" },
    ["the batch size"] = { { size = 2 }, "'batch_size' of 'BatchDatasetV2'" },
    ["a seed"] = { { seed = 2 }, "'seed2' of 'ShuffleDataset'" },
    ["a function"] = { { factor = 2 }, "in place of 'MapDataset'" },
    ["the steps"] = { { cached = true }, "in place of 'CacheDataset'" },
  }) do
    it(name, function()
      local state, expected = state_after(1, pipeline({})), resume.steps(3, resume.fresh(pipeline(case[1])))
      local sess, batch = resume.fresh(pipeline(case[1]))
      resume.warns_once(function()
        resume.restore(sess, state)
        assert.are.same(expected, resume.steps(3, sess, batch))
      end, "'OneShotIterator' (defined at", "starts from its beginning", case[2])
    end)
  end

  it("the kind of iterator", function()
    local state = state_after(1, pipeline({}))
    local sess, number, initializer = resume.fresh(initializable(function() return Dataset.range(5) end))
    resume.warns_once(function()
      resume.restore(sess, state)
      sess:run(initializer)
      assert.are.equal(0, sess:run(number))
    end, "'OneShotIterator', which this graph lacks")
  end)
end)

describe("input whose position cannot be saved is named once in each Session:", function()
  it("a generator, which starts again while other iterators go on", function()
    local function make()
      local words = Dataset.from_generator(function() return ("a b c"):gmatch("%a") end, cg.string)
      return {
        words:prefetch(1):make_one_shot_iterator():get_next(),
        Dataset.range(5):make_one_shot_iterator():get_next(),
      }
    end
    local sess, fetches = resume.fresh(make)
    local state
    resume.warns_once(function()
      resuming.capture(sess)
      sess:run(fetches)
      state = resuming.capture(sess)
    end, "the Lua generator 'GeneratorDataset' (defined at tests/spec/resuming/iterators_spec.lua:")
    resume.warns_once(function() resuming.capture(cg.Session()) end, "generator")
    sess, fetches = resume.fresh(make)
    resume.silently(function()
      resume.restore(sess, state)
      assert.are.same({ "a", 1 }, sess:run(fetches))
    end)
  end)

  it("queues and readers", function()
    cg.TextLineReader():read(cg.train.string_input_producer({ "names.txt" }))
    local found = table.concat(resume.warnings(function() resuming.capture(cg.Session()) end), "\n")
    support.contains(found, "the queue 'input_producer", "the reader 'TextLineReader", "iterators_spec.lua:")
  end)

  it("a Lua function in the graph", function()
    cg.lua_func(os.time, {}, cg.int32, { name = "count" })
    resume.warns_once(function() resuming.capture(cg.Session()) end, "the Lua function 'count'")
  end)

  it("a loop with each, while it lasts", function()
    local numbers, sess = Dataset.range(3), cg.Session()
    resume.warns_once(function()
      for _ in numbers:each() do
        resuming.capture(sess)
      end
    end, "each() over 'RangeDataset'")
    resume.silently(function() resuming.capture(cg.Session()) end)
  end)

  it("a pipe", function()
    local script = support.script([[
      local line, sess = cg.data.TextLineDataset("/dev/stdin"):make_one_shot_iterator():get_next(), cg.Session()
      for _ = 1, 2 do print(sess:run(line)) require("cg.resuming").capture(sess) end]])
    local result = support.shell("printf 'a\\nb\\n' | $cglua " .. script)
    assert.are.equal("a\nb\n", support.output(result))
    assert.matches(
      "^[^\n]*'OneShotIterator' %(defined at [^\n]*script.lua:2%)[^\n]*'/dev/stdin' is a pipe[^\n]*\n$",
      result.err
    )
  end)
end)
