-- Files of records, and the Examples in them. The first byte chooses the reader.
local cg = require("cg")
local harness = require("fuzz.harness")
local support = require("support")

local M = {}

local function iterate(compression)
  return function(contents)
    for _ in cg.io.tf_record_iterator(harness.file("records", contents), compression) do
    end
  end
end

local function parse(input)
  local payloads = harness.split(input)
  harness.attempt(function()
    local example = cg.train.Example()
    example:ParseFromString(payloads[1])
    return tostring(example), example:SerializeToString()
  end)
  local features = {
    n = cg.FixedLenFeature({}, cg.int64),
    x = cg.FixedLenFeature({ 2 }, cg.float32, { 0, 0 }),
    s = cg.io.FixedLenSequenceFeature({}, cg.string, true),
  }
  local records = cg.data.TFRecordDataset(harness.file("records", harness.framed(payloads)))
  harness.drain(records:batch(2):map(function(batch) return cg.parse_example(batch, features) end))
end

local READERS = {
  parse,
  iterate(""),
  iterate("GZIP"),
  iterate("ZLIB"),
  function(input) -- the first length, with a right checksum
    local length = input:sub(1, 8)
    iterate("")(length .. harness.framed({ length }):sub(-4) .. input:sub(13))
  end,
  function(contents)
    harness.drain(cg.data.FixedLengthRecordDataset(harness.file("records", contents), 3, 2, 1))
  end,
}

function M.seeds()
  local train = cg.train
  local feature = {
    n = train.Feature({ int64_list = train.Int64List({ value = { -5 } }) }),
    x = train.Feature({ float_list = train.FloatList({ value = { 1, 2 } }) }),
    s = train.Feature({ bytes_list = train.BytesList({ value = { "a", "" } }) }),
  }
  local example = train.Example({ features = train.Features({ feature = feature }) }):SerializeToString()
  local writer = cg.io.TFRecordWriter(harness.folder .. "/seed", "ZLIB")
  writer:write(example)
  writer:close()
  local file = harness.framed({ example, "" })
  return {
    "1" .. example,
    "1" .. harness.join({ example, example, example }),
    "2" .. file,
    "3" .. harness.gzipped(file):rep(2),
    "4" .. support.read(harness.folder .. "/seed"),
    "5" .. file,
    "6hhabcdeff",
  }
end

function M.run(input)
  local reader, rest = harness.choose(READERS, input)
  reader(rest)
end

return M
