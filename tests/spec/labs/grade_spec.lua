local cg = require("cg")
local json = require("cg.core.json")
local labs = require("support.labs")
local support = require("support")
local terminal = require("support.terminal")

local function in_rate(code) return labs.changed("return 0.1", code .. "\nreturn 0.1") end
local SUM = labs.changed("reduce_mean", "reduce_sum")

local FAKE_REPORT = [[
  local line = '{"outcome":{"name":"the loss is a mean","status":"passed","points":2,"max_points":2}}'
  print("passed    the loss is a mean (2/2)\n3 of 3 points\n" .. line)
  local own = io.open("../outcomes"):read("*a")
  local file = io.open("../outcomes", "a")
  file:write(own:sub(1, 33), line, "\n", own:sub(1, 33), '{"finished":true}\n')
  file:close()
]]

-- Each: the name, the files, the status, the points, and some of the reason.
local CLASS = {
  { "Ada", labs.SOLUTION, "passed", 3 },
  { "José Ñandú", labs.SOLUTION, "passed", 3 },
  { "=1+1", labs.SOLUTION, "passed", 3 },
  { '-a, "b"; $(c)', labs.SOLUTION, "passed", 3 },
  { "李", "\239\187\191" .. labs.SOLUTION:gsub("\n", "\r\n"), "passed", 3 },
  { "folder", { ["lab.lua"] = labs.SOLUTION, ["old.lua"] = SUM, ["notes.txt"] = "" }, "passed", 3 },
  { "nested", { ["my lab/Answer.LUA"] = labs.SOLUTION, ["my lab/lab_spec.lua"] = "" }, "passed", 3 },
  { "modules", { ["lab.lua"] = 'return require("mine")', ["mine.lua"] = labs.SOLUTION }, "passed", 3 },
  { "breakpoint", in_rate("cg.debug.breakpoint() io.read()"), "passed", 3 },
  { "background", in_rate('os.execute("sleep 1000 & echo $! >$TMPDIR/../left")'), "passed", 3 },
  { "sum", SUM, "wrong", 1, "the loss is a mean: The value is not within" },
  { "starter", require("cg.cli.labs.starter")(labs.SOLUTION, ""), "wrong", 0, "still to do" },
  {
    "own spec",
    { ["lab.lua"] = SUM, ["lab_spec.lua"] = 'it("a", print)', ["luassert.lua"] = "return print" },
    "wrong",
    1,
  },
  {
    "own assert",
    "assert = setmetatable({}, { __index = function() return print end }) _G.assert = assert\n" .. SUM,
    "wrong",
    1,
  },
  { "syntax error", "local M = {\nreturn M", "crashed", 0, "lab.lua:2:" },
  { "empty", "", "crashed", 0, "the file is empty" },
  { "typo", labs.changed("cg.square", "cg.sqare"), "crashed", 1, "sqare" },
  { "UTF-16", "\255\254" .. labs.SOLUTION:gsub(".", "%0\0"), "crashed", 0, "save it as UTF-8" },
  { "recursion", in_rate("local function f() return 1 + f() end f()"), "crashed", 2, "stack overflow" },
  { "peek", 'return dofile("../lab/solution.lua")', "crashed", 0, "cannot open" },
  { "exit", "os.exit(0)", "crashed", 0, "os.exit was called" },
  {
    "real exit",
    'local ffi = require("ffi") ffi.cdef("void _exit(int);") ffi.C._exit(0)',
    "crashed",
    0,
    "exited early, with status 0",
  },
  {
    "signal",
    in_rate('os.execute("kill -KILL $PPID")'),
    "crashed",
    2,
    "ended by a signal: Killed, in 'the rate is small'",
  },
  { "fake report", FAKE_REPORT .. SUM, "crashed", 0 },
  {
    "memory hog",
    in_rate("local all = {} for k = 1, 200 do all[k] = cg.np.ones({ 1e7 }) end while all do end"),
    "crashed",
    2,
    "more than 800 MB",
  },
  {
    "chatter",
    in_rate('while true do print(("=x"):rep(500)) end'),
    "crashed",
    2,
    "printed more than 100 kB",
  },
  { "essay.pdf", false, "crashed", 0, "no .lua file" },
  {
    "two files",
    { ["a.lua"] = labs.SOLUTION, ["b.lua"] = SUM },
    "crashed",
    0,
    "unclear which file to check: a.lua, b.lua",
  },
  {
    "endless loop",
    "while true do pcall(function() while true do end end) end",
    "timed out",
    0,
    "took more than",
  },
  { "late loop", in_rate("while true do end"), "timed out", 2, "in 'the rate is small'" },
}

