-- Makes each allocation of a training step fail in turn. Usage, with allocations.c preloaded: cglua THIS_FILE MODEL
--
-- In the sanitized build Lua's own allocations are among them, and leaks are reported at the exit.
local cg = require("cg")
local ffi = require("ffi")
local native = require("cg.native")

ffi.cdef("int allocation_countdown, allocation_lasts, allocation_has_failed;")
local allocations = ffi.C
-- The first use of a name allocates.
allocations.allocation_countdown, allocations.allocation_lasts, allocations.allocation_has_failed = 0, 0, 0

jit.off() -- so that a step makes the same allocations each time
native.cache_buffers(false)
cg.set_random_seed(1)
cg.np.random.seed(1)

local function random(...) return cg.np.random.rand(...):astype(cg.float32) end

-- Each returns the fetches, with the loss first, and the feeds.
local MODELS = {}

function MODELS.convolutional()
  local images, labels =
    cg.placeholder(cg.float32, { cg.None, 6, 6, 2 }), cg.placeholder(cg.int64, { cg.None })
  local features = cg.layers.batch_normalization(cg.layers.conv2d(images, 4, 3), { training = true })
  -- It keeps everything, so that every step is the same.
  features = cg.nn.dropout(cg.layers.max_pooling2d(cg.nn.relu(features), 2, 2), 1 - 2 ^ -24)
  local loss = cg.losses.sparse_softmax_cross_entropy(labels, cg.layers.dense(cg.layers.flatten(features), 3))
  local summaries = cg.summary.merge({
    cg.summary.scalar("loss", loss),
    cg.summary.histogram("features", features),
    cg.summary.image("images", images:slice(":", ":", ":", "0:1"), 1),
  })
  return {
    loss,
    cg.train.AdamOptimizer(0.1):minimize(loss),
    cg.get_collection(cg.GraphKeys.UPDATE_OPS),
    summaries,
    features,
  }, { [images] = random(2, 6, 6, 2), [labels] = { 0, 2 } }
end

function MODELS.recurrent()
  local dataset = cg.data.Dataset.from_tensors(cg.array({ 1, 0 }, cg.int32)):repeat_():shuffle(2)
  local words = dataset:map(function(ids) return ids + 1 end):batch(2):make_one_shot_iterator():get_next()
  local inputs = cg.nn.embedding_lookup(cg.Variable(random(3, 2)), words)
  local _, state = cg.nn.dynamic_rnn(cg.nn.rnn_cell.BasicRNNCell(2), inputs, { dtype = cg.float32 })
  local loss = cg.nn.l2_loss(state)
  return { loss, cg.train.MomentumOptimizer(0.1, 0.9):minimize(loss) }, {}
end

-- Large enough for fused groups, shared products and mapped buffers.
function MODELS.wide()
  local x, weights = cg.placeholder(cg.float32, { cg.None, 16 }), cg.Variable(random(16, 16))
  local y = x
  for _ = 1, 3 do
    y = cg.tanh(cg.matmul(y, weights) * 0.1 - 0.5)
  end
  local loss = cg.reduce_mean(y)
  return { loss, cg.train.GradientDescentOptimizer(0.1):minimize(loss), cg.tile(x, { 16, 1 }) }, {
    [x] = random(256, 16),
  }
end

function MODELS.queued()
  local queue = cg.FIFOQueue(10, { cg.string }, { {} })
  local rows = cg.control_dependencies(
    { queue:enqueue_many({ { "1,2", "1,2" } }) },
    function() return queue:dequeue_many(2) end
  )
  local columns = cg.decode_csv(rows, { { 0 }, { 0 } })
  local target = cg.lua_func(function(y) return y * 2 end, { columns[2] }, cg.float32)
  local miss = columns[1] * cg.Variable(1) - target
  local loss = cg.cond(
    cg.reduce_sum(miss):less(0),
    function() return cg.nn.l2_loss(miss) end,
    function() return cg.constant(0) end
  )
  return { loss, cg.train.AdagradOptimizer(0.1):minimize(loss) }, {}
end

local fetches, feeds = MODELS[arg[1]]()
local variables = cg.global_variables()
local initial = cg.with(cg.Session(), function(sess)
  sess:run(cg.global_variables_initializer())
  return sess:run(variables)
end)

local function load_variables(sess)
  for k, variable in ipairs(variables) do
    variable:load(initial[k], sess)
  end
end

local function new_session()
  local sess = cg.Session()
  load_variables(sess)
  return sess
end

-- The loss of a step from the initial values, and the values after it.
local function outcome(sess)
  load_variables(sess)
  local parts = { ("%.9g"):format(sess:run(fetches, feeds)[1]) }
  for k, value in ipairs(sess:run(variables)) do
    parts[k + 1] = native.array_bytes(cg.array(value))
  end
  return table.concat(parts)
end

local function live_bytes()
  collectgarbage()
  collectgarbage()
  return native.memory().live_bytes
end

local expected = cg.with(new_session(), outcome)
local bytes_before = live_bytes()

local function starved_step(sess, position, lasts)
  allocations.allocation_lasts, allocations.allocation_countdown = lasts, position
  local succeeded, problem = pcall(sess.run, sess, fetches, feeds)
  local has_failed = allocations.allocation_has_failed ~= 0
  allocations.allocation_countdown, allocations.allocation_has_failed = 0, 0
  return has_failed, not succeeded and tostring(problem)
end

local position, refusals, is_past_the_end = 0, 0, false
while not is_past_the_end do
  position = position + 1
  for lasts = 0, 1 do
    local sess = new_session()
    local has_failed, problem = starved_step(sess, position, lasts)
    is_past_the_end = not has_failed
    local place = ("after the failure of allocation %d%s: "):format(
      position,
      lasts == 1 and " and all later ones" or ""
    )
    assert(not problem or problem:find("memory"), place .. tostring(problem))
    assert(outcome(sess) == expected, place .. "the next step has other results")
    refusals = refusals + (problem and 1 or 0)
    sess:close()
  end
end
assert(live_bytes() == bytes_before, "tensors have leaked")
print(refusals)
