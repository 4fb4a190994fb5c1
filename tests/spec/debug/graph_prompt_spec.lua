local support = require("support")
local terminal = require("support.terminal")

-- Its runs are the initializer, and then five steps in which w falls from 3 by 1; log(w) is -inf in the fourth.
local MODEL = [[
local x = cg.placeholder(cg.float32, { 2, 2 }, "x")
local w = cg.Variable(3, { name = "w" })
local y = cg.reduce_sum(cg.multiply(x, cg.log(w, "log"), "scaled"), { name = "y" })
local fall = w:assign_sub(1, { name = "fall" })
local sess = cg.Session()
%s
sess:run(w.initializer)
for step = 1, 5 do
  print(("step %%d: %%.2f"):format(step, sess:run({ y, fall }, { [x] = { { 1, 2 }, { 3, 4 } } })[1]))
end
]]
local WRAP = "sess = cg.debug.LocalCLIDebugWrapperSession(sess)"

local function piped(commands, line, options)
  local result = support.shell(
    ("$cglua %s %s"):format(options or "", support.script(MODEL:format(line or WRAP))),
    commands
  )
  return (result.out:gsub("/%S*script%.lua", "script.lua")), result
end

describe("the graph debugger, with piped commands,", function()
  it("stops before the first run and after each, and lets the script finish when they end", function()
    local out, result = piped("run\nrun\nri\nrun -t 2\n")
    assert.are.equal(
      [[
script.lua:8: Run 1 fetches w/Assign; it is fed nothing
script.lua:8: Run 1 has ended.
script.lua:10: Run 2 has ended.
Run 2 fetches fall:0, y:0; it is fed x:0
step 1: 10.99
step 2: 6.93
script.lua:10: Run 4 has ended.
step 3: 0.00
step 4: -inf
step 5: nan
]],
      out
    )
    assert.are.same({ 0, "" }, { result.status, result.err })
  end)

  it("does the same under --debug, with no change to the script", function()
    local commands = "run -n\nrun\nlt\nrun -f has_inf_or_nan\nlt -f has_inf_or_nan\ndetach\nlt\n"
    assert.are.equal(piped(commands), (piped(commands, "", "--debug")))
    assert.are.equal(piped(commands), (piped(commands, WRAP, "--debug")))
  end)

  it("narrows and sorts `lt` as tfdbg does", function()
    local function listed(options)
      local names = {}
      for name in piped("run -t 2\nlt " .. options .. "\n"):gmatch("\n(%S+):0  ") do
        table.insert(names, name)
      end
      return table.concat(names, " ")
    end
    assert.equal("log", listed("-n ^l"))
    assert.equal("scaled", listed("-n ^s.*d$"))
    assert.equal("log y", listed("-n ^(y|log)$"))
    assert.equal("scaled y", listed("-t Mul|Sum"))
    assert.equal("w", listed("-t Variable.*"))
    assert.equal("fall log scaled w x y", listed("-s tensor_name"))
    assert.equal("y x w scaled log fall", listed("-s tensor_name -r"))
    assert.equal("fall log scaled x y w", listed("-s op_type"))
    assert.matches("x scaled$", listed("-s dump_size"))
    support.contains(
      piped("run\nlt -n w[0-9]\nlt -s size\n"),
      "error: '[' cannot stand there",
      "'-s' must be"
    )
  end)

  it("sorts by dump_size in bytes", function()
    local first_run = 'sess:run({ cg.zeros({ 2 }, cg.float64, "wide"), cg.zeros({ 9 }, cg.uint8, "narrow") })'
    local out = piped("run\nlt -n ^(wide|narrow)$ -s dump_size\n", WRAP .. " " .. first_run)
    assert.matches("\nnarrow:0 .*\nwide:0 ", out)
  end)

  it("writes a slice to a file, shows one element under -s, and helps with one command", function()
    local path = support.folder() .. "/row.npy"
    local out = piped(("run -t 2\npt x[1] -w %s\npt x[0,1] -s\nhelp ps\n"):format(path))
    assert.same({ 3, 4 }, require("cg").np.load(path):totable())
    support.contains(out, "Written to " .. path, "x:0[0,1]: float32 ()\n2\nps NODE\n")
    assert.is_nil(out:find("Finish this run"))
  end)

  it(
    "says how to compare an Array in a condition",
    function() support.contains(piped("break scaled if value > 1\ncontinue\n"), "such as value:max().") end
  )

  it("suggests the full name of a node in a scope", function()
    local out = piped("ni Assign\n")
    support.contains(out, "there is no node 'Assign'; did you mean 'w/Assign'?")
  end)

  it("does not stop for a monitored session's checks of its variables", function()
    local out = piped(("run\nri\n"):rep(8), "sess = cg.train.MonitoredSession()", "--debug")
    support.contains(out, "fetches fall:0, y:0")
    assert.is_nil(out:find("report_uninitialized"))
  end)

  it("runs until a value passes a filter, also one of the script's", function()
    support.contains(
      piped("run -f has_inf_or_nan\nlt -f has_inf_or_nan\n"),
      [[
step 3: 0.00
script.lua:10: Run 5 has ended.
The first value to pass has_inf_or_nan is of Log 'log', from script.lua:4
>    4 | local y = cg.reduce_sum(cg.multiply(x, cg.log(w, "log"), "scaled"), { name = "y" })
  log:0  Log  float32 ()  -inf
log:0     Log  float32 ()      -inf
scaled:0  Mul  float32 (2, 2)  4 -inf
y:0       Sum  float32 ()      -inf
3 tensors
]]
    )
    local filter = WRAP
      .. " sess:add_tensor_filter('one', function(datum) return datum.node_name == 'fall' and datum.value == 1 end)"
    support.contains(
      piped("run -f one\n", filter),
      "Run 3 has ended.\nThe first value to pass one is of AssignSub 'fall'"
    )
  end)

  it("lists and prints tensors, with slices and statistics", function()
    local out = piped(
      "run -t 2\nlt -t Mul\nlt -n s*d\npt x:0[ :, -1 ]\npt scaled -s\npf x[5]\npt y\neval `x`:sum() + run\n"
    )
    support.contains(
      out,
      "scaled:0  Mul  float32 (2, 2)  1.099 to 4.394\n1 tensor\nscaled:0  Mul",
      "x:0[:,-1]: float32 (2,)\n[2. 4.]\n0 negative, 0 zero, 2 positive\nmin 2, max 4, mean 3, std 1\n",
      "scaled:0: float32 (2, 2)\n0 negative, 0 zero, 4 positive\nmin 1.099, max 4.394, mean 2.747, std 1.228\nerror: ",
      "y:0: float32 ()\n10.98612",
      "\n12\nstep 1"
    )
  end)

  it(
    "shows a node, its inputs, its users and its line",
    function()
      support.contains(
        piped("run -t 2\nni log -a\nli y -d 2\nlo w\nlo x -r\nps fall\n"),
        [[
Log 'log', from script.lua:4
  inputs     w/read:0  Identity  float32 ()  3
  outputs    log:0  Log  float32 ()  1.0986123
  used by    Mul 'scaled'
  attributes T = float32
Sum 'y'
  scaled:0  Mul  float32 (2, 2)  1.099 to 4.394
    x:0  Placeholder  float32 (2, 2)  1 to 4
    log:0  Log  float32 ()  1.0986123
]],
        "VariableV2 'w'\n  w/Assign:0  Assign  float32 ()\n  log:0  Log  float32 ()  1.0986123\n  fall:0  AssignSub  float32 ()  2\n",
        "Placeholder 'x'\n  scaled:0  Mul  float32 (2, 2)  1.099 to 4.394\n    y:0  Sum",
        "AssignSub 'fall', from script.lua:5\n",
        '\n>    5 | local fall = w:assign_sub(1, { name = "fall" })\n     6 | local sess'
      )
    end
  )

  it(
    "stops where a condition holds, replaces the value, and steps on",
    function()
      support.contains(
        piped(
          "break log if value < 0\ncontinue\nset log 2\nstep\nset log 1\nset scaled `scaled` * 10\nstep\nbreak\ndelete 1\nc\n"
        ),
        "Breakpoint 1: log if value < 0\nstep 1: 10.99\nstep 2: 6.93\nstep 3: 0.00\nBreakpoint 1 in run 5: Log 'log', from script.lua:4\n",
        "  log:0  Log  float32 ()  -inf\nlog:0  Log  float32 ()  2\nStep in run 5: Mul 'scaled'",
        "error: 'log:0' has been used in this run; stop there with `break log`\n",
        "Step in run 5: Sum 'y'",
        "Breakpoint 1: log if value < 0\nstep 4: 200.00\nstep 5: nan\n"
      )
    end
  )

  it(
    "replaces a feed ahead of time, and takes a filter as a condition",
    function()
      support.contains(
        piped("run\nset x 1\nb * if has_inf_or_nan\nc\nq\n"),
        "step 1: 4.39\nstep 2: 6.93\n",
        "Breakpoint 1 in run 5: Log"
      )
    end
  )

  it("stops at a failed run with the values so far, and then passes the error on", function()
    local out, result = piped(
      "run -t 2\nlt\n",
      WRAP .. " w.initializer = cg.gather(cg.constant({ 7 }) * cg.random_uniform({}, 1, 1), 4)"
    )
    support.contains(out, "Run 1 failed: GatherV2 'GatherV2': ", "the values of this run were not kept")
    assert.are.equal(1, result.status)
    support.contains(
      piped("run\npt mul\n", WRAP .. " w.initializer = cg.gather({ 7 } * cg.random_uniform({}, 1, 1), 4)"),
      "mul:0: float32 (1,)\n[7.]"
    )
  end)

  it("explains a wrong command and stays, and `quit` ends the script", function()
    local out, result = piped(
      "lt\nrnu\nrun -x\nrun -t\nrun -t 0\nrun -f nan\nni lgo\nb log value\nb log if )\nhelp\nb w if value.x\nrun\nrun\nquit\n"
    )
    support.contains(
      out,
      "error: there are no values yet",
      "error: there is no command 'rnu'",
      "it takes -f -n -t",
      "-t needs a whole number",
      "must be 1 or more",
      "no filter 'nan', only: has_inf_or_nan",
      "did you mean 'log'?",
      "break loss if value > 10",
      "unexpected symbol",
      "pt NAME[SLICE]",
      "The condition `value.x` failed"
    )
    assert.are.same({ 1, nil }, { result.status, (out:find("step 1")) })
  end)

  it("opens in a monitored session, by a hook or by --debug", function()
    local source = [[
      local train = cg.train.create_global_step():assign_add(1, { name = "count" })
      local sess = cg.train.MonitoredSession({ hooks = { cg.train.StopAtStepHook(3), %s } })
      while not sess:should_stop() do print(sess:run(train)) end]]
    for hook, option in pairs({ ["cg.debug.LocalCLIDebugHook()"] = "", [""] = "--debug" }) do
      local result = support.shell(
        ("$cglua %s %s"):format(option, support.script(source:format(hook))),
        "b count if value == 2\nc\nset count 7\nc\n"
      )
      support.contains(support.output(result), "1\nBreakpoint 1 in run", "\n7\n3\n")
    end
  end)
end)

