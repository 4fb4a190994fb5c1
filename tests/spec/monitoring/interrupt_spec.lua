local broken = require("support.broken_runs")
local cg = require("cg")
local support = require("support")

local START = broken.SIGNALS
  .. [[
local train = cg.train.create_global_step():assign_add(1)
local sess = cg.train.MonitoredTrainingSession({ checkpoint_dir = FOLDER, hooks = HOOKS })
]]

-- The result of a script, with the step of the checkpoint that it left.
local function run(source, hooks)
  local folder = support.folder()
  local result =
    support.run(("local FOLDER, HOOKS = %q, %s\n"):format(folder, hooks or "nil") .. START .. source)
  result.step = cg.train.load_variable(folder, "global_step")
  return result
end

describe("Ctrl-C in monitored training", function()
  it("lets the step finish in a loop that neither asks should_stop nor closes, and ends no hook", function()
    local result = run(
      "for k = 1, 9 do if k == 4 then press() end sess:run(train) print(k) end",
      "{ { end_ = function() print('ended') end } }"
    )
    assert.are.same({ 130, 4, "1\n2\n3\n" }, { result.status, result.step, result.out })
    assert.matches("^Saved step 4 in .*/model.ckpt%-4%. Run again.*\ncglua: interrupted\n$", result.err)
  end)

  it("saves although it has ended the reader of the output", function()
    local folder = support.folder()
    local source = ("local FOLDER = %q\n"):format(folder)
      .. START
      .. [[
      sess:run(train)
      press()
      while io.stderr:write("more\n") do end
      sess:run(train)]]
    support.run(source, { arguments = "2>&1 | head -c 1" })
    assert.are.equal(2, cg.train.load_variable(folder, "global_step"))
  end)

  it("cannot be swallowed by pcall", function()
    local result = run("sess:run(train) press() while true do pcall(sess.run, sess, train) end")
    assert.are.same({ 130, 2 }, { result.status, result.step })
  end)

  it("after the last step saves it, and still ends the script", function()
    local result = run("cg.with(sess, function() sess:run(train) press() end) print('went on')")
    assert.are.same({ 130, 1, "" }, { result.status, result.step, result.out })
  end)

  it("pressed twice stops at once, and saves nothing", function()
    local result =
      run("cg.with(sess, function() sess:run(train) press() press() print('went on') sess:run(train) end)")
    assert.are.same(
      { 130, 0, "", "cglua: interrupted\n" },
      { result.status, result.step, result.out, result.err }
    )
  end)

  it("is not held back once the session is closed, or without checkpoints #slow", function()
    for _, between in ipairs({ "", "cg.train.MonitoredTrainingSession():run(train)" }) do
      local result = run("sess:close() " .. between .. " press() print('went on')")
      assert.are.same({ 130, "", "cglua: interrupted\n" }, { result.status, result.out, result.err })
    end
  end)

  it("does not make a blocked read fail #slow", function()
    local result = run([[
      sess:run(train)
      local function await(state) return ("while [ -d /proc/$PPID ] && ! grep -q '%s' /proc/$PPID/status; do sleep 0.01; done; "):format(state) end
      print(io.popen(await("^State:.S") .. "kill -INT $PPID; " .. await("^ShdPnd:.0*$") .. "echo batch"):read())
      sess:run(train)
    ]])
    assert.are.same({ 130, 2, "batch\n" }, { result.status, result.step, result.out })
  end)

  it("goes back to the prompt of the REPL, where training can go on #slow", function()
    local folder = support.folder()
    local path = support.script(("local FOLDER = %q\n"):format(folder) .. START .. [[
      cg.with(sess, function()
        while not sess:should_stop() do
          if sess:run(train) % 3 == 2 then press() end
        end
      end)
    ]])
    local line = ("cg.reset_default_graph() dofile(%q)\n"):format(path)
    local result = support.shell("$cglua", line .. line .. "40 + 2\n")
    assert.are.same({ 0, "42\n" }, { result.status, result.out })
    support.contains(result.err, "Saved step 3", "interrupted\nResuming at step 3", "Saved step 6")
  end)

  it("waits for the next step without a limit while there are steps to save", function()
    local result = run("sess:run(train) press() for _ = 1, 9 do signal(14) end sess:run(train)") -- 14 counts a second
    assert.are.same({ 130, 2 }, { result.status, result.step })
    support.contains(result.err, "Ctrl-C again stops at once")
  end)

  it("ends a script that has nothing to save, and never reaches a step #slow", function()
    local command = {}
    for k, stuck in ipairs({ "while true do end", "cg.with(sess, function() io.read() end)" }) do
      local script =
        support.script(("local FOLDER = %q\n"):format(support.folder()) .. START .. "press() " .. stuck)
      command[k] = ("(exec 3<>%s/pipe; $cglua %s <&3; echo $?) &"):format("$pipes", script)
    end
    local result = support.shell(
      ("pipes=%s; mkfifo $pipes/pipe\n%s\nwait"):format(support.folder(), table.concat(command, "\n"))
    )
    assert.are.equal("130\n130\n", result.out)
    support.contains(result.err, "Ctrl-C again stops at once", "nothing more is saved")
  end)
end)
