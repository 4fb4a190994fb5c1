local broken = require("support.broken_runs")
local cg = require("cg")
local support = require("support")

local function latest_step(folder) return cg.train.load_variable(folder, "global_step") end

local stop_listening
before_each(function() stop_listening = select(2, broken.listen()) end)
after_each(function() stop_listening() end)

describe("a resumed run has the bits and the curves of an unbroken one", function()
  for _, case in ipairs({
    { "Estimator", "arrays" },
    { "Estimator", "dataset" },
    { "session", "dataset" },
    { "session", "arrays" },
    { "session", "mnist" },
  }) do
    local kind, input = unpack(case)
    it(("for the %s on %s #slow"):format(kind, input), function()
      if input == "mnist" then support.needs(pending, "mnist") end
      local run, whole, folder = broken.runner(kind, input), support.folder(), support.folder()
      assert.are.same({ status = 0, out = "", err = "" }, run(whole))

      for _, stop in ipairs({ { "before", 3 }, { "during", 5 }, { "after", 10 } }) do
        local result = run(folder, "2 " .. table.concat(stop, " "))
        assert.are.equal(130, result.status, result.err)
        support.contains(result.err, "Saved step " .. latest_step(folder), "cglua: interrupted")
        assert.are.equal(stop[2], latest_step(folder))
      end
      assert.are.equal(137, run(folder, "9 during 27").status)
      assert.are.equal(20, latest_step(folder))
      local last = run(folder)
      assert.are.same(
        { 0, ("Resuming at step 20, from %s/model.ckpt-20\n"):format(folder) },
        { last.status, last.err }
      )

      assert.are.same(broken.bits(whole), broken.bits(folder))
      assert.are.equal(8, #broken.curve(whole, "loss"))
      assert.are.same(broken.curve(whole, "loss"), broken.curve(folder, "loss"))
      assert.are.same({ 3, 5, 10, 20, 30 }, broken.checkpoint_steps(folder))
      assert.is_false(cg.gfile.Exists(folder .. "/model.ckpt-0.index"))

      assert.are.equal(0, run(folder).status) -- a finished run gets no further step
      assert.are.same(broken.bits(whole), broken.bits(folder))
    end)
  end
end)

describe("a checkpoint", function()
  -- Trains on numbers from math.random, which checkpoints keep track of, and returns their weighted sum.
  local function total_after(stages, loop)
    local folder = support.folder()
    for _, last_step in ipairs(stages) do
      cg.reset_default_graph()
      math.randomseed(7)
      local x, total = cg.placeholder(cg.float64), cg.Variable(0, { dtype = cg.float64, name = "total" })
      local train = cg.group(total:assign(total * 2 + x), cg.train.create_global_step():assign_add(1))
      local hooks = { cg.train.StopAtStepHook({ last_step = last_step }) }
      cg.with(
        cg.train.MonitoredTrainingSession({ checkpoint_dir = folder, hooks = hooks }),
        function(sess) loop(sess, train, x) end
      )
    end
    return cg.train.load_variable(folder, "total")
  end

  it("does not count a batch that the loop draws in advance", function()
    local function loop(sess, train, x)
      local batch = math.random()
      while not sess:should_stop() do
        sess:run(train, { [x] = batch })
        batch = math.random()
      end
    end
    assert.are.equal(total_after({ 6 }, loop), total_after({ 2, 6 }, loop))
  end)

  it("keeps the position of an iterator that the script initializes itself", function()
    local folder, seen = support.folder(), {}
    for _ = 1, 2 do
      cg.reset_default_graph()
      local iterator = cg.data.Dataset.range(10):make_initializable_iterator()
      local number, train = iterator:get_next(), cg.train.create_global_step():assign_add(1)
      cg.summary.scalar("number", number)
      local options =
        { checkpoint_dir = folder, save_summaries_steps = 2, hooks = { cg.train.StopAtStepHook(2) } }
      cg.with(cg.train.MonitoredTrainingSession(options), function(sess)
        sess:run(iterator.initializer)
        while not sess:should_stop() do
          table.insert(seen, sess:run({ number, train })[1])
        end
      end)
    end
    assert.are.same({ 0, 1, 2, 3 }, seen)
    assert.are.same({ { 1, 0 }, { 3, 2 } }, broken.curve(folder, "number"))
  end)

  it("covers what the script does between two epochs #slow", function()
    local script = support.script(broken.SIGNALS .. [[
      local folder, number, place = arg[1], tonumber(arg[2]), arg[3]
      local iterator = cg.data.Dataset.range(3):shuffle(3):make_initializable_iterator()
      local rate, total = cg.Variable(1), cg.Variable(0, { name = "total" })
      local step, decay = cg.train.create_global_step(), rate:assign(rate / 2)
      local add = total:assign(total * 2 + rate * cg.cast(iterator:get_next(), cg.float32))
      local train = cg.control_dependencies({ add }, function() return step:assign_add(1) end)
      local hooks = { cg.train.StopAtStepHook({ last_step = 11 }) }
      local sess = cg.train.MonitoredTrainingSession({ checkpoint_dir = folder, save_checkpoint_steps = 3, hooks = hooks })
      while not sess:should_stop() do
        sess:run(iterator.initializer)
        while not sess:should_stop() do
          if place == tostring(sess:run(step)) then place = signal(number) end -- only once
          if not pcall(sess.run, sess, train) then break end
        end
        if not sess:should_stop() then sess:run(decay) end
      end
      sess:close()
    ]])
    local function run(folder, signal)
      return support.shell(("$cglua --seed 1 %s %s %s"):format(script, folder, signal))
    end
    local whole = support.folder()
    assert.are.equal(0, run(whole, "").status)
    for _, case in ipairs({ { "9 5", 137 }, { "2 3", 130 } }) do
      local folder = support.folder()
      assert.are.equal(case[2], run(folder, case[1]).status)
      assert.are.equal(4, latest_step(folder))
      assert.are.equal(0, run(folder, "").status)
      assert.are.same(broken.bits(whole), broken.bits(folder))
    end
  end)

  it("of input from a Lua generator comes with one warning #slow", function()
    local result = support.run(
      [[
      local numbers = cg.data.Dataset.from_generator(function() return string.gmatch("123", ".") end, cg.string)
      local step = cg.train.create_global_step()
      local train = cg.group(numbers:make_one_shot_iterator():get_next(), step:assign_add(1))
      cg.with(cg.train.MonitoredTrainingSession({ checkpoint_dir = arg[1], save_checkpoint_steps = 1 }), function(sess)
        while true do sess:run(train) end
      end)
    ]],
      { arguments = support.folder() }
    )
    assert.are.equal(0, result.status, result.err)
    assert.are.equal(1, select(2, result.err:gsub("\n", "")), result.err)
    support.contains(result.err, "warning:", "Lua generator")
  end)
end)
