local RunConfig = require("cg.estimator.run_config")
local api = require("cg.core.api")
local checkpoint_hook = require("cg.monitoring.checkpoint_hook")
local class = require("cg.core.class")
local contents = require("cg.saving.contents")
local errors = require("cg.core.errors")
local evaluate = require("cg.estimator.evaluate")
local hook_lib = require("cg.monitoring.hook")
local latest = require("cg.monitoring.latest")
local log = require("cg.core.log")
local models = require("cg.estimator.model")
local native = require("cg.native")
local predict = require("cg.estimator.predict")
local progress = require("cg.monitoring.progress")
local specs = require("cg.estimator.spec")
local train = require("cg.estimator.train")
local world = require("cg.core.world")

local ModeKeys = specs.ModeKeys

---Trains, evaluates and uses the model that a function builds. Each call builds a new graph, and takes the variables
---from the latest checkpoint in `model_dir`.
---
---    local function model_fn(features, _, mode)
---      local w = cg.get_variable("w", { initializer = 0 })
---      local loss = cg.reduce_mean((w - features) ^ 2)
---      local train = cg.train.GradientDescentOptimizer(0.5):minimize(loss, cg.train.get_global_step())
---      return cg.estimator.EstimatorSpec(mode, { loss = loss, train_op = train })
---    end
---    local estimator = cg.estimator.Estimator(model_fn, "model")
---    estimator:train(function() return cg.constant({ 1, 5 }) end, { steps = 1 })
---    print(estimator:get_variable_value("w")) --> 3
---@class cg.Estimator
---@field model_fn cg.Callable
---@field model_dir string
---@field config cg.RunConfig
---@field params table
---@field _warm_start_from? string
---@overload fun(...: any): cg.Estimator
local Estimator = class.new("Estimator")
Estimator.extend = class.extend

---@return string
local function temporary_folder()
  local path = native.make_temporary_directory()
  if world.is_chief() then
    log.warn("no model_dir is given, so the model is kept in '%s', and the next run starts afresh", path)
  end
  return path
end

---@param model_fn cg.Callable Called as `model_fn(features, labels, mode, params, config)`; returns an EstimatorSpec.
---@param model_dir? string For checkpoints and summaries. If left out: that of `config`, or else a new temporary folder.
---@param config? cg.RunConfig
---@param params? table Passed on to `model_fn`.
---@param warm_start_from? string A checkpoint or its folder, from which a new model takes its trainable variables.
function Estimator:init(model_fn, model_dir, config, params, warm_start_from)
  config = config or RunConfig()
  if model_dir and config.model_dir and model_dir ~= config.model_dir then
    errors.raise(
      "ValueError",
      "model_dir is '%s', but that of the RunConfig is '%s'",
      model_dir,
      config.model_dir
    )
  end
  self.config = config:replace({ model_dir = model_dir or config.model_dir or temporary_folder() })
  self.model_fn, self.model_dir, self._warm_start_from = model_fn, self.config.model_dir, warm_start_from
  self.params = {}
  for key, value in pairs(params or {}) do
    self.params[key] = value
  end
  setmetatable(self.params, getmetatable(params))
end

---@param name string
---@param steps? integer
function Estimator._check_steps(name, steps)
  if steps and steps <= 0 then errors.raise("ValueError", "Must specify %s > 0, given: %s", name, steps) end
end

---Trains until the steps are made, a hook stops it, or the input ends. It goes on from the latest checkpoint, also in
---the input and in the random numbers.
---@param input_fn cg.Callable Returns features and labels, or a Dataset of them. It may take `mode`, `params` and `config`.
---@param hooks? any[]
---@param steps? integer How many steps to add.
---@param max_steps? integer The global step to reach instead. A script that is to be resumed needs this one.
---@param saving_listeners? any[] CheckpointSaverListeners.
---@return cg.Estimator self
function Estimator:train(input_fn, hooks, steps, max_steps, saving_listeners)
  if steps and max_steps then errors.raise("ValueError", "Can not provide both steps and max_steps") end
  Estimator._check_steps("steps", steps)
  Estimator._check_steps("max_steps", max_steps)
  local request = {
    input_fn = input_fn,
    hooks = hook_lib._checked("hooks", hooks),
    listeners = hook_lib._checked(
      "saving_listeners",
      saving_listeners,
      checkpoint_hook.CheckpointSaverListener
    ),
    steps = steps,
    max_steps = max_steps,
  }
  local is_alone = world.place().size == 1 -- other ranks may not see the checkpoint, and would wait for this one
  local checkpoint = max_steps and is_alone and self:latest_checkpoint()
  local reached = checkpoint
    and latest.read(
      self.model_dir,
      checkpoint,
      function() return contents.load_variable(checkpoint, "global_step") end
    )
  if reached and reached >= max_steps then
    progress.say("Nothing to train: %s is at step %d already", checkpoint, reached)
  else
    train(self, request)
  end
  return self
