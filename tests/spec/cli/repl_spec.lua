-- The REPL's language and commands, through a pipe. Its keys are in repl_terminal_spec.lua.
local support = require("support")
local contains = support.contains

local function repl(lines, options) return support.shell("$cglua " .. (options or ""), lines) end

local function printed(lines, options)
  local result = repl(lines, options)
  assert.are.same({ 0, "" }, { result.status, result.err })
  return result.out
end

describe("an expression at the prompt", function()
  it(
    "prints without prompts, with or without =, and becomes _",
    function()
      assert.are.equal(
        "3\n6\na\tnil\t1\nnil\naa\n{ 1, x = { 2 } }\n[1. 2.]\n",
        printed(
          "1 +\n2\n=_ * 2;\n'a', nil, 1 -- three\nnil\nos.exit = nil\n\n_ .. _\n{ 1, x = { 2 } }\ncg.array({ 1, 2 })"
        )
      )
    end
  )

  it("gives its line to nodes and errors", function()
    local result =
      repl("x = 1\ncg.constant(1, { name = 'c' })\n_.op.defined_at\ncg.matmul(1, 2)\n'abc\n1 + (\n")
    contains(result.out, "input 2:1\n")
    contains(result.err, "input 4:1: ValueError", "unfinished string", "input 6:1:")
    assert.are.equal(0, result.status)
  end)

  it("shows a Tensor's name, shape and type, and once how to get its value", function()
    local result = repl(
      "x = cg.placeholder(cg.int32, { -1, 2 }, 'x')\nx * cg.Variable(1, { dtype = cg.int32 })\ncg.placeholder(cg.bool)"
    )
    assert.are.equal(
      'Tensor("mul:0", shape=(?, 2), dtype=int32)\nTensor("Placeholder:0", shape=<unknown>, dtype=bool)\n',
      result.out
    )
    assert.are.equal(
      "A Tensor has no value until a Session runs it:\n  t = _\n  sess = cg.Session()\n"
        .. "  sess:run(cg.global_variables_initializer())\n  sess:run(t, { [x] = ... })\n",
      result.err
    )
    contains(repl("local s = cg.Session()\ncg.constant(1)").err, ":\n  s:run(_)\n")
  end)
end)

describe("a local", function()
  it(
    "survives the line, but no module sees it",
    function()
      assert.are.equal(
        "1\nnil\tnil\tnil\tnil\n",
        printed("local x = 1\nprint(x)\nlocal function f() end\nload('return x, f, _, help')()")
      )
    end
  )

  it("stays shared with closures, until it is declared anew", function()
    local lines = [[
      local n = 0 local function count() n = n + 1 return n end
      n = 10
      count(), n
      local n = n * 2
      count(), n
      local function fact(k) return k < 2 and 1 or k * fact(k - 1) end
      fact(5)
    ]]
    assert.are.equal("11\t11\n12\t22\n120\n", printed(lines))
  end)

  it(
    "hides a global, even when it is nil",
    function() assert.are.equal("nil\t5\n7\t5\n", printed("x = 5\nlocal x\nx, _G.x\nx = 7\nx, _G.x")) end
  )

  it("of a block, a string or a comment does not survive", function()
    local lines = [==[
      do local a = 1 end; for _ = 1, 1 do local b = 1 end repeat local c = 1 until c
      local d, e = "local f = \" end", [=[ ]] local g ]=] --[[ local h ]] ; local i = { j = function() local k end } -- local l
      local m = tostring "1" .. 2 local n = not m
      a, b, c, f, g, h, k, l
      #d, #e, type(i.j), m, n
    ]==]
    assert.are.equal(("nil\t"):rep(7) .. "nil\n15\t12\tfunction\t12\tfalse\n", printed(lines))
  end)

  it(
    "survives an error after it, but not one that prevents it",
    function() assert.are.equal("1\t2\n", repl("local b = 2\nlocal a = 1 local b = error('no')\na, b").out) end
  )

  it("is not limited to Lua's 200 for each function", function()
    local lines = {}
    for k = 1, 300 do
      lines[k] = ("local v%d = %d"):format(k, k)
    end
    assert.are.equal("301\n", printed(table.concat(lines, "\n") .. "\nv1 + v300"))
  end)
end)

describe("cglua -i", function()
  it("stays with the script's locals, also after an error", function()
    local path = support.write(
      support.folder() .. "/s.lua",
      "\239\187\191#!/usr/bin/env cglua\r\nlocal n = ...\r\nlocal function get() return n end\r\nerror('stop')\r\nlocal late = 1"
    )
    local result = repl("n\nn = 'changed'\nget(), late, e", "-i -e 'local e = 2' " .. path .. " given")
    assert.are.same({ 0, "given\nchanged\tnil\t2\n" }, { result.status, result.out })
    contains(result.err, "s.lua:4: stop", "| error('stop')")
  end)
end)

describe("cglua --debug", function()
  it("turns the compiler off, for a script as at the prompt", function()
    local code = "print(require('cg.core.settings').debug, (jit.status()))"
    assert.are.equal("true\tfalse\n", printed(code, "--debug -"))
    assert.are.equal("true\tfalse\n", printed(code, "--debug"))
    assert.are.equal(2, repl("", "--debug info").status)
  end)
end)

