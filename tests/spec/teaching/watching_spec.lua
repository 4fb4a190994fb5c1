-- What the transcripts cannot show, such as the cost of watching a correct program.
local cg = require("cg")
local native = require("cg.native")
local support = require("support")

local function lua_instructions(action)
  local count, was_on = 0, jit.status()
  jit.off() -- a hook never fires in compiled code
  jit.flush()
  debug.sethook(function() count = count + 1 end, "", 1)
  action()
  debug.sethook()
  if was_on then jit.on() end
  return count
end

local function training()
  local w = cg.Variable({ 1, 2 })
  local sess, train = cg.Session(), cg.train.GradientDescentOptimizer(0.1):minimize(cg.reduce_sum(w * w))
  sess:run(w.initializer)
  return sess, train, w
end

describe("a run that is like an earlier one", function()
  it("does the same work after thousands of unrelated nodes have been added", function()
    local sess, train, w = training()
    local function work()
      local metadata = cg.RunMetadata()
      sess:run(train, {}, cg.RunOptions(3), metadata)
      sess:run(train)
      return {
        steps = #metadata.step_stats.dev_stats[1].node_stats,
        flat = lua_instructions(function() sess:run(train) end),
        nested = lua_instructions(function() sess:run({ { train } }) end),
        plans = native.plans_made(sess._handle),
      }
    end
    work()
    local before = work()
    for _ = 1, 2000 do
      cg.tanh(w)
    end
    assert.same(before, work())
  end)

  it("is not watched once the Asserts have run", function()
    local sess, train, w = training()
    local function cost()
      sess:run(train)
      return lua_instructions(function() sess:run(train) end)
    end
    local plain = cost()
    local check = cg.assert_less(w, 10)
    assert.is_true(cost() > plain)
    sess:run(check)
    assert.equal(plain, cost())
  end)
end)

describe("an error that the script catches", function()
  it("keeps none of its locals alive", function()
    local held = setmetatable({}, { __mode = "v" })
    pcall(cg.name_scope, "scope", function()
      local value = {}
      held[1] = value
      error("caught")
    end)
    collectgarbage()
    assert.is_nil(held[1])
  end)
end)

describe("the library's frames", function()
  it("are listed with CGLUA_TRACEBACK=1", function()
    local err = support.run("local z = cg.matmul(1, 2)", { before = "CGLUA_TRACEBACK=1" }).err
    assert.matches("traceback, innermost call first:\n.*%[cg%]/core/build%.lua:%d+.*script%.lua:2\n", err)
  end)
end)

describe("a recursion without end", function()
  -- Whether LuaJIT calls the handler depends on the sizes of the frames.
  for title, source in pairs({
    ["a function"] = "local function depth(n) %s return 1 + depth(n) end\ndepth(1)",
    ["a metamethod"] = "local t = setmetatable({}, { __index = function(t, k) %s return t[k] + 1 end })\nprint(t.a)",
  }) do
    it("of " .. title .. " is reported with its line, in a few lines", function()
      for _, count in ipairs({ 0, 1, 2, 3, 5, 8, 40 }) do
        local result = support.run(source:format(("local a = 1 "):rep(count)))
        assert.equal(1, result.status)
        assert.matches(
          "^cglua: [^\n]*stack overflow\n     2 | [^\n]*\n  A function keeps calling",
          result.err
        )
        assert.is_true(select(2, result.err:gsub("\n", "")) <= 5, result.err)
      end
    end)
  end

  it("is looked for in the source if Lua has lost the line", function()
    local path = support.folder() .. "/model.lua"
    support.write(path, "local function plain() end\nfunction Net:grow()\n  plain()\n  self:grow()\nend\n")
    assert.same({ path .. ":4" }, require("cg.cli.report.recursion").find(path))
  end)
end)

describe("every cross-entropy", function()
  it("warns of probabilities as its logits", function()
    local result = support.run([[
      local p, y, k = cg.nn.softmax(cg.ones({ 2, 3 })), cg.ones({ 2, 3 }), { 0, 1 }
      cg.nn.softmax_cross_entropy_with_logits(y, p)
      cg.nn.softmax_cross_entropy_with_logits_v2(y, p, 0)
      cg.nn.sparse_softmax_cross_entropy_with_logits(k, p)
      cg.nn.sigmoid_cross_entropy_with_logits(y, p)
      cg.nn.weighted_cross_entropy_with_logits(y, p, 2)
      cg.losses.softmax_cross_entropy(y, p)
      cg.losses.sparse_softmax_cross_entropy(k, p)
      cg.losses.sigmoid_cross_entropy(y, p)
      cg.losses.sequence_loss(cg.expand_dims(p, 0), { k }, { { 1, 1 } })]])
    for line = 3, 11 do
      support.contains(result.err, ("script.lua:%d: warning: the logits"):format(line))
    end
  end)
end)

describe("--check-numerics", function()
  it("lets precision_at_k and recall_at_k be NaN before they have counted anything", function()
    local script = support.script([[
      local sess = cg.Session()
      for _, metric in ipairs({ cg.metrics.precision_at_k, cg.metrics.recall_at_k }) do
        local value, update = metric({ 1, 1 }, { { 0, 1 }, { 1, 0 } }, 1)
        sess:run(cg.local_variables_initializer())
        print(sess:run(value), sess:run(update))
      end]])
    assert.equal("nan\t0.5\nnan\t0.5\n", support.output(support.shell("$cglua --check-numerics " .. script)))
  end)

  for _, example in ipairs({
    "xor.lua --log_dir %s",
    "mnist.lua --fake_data --max_steps 11 --log_dir %s",
    "linear_regression.lua",
  }) do
    it(
      "lets " .. example:match("%S+") .. " run #slow",
      function()
        support.output(
          support.shell("$cglua --seed 1 --check-numerics examples/" .. example:format(support.folder()))
        )
      end
    )
  end
end)
