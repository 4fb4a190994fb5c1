local support = require("support")
local terminal = require("support.terminal")

local PROMPT = "luadbg> $"

-- Runs a script, whose source starts on line 2, with commands piped in. Its folder is the current one.
local function debugged(source, commands, options)
  local folder = support.script(source):gsub("/script.lua$", "")
  return support.shell(
    ("cd %s; $cglua %s script.lua"):format(folder, options or ""),
    (commands:gsub(" | ", "\n")) .. "\n"
  )
end

-- The lines that it stopped at, and what else it printed.
local function trace(source, commands, options)
  local out = support.output(debugged(source, commands, options))
  return (out:gsub("script.lua:(%d+) in [^\n]*\n%->[^\n]*", "@%1"):gsub("%s+", " "):gsub(" $", ""))
end

local NESTED = [[
local scale = 10
local function inner(a, ...)
  local b = a * scale
  cg.debug.breakpoint()
  return b + scale
end
local function outer(n)
  local result = inner(n + 1, "extra")
  return result + n
end
local unused = { 1, 2 }
print(outer(1))
]]

local CALLS = [[
local function double(x)
  local y = x * 2
  return y
end
cg.debug.breakpoint()
local a = double(1) + double(2)
local t = cg.constant(a) + 1
for k = 1, 2 do
  a = a + double(k)
end
print(a)
]]

describe("at a breakpoint, the Lua debugger", function()
  it("shows the place, the stack, the source and the variables", function()
    local expected = [[
script.lua:5 in inner
->   5 |   cg.debug.breakpoint()
-> #0  script.lua:5 in inner
   #1  script.lua:9 in outer
   #2  script.lua:13 in the main chunk
a = 2
b = 20
... = { "extra" }
script.lua:9 in outer
->   9 |   local result = inner(n + 1, "extra")
n = 1
inner = <function at script.lua:3>
     4 |   local b = a * scale
     5 |   cg.debug.breakpoint()
     6 |   return b + scale
     7 | end
     8 | local function outer(n)
->   9 |   local result = inner(n + 1, "extra")
    10 |   return result + n
    11 | end
    12 | local unused = { 1, 2 }
    13 | print(outer(1))
The source ends before that.
31
]]
    local out = support.output(debugged(NESTED, "bt | locals | up | locals | upvalues | l |  | c"))
    assert.equal(expected, out)
  end)

  it(
    "moves up and down, as far as there are frames",
    function()
      assert.equal(
        "@5 This is the innermost frame. @9 @13 This is the outermost frame. @5 @9 @9 31",
        trace(NESTED, "down | up |  | u | d 9 | f 1 | frame | c")
      )
    end
  )

  it("evaluates in the selected frame, and survives errors", function()
    local commands =
      "a + b, ... | unused | up | p n | a | error({ 1 }) | 1 +* 2 | for k = 1, 2 do | print(k) | end | c"
    assert.matches('^@5 22 "extra" { 1, 2 } @9 1 nil error: { 1 } error: .* 1 2 31$', trace(NESTED, commands))
  end)

  it(
    "assigns to locals, upvalues and globals, also of a name like a command's",
    function()
      assert.equal("@5 @9 7 1105", trace(NESTED, "b = 100 | scale = 1000 | up | n = 5 | c = 7 | p c | c"))
    end
  )

  it("shows the library's frames only if asked, inside its callbacks", function()
    local source = [[
      local x = cg.name_scope("layer", function(scope)
        cg.debug.breakpoint()
        return cg.constant({ 1, 2 })
      end)
      print(cg.Session():run(cg.lua_func(function(a)
        cg.debug.breakpoint()
        return a
      end, { x }, cg.float32)):sum())
    ]]
    local text = trace(source, "scope | bt | n | n | c | a | a = a * 10 | up | x | c")
    assert.matches(
      '^@3 "layer/" .* #1 script.lua:%d in the main chunk @4 @%d @7 %[1%.? 2%.?%] @%d Tensor%("layer/Const:0".* 30$',
      text
    )
    assert.is_nil(text:find("[cg]", 1, true))
    support.contains(trace(source, "bt all"), "[cg]/core/errors.lua", "[C] xpcall")
  end)

  it(
    "lets the script go on at the end of piped input, and stops no more",
    function()
      assert.equal(
        "@3 done",
        trace("for _ = 1, 3 do\ncg.debug.breakpoint()\nend\nprint('done')", "f = cg.debug.breakpoint()")
      )
    end
  )

  it("ends the script at `quit`, whatever it catches", function()
    local result = debugged("while true do\npcall(cg.debug.breakpoint)\nprint('on')\nend", "q")
    assert.same({ 1, "" }, { result.status, result.err })
    assert.is_nil(result.out:find("on\n"))
  end)

  it(
    "lists its commands",
    function()
      support.contains(trace(NESTED, "help"), "n, next", "s, step", "bt, backtrace, where [all]", "q, quit")
    end
  )
end)

