-- Requests to the board. The lines of an input are the method, the host, the path, and each argument as NAME=VALUE.
local cg = require("cg")
local harness = require("fuzz.harness")
local logs = require("fuzz.logs")
local routes = require("cg.board.routes")

local M = {}

cg.gfile.MakeDirs(harness.folder .. "/routes/r")
for step = 1, 2 do
  harness.file("routes/r/events.out.tfevents." .. step, harness.framed(logs.events(step)))
end
local ask, logdir = logs.board(harness.folder .. "/routes")

function M.seeds()
  local seeds = {
    "GET\n[::1]:6006\n/",
    "HEAD\n127.0.0.1\n/main.js",
    "PUT\nlocalhost.\n/",
    "GET\nlocalhost\n/data/index\nsince=1",
  }
  for _, tag in ipairs(logdir.runs[1]:contents().tags) do
    table.insert(seeds, ("GET\nlocalhost\n/data/%s\nrun=r\ntag=%s\nall=1"):format(tag.kind, tag.tag))
    table.insert(
      seeds,
      ("GET\nlocalhost\n/data/file\nrun=r\ntag=%s\nkind=%s\nstep=2\nindex=0"):format(tag.tag, tag.kind)
    )
  end
  return seeds
end

function M.words()
  local words = { "nan", "inf", "-1", "1e99", "0x1", "../", "%s", "\255", unpack(routes.ARGUMENTS) }
  for name in pairs(require("cg.host").page_files()) do
    table.insert(words, "/" .. name)
  end
  return words
end

function M.run(input)
  local method, host, path, rest = input:match("^([^\n]*)\n?([^\n]*)\n?([^\n]*)(.*)")
  local query = {}
  for name, value in rest:gmatch("\n(%a+)=([^\n]*)") do
    query[name] = value
  end
  ask(path, query, method, host)
end

return M
