-- cglua grade
local Job = require("cg.cli.labs.job")
local arguments = require("cg.cli.arguments")
local catalog = require("cg.cli.labs.catalog")
local command_options = require("cg.cli.command_options")
local errors = require("cg.core.errors")
local escape = require("cg.console.escape")
local layout = require("cg.console.layout")
local marks = require("cg.cli.labs.marks")
local native = require("cg.native")
local settings = require("cg.core.settings")
local submissions = require("cg.cli.labs.submissions")

local USAGE = [[
Usage: cglua [--seed N] grade [OPTION...] LAB SUBMISSIONS_DIR

Checks each submission in its own process and scratch folder, and writes the points for each task.
LAB is as for `cglua lab`. A submission is NAME.lua, or a folder NAME with lab.lua.

  --csv FILE       Default: grades.csv
  --json FILE      Default: grades.json. It also has each task's message, and the end of what was printed.
  --jobs N         How many run at once. Default: the number of cores.
  --timeout S      Seconds for each. Default: five times what the lab's solution takes, and at least 30.
  --memory MB      Default: 2048
  --max-output KB  What each may print. Default: 1024

This is no security sandbox: a submission can do all that you can. docs/teaching.md shows how to run it inside one.
]]

local OPTIONS = {
  csv = "value",
  json = "value",
  jobs = "value",
  timeout = "value",
  memory = "value",
  ["max-output"] = "value",
}

local POLL_MILLISECONDS, LEAST_SECONDS, SECONDS_WITHOUT_SOLUTION = 20, 30, 600

---@param options table<string, string>
---@param name string
---@return number?
local function positive(options, name)
  local number = options[name] and (tonumber(options[name]:match("^%d+%.?%d*$")) or 0)
  if number and (number <= 0 or name == "jobs" and number % 1 ~= 0) then
    arguments.refuse(
      "--%s needs a %snumber above 0, not '%s'",
      name,
      name == "jobs" and "whole " or "",
      options[name]
    )
  end
  return number
end

---The absolute path of a file to write. Its folder is tried now, and not after an hour of grading.
---@param path string
---@return string
local function destination(path)
  local folder, name = path:match("^(.*/)") or ".", path:match("[^/]*$")
  if native.stat(folder) ~= "directory" or name == "" or native.stat(path) == "directory" then
    arguments.refuse(
      "cannot write '%s': %s",
      path,
      native.stat(folder) and "it is a folder" or "there is no such folder"
    )
  end
  local whole = native.real_path(folder):gsub("/$", "") .. "/" .. name
  local trial = ("%s.%d.tmp"):format(whole, select(2, native.identity()))
  if native.create_file(trial) then os.remove(trial) end
  return whole
end

---Runs jobs, some at a time.
---@param count integer
---@param at_once integer
---@param start fun(k: integer): cg.lab.Job? Nil if that one needs no job.
---@param ended fun(k: integer, ending: cg.lab.Ending)
local function run_all(count, at_once, start, ended)
  local running, active, started = {}, 0, 0
  local function abandon_all()
    for _, job in pairs(running) do
      job:abandon()
    end
  end
  errors.finally(abandon_all, function()
    while started < count or active > 0 do
      while active < at_once and started < count do
        started = started + 1
        running[started] = start(started)
        active = active + (running[started] and 1 or 0)
      end
      native.sleep(POLL_MILLISECONDS)
      for k, job in pairs(running) do
        local ending = job:poll()
        if ending then
          running[k], active = nil, active - 1
          ended(k, ending)
        end
      end
    end
  end)
end

---Runs the lab on its own solution, which lists the tasks, proves that they can be passed here, and sets the time.
---@param lab cg.lab.Lab
---@param limits cg.lab.Limits
---@return cg.lab.Ending
local function try_lab(lab, limits)
  local solution, trial = lab.files[catalog.SOLUTION], nil
  io.stderr:write(("Trying %s on %s\n"):format(lab.name, solution and "its solution" or "an empty file"))
  run_all(
    1,
    1,
    function() return Job(lab, { [catalog.WORK] = solution or "" }, limits) end,
    function(_, ending) trial = ending end
  )
  ---@cast trial cg.lab.Ending
  local own = marks.of(lab.name, trial.outcomes, trial)
  if trial.stop or solution and own.status ~= "passed" then
    local output = #trial.outcomes == 0 and trial.output ~= "" and "\n" .. trial.output:gsub("\n$", "") or ""
    errors.exit(1, ("nothing was graded, since the lab itself fails here: %s%s"):format(own.reason, output))
  end
  if own.max_points == 0 then errors.exit(1, "the lab's spec has no task with points") end
  return trial
