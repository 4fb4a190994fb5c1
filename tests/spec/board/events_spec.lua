local board = require("support.board")
local sparkline = require("cg.board.sparkline")
local support = require("support")

describe("cglua events", function()
  local folder
  before_each(function() folder = support.folder() end)

  local function events(words) return support.shell(("$cglua events %s %s"):format(folder, words or "")) end

  it("lists runs and tags, with a curve for each scalar", function()
    board.write(folder .. "/train", "1", board.curve("loss", 1, 8, function(step) return 8.5 - step end))
    board.write(
      folder .. "/train",
      "1",
      { { graph_def = "\10\0" }, { step = 8, values = { { tag = "a\27", histo = {} } } } }
    )
    board.write(folder .. "/idle", "1", {})
    local expected = {
      "idle  (no summaries)",
      "train",
      "  loss     scalars     8 in steps 1 to 8  █▇▆▅▄▃▂▁  0.5",
      "  (graph)  graph       at step 0",
      "  a\\x1B    histograms  at step 8\n",
    }
    assert.are.equal(table.concat(expected, "\n"), support.output(events()))
  end)

  it("prints every point as CSV, exactly, and without those that a restart superseded", function()
    local values = { 0.1, 0 / 0, -1 / 0 }
    board.write(folder, "1", board.curve("x", 1, 5))
    board.write(folder, "2", board.curve("x", 2, 4, function(step) return values[step - 1] end))
    local expected =
      "run,tag,step,wall_time,value\n.,x,1,1001,1\n.,x,2,1002,0.10000000149011612\n.,x,3,1003,nan\n.,x,4,1004,-inf\n"
    assert.are.equal(expected, support.output(events("--csv")))
    board.write(folder, "3", board.curve("x", 1, 5000))
    assert.are.equal(5001, select(2, support.output(events("--csv")):gsub("\n", "")))
  end)

  it("prints steps that a Lua number cannot hold, exactly", function()
    for _, step in ipairs({ "-9007199254740993", "1700000000000000001", "9223372036854775807" }) do
      board.write(folder, "1", { board.at_int64(step, { { tag = "x", simple_value = 1 } }) })
    end
    local expected = "run,tag,step,wall_time,value\n.,x,-9007199254740993,0,1\n"
      .. ".,x,1700000000000000001,0,1\n.,x,9223372036854775807,0,1\n"
    assert.are.equal(expected, support.output(events("--csv")))
    support.contains(events().out, "3 in steps -9007199254740993 to 9223372036854775807")
  end)

  it("keeps names as text in a spreadsheet", function()
    local values = {}
    for k, tag in ipairs({ "\t=a", " =a", "+1", "-a", "=1+1", "@a", 'a,"b"\nc', "a;=1" }) do
      values[k] = { tag = tag, simple_value = -1 }
    end
    board.write(folder .. "/=run", "1", { { values = values } })
    local expected = { "run,tag,step,wall_time,value\n" }
    for _, field in ipairs({ '"\'\t=a"', "' =a", "'+1", "'-a", "'=1+1", "'@a", '"a,""b""\nc"', '"a;=1"' }) do
      table.insert(expected, "'=run," .. field .. ",0,1000,-1\n")
    end
    assert.are.equal(table.concat(expected), support.output(events("--csv")))
  end)

  it("reads one file, and warns of its torn tail", function()
    local whole = support.read(board.write(folder, "1", board.curve("x", 1, 2)))
    folder = support.write(folder .. "/renamed", whole:sub(1, -2))
    local result = events("--csv")
    assert.are.equal("run,tag,step,wall_time,value\n.,x,1,1001,1\n", support.output(result))
    support.contains(
      result.err,
      "warning:",
      "renamed' is truncated",
      "at byte " .. #whole / 2,
      "The events before it are read"
    )
  end)

  it("says what to do with an empty folder, and fails for a missing one or a full disk", function()
    support.contains(events().err, "there are no event files", "cg.summary.FileWriter")
    board.write(folder, "1", board.curve("x", 1, 2))
    assert.are.equal(1, events("--csv >/dev/full").status)
    folder = folder .. "/none"
    assert.are.equal(1, events().status)
    support.contains(events().err, "there is no folder")
    support.contains(events("--cvs").err, "did you mean '--csv'?")
  end)
end)

describe("a sparkline", function()
  it("keeps a spike, and marks what is not finite", function()
    local values = {}
    for k = 1, 400 do
      values[k] = k == 150 and 9 or k == 350 and 0 / 0 or 1
    end
    assert.are.equal("▁█▁!", sparkline(values, 4))
  end)

  it("draws constant and huge values", function()
    assert.are.equal("▅▅", sparkline({ 3, 3 }, 9))
    assert.are.equal("▁▅█", sparkline({ -1.7e308, 0, 1.7e308 }, 9))
  end)
end)