describe("the graph debugger on a terminal", function()
  local PROMPT = "cgdbg> $"

  it("has a prompt, completion, history and a repeated step, and outlasts Ctrl-C", function()
    local term = terminal.start("$cglua --debug " .. support.script(MODEL:format("")))
    finally(function() term:close() end)
    support.contains(term:expect(PROMPT), "Run 1 fetches w/Assign", "`help` has all commands")
    support.contains(term:enter("run", PROMPT), "Run 1 has ended.")
    support.contains(term:enter("step", PROMPT), "Step in run 2: Placeholder 'x'")
    support.contains(term:enter("", PROMPT), "Step in run 2: VariableV2 'w'")
    term:send("break sca\t"):expect("scaled")
    support.contains(term:enter("", PROMPT), "Breakpoint 1: scaled")
    term:send("half a line" .. terminal.keys.CTRL_C):expect("\n" .. PROMPT)
    support.contains(term:enter("continue", PROMPT), "Breakpoint 1 in run 2: Mul 'scaled'")
    term:send(terminal.keys.UP):expect("continue")
    support.contains(term:enter("", PROMPT), "step 1: 10.99\nBreakpoint 1 in run 3")
    assert.are.equal(0, term:finish(terminal.keys.CTRL_D))
    support.contains(term:text(), "step 5: nan")
  end)
end)