end

---@param given? string
---@param action string
---@return string?
function Estimator:_checkpoint_for(given, action)
  local checkpoint = given or self:latest_checkpoint()
  if not checkpoint and not self._warm_start_from then
    log.warn("'%s' has no checkpoint, so %s uses the variables' initial values", self.model_dir, action)
  end
  return checkpoint
end

---The values of the metrics over the input, with `loss`, the mean over its batches, and `global_step`. They are also
---written to `eval_dir(name)` for TensorBoard.
---@param input_fn cg.Callable
---@param steps? integer The most batches; all if left out.
---@param hooks? any[]
---@param checkpoint_path? string The latest if left out.
---@param name? string Tells several evaluations apart in TensorBoard.
---@return table<string, any>
function Estimator:evaluate(input_fn, steps, hooks, checkpoint_path, name)
  Estimator._check_steps("steps", steps)
  local request = {
    hooks = hook_lib._checked("hooks", hooks),
    steps = steps,
    checkpoint = self:_checkpoint_for(checkpoint_path, "evaluate"),
    is_latest = not checkpoint_path or checkpoint_path == self:latest_checkpoint(),
    folder = self:eval_dir(name),
    config = self.config.session_config,
  }
  return models.with(
    self,
    input_fn,
    ModeKeys.EVAL,
    request.checkpoint,
    function(model) return evaluate(request, model) end
  )
end

---An iterator over the predictions, for a `for` loop: one example at a time, computed a batch at a time.
---@param input_fn cg.Callable Its labels, if any, are not used.
---@param predict_keys? string[]|string Keeps only these of a map of predictions.
---@param hooks? any[]
---@param checkpoint_path? string The latest if left out.
---@param yield_single_examples? boolean If false, gives whole batches.
---@return fun(): any
function Estimator:predict(input_fn, predict_keys, hooks, checkpoint_path, yield_single_examples)
  local request = {
    hooks = hook_lib._checked("hooks", hooks),
    keys = type(predict_keys) == "string" and { predict_keys } or predict_keys,
    checkpoint = self:_checkpoint_for(checkpoint_path, "predict"),
    config = self.config.session_config,
    by_example = yield_single_examples ~= false,
  }
  return models.with(
    self,
    input_fn,
    ModeKeys.PREDICT,
    request.checkpoint,
    function(model) return predict(request, model) end
  )
end

---The folder that `evaluate` writes to: "eval" or "eval_NAME" in `model_dir`.
---@param name? string
---@return string
function Estimator:eval_dir(name)
  return self.model_dir:gsub("/+$", "") .. "/eval" .. ((name or "") ~= "" and "_" .. name or "")
end

---The prefix of the latest checkpoint, or nil.
---@return string?
function Estimator:latest_checkpoint() return latest.find(self.model_dir) end

---@return string
function Estimator:_trained_checkpoint()
  local checkpoint = self:latest_checkpoint()
  if not checkpoint then
    errors.raise("ValueError", "Could not find trained model in model_dir: %s", self.model_dir)
  end
  return assert(checkpoint)
end

---The names of the variables in the latest checkpoint, sorted.
---@return string[]
function Estimator:get_variable_names()
  local names = {}
  for _, entry in ipairs(contents.list_variables(self:_trained_checkpoint())) do
    names[#names + 1] = not entry[1]:find("^_CGLUA_") and entry[1] or nil
  end
  return names
end

---A variable's value in the latest checkpoint.
---@param name string
---@return any
function Estimator:get_variable_value(name) return contents.load_variable(self:_trained_checkpoint(), name) end

---@return string
function Estimator:__tostring()
  return ("<cg.estimator.%s in '%s'>"):format(getmetatable(self).__name, self.model_dir)
end

return api.publish(Estimator)
