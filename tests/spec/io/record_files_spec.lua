local cg = require("cg")
local record_file = require("support.record_file")
local support = require("support")

-- The records up to the end or the first error, and that error.
local function read(path, options)
  local records = {}
  local _, err = pcall(function()
    for record in cg.io.tf_record_iterator(path, options) do
      table.insert(records, record)
    end
  end)
  return records, err
end

local function changed(path, change) return support.write(path .. ".changed", change(support.read(path))) end

describe("record files", function()
  it("keep records of any size and bytes, however they are compressed", function()
    local noise = {}
    for k = 1, 60000 do
      noise[k] = tostring(k * k % 1000003)
    end
    local records = { "", "a\0b", table.concat(noise), ("x"):rep(131072 - 16), "last" }
    local tuned = cg.io.TFRecordOptions("ZLIB", { compression_level = 1, window_bits = 10 })
    for _, options in ipairs({ "", "GZIP", cg.python_io.TFRecordCompressionType.ZLIB, tuned }) do
      assert.are.same({ records }, { read(record_file(records, options), options) })
      assert.are.same({ {} }, { read(record_file({}, options), options) })
    end
    local stored = record_file({ records[4] }, cg.io.TFRecordOptions("GZIP", { compression_level = 0 }))
    assert.is_true(#support.read(stored) > #records[4])
  end)

  it("may be joined, also when compressed", function()
    local path = changed(record_file({ "a" }, "GZIP"), function(bytes) return bytes .. bytes end)
    assert.are.same({ { "a", "a" } }, { read(path, "GZIP") })
  end)

  it("can be read after a flush", function()
    for _, options in ipairs({ "", "GZIP" }) do
      local path = support.folder() .. "/open"
      local writer = cg.io.TFRecordWriter(path, options)
      writer:write("early")
      writer:flush()
      assert.are.equal("early", cg.io.tf_record_iterator(path, options)())
      writer:close()
      writer:close()
      support.raises("FailedPreconditionError", function() writer:write("late") end, "closed")
    end
  end)

  it("give every whole record before a cut, and its offset", function()
    local path = record_file({ "one", "two" })
    for size = 0, 37 do
      local cut = changed(path, function(bytes) return bytes:sub(1, size) end)
      local records, err = read(cut)
      assert.are.equal(math.floor(size / 19), #records)
      if size % 19 == 0 then
        assert.is_nil(err)
      else
        support.contains(err, "DataLossError", cut, "truncated", "byte " .. #records * 19)
      end
    end
  end)

  it("notice a change to any byte", function()
    local path = record_file({ "one", "two" })
    for at = 1, 38 do
      local damaged = changed(
        path,
        function(bytes) return bytes:sub(1, at - 1) .. "!" .. bytes:sub(at + 1) end
      )
      support.contains(
        select(2, read(damaged)),
        "DataLossError",
        damaged,
        "bad CRC",
        at > 19 and "byte 19" or "byte 0"
      )
    end
  end)

  it("say when the compression is wrong, or the file holds no records", function()
    local packed = record_file({ "one" }, "GZIP")
    support.contains(select(2, read(packed)), packed, 'compression_type "GZIP"')
    support.contains(select(2, read(packed, "ZLIB")), 'compression_type "GZIP"')
    support.contains(select(2, read(record_file({ "one" }), "GZIP")), "leave out the compression_type")
    support.contains(
      select(2, read(changed(packed, function(b) return b:sub(1, -3) end), "GZIP")),
      "truncated"
    )
    support.contains(select(2, read("README.md")), "no TFRecord file")
    support.contains(select(2, read("docs")), "Is a directory")
    support.contains(select(2, read("missing")), "NotFoundError", "'missing'")
  end)

  it("refuse what is not a record or a compression", function()
    local path = support.folder() .. "/new"
    support.raises("ValueError", function() cg.io.TFRecordWriter(path, "gzip") end, '"GZIP"')
    support.raises("NotFoundError", function() cg.io.TFRecordWriter(path .. "/file") end, path)
    support.raises(
      "TypeError",
      function() cg.io.TFRecordWriter(path):write(cg.Summary()) end,
      "SerializeToString"
    )
  end)

  it("lose nothing when the script ends without closing", function()
    for _, ending in ipairs({ "", "error('stop')", "os.exit(0)", "writer = nil; collectgarbage()" }) do
      local path = support.folder() .. "/left"
      support.run(
        ("local writer = cg.io.TFRecordWriter(%q, 'GZIP'); writer:write('kept'); %s"):format(path, ending)
      )
      assert.are.same({ { "kept" } }, { read(path, "GZIP") })
    end
  end)

  it("report a full disk, at exit too", function()
    local writer = cg.io.TFRecordWriter("/dev/full")
    writer:write("lost")
    support.raises("ResourceExhaustedError", function() writer:flush() end, "'/dev/full'", "No space left")
    support.raises("ResourceExhaustedError", function() writer:close() end, "'/dev/full'")
    for _, ending in ipairs({ "", "os.exit(0)" }) do
      local result = support.run("cg.io.TFRecordWriter('/dev/full'):write('lost'); " .. ending)
      assert.are.equal(1, result.status)
      support.contains(result.err, "'/dev/full'", "No space left")
    end
  end)

  it("do not run out of descriptors when they are dropped", function()
    local source = [[for _ = 1, 200 do
      cg.io.TFRecordWriter(arg[1] .. "/dropped")
      cg.io.tf_record_iterator(arg[1] .. "/dropped")
    end]]
    support.output(support.run(source, { before = "ulimit -n 32;", arguments = support.folder() }))
  end)
end)
