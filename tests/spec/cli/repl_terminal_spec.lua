local support = require("support")
local terminal = require("support.terminal")
local contains, keys = support.contains, terminal.keys

local term
local function start(command, how)
  term = terminal.start(command or "$cglua", how)
  term:expect("\n> $")
end
after_each(function() term:close() end)

-- What is printed for keys whose echo may have several lines. It is told from that by a mark.
local function answer(typed) return select(2, term:send(typed .. "\r"):expect("\n=([^\n]*)\n> $")) end

describe("the REPL on a terminal", function()
  it("keeps a local, and leaves at Ctrl-D", function()
    start()
    assert.are.equal("", term:enter("local x = 1"))
    assert.are.equal("1\n", term:enter("print(x)"))
    assert.are.equal(0, term:finish(keys.CTRL_D))
  end)

  it("shows an Array's shape, and lets no value send the terminal commands", function()
    start()
    assert.are.equal(
      "[[1.]\n [1.]]\nshape=(2, 1) dtype=float32\n",
      term:enter("cg.np.ones({ 2, 1 }, cg.float32)")
    )
    assert.are.equal("a\\x1B[2J\nb\n", term:enter([["a\27[2J\nb"]]))
  end)

  it("asks for more lines, and recalls them as one entry, also next time", function()
    start()
    term:send("for k = 7, 7 do\r"):expect("\n>> $")
    term:send("print('=' .. k)\r"):expect("\n>> $")
    assert.are.equal("7", answer("end"))
    assert.are.equal("7", answer(keys.UP))
    term:enter("other = 1")
    term:finish(keys.CTRL_D)
    start(nil, { state = term.state })
    assert.are.equal("7", answer(keys.CTRL_R .. "k = 7"))
  end)

  it("completes globals, locals, names of cg that are not loaded yet, methods and commands", function()
    start()
    term:enter("local session_one = cg.Session()")
    for typed, completed in pairs({
      setmeta = "setmetatable",
      sessi = "session_one",
      ["cg.while_l"] = "cg.while_loop",
      ["cg.nn.rnn_cell.GR"] = "cg.nn.rnn_cell.GRUCell",
      ["session_one:cl"] = "session_one:close",
      [":gr"] = ":graph",
    }) do
      term:send(typed .. "\t"):expect(completed)
      term:send(keys.CTRL_C):expect("\n> $")
    end
    term:send("cg.reduce_m\t"):expect("\nreduce_max +reduce_mean +reduce_min\n> cg.reduce_m$")
  end)

  local SCRIPT = [==[
-- A model.
local cg = require("cg")

local function double(x)
	local two	= 2	-- after a tab

	return x * two
end
--[[ a comment
of two lines ]]
local text = [[a
	b]]
local y = double(cg.constant(21))
]==]

  it("runs a pasted script as a whole, and prints an expression at its end", function()
    start()
    local chain = "local z = ('%d')\n  :format(1)\n  .. '!'\n'=' .. cg.Session():run(y) .. z\n"
    assert.are.equal("421!", answer(terminal.pasted(SCRIPT .. chain)))
    assert.are.equal("4 4", answer("'=' .. double(2) .. ' ' .. #text"))
  end)

  it("runs a pasted script line by line if the terminal does not mark it", function()
    start()
    term:send(SCRIPT:gsub("\n", "\r") .. "print(cg.Session():run(y) + #text)\r"):expect("\n46\n")
  end)

  it("runs a pasted transcript, but nothing of a paste with a mistake", function()
    start()
    term
      :send(terminal.pasted("x = 5\nx * 2\nx * 3\n:graph") .. "\r")
      :expect("\n10\n15\nThe graph is empty.\n> $")
    term:send(terminal.pasted("x = 6\ny = = 1") .. "\r"):expect("input %d:2: unexpected symbol.*\n> $")
    assert.are.equal("5\n", term:enter("x"))
  end)

  it("fits a narrow window, and has colours unless NO_COLOR is set", function()
    start("NO_COLOR=1 $cglua", { columns = 40 })
    term:enter("y = cg.layers.dense(cg.ones({1, 2}), 3)")
    local shown = term:enter(":help")
      .. term:enter("?cg.train")
      .. term:enter("?sigmoid")
      .. term:enter("cg.GraphKeys.TRAINABLE_VARIABLES")
    for line in shown:gmatch("[^\n]+") do
      assert(#line < 40 or line:find("^    %S+$"), line)
    end
    term:enter(":graph")
    assert.is_nil(term.raw:find("\27%[[%d;]*m"))
    term:close()
    start()
    term:enter("?cg.add")
    contains(term.raw, "\27[1mcg.add\27[0m")
  end)

  it("follows a script that failed, with its locals", function()
    start("$cglua -i " .. support.script("local answer = 41\nerror('stop')"))
    assert.are.equal("42\n", term:enter("answer + 1"))
  end)
end)

describe("Ctrl-C returns to the prompt with the state intact", function()
  local function interrupt(code)
    term:send(code .. "\r"):expect("\nstarted\n")
    term:send(keys.CTRL_C):expect("interrupted\n> $")
  end

  it("from a loop, even one that catches errors or is inside a scope", function()
    start()
    term:enter("local x = 5")
    interrupt("print('started') while true do end")
    interrupt("local y = 6 print('started') while true do pcall(function() for _ = 1, 1e9 do end end) end")
    interrupt("cg.name_scope('inner', function() print('started') repeat until false end)")
    assert.are.equal("5\t6\tNoOp\n", term:enter("x, y, cg.no_op().name"))
  end)

  it("from a long run", function()
    start()
    term:enter("v, sess = cg.Variable(7), cg.Session() sess:run(v.initializer)")
    term:enter(
      "forever = cg.while_loop(function(x) return x:less(1) end, function(x) return x * 1 end, { 0 })"
    )
    interrupt("print('started') sess:run(forever)")
    assert.are.equal("7\n", term:enter("sess:run(v)"))
  end)

  it("from a half-typed block, and from a search", function()
    start()
    term:enter("x = 1")
    term:send("do x = 2\r"):expect("\n>> $")
    term:send(keys.CTRL_C):expect("\n> $")
    term:send(keys.CTRL_R .. "x"):expect("bck:x")
    term:send(keys.CTRL_C):expect("\n> $")
    term:send("x + 100\r"):expect("\n101\n") -- leaving a search draws the prompt twice
  end)

  it("from the script of -i", function()
    term = terminal.start("$cglua -i " .. support.script("local n = 3 print('started') while true do end"))
    term:expect("started\n")
    term:send(keys.CTRL_C):expect("interrupted\n.*\n> $")
    assert.are.equal("3\n", term:enter("n"))
  end)
end)
