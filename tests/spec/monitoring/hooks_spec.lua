local broken = require("support.broken_runs")
local cg = require("cg")
local column = require("support.column")
local support = require("support")

local raises, train = support.raises, cg.train

local function counter() return train.get_or_create_global_step():assign_add(1) end

-- Runs until it should stop, and returns the last result.
local function loop(options, fetch)
  return cg.with(train.MonitoredTrainingSession(options), function(sess)
    local result
    while not sess:should_stop() do
      result = sess:run(fetch)
    end
    return result
  end)
end

local function steps_of(points) return column(points, 1) end

local said, stop_listening
before_each(function()
  said, stop_listening = broken.listen()
end)
after_each(function() stop_listening() end)

describe("StopAtStepHook", function()
  it("counts from where the session starts, or stops at a given step", function()
    local folder, step = support.folder(), counter()
    local function reached(hook) return loop({ checkpoint_dir = folder, hooks = { hook } }, step) end
    local three = train.StopAtStepHook(3)
    assert.are.same(
      { 3, 6, 8 },
      { reached(three), reached(three), reached(train.StopAtStepHook({ last_step = 8 })) }
    )
    assert.is_nil(reached(train.StopAtStepHook({ last_step = 8 })))
    raises("ValueError", function() train.StopAtStepHook(1, 2) end, "exactly one")
  end)

  it("warns if nothing counts the steps", function()
    train.create_global_step()
    train.MonitoredSession({ hooks = { train.StopAtStepHook(1) } }):close()
    support.contains(said[1], "nothing adds to the global step")
  end)
end)

