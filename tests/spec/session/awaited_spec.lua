local cg = require("cg")
local support = require("support")

-- The names of the nodes that a run of `fetch` computes, as a set.
local function nodes_run(sess, fetch, feeds)
  local metadata, names = cg.RunMetadata(), {}
  local options = cg.RunOptions({ trace_level = cg.RunOptions.FULL_TRACE })
  sess:run(fetch, feeds, { options = options, run_metadata = metadata })
  for _, node in ipairs(metadata.step_stats.dev_stats[1].node_stats) do
    names[node.node_name] = true
  end
  return names
end

local WAYS = {
  ["fetched as an op"] = function(y) return y.op end,
  ["in a group"] = function(y) return cg.group(y) end,
  ["in nested groups"] = function(y) return cg.group(cg.group(y), cg.no_op()) end,
  ["behind an identity"] = function(y) return cg.identity(y).op end,
  ["a control input"] = function(y)
    return cg.control_dependencies({ y }, function() return cg.identity(1) end)
  end,
  ["a tuple's control input"] = function(y) return cg.tuple({ 1, 2 }, nil, { y })[1] end,
}

describe("an op whose result is unused", function()
  for way, await in pairs(WAYS) do
    it("can fail when it is " .. way, function()
      local index = cg.placeholder(cg.int32, {})
      local fetch = await(cg.gather({ 1, 2 }, index))
      support.raises("InvalidArgumentError", function() cg.Session():run(fetch, { [index] = 5 }) end, "5")
    end)

    it("runs in each rewritten form when it is " .. way, function()
      local x = cg.placeholder(cg.float32, { 128, 128 })
      local feeds = { [x] = cg.np.ones({ 128, 128 }, cg.float32) }
      local results = {
        cg.matmul(x, x),
        cg.split(cg.matmul(x, x), 2, 1)[1],
        cg.add_n({ cg.exp(x), cg.matmul(x, x) }),
        cg.add_n({ cg.exp(x), cg.tanh(x), cg.sin(x) }),
        cg.tanh(cg.exp(x) * x),
      }
      local sess = cg.Session()
      for _, y in ipairs(results) do
        assert.is_true(nodes_run(sess, await(y), feeds)[y.op.name], y.op.name)
      end
    end)
  end

  it("stops the write that waits for it", function()
    local x, count = cg.placeholder(cg.float32, { 2 }), cg.Variable(0)
    local update = cg.control_dependencies(
      { cg.summary.histogram("x", x) },
      function() return cg.assign_add(count, 1) end
    )
    local sess = cg.Session()
    sess:run(count.initializer)
    support.raises("InvalidArgumentError", function() sess:run(update, { [x] = { 1, 0 / 0 } }) end, "Nan")
    assert.equal(0, sess:run(count))
  end)

  it("is left out of a tuple", function()
    local x = cg.placeholder(cg.float32, { 2 })
    local pair = cg.tuple({ cg.exp(x, "wanted"), cg.tanh(x, "spare") })
    local names = nodes_run(cg.Session(), pair[1], { [x] = { 1, 2 } })
    assert.are.same({ true }, { names.wanted, names.spare })
  end)
end)
