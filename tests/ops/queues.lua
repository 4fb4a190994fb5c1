local cg = require("cg")

-- Makes each step's nodes wait for the results of the step before, and lists the Tensors among the results.
local function in_order(...)
  local results, previous = {}, {}
  for _, step in ipairs({ ... }) do
    previous = cg.control_dependencies(previous, function() return { step() } end)
    for _, result in ipairs(previous) do
      results[#results + 1] = result.dtype and result or nil
    end
  end
  return results
end

local function queue_row(title, make)
  local function build(t)
    local shape = t.shape(t.pick(0, 2), 1)
    local queue = make({ t.dtype, cg.int32 }, { shape, {} })
    return in_order(
      function() return queue:enqueue({ t.f(shape), 7 }) end,
      function() return queue:enqueue_many({ t.f({ 6, unpack(shape) }), t.i(9, { 6 }) }) end,
      function() return queue:size(), queue:is_closed() end,
      function() return unpack(queue:dequeue()) end,
      function() return unpack(queue:dequeue_many(3)) end,
      function() return queue:close() end,
      function() return unpack(queue:dequeue_up_to(5)) end,
      function() return queue:size(), queue:is_closed() end
    )
  end
  return { title, build, stateful = true, integers = true }
end

-- Paths count from the project's root, where the tests run.
local function reader_row(title, path, ...)
  local arguments = { ... }
  local function build()
    local names, reader = cg.FIFOQueue(5, cg.string), cg[title](unpack(arguments))
    local function read() return reader:read(names) end
    local function read_some() return reader:read_up_to(names, 1000) end
    local function count() return reader:num_records_produced(), reader:num_work_units_completed() end
    return in_order(
      function() return names:enqueue_many({ { path, path, path, path, path } }) end,
      read,
      read,
      count,
      read_some,
      count,
      read,
      function() return reader:reset() end,
      read,
      count
    )
  end
  return { "queued " .. title, build, stateful = true, types = { "float32" } }
end

return {
  queue_row("FIFOQueue", function(types, shapes) return cg.FIFOQueue(9, types, shapes) end),
  queue_row(
    "RandomShuffleQueue",
    function(types, shapes) return cg.RandomShuffleQueue(9, 2, types, shapes, { seed = 3 }) end
  ),
  {
    "PaddingFIFOQueue",
    function(t)
      local queue = cg.PaddingFIFOQueue(-1, { t.dtype, cg.string }, { { cg.None, cg.None }, { cg.None } })
      return in_order(
        function() return queue:enqueue({ t.f(t.shape(2)), { "a" } }) end,
        function() return queue:enqueue({ t.f(t.shape(2)), { "b", "c" } }) end,
        function() return unpack(queue:dequeue_many(2)) end
      )
    end,
    stateful = true,
  },
  {
    "count_up_to, which ends a Queue's epochs",
    function() return cg.count_up_to(cg.Variable(3, { dtype = cg.int32 }), 4) end,
    stateful = true,
  },
  reader_row("IdentityReader", "no file"),
  reader_row("WholeFileReader", "LICENSE"),
  reader_row("TextLineReader", "LICENSE", 2),
  reader_row("FixedLengthRecordReader", "LICENSE", 10, 3, 5, 7),
  reader_row("TFRecordReader", "tests/files/five.tfrecord.gz", { options = "GZIP" }),
}
