-- The hooks that stop training, feed it, or fetch something at its end.
local None = require("cg.core.none")
local api = require("cg.core.api")
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local hook_lib = require("cg.monitoring.hook")
local log = require("cg.core.log")

local SessionRunArgs, SessionRunHook = hook_lib.SessionRunArgs, hook_lib.SessionRunHook

local M = { NanLossDuringTrainingError = errors.codes.NanLossDuringTrainingError }

---Stops training when the global step is high enough. If it is from the start, `should_stop` is true at once.
---@class cg.StopAtStepHook: cg.SessionRunHook
---@field _num_steps? integer
---@field _last_step? integer
---@field _goal integer
---@overload fun(num_steps?: integer, last_step?: integer): cg.StopAtStepHook
local StopAtStepHook = class.new("StopAtStepHook", SessionRunHook)

---@param num_steps? integer How many steps this session makes.
---@param last_step? integer The step at which it stops instead, wherever it began. A script that is to be resumed needs this one.
function StopAtStepHook:init(num_steps, last_step)
  if (num_steps == nil) == (last_step == nil) then
    errors.raise("ValueError", "give exactly one of 'num_steps' and 'last_step'")
  end
  self._num_steps, self._last_step = num_steps, last_step
end
M.StopAtStepHook = api.publish(StopAtStepHook)

function StopAtStepHook:begin() hook_lib._global_step("StopAtStepHook") end

---@param monitor cg.MonitoredSession
function StopAtStepHook:_start(monitor)
  self._goal = self._last_step or monitor._step + self._num_steps
  monitor._last_step = math.min(monitor._last_step or self._goal, self._goal)
  if not monitor:_counts_steps() then
    log.warn(
      "nothing adds to the global step, so StopAtStepHook will never stop; give the global step to minimize"
    )
  end
end

---@param run_context cg.SessionRunContext
function StopAtStepHook:after_run(run_context)
  local monitor = run_context._monitor
  if monitor._step >= self._goal and monitor:_is_step(run_context.original_args.fetches) then
    run_context.stop_requested = true
  end
end

---Stops training when the loss is NaN.
---@class cg.NanTensorHook: cg.SessionRunHook
---@field _request cg.SessionRunArgs
---@field _fails boolean
---@overload fun(loss_tensor: any, fail_on_nan_loss?: boolean): cg.NanTensorHook
local NanTensorHook = class.new("NanTensorHook", SessionRunHook)

---@param loss_tensor cg.TensorLike
---@param fail_on_nan_loss? boolean If true or left out, the run raises NanLossDuringTrainingError. If false, it warns and asks to stop.
function NanTensorHook:init(loss_tensor, fail_on_nan_loss)
  self._request, self._fails = SessionRunArgs(loss_tensor), fail_on_nan_loss ~= false
end
M.NanTensorHook = api.publish(NanTensorHook)

---@return cg.SessionRunArgs
function NanTensorHook:before_run() return self._request end

---@param run_context cg.SessionRunContext
---@param run_values cg.SessionRunValues
function NanTensorHook:after_run(run_context, run_values)
  local loss = run_values.results
  if loss == loss and (type(loss) ~= "userdata" or not loss:not_equal(loss):any()) then return end
  local monitor = run_context._monitor
  local message = ("Model diverged with loss = NaN%s. Try a lower learning rate; `cglua --check-numerics` finds the op that makes it"):format(
    monitor._global_step and " at step " .. monitor._step or ""
  )
  if self._fails then errors.raise("NanLossDuringTrainingError", "%s", message) end
  log.warn("%s", message)
  run_context.stop_requested = true
end

---Runs something once, as the session closes.
---@class cg.FinalOpsHook: cg.SessionRunHook
---@field final_ops_values any The results.
---@field _fetches any
---@field _feeds? table
---@overload fun(final_ops: any, final_ops_feed_dict?: table): cg.FinalOpsHook
local FinalOpsHook = class.new("FinalOpsHook", SessionRunHook)

---@param final_ops cg.Components
---@param final_ops_feed_dict? table
function FinalOpsHook:init(final_ops, final_ops_feed_dict)
  self._fetches, self._feeds = SessionRunArgs({ fetches = final_ops }).fetches, final_ops_feed_dict
end
M.FinalOpsHook = api.publish(FinalOpsHook)

---@param session cg.Session
function FinalOpsHook:end_(session)
  if self._fetches then self.final_ops_values = session:run(self._fetches, { feed_dict = self._feeds }) end
end

---Adds feeds to every run.
---@class cg.FeedFnHook: cg.SessionRunHook
---@field feed_fn cg.Callable
---@overload fun(feed_fn: cg.Callable): cg.FeedFnHook
local FeedFnHook = class.new("FeedFnHook", SessionRunHook)

---@param feed_fn cg.Callable Called before each run, for its feeds.
function FeedFnHook:init(feed_fn) self.feed_fn = feed_fn end
M.FeedFnHook = api.publish(FeedFnHook)

---@return cg.SessionRunArgs
function FeedFnHook:before_run() return SessionRunArgs(None, { feed_dict = self.feed_fn() }) end

return M
