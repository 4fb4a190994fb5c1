-- Work that is large enough to be shared out, for scripts/test-threads to run under ThreadSanitizer.
local board = require("support.board")
local cg = require("cg")
local native = require("cg.native")
local support = require("support")

local function values(...) return cg.Variable(cg.random_uniform({ ... }, -1, 1)) end
local function doubles(...) return cg.cast(values(...), cg.float64) end
local function mostly_zeros(...) return cg.nn.relu(values(...) - 0.9) end

local function convolved(images, filter) return cg.nn.conv2d(images, filter, 1, "SAME") end

local KERNELS = {
  { "element-wise ops", function() return cg.tanh(values(300, 400)) * values(400) + values(300, 1) end },
  {
    "reductions",
    function()
      local x = values(300, 500)
      return cg.reduce_sum(x, 0), cg.reduce_max(x, 1), cg.reduce_mean(x), cg.argmax(x, 1)
    end,
  },
  {
    "copies",
    function()
      local x = values(500, 600)
      return cg.transpose(x), cg.pad(x, { { 1, 1 }, { 2, 2 } }), cg.gather(x, cg.range(500) % 7)
    end,
  },
  {
    "choices",
    function()
      local x = values(300, 400)
      return cg.where(x:greater(0), x, -x), cg.where(values(300):greater(0), x, -x), (cg.nn.top_k(x, 3))
    end,
  },
  {
    "random numbers",
    function() return cg.truncated_normal({ 200, 400 }), cg.nn.dropout(values(300, 400), 0.5) end,
  },
  {
    "softmax",
    function() return cg.nn.softmax_cross_entropy_with_logits_v2(values(300, 100), values(300, 100)) end,
  },
  {
    "dense products",
    function()
      local weights, x = values(400, 400), values(32, 400)
      for _ = 1, 3 do
        x = cg.matmul(x, weights)
      end
      return x, cg.matmul(values(600, 400), values(400, 1))
    end,
  },
  { "sparse products", function() return cg.matmul(mostly_zeros(256, 256), values(256, 128)) end },
  { "products of OpenBLAS", function() return cg.matmul(doubles(400, 200), doubles(200, 400)) end },
  { "convolutions", function() return convolved(values(8, 16, 16, 8), values(3, 3, 8, 16)) end },
  { "convolutions of float64", function() return convolved(doubles(8, 16, 16, 8), doubles(3, 3, 8, 16)) end },
  {
    "convolutions with sparse gradients",
    function()
      local features = cg.nn.relu(convolved(values(8, 16, 16, 32), values(3, 3, 32, 32)) - 8)
      return cg.nn.max_pool(features, 2, 2, "SAME")
    end,
  },
  {
    "depthwise convolutions",
    function()
      return cg.nn.depthwise_conv2d(values(8, 16, 16, 16), values(3, 3, 16, 2), { 1, 1, 1, 1 }, "SAME")
    end,
  },
  {
    "pooling and normalization",
    function()
      local x = values(8, 24, 24, 32)
      local normalized = cg.nn.fused_batch_norm(x, values(32), values(32))
      return cg.nn.avg_pool(x, 3, 2, "SAME"), cg.nn.max_pool(x, 3, 2, "SAME"), cg.nn.lrn(x), normalized
    end,
  },
  { "resizing", function() return cg.image.resize_bilinear(values(8, 32, 32, 8), { 48, 48 }) end },
  {
    "summaries",
    function()
      return cg.summary.histogram("h", values(500, 600)), cg.summary.image("i", values(8, 32, 32, 3), 8)
    end,
  },
  {
    "an optimizer's step",
    function()
      local x = values(300, 400)
      local step = cg.train.AdamOptimizer(0.1):minimize(cg.nn.l2_loss(x))
      return cg.control_dependencies({ step }, function() return x:read_value() end)
    end,
  },
  {
    "a recurrent network",
    function()
      return (cg.nn.dynamic_rnn(cg.nn.rnn_cell.LSTMCell(64), values(256, 2, 16), { dtype = cg.float32 }))
    end,
  },
}

local function with_gradients(results)
  local fetches, losses = {}, {}
  for k, result in ipairs(results) do
    fetches[k] = result
    losses[#losses + 1] = result.dtype.is_floating and cg.nn.l2_loss(result) or nil
  end
  for _, gradient in ipairs(losses[1] and cg.gradients(losses, cg.trainable_variables()) or {}) do
    fetches[#fetches + 1] = gradient and cg.convert_to_tensor(gradient) or nil
  end
  return fetches
end

local function digests(fetches, threads, optimize)
  local sess =
    support.session(optimize, { config = cg.ConfigProto({ intra_op_parallelism_threads = threads }) })
  sess:run(cg.global_variables_initializer())
  local found = {}
  for k, result in ipairs(sess:run(fetches)) do
    found[k] = native.md5(type(result) == "userdata" and native.array_bytes(result) or tostring(result))
  end
  sess:close()
  return found
end

describe("four threads give the bits of two, alone and in fused groups, for", function()
  for _, case in ipairs(KERNELS) do
    it(case[1], function()
      cg.set_random_seed(1)
      local fetches = with_gradients({ case[2]() })
      for _, optimize in ipairs({ false, true }) do
        assert.are.same(digests(fetches, 2, optimize), digests(fetches, 4, optimize))
      end
    end)
  end
end)

describe("the board's reader", function()
  it("reads many runs at once, with their damage and what is added later", function()
    local folder, RUNS, STEPS = support.folder(), 12, 400
    local function write(name, first)
      for run = 1, RUNS do
        local events = board.curve("loss", first, first + STEPS - 1)
        table.insert(events, {
          step = first,
          values = { { tag = "weights", histo = { num = 1, bucket_limit = { 1 }, bucket = { 1 } } } },
        })
        table.insert(events, "\255 is no event")
        local file = assert(io.open(board.write(folder .. "/" .. run, name, events), "ab"))
        file:write(("no record"):rep(9))
        file:close()
      end
    end
    write("1.first", 1)
    local logdir = board.load(folder)
    write("2.second", STEPS + 1)
    board.refresh(logdir)
    assert.are.equal(RUNS, #logdir.runs)
    for _, run in ipairs(logdir.runs) do
      local tag = run:contents().tags[1]
      assert.are.same({ "loss", 2 * STEPS }, { tag.tag, tag.count })
    end
    assert.is_true(#logdir:notices() >= RUNS)
  end)
end)
