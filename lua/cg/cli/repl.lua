-- The read-eval-print loop.
local errors = require("cg.core.errors")
local host = require("cg.host")
local input = require("cg.console.input")
local native = require("cg.native")
local report = require("cg.cli.report")

local M = {}

---Reads lines until they make an expression or whole statements.
---@return function|false|nil chunk False after a syntax error or Ctrl-C; nil at the end of the input.
local function read_chunk()
  local source = input.read("> ")
  while source do
    local chunk, problem = load("return " .. source:gsub("^=", ""), "=stdin", "t")
    if not chunk then
      chunk, problem = load(source, "=stdin", "t")
    end
    if chunk then return chunk end
    local more = tostring(problem):find("'<eof>'$") and input.read(">> ")
    if more == nil or not tostring(problem):find("<eof>") then report.print(problem) end
    if not more then return false end
    source = source .. "\n" .. more
  end
  return source --[[@as false?]]
end

---@param ... any
local function print_results(...)
  if select("#", ...) > 0 then print(...) end
end

function M.run()
  jit.off() -- a compiled loop could not be interrupted
  jit.flush()
  host.set_interactive()
  if native.is_terminal(0) then print(("cglua %s. `cg` is loaded; Ctrl-D leaves."):format(native.version)) end
  for chunk in read_chunk do
    local succeeded, err = true, nil
    if chunk then
      succeeded, err = xpcall(function() print_results(chunk()) end, errors.note_frames)
    end
    if host.take_interrupt() then
      io.stderr:write("interrupted\n")
    elseif not succeeded then
      report.print(err)
    end
  end
end

return M
