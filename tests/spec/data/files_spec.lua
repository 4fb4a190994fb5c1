local cg = require("cg")
local datasets = require("support.datasets")
local record_file = require("support.record_file")
local support = require("support")

local all, file, raises, same = datasets.all, datasets.file, support.raises, support.same

describe("TextLineDataset", function()
  it("reads files in turn, however they were saved", function()
    local files = { file("\239\187\191a\r\n\r\nb"), file(""), file("c\rd\r"), file("\255\254\233\0\n\0") }
    same({ "a", "", "b", "c", "d", "é" }, all(cg.data.TextLineDataset(files, { buffer_size = 1e6 })))
  end)

  it("reads compressed files, and says when one is", function()
    local path = file("a\nb\n")
    support.output(support.shell("gzip " .. path))
    same({ "a", "b" }, all(cg.data.TextLineDataset(path .. ".gz", "GZIP")))
    raises("DataLossError", function() all(cg.data.TextLineDataset(path .. ".gz")) end, path, "GZIP")
    raises("ValueError", function() cg.data.TextLineDataset(path, "gz") end, "GZIP")
  end)

  it("does not pass over a file that it cannot read", function()
    local missing = support.folder() .. "/missing"
    local next_line = cg.data.TextLineDataset({ missing, file("b") }):each()
    raises("NotFoundError", next_line, missing)
    raises("NotFoundError", next_line, missing)
    support.write(missing, "a")
    same({ "a", "b" }, { next_line(), next_line(), next_line() })
    raises("NotFoundError", function() all(cg.data.TextLineDataset("")) end, "empty")
    raises(
      "FailedPreconditionError",
      function() all(cg.data.TextLineDataset(support.folder())) end,
      "directory"
    )
  end)

  it("takes its names from list_files", function()
    local folder = support.folder()
    for _, name in ipairs({ "c", "a", "d", "b", "e" }) do
      support.write(folder .. "/" .. name .. ".txt", name)
    end
    local function lines(...)
      return all(cg.data.TextLineDataset(cg.data.Dataset.list_files(folder .. "/*.txt", ...)))
    end
    same({ "a", "b", "c", "d", "e" }, lines(false))
    local shuffled = lines({ seed = 3 })
    assert.are_not.same(lines(false), shuffled)
    table.sort(shuffled)
    same(lines(false), shuffled)
    raises(
      "InvalidArgumentError",
      function() all(cg.data.Dataset.list_files(folder .. "/*.csv")) end,
      "no file matches",
      "*.csv"
    )
    raises("TypeError", function() cg.data.TextLineDataset(cg.data.Dataset.range(2)) end, "strings")
    raises(
      "UnimplementedError",
      function() cg.data.TextLineDataset("a", { num_parallel_reads = 4 }) end,
      "shuffle"
    )
  end)
end)

describe("TFRecordDataset", function()
  it("reads records, plain or compressed", function()
    for _, compression in ipairs({ "", "GZIP", "ZLIB" }) do
      local files = {
        record_file({ "a", "" }, compression),
        record_file({}, compression),
        record_file({ "\0" }, compression),
      }
      same({ "a", "", "\0" }, all(cg.data.TFRecordDataset(files, compression)))
    end
  end)

  it("gives the file and the offset of a damaged or cut record, after those before it", function()
    local whole = support.read(record_file({ "first", "second" }))
    for _, damaged in ipairs({ (whole:gsub("second", "sekond")), whole:sub(1, -3) }) do
      local path = file(damaged)
      local next_record = cg.data.TFRecordDataset(path):each()
      assert.are.equal("first", next_record())
      raises("DataLossError", next_record, path, "byte 21")
    end
  end)
end)

describe("FixedLengthRecordDataset", function()
  it("reads what lies between the header and the footer, if that is whole records", function()
    local path = file("<aabbcc>>")
    same({ "aa", "bb", "cc" }, all(cg.data.FixedLengthRecordDataset(path, 2, 1, 2)))
    raises("DataLossError", function() all(cg.data.FixedLengthRecordDataset(path, 2)) end, path)
    raises("ValueError", function() cg.data.FixedLengthRecordDataset(path, 0) end, "'record_bytes'")
  end)
end)

describe("a file ten times larger than the memory allowed streams through #slow", function()
  local CAP_KB, ROWS = 10000, 1000
  local PARSE = 'local function parse(line) return cg.decode_csv(line, { cg.int32, "" }) end\n'
  local ROW = "7," .. ("x"):rep(497)

  local function check(piece, dataset)
    local path, pieces = support.folder() .. "/large", math.ceil(10 * CAP_KB * 1024 / #piece)
    cg.with(io.open(path, "wb"), function(large)
      for _ = 1, pieces do
        assert(large:write(piece))
      end
    end)
    local function capped(source)
      return support.run(
        PARSE .. source,
        { before = ("ulimit -d %d;"):format(CAP_KB), options = "--threads 1", arguments = path }
      )
    end
    local streamed = capped(([[
      local batch = %s:shuffle(1000):batch(100):prefetch(2):make_one_shot_iterator():get_next()
      local part, sess, sum = cg.reduce_sum(batch[1]), cg.Session(), 0
      local _, err = pcall(function() while true do sum = sum + sess:run(part) end end)
      print(sum, err.code)]]):format(dataset))
    local hoarded = capped(("jit.off() %s:batch(2 ^ 30):each()()"):format(dataset))
    os.remove(path)
    assert.are.equal(7 * ROWS * pieces .. "\tOutOfRangeError\n", support.output(streamed))
    assert.are.equal(1, hoarded.status, hoarded.err) -- so the cap is real
    support.contains(hoarded.err, "memory")
  end

  it("as lines", function() check((ROW .. "\n"):rep(ROWS), "cg.data.TextLineDataset(arg[1]):map(parse)") end)
  it("as CSV", function() check((ROW .. "\n"):rep(ROWS), 'cg.data.CsvDataset(arg[1], { cg.int32, "" })') end)
  it(
    "as records",
    function()
      check(support.read(record_file({ ROW })):rep(ROWS), "cg.data.TFRecordDataset(arg[1]):map(parse)")
    end
  )
end)

describe("batches of strings that a loop has dropped", function()
  it("are collected, though Lua cannot see their bytes #slow", function()
    local source = "for _ in cg.data.TextLineDataset(arg[1]):repeat_(600):batch(10):each() do end"
    local path = file((("x"):rep(1e5) .. "\n"):rep(10))
    support.output(
      support.run(source, { before = "ulimit -d 60000;", options = "--threads 1", arguments = path })
    )
  end)
end)

describe("prefetch", function()
  it("gives the records before the damage first", function()
    local path = record_file({ "a", "b", "c" })
    support.write(path, support.read(path):sub(1, -2))
    local next_record = cg.data.TFRecordDataset(path):prefetch(10):each()
    assert.are.same({ "a", "b" }, { next_record(), next_record() })
    for _ = 1, 2 do
      support.raises("DataLossError", next_record, path, "byte 34")
    end
  end)
end)
