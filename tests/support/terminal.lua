-- Drives a command through a real pseudo-terminal.
--
--   local term = terminal.start("$cglua")   -- a bash command, as for support.shell
--   term:expect("> $")                      -- waits for a Lua pattern in the output since the last match
--   term:send("1 + 1\r")                    -- keys; see terminal.keys
--   term:expect("\n2\n")
--   local answer = term:enter("x", "> $")   -- sends a line, and gives the text between its echo and the next prompt
--   assert.are.equal(0, term:finish(terminal.keys.CTRL_D))
--
-- Text has no escape sequences or carriage returns; `term.raw` has them. Wait after a Tab: with more than two bytes
-- behind it, it is taken for part of a paste.
local ffi = require("ffi")
local native = require("cg.native")
local support = require("support")

if not pcall(ffi.typeof, "struct terminal_size") then -- declarations outlast a reload of this module
  ffi.cdef([[
    struct terminal_size { unsigned short rows, columns, width, height; };
    struct terminal_poll { int descriptor; short events, happened; };
    int terminal_fork(int *, char *, void *, const struct terminal_size *) __asm__("forkpty");
    int terminal_exec(const char *, const char *, ...) __asm__("execlp");
    void terminal_exit(int) __asm__("_exit");
    int terminal_wait_for(struct terminal_poll *, unsigned long, int) __asm__("poll");
    long terminal_read(int, void *, size_t) __asm__("read");
    long terminal_write(int, const void *, size_t) __asm__("write");
    int terminal_control(int, int, ...) __asm__("fcntl");
    int terminal_close(int) __asm__("close");
    int terminal_kill(int, int) __asm__("kill");
    int terminal_reap(int, int *, int) __asm__("waitpid");
  ]])
end
local C = ffi.C
local POLLIN, POLLOUT, F_SETFD, F_SETFL, FD_CLOEXEC, O_NONBLOCK, EAGAIN, EINTR = 1, 4, 2, 4, 1, 2048, 11, 4
local SIGKILL, PATIENCE_SECONDS = 9, 60

local M = {}

M.keys = {
  CTRL_C = "\3",
  CTRL_D = "\4",
  CTRL_R = "\18",
  CTRL_Z = "\26",
  BACKSPACE = "\127",
  UP = "\27[A",
  RIGHT = "\27[C",
  LEFT = "\27[D",
}

-- Text as a terminal sends it when it is pasted.
function M.pasted(text) return "\27[200~" .. text:gsub("\n", "\r") .. "\27[201~" end

local Terminal = {}
Terminal.__index = Terminal

-- `how` may have `columns`, `rows`, and `state`: the XDG state folder, which is otherwise a new one.
function M.start(command, how)
  how = how or {}
  local state = how.state or support.folder()
  local script = ("cd %s; cglua=%s; export TERM=xterm XDG_STATE_HOME=%s EDITRC=/dev/null; unset NO_COLOR\n%s"):format(
    support.quote(support.root),
    support.quote(support.cglua),
    support.quote(state),
    command
  )
  local descriptor, size =
    ffi.new("int[1]"), ffi.new("struct terminal_size", how.rows or 50, how.columns or 120)
  local pid = C.terminal_fork(descriptor, nil, nil, size)
  if pid == 0 then
    C.terminal_exec("bash", "bash", "-c", script, nil)
    C.terminal_exit(127)
  end
  assert(pid > 0, "cannot open a pseudo-terminal")
  C.terminal_control(descriptor[0], F_SETFD, ffi.new("int", FD_CLOEXEC))
  C.terminal_control(descriptor[0], F_SETFL, ffi.new("int", O_NONBLOCK))
  return setmetatable(
    { pid = pid, descriptor = descriptor[0], state = state, raw = "", unsent = "", matched = 0 },
    Terminal
  )
end

-- All output so far.
function Terminal:text()
  return (
    self.raw:gsub("\27%[[%d;?]*[%a@]", ""):gsub("\27%[?[%d;?]*$", ""):gsub("\27.", ""):gsub("[\r\a]", "")
  )
end

function Terminal:_reap()
  local status = ffi.new("int[1]")
  C.terminal_reap(self.pid, status, 0)
  C.terminal_close(self.descriptor)
  self.status = status[0] % 128 == 0 and status[0] / 256 or 128 + status[0] % 128
end

-- Ends the command, if it still runs.
function Terminal:close()
  if self.status then return end
  C.terminal_kill(-self.pid, SIGKILL)
  self:_reap()
end

-- Passes keys and output along until `is_done()`.
function Terminal:_pump(is_done, wanted)
  local deadline, buffer = native.monotonic_seconds() + PATIENCE_SECONDS, ffi.new("char[65536]")
  while not is_done() do
    local left = deadline - native.monotonic_seconds()
    if self.status or left <= 0 then
      local why = self.status and "the command ended with status " .. self.status or "the time ran out"
      self:close()
      error(("%s while waiting for %s, after:\n%s"):format(why, wanted, self:text()), 3)
    end
    local events = self.unsent == "" and POLLIN or POLLIN + POLLOUT
    C.terminal_wait_for(ffi.new("struct terminal_poll", self.descriptor, events), 1, left * 1000)
    local written = self.unsent == "" and 0
      or tonumber(C.terminal_write(self.descriptor, self.unsent, #self.unsent))
    self.unsent = self.unsent:sub(math.max(written, 0) + 1)
    local count = tonumber(C.terminal_read(self.descriptor, buffer, ffi.sizeof(buffer)))
    if count > 0 then
      self.raw = self.raw .. ffi.string(buffer, count)
    elseif count == 0 or (ffi.errno() ~= EAGAIN and ffi.errno() ~= EINTR) then
      self:_reap()
    end
  end
end

function Terminal:send(keys)
  self.unsent = keys
  self:_pump(function() return self.unsent == "" end, "it to take the keys")
  return self
end

-- Gives the text from the end of the last match to the end of this one, and then the pattern's captures.
function Terminal:expect(pattern)
  local found
  self:_pump(function()
    found = { self:text():find(pattern, self.matched + 1) }
    return found[1]
  end, ("%q"):format(pattern))
  local passed = self:text():sub(self.matched + 1, found[2])
  self.matched = found[2]
  return passed, unpack(found, 3)
end

-- Types a line at a prompt that is already there, and gives what is printed before the next one.
function Terminal:enter(line, prompt)
  prompt = prompt or "> $"
  self:send(line .. "\r"):expect("\n")
  return (self:expect(prompt):gsub("[^\n]*$", "", 1))
end

-- Sends the keys, if any, and gives the exit status.
function Terminal:finish(keys)
  self:send(keys or "")
  self:_pump(function() return self.status end, "its end")
  return self.status
end

return M
