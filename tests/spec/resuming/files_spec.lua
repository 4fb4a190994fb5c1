local cg = require("cg")
local datasets = require("support.datasets")
local record_file = require("support.record_file")
local resume = require("support.resuming")
local resuming = require("cg.resuming")
local support = require("support")

local data, file = cg.data, datasets.file

local function check(count, make) return resume.check_every_point(count, resume.one_shot(make)) end

local function gzipped(contents)
  local path = file(contents)
  support.output(support.shell("gzip " .. path))
  return path .. ".gz"
end

-- Each is longer than a stream's first buffer.
local RECORDS = { ("1"):rep(5000), ("2"):rep(5000), ("3"):rep(5000), ("4"):rep(5000) }

describe("an iterator goes on from every point of", function()
  it("text files, however they were saved", function()
    local files =
      { file("\239\187\191a\r\n\r\nb"), file(""), file("c\rd\r"), file("\255\254\233\0\n\0f\0\n\0") }
    local lines = check(8, function() return data.TextLineDataset(files) end)
    assert.are.same({ "a", "", "b", "c", "d", "é", "f", "OutOfRangeError" }, lines)
  end)

  it("compressed text", function()
    local path = gzipped("a\nb\nc\n")
    assert.are.equal("c", check(7, function() return data.TextLineDataset(path, "GZIP"):repeat_(2) end)[6])
  end)

  it("files in shuffled order", function()
    local folder = support.folder()
    for _, name in ipairs({ "a", "b", "c" }) do
      support.write(folder .. "/" .. name, name .. "1\n" .. name .. "2\n")
    end
    local lines = check(
      10,
      function()
        return data.Dataset.list_files(folder .. "/*"):flat_map(data.TextLineDataset):shuffle(2):repeat_()
      end
    )
    assert.matches("^%a%d$", lines[10])
  end)

  it("CSV files with a header, quoted breaks and a bad row", function()
    local path = file('n,text\n1,a\n\n2,"b\nc"\nx,d\n4,e\n')
    local rows = check(
      9,
      function() return data.CsvDataset({ path, path }, { { 0 }, { "" } }, { header = true }) end
    )
    assert.are.same({ { 2, "b\nc" }, "InvalidArgumentError", { 4, "e" } }, { unpack(rows, 6, 8) })
  end)

  for _, compression in ipairs({ "", "GZIP", "ZLIB" }) do
    it(("records with the compression '%s'"):format(compression), function()
      local path = record_file(RECORDS, compression)
      assert.are.equal(RECORDS[4], check(5, function() return data.TFRecordDataset(path, compression) end)[4])
    end)
  end

  it("records of one size", function()
    for compression, path in pairs({ [""] = file("HaabbccF"), GZIP = gzipped("HaabbccF") }) do
      local options = { header_bytes = 1, footer_bytes = 1, compression_type = compression }
      local found = check(4, function() return data.FixedLengthRecordDataset(path, 2, options) end)
      assert.are.same({ "aa", "bb", "cc", "OutOfRangeError" }, found)
    end
  end)

  it("a cut file, whose damage a prefetch has met early", function()
    local path = file("aabbc")
    local found = check(4, function() return data.FixedLengthRecordDataset(path, 2):prefetch(9) end)
    assert.are.same({ "aa", "bb", "DataLossError", "DataLossError" }, found)
  end)
end)

describe("a resumed file", function()
  local function resumed_after_a_row(make, meanwhile)
    local sess, element = resume.fresh(resume.one_shot(make))
    sess:run(element)
    local state = resuming.capture(sess)
    meanwhile()
    sess, element = resume.fresh(resume.one_shot(make))
    resume.restore(sess, state)
    return sess, element
  end

  it("keeps counting its lines for errors", function()
    local path = file("1\n2\nx\n")
    local sess, row = resumed_after_a_row(
      function() return data.CsvDataset(path, { { 0 } }) end,
      function() end
    )
    sess:run(row)
    support.raises("InvalidArgumentError", function() sess:run(row) end, "line 3")
  end)

  it("starts again, with a warning, if it has changed", function()
    local long = ("line\n"):rep(1000 * 1000)
    for before, after in pairs({
      ["a\nb\n"] = "a\nc\n",
      ["a\nb\nc"] = "a\n",
      ["a\n" .. long .. "b"] = "a\n" .. long .. "c",
    }) do
      local path = file(before)
      local sess, line = resumed_after_a_row(
        function() return data.TextLineDataset(path) end,
        function() support.write(path, after) end
      )
      resume.warns_once(function() assert.are.equal("a", sess:run(line)) end, path, "has changed")
    end
  end)

  it("goes on if it was only written again", function()
    local path = file("a\nb\n")
    local sess, line = resumed_after_a_row(function() return data.TextLineDataset(path) end, function()
      os.remove(path)
      support.write(path, "a\nb\n")
    end)
    assert.are.equal("b", sess:run(line))
  end)

  it("is an error if it is gone", function()
    local path = file("a\nb\n")
    local sess, line = resumed_after_a_row(
      function() return data.TextLineDataset(path) end,
      function() os.remove(path) end
    )
    resume.warns_once(function()
      support.raises("NotFoundError", function() sess:run(line) end, path)
    end, path)
  end)
end)