describe("NanTensorHook", function()
  local function diverging()
    local step = counter()
    return step, cg.sqrt(3.5 - cg.cast(step, cg.float32))
  end

  it("fails the run, whose state is in no checkpoint", function()
    local folder, step, loss = support.folder(), diverging()
    local options = { checkpoint_dir = folder, save_checkpoint_steps = 2 }
    options.hooks = { train.NanTensorHook(cg.stack({ 1, loss })) }
    raises(
      train.NanLossDuringTrainingError,
      function() loop(options, step) end,
      "NaN at step 4",
      "hooks_spec.lua"
    )
    assert.are.same({ 0, 2 }, broken.checkpoint_steps(folder))

    local sess = train.MonitoredTrainingSession(options)
    repeat
    until not pcall(sess.run, sess, step)
    sess:close()
    assert.are.same({ 0, 2 }, broken.checkpoint_steps(folder))
    support.contains(said[#said], "no last checkpoint")
  end)

  it("can only stop instead", function()
    local step, loss = diverging()
    assert.are.equal(4, loop({ hooks = { train.NanTensorHook(loss, false) } }, step))
    support.contains(said[1], "NaN at step 4")
  end)
end)

describe("LoggingTensorHook", function()
  it("writes maps, lists and its own format to standard error", function()
    local result = support.run([[
      local step = cg.identity(cg.train.create_global_step():assign_add(1), "step")
      local hooks = {
        cg.train.LoggingTensorHook({ third = cg.constant(1 / 3), at = "step" }, { every_n_iter = 2 }),
        cg.train.LoggingTensorHook({ cg.constant({ 1, 2 }, { name = "pair" }) }, { at_end = true }),
        cg.train.LoggingTensorHook({ "step:0" }, 5, { formatter = function(values) return "100% " .. values["step:0"] end }),
      }
      cg.with(cg.train.MonitoredSession({ hooks = hooks }), function(sess) for _ = 1, 4 do sess:run(step) end end)
    ]])
    assert.are.equal(
      "at = 1, third = 0.3333333\n100% 1\nat = 3, third = 0.3333333 (T sec)\npair:0 = [1. 2.]\n",
      (result.err:gsub("%([%d.]+", "(T"))
    )
  end)

  it("needs a schedule", function()
    raises("ValueError", function() train.LoggingTensorHook({ "x" }) end, "every_n_iter")
    raises("ValueError", function() train.LoggingTensorHook({ "x" }, 0) end, "positive")
    raises("TypeError", function() train.LoggingTensorHook(cg.constant(1), 1) end, "braces")
  end)
end)

describe("the hooks that write", function()
  it("share one file for each session, and keep their schedule across sessions", function()
    local folder, step = support.folder(), counter()
    cg.summary.scalar("step", step)
    for _, last_step in ipairs({ 5, 10 }) do
      local hooks = { train.StopAtStepHook({ last_step = last_step }) }
      loop({
        checkpoint_dir = folder,
        hooks = hooks,
        save_summaries_steps = 3,
        log_step_count_steps = 4,
        save_checkpoint_steps = 4,
      }, step)
    end
    assert.are.equal(2, #support.event_files(folder))
    assert.are.same({ { 1, 1 }, { 4, 4 }, { 7, 7 }, { 10, 10 } }, broken.curve(folder, "step"))
    assert.are.same({ 5, 9 }, steps_of(broken.curve(folder, "global_step/sec")))
    assert.are.same({ 0, 4, 5, 8, 10 }, broken.checkpoint_steps(folder))
    support.contains(support.read(folder .. "/graph.pbtxt"), 'op: "ScalarSummary"')
    support.contains(support.events(folder)[3].graph_def, "ScalarSummary")
  end)

  it("go by seconds too", function()
    local folder, step = support.folder(), counter()
    local hooks = {
      train.SummarySaverHook({
        save_secs = 0,
        output_dir = folder,
        summary_op = { cg.summary.scalar("often", 1) },
      }),
      train.SummarySaverHook({
        save_secs = 1e6,
        output_dir = folder,
        summary_op = cg.summary.scalar("once", 1),
      }),
      train.CheckpointSaverHook(folder, { save_secs = 0 }),
      train.StopAtStepHook(3),
    }
    loop({ hooks = hooks }, step)
    assert.are.same({ 1, 2, 3 }, steps_of(broken.curve(folder, "often")))
    assert.are.same({ 1 }, steps_of(broken.curve(folder, "once")))
    assert.are.same({ 0, 1, 2, 3 }, broken.checkpoint_steps(folder))
  end)

  it("share their writer with the script", function()
    local folder, step = support.folder(), counter()
    local writer = cg.summary.FileWriterCache.get(folder .. "/.")
    loop({ checkpoint_dir = folder, hooks = { train.StopAtStepHook(1) } }, step)
    writer:add_summary(cg.Summary({ { tag = "mine", simple_value = 2 } }), 1)
    assert.are.same({ 1, { { 1, 2 } } }, { #support.event_files(folder), broken.curve(folder, "mine") })
    cg.summary.FileWriterCache.clear()
    assert.are_not.equal(writer, cg.summary.FileWriterCache.get(folder))
    cg.summary.FileWriterCache.clear()
  end)

  it("need somewhere to write, and one schedule", function()
    local summary = cg.summary.scalar("one", 1)
    raises("ValueError", function() train.SummarySaverHook(1, { summary_op = summary }) end, "output_dir")
    raises("ValueError", function() train.SummarySaverHook(1, { output_dir = "x" }) end, "summary_op")
    raises("ValueError", function() train.CheckpointSaverHook("x") end, "save_steps")
    raises("ValueError", function() train.StepCounterHook(1, 1) end, "exactly one")
  end)
end)

describe("CheckpointSaverHook", function()
  it("tells its listeners, which can stop the training", function()
    local folder, step, calls = support.folder(), counter(), {}
    local Listener = train.CheckpointSaverListener:extend("Listener")
    function Listener:before_save(_, at) table.insert(calls, "before " .. at) end
    function Listener:after_save(_, at)
      table.insert(calls, train.latest_checkpoint(folder):match("[^/]*$"))
      return at == 4
    end
    local plain = { end_ = function(_, _, at) table.insert(calls, "end " .. at) end }
    local options = {
      save_steps = 2,
      saver = train.Saver({ max_to_keep = 2 }),
      checkpoint_basename = "m",
      listeners = { Listener(), plain },
    }
    assert.are.equal(4, loop({ hooks = { train.CheckpointSaverHook(folder, options) } }, step))
    assert.are.same({ "before 0", "m-0", "before 2", "m-2", "before 4", "m-4", "end 4" }, calls)
    assert.are.same({ 2, 4 }, broken.checkpoint_steps(folder))
  end)

  it("saves with the step in a loop that does not ask should_stop", function()
    local folder, step = support.folder(), counter()
    local sess = train.MonitoredTrainingSession({ checkpoint_dir = folder, save_checkpoint_steps = 2 })
    sess:run(step)
    sess:run(step)
    assert.are.same({ 0, 2 }, broken.checkpoint_steps(folder))
    sess:raw_session():run(step)
    sess:close()
    assert.are.same({ 0, 2, 3 }, broken.checkpoint_steps(folder))
  end)

  it("leaves the checkpoint alone if the session only looks at the model", function()
    local folder, step, noise = support.folder(), counter(), cg.random_uniform({})
    loop({ checkpoint_dir = folder, hooks = { train.StopAtStepHook(1) } }, { step, noise })
    local before = support.read(folder .. "/model.ckpt-1.data-00000-of-00001")
    cg.with(train.MonitoredTrainingSession({ checkpoint_dir = folder }), function(sess) sess:run(noise) end)
    assert.are.equal(before, support.read(folder .. "/model.ckpt-1.data-00000-of-00001"))
  end)

  it("does not write a data set out as text #slow", function()
    local folder = support.folder()
    local result = support.run(
      [[
      cg.train.create_global_step()
      cg.constant(cg.np.ones({ 1100, 1000 }), { name = "images" })
      cg.train.MonitoredTrainingSession({ checkpoint_dir = arg[1] }):close()
    ]],
      { arguments = folder }
    )
    support.contains(result.err, "graph.pbtxt is not written", "'images' (defined at", "numpy_input_fn")
    assert.are.same(
      { false, { 0 } },
      { cg.gfile.Exists(folder .. "/graph.pbtxt"), broken.checkpoint_steps(folder) }
    )
  end)
end)

describe("SecondOrStepTimer", function()
  it("acts at once, and then counts from when it last did", function()
    local timer = train.SecondOrStepTimer({ every_steps = 3 })
    assert.is_true(timer:should_trigger_for_step(5))
    assert.is_nil(timer:update_last_triggered_step(5))
    assert.are.same({ false, true }, { timer:should_trigger_for_step(7), timer:should_trigger_for_step(8) })
    assert.are.same({ 4, 9 }, { select(2, timer:update_last_triggered_step(9)), timer:last_triggered_step() })
  end)
end)
