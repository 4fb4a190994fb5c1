-- What a submission's process runs. Its folder has lab/ with the spec, and work/ with the student's files.
local channel = require("cg.cli.labs.channel")
local checker = require("cg.cli.labs.checker")
local escape = require("cg.console.escape")
local native = require("cg.native")

local LONGEST_MESSAGE, MOST_FILE_BYTES = 2000, 2 ^ 28

---@param text? string
---@return any
local function brief(text) return text and escape.text(text:sub(1, LONGEST_MESSAGE)) end

---@param folder string
return function(folder)
  native.confine(MOST_FILE_BYTES)
  io.stdout:setvbuf("line") -- so that what it printed last is there if it is killed
  local send = channel.sender(folder)
  local problem = checker.run(folder .. "/lab", folder .. "/work", {
    started = function(name) send({ started = brief(name) }) end,
    ended = function(outcome)
      outcome.name, outcome.message, outcome.hint =
        brief(outcome.name), brief(outcome.message), brief(outcome.hint)
      send({ outcome = outcome })
    end,
  })
  send({ finished = true, problem = brief(problem) })
end