describe("the command", function()
  local MODEL = [[
    local x = cg.placeholder(cg.float32, { -1, 784 }, "x")
    local y = cg.layers.dense(x, 10, { name = "out" })
    local step = cg.train.create_global_step()
  ]]

  it(
    ":vars lists shapes, and counts the parameters",
    function()
      assert.are.equal(
        [[
out/kernel   (784, 10)  float32  7,840
out/bias     (10,)      float32     10
global_step  ()         int64        1  not trainable
3 variables, 7,850 trainable parameters, 1 other value
out/bias  (10,)  float32  10
1 variable, 10 trainable parameters
The graph has no variables whose names start with 'z'.
]],
        printed(MODEL .. ":vars\n:vars out/b\n:vars z")
      )
    end
  )

  it(":graph draws the graph or a scope, and closes what is long", function()
    local many = "cg.name_scope('many', function() for _ = 1, 250 do cg.no_op() end end)\n"
    local result = repl(MODEL .. many .. ":graph\n:graph out/bias/\n:graph many\n:graph uot")
    contains(
      result.out,
      "├─ x  Placeholder (?, 784)\n├─ out/\n│  ├─ kernel/  VariableV2 (784, 10)  [",
      "│  └─ BiasAdd  BiasAdd (?, 10)  <- MatMul, bias\n",
      "└─ many/  [250 nodes]\nout/bias/  VariableV2 (10,)\n",
      "└─ read  Identity (10,)  <- out/bias\n",
      "└─ ... 50 more\n"
    )
    contains(result.err, "no scope or node 'uot'; did you mean 'out'?")
  end)

  it(":reset empties the graph, so that a script can be loaded again", function()
    local path =
      support.script("cg.flags.DEFINE_integer('n', 1)\nlocal w = cg.get_variable('w', { 2 })\ng = 1")
    local lines =
      ":load %s\ns = cg.InteractiveSession()\n:reset\n:graph\ns, g\n:load %s\nw.name\n:reset all\nw, g, _, cg.float32"
    assert.are.equal(
      "The graph is empty.\nThe graph is empty.\n<cg.Session, closed>\t1\nw:0\n"
        .. "The graph is empty, and your names are forgotten.\nnil\tnil\tnil\tfloat32\n",
      printed(lines:format(path, path))
    )
  end)

  it(":time runs code once, or tells of the last input", function()
    local took = "time: [%d.]+ [mu]?s %(CPU: [%d.]+ [mu]?s%)\n"
    assert.matches(
      "^" .. took .. "2\n" .. took .. took .. "$",
      printed(":time local a =\n1\n:time a + 1\n:time")
    )
  end)

  it(":load shares locals both ways, and takes a path as a shell would", function()
    local folder = support.folder()
    support.write(folder .. "/my model.lua", "local b = a + 1\r\nreturn b")
    local lines = "local a = 1\n:load '~/my model.lua'\nb\na = 5\n:load ~/my model\nb"
    assert.are.equal("2\n6\n", support.output(support.shell("HOME=" .. folder .. " $cglua", lines)))
  end)

  it(":help lists the commands, and :quit leaves", function()
    local out = printed(":help\n:quit\nprint('late')")
    contains(out, ":reset", ":vars", ":graph", ":time", ":load", "?NAME")
    assert.is_nil(out:find("late"))
    assert.are.equal(out:rep(3), printed("help\nhelp()\n?\nexit\n1"))
    assert.are.equal("5\n", printed("exit = 5\nexit"))
  end)

  it("that is wrong says why, and the REPL goes on", function()
    local folder = support.folder()
    local cases = {
      { ":time", "nothing has run yet" },
      { ":grpah", "there is no command :grpah; did you mean ':graph'?" },
      { ":batch(2)", "end the line before with the colon" },
      { ":reset everything", "write :reset or :reset all" },
      { ":quit now", ":quit takes nothing" },
      { ":load", "write :load FILE" },
      { ":load absent.lua", "cannot open 'absent.lua': no such file" },
      { ":load " .. folder, "it is a folder" },
      { ":load " .. support.write(folder .. "/a.lua", "\255\254p\0"), "UTF-16" },
      { ":load " .. support.write(folder .. "/b.lua", "\nx = = 1"), "b.lua:2:" },
      { ":load " .. support.write(folder .. "/c.lua", string.dump(function() end)), "wrong mode" },
    }
    local lines, messages = {}, {}
    for k, case in ipairs(cases) do
      lines[k], messages[k] = unpack(case)
    end
    local result = repl(table.concat(lines, "\n") .. "\n'alive'")
    assert.are.same({ 0, "alive\n" }, { result.status, result.out })
    contains(result.err, unpack(messages))
  end)
end)

describe("a transcript in docs/repl.md", function()
  it("is what the REPL prints", function()
    local count = 0
    for transcript in support.read("docs/repl.md"):gmatch("```console(\n.-\n)```") do
      local typed = {}
      local expected = transcript:gsub("\n> ([^\n]*)", function(line)
        table.insert(typed, line)
        return ""
      end)
      assert.are.equal(expected:sub(2), support.shell("$cglua 2>&1", table.concat(typed, "\n")).out)
      count = count + 1
    end
    assert.are.equal(2, count)
  end)
end)
