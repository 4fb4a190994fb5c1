local broken = require("support.broken_runs")
local cg = require("cg")
local support = require("support")

local raises, train = support.raises, cg.train

local function counter() return train.get_or_create_global_step():assign_add(1) end

local stop_listening
before_each(function() stop_listening = select(2, broken.listen()) end)
after_each(function() stop_listening() end)

describe("a monitored session", function()
  it("calls its hooks in order, with their own fetches in their own nesting", function()
    local x, calls = cg.placeholder(cg.float32), {}
    local Mine = train.SessionRunHook:extend("Mine")
    function Mine:begin() self.twice = x * 2 end
    function Mine:after_create_session(session, coord)
      table.insert(calls, { session:run("v:0"), coord:should_stop() })
    end
    function Mine:before_run(context)
      table.insert(calls, context.original_args.feed_dict[x])
      return train.SessionRunArgs({ twice = self.twice, deep = { { x } } })
    end
    function Mine:after_run(_, values) table.insert(calls, values.results) end
    local plain = {
      after_run = function(_, context, values)
        table.insert(calls, values.results or "nothing")
        context:request_stop()
      end,
      end_ = function() table.insert(calls, "end") end,
    }
    local sum = x + cg.Variable(5, { name = "v" })
    local result = cg.with(train.MonitoredSession({ hooks = { Mine(), plain } }), function(sess)
      assert.is_false(sess:should_stop())
      local values = sess:run({ sum, { name = "v:0" } }, { [x] = 3 })
      assert.is_true(sess:should_stop())
      raises("RuntimeError", function() sess:run(sum) end, "should_stop")
      return values
    end)
    assert.are.same({ 8, { name = 5 } }, result)
    assert.are.same({ { 5, false }, 3, { twice = 6, deep = { { 3 } } }, "nothing", "end" }, calls)
  end)

  it("takes its arguments as a Session does", function()
    local x, metadata = cg.placeholder(cg.float32, { name = "x" }), cg.RunMetadata()
    local y = x + 1
    local sess = train.MonitoredSession()
    assert.are.same(
      { 2, 3, {} },
      { sess:run(y, { ["x:0"] = 1 }), sess:run(y, { feed_dict = { [x] = 2 } }), sess:run({}) }
    )
    sess:run(y, { [x] = 1 }, { options = cg.RunOptions(3), run_metadata = metadata })
    assert.is_true(#metadata.step_stats.dev_stats[1].node_stats > 0)
    raises("TypeError", function() sess.run(y) end, "colon")
    raises("TypeError", function() sess:run({ y, nil, y }) end, "element 2")
    raises("TypeError", function() sess:run(y, y) end, "braces")
    raises("InvalidArgumentError", function() sess:run(y) end, "session_spec.lua", "You must feed")
    sess:close()
    sess:close()
    raises("RuntimeError", function() sess:run(y) end, "closed")
  end)

  it("merges feeds and options from hooks, and refuses a Tensor that is fed twice", function()
    local x, y, traced = cg.placeholder(cg.float32, { name = "x" }), cg.placeholder(cg.float32), nil
    local sum, tracer =
      x + y, {
        before_run = function() return train.SessionRunArgs(cg.None, { options = cg.RunOptions(3) }) end,
        after_run = function(_, _, values) traced = values.run_metadata end,
      }
    local sess =
      train.MonitoredSession({ hooks = { train.FeedFnHook(function() return { ["x:0"] = 1 } end), tracer } })
    assert.are.equal(3, sess:run(sum, { [y] = 2 }))
    assert.is_true(#traced.step_stats.dev_stats[1].node_stats > 0)
    raises("RuntimeError", function() sess:run(sum, { [x] = 2 }) end, "'x:0' is fed by a hook")
  end)

  it("finalizes the graph until it closes", function()
    cg.with(train.MonitoredSession(), function() raises("RuntimeError", cg.no_op, "finalized") end)
    assert.are.equal("NoOp", cg.no_op().type)
  end)

  it("starts queue runners, and ends its block quietly with the input", function()
    local number, step =
      train.range_input_producer(3, { num_epochs = 2, shuffle = false }):dequeue(), counter()
    local seen, final = {}, train.FinalOpsHook({ step = train.get_global_step() })
    cg.with(train.SingularMonitoredSession({ final }), function(sess)
      while not sess:should_stop() do
        table.insert(seen, sess:run({ number, step })[1])
      end
    end)
    assert.are.same({ { 0, 1, 2, 0, 1, 2 }, { step = 6 } }, { seen, final.final_ops_values })
  end)

  it("passes on an error, and then neither ends its hooks nor saves", function()
    local folder, step, ended = support.folder(), counter(), false
    local options = {
      checkpoint_dir = folder,
      save_checkpoint_steps = 2,
      hooks = { { end_ = function() ended = true end } },
    }
    for _, last in ipairs({ 3, 4 }) do
      local sess = train.MonitoredTrainingSession(options)
      local _, err = pcall(cg.with, sess, function()
        while not sess:should_stop() do
          if sess:run(step) == last then error("mine", 0) end
        end
      end)
      assert.are.same({ "mine", false, true }, { err, ended, sess:should_stop() })
    end
    assert.are.same({ 0, 2, 4 }, broken.checkpoint_steps(folder))
  end)

  it("keeps the last step when the script fails after it", function()
    local folder, step = support.folder(), counter()
    local function body(sess)
      while not sess:should_stop() do
        sess:run(step)
      end
      sess:run(step)
    end
    local sess =
      train.MonitoredTrainingSession({ checkpoint_dir = folder, hooks = { train.StopAtStepHook(3) } })
    raises("RuntimeError", function() cg.with(sess, body) end, "raw_session")
    assert.are.same({ 0, 3 }, broken.checkpoint_steps(folder))
  end)

  it("says what is wrong with a hook", function()
    local function with_hooks(hooks)
      return function() train.MonitoredSession({ hooks = hooks }):run({}) end
    end
    raises("TypeError", with_hooks({ train.StepCounterHook }), "hooks[1] is the class")
    raises("TypeError", with_hooks({ { afterrun = print } }), "none of the methods", "after_run")
    raises("TypeError", with_hooks({ { ["end"] = print } }), "`end_`")
    raises("TypeError", with_hooks({ after_run = print }), "braces")
    raises("TypeError", with_hooks({ 5 }), "must be a SessionRunHook")
    raises(
      "RuntimeError",
      with_hooks({ train.StopAtStepHook(1) }),
      "get_or_create_global_step",
      "session_spec.lua"
    )
    raises("TypeError", with_hooks({ { before_run = function() return { 1 } end } }), "SessionRunArgs")
  end)
end)

describe("a Scaffold", function()
  it("initializes only where there is no checkpoint, and local variables always", function()
    local folder, x, inits = support.folder(), cg.placeholder(cg.float32, {}), 0
    local v, step = cg.Variable(x), counter()
    local count = cg.Variable(7, { collections = { cg.GraphKeys.LOCAL_VARIABLES } }):assign_add(1)
    for stage = 1, 2 do
      local scaffold
      scaffold = train.Scaffold({
        init_feed_dict = { [x] = stage },
        init_fn = function(given, session) inits = inits + (given == scaffold and session:run(v) or 100) end,
      })
      cg.with(train.MonitoredTrainingSession({ checkpoint_dir = folder, scaffold = scaffold }), function(sess)
        assert.are.same({ 1, 8, stage }, sess:run({ v, count, step }))
        assert.are.equal(stage, train.global_step(sess, train.get_global_step()))
      end)
    end
    assert.are.equal(1, inits)
  end)

  it("names the variables that its init_op leaves out", function()
    local a = cg.Variable(1)
    cg.Variable(2, { name = "forgotten" })
    local creator = train.ChiefSessionCreator(train.Scaffold(a.initializer))
    raises("RuntimeError", function() train.MonitoredSession(creator) end, "init_op left", "forgotten")
    assert.is_false(cg.get_default_graph().finalized)
  end)
end)

describe("MonitoredTrainingSession", function()
  it("leaves the checkpoints of another model as they are, and says what to do", function()
    local folder = support.folder()
    counter()
    train.MonitoredTrainingSession({ checkpoint_dir = folder }):close()
    cg.reset_default_graph()
    counter()
    cg.Variable(1, { name = "new" })
    local before = cg.gfile.Glob(folder .. "/model*")
    raises(
      "NotFoundError",
      function() train.MonitoredTrainingSession({ checkpoint_dir = folder }) end,
      "new",
      "another folder"
    )
    assert.are.same(before, cg.gfile.Glob(folder .. "/model*"))
  end)

  it("writes nothing that is turned off, and summaries to a folder of their own", function()
    local folder, logs, step = support.folder(), support.folder(), counter()
    cg.summary.scalar("one", 1)
    local options = {
      checkpoint_dir = folder,
      summary_dir = logs,
      save_checkpoint_secs = cg.None,
      log_step_count_steps = 0,
    }
    cg.with(train.MonitoredTrainingSession(options), function(sess) sess:run(step) end)
    assert.are.same({ {}, { { 1, 1 } } }, { cg.gfile.ListDirectory(folder), broken.curve(logs, "one") })
  end)

  it("refuses what it cannot do", function()
    counter()
    for part, options in pairs({
      ["not both"] = { save_checkpoint_secs = 1, save_checkpoint_steps = 1 },
      save_summaries_steps = { save_summaries_steps = -1 },
      is_chief = { is_chief = false },
      master = { master = "elsewhere" },
    }) do
      raises("ValueError", function() train.MonitoredTrainingSession(options) end, part)
    end
  end)
end)
