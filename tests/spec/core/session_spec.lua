local cg = require("cg")
local native = require("cg.native")
local support = require("support")
local raises = support.raises

local function this_line() return "session_spec.lua:" .. debug.getinfo(2, "l").currentline end

describe("a run", function()
  it("returns the nesting of its fetches", function()
    local x = cg.placeholder(cg.float32, { name = "x" })
    local out = cg.Session():run(
      { x * 2, { flag = cg.less(x, 0), op = cg.no_op() }, "x:0", cg.constant("s") },
      { ["x:0"] = 3 }
    )
    assert.are.same({ 6, { flag = false, op = true }, 3, "s" }, out)
  end)

  it("takes feed_dict by name, and nestings as keys", function()
    local a, b = cg.placeholder(cg.float32), cg.placeholder(cg.int64)
    support.same(
      { { 1, 2 }, 3 },
      cg.Session():run({ a, b }, { feed_dict = { [{ a, b }] = { { 1, 2 }, 3 } } })
    )
  end)

  it("converts a feed, unless that would drop a fraction", function()
    local labels, sess = cg.placeholder(cg.int64, { name = "labels" }), cg.Session()
    assert.are.equal(cg.int64, sess:run(labels, { [labels] = cg.array({ 1, 2 }) }).dtype)
    raises(
      "TypeError",
      function() sess:run(labels, { [labels] = cg.array({ 1, 2.5 }) }) end,
      "labels:0",
      "2.5"
    )
    raises("TypeError", function() sess:run(labels, { [labels] = labels }) end, "cannot be a Tensor")
    raises("TypeError", function() sess:run(labels, labels) end, "braces")
    raises("TypeError", function() sess:run({ labels, nil, labels }) end, "element 2")
  end)

  it("names every missing feed, its line, and the fetch that needs it", function()
    local x, line = cg.placeholder(cg.float32, { cg.None, 2 }, { name = "x" }), this_line()
    local y = cg.placeholder(cg.int32, { name = "y" })
    local err = raises(
      "InvalidArgumentError",
      function() cg.Session():run({ cg.square(x, { name = "loss" }), y }) end
    )
    support.contains(err, "You must feed a value for placeholder tensor 'x' with dtype float and shape [?,2]")
    support.contains(err, line, "the fetch 'loss:0'", "placeholder tensor 'y'")
    assert.is_nil(err.message:find("reset_default_graph"))
  end)

  it("suggests a reset when the model was built twice", function()
    local x
    for _ = 1, 2 do
      x = cg.name_scope("input", function() return cg.placeholder(cg.float32, {}, { name = "x" }) end)
      cg.summary.scalar("x", x)
    end
    local function run() cg.Session():run(cg.summary.merge_all(), { [x] = 1 }) end
    raises("InvalidArgumentError", run, "You fed 'input_1/x' but not 'input/x'", "cg.reset_default_graph()")
  end)

  it("refuses a feed of the wrong shape before any op runs", function()
    local x, count = cg.placeholder(cg.float32, { cg.None, 2 }, { name = "x" }), cg.Variable(0)
    local sess, step = cg.Session(), count:assign_add(1)
    sess:run(count.initializer)
    local err, line =
      raises("ValueError", function() sess:run({ step, x }, { [x] = { 1, 2, 3 } }) end), this_line()
    support.contains(err, "Cannot feed value of shape (3,) for Tensor x:0, which has shape (?, 2)")
    support.contains(err.where, line)
    assert.are.equal(0, sess:run(count))
    local short = cg.placeholder(cg.float32, { 2, nil })
    raises("ValueError", function() sess:run(short, { [short] = { { 1 }, { 2 } } }) end, "cg.None")
  end)

  it("lists all uninitialized variables, and those made after the initializer", function()
    local w, sess = cg.Variable({ 1, 2 }, { name = "w" }), cg.Session()
    raises(
      "FailedPreconditionError",
      function() sess:run(w * 2) end,
      "Attempting to use uninitialized value w",
      "First run"
    )
    sess:run(cg.global_variables_initializer())
    local train = cg.train.AdamOptimizer():minimize(cg.reduce_sum(w))
    local err = raises(
      "FailedPreconditionError",
      function() sess:run(train) end,
      "made after the initializer"
    )
    support.contains(err, "uninitialized:\n    beta1_power, beta2_power, w/Adam, w/Adam_1 (")
    assert.is_nil(err.message:find(" w[, ]"))
  end)

  it("gives a bad label's value, position and range, and the node's line", function()
    local labels = cg.placeholder(cg.int64, { cg.None })
    local loss, line = cg.losses.sparse_softmax_cross_entropy(labels, cg.zeros({ 2, 3 })), this_line()
    local sess = cg.Session()
    local err = raises("InvalidArgumentError", function() sess:run(loss, { [labels] = { 1, 3 } }) end)
    support.contains(
      err,
      "label value of 3 which is outside the valid range of [0, 3)",
      "position 1",
      "count from 0"
    )
    support.contains(err.defined_at, line)
    raises(
      "InvalidArgumentError",
      function() sess:run(loss, { [labels] = { -1, 0 } }) end,
      "value of -1",
      "position 0"
    )
    support.close(math.log(3), sess:run(loss, { [labels] = { 0, 2 } }))
  end)

  it("goes on working after running out of memory", function()
    local size, sess = cg.placeholder(cg.int64, {}), cg.Session()
    local total = cg.reduce_sum(cg.ones({ size }))
    raises(
      "ResourceExhaustedError",
      function() sess:run(total, { [size] = 2 ^ 47 }) end,
      "[140737488355328]",
      "'ones'"
    )
    assert.are.equal(5, sess:run(total, { [size] = 5 }))
  end)

  it("keeps no converted feed after a refusal", function()
    local function live_bytes()
      collectgarbage()
      collectgarbage()
      return native.memory().live_bytes
    end
    local x, pair = cg.placeholder(cg.float32, nil, "x"), cg.placeholder(cg.float32, { 2 })
    local sess, bytes = cg.Session(), cg.np.zeros({ 1e6 }, cg.uint8)
    for _, feeds in ipairs({ { [pair] = bytes }, { [x] = bytes, ["x:0"] = bytes } }) do
      local before = live_bytes()
      support.raises("ValueError", function() sess:run(x, feeds) end)
      assert.is_true(live_bytes() < before + 1e6)
    end
  end)

  it("never changes a value that was fed or fetched", function()
    local x, v, c = cg.placeholder(cg.float32), cg.Variable({ 1, 2 }), cg.constant({ 7, 8 })
    local sess, fed = cg.Session(), cg.array({ 3, 4 })
    local out = sess:run({ v:assign(x), x, c, c, cg.negative(x) }, { [x] = fed })
    for k = 1, 3 do
      out[k][1] = 0
    end
    support.same({ { 3, 4 }, { 7, 8 } }, { fed, out[4] })
    fed[2] = 0
    support.same({ { 3, 4 }, { 7, 8 } }, sess:run({ v, c }))
  end)

  it("ends at its timeout", function()
    local x = cg.random_normal({ 300, 300 })
    for _ = 1, 2000 do
      x = cg.tanh(cg.matmul(x, x))
    end
    raises(
      "DeadlineExceededError",
      function() cg.Session():run(x, {}, cg.RunOptions({ timeout_in_ms = 5 })) end
    )
  end)

  it("records each node's time and memory when traced", function()
    local x, metadata = cg.placeholder(cg.float32, { name = "x" }), cg.RunMetadata()
    local options = cg.RunOptions({ trace_level = cg.RunOptions.FULL_TRACE })
    cg.Session():run(cg.exp(x), { [x] = { { 1, 2, 3 } } }, { options = options, run_metadata = metadata })
    local device = metadata.step_stats.dev_stats[1]
    local node = device.node_stats[1]
    assert.matches("device:CPU:0$", device.device)
    assert.are.same(
      { "Exp", "Exp = Exp(x)", 12 },
      { node.node_name, node.timeline_label, node.memory[1].total_bytes }
    )
    assert.is_true(node.all_end_rel_micros >= 1 and math.abs(node.all_start_micros / 1e6 - os.time()) < 60)
    assert.are.same({ { size = 1 }, { size = 3 } }, node.output[1].tensor_description.shape.dim)
  end)
end)

describe("a Session", function()
  it("is the default inside cg.with, and closed afterwards, even after an error", function()
    local sess = cg.Session()
    assert.is_false(pcall(cg.with, sess, function()
      assert.are.equal(2, cg.constant(2):eval())
      error("stop")
    end))
    assert.is_nil(cg.get_default_session())
    raises("RuntimeError", function() sess:run({}) end, "Attempted to use a closed Session.")
  end)

  it("is the default until closed, if interactive", function()
    local sess = cg.InteractiveSession()
    assert.are.equal(3, cg.constant(3):eval())
    sess:close()
    raises("ValueError", function() cg.constant(3):eval() end, "No default session")
  end)

  it("refuses tensors of another graph", function()
    local old = cg.constant(1)
    cg.reset_default_graph()
    raises("ValueError", function() cg.Session():run(old) end, "not an element of this graph")
  end)
end)
