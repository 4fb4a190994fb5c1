local cg = require("cg")
local ctrl_c = require("support.ctrl_c")
local datasets = require("support.datasets")
local support = require("support")

local Dataset, all, raises, same = cg.data.Dataset, datasets.all, support.raises, support.same

describe("a dataset's elements", function()
  it("are tuples if a list holds an Array or a Tensor, and rows otherwise", function()
    same({ { 1, 2 }, { 3, 4 } }, all(Dataset.from_tensor_slices({ { 1, 2 }, { 3, 4 } })))
    same({ { 1, 3 }, { 2, 4 } }, all(Dataset.from_tensor_slices({ cg.array({ 1, 2 }), { 3, 4 } })))
    same({ { 1, 3 }, { 2, 4 } }, all(Dataset.from_tensor_slices({ { 1, 2 }, cg.constant({ 3, 4 }) })))
    same({ false, true }, all(Dataset.from_tensor_slices({ false, true })))
    same({ { 1, 2 } }, all(Dataset.from_tensors({ 1, 2 })))
  end)

  it("say how to make a tuple of plain lists", function()
    raises(
      "TypeError",
      function() Dataset.from_tensor_slices({ { "a", "b" }, { 0, 1 } }) end,
      "cg.array(labels)"
    )
  end)

  it("may be any nesting, which output_types and output_shapes follow", function()
    local features = { pixels = cg.np.zeros({ 2, 3 }), name = { "a", "b" } }
    local dataset = Dataset.from_tensor_slices({ features, cg.array({ 7, 8 }, cg.int64) })
    same({ { pixels = { 0, 0, 0 }, name = "b" }, 8 }, all(dataset)[2])
    assert.are.equal(cg.string, dataset.output_types[1].name)
    assert.are.equal(cg.int64, cg.data.get_output_types(dataset)[2])
    assert.are.equal("(?, 3)", tostring(dataset:batch(2).output_shapes[1].pixels))
    assert.are.equal("(2,)", tostring(cg.data.get_output_shapes(dataset:batch(2, true))[2]))
    assert.are.equal(
      "<cg.data.Dataset of {{name = string (), pixels = float32 (3,)}, int64 ()}>",
      tostring(dataset)
    )
  end)

  it("do not change with the Array that they came from, or with one that was fetched", function()
    local source = cg.array({ { 1 }, { 2 } })
    local dataset = Dataset.from_tensor_slices(source)
    source[1][1] = 9
    dataset:each()()[1] = 8
    same({ { 1 }, { 2 } }, all(dataset))

    local fed, sess = cg.placeholder(cg.float32), cg.Session()
    local iterator = Dataset.from_tensor_slices(fed):make_initializable_iterator()
    sess:run(iterator.initializer, { [fed] = source })
    source[2][1] = 7
    same({ { 9 }, { 2 } }, datasets.drain(sess, iterator:get_next()))
  end)

  it("need rows, as many in each component", function()
    raises("ValueError", function() Dataset.from_tensor_slices(3) end, "scalar", "from_tensors")
    raises(
      "ValueError",
      function() Dataset.from_tensor_slices({ cg.np.zeros({ 3 }), { 1, 2 } }) end,
      "component 2 has shape [2]"
    )
    raises("TypeError", function() Dataset.from_tensors({ a = Dataset.range(2) }) end, "flat_map")
  end)
end)