describe("the Lua debugger", function()
  it(
    "goes over calls with `next`, and off the script's end",
    function() assert.equal("@6 @7 @8 @9 @10 @9 @10 @9 @12 12", trace(CALLS, "n" .. (" | "):rep(12))) end
  )

  it(
    "goes into the user's functions with `step`, but not the library's, and out with `finish`",
    function() assert.equal("@6 @7 @3 @4 @3 2 @8 @9 12", trace(CALLS, "s | s | s | s | x | fin | s | c")) end
  )

  it(
    "steps in the frame that is selected",
    function() assert.equal("@5 @9 @10 30 31", trace(NESTED, "up | n | result | c")) end
  )

  it("stops at a line each time, once, until that is deleted", function()
    assert.equal(
      "@6 Breakpoint 1 is at script.lua:10. @10 1 @10 2 1 script.lua:10 There are no breakpoints. 12",
      trace(CALLS, "b 10 | c | k | c | k | b | delete 1 | b | c")
    )
    assert.equal(
      "@6 Breakpoint 1 is at ./script.lua:3. @3 @3 12",
      trace(CALLS, "break ./script.lua:3 | c | c | delete | c")
    )
    assert.equal(
      "@6 Line 99 of script.lua has no code. There is no file 'no.lua'. A breakpoint is at LINE or FILE:LINE. "
        .. "There is no breakpoint 4. 12",
      trace(CALLS, "b 99 | b no.lua:1 | b double | delete 4")
    )
  end)

  it("sees every turn of a loop that was compiled", function()
    local source = [[
      local function sum(n)
        local total = 0
        for k = 1, n do
          total = total + k
        end
        return total
      end
      sum(100000)
      cg.debug.breakpoint()
      print(sum(1000))
    ]]
    assert.matches(
      "@5 1 0 @5 2 1 @5 3 3 500500$",
      trace(source, "b 5 | c | k, total | c | k, total | c | k, total")
    )
  end)

  it("stops inside a run that a compiled loop started", function()
    local source = [[
      local x, sess = cg.placeholder(cg.float32, {}), cg.Session()
      local y = cg.lua_func(function(a)
        if a == 900 then cg.debug.breakpoint() end
        return a
      end, { x }, cg.float32)
      local total = 0
      for k = 1, 1000 do total = total + sess:run(y, { [x] = k }) end
      print(total)
    ]]
    assert.matches("@4 900 499600$", trace(source, "a | a = 0 | c"))
  end)

  it("works in a coroutine, and follows it back when it yields", function()
    local source = [[
      local next_value = coroutine.wrap(function()
        local k = 1
        cg.debug.breakpoint()
        coroutine.yield(k)
        coroutine.yield(k + 1)
      end)
      print(next_value())
      print(next_value())
      print("done")
    ]]
    local text = trace(source, "k = 5 | bt | n | n | n | n | c")
    assert.matches("^@4 .*in a coroutine.* @5 5 @9 6 @10 done$", (text:gsub("@8 ", "")))
  end)
end)

