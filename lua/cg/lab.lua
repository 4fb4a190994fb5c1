-- The module cg.lab: what a lab's spec and its student's file use. docs/teaching.md describes both.
local errors = require("cg.core.errors")
local text = require("cg.core.text")

local M = {}

---@class cg.lab.Task
---@field points number
---@field hint? string
---@field raised? any What it last failed with.

---By the function that busted runs.
---@type table<function, cg.lab.Task>
M._tasks = setmetatable({}, { __mode = "k" })

---If set, it compiles the student's file, instead of the lab.lua beside the spec.
---@type (fun(): function)?
M._compile = nil

local is_loading = false

---@param folder string
---@return function
local function compile_beside_spec(folder)
  local path = folder .. "lab.lua"
  local chunk, problem = loadfile(path, "t")
  if not chunk and problem and problem:find("^cannot open") then
    chunk = loadfile(folder .. "solution.lua", "t")
  end
  return chunk or error(problem, 0)
end

---Runs the student's file. `cg.app.run` does nothing meanwhile, like `lab.main`.
---@param folder string The spec's.
---@param globals table
---@return table
local function load_work(folder, globals)
  local chunk = M._compile and M._compile() or compile_beside_spec(folder)
  local app = require("cg").app
  local run = app.run
  is_loading, app.run = true, function() end
  local work = errors.finally(function()
    is_loading, app.run = false, run
  end, setfenv(chunk, globals))
  if type(work) ~= "table" then
    error(
      ("the file must end with `return M`, its table of functions, but it returns %s"):format(
        text.describe(work)
      ),
      0
    )
  end
  return work
end

---A test with points. `check` gets the table that the student's file returns, which is loaded again for each task.
---@param name string
---@param options { points: number, hint?: string } The hint is shown when it fails.
---@param check fun(work: table)
function M.task(name, options, check)
  local is_valid = type(name) == "string" and type(options) == "table" and type(check) == "function"
  if
    not is_valid
    or type(options.points) ~= "number"
    or not (options.points >= 0 and options.points < math.huge)
  then
    errors.raise("TypeError", 'write lab.task("name", { points = 1, hint = "..." }, function(work) ... end)')
  end
  for key, value in pairs(options) do
    if key ~= "points" and (key ~= "hint" or type(value) ~= "string") then
      errors.raise(
        "TypeError",
        "the options of a task are a number `points` and a string `hint`, not %s",
        tostring(key)
      )
    end
  end
  local busted = package.loaded.busted --[[@as any]]
  if not busted then
    errors.raise("RuntimeError", "this is a lab's spec; run `cglua lab check` in its folder")
  end
  local folder = debug.getinfo(2, "S").source:match("^@(.*/)") or ""
  local task = { points = options.points, hint = options.hint }
  local function run()
    local succeeded, err
    require("cg.testing.workspace").within(M._compile and "./" or folder, function(globals)
      succeeded, err = xpcall(function() check(load_work(folder, globals)) end, errors.note_frames)
    end)
    task.raised = err
    if not succeeded then errors.pass_on(err) end
  end
  M._tasks[run] = task
  return busted.it(name, run)
end

---Stands where the student's code is to go.
---@param what string
function M.todo(what)
  local err = errors.new("UnimplementedError", "still to do: " .. tostring(what)) --[[@as any]]
  err.is_todo = true
  error(err, 0)
end

---Calls `main` if the file is run as a script, and not when it is being checked.
---@param main function
function M.main(main)
  if not is_loading then main() end
end

return M
