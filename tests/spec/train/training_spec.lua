local cg = require("cg")
local support = require("support")

-- Trains a small network with dropout, and prints its weights exactly.
local NETWORK = [[
  local x = cg.nn.relu(cg.random_normal({ 300, 400 }) - 0.8)
  local w1, w2 = cg.Variable(cg.truncated_normal({ 400, 200 }, 0, 0.1)), cg.Variable(cg.truncated_normal({ 200, 130 }, 0, 0.1))
  if arg[1] then cg.summary.histogram("w", w1) end
  local hidden = cg.nn.dropout(cg.tanh(cg.matmul(x, w1)), 0.8)
  if arg[1] then cg.summary.image("h", cg.reshape(hidden, { -1, 20, 10, 1 })) end
  local loss = cg.losses.sparse_softmax_cross_entropy(cg.random_uniform({ 300 }, 0, 130, cg.int32), cg.matmul(hidden, w2))
  if arg[1] then cg.summary.scalar("loss", loss) end
  local fetches = { cg.train.AdamOptimizer(0.01):minimize(loss + cg.reduce_mean(cg.square(w1))), cg.summary.merge_all() }
  local sess = cg.Session()
  sess:run(cg.global_variables_initializer())
  for _ = 1, 5 do sess:run(fetches) end
  for _, w in ipairs({ w1, w2 }) do
    for _, value in ipairs(sess:run(w):reshape({ -1 }):totable()) do io.write(("%a "):format(value)) end
  end
]]

describe("seeded training", function()
  local function weights(options, arguments)
    return support.output(support.run(NETWORK, { options = options, arguments = arguments }))
  end

  it("gives the same bits at 1, 2 and 4 threads, with or without summaries", function()
    local expected = weights("--seed 3 --threads 1")
    assert.is_true(expected == weights("--seed 3 --threads 2"))
    assert.is_true(expected == weights("--seed 3 --threads 4"))
    assert.is_true(expected == weights("--seed 3 --threads 2", "summaries"))
    assert.is_false(expected == weights("--seed 4 --threads 2"))
  end)
end)

describe("random ops", function()
  it("give TensorFlow's streams, and start again in a new Session", function()
    cg.set_random_seed(1)
    local uniform, sess = cg.random_uniform({ 4 }, { seed = 2 }), cg.Session()
    local first = cg.array({ 0.406396747, 0.857599616, 0.0553958416, 0.0858722925 })
    support.same(first, sess:run(uniform))
    support.same(cg.array({ 0.00496613979, 0.602197886, 0.779739499, 0.274677396 }), sess:run(uniform))
    support.same(first, cg.Session():run(uniform))
    support.same(
      cg.array({ -1.04677927, 0.839704573, 1.23583639, 0.303742707, 0.388690919, 1.23670471 }),
      sess:run(cg.truncated_normal({ 6 }, { seed = 2 }))
    )
    support.same({ 9, 5, 2, 9 }, sess:run(cg.random_uniform({ 4 }, 0, 10, cg.int32, 2)))
    support.close(
      { 0.58105877128258, -1.557429113677359 },
      sess:run(cg.random_normal({ 2 }, 0, 1, cg.float64, 2)),
      1e-14
    )
  end)

  it("differ from Session to Session without a seed", function()
    local values = cg.random_uniform({ 8 })
    assert.are_not.same(cg.Session():run(values):totable(), cg.Session():run(values):totable())
  end)
end)

describe("Adam", function()
  it("follows TensorFlow's formula, and names its variables as TensorFlow does", function()
    local w, step =
      cg.Variable(1, { name = "w", dtype = cg.float64 }), cg.Variable(0, { trainable = false, name = "step" })
    local train = cg.name_scope(
      "train",
      function() return cg.train.AdamOptimizer(0.1, { epsilon = 0.01 }):minimize(w * w, step) end
    )
    local sess, expected, m, v = cg.Session(), 1, 0, 0
    sess:run(cg.global_variables_initializer())
    for t = 1, 3 do
      m, v = m + (2 * expected - m) * 0.1, v + (4 * expected ^ 2 - v) * 0.001
      expected = expected - 0.1 * math.sqrt(1 - 0.999 ^ t) / (1 - 0.9 ^ t) * m / (math.sqrt(v) + 0.01)
      support.close({ true, expected, t }, sess:run({ train, w, step }), 1e-5)
    end
    local names = {}
    for k, variable in ipairs(cg.global_variables()) do
      names[k] = variable.op.name
    end
    assert.are.same({ "w", "step", "train/beta1_power", "train/beta2_power", "w/Adam", "w/Adam_1" }, names)
    assert.are.equal("train/Adam", train.name)
  end)
end)

describe("gradients", function()
  it("are false for what the result does not depend on", function()
    local x, unused = cg.constant(3), cg.constant(1)
    local grads = cg.gradients(x * x + cg.stop_gradient(unused), { x, unused })
    assert.are.same({ 6, false }, { support.evaluate(grads[1]), grads[2] })
  end)

  it("must exist for some variable", function()
    local v = cg.Variable({ 1, 2 })
    local function minimize() cg.train.GradientDescentOptimizer(1):minimize(cg.cast(cg.argmax(v), cg.float32)) end
    support.raises("ValueError", minimize, "No gradients provided for any variable")
  end)
end)
