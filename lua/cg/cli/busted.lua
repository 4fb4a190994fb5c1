-- Runs real busted in this process.
local errors = require("cg.core.errors")

local M = {}

---@type fun(busted: table)?
local preparation

---A test that reached os.exit(0) would end the run as a success.
---@param busted table
local function forbid_exit(busted)
  local exit = os.exit
  busted.subscribe({ "suite", "start" }, function()
    rawset(os, "exit", function() error("os.exit was called in a test", 2) end)
    return nil, true
  end)
  busted.subscribe({ "suite", "end" }, function()
    rawset(os, "exit", exit)
    return nil, true
  end)
end

---busted calls this through its option -e, once it can take subscriptions.
function M._prepare()
  local busted = require("busted")
  require("cg.testing.fresh").before_each_in_all_files()
  forbid_exit(busted)
  _G.arg = { [0] = "cglua test" } -- else cg.flags would take busted's options for those of the code under test
  if preparation then preparation(busted) end
end

---@param words string[] busted's arguments.
---@param prepare? fun(busted: table) Called before any file is loaded.
---@return boolean passed
function M.run(words, prepare)
  local found, runner = pcall(require, "busted.runner")
  if not found then
    errors.exit(
      1,
      "this needs busted for Lua 5.1, such as Debian's lua-busted: " .. tostring(runner):match("[^\n]*")
    )
  end
  preparation = prepare
  _G.arg = { [0] = "cglua test", "-e", ("require(%q)._prepare()"):format("cg.cli.busted"), unpack(words) }
  -- busted takes its name from the file that calls it. Without one, it would exit the process.
  local caller = assert(loadstring("(...)({ standalone = false })", "@cglua test"))
  local succeeded, err = xpcall(caller, errors.note_frames, runner)
  if not succeeded and err ~= nil then errors.pass_on(err) end -- nil says that a test has failed
  return succeeded
end

return M
