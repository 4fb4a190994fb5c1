-- Serves the board until Ctrl-C. It looks at the disk only while a page asks, so an idle one costs nothing.
local errors = require("cg.core.errors")
local hosts = require("cg.board.hosts")
local native = require("cg.native")
local routes = require("cg.board.routes")

local M = {}

local SLICE_SECONDS, IDLE_MILLISECONDS = 0.05, 500

---@param host string
---@param port integer
---@return string
local function address(host, port)
  local name = host == "127.0.0.1" and "localhost"
    or (host == "0.0.0.0" or host == "::") and native.identity()
    or host
  return ("http://%s:%d/"):format(name:find(":") and "[" .. name .. "]" or name, port)
end

---Passes on what `native.listen` gave, or ends the program with its failure.
---@param server? userdata
---@param ... any
---@return any ...
local function listening(server, ...)
  if server then return server, ... end
  local code, message = ...
  local advice = ". Is another board running? Choose another port with --port; 0 takes any that is free"
  errors.exit(1, message .. (code == "AlreadyExistsError" and advice or ""))
end

---@param logdir cg.board.Logdir
---@param host string
---@param port integer 0 for any that is free.
function M.serve(logdir, host, port)
  local server, port_in_use, is_loopback = listening(native.listen(host, port))
  local handle = routes.handler(logdir, hosts.checker(host, is_loopback))
  local function answer(request)
    local succeeded, status, headers, body = pcall(handle, request)
    if succeeded then return status, headers, body end
    return routes.refuse(500, "%s", errors.message_of(status))
  end

  print(("cglua board at %s (Ctrl-C to quit)"):format(address(host, port_in_use)))
  if not is_loopback then print("Whoever can reach this machine can read these logs.") end
  io.stdout:flush()
  logdir:search()
  while true do
    if logdir.is_loading then logdir:read(SLICE_SECONDS) end
    native.serve(server, logdir.is_loading and 0 or IDLE_MILLISECONDS, answer, routes.ARGUMENTS)
  end
end

return M
