local cg = require("cg")
local large_graphs = require("support.large_graphs")
local support = require("support")

local PREAMBLE = 'local large_graphs = dofile("tests/support/large_graphs.lua")\n'

-- Trains once on a C stack of 256 kB, and prints the graph's size, the loss, and the deepest that Lua's stack got.
local function train_once(name, nodes)
  local source = [[
    local deepest = 0
    jit.off() -- a hook never fires in compiled code
    debug.sethook(function()
      while debug.getinfo(deepest + 1, "") do deepest = deepest + 1 end
    end, "", 1000)
    local loss, sess = large_graphs.train_once(%q, %d)
    cg.summary.FileWriter(%q, sess.graph):close()
    sess:close()
    print(#sess.graph:get_operations(), loss, deepest)]]
  local result =
    support.run(PREAMBLE .. source:format(name, nodes, support.folder()), { before = "ulimit -s 256;" })
  local size, loss, deepest = support.output(result):match("(%S+)\t(%S+)\t(%S+)")
  assert.is_true(tonumber(size) >= 0.95 * nodes, size)
  assert.is_true(math.abs(tonumber(loss)) < math.huge, loss)
  assert.is_true(tonumber(deepest) < 150, deepest)
end

describe("a large graph is built, differentiated, run and written without deep recursion:", function()
  for _, name in ipairs(large_graphs.NAMES) do
    it(name .. " of 100,000 nodes #slow", function() train_once(name, 100000) end)
  end
  it("chain of 10,000 nodes", function() train_once("chain", 10000) end)
end)

describe("memory", function()
  it("is flat over 100,000 steps #slow", function()
    local source = [[
      local x, labels = cg.placeholder(cg.float32, { cg.None, 8 }), cg.placeholder(cg.int64, { cg.None })
      local logits = cg.layers.dense(cg.nn.dropout(cg.layers.dense(x, 32, cg.nn.relu), 0.9), 3)
      local loss = cg.losses.sparse_softmax_cross_entropy(labels, logits)
      local train = cg.train.AdamOptimizer():minimize(loss, cg.train.get_or_create_global_step())
      local merged = cg.summary.merge({ cg.summary.scalar("loss", loss), cg.summary.histogram("logits", logits) })
      local sess, writer = cg.Session(), cg.summary.FileWriter(arg[1])
      sess:run(cg.global_variables_initializer())
      for step = 1, 100000 do
        local rows = step % 7 + 1
        local feeds = { [x] = cg.np.ones({ rows, 8 }, cg.float32) * (step % 3), [labels] = cg.np.zeros({ rows }, cg.int64) }
        if step % 100 == 0 then
          local metadata = cg.RunMetadata()
          writer:add_summary(sess:run({ merged, train }, feeds, cg.RunOptions(3), metadata)[1], step)
          writer:add_run_metadata(metadata, "step" .. step)
        else
          sess:run({ logits, loss, train }, feeds)
        end
        if step == 20000 or step == 100000 then print(peak_mb()) end
      end]]
    local printed = support.output(support.run(support.PEAK_MB .. source, { arguments = support.folder() }))
    local early, late = printed:match("(%S+)\n(%S+)")
    assert.is_true(late - early < 1, printed) -- 13 bytes a step
  end)
end)

describe("differentiating a large graph", function()
  local function chain(x)
    for _ = 1, 600 do
      x = cg.tanh(x)
    end
    return x
  end

  it("leaves the garbage collector as it was", function()
    finally(function() collectgarbage("restart") end)
    local x = cg.constant(1)
    for _, state in ipairs({ "restart", "stop" }) do
      collectgarbage(state)
      cg.gradients(chain(x), x)
      assert.equal(state == "restart", collectgarbage("isrunning"))
    end
  end)

  it("restarts it after an error", function()
    local x = cg.constant(1)
    local broken = cg.custom_gradient(function(value)
      return cg.identity(value), function() error("no gradient today") end
    end)
    assert.error_matches(function() cg.gradients(chain(broken(x)), x) end, "no gradient today")
    assert.is_true(collectgarbage("isrunning"))
  end)
end)
