local cg = require("cg")
local support = require("support")

describe("the example records.lua", function()
  it("writes MNIST as records, and passes 0.96 from them #slow", function()
    support.needs(pending, "mnist")
    local folder = support.folder()
    local out = support.output(support.shell("$cglua --seed 1 examples/records.lua --records_dir " .. folder))
    support.contains(out, "Wrote 55000 records", "Wrote 10000 records")
    assert.is_true(tonumber(out:match("after epoch 3: (%S+)")) > 0.96, out)

    local test = cg.datasets.mnist.read_data_sets().test
    local feature =
      cg.train.Example.FromString(cg.io.tf_record_iterator(folder .. "/test.tfrecords")()).features.feature
    support.same({ test.labels[1] }, feature.label.int64_list.value)
    support.close(test.images[1] * 255, { feature.image_raw.bytes_list.value[1]:byte(1, -1) })
  end)
end)
