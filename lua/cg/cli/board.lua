-- cglua board
local Logdir = require("cg.board.logdir")
local arguments = require("cg.cli.arguments")
local command_options = require("cg.cli.command_options")
local errors = require("cg.core.errors")
local logs = require("cg.cli.logs")
local native = require("cg.native")
local text = require("cg.core.text")

local USAGE = [[
Usage: cglua board --logdir DIR [--port N] [--host HOST] [--export FILE.html]

Shows the runs under DIR in the browser, and follows them while they are written.

  --logdir DIR        Each folder under it that holds event files is a run.
  --port N            Default: 6006. With 0, any that is free.
  --host HOST         The address to listen on. Default: 127.0.0.1, for this machine only; 0.0.0.0 is for everyone.
  --export FILE.html  Serve nothing, and write one page that holds the runs and needs no server.
]]

local OPTIONS = { logdir = "value", port = "value", host = "value", export = "value" }

---@param logdir cg.board.Logdir
---@param path string
local function export(logdir, path)
  if not path:lower():find("%.html?$") then
    arguments.refuse("--export needs a name that ends in .html, not '%s'", path)
  end
  logs.check_exists(logdir.path)
  logdir:search()
  logdir:read()
  for _, notice in ipairs(logdir:notices()) do
    logs.warn(notice.text)
  end
  if not logdir.runs[1] then errors.exit(1, logs.advice_for_empty(logdir.path)) end
  local page = require("cg.board.export").page(logdir)
  native.replace_file(path, page)
  print(("Wrote %s: %s, %.1f MB"):format(path, text.counted(#logdir.runs, "run"), #page / 1e6))
end

---@param words string[]
return function(words)
  local plain, options = command_options.parse(USAGE, OPTIONS, words)
  local path = options.logdir or table.remove(plain, 1)
  if not path or path == "" or plain[1] then command_options.refuse(USAGE) end
  local logdir = Logdir(arguments.expanded(path))
  if options.export then
    if options.port or options.host then arguments.refuse("--port and --host do not go with --export") end
    return export(logdir, arguments.expanded(options.export))
  end
  local port = tonumber((options.port or "6006"):match("^%d+$"))
  if not port or port > 65535 then
    arguments.refuse("--port needs a whole number from 0 to 65535, not '%s'", options.port)
  end
  if options.host == "" then arguments.refuse("--host needs a name or an address") end
  if not native.stat(logdir.path) then
    logs.warn(("there is no folder '%s' yet; waiting for it"):format(logdir.path))
  end
  local host = (options.host or "127.0.0.1"):gsub("^%[(.*)%]$", "%1")
  require("cg.board.server").serve(logdir, host, port --[[@as integer]])
end
