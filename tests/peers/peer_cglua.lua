-- The benchmark workloads, as peer_tf.py has them; `mnist` is examples/mnist.lua. Usage: peer_cglua.lua WORKLOAD
local cg = require("cg")
local clock = require("cg.native").monotonic_seconds

local function weights(...) return cg.Variable(cg.truncated_normal({ ... }, { stddev = 0.1 })) end
local function biases(size) return cg.Variable(cg.fill({ size }, 0.1)) end
local function dense(x, units) return cg.matmul(x, weights(x.shape[2], units)) + biases(units) end

local function batches(count, size)
  local train, list = cg.datasets.mnist.read_data_sets().train, {}
  for k = 1, count do
    list[k] = { train:next_batch(size) }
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
  local feeds, rows =
    {}, { cg.array({ { 0, 0 }, { 0, 1 }, { 1, 0 }, { 1, 1 } }), cg.array({ 0, 1, 1, 0 }, cg.int64) }
  for k = 1, 2000 do
    feeds[k] = rows
  end
  local function model(x) return dense(cg.nn.relu6(dense(x, 8)), 2) end
  time_training(model, 2, cg.train.GradientDescentOptimizer(0.1), feeds)
end

function workloads.mlp()
  local function model(x) return dense(cg.nn.dropout(cg.nn.relu(dense(x, 500)), 0.9), 10) end
  time_training(model, 784, cg.train.AdamOptimizer(), batches(200, 100))
end

function workloads.cnn()
  local function model(x)
    x = cg.reshape(x, { -1, 28, 28, 1 })
    for _, filters in ipairs({ 32, 64 }) do
      x = cg.nn.relu(cg.nn.conv2d(x, weights(5, 5, x.shape[4], filters), 1, "SAME") + biases(filters))
      x = cg.nn.max_pool(x, 2, 2, "SAME")
    end
    return dense(cg.nn.dropout(cg.nn.relu(dense(cg.reshape(x, { -1, 3136 }), 1024)), 0.5), 10)
  end
  time_training(model, 784, cg.train.AdamOptimizer(1e-4), batches(10, 50))
end

function workloads.lstm()
  local function model(x)
    local rows = cg.unstack(cg.reshape(x, { -1, 28, 28 }), { axis = 1 })
    local outputs = cg.nn.static_rnn(cg.nn.rnn_cell.BasicLSTMCell(128), rows, { dtype = cg.float32 })
    return dense(outputs[#outputs], 10)
  end
  time_training(model, 784, cg.train.AdamOptimizer(), batches(20, 128))
end

workloads[arg[1]]()
