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
