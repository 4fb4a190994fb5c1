local cg = require("cg")
local datasets = require("support.datasets")
local support = require("support")

describe("TensorFlow", function()
  it("runs an exported pipeline over its records and ours to the end, in our order", function()
    support.needs(pending, "oracle")
    cg.set_random_seed(11)
    local folder = support.folder()
    cg.with(cg.io.TFRecordWriter(folder .. "/ours.tfrecords", "GZIP"), function(writer)
      for number = 1, 50 do
        local feature = { n = cg.train.Feature({ int64_list = cg.train.Int64List({ number }) }) }
        writer:write(
          cg.train.Example({ features = cg.train.Features({ feature = feature }) }):SerializeToString()
        )
      end
    end)
    local element = cg.data
      .TFRecordDataset(cg.data.Dataset.list_files(folder .. "/*.tfrecords"), "GZIP")
      :map(
        function(record) return cg.parse_single_example(record, { n = cg.FixedLenFeature({}, cg.int64) }).n end,
        2
      )
      :filter(function(n) return cg.not_equal(n % 10, 0) end)
      :shuffle(30)
      :repeat_(4)
      :batch(7)
      :prefetch(cg.data.AUTOTUNE)
      :make_one_shot_iterator()
      :get_next()
    local out = cg.identity(element, "out")
    support.write(folder .. "/graph", cg.get_default_graph():_serialize(false))

    local theirs, lines = support.oracle("run_dataset.py", folder), {}
    for k, batch in ipairs(datasets.drain(cg.Session(), out)) do
      lines[k] = table.concat(batch, " ") .. "\n"
    end
    assert.are.equal(math.ceil(90 * 4 / 7), #lines)
    assert.are.equal(theirs, table.concat(lines))
  end)
end)
