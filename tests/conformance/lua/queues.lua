-- Written by record.py from queues.txt, with TensorFlow 2.19.1.
return {
{
  title = "a shuffling queue gives TensorFlow's order",
  seed = 1026552850,
  body = function()
    queue = cg.RandomShuffleQueue(20, 3, {cg.int32, cg.float32}, {shapes = {{}, {2}}, seed = 5})
    run(queue:enqueue_many({cg.range(17), f(17, 2)}))
    for k = 0, 3 - 1 do
      check(queue:dequeue()[1])
    end
    check(queue:dequeue_many(6)[2])
    run(queue:close())
    fails(function() return run(queue:dequeue_many(9)) end)
    check(queue:size())
  end,
  expected = {
    {dtype = "int32", shape = {}, static = {}, samples = {4}, weighted = 4, norm = 4},
    {dtype = "int32", shape = {}, static = {}, samples = {15}, weighted = 15, norm = 15},
    {dtype = "int32", shape = {}, static = {}, samples = {9}, weighted = 9, norm = 9},
    {dtype = "float32", shape = {6, 2}, static = {6, 2}, samples = {-0.383779764, -0.186288193, 0.948959231, -0.842214286, 0.82937777, -0.648205161, -0.636663139, -0.397872984, 0.641234457, -0.772475719, 0.256272137, -0.833961725}, weighted = -1.29099856, norm = 2.28748485},
    {fails = true, code = "OutOfRangeError"},
    {dtype = "int32", shape = {}, static = {}, samples = {8}, weighted = 8, norm = 8},
  },
},
{
  title = "the end of a queue",
  seed = 1026601121,
  body = function()
    queue = cg.FIFOQueue(5, cg.int32, {shapes = {{}}})
    run(queue:enqueue_many({{1, 2, 3}}))
    check(queue:dequeue_many(0))
    check(queue:is_closed())
    run(queue:close())
    check(queue:is_closed())
    fails(function() return run(queue:close()) end)
    run(queue:close(true))
    fails(function() return run(queue:dequeue_many(4)) end)
    check(queue:dequeue_up_to(2))
    check(queue:dequeue_up_to(2))
    fails(function() return run(queue:dequeue_up_to(2)) end)
  end,
  expected = {
    {dtype = "int32", shape = {0}, static = {0}, samples = {}, weighted = 0, norm = 0},
    {dtype = "bool", shape = {}, static = {}, samples = {0}, weighted = 0, norm = 0},
    {dtype = "bool", shape = {}, static = {}, samples = {1}, weighted = 1, norm = 1},
    {fails = true, code = "CancelledError"},
    {fails = true, code = "OutOfRangeError"},
    {dtype = "int32", shape = {2}, static = {-1}, samples = {1, 2}, weighted = 2.08060461, norm = 2.23606798},
    {dtype = "int32", shape = {1}, static = {-1}, samples = {3}, weighted = 3, norm = 3},
    {fails = true, code = "OutOfRangeError"},
  },
},
{
  title = "a padding queue",
  seed = 1026649392,
  body = function()
    queue = cg.PaddingFIFOQueue(5, {cg.float32, cg.int32}, {{cg.None, cg.None, 2}, {cg.None}})
    run(queue:enqueue({f(1, 3, 2), i(9, 4)}))
    run(queue:enqueue({f(2, 1, 2), i(9, 1)}))
    run(queue:enqueue_many({f(2, 2, 2, 2), i(9, 2, 3)}))
    check(queue:dequeue_many(2)[1])
    check(queue:dequeue()[2])
    check(queue:dequeue_many(1)[2])
  end,
  expected = {
    {dtype = "float32", shape = {2, 2, 3, 2}, static = {2, -1, -1, 2}, samples = {0.874483526, -0.555587113, 0.246989936, -0.840142012, -0.26655364, 0.0330973379, 0, 0, 0, 0, 0, 0, 0.371402204, 0.156822667, 0, 0, 0, 0, -0.281340718, -0.493649811, 0, 0, 0, 0}, weighted = 1.2687379, norm = 1.5484712},
    {dtype = "int32", shape = {3}, static = {-1}, samples = {0, 3, 1}, weighted = 1.20476008, norm = 3.16227766},
    {dtype = "int32", shape = {1, 3}, static = {1, -1}, samples = {2, 6, 0}, weighted = 5.24181384, norm = 6.32455532},
  },
},
{
  title = "the mistakes of a run",
  seed = 1026697663,
  body = function()
    queue = cg.FIFOQueue(5, cg.float32)
    run(queue:enqueue({f(2)}))
    fails(function() return run(queue:dequeue_many(1)) end)
    check(queue:dequeue())
  end,
  expected = {
    {fails = true, code = "InvalidArgumentError"},
    {dtype = "float32", shape = {2}, samples = {-0.369943142, 0.365555793}, weighted = -0.172432504, norm = 0.520085537},
  },
},
{
  title = "counting up to a limit",
  seed = 1026745934,
  body = function()
    count = cg.Variable(cg.constant(0, cg.int64))
    step = cg.count_up_to(count, 2)
    check(step)
    check(step)
    fails(function() return run(step) end)
  end,
  expected = {
    {dtype = "int64", shape = {}, static = {}, samples = {0}, weighted = 0, norm = 0},
    {dtype = "int64", shape = {}, static = {}, samples = {1}, weighted = 1, norm = 1},
    {fails = true, code = "OutOfRangeError"},
  },
},
{
  title = "a seeded producer, batched",
  seed = 1026794205,
  body = function()
    rows = cg.train.slice_input_producer({cg.range(5), (cg.range(5) * 2)}, {num_epochs = 2, seed = 3})
    batch = cg.train.batch(rows, 4, {allow_smaller_final_batch = true})
    sess = cg.Session()
    sess:run(cg.local_variables_initializer())
    coord = cg.train.Coordinator()
    threads = cg.train.start_queue_runners({sess = sess, coord = coord})
    for k = 0, 3 - 1 do
      same(sess:run(batch[2]))
    end
    fails(function() return sess:run(batch) end)
    coord:request_stop()
    coord:join(threads)
  end,
  expected = {
    {value = {4, 8, 6, 0}},
    {value = {2, 4, 2, 8}},
    {value = {6, 0}},
    {fails = true, code = "OutOfRangeError"},
  },
},
{
  title = "the names of a pipeline",
  seed = 1026842476,
  body = function()
    files = cg.train.string_input_producer({"a"}, {num_epochs = 1})
    key, value = cg.IdentityReader():read(files)
    names({key, value, files.queue_ref, cg.train.batch({value}, 2), cg.train.shuffle_batch({value}, 2, 9, 4)})
    names(cg.local_variables())
    names(cg.get_collection(cg.GraphKeys.SUMMARIES))
    names(cg.get_collection(cg.GraphKeys.QUEUE_RUNNERS))
  end,
  expected = {
    {value = {"ReaderReadV2:0", "ReaderReadV2:1", "input_producer:0", "batch:0", "shuffle_batch:0"}},
    {value = {"input_producer/limit_epochs/epochs:0"}},
    {value = {"input_producer/fraction_of_32_full:0", "batch/fraction_of_32_full:0", "shuffle_batch/fraction_over_4_of_5_full:0"}},
    {value = {"input_producer", "batch/fifo_queue", "shuffle_batch/random_shuffle_queue"}},
  },
},
}
