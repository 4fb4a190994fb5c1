-- Writes logs for the board's benchmark: RUNS runs, each with one scalar at STEPS steps.
-- Usage: cglua board_logs.lua FOLDER RUNS STEPS
local cg = require("cg")
local native = require("cg.native")

local folder, runs, steps = arg[1], tonumber(arg[2]), tonumber(arg[3])
for run = 1, runs do
  local path = ("%s/run%03d"):format(folder, run)
  cg.gfile.MakeDirs(path)
  local writer = cg.python_io.TFRecordWriter(path .. "/events.out.tfevents.1")
  writer:write(native.encode("Event", { wall_time = 1.7e9, file_version = "brain.Event:2" }))
  for step = 1, steps do
    local summary = native.encode(
      "Summary",
      { value = { { tag = "loss", simple_value = run / step ^ 0.5 + math.random() / 10 } } }
    )
    writer:write(native.encode("Event", { wall_time = 1.7e9 + step / 7, step = step, summary = summary }))
  end
  writer:close()
end
