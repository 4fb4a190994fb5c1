local cg = require("cg")
local record_file = require("support.record_file")
local support = require("support")

local function file(contents) return support.write(support.folder() .. "/input", contents) end

local function once(...) return cg.train.string_input_producer({ ... }, { num_epochs = 1, shuffle = false }) end

local function started()
  local sess = cg.Session()
  sess:run(cg.local_variables_initializer())
  cg.train.start_queue_runners(sess)
  return sess
end

-- The values of successive runs up to the end of the input. `also` is fetched with each.
local function drained(fetches, also)
  local sess, values = started(), {}
  support.raises("OutOfRangeError", function()
    while true do
      table.insert(values, support.plain(sess:run({ fetches, also })[1]))
    end
  end)
  return values
end

local function records_of(reader, ...) return drained((select(2, reader:read(once(...))))) end

describe("a reader", function()
  it("skips the header of each file, and gives TensorFlow's keys", function()
    local a, b = file("\239\187\191title\r\none\r\n\r\ntwo"), file("title\rthree\r")
    assert.are.same(
      { { a .. ":2", "one" }, { a .. ":3", "" }, { a .. ":4", "two" }, { b .. ":2", "three" } },
      drained({ cg.TextLineReader({ skip_header_lines = 1 }):read(once(a, file(""), file("title"), b)) })
    )
  end)

  it("reads many records from one file at a time", function()
    local _, lines = cg.TextLineReader():read_up_to(once(file(("x\n"):rep(2500)), file("y")), 2 ^ 40)
    local batches = drained(lines)
    assert.are.same({ 2, 2500, "x", { "y" } }, { #batches, #batches[1], batches[1][2500], batches[2] })
  end)

  it("reads whole files of any bytes", function()
    local long = ("\0\r\n\255"):rep(100000)
    assert.are.same({ "", long }, records_of(cg.WholeFileReader(), file(""), file(long)))
  end)

  it("reads compressed records of one size, and notices a wrong size", function()
    local path = file("Haabbcc")
    support.output(support.shell("gzip -k " .. path))
    assert.are.same(
      { "aa", "bb", "cc" },
      records_of(cg.FixedLengthRecordReader(2, 1, { encoding = "GZIP" }), path .. ".gz")
    )
    local _, record = cg.FixedLengthRecordReader(4):read(once(path))
    local sess = started()
    sess:run(record)
    support.raises("DataLossError", function() sess:run(record) end, path, "byte 4", "record_bytes = 4")
  end)

  it("gives the file and offset of a damaged record, through a batch", function()
    local path = record_file({ "one", "two" })
    support.write(path, (support.read(path):gsub("two", "tw0")))
    local _, records = cg.TFRecordReader():read_up_to(once(path), 5)
    local batch, sess = cg.train.batch({ records }, 1, { enqueue_many = true }), started()
    support.same({ "one" }, sess:run(batch))
    support.raises("DataLossError", function() sess:run(batch) end, path, "byte 19", "bad CRC")
  end)

  it("lets a parser name the file and offset", function()
    local path = record_file({ "\255\255" })
    local _, record = cg.TFRecordReader():read(once(path))
    local parsed = cg.parse_single_example(record, { x = cg.FixedLenFeature({}, cg.int64) })
    support.raises("InvalidArgumentError", function() started():run(parsed) end, path, "offset 12")
  end)

  it("goes on after a missing file", function()
    local _, line = cg.TextLineReader():read(once("missing.txt", file("here")))
    local sess = started()
    support.raises("NotFoundError", function() sess:run(line) end, "'missing.txt'")
    assert.are.equal("here", sess:run(line))
  end)

  it("does not go through empty files for ever", function()
    local path = file("")
    local _, line = cg.TextLineReader():read(cg.train.string_input_producer({ path }))
    support.raises("FailedPreconditionError", function() started():run(line) end, "no records", path)
  end)

  it("needs a queue of names that is filled", function()
    support.raises("TypeError", function() cg.TextLineReader():read("a.txt") end, "string_input_producer")
    support.raises("TypeError", function() cg.TextLineReader():read(cg.FIFOQueue(1, cg.int32)) end, "strings")
    support.raises("ValueError", function() cg.FixedLengthRecordReader(0) end, "record_bytes")
    local _, line = cg.TextLineReader():read(once("a.txt"))
    support.raises("FailedPreconditionError", function() cg.Session():run(line) end, "start_queue_runners")
  end)

  it("streams a large file in constant memory #slow", function()
    local source = support.PEAK_MB
      .. [[
      local _, line = cg.TextLineReader():read(cg.train.string_input_producer({ "/dev/stdin" }))
      local batch, sess = cg.train.shuffle_batch({ line }, 100, 1000, 500), cg.Session()
      cg.train.start_queue_runners(sess)
      for _ = 1, 5000 do sess:run(batch) end
      print(peak_mb())]]
    assert.is_true(
      tonumber(support.output(support.run(source, { before = "yes $(printf %02000d 0) |" }))) < 200
    )
  end)
end)

describe("an input producer", function()
  it("gives every row once in each epoch, in a new order", function()
    local numbers = drained(cg.train.range_input_producer(50, { num_epochs = 2, seed = 1 }):dequeue_many(50))
    assert.are.equal(2, #numbers)
    assert.are_not.same(numbers[1], numbers[2])
    for _, epoch in ipairs(numbers) do
      table.sort(epoch)
      support.same(cg.np.arange(50), epoch)
    end
  end)

  it("takes the shape of a row from the tensor", function()
    local row = cg.train.input_producer({ { 1, 2 }, { 3, 4 } }, { num_epochs = 1, shuffle = false }):dequeue()
    assert.are.same({ 2 }, row.shape:as_list())
    assert.are.same({ { 1, 2 }, { 3, 4 } }, drained(row))
  end)

  it("says when its epochs were not initialized", function()
    local name, sess = once("a"):dequeue(), cg.Session()
    cg.train.start_queue_runners(sess)
    support.raises(
      "FailedPreconditionError",
      function() sess:run(name) end,
      "epochs",
      "local_variables_initializer"
    )
  end)

  it("takes the files that match a pattern, and says if none do", function()
    local path = file("")
    local function matching(pattern)
      return cg.train.string_input_producer(cg.train.match_filenames_once(pattern), 1):dequeue()
    end
    assert.are.same({ path }, drained(matching(path:sub(1, -3) .. "*")))
    local none = matching(path .. "?")
    support.raises("InvalidArgumentError", function() started():run(none) end, "match no file")
  end)

  it("refuses what has no rows, or different numbers of them", function()
    support.raises("ValueError", function() cg.train.string_input_producer("a.csv") end, '{ "a.csv" }')
    support.raises("ValueError", function() cg.train.string_input_producer({}) end, "no strings")
    support.raises(
      "ValueError",
      function() cg.train.slice_input_producer({ { 1, 2 }, { 1 } }) end,
      "same number of rows"
    )
    support.raises("ValueError", function() cg.train.range_input_producer(3, 0) end, "num_epochs")
  end)
end)

describe("batching", function()
  local function numbers(count) return cg.train.range_input_producer(count, 1, false):dequeue() end

  it("keeps a map, and drops the last examples unless told otherwise", function()
    local x = numbers(5)
    local batch = cg.train.batch({ tensors = { x = x, name = "a" }, batch_size = 2, num_threads = 3 })
    assert.are.same({ 2 }, batch.x.shape:as_list())
    assert.are.same(
      { { x = { 0, 1 }, name = { "a", "a" } }, { x = { 2, 3 }, name = { "a", "a" } } },
      drained(batch)
    )
    assert.are.same(
      { { 0, 1 }, { 2 } },
      drained(cg.train.batch({ numbers(3) }, 2, { allow_smaller_final_batch = true }))
    )
  end)

  it("pads examples of unknown size, or takes their shapes", function()
    local row = cg.range(numbers(3) + 1)
    support.raises("ValueError", function() cg.train.batch({ row }, 3) end, "dynamic_pad")
    assert.are.same(
      { { { 0, 0, 0 }, { 0, 1, 0 }, { 0, 1, 2 } } },
      drained(cg.train.batch({ row }, 3, { dynamic_pad = true }))
    )
    local shaped = cg.train.batch({ cg.range(numbers(1) + 2) }, 1, { shapes = { { 2 } } })
    assert.are.same({ { { 0, 1 } } }, drained(shaped))
  end)

  it("joins sources in turn", function()
    local batch = cg.train.batch_join({ { numbers(1) + 10 }, { numbers(3) } }, 4)
    assert.are.same({ { 10, 0, 1, 2 } }, drained(batch))
    local mixed = drained(cg.train.shuffle_batch_join({ { numbers(1) + 10 }, { numbers(2) } }, 3, 5, 2))[1]
    table.sort(mixed)
    assert.are.same({ 0, 1, 10 }, mixed)
    support.raises(
      "ValueError",
      function() cg.train.batch_join({ { a = 1 }, { b = 1 } }, 1) end,
      "other keys"
    )
  end)

  it("shuffles every example once, in an order that summaries do not change", function()
    local batch = cg.train.shuffle_batch(
      { numbers(100) },
      7,
      20,
      10,
      { seed = 2, allow_smaller_final_batch = true }
    )
    local batches, all = drained(batch), {}
    assert.are.same(batches, drained(batch, cg.summary.merge_all()))
    for _, part in ipairs(batches) do
      table.move(part, 1, #part, #all + 1, all)
    end
    assert.are_not.same(cg.np.arange(100):totable(), all)
    table.sort(all)
    support.same(cg.np.arange(100), all)
  end)

  it("has TensorFlow's summaries of how full the queues are", function()
    cg.train.shuffle_batch({ numbers(15) }, 2, 20, 10)
    local values = {}
    for _, value in ipairs(cg.Summary.FromString(started():run(cg.summary.merge_all())).value) do
      values[value.tag] = value.simple_value
    end
    support.close(15 / 32, values["input_producer/fraction_of_32_full"])
    support.close(0.5, values["shuffle_batch/fraction_over_10_of_10_full"])
  end)
end)
