-- Run by `luajit /usr/bin/busted` with the rock on its paths: see scripts/test-install.
require("cg.testing") -- before cg itself, which must work too
local cg = require("cg")
local shell = dofile(debug.getinfo(1, "S").source:match("^@(.*/)") .. "shell.lua")

local shared = os.getenv("SHARED_FILES")

describe("the rock", function()
  it("gives busted the assertions about models, and a fresh graph for each test", function()
    assert.is_false((pcall(require, "cg.host")))
    assert.close({ 2, 4 }, cg.Session():run(cg.constant({ 1, 2 }) * 2))
    assert.are.equal("x:0", cg.placeholder(cg.float32, { name = "x" }).name)
  end)

  it("takes arguments by name, checks them, and names the user's line", function()
    assert.are.equal("x:0", cg.placeholder(cg.float32, { name = "x" }).name)
    local _, err = pcall(function() cg.placeholder(cg.float32, { name = 1 }) end)
    assert.matches("rock_spec.lua:%d+: TypeError: cg.placeholder: 'name' must be a string", tostring(err))
  end)

  it("trains mnist.lua under luajit to the program's numbers", function()
    local arguments = ("-l seeded '%s/examples/mnist.lua'"):format(shared)
    shell.output([[echo 'require("cg") require("cg.testing.fresh").reset()' >seeded.lua]])
    local printed = shell.output("CGLUA_THREADS=2 luajit " .. arguments)
    assert.is_true(shell.accuracy(printed) > 0.8)
    assert.are.equal(shell.output(("'%s/../../bin/cglua' %s"):format(shared, arguments)), printed)
  end)

  it("has every part of cg, and each module that the manual requires, whichever comes first", function()
    shell.output([[luajit -e 'getmetatable(require("cg")).__load_all()']])
    local calls = shell.output(
      ("cd '%s'; grep -rhoE 'require%s' docs examples | sort -u"):format(shared, [[\("cg[a-z_.]*"\)]])
    )
    assert.matches("cg.lab", calls)
    for call in calls:gmatch("%S+") do
      assert.are.equal("table\n", shell.output(("luajit -e 'print(type(%s))'"):format(call)))
    end
  end)

  it("outlasts busted's reloading of modules", function()
    local spec =
      [[local cg = require("cg") it("", function() assert.equal(6, #package.loaders + cg.Session():run(cg.constant(1))) end)]]
    shell.output(("mkdir spec; echo '%s' | tee spec/a_spec.lua >spec/b_spec.lua"):format(spec))
    assert.matches("2 successes", shell.output("luajit /usr/bin/busted"))
  end)

  it("prints an error as luajit does", function()
    local said, status = shell.run([[luajit -e 'require("cg").add({ 1, 2 }, { 1, 2, 3 })']])
    assert.are.equal(1, status)
    assert.matches("luajit: .*ValueError: ", said)
  end)

  it(
    "ends a script for --help or a wrong flag as the program does, unless the script catches that",
    function()
      for _, flag in ipairs({ "--help", "--max_stepz 1" }) do
        local arguments = ("'%s/examples/mnist.lua' %s"):format(shared, flag)
        local expected = { shell.run(("'%s/../../bin/cglua' %s"):format(shared, arguments)) }
        assert.are.same(expected, { shell.run("luajit " .. arguments) })
      end
      shell.output([[echo 'return require("cg").app.run(print)' >returns.lua]])
      assert.are.equal(0, select(2, shell.run("luajit returns.lua --help")))
      shell.output([[echo 'print(select(2, pcall(require("cg").app.run, print)).status)' >catches.lua]])
      assert.are.equal("2\n", shell.output("luajit catches.lua --wrong"))
    end
  )

  it(
    "tells another Lua that it needs LuaJIT",
    function() assert.matches("cg needs LuaJIT", (shell.run([[lua5.1 -e 'require("cg")']]))) end
  )
end)
