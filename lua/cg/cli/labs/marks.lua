-- A submission's marks, and the files that hold those of a class.
local escape = require("cg.console.escape")
local json = require("cg.core.json")

local M = {}

---@class cg.lab.Marks
---@field name string
---@field status "passed"|"wrong"|"crashed"|"timed out"
---@field points number
---@field max_points number
---@field reason string Why it did not pass; empty if it did.
---@field tests cg.lab.Outcome[] One for each of the lab's tasks.
---@field seconds number
---@field output string

---@param total number
---@param points number
---@return number sum In which 0.1 and 0.2 are 0.3.
local function plus(total, points) return assert(tonumber(("%.12g"):format(total + points))) end

---@param name string
---@param tasks cg.lab.Outcome[] The lab's, from a run that no student's code took part in.
---@param ending cg.lab.Ending
---@return cg.lab.Marks
function M.of(name, tasks, ending)
  local stop, first_of = ending.stop, {}
  local marks = { name = name, points = 0, max_points = 0, tests = {}, output = ending.output }
  marks.seconds = math.floor(ending.seconds * 10 + 0.5) / 10
  for k, task in ipairs(tasks) do
    local outcome = ending.outcomes[k]
    if not outcome or outcome.name ~= task.name then
      local was_running = stop and stop.task == task.name and k == #ending.outcomes + 1
      outcome = stop and was_running and { status = stop.status, message = stop.reason }
        or { status = "not run" }
    end
    outcome.name, outcome.max_points = task.name, task.max_points
    outcome.points = outcome.status == "passed" and task.max_points or 0
    marks.tests[k], first_of[outcome.status] = outcome, first_of[outcome.status] or outcome
    marks.points, marks.max_points =
      plus(marks.points, outcome.points), plus(marks.max_points, task.max_points)
  end
  local failure = first_of.crashed or first_of.wrong or first_of["not run"]
  if stop then
    marks.status, marks.reason =
      stop.status, stop.reason .. (stop.task and (", in '%s'"):format(stop.task) or "")
  elseif failure then
    marks.status = first_of.crashed and "crashed" or "wrong"
    marks.reason = ("%s: %s"):format(failure.name, (failure.message or failure.status):match("[^\n]*"))
  else
    marks.status, marks.reason = "passed", ""
  end
  return marks
end

---It starts with a byte order mark, without which Excel garbles accents.
---@param tasks cg.lab.Outcome[]
---@param class cg.lab.Marks[]
---@return string
function M.csv(tasks, class)
  local header = { "name", "status", "points", "max_points" }
  for _, task in ipairs(tasks) do
    table.insert(header, escape.cell(task.name))
  end
  local lines = { "\239\187\191" .. table.concat(header, ",") .. ",seconds,reason" }
  for _, marks in ipairs(class) do
    local row = { escape.cell(marks.name), marks.status, marks.points, marks.max_points }
    for _, test in ipairs(marks.tests) do
      table.insert(row, test.points)
    end
    table.insert(lines, ("%s,%s,%s"):format(table.concat(row, ","), marks.seconds, escape.cell(marks.reason)))
  end
  return table.concat(lines, "\r\n") .. "\r\n"
end

---@param about table The lab's name, and how it was graded.
---@param class cg.lab.Marks[]
---@return string
function M.json(about, class)
  local lines = {}
  for k, marks in ipairs(class) do
    lines[k] = json.encode(marks)
  end
  about.submissions = json.verbatim("[\n" .. table.concat(lines, ",\n") .. "\n]")
  return json.encode(about) .. "\n"
end

return M
