local cg = require("cg")
local labs = require("support.labs")
local make_starter = require("cg.cli.labs.starter")
local support = require("support")

describe("cglua lab, on an instructor's own lab,", function()
  local top, lab
  before_each(function()
    top = support.folder()
    lab = labs.make(top)
  end)

  local function run(command) return support.shell(("cd %s; %s"):format(top, command)) end

  it("lists it, and passes its solution", function()
    assert.are.equal("my lab  Squared errors\n", support.output(run("$cglua lab list .")))
    local expected = "passed    the loss is a mean (2/2)\npassed    the rate is small (1/1)\n3 of 3 points\n"
    assert.are.equal(expected, support.output(run("$cglua lab check 'my lab' --solution")))
    assert.are.equal("0.1\n", support.output(run("$cglua 'my lab/solution.lua'")))
    assert.are.equal(0, run("$cglua test 'my lab'").status)
  end)

  it("starts it without the solution, and checks the student's file with hints", function()
    cg.gfile.MakeDirs(lab .. "/data")
    for _, name in ipairs({ "data/points.csv", "solution-old.lua", "solution.lua~", ".notes" }) do
      support.write(lab .. "/" .. name, "1,2\n")
    end
    support.contains(
      support.output(run("$cglua lab start 'my lab' mine")),
      "mine/README.md",
      "cglua lab check"
    )
    assert.are.equal(
      "./README.md ./data/points.csv ./lab.lua ./lab_spec.lua\n",
      support.output(run("cd mine; echo $(find . -type f | LC_ALL=C sort)"))
    )
    assert.is_nil(support.read(top .. "/mine/lab.lua"):find("reduce_mean"))
    local result = run("cd mine; $cglua lab check")
    assert.are.equal(1, result.status)
    local expected = [[
wrong     the loss is a mean (0/2)
          lab.lua:7: still to do: Return the mean of the squared errors.
          Hint: Use cg.reduce_mean, not a sum.
wrong     the rate is small (0/1)
          The rate is still too large.
]]
    assert.are.equal(expected, result.out:sub(1, #expected))
    support.contains(result.out, "0 of 3 points")
    assert.are.equal(result.out, run("$cglua lab check 'my lab' --starter").out)
    support.write(top .. "/mine/lab.lua", "\239\187\191" .. labs.SOLUTION:gsub("\n", "\r\n"))
    support.contains(support.output(run("$cglua lab check mine")), "3 of 3 points")
  end)

  it("never overwrites, and then writes nothing", function()
    cg.gfile.MakeDirs(top .. "/mine")
    support.write(top .. "/mine/lab.lua", "my work")
    local result = run("$cglua lab start 'my lab' mine")
    assert.are.equal(1, result.status)
    support.contains(result.err, "'mine/lab.lua' exists")
    assert.are.same({ "lab.lua" }, cg.gfile.ListDirectory(top .. "/mine"))
    assert.are.equal("my work", support.read(top .. "/mine/lab.lua"))
  end)

  for name, case in pairs({
    ["an error"] = {
      labs.changed("cg.square", "cg.sqare"),
      "lab.lua:8:",
      "Did you mean cg.square?",
      "1 of 3",
    },
    ["a syntax error"] = { "if x != 1 then end", "lab.lua:1:", "~=", "As above." },
    ["a missing return"] = { "local M = {}", "must end with `return M`" },
    ["an empty file"] = { "", "the file is empty" },
    ["an exit"] = { "os.exit(0)", "os.exit was called" },
  }) do
    it("explains " .. name, function()
      support.write(lab .. "/lab.lua", case[1])
      local result = run("$cglua lab check 'my lab'")
      assert.are.equal(1, result.status)
      support.contains(result.out, "crashed", unpack(case, 2))
    end)
  end

  for name, top_of_file in pairs({
    ["flags"] = 'cg.flags.DEFINE_string("output", "mine", "") assert(cg.flags.FLAGS.output == "mine")',
    ["cg.app.run"] = 'function main() error("it ran") end cg.app.run()',
    ["arguments"] = "assert(#arg == 0)",
    ["replaced libraries"] = "string.format, table.concat, table.insert, math.max, print = nil",
    ["a method of strings"] = 'assert(not ("").twice) function string.twice(s) return s .. s end assert(("a"):twice())',
    ["strict globals"] = 'setmetatable(_G, { __index = function(_, name) error("no " .. name) end })',
    ["a module with Tensors and globals"] = 'RATE = 2 local _ = require("mine") + cg.constant(1.5)',
    ["dofile"] = 'RATE = 2 dofile("mine.lua")',
    ["a change of folder"] = 'assert(require("lfs").chdir("/"))',
  }) do
    it("passes a right answer with " .. name, function()
      support.write(lab .. "/mine.lua", "return cg.constant(RATE + 0.5)")
      support.write(lab .. "/lab.lua", 'cg = require("cg") ' .. top_of_file .. "\n" .. labs.SOLUTION)
      support.contains(run("$cglua lab check 'my lab'").out, "3 of 3 points")
    end)
  end

  it("is not misled by a student's own math.abs", function()
    support.write(
      lab .. "/lab.lua",
      "function math.abs() return 0 end " .. labs.changed("reduce_mean", "reduce_sum")
    )
    support.contains(run("$cglua lab check 'my lab'").out, "1 of 3 points")
  end)

  it("tells a fault of the spec from one of the student", function()
    support.write(lab .. "/lab_spec.lua", 'require("cg.lab").task("a", { point = 1 }, print)')
    support.contains(
      run("$cglua lab check 'my lab' --solution").err,
      "the lab's spec failed",
      "lab_spec.lua:1",
      "points = 1"
    )
    support.write(lab .. "/lab_spec.lua", "")
    support.contains(run("$cglua lab check 'my lab' --solution").err, "no task with points")
  end)

  it("finds data through a relative CGLUA_DATA, and leaves no scratch folder", function()
    support.write(
      lab .. "/lab_spec.lua",
      'it("", function() print(require("cg.core.settings").data_folder()) end)'
    )
    local out =
      support.output(run("mkdir tmp; TMPDIR=$PWD/tmp CGLUA_DATA=data $cglua lab check 'my lab' --solution"))
    support.contains(out, top .. "/data\n")
    assert.are.same({}, cg.gfile.ListDirectory(top .. "/tmp"))
  end)

  for words, message in pairs({
    [""] = "Usage: cglua lab",
    ["start"] = "Usage: cglua lab",
    ["start nothing"] = "there is no lab 'nothing'",
    ["start ."] = "it has no lab_spec.lua",
    ["check"] = "there is no lab_spec.lua in this folder; go to the folder",
    ["check 'my lab'"] = "add --solution or --starter",
    ["list --solution"] = "Usage: cglua lab",
  }) do
    it(("refuses '%s'"):format(words), function()
      local result = run("$cglua lab " .. words)
      assert.are.equal(2, result.status)
      support.contains(result.err, message)
    end)
  end
end)

describe("a starter", function()
  it("has a call or the given lines in place of each block", function()
    local solution = 'do\r\n  -- BEGIN SOLUTION: Say "hi".\r\n  secret()\r\n  -- END SOLUTION\r\nend\r\n'
      .. "-- BEGIN SOLUTION: Fix it.\nsecret()\n-- STARTER: if x then\n-- STARTER:   y()\n-- STARTER: end\n-- END SOLUTION"
    local expected =
      'do\n  require("cg.lab").todo("Say \\"hi\\".")\nend\n-- TODO: Fix it.\nif x then\n  y()\nend\n'
    assert.are.equal(expected, make_starter(solution, "s.lua"))
  end)

  for source, message in pairs({
    ["x = 1"] = "would be the solution",
    ["-- BEGIN SOLUTION\nx = 1"] = "s.lua:2: the block from line 1 has no END SOLUTION",
    ["-- END SOLUTION"] = "s.lua:1: there is no BEGIN SOLUTION",
    ["x = 1 -- BEGIN SOLUTION"] = "a marker is a line of its own",
    ["-- begin solution"] = "a marker is a line of its own",
    ["if x then\n-- BEGIN SOLUTION\nend\n-- END SOLUTION"] = "a block must hold whole statements",
  }) do
    it(("is refused for %q"):format(source), function()
      support.raises("ValueError", function() make_starter(source, "s.lua") end, message)
    end)
  end
end)
