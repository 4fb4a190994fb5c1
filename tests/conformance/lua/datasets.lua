-- Written by record.py from datasets.txt, with TensorFlow 2.19.1.
return {
{
  title = "padded_batch pads to the longest, or to a given size",
  seed = 1026552850,
  body = function()
    rows = cg.data.Dataset.range(1, 4):map(function(n) return cg.fill({n, 2}, n) end)
    check(rows:padded_batch(2, {cg.None, 3}):make_one_shot_iterator():get_next())
    check(rows:padded_batch(3, {4, cg.None}, cg.constant(-1, cg.int64), true):make_one_shot_iterator():get_next())
    fails(function() return run(rows:padded_batch(3, {2, 2}):make_one_shot_iterator():get_next()) end)
    fails(function() return run(rows:batch(2):make_one_shot_iterator():get_next()) end)
  end,
  expected = {
    {dtype = "int64", shape = {2, 2, 3}, static = {-1, -1, 3}, samples = {1, 1, 0, 0, 0, 0, 2, 2, 0, 2, 2, 0}, weighted = 1.46804381, norm = 4.24264069},
    {dtype = "int64", shape = {3, 4, 2}, static = {3, 4, -1}, samples = {1, 1, -1, -1, -1, -1, -1, -1, 2, 2, 2, 2, -1, -1, -1, -1, 3, 3, 3, 3, 3, 3, -1, -1}, weighted = -0.94610399, norm = 9.16515139},
    {fails = true, code = "DataLossError"},
    {fails = true, code = "InvalidArgumentError"},
  },
},
{
  title = "seeded shuffles, alone, twice and after batching",
  seed = 1026601121,
  body = function()
    numbers = cg.data.Dataset.range(12)
    check(numbers:shuffle(5, 1):repeat_(2):batch(24):make_one_shot_iterator():get_next())
    check(numbers:repeat_(2):shuffle(100, 0):batch(24):make_one_shot_iterator():get_next())
    check(numbers:shuffle(4, 2):shuffle(7, 3):batch(5):repeat_(2):unbatch():batch(24):make_one_shot_iterator():get_next())
    shuffled = numbers:shuffle(12, 9)
    check(shuffled:take(4):concatenate(shuffled:skip(4)):batch(12):make_one_shot_iterator():get_next())
  end,
  expected = {
    {dtype = "int64", shape = {24}, static = {-1}, samples = {0, 5, 3, 6, 7, 4, 2, 8, 9, 1, 11, 10, 3, 0, 4, 6, 8, 1, 9, 11, 10, 5, 2, 7}, weighted = -8.36737557, norm = 31.8119474},
    {dtype = "int64", shape = {24}, static = {-1}, samples = {0, 8, 2, 11, 5, 0, 9, 7, 10, 6, 5, 1, 1, 4, 6, 3, 2, 11, 3, 10, 9, 8, 4, 7}, weighted = -6.35976498, norm = 31.8119474},
    {dtype = "int64", shape = {24}, static = {-1}, samples = {1, 4, 0, 7, 10, 11, 6, 3, 2, 8, 9, 5, 4, 2, 0, 9, 10, 8, 11, 6, 7, 1, 5, 3}, weighted = -18.7902492, norm = 31.8119474},
    {dtype = "int64", shape = {12}, static = {-1}, samples = {4, 7, 3, 6, 11, 1, 5, 0, 10, 2, 8, 9}, weighted = -11.4618474, norm = 22.4944438},
  },
},
{
  title = "a seeded shuffle and a seeded map start again when initialized",
  seed = 1026649392,
  body = function()
    dataset = cg.data.Dataset.from_tensor_slices(f(6)):shuffle(6, 5):map(function(x) return (x + cg.random_uniform({}, {seed = 4})) end)
    iterator = dataset:repeat_(2):batch(12):make_initializable_iterator()
    element = iterator:get_next()
    for _ = 0, 2 - 1 do
      run(iterator.initializer)
      check(element)
    end
  end,
  expected = {
    {dtype = "float32", shape = {12}, static = {-1}, samples = {0.400994599, 0.772877216, 0.925914824, 1.87212348, 0.0830818415, 0.247246265, 0.996663213, -0.405273855, 0.703605711, 0.452911735, 1.13778329, -0.67800355}, weighted = -2.2255832, norm = 2.96653803},
    {dtype = "float32", shape = {12}, static = {-1}, samples = {0.400994599, 0.772877216, 0.925914824, 1.87212348, 0.0830818415, 0.247246265, 0.996663213, -0.405273855, 0.703605711, 0.452911735, 1.13778329, -0.67800355}, weighted = -2.2255832, norm = 2.96653803},
  },
},
{
  title = "shard, flat_map and cache",
  seed = 1026697663,
  body = function()
    check(cg.data.Dataset.range(6):flat_map(function(n) return cg.data.Dataset.range(n) end):shard(2, 1):cache():repeat_(2):batch(20):make_one_shot_iterator():get_next())
  end,
  expected = {
    {dtype = "int64", shape = {14}, static = {-1}, samples = {0, 0, 2, 1, 3, 1, 3, 0, 0, 2, 1, 3, 1, 3}, weighted = 0.299095357, norm = 6.92820323},
  },
},
{
  title = "decode_csv, and what it refuses",
  seed = 1026745934,
  body = function()
    a, b = unpack(cg.decode_csv(cg.constant({{"x;\"1.5\";7"}, {"y;?; -2"}}), {{0.25}, cg.constant({0}, cg.int64)}, {field_delim = ";", na_value = "?", select_cols = {1, 2}}))
    check(a)
    check(b)
    fails(function() return run(cg.decode_csv(cg.constant("1,2,3"), {{0}, {0}})) end)
    fails(function() return run(cg.decode_csv(cg.constant("1.5"), {cg.constant({0}, cg.int32)})) end)
    fails(function() return run(cg.decode_csv(cg.constant("1,"), {{0}, {}})) end)
  end,
  expected = {
    {dtype = "float32", shape = {2, 1}, static = {2, 1}, samples = {1.5, 0.25}, weighted = 1.63507558, norm = 1.52069063},
    {dtype = "int64", shape = {2, 1}, static = {2, 1}, samples = {7, -2}, weighted = 5.91939539, norm = 7.28010989},
    {fails = true, code = "InvalidArgumentError"},
    {fails = true, code = "InvalidArgumentError"},
    {fails = true, code = "InvalidArgumentError"},
  },
},
}