describe("a dataset", function()
  it("counts in a range, also to the edge of int64", function()
    same({ 0, 1, 2 }, all(Dataset.range(3)))
    same({ 5, 3 }, all(Dataset.range(5, 1, -2)))
    same({}, all(Dataset.range(5, 1)))
    same({ 0, 2 ^ 62 }, all(Dataset.range(0, cg.int64.max, 2 ^ 62)))
  end)

  it("takes, skips, shards and repeats", function()
    local five = Dataset.range(5)
    same({ 0, 1 }, all(five:take(2)))
    same({ 0, 1, 2, 3, 4 }, all(five:take(-1)))
    same({ 3, 4 }, all(five:skip(3)))
    same({}, all(five:skip(9)))
    same({}, all(five:repeat_():skip(-1)))
    same({ 1, 3 }, all(five:shard(2, 1)))
    same({ 0, 0, 0 }, all(five:take(1):repeat_(3)))
    same({}, all(five:repeat_(0)))
    assert.are.equal(12, #all(five:repeat_(cg.None):take(12)))
    same({}, all(five:take(0):repeat_()))
  end)

  it("zips, concatenates, enumerates and unbatches", function()
    local letters = Dataset.from_tensor_slices({ "a", "b" })
    same({ { n = 0, s = "a" }, { n = 1, s = "b" } }, all(Dataset.zip({ n = Dataset.range(9), s = letters })))
    same({ { 1, "a" }, { 2, "b" }, { 3, "a" }, { 4, "b" } }, all(letters:concatenate(letters):enumerate(1)))
    same({ "a", "b" }, all(letters:batch(5):apply(Dataset.unbatch)))
    assert.are.equal(
      "(?,)",
      tostring(letters:batch(1, true):concatenate(letters:batch(2, true)).output_shapes)
    )
    raises("TypeError", function() letters:concatenate(Dataset.range(2)) end, "string ()", "int64 ()")
    raises("TypeError", function() Dataset.zip({ letters, 3 }) end, "Datasets")
    raises("ValueError", function() letters:unbatch() end, "scalar")
    local uneven = Dataset.from_tensors({ cg.np.zeros({ 2 }), cg.np.zeros({ 3 }) })
    raises("InvalidArgumentError", function() all(uneven:unbatch()) end, "[2]", "[3]")
  end)

  it(
    "takes no memory for a buffer or a batch that is larger than itself",
    function() assert.are.equal(3, #all(Dataset.range(3):shuffle(2 ^ 50):batch(2 ^ 40):prefetch(2 ^ 50))[1]) end
  )

  it("refuses bad sizes where they are written, or else in the run", function()
    local five = Dataset.range(5)
    for part, action in pairs({
      ["'batch_size' must be 1 or more, not 0"] = function() five:batch(0) end,
      ["'buffer_size' must be 1 or more"] = function() five:shuffle(0) end,
      ["'buffer_size' must be 0 or more"] = function() five:prefetch(-2) end,
      ["'num_parallel_calls' must be 1 or more"] = function() five:map(cg.identity, 0) end,
      ["counts from 0"] = function() five:shard(2, 2) end,
      ["'num_shards' must be 1 or more"] = function() five:shard(0, 0) end,
      ["'step' must not be 0"] = function() Dataset.range(0, 3, 0) end,
      ["must be a scalar"] = function() five:take({ 1, 2 }) end,
    }) do
      assert.matches("dataset_spec.lua", raises("ValueError", action, part).where)
    end
    raises("UnimplementedError", function() five:cache("file") end, "memory")
    local size = cg.placeholder(cg.int64)
    local initializer = five:batch(size):make_initializable_iterator().initializer
    raises(
      "InvalidArgumentError",
      function() cg.Session():run(initializer, { [size] = 0 }) end,
      "'batch_size'"
    )
  end)

  it("may stand on 2000 others, and no more #slow", function()
    local dataset = Dataset.range(3)
    local function grow(count)
      for _ = 1, count do
        dataset = dataset:take(5)
      end
    end
    local function first() return cg.Session():run(dataset:make_one_shot_iterator():get_next()) end
    grow(1990)
    same({ 0, 1, 2 }, all(dataset)) -- `each` adds a few datasets of its own
    grow(9)
    assert.are.equal(0, first())
    grow(1)
    raises("ResourceExhaustedError", first, "more than 2000 datasets")
    grow(20000)
    raises("ResourceExhaustedError", function() all(dataset) end, "more than 2000 datasets")
  end)
end)

describe("shuffle", function()
  local eight = function() return Dataset.range(8) end

  it("gives TensorFlow's order for a seed, in every pass", function()
    local passes = { { 0, 1, 2, 3, 5, 6, 4, 7 }, { 0, 3, 4, 5, 2, 1, 6, 7 }, { 2, 1, 3, 0, 5, 4, 7, 6 } }
    same(passes, all(eight():shuffle(3, 3):repeat_(3):batch(8)))
    local looped = eight():shuffle(3, 3)
    same(passes, { all(looped), all(looped), all(looped) })
    local fixed = { 2, 0, 3, 5, 6, 7, 4, 1 }
    same({ fixed, fixed }, all(eight():shuffle(3, 3, false):repeat_(2):batch(8)))
  end)

  it("without a seed gives a new order, which it keeps only if asked", function()
    local function two_passes(reshuffles)
      return all(
        Dataset.range(50):shuffle(50, { reshuffle_each_iteration = reshuffles }):repeat_(2):batch(50)
      )
    end
    cg.set_random_seed(nil)
    local kept, changed = two_passes(false), two_passes(true)
    same(kept[1], kept[2])
    assert.are_not.same(changed[1], changed[2])
    assert.are_not.same(kept[1], two_passes(false)[1])
    table.sort(changed[2])
    same(all(Dataset.range(50)), changed[2])
  end)

  it("has one order in all its uses within a pipeline", function()
    local shuffled = Dataset.range(20):shuffle(20)
    local columns = all(Dataset.zip({ shuffled, shuffled:map(cg.identity) }):repeat_(2):batch(40))[1]
    same(columns[1], columns[2])
  end)

  it("is repeatable under --seed", function()
    local function order(seed)
      local source = "for x in cg.data.Dataset.range(30):shuffle(30):each() do print(x) end"
      return support.output(support.run(source, { options = "--seed " .. seed }))
    end
    assert.are.equal(order(1), order(1))
    assert.are_not.equal(order(1), order(2))
  end)
end)

describe("batches", function()
  local function ragged(value)
    return Dataset.range(1, 4):map(function(n) return cg.fill({ n }, value) end)
  end

  it("end with a short one, unless it is dropped", function()
    same({ { 0, 1 }, { 2 } }, all(Dataset.range(3):batch(2)))
    same({ { 0, 1 } }, all(Dataset.range(3):batch(2, { drop_remainder = true })))
  end)

  it("of different shapes need padded_batch", function()
    raises("InvalidArgumentError", function() all(ragged(1):batch(2)) end, "[1]", "[2]", "padded_batch")
    same({ { { 1, 0 }, { 1, 1 } }, { { 1, 1, 1 } } }, all(ragged(1):padded_batch(2)))
    same(
      { { { "a", "", "" }, { "a", "a", "" } } },
      all(ragged("a"):padded_batch(2, { 3 }, { drop_remainder = true }))
    )
    same(
      { { true, false }, { true, true } },
      all(ragged(true):padded_batch(2, cg.constant({ -1 }, cg.int64)))[1]
    )
  end)

  it("are padded component by component", function()
    local dataset = Dataset.zip({ words = ragged("a"), length = Dataset.range(1, 4) })
    local padded = dataset:padded_batch(2, {
      padded_shapes = { words = { cg.None }, length = {} },
      padding_values = { words = "-", length = 0 },
    })
    same({ words = { { "a", "-" }, { "a", "a" } }, length = { 1, 2 } }, all(padded)[1])
    assert.are.equal("(?, ?)", tostring(padded.output_shapes.words))
    raises("TypeError", function() dataset:padded_batch(2, { cg.None }) end, "{length = *, words = *}")
  end)

  it("are never cut to fit", function()
    raises("DataLossError", function() all(ragged(1):padded_batch(3, { 2 })) end, "[3]", "[2]")
    raises("ValueError", function() ragged(1):padded_batch(3, { 3, cg.None }) end, "none for the batch")
  end)
end)

describe("a dataset's function", function()
  it("takes a tuple as arguments and a map whole, and returns a list or several values", function()
    local dataset = Dataset.range(2)
      :map(function(n) return n, n * 10 end)
      :map(function(a, b) return { b, { sum = a + b } } end)
      :map(function(_, rest) return rest end)
      :map(function(rest) return rest.sum, "!" end, cg.data.experimental.AUTOTUNE)
    same({ { 0, "!" }, { 11, "!" } }, all(dataset))
  end)

  it("uses tensors and variables from outside as they were at initialization", function()
    local scale, shift, sess = cg.Variable(2), cg.placeholder(cg.float32), cg.Session()
    local iterator = Dataset.from_tensor_slices({ 1, 2 })
      :map(function(x) return x * scale + shift end)
      :make_initializable_iterator()
    local element = iterator:get_next()
    sess:run(scale.initializer)
    sess:run(iterator.initializer, { [shift] = 100 })
    sess:run(scale:assign_add(1))
    same({ 102, 104 }, datasets.drain(sess, element))
    sess:run(iterator.initializer, { [shift] = 0 })
    same({ 3, 6 }, datasets.drain(sess, element))
    raises("ValueError", function()
      Dataset.range(2):map(function() return scale:assign_add(1) end)
    end, "cannot change a variable", "AssignAdd")
  end)

  it("draws new random numbers for each element, in each pass and each inner dataset", function()
    local function noise(dataset)
      return dataset:map(function() return cg.random_uniform({}, { seed = 1 }) end)
    end
    local six = all(noise(Dataset.range(6)))
    assert.are_not.equal(six[1], six[2])
    same(six, all(noise(Dataset.range(3)):repeat_(2)))
    same(six, all(Dataset.range(4):flat_map(function(n) return noise(Dataset.range(n)) end)))
  end)

  it("filters", function()
    same({ 1, 3 }, all(Dataset.range(5):filter(function(n) return cg.equal(n % 2, 1) end)))
    raises("ValueError", function()
      Dataset.range(5):filter(function(n) return n ~= 2 end)
    end, "cg.not_equal")
    raises("ValueError", function() Dataset.range(5):filter(cg.identity) end, "scalar bool")
    raises("InvalidArgumentError", function()
      all(Dataset.range(5):filter(function() return cg.placeholder_with_default({ true }, cg.None) end))
    end, "one bool")
  end)

  it("must return something", function()
    raises("ValueError", function()
      Dataset.range(2):map(function() end)
    end, "must return")
    raises("TypeError", function() Dataset.range(2):flat_map(cg.identity) end, "must return a Dataset")
  end)

  it("is blamed on its own line, and loses only the bad element", function()
    local checked = Dataset.from_tensor_slices(cg.array({ 0, 5, 1 }, cg.int32))
      :map(function(k) return (cg.gather({ 10, 11 }, k, { name = "lookup" })) end)
    local next_pair = Dataset.zip({ checked, Dataset.range(3) }):batch(2):each()
    local err = raises("InvalidArgumentError", next_pair, "lookup")
    assert.matches("dataset_spec.lua", err.defined_at)
    same({ { 10, 11 }, { 0, 2 } }, next_pair())
  end)
end)

describe("endless skipping", function()
  it("ends at the timeout, and then goes on where it was", function()
    local sess, hurry = cg.Session(), cg.RunOptions({ timeout_in_ms = 10 })
    for _, dataset in ipairs({
      Dataset.range(3):repeat_():filter(function(n) return n:less(0) end),
      Dataset.range(0):repeat_(2 ^ 60),
      Dataset.range(2 ^ 60):skip(2 ^ 59),
      Dataset.range(2 ^ 60):flat_map(function() return Dataset.range(0) end),
    }) do
      local element = dataset:make_one_shot_iterator():get_next()
      raises("DeadlineExceededError", function() sess:run(element, nil, hurry) end)
    end

    local slow = Dataset.from_generator(function()
      for n = 1, 3 do
        if n == 2 then os.execute("sleep 0.05") end
        coroutine.yield(n)
      end
    end, cg.int32)
    local element =
      Dataset.zip({ Dataset.range(3), slow:map(cg.negative) }):batch(3):make_one_shot_iterator():get_next()
    raises("DeadlineExceededError", function() sess:run(element, nil, hurry) end)
    same({ { 0, 1, 2 }, { -1, -2, -3 } }, sess:run(element))
  end)

  it("ends at Ctrl-C", function()
    local source = "local endless = cg.data.Dataset.range(2 ^ 60):skip(2 ^ 59):each()"
    local result = support.run(source .. ctrl_c.SOON .. "endless()")
    assert.are.equal(130, result.status, result.err)
  end)
end)
