-- cglua events
local Run = require("cg.board.run")
local arguments = require("cg.cli.arguments")
local command_options = require("cg.cli.command_options")
local csv = require("cg.board.csv")
local errors = require("cg.core.errors")
local escape = require("cg.console.escape")
local folders = require("cg.board.folders")
local layout = require("cg.console.layout")
local logs = require("cg.cli.logs")
local sparkline = require("cg.board.sparkline")

local USAGE = [[
Usage: cglua events [--csv] DIR

Lists the runs under DIR and their tags, with the curve and the last value of each scalar. DIR may be one event file.

  --csv  Print every point of every scalar instead, as run,tag,step,wall_time,value.
]]

local CURVE_WIDTH = 20

---@param name string
---@return string
local function on_one_line(name) return name:find("[\n\t]") and escape.quoted(name) or name end

---@param run cg.board.Run
---@param tag cg.board.Tag
---@return string[] cells
local function row_of(run, tag)
  local points = run:points(tag)
  local first, last = Run.step_text(points, 1), Run.step_text(points, #points.steps)
  local steps = tag.count == 1 and ("at step %s"):format(last)
    or ("%d in steps %s to %s"):format(tag.count, first, last)
  local row = { tag.tag == "" and "(graph)" or on_one_line(tag.tag), on_one_line(tag.kind), steps }
  if tag.kind == "scalars" then
    row[4], row[5] = sparkline(points.values, CURVE_WIDTH), ("%.6g"):format(points.values[#points.values])
  end
  return row
end

---@param a cg.board.Tag
---@param b cg.board.Tag
---@return boolean
local function by_kind_from_scalars(a, b)
  if a.kind == b.kind then return a.tag < b.tag end
  return a.kind == "scalars" or b.kind ~= "scalars" and a.kind < b.kind
end

---@param run cg.board.Run
local function list(run)
  local tags, rows, widths = run:contents().tags, {}, {}
  tags = table.move(tags, 1, #tags, 1, {})
  table.sort(tags, by_kind_from_scalars)
  for k, tag in ipairs(tags) do
    local row = row_of(run, tag)
    rows[k] = row
    for column, cell in ipairs(row) do
      widths[column] = math.max(widths[column] or 0, layout.width(cell))
    end
  end
  print(layout.colored(on_one_line(run.name), "1") .. (rows[1] and "" or "  (no summaries)"))
  for _, row in ipairs(rows) do
    for column = 1, #row - 1 do
      row[column] = layout.padded(row[column], widths[column])
    end
    print("  " .. table.concat(row, "  "))
  end
end

---@param run cg.board.Run
local function print_csv(run)
  for _, tag in ipairs(run:contents().tags) do
    if tag.kind == "scalars" then
      for rows in csv.pieces(run.name, tag.tag, run:points(tag)) do
        errors.check_io("write to", "the output", io.stdout:write(rows))
      end
    end
  end
end
jit.off(print_csv) -- a compiled write that fails is tried again

---@param words string[]
return function(words)
  local plain, options = command_options.parse(USAGE, { csv = "switch", logdir = "value" }, words)
  local path = options.logdir or table.remove(plain, 1)
  if not path or plain[1] then command_options.refuse(USAGE) end
  path = arguments.expanded(path)
  logs.check_exists(path)
  local found, notices = folders.find(path)
  for _, notice in ipairs(notices) do
    logs.warn(notice.text)
  end
  if not found[1] then logs.warn(logs.advice_for_empty(path)) end
  if options.csv then io.stdout:write(csv.HEADER) end
  for _, folder in ipairs(found) do
    local run = Run(folder.name, folder.paths, options.csv)
    run:read();
    (options.csv and print_csv or list)(run)
    io.stdout:flush()
    for _, notice in ipairs(run:contents().notices) do
      logs.warn(notice)
    end
    run:close()
  end
end
