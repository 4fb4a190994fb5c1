local cg = require("cg")
local support = require("support")

describe("TensorFlow's Timeline", function()
  it("makes the same events of a traced run as ours", function()
    support.needs(pending, "oracle")
    local x = cg.placeholder(cg.float32, { cg.None, 64 })
    local halves = cg.split(cg.layers.dense(x, 128, cg.nn.relu, { name = "größe" }), 2, 1)
    local train = cg.train.AdamOptimizer():minimize(cg.reduce_mean(halves[1] * halves[2]))
    local sess, metadata, folder = cg.Session(), cg.RunMetadata(), support.folder()
    sess:run(cg.global_variables_initializer())
    sess:run(train, { [x] = cg.np.ones({ 200, 64 }, cg.float32) }, cg.RunOptions(3), metadata)
    local json =
      cg.timeline.Timeline(metadata.step_stats):generate_chrome_trace_format({ show_memory = true })
    local phases = support.oracle(
      "compare_timelines.py",
      support.write(folder .. "/metadata", metadata:SerializeToString()),
      support.write(folder .. "/trace.json", json)
    )
    assert.are.equal("CDMNOXst\n", phases)
  end)
end)
