-- Runs a lab's spec on one student's file, in this process, and tells the outcome of each task as it comes.
local busted_runner = require("cg.cli.busted")
local catalog = require("cg.cli.labs.catalog")
local errors = require("cg.core.errors")
local file_bytes = require("cg.core.file_bytes")
local lab = require("cg.lab")
local native = require("cg.native")
local report = require("cg.cli.report")
local script = require("cg.cli.script")
local settings = require("cg.core.settings")

local M = {}

---@class cg.lab.Outcome
---@field name string
---@field status "passed"|"wrong"|"crashed"|"timed out"|"not run"
---@field points number
---@field max_points number
---@field message? string
---@field hint? string

---@class cg.lab.Listener
---@field started fun(name: string)
---@field ended fun(outcome: cg.lab.Outcome)

---@return function
local function compile_work()
  if not native.stat(catalog.WORK) then error("there is no " .. catalog.WORK, 0) end
  if not file_bytes.read(catalog.WORK):find("%S") then error("the file is empty", 0) end
  return script.load(catalog.WORK, script.compile)
end

---@param busted table
---@param element table
---@return string
local function full_name(busted, element)
  local name, parent = element.name, busted.parent(element)
  while parent and parent.descriptor ~= "file" and parent.name do
    name, parent = parent.name .. " " .. name, busted.parent(parent)
  end
  return name
end

---@param status string busted's.
---@param message? string busted's.
---@param raised any
---@return string status
---@return string? message
local function judge(status, message, raised)
  if status == "success" then return "passed" end
  if status == "pending" then return "not run", message end
  if status == "failure" then return "wrong", ((message or ""):gsub("^[^\n]-:%d+: ", "")) end
  if errors.is_error(raised) and raised.is_todo then
    return "wrong", ("%s: %s"):format(raised.where or catalog.WORK, raised.message)
  end
  return "crashed", raised ~= nil and report.describe(raised) or message
end

---@param busted table
---@param listener cg.lab.Listener
---@param problems string[] Gets the errors outside any task.
local function subscribe(busted, listener, problems)
  local last_message
  local function on(channel, action)
    busted.subscribe(channel, function(...)
      action(...)
      return nil, true
    end)
  end
  for _, channel in ipairs({ "failure", "error", "pending" }) do
    on({ channel }, function(element, _, message)
      if element.descriptor == "it" then
        last_message = message
      elseif element.descriptor ~= "pending" then
        table.insert(problems, tostring(message))
      end
    end)
  end
  on({ "test", "start" }, function(element)
    if element.descriptor == "it" then listener.started(full_name(busted, element)) end
  end)
  on({ "test", "end" }, function(element, _, busted_status)
    if element.descriptor ~= "it" then return end -- a `pending` block is no task yet
    local task = lab._tasks[element.run] or { points = 1 }
    local status, message = judge(busted_status, last_message, task.raised)
    last_message = nil
    listener.ended({
      name = full_name(busted, element),
      status = status,
      points = status == "passed" and task.points or 0,
      max_points = task.points,
      message = message,
      hint = status ~= "passed" and task.hint or nil,
    })
  end)
end

---Once only, since busted runs once in a process. It leaves the process in `folder`.
---@param spec_folder string
---@param folder string Has the student's lab.lua, and the lab's other files.
---@param listener cg.lab.Listener
---@return string? problem What went wrong outside the tasks.
function M.run(spec_folder, folder, listener)
  local problems = {}
  spec_folder, folder = native.real_path(spec_folder), native.real_path(folder)
  settings.anchor_data_folder()
  lab._compile = compile_work
  package.loaded["busted.outputHandlers.silent"] = function()
    return { subscribe = function() end }
  end
  native.change_directory("/") -- busted must find no settings or modules of a student's
  busted_runner.run(
    { "--output=silent", "--lpath=", "--cpath=", spec_folder .. "/" .. catalog.SPEC },
    function(busted)
      subscribe(busted, listener, problems)
      local function enter()
        native.change_directory(folder)
        return nil, true
      end
      busted.subscribe({ "suite", "start" }, enter)
      busted.subscribe({ "test", "end" }, enter) -- the student's code may have left it
    end
  )
  return problems[1]
end

return M
