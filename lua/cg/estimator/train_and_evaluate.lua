-- Training that evaluates its checkpoints as it writes them.
local Estimator = require("cg.estimator.estimator")
local None = require("cg.core.none")
local api = require("cg.core.api")
local class = require("cg.core.class")
local consensus = require("cg.monitoring.consensus")
local errors = require("cg.core.errors")
local hook_lib = require("cg.monitoring.hook")
local native = require("cg.native")
local progress = require("cg.monitoring.progress")
local schedule = require("cg.monitoring.schedule")
local text = require("cg.core.text")
local world = require("cg.core.world")

local M = {}

---How `train_and_evaluate` trains.
---@class cg.TrainSpec
---@field input_fn cg.Callable
---@field max_steps? integer
---@field hooks any[]
local TrainSpec = class.new("TrainSpec")

---@param input_fn cg.Callable
---@param max_steps? integer Until the input ends if left out.
---@param hooks? any[]
function TrainSpec:init(input_fn, max_steps, hooks)
  Estimator._check_steps("max_steps", max_steps)
  self.input_fn, self.max_steps, self.hooks = input_fn, max_steps, hook_lib._checked("hooks", hooks)
end
M.TrainSpec = api.publish(TrainSpec)

---How `train_and_evaluate` evaluates.
---@class cg.EvalSpec
---@field input_fn cg.Callable
---@field steps? integer
---@field name? string
---@field hooks any[]
---@field throttle_secs number
local EvalSpec = class.new("EvalSpec")

---@param input_fn cg.Callable
---@param steps? integer|cg.None The most batches: 100 if left out, and all for cg.None.
---@param name? string As for `evaluate`.
---@param hooks? any[]
---@param exporters? any Not supported.
---@param start_delay_secs? number Has no effect, as in TensorFlow on one machine.
---@param throttle_secs? number The least time from one evaluation to the next; 600 if left out.
function EvalSpec:init(input_fn, steps, name, hooks, exporters, start_delay_secs, throttle_secs)
  api.unsupported("exporters", exporters)
  self.steps, self.throttle_secs =
    steps ~= None and (steps or 100) --[[@as integer]] or nil, throttle_secs or 600
  Estimator._check_steps("steps", self.steps)
  if math.min(start_delay_secs or 0, self.throttle_secs) < 0 then
    errors.raise("ValueError", "start_delay_secs and throttle_secs must be positive or zero")
  end
  self.input_fn, self.name, self.hooks = input_fn, name, hook_lib._checked("hooks", hooks)
end
M.EvalSpec = api.publish(EvalSpec)

---@param results table<string, any>
local function report(results)
  local parts = {}
  for _, name in ipairs(text.sorted_keys(results)) do
    local is_shown = type(results[name]) == "number" and name ~= "global_step"
    parts[#parts + 1] = is_shown and ("%s = %.4g"):format(name, results[name]) or nil
  end
  progress.say("Evaluated step %d: %s", results.global_step, table.concat(parts, ", "))
end

---Trains, and evaluates the new checkpoints as often as `throttle_secs` allows, and the last one in any case.
---@param estimator cg.Estimator
---@param train_spec cg.TrainSpec
---@param eval_spec cg.EvalSpec
---@return table<string, any> results Those of the last checkpoint.
function M.train_and_evaluate(estimator, train_spec, eval_spec)
  local timer, is_first, results = schedule.SecondOrStepTimer(eval_spec.throttle_secs), true, nil
  local is_team, team_watcher = false, hook_lib.SessionRunHook() -- a hook, since only rank 0 has listeners
  team_watcher._start = function(_, monitor) is_team = monitor._team ~= nil end
  local function evaluate(step)
    if is_team and not world.is_chief() then return end
    timer:update_last_triggered_step(step)
    results =
      estimator:evaluate(eval_spec.input_fn, eval_spec.steps, eval_spec.hooks, nil, eval_spec.name or "")
    report(results)
  end
  local listener = {
    begin = function() is_first = true end,
    after_save = function(_, _, step)
      if not is_first and not native.interrupt_waits() and timer:should_trigger_for_step(step) then
        evaluate(step)
      end
      is_first = false
    end,
    end_ = function(_, _, step)
      if step ~= timer:last_triggered_step() then evaluate(step) end
    end,
  }
  local hooks = hook_lib._joined(train_spec.hooks, { team_watcher })
  estimator:train(train_spec.input_fn, hooks, nil, train_spec.max_steps, { listener })
  if not results then evaluate(0) end
  if is_team then results = consensus.of_chief("the end of train_and_evaluate", results) end
  return assert(results)
end

return M
