-- Progress on standard error: a line that redraws itself on a terminal, and otherwise a plain line now and then.
local class = require("cg.core.class")
local hook_lib = require("cg.monitoring.hook")
local log = require("cg.core.log")
local native = require("cg.native")
local world = require("cg.core.world")

local M = {}

local BAR_WIDTH, SECONDS_PER_REDRAW, SECONDS_PER_PLAIN_LINE = 20, 0.1, 30

---@return boolean
local function can_redraw() return world.is_chief() and native.is_terminal(2) and os.getenv("TERM") ~= "dumb" end

---Whether standard output goes to a program such as `tee`, whose lines may reach the terminal at any moment.
---@return boolean
local function output_is_piped() return not native.is_terminal(1) and not io.stdout:seek() end

---Writes a line that stays.
---@param format string
---@param ... any
function M.say(format, ...)
  if not world.is_chief() then return end
  local has_echo = can_redraw() and native.interrupt_waits() -- the terminal has written "^C"
  io.stderr:write(has_echo and "\r\27[K" or "", format:format(...), "\n")
end

---Such as "0:07" or "1:02:03".
---@param seconds number
---@return string
local function clock(seconds)
  seconds = math.floor(seconds + 0.5)
  local hours, minutes = math.floor(seconds / 3600), math.floor(seconds / 60) % 60
  if hours == 0 then return ("%d:%02d"):format(minutes, seconds % 60) end
  return ("%d:%02d:%02d"):format(hours, minutes, seconds % 60)
end

---@class cg.Progress
---@field label string
---@field first integer The count at the start.
---@field count integer
---@field total? integer
---@field rate? number Per second.
---@field seconds number Since the start.
---@field loss? number

---@param state cg.Progress
---@param with_bar boolean
---@return string
function M.line(state, with_bar)
  local total = state.total and state.total >= math.max(state.count, 1) and state.total or nil
  local line = ("%s %d%s"):format(state.label, state.count, total and ("/%d"):format(total) or "")
  if total and with_bar then
    local filled = math.floor(state.count / total * BAR_WIDTH)
    line = ("%s [%s%s]"):format(line, log.colored(("#"):rep(filled), "32"), ("."):rep(BAR_WIDTH - filled))
  end
  local parts, rate = {}, state.rate
  local is_estimated = total and rate and rate > 0 and state.count < total
  parts[1] = is_estimated and clock((total - state.count) / rate) .. " left" or "in " .. clock(state.seconds)
  parts[#parts + 1] = rate and (rate < 100 and "%.3g/s" or "%.0f/s"):format(rate) or nil
  parts[#parts + 1] = state.loss and ("loss %.4g"):format(state.loss) or nil
  return line .. " " .. table.concat(parts, ", ")
end

---Shows the steps of training, or else the runs of a session.
---@class cg.ProgressHook: cg.SessionRunHook
---@field state cg.Progress
---@field _counts_steps boolean
---@field _expected? fun(first: integer): integer?
---@field _redraws boolean
---@field _started number
---@field _next_time number
---@field _measured_since number
---@field _mark? { time: number, count: integer } When the rate was last updated.
---@overload fun(label: string, counts_steps: boolean, expected?: fun(first: integer): integer?): cg.ProgressHook
local ProgressHook = class.new("ProgressHook", hook_lib.SessionRunHook)
M.ProgressHook = ProgressHook

---@param label string
---@param counts_steps boolean
---@param expected? fun(first: integer): integer? Gives the count at which the input is likely to end.
function ProgressHook:init(label, counts_steps, expected)
  self.state = { label = label, first = 0, count = 0, seconds = 0 }
  self._counts_steps, self._expected, self._is_for_training = counts_steps, expected, counts_steps
end

---@param monitor cg.MonitoredSession
function ProgressHook:_start(monitor)
  local state = self.state
  self._counts_steps = self._counts_steps and monitor._global_step ~= nil and monitor:_counts_steps()
  state.first = self._counts_steps and monitor._step or 0
  local expected = self._expected and self._expected(state.first)
  local last = self._counts_steps and monitor._last_step or nil
  state.count, state.total = state.first, last and expected and math.min(last, expected) or last or expected
  self._redraws, self._started = can_redraw() and not output_is_piped(), native.monotonic_seconds()
  self._next_time = self._started
end

---The rate is a moving average over some seconds. It leaves out the first step, which also plans the run.
---@param now number
function ProgressHook:_update(now)
  local MEMORY_SECONDS = 10
  local state, mark = self.state, self._mark
  state.seconds = now - self._started
  if not mark then self._measured_since = now end
  if mark and state.count > mark.count then
    local rate, seconds = (state.count - mark.count) / (now - mark.time), now - mark.time
    local share = math.min(seconds / math.min(now - self._measured_since, MEMORY_SECONDS), 1)
    state.rate = share * rate + (1 - share) * (state.rate or rate)
  end
  if not mark or state.count > mark.count then self._mark = { time = now, count = state.count } end
end

---@param run_context cg.SessionRunContext
function ProgressHook:after_run(run_context)
  local state, now = self.state, native.monotonic_seconds()
  state.count = self._counts_steps and run_context._monitor._step or state.count + 1
  if now < self._next_time or state.count == state.first then return end
  local is_first = not self._mark
  self:_update(now)
  self._next_time = now + (self._redraws and SECONDS_PER_REDRAW or SECONDS_PER_PLAIN_LINE)
  if self._redraws then
    native.show_status(M.line(state, true))
  elseif not is_first then
    M.say("%s", M.line(state, false))
  end
end

function ProgressHook:end_()
  local state = self.state
  if not self._redraws or not self._counts_steps or state.count == state.first then return end
  self:_update(native.monotonic_seconds())
  state.total = state.total and state.count
  M.say("%s", M.line(state, true))
end

function ProgressHook:_release()
  if self._redraws then native.show_status(nil) end
end

return M
