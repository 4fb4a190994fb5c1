-- Event files, as summary_iterator and each tab of the board read them. The parts of an input are its events.
local cg = require("cg")
local harness = require("fuzz.harness")
local logs = require("fuzz.logs")
local messages = require("fuzz.messages")
local native = require("cg.native")

local M = {}

local folder = harness.folder .. "/events"
cg.gfile.MakeDirs(folder)

local INNER = { summary = "Summary", graph_def = "GraphDef", meta_graph_def = "MetaGraphDef" }

function M.seeds()
  local seeds, later, earlier = {}, logs.events(5), logs.events(2)
  for k, event in ipairs(later) do
    table.insert(seeds, event)
    if #event < 100 then
      table.insert(seeds, harness.join({ event, later[#later - 1], earlier[k], event }))
    end
  end
  return seeds
end

local function changed(name, bytes)
  local message = native.decode(name, bytes)
  messages.change(message)
  return native.encode(name, message)
end

function M.mutate(input)
  local parts = harness.split(input)
  local k = math.random(#parts)
  local event = native.decode("Event", parts[k])
  local traced = event.tagged_run_metadata
  if math.random(4) == 1 then
    messages.change(event)
  elseif traced then
    traced.run_metadata = changed("RunMetadata", traced.run_metadata)
  else
    for field, name in pairs(INNER) do
      event[field] = event[field] and changed(name, event[field])
    end
  end
  parts[math.random(8) == 1 and #parts + 1 or k] = native.encode("Event", event)
  return harness.join(parts)
end

function M.run(input)
  local path = harness.file("events/events.out.tfevents.1", harness.framed(harness.split(input)))
  harness.attempt(function()
    for _ in cg.train.summary_iterator(path) do
    end
  end)
  local ask, logdir = logs.board(folder)
  ask("/data/index", {})
  local run = logdir.runs[1]
  for _, tag in ipairs(run:contents().tags) do
    local query = { run = run.name, tag = tag.tag, kind = tag.kind, step = "5", all = tostring(#input % 2) }
    harness.attempt(ask, "/data/" .. tag.kind, query)
    harness.attempt(ask, "/data/file", query)
  end
  run:close()
end

return M
