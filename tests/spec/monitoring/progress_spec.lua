local progress = require("cg.monitoring.progress")
local support = require("support")

local TRAINING = [[
  local train = cg.train.create_global_step():assign_add(1)
  cg.with(cg.train.MonitoredTrainingSession({ hooks = { cg.train.StopAtStepHook(4) } }), function(sess)
    while not sess:should_stop() do
      if sess:run(train) == 2 then print("printed") io.stderr:write("logged\n") end
    end
  end)
]]

local function on_terminal(variables, source)
  local command = ([[%s script -qec "$cglua %s" /dev/null]]):format(
    variables,
    support.script(source or TRAINING)
  )
  return support.output(support.shell(command))
end

describe("progress", function()
  it("tells the time that is left, if the end is known", function()
    local state =
      { label = "Step", first = 0, count = 250, total = 1000, rate = 10, seconds = 25, loss = 0.5 }
    assert.are.equal("Step 250/1000 1:15 left, 10/s, loss 0.5", progress.line(state, false))
    state.rate, state.loss = 0.125, nil
    assert.are.equal("Step 250/1000 1:40:00 left, 0.125/s", progress.line(state, false))
    state.total = 200
    assert.are.equal("Step 250 in 0:25, 0.125/s", progress.line(state, false))
  end)

  it("on a terminal is a bar that makes way for the script's own lines", function()
    local screen = on_terminal("TERM=xterm NO_COLOR=")
    support.contains(screen, "Step 1/4 [\27[32m#####\27[0m...............]", "\27[Kprinted\r\n", "Step 4/4 [")
    assert.matches("\27%[Klogged\r\n", screen)
  end)

  it("has no colour under NO_COLOR", function()
    local screen = on_terminal("TERM=xterm NO_COLOR=1")
    support.contains(screen, "Step 1/4 [#####...............]")
    assert.is_nil(screen:find("\27%[%d*m"))
  end)

  it("is silent in a short run elsewhere", function()
    assert.are.equal("printed\r\nlogged\r\n", on_terminal("TERM=dumb"))
    assert.are.same({ status = 0, out = "printed\n", err = "logged\n" }, support.run(TRAINING))
  end)

  it("is not redrawn among lines that come through a pipe", function()
    local function screen(redirection)
      local command = [[TERM=xterm script -qec "$cglua %s %s" /dev/null]]
      return support.output(support.shell(command:format(support.script(TRAINING), redirection)))
    end
    assert.are.equal("printed\r\n", (screen("| cat"):gsub("logged\r\n", "")))
    support.contains(screen("> " .. support.folder() .. "/out"), "Step 1/4 [")
  end)

  it("of an Estimator has the loss, and the length of the input", function()
    local source = ([[
      local model = cg.estimator.LinearRegressor({ cg.feature_column.numeric_column("x") }, %q)
      local input = cg.estimator.inputs.numpy_input_fn({ x = { 1, 2, 3 } }, { 1, 1, 1 }, 2, 5, false)
      model:train(input):evaluate(input)
    ]]):format(support.folder())
    support.contains(
      on_terminal("TERM=xterm", source),
      "Step 1/8 [",
      "Step 8/8 [",
      ", loss ",
      "Evaluating 1/8 ["
    )
  end)
end)
