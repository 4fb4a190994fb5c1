-- Estimator:train.
local basic_hooks = require("cg.monitoring.basic_hooks")
local checkpoint_hook = require("cg.monitoring.checkpoint_hook")
local class = require("cg.core.class")
local consensus = require("cg.monitoring.consensus")
local errors = require("cg.core.errors")
local global_steps = require("cg.train.global_step")
local hook_lib = require("cg.monitoring.hook")
local length = require("cg.estimator.length")
local log = require("cg.core.log")
local models = require("cg.estimator.model")
local progress = require("cg.monitoring.progress")
local reach = require("cg.monitoring.reach")
local scopes = require("cg.core.scopes")
local specs = require("cg.estimator.spec")
local summaries = require("cg.summary.ops")
local training = require("cg.monitoring.training")
local world = require("cg.core.world")

local GraphKeys = scopes.GraphKeys

---@class cg.estimator.Training
---@field input_fn cg.Callable
---@field hooks any[]
---@field listeners any[]
---@field steps? integer
---@field max_steps? integer

---@param model cg.estimator.Model
---@param is_limited boolean
local function check_counts_steps(model, is_limited)
  local needed = reach.needed_by(model.graph, model.spec.train_op)
  if reach.advance(needed, assert(global_steps.get_global_step())) then return end
  local message =
    "train_op does not add to the global step, so %s. Write minimize(loss, cg.train.get_global_step())"
  if is_limited then errors.raise("ValueError", message, "training would never reach its last step") end
  log.warn(message, "all checkpoints and summaries are for step 0")
end

---@param loss cg.Tensor
local function summarize_loss(loss)
  for _, summary in ipairs(scopes.get_collection(GraphKeys.SUMMARIES)) do
    if summary.op.name == "loss" then return end
  end
  summaries.scalar("loss", loss)
end

---A CheckpointSaverHook for the listeners, unless the script has given its own, which then gets them.
---@param config cg.RunConfig
---@param scaffold cg.Scaffold
---@param hooks any[]
---@param listeners any[]
---@return any[]
local function saver_hooks(config, scaffold, hooks, listeners)
  for _, hook in ipairs(hooks) do
    if class.is(hook, "CheckpointSaverHook") then
      hook._guests = listeners
      return {}
    end
  end
  local secs, steps = config.save_checkpoints_secs, config.save_checkpoints_steps
  if secs or steps then
    return {
      checkpoint_hook.CheckpointSaverHook(
        config.model_dir,
        secs,
        steps,
        { scaffold = scaffold, listeners = listeners }
      ),
    }
  end
  if listeners[1] then
    errors.raise(
      "ValueError",
      "saving_listeners need checkpoints: set save_checkpoints_steps or save_checkpoints_secs"
    )
  end
  return {}
end

---@class cg.estimator.Attempt
---@field made integer How many steps.
---@field input_ended boolean
---@field runs? number How many steps the whole input has, if that is known.
---@field is_team boolean Whether several ranks trained together.

---@param estimator cg.Estimator
---@param request cg.estimator.Training
---@param model cg.estimator.Model
---@return cg.estimator.Attempt
local function run(estimator, request, model)
  local config, spec, loss = estimator.config, model.spec, assert(model.spec.loss)
  local is_limited = (request.steps or request.max_steps) ~= nil
  check_counts_steps(model, is_limited)
  summarize_loss(loss)
  scopes.add_to_collection(GraphKeys.LOSSES, loss)
  if not spec.scaffold.saver and not scopes.get_collection(GraphKeys.SAVERS)[1] then
    scopes.add_to_collection(GraphKeys.SAVERS, models.saver(config))
  end

  -- An input that was taken up in the middle probably began at a multiple of its length.
  local runs = length.runs_of(model.graph, spec.train_op)
  local shown = progress.ProgressHook(
    "Step",
    true,
    function(first) return runs and runs > 0 and runs < math.huge and first - first % runs + runs or nil end
  )
  local own = { basic_hooks.NanTensorHook(loss) }
  if is_limited then table.insert(own, 1, basic_hooks.StopAtStepHook(request.steps, request.max_steps)) end
  local hooks = hook_lib._joined(model.hooks, request.hooks, own, spec.training_hooks, { shown })
  local savers =
    saver_hooks(config, spec.scaffold, hook_lib._joined(hooks, spec.training_chief_hooks), request.listeners)
  local session = training.MonitoredTrainingSession(
    "",
    true,
    config.model_dir,
    spec.scaffold,
    hooks,
    hook_lib._joined(savers, spec.training_chief_hooks),
    0,
    config.save_summary_steps or 0,
    nil,
    config.session_config,
    nil,
    config.log_step_count_steps or 0
  )

  local input_ended, made = true, 0
  scopes.with(session, function()
    local fetches = { spec.train_op, loss }
    while not session:should_stop() do
      shown.state.loss, made = session:run(fetches)[2], made + 1
    end
    input_ended = false
  end)
  return { made = made, input_ended = input_ended, runs = runs, is_team = session._team ~= nil }
end

---@param estimator cg.Estimator
---@param request cg.estimator.Training
return function(estimator, request)
  local function attempt()
    local function body(model) return run(estimator, request, model) end
    return models.with(estimator, request.input_fn, specs.ModeKeys.TRAIN, estimator:latest_checkpoint(), body)
  end
  local steps, is_resumed = request.steps, estimator:latest_checkpoint() ~= nil
  local first = attempt()
  local made = first.made
  -- The last training may have left little or nothing of this input, which starts anew now that its end was met.
  local was_spent = made == 0 and (steps or request.max_steps)
  local fell_short = steps and first.runs and steps <= first.runs
  local repeats = (is_resumed or first.is_team and not world.is_chief())
    and first.input_ended
    and (was_spent or fell_short)
  if first.is_team then repeats = consensus.all("the end of Estimator:train", repeats) end
  if repeats then
    request.steps = steps and steps - made
    made = made + attempt().made
  end
  if first.input_ended and made == 0 then
    log.warn("training made no step: the input is empty, or the last training had used it up")
  end
end
