local cg = require("cg")
local export_for_comparison = require("support.export_for_comparison")
local support = require("support")

describe("TensorFlow", function()
  it("imports the MNIST graph from the event file, and retraces its training", function()
    support.needs(pending, "oracle", "mnist")
    local _, folder = support.full_mnist_run()
    assert.is_true(
      tonumber(support.oracle("train_imported.py", folder, support.mnist_folder):match("accuracy (%S+)"))
        > 0.92
    )
  end)

  it("runs an exported dynamic_rnn and a step of its training, and gets our values", function()
    support.needs(pending, "oracle")
    cg.set_random_seed(3)
    local cells, x = cg.nn.rnn_cell, cg.placeholder(cg.float32, { cg.None, cg.None, 5 }, "x")
    local lengths = cg.placeholder(cg.int32, { cg.None }, "lengths")
    local function stack()
      return cells.MultiRNNCell({ cells.DropoutWrapper(cells.LSTMCell(8), 0.9), cells.GRUCell(4) })
    end
    local outputs, states =
      cg.nn.bidirectional_dynamic_rnn(stack(), stack(), x, lengths, { dtype = cg.float32 })
    local train = cg.train.AdamOptimizer(0.1):minimize(cg.reduce_sum(outputs[1] * outputs[2]))
    local fetches = { outputs[1], outputs[2], states[2][1].c }
    for _, variable in ipairs(cg.trainable_variables()) do
      table.insert(fetches, cg.control_dependencies({ train }, function() return variable:read_value() end))
    end
    local feeds, sess =
      { [x] = cg.np.random.normal(0, 1, { 3, 7, 5 }), [lengths] = cg.array({ 6, 0, 2 }, cg.int32) },
      cg.Session()
    sess:run(cg.group(cg.global_variables_initializer(), { name = "initialize" }))
    local folder = support.folder()
    export_for_comparison(folder .. "/rnn", fetches, feeds, sess:run(fetches, feeds))
    support.contains(support.read(folder .. "/rnn"), "\18\5While")
    assert.are.equal("1 graphs agree\n", support.oracle("compare_ops.py", folder))
  end)

  it("makes the same histograms, bucket for bucket, and the same images", function()
    support.needs(pending, "oracle")
    cg.set_random_seed(5)
    local sess = cg.Session()
    local function fixed(tensor) return cg.constant(sess:run(tensor)) end
    local normal = fixed(cg.random_normal({ 100003 }))
    local limits = cg.cast(1e-12 * 1.1 ^ cg.range(0, 780, 1, cg.float64), cg.float32)
    for _, values in ipairs({
      normal,
      cg.nn.relu(normal),
      fixed(normal * cg.exp(cg.random_uniform({ 100003 }, -80, 80))),
      fixed(cg.concat({ limits, -limits, limits * (1 + 2 ^ -23), limits * (1 - 2 ^ -24) }, 0)),
      cg.cast(normal, cg.float64) / 3,
      cg.range(-500, 500),
      cg.zeros({ 0 }),
      cg.fill({ 33 }, 0.1),
      cg.constant({ -0.0, cg.float32.max, cg.float32.min }),
    }) do
      cg.summary.histogram("h", values)
    end
    for _, channels in ipairs({ 1, 3, 4 }) do
      local images = fixed(cg.random_uniform({ 2, 70, 61, channels }))
      for _, variant in ipairs({
        images,
        fixed(images - 0.7),
        images * 1e-7,
        fixed(cg.log(images - 0.1)),
        cg.cast(images * 256, cg.uint8),
      }) do
        cg.summary.image("i", variant)
      end
    end
    cg.summary.scalar("zero", 0)
    cg.summary.scalar("integer", cg.constant(7, cg.int64))
    local merged, folder = cg.summary.merge_all(), support.folder()
    cg.summary.FileWriter(folder, sess.graph):add_summary(sess:run(merged))
    support.contains(support.oracle("compare_summaries.py", folder), "41 values agree")
  end)
end)