end

local STYLES = { passed = "32", wrong = "33", crashed = "31", ["timed out"] = "35" }

---@param found cg.lab.Marks
---@param done integer
---@param count integer
local function show(found, done, count)
  local progress = layout.padded(("[%d/%d]"):format(done, count), 2 * #tostring(count) + 3)
  local status = layout.colored(layout.padded(found.status, 9), STYLES[found.status])
  local points = layout.padded(("%g/%g"):format(found.points, found.max_points), 6)
  local line = ("%s %s %s %s%s"):format(
    progress,
    status,
    points,
    found.name,
    found.reason ~= "" and "  (" .. found.reason .. ")" or ""
  )
  print((line:gsub("[\n\t]", " ")))
  io.stdout:flush()
end

---@param lab cg.lab.Lab
---@param list cg.lab.Submission[]
---@param tasks cg.lab.Outcome[]
---@param limits cg.lab.Limits
---@param at_once integer
---@return cg.lab.Marks[]
local function grade_all(lab, list, tasks, limits, at_once)
  local class, done = {}, 0
  local function ended(k, ending)
    class[k], done = marks.of(list[k].name, tasks, ending), done + 1
    show(class[k], done, #list)
  end
  run_all(#list, at_once, function(k)
    local started, job = pcall(function() return Job(lab, submissions.read(list[k], lab), limits) end) ---@cast job any
    if started then return job end
    local reason = escape.text(errors.message_of(job))
    ended(k, { outcomes = {}, seconds = 0, output = "", stop = { status = "crashed", reason = reason } })
  end, ended)
  return class
end

---@param class cg.lab.Marks[]
---@return string
local function summary(class)
  local counts, parts = {}, {}
  for _, found in ipairs(class) do
    counts[found.status] = (counts[found.status] or 0) + 1
  end
  for k, status in ipairs({ "passed", "wrong", "crashed", "timed out" }) do
    parts[k] = ("%d %s"):format(counts[status] or 0, status)
  end
  return table.concat(parts, ", ")
end

---@param words string[]
return function(words)
  local plain, options = command_options.parse(USAGE, OPTIONS, words)
  if #plain ~= 2 then command_options.refuse(USAGE) end
  local lab, folder = catalog.find(plain[1]), plain[2]
  if native.stat(folder) ~= "directory" then arguments.refuse("there is no folder '%s'", folder) end
  local csv_name, json_name = options.csv or "grades.csv", options.json or "grades.json"
  local csv_path, json_path = destination(csv_name), destination(json_name)
  if csv_path == json_path then arguments.refuse("--csv and --json name the same file") end
  local list = submissions.list(
    native.real_path(folder),
    function(path) return path == csv_path or path == json_path end
  )
  if not list[1] then
    errors.exit(
      1,
      ("'%s' has no submissions; each is NAME.lua, or a folder NAME with lab.lua"):format(folder)
    )
  end

  local cores, timeout = native.threads(), positive(options, "timeout")
  local at_once = math.min(positive(options, "jobs") or cores, #list)
  local limits = {
    seconds = math.max(timeout or 0, SECONDS_WITHOUT_SOLUTION),
    megabytes = positive(options, "memory") or 2048,
    output_kilobytes = positive(options, "max-output") or 1024,
    threads = math.max(1, math.floor(cores / at_once)),
  }
  local trial = try_lab(lab, limits)
  limits.seconds = timeout
    or lab.files[catalog.SOLUTION] and math.max(LEAST_SECONDS, math.ceil(5 * trial.seconds))
    or limits.seconds
  if trial.seconds > limits.seconds then
    errors.exit(
      1,
      ("nothing was graded, since the lab's own solution takes %.1f s, and --timeout is %g"):format(
        trial.seconds,
        timeout
      )
    )
  end
  io.stderr:write(
    ("Grading %d, %d at a time, each within %g s and %g MB\n"):format(
      #list,
      at_once,
      limits.seconds,
      limits.megabytes
    )
  )

  local class = grade_all(lab, list, trial.outcomes, limits, at_once --[[@as integer]])
  native.replace_file(csv_path, marks.csv(trial.outcomes, class))
  native.replace_file(
    json_path,
    marks.json({ lab = lab.name, seed = settings.seed or 1, limits = limits }, class)
  )
  print(("%s. Wrote %s and %s"):format(summary(class), csv_name, json_name))
end
