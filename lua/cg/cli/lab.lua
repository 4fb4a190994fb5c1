-- cglua lab
local arguments = require("cg.cli.arguments")
local catalog = require("cg.cli.labs.catalog")
local command_options = require("cg.cli.command_options")
local errors = require("cg.core.errors")
local escape = require("cg.console.escape")
local gfile = require("cg.system.gfile")
local layout = require("cg.console.layout")
local make_starter = require("cg.cli.labs.starter")
local native = require("cg.native")
local text = require("cg.core.text")

local USAGE = [[
Usage: cglua lab list [FOLDER] | start LAB [DIR] | check [DIR] | check LAB --solution | check LAB --starter

  list [FOLDER]    List the built-in labs, or those in a folder.
  start LAB [DIR]  Write the handout, lab.lua to work on, and its spec, to DIR or a folder with the lab's name.
                   No file is ever overwritten.
  check [DIR]      Check the lab.lua in DIR or in this folder, with points and hints.
  check LAB --solution, check LAB --starter
                   For instructors: check these in a scratch folder. `cglua --seed N lab check` tries another seed.

LAB is the name or number of a built-in lab, or the path of a folder with solution.lua and lab_spec.lua.
]]

---@param folder? string
local function list(folder)
  local labs, width = folder and catalog.under(folder) or catalog.built_in(), 0
  if not labs[1] then
    errors.exit(1, ("there is no lab in '%s'; a lab is a folder with %s"):format(folder, catalog.SPEC))
  end
  for _, lab in ipairs(labs) do
    width = math.max(width, layout.width(lab.name))
  end
  for _, lab in ipairs(labs) do
    local title = (lab.files[catalog.HANDOUT] or ""):match("#%s+([^\r\n]*)") or ""
    print((escape.text(layout.padded(lab.name, width + 2) .. title):gsub(" +$", "")))
  end
end

---@param lab cg.lab.Lab
---@return string
local function solution_of(lab)
  return lab.files[catalog.SOLUTION] or arguments.refuse("'%s' has no %s", lab.folder, catalog.SOLUTION) --[[@as string]]
end

---@param lab cg.lab.Lab
---@return string
local function starter_of(lab)
  return make_starter(solution_of(lab), (lab.folder or lab.name) .. "/" .. catalog.SOLUTION)
end

---@param word string
---@param folder? string
local function start(word, folder)
  local lab = catalog.find(word)
  local files = catalog.for_student(lab, starter_of(lab))
  folder = folder or lab.name
  for _, name in ipairs(text.sorted_keys(files)) do
    if native.stat(folder .. "/" .. name, true) then
      errors.exit(
        1,
        ("'%s/%s' exists, so nothing was written. Name another folder: cglua lab start %s DIR"):format(
          folder,
          name,
          word
        )
      )
    end
  end
  catalog.write(folder, files)
  print(
    ("Read %s/%s, and fill in %s there. Then, in that folder:"):format(folder, catalog.HANDOUT, catalog.WORK)
  )
  print(("  cglua %s      runs it\n  cglua lab check    gives points and hints"):format(catalog.WORK))
end

---@param status? string
local function show_status(status)
  if native.is_terminal(2) then native.show_status(status) end
end

local STYLES = { passed = "32", wrong = "33", crashed = "31" }

---@param outcome cg.lab.Outcome
---@param repeats boolean Its message is that of the task before it.
local function show(outcome, repeats)
  local INDENT = "          "
  local status = layout.colored(layout.padded(outcome.status, 8), STYLES[outcome.status] or "2")
  print(("%s  %s (%g/%g)"):format(status, escape.text(outcome.name), outcome.points, outcome.max_points))
  local message = repeats and "As above." or outcome.message
  if message then
    print(INDENT .. escape.text(layout.without_color(message)):gsub("\n+$", ""):gsub("\n", "\n" .. INDENT))
  end
  if outcome.hint then
    print(layout.wrapped("Hint: " .. escape.text(outcome.hint), math.min(layout.size(), 120) - 1, INDENT))
  end
  io.stdout:flush()
end

---@param folder string
local function check_folder(folder)
  local points, max_points, failed, last_message = 0, 0, 0, nil
  local problem = require("cg.cli.labs.checker").run(folder, folder, {
    started = function(name) show_status("checking  " .. escape.text(name)) end,
    ended = function(outcome)
      show_status(nil)
      show(outcome, outcome.status == "crashed" and outcome.message == last_message)
      points, max_points, last_message =
        points + outcome.points, max_points + outcome.max_points, outcome.message
      failed = failed + (outcome.status == "passed" and 0 or 1)
    end,
  })
  if problem then errors.exit(1, "the lab's spec failed: " .. problem) end
  if max_points == 0 then errors.exit(1, "the lab's spec has no task with points") end
  print(("%g of %g points"):format(points, max_points))
  if failed > 0 then errors.exit(1) end
end

---@param word? string
---@param options table<string, boolean>
local function check(word, options)
  if options.solution and options.starter then
    arguments.refuse("give only one of --solution and --starter")
  end
  local folder = word or "."
  if not options.solution and not options.starter then
    if catalog.is_lab(folder) and native.stat(folder .. "/" .. catalog.WORK) then
      return check_folder(folder)
    end
    local advice = native.stat(folder .. "/" .. catalog.SOLUTION) and "add --solution or --starter"
      or "go to the folder that `cglua lab start` made"
    local missing = catalog.is_lab(folder) and catalog.WORK or catalog.SPEC
    return arguments.refuse(
      "there is no %s in %s; %s",
      missing,
      word and "'" .. word .. "'" or "this folder",
      advice
    )
  end
  local lab = catalog.find(folder)
  local files = catalog.for_student(lab, options.solution and solution_of(lab) or starter_of(lab))
  local scratch = native.make_temporary_directory()
  errors.finally(function() gfile.DeleteRecursively(scratch) end, function()
    catalog.write(scratch, files)
    check_folder(scratch)
  end)
end

---@param words string[]
return function(words)
  local plain, options = command_options.parse(USAGE, { solution = "switch", starter = "switch" }, words)
  local action = plain[1]
  if action == "check" and #plain <= 2 then return check(plain[2], options) end
  if action == "list" and #plain <= 2 and not next(options) then return list(plain[2]) end
  if action == "start" and plain[2] and #plain <= 3 and not next(options) then
    return start(plain[2], plain[3])
  end
  command_options.refuse(USAGE)
end