describe("under --debug", function()
  local FAILING = [[
    local function build(width)
      local x = cg.zeros({ 2, width })
      local y = cg.name_scope("layer", function()
        local w = cg.zeros({ 4, 1 })
        local product = cg.matmul(x, w)
        return product
      end)
      return y
    end
    pcall(build, 5)
    pcall(error, "caught")
    build(3)
  ]]

  it(
    "an uncaught error opens the debugger at its line, with the locals of frames that the library has left",
    function()
      local result = debugged(FAILING, "w.shape | up | width | next | bt | c", "--debug")
      assert.matches("^Uncaught error: script.lua:6: ValueError: MatMul[^\n]*\nscript.lua:6 in ", result.out)
      support.contains(
        result.out,
        "(4, 1)\n",
        " in build\n",
        "\n3\nThe script has failed",
        "#2  script.lua:13"
      )
      assert.equal(1, result.status)
      support.contains(result.err, "ValueError", "local product = cg.matmul(x, w)")
    end
  )

  it("the same holds in a coroutine, and for an error of any type", function()
    local result =
      debugged("coroutine.wrap(function()\nlocal mine = 7\nerror({ 1 })\nend)()", "mine | q", "--debug")
    assert.equal(1, result.status)
    support.contains(result.out, "Uncaught error: { 1 }\nscript.lua:4 ", "\n7\n")
  end)

  it("an error in a lua_func opens it inside that, after the graph debugger has started the run", function()
    local source = "local y = cg.lua_func(function(a)\nerror('mine')\nend, { 7 }, {})\ncg.Session():run(y)"
    local result = debugged(source, "detach | a | up | q", "--debug")
    support.contains(result.out, "Uncaught error: script.lua:3: mine\nscript.lua:3 ", "\n7\nscript.lua:5 ")
    assert.equal(1, result.status)
  end)

  it("a stack overflow, which leaves no room to look at frames, is reported as usual", function()
    local result = debugged("local function f() return 1 + f() end\nf()", "q", "--debug")
    assert.equal(1, result.status)
    support.contains(result.err, "stack overflow", "| local function f()")
  end)

  it("a caught error opens nothing, and neither does `quit`", function()
    assert.equal(
      "false",
      trace('print((pcall(cg.name_scope, "a", function() error("x") end)))', "bt", "--debug")
    )
    assert.is_nil(debugged(NESTED, "q | bt", "--debug").out:find("#0"))
  end)

  it("the locals of a hot loop are exact, where otherwise there is a warning", function()
    local source = "for k = 1, 2000 do\nlocal twice = k * 2\nif k == 1800 then cg.debug.breakpoint() end\nend"
    assert.equal("@4 3600", trace(source, "twice", "--debug"))
    assert.equal("@4 3600", trace(source, "twice"))
    local hidden = source:gsub("debug%.breakpoint", 'debug["breakpoint"]')
    assert.matches("^This code was compiled.* @4 1800$", trace(hidden, "k"))
  end)
end)

describe("on a terminal, the Lua debugger", function()
  local term
  local function start(source, options)
    term = terminal.start(("$cglua %s %s"):format(options or "", support.script(source)))
    return term:expect(PROMPT)
  end
  after_each(function() term:close() end)

  it("prompts, completes, recalls, repeats, and goes on at Ctrl-D", function()
    support.contains(start(CALLS), "`help` lists its commands", "->   6 | cg.debug.breakpoint()")
    support.contains(term:enter("n", PROMPT), "->   7 |")
    support.contains(term:enter("", PROMPT), "->   8 |")
    term:send("dou\t"):expect("double")
    assert.equal("12\n", term:enter("(a)", PROMPT))
    term:send(terminal.keys.UP):expect("double%(a%)")
    assert.equal("12\n", term:enter("", PROMPT))
    assert.equal(0, term:finish(terminal.keys.CTRL_D))
    assert.matches("12\n$", term:text())
  end)

  it("survives Ctrl-C at its prompt and in what it evaluates, and still steps", function()
    start(CALLS)
    term:enter("b 12", PROMPT)
    term:enter("n", PROMPT)
    term:send("abc"):expect("abc")
    term:send(terminal.keys.CTRL_C):expect(PROMPT)
    term:send("print(6 * 7) while true do end\r"):expect("42")
    term:send(terminal.keys.CTRL_C):expect("interrupted.*" .. PROMPT)
    support.contains(term:enter("n", PROMPT), "->   8 |")
    support.contains(term:enter("c", PROMPT), "->  12 |")
    assert.equal(0, term:finish("c\r"))
  end)

  it("lets Ctrl-C end a script that it is stepping, and opens no debugger for that", function()
    start(
      "local function spin() print(6 * 7) while true do pcall(math.abs, 1) end end\ncg.debug.breakpoint()\nspin()",
      "--debug"
    )
    term:enter("n", PROMPT)
    term:send("n\r"):expect("42")
    assert.equal(130, term:finish(terminal.keys.CTRL_C))
    support.contains(term:text(), "cglua: interrupted")
    assert.is_nil(term:text():find("Uncaught"))
  end)

  it("opens at an uncaught error, and the status is then 1", function()
    support.contains(
      start("local rate = 0.5\nlocal step = rate + nil", "--debug"),
      "Uncaught error: ",
      "->   3 |"
    )
    assert.equal("0.5\n", term:enter("rate", PROMPT))
    assert.equal(1, term:finish("quit\r"))
  end)

  it("hands back to the REPL when a typed line ends", function()
    term = terminal.start("$cglua")
    term:expect("> $")
    support.contains(term:enter("do local k = 3 cg.debug.breakpoint() end", PROMPT), "| do local k = 3")
    assert.equal("3\n", term:enter("k", PROMPT))
    term:send("step\r"):expect("\n> $")
    assert.equal("2\n", term:enter("1 + 1"))
    assert.equal(0, term:finish(terminal.keys.CTRL_D))
  end)
end)
