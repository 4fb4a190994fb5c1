local broken = require("support.broken_runs")
local cg = require("cg")
local support = require("support")

-- The twin of train_monitored.py. The random input, which changes nothing, puts its state into the checkpoints.
local TRAINING = [[
  local w = cg.get_variable("w", { initializer = 0 })
  local input = cg.data.Dataset.range(9):shuffle(4):repeat_():make_one_shot_iterator():get_next()
  local loss = (w - 3) ^ 2 + 0 * cg.cast(input, cg.float32) * cg.random_normal({})
  cg.summary.scalar("loss", loss)
  local train = cg.train.AdamOptimizer(0.1):minimize(loss, cg.train.create_global_step())
  local listener = {
    after_save = function(_, _, step) print("saved " .. step) end,
    end_ = function(_, session, step) print(("ended %d %.4f"):format(step, session:run(w))) end,
  }
  local hooks = {
    cg.train.StopAtStepHook({ last_step = tonumber(arg[2]) }),
    cg.train.CheckpointSaverHook(arg[1], { save_steps = 4, listeners = { listener } }),
  }
  local options =
    { checkpoint_dir = arg[1], hooks = hooks, save_checkpoint_secs = 0, save_summaries_steps = 4, log_step_count_steps = 4 }
  cg.with(cg.train.MonitoredTrainingSession(options), function(sess)
    while not sess:should_stop() do sess:run(train) end
  end)
]]

local function we_train(folder, last_step)
  return support.output(support.run(TRAINING, { arguments = folder .. " " .. last_step }))
end

local function they_train(folder, last_step)
  return support.oracle("train_monitored.py", folder, last_step .. "")
end

describe("TensorFlow's MonitoredTrainingSession", function()
  it("saves and summarizes at our steps, and each goes on from the other's checkpoint", function()
    support.needs(pending, "oracle")
    local ours, theirs = support.folder(), support.folder()
    assert.are.equal(they_train(theirs, 8), we_train(ours, 8))
    assert.is_true(cg.train.load_checkpoint(ours):has_tensor("_CGLUA_SESSION"))
    local continued = they_train(ours, 14)
    assert.are.equal(continued, we_train(theirs, 14))
    support.contains(continued, "saved 8\nsaved 12\nsaved 14\nended 14 1.3")
    assert.are.equal(4, #broken.curve(ours, "loss"))
    support.close(broken.curve(ours, "loss"), broken.curve(theirs, "loss"), 1e-5)
  end)
end)

describe("TensorBoard", function()
  for loader, load_fast in pairs({ Rust = "true", Python = "false" }) do
    it("shows each step of a killed and resumed run once, through its " .. loader .. " loader", function()
      support.needs(pending, "oracle")
      local logs, run = support.folder(), broken.runner("Estimator", "dataset")
      for _, kill in ipairs({ "9 after 7", "9 after 28", "9 after 22" }) do
        assert.are.equal(137, run(logs .. "/train", kill).status)
      end
      support.output(run(logs .. "/train"))

      local function model_fn(_, _, mode) return cg.estimator.EstimatorSpec(mode, { loss = cg.constant(1) }) end
      local estimator = cg.estimator.Estimator(model_fn, logs)
      for _, step in ipairs({ 20, 30, 30 }) do
        estimator:evaluate(
          function() return 0 end,
          1,
          { checkpoint_path = logs .. "/train/model.ckpt-" .. step }
        )
      end

      for _, name in ipairs({ "/train", "/eval" }) do
        local done = cg.Summary({ { tag = "done", simple_value = 1 } })
        cg.with(cg.summary.FileWriter(logs .. name), function(writer) writer:add_summary(done, 31) end)
      end
      assert.are.equal(
        "eval 20 30\ntrain 1 5 9 13 17 21 25 29\n",
        support.oracle("check_resumed.py", logs, load_fast)
      )
    end)
  end
end)
