-- The hooks that write curves for TensorBoard.
local SessionLog = require("cg.summary.session_log")
local Summary = require("cg.summary.message")
local api = require("cg.core.api")
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local hook_lib = require("cg.monitoring.hook")
local nest = require("cg.core.nest")
local progress = require("cg.monitoring.progress")
local schedule = require("cg.monitoring.schedule")
local writer_cache = require("cg.summary.writer_cache")

require("cg.monitoring.scaffold") -- so that annotations of the type cg.Scaffold are checked

local M = {}

---A hook with a FileWriter: its own, or the one that all hooks share for a folder.
---@class cg.WritingHook: cg.SessionRunHook
---@field _output_dir? string
---@field _writer? cg.FileWriter
---@field _give_back? fun()
---@field _timer cg.SecondOrStepTimer
local WritingHook = class.new("WritingHook", hook_lib.SessionRunHook)
M._WritingHook = WritingHook

function WritingHook:begin()
  hook_lib._global_step(getmetatable(self).__name)
  self._timer:reset()
  if self._output_dir and not self._writer then
    self._writer, self._give_back = writer_cache._borrow(self._output_dir)
  end
end

---@type table<cg.MonitoredSession, table<cg.FileWriter, boolean>>
local started = setmetatable({}, { __mode = "k" })

---Tells TensorBoard to forget the steps after this one, which a run that was killed may have left.
---@param monitor cg.MonitoredSession
function WritingHook:_announce(monitor)
  started[monitor] = started[monitor] or {}
  if not self._writer or started[monitor][self._writer] then return end
  started[monitor][self._writer] = true
  self._writer:add_session_log(SessionLog(SessionLog.START), monitor._step + 1)
end

function WritingHook:_release()
  if not self._give_back then return end
  self._give_back()
  self._writer, self._give_back = nil, nil
end

---Writes summaries. By steps, they are those of the steps 1, 1 + n, 1 + 2 n and so on, however often training is
---resumed. In training, a run that does not advance the global step gets none.
---@class cg.SummarySaverHook: cg.WritingHook
---@field _scaffold? cg.Scaffold
---@field _summary_op any
---@field _request? cg.SessionRunArgs
---@field _step_before integer
---@overload fun(...: any): cg.SummarySaverHook
local SummarySaverHook = class.new("SummarySaverHook", WritingHook)

---@param save_steps? integer
---@param save_secs? number
---@param output_dir? string
---@param summary_writer? cg.FileWriter Used instead of the one for `output_dir`.
---@param scaffold? cg.Scaffold Supplies `summary_op`.
---@param summary_op? any A summary, or a list of them.
function SummarySaverHook:init(save_steps, save_secs, output_dir, summary_writer, scaffold, summary_op)
  if (scaffold == nil) == (summary_op == nil) then
    errors.raise("ValueError", "give exactly one of 'scaffold' and 'summary_op'")
  end
  if not output_dir and not summary_writer then
    errors.raise("ValueError", "give 'output_dir' or 'summary_writer', for the summaries to go to")
  end
  schedule._check("save_secs", save_secs, "save_steps", save_steps)
  self._timer = schedule.SecondOrStepTimer(save_secs, save_steps)
  self._output_dir, self._writer, self._scaffold, self._summary_op =
    output_dir, summary_writer, scaffold, summary_op
end
M.SummarySaverHook = api.publish(SummarySaverHook)

---@param monitor cg.MonitoredSession
function SummarySaverHook:_start(monitor)
  local summary_op = self._summary_op or self._scaffold.summary_op
  self._request = summary_op and hook_lib.SessionRunArgs({ fetches = nest.flatten(summary_op) })
  if not monitor._is_training then return end
  self:_announce(monitor)
  if self._timer._every_steps then self._timer:update_last_triggered_step(monitor._step - 1) end
end

---@param run_context cg.SessionRunContext
---@return cg.SessionRunArgs?
function SummarySaverHook:before_run(run_context)
  local monitor = run_context._monitor
  self._step_before = monitor._step
  if
    self._request
    and self._timer:_is_due(monitor._step)
    and monitor:_is_step(run_context.original_args.fetches)
  then
    return self._request
  end
end

---@param run_context cg.SessionRunContext
---@param run_values cg.SessionRunValues
function SummarySaverHook:after_run(run_context, run_values)
  if not run_values.results then return end
  self._timer:update_last_triggered_step(self._step_before)
  for _, summary in ipairs(run_values.results) do
    self._writer:add_summary(summary, run_context._monitor._step)
  end
end

---Writes the steps per second as the summary "global_step/sec"; without a folder or writer, to standard error.
---@class cg.StepCounterHook: cg.WritingHook
---@overload fun(...: any): cg.StepCounterHook
local StepCounterHook = class.new("StepCounterHook", WritingHook)

---@param every_n_steps? integer 100 if this and `every_n_secs` are left out.
---@param every_n_secs? number
---@param output_dir? string
---@param summary_writer? cg.FileWriter Used instead of the one for `output_dir`.
function StepCounterHook:init(every_n_steps, every_n_secs, output_dir, summary_writer)
  every_n_steps = every_n_steps or not every_n_secs and 100 or nil
  schedule._check("every_n_secs", every_n_secs, "every_n_steps", every_n_steps)
  self._timer = schedule.SecondOrStepTimer(every_n_secs, every_n_steps)
  self._output_dir, self._writer = output_dir, summary_writer
end
M.StepCounterHook = api.publish(StepCounterHook)

---@param monitor cg.MonitoredSession
function StepCounterHook:_start(monitor)
  if monitor._is_training then self:_announce(monitor) end
  self._timer:update_last_triggered_step(monitor._step - 1)
end

-- Like summaries, it goes by the step before the run. The very first step only starts the clock.
---@param run_context cg.SessionRunContext
function StepCounterHook:after_run(run_context)
  local monitor = run_context._monitor
  local step = monitor._step
  if not self._timer:_is_due(step - 1) then return end
  local seconds, steps = self._timer:update_last_triggered_step(step - 1)
  if step == 1 then return end
  local tag = monitor._global_step.op.name .. "/sec"
  if not self._writer then return progress.say("%s: %g", tag, steps / seconds) end
  self._writer:add_summary(Summary({ { tag = tag, simple_value = steps / seconds } }), step)
end

return M