describe("cglua grade", function()
  local top
  before_each(function()
    top = support.folder()
    labs.make(top)
    cg.gfile.MakeDirs(top .. "/in/__MACOSX")
    cg.gfile.MakeDirs(top .. "/tmp")
  end)

  local function hand_in(name, files)
    if type(files) ~= "table" then
      return support.write(top .. "/in/" .. name .. (files and ".lua" or ""), files or "%PDF")
    end
    for path, contents in pairs(files) do
      cg.gfile.MakeDirs((top .. "/in/" .. name .. "/" .. path):match("^(.*)/"))
      support.write(top .. "/in/" .. name .. "/" .. path, contents)
    end
  end

  local function command(options)
    return ("cd %s; TMPDIR=$PWD/tmp exec $cglua grade 'my lab' in %s"):format(top, options or "")
  end
  local function is_alive(id) return support.shell(("grep -v ') Z' /proc/%d/stat"):format(id)).status == 0 end

  it("#slow marks a class of 30, whatever each does", function()
    assert.are.equal(30, #CLASS)
    for _, student in ipairs(CLASS) do
      hand_in(student[1], student[2])
    end
    local out = support.output(support.shell(command("--jobs 3 --timeout 15 --memory 800 --max-output 100")))
    support.contains(
      out,
      "[1/30] ",
      "[30/30] ",
      "10 passed, 4 wrong, 14 crashed, 2 timed out. Wrote grades.csv and grades.json"
    )

    local by_name = {}
    for _, marks in ipairs(json.read(top .. "/grades.json").submissions) do
      by_name[marks.name] = marks
    end
    for _, student in ipairs(CLASS) do
      local marks = assert(by_name[student[1]], student[1])
      assert.are.same(
        { student[1], student[3], student[4], 3 },
        { marks.name, marks.status, marks.points, marks.max_points },
        marks.reason
      )
      support.contains(marks.reason, student[5] or "")
    end
    local function statuses(name) return { by_name[name].tests[1].status, by_name[name].tests[2].status } end
    assert.are.same({ "timed out", "not run" }, statuses("endless loop"))
    assert.are.same({ "crashed", "passed" }, statuses("typo"))
    assert.are.equal("Use cg.reduce_mean, not a sum.", by_name.sum.tests[1].hint)
    support.contains(by_name.chatter.output, "=x=x")

    local csv = support.read(top .. "/grades.csv")
    assert.are.equal(
      "\239\187\191name,status,points,max_points,the loss is a mean,the rate is small,seconds,reason",
      csv:match("[^\r]*")
    )
    support.contains(
      csv,
      "\n'=1+1,passed,3,3,2,1,",
      "\nJosé Ñandú,passed,",
      '\n"\'-a, ""b""; $(c)",passed,',
      "\nsum,wrong,1,3,0,1,"
    )
    assert.are.equal(31, select(2, csv:gsub("\r\n", "")))
    assert.are.same({}, cg.gfile.ListDirectory(top .. "/tmp"))
    assert.is_false(is_alive(tonumber(support.read(top .. "/left"))))
  end)

  it("runs several at once, each in a folder of its own, with the seed", function()
    local meet = [[
      os.execute("printf x >>mine")
      io.open(os.getenv("TMPDIR") .. "/../%s", "w"):close()
      repeat until io.open(os.getenv("TMPDIR") .. "/../%s")
      print(io.open("mine"):read("*a"), cg.get_default_graph().seed)
    ]]
    hand_in("a", in_rate(meet:format("a", "b")))
    hand_in("b", in_rate(meet:format("b", "a")))
    support.output(
      support.shell((command("--jobs 2 --csv in/x.csv --json y.json"):gsub("%$cglua", "%0 --seed 7")))
    )
    local grades = json.read(top .. "/y.json")
    assert.are.same(
      { "x\t7\n", "x\t7\n", 7 },
      { grades.submissions[1].output, grades.submissions[2].output, grades.seed }
    )
    support.contains(support.output(support.shell(command("--csv in/x.csv"))), "2 passed, 0 wrong, 0 crashed")
  end)

  it("ends its processes at Ctrl-C, and keeps the earlier marks", function()
    hand_in(
      "a",
      'os.execute("echo $PPID >$TMPDIR/../new; mv $TMPDIR/../new $TMPDIR/../id") while true do end'
    )
    support.write(top .. "/grades.csv", "earlier")
    local term = terminal.start(command("--timeout 300"))
    finally(function() term:close() end)
    term:expect("Grading 1")
    support.output(
      support.shell(("for k in $(seq 600); do [ -e %s/id ] && exit; sleep 0.1; done; exit 1"):format(top))
    )
    assert.are.equal(130, term:finish(terminal.keys.CTRL_C))
    assert.is_false(is_alive(tonumber(support.read(top .. "/id"))))
    assert.are.same(
      { {}, "earlier" },
      { cg.gfile.ListDirectory(top .. "/tmp"), support.read(top .. "/grades.csv") }
    )
  end)

  it("takes a spec with describe, before_each, pending and parts of points", function()
    hand_in("a", labs.SOLUTION)
    support.write(
      top .. "/my lab/lab_spec.lua",
      [[describe("rate", function()
          local limit
          before_each(function() limit = 1 end)
          pending("later")
          for k = 1, 2 do
            require("cg.lab").task("part " .. k, { points = k / 10 }, function(work) assert(work.learning_rate() < limit) end)
          end
        end)]]
    )
    support.output(support.shell(command()))
    local marks = json.read(top .. "/grades.json").submissions[1]
    assert.are.same({ "passed", 0.3, 0.3, 2 }, { marks.status, marks.points, marks.max_points, #marks.tests })
    assert.are.equal("rate part 1", marks.tests[1].name)
  end)

  it("grades nothing if the lab's own solution fails", function()
    hand_in("a", labs.SOLUTION)
    support.write(top .. "/my lab/solution.lua", SUM)
    local result = support.shell(command())
    assert.are.equal(1, result.status)
    support.contains(result.err, "nothing was graded, since the lab itself fails here: the loss is a mean")
    assert.is_false(cg.gfile.Exists(top .. "/grades.csv"))
    os.remove(top .. "/my lab/solution.lua")
    support.contains(support.output(support.shell(command())), "1 passed")
  end)

  it("refuses what it cannot do before it starts", function()
    support.contains(support.shell(command()).err, "'in' has no submissions")
    hand_in("a", labs.SOLUTION)
    for options, message in pairs({
      ["--jobs 1.5"] = "--jobs needs a whole number above 0",
      ["--timeout soon"] = "--timeout needs a number above 0",
      ["--csv none/a.csv"] = "there is no such folder",
      ["--csv a --json ./a"] = "name the same file",
      ["more"] = "Usage: cglua",
    }) do
      local result = support.shell(command(options))
      assert.are.equal(2, result.status)
      support.contains(result.err, message)
    end
  end)
end)
