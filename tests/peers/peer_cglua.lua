-- The benchmark workloads, as peer_tf.py has them; `mnist` is examples/mnist.lua.
-- Usage: peer_cglua.lua WORKLOAD [KEY=VALUE...], with the settings of settings.py
local cg = require("cg")
local clock = require("cg.native").monotonic_seconds

local function weights(...) return cg.Variable(cg.truncated_normal({ ... }, { stddev = 0.1 })) end
local function biases(size) return cg.Variable(cg.fill({ size }, 0.1)) end
local function dense(x, units) return cg.matmul(x, weights(x.shape[2], units)) + biases(units) end

local function settings(usual)
  local given = setmetatable({}, { __index = usual })
  for k = 2, #arg do
    local key, value = arg[k]:match("^(.-)=(.*)$")
    assert(usual[key], "not a setting of this workload: " .. arg[k])
    given[key] = tonumber(value) or value
  end
  if given.batch > usual.batch then
    given.steps = math.max(2, math.floor(given.steps * usual.batch / given.batch))
  end
  return given
end

local function batches(given)
  local train, list =
    cg.datasets[given.data == "fashion" and "fashion_mnist" or "mnist"].read_data_sets().train, {}
  for k = 1, given.steps do
    local images, labels = train:next_batch(given.batch)
    list[k] = { given.data == "dense" and (images - 0.13) / 0.31 or images, labels }
  end
  return list
end

-- The fastest of five passes over the feeds, after one to warm up.
local function time_training(model, width, optimizer, feeds)
  local x, labels = cg.placeholder(cg.float32, { cg.None, width }), cg.placeholder(cg.int64, { cg.None })
  local loss = cg.losses.sparse_softmax_cross_entropy(labels, model(x))
  local train = optimizer:minimize(loss)
  local sess = cg.Session()
  sess:run(cg.global_variables_initializer())
  local fastest = math.huge
  for pass = 0, 5 do
    local start = clock()
    for _, feed in ipairs(feeds) do
      sess:run({ loss, train }, { [x] = feed[1], [labels] = feed[2] })
    end
    if pass > 0 then fastest = math.min(fastest, (clock() - start) / #feeds) end
  end
  print(('{"ms_per_step": %.5f}'):format(fastest * 1e3))
end

local workloads = {}

function workloads.start() print(('{"value": %.1f}'):format(cg.Session():run(cg.constant(1) + 2))) end

function workloads.xor()
  local given, points, labels, feeds = settings({ width = 8, batch = 4, steps = 2000 }), {}, {}, {}
  for k = 0, given.batch - 1 do
    local a, b = math.floor(k / 2) % 2, k % 2
    points[k + 1], labels[k + 1] = { a, b }, (a + b) % 2
  end
  local rows = { cg.array(points), cg.array(labels, cg.int64) }
  for k = 1, given.steps do
    feeds[k] = rows
  end
  local function model(x) return dense(cg.nn.relu6(dense(x, given.width)), 2) end
  time_training(model, 2, cg.train.GradientDescentOptimizer(0.1), feeds)
end

function workloads.mlp()
  local given = settings({ width = 500, batch = 100, steps = 200, data = "mnist" })
  local function model(x) return dense(cg.nn.dropout(cg.nn.relu(dense(x, given.width)), 0.9), 10) end
  time_training(model, 784, cg.train.AdamOptimizer(), batches(given))
end

function workloads.cnn()
  local given = settings({ width = 32, batch = 50, steps = 10, data = "mnist", gradients = "own" })
  local optimizer = cg.train.AdamOptimizer(1e-4)
  if given.gradients == "averaged" then -- under mpirun
    cg.distribute.init()
    cg.set_random_seed(1) -- so that the ranks start equal
    optimizer = cg.distribute.DistributedOptimizer(optimizer)
  end
  local function model(x)
    x = cg.reshape(x, { -1, 28, 28, 1 })
    for _, filters in ipairs({ given.width, 2 * given.width }) do
      x = cg.nn.relu(cg.nn.conv2d(x, weights(5, 5, x.shape[4], filters), 1, "SAME") + biases(filters))
      x = cg.nn.max_pool(x, 2, 2, "SAME")
    end
    return dense(
      cg.nn.dropout(cg.nn.relu(dense(cg.reshape(x, { -1, 98 * given.width }), 32 * given.width)), 0.5),
      10
    )
  end
  time_training(model, 784, optimizer, batches(given))
end

function workloads.lstm()
  local given = settings({ width = 128, batch = 128, steps = 20, data = "mnist", rnn = "static" })
  local function model(x)
    local rows, unroll = cg.reshape(x, { -1, 28, 28 }), cg.nn.dynamic_rnn
    if given.rnn == "static" then
      rows, unroll = cg.unstack(rows, { axis = 1 }), cg.nn.static_rnn
    end
    local _, state = unroll(cg.nn.rnn_cell.BasicLSTMCell(given.width), rows, { dtype = cg.float32 })
    return dense(state.h, 10)
  end
  time_training(model, 784, cg.train.AdamOptimizer(), batches(given))
end

workloads[arg[1]]()
