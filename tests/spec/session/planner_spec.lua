local cg = require("cg")
local native = require("cg.native")
local support = require("support")

local raises = support.raises

describe("the planner", function()
  local function traced_nodes(fetch, feeds)
    local metadata, names = cg.RunMetadata(), {}
    cg.Session():run(fetch, feeds, cg.RunOptions(cg.RunOptions.FULL_TRACE), metadata)
    for k, node in ipairs(metadata.step_stats.dev_stats[1].node_stats) do
      names[k] = node.node_name
    end
    return names
  end

  it("prunes, folds constants, merges duplicates and skips identities", function()
    local x = cg.placeholder(cg.float32)
    cg.log(x)
    local y = cg.identity(cg.exp(x)) * cg.exp(x) + cg.sqrt(cg.constant(4))
    assert.are.same({ "Exp", "mul", "add" }, traced_nodes(y, { [x] = 1 }))
  end)

  it("runs each node as written under CGLUA_OPTIMIZE=0", function()
    local source = [[
      local metadata = cg.RunMetadata()
      local value = cg.Session():run(cg.exp(0) + cg.exp(0), {}, cg.RunOptions(3), metadata)
      print(value, #metadata.step_stats.dev_stats[1].node_stats)
    ]]
    assert.are.equal("2\t5\n", support.output(support.run(source, { before = "CGLUA_OPTIMIZE=0" })))
  end)

  it("plans once for each set of shapes, and a warm step asks the system for no buffer", function()
    local x, w = cg.placeholder(cg.float32, { cg.None, 64 }), cg.Variable(cg.ones({ 64, 64 }))
    local train = cg.train.AdamOptimizer():minimize(cg.reduce_mean(cg.nn.relu(cg.matmul(x, w))))
    local sess = cg.Session()
    local batches = { sess:run(cg.ones({ 50, 64 })), sess:run(cg.ones({ 70, 64 })) }
    sess:run(cg.global_variables_initializer())
    local function steps()
      for k = 1, 6 do
        sess:run(train, { [x] = batches[k % 2 + 1] })
      end
      return { native.plans_made(sess._handle), native.memory().system_allocations }
    end
    collectgarbage()
    assert.are.same(steps(), steps())
  end)

  it("copes with shapes that only the run knows", function()
    local shape, sess = cg.placeholder(cg.int32), cg.Session()
    local y = cg.reduce_sum(cg.ones(shape), 0) + 1
    support.same({ 3, 3, 3 }, sess:run(y, { [shape] = { 2, 3 } }))
    support.same({ 5 }, sess:run(y, { [shape] = { 4, 1 } }))
    raises("InvalidArgumentError", function() sess:run(y, { [shape] = { -4, 1 } }) end, "negative")
  end)
end)
