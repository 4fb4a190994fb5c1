local None = require("cg.core.none")
local api = require("cg.core.api")
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local text = require("cg.core.text")
local training = require("cg.monitoring.training")

---Where and how often an Estimator saves. A schedule of 0 or cg.None is never, and its field is then nil.
---@class cg.RunConfig
---@field model_dir? string
---@field tf_random_seed? integer
---@field save_summary_steps? integer
---@field save_checkpoints_steps? integer
---@field save_checkpoints_secs? number
---@field session_config? cg.ConfigProto
---@field keep_checkpoint_max integer
---@field keep_checkpoint_every_n_hours number
---@field log_step_count_steps? integer
---@overload fun(...: any): cg.RunConfig
local RunConfig = class.new("RunConfig")

---@param model_dir? string
---@param tf_random_seed? integer The seed of each graph; that of `cglua --seed` if left out.
---@param save_summary_steps? integer|cg.None 100 if left out.
---@param save_checkpoints_steps? integer|cg.None
---@param save_checkpoints_secs? number|cg.None 600 if this and `save_checkpoints_steps` are left out.
---@param session_config? cg.ConfigProto
---@param keep_checkpoint_max? integer|cg.None 5 if left out; 0 or cg.None keeps all.
---@param keep_checkpoint_every_n_hours? number Also keeps one from each such period for good.
---@param log_step_count_steps? integer|cg.None How often the summary "global_step/sec" is written; 100 if left out.
function RunConfig:init(
  model_dir,
  tf_random_seed,
  save_summary_steps,
  save_checkpoints_steps,
  save_checkpoints_secs,
  session_config,
  keep_checkpoint_max,
  keep_checkpoint_every_n_hours,
  log_step_count_steps
)
  if model_dir == "" then errors.raise("ValueError", "model_dir is empty; use '.' for the current folder") end
  self.model_dir, self.tf_random_seed, self.session_config = model_dir, tf_random_seed, session_config
  self.save_summary_steps = training._period("save_summary_steps", save_summary_steps or 100)
  self.log_step_count_steps = training._period("log_step_count_steps", log_step_count_steps or 100)
  self.save_checkpoints_secs, self.save_checkpoints_steps = training._periods(
    "save_checkpoints_secs",
    save_checkpoints_secs or not save_checkpoints_steps and 600 or nil,
    "save_checkpoints_steps",
    save_checkpoints_steps
  )
  self.keep_checkpoint_max = keep_checkpoint_max == None and 0 or keep_checkpoint_max --[[@as integer]] or 5
  self.keep_checkpoint_every_n_hours = keep_checkpoint_every_n_hours or 10000
  if self.keep_checkpoint_max < 0 then
    errors.raise(
      "ValueError",
      "keep_checkpoint_max must be positive, or 0 for all, not %s",
      keep_checkpoint_max
    )
  end
  if self.keep_checkpoint_every_n_hours <= 0 then
    errors.raise(
      "ValueError",
      "keep_checkpoint_every_n_hours must be positive, not %s",
      keep_checkpoint_every_n_hours
    )
  end
end

---A copy with some fields changed. Setting one schedule of checkpoints turns the other off.
---@param changes table<string, any>
---@return cg.RunConfig
function RunConfig:replace(changes)
  local fields = {
    save_summary_steps = None,
    save_checkpoints_steps = None,
    save_checkpoints_secs = None,
    log_step_count_steps = None,
  }
  if not api.is_options(changes) then
    errors.raise("TypeError", "replace takes a map of fields, not %s", text.describe(changes))
  end
  for key, value in
    pairs(self --[[@as table]])
  do
    fields[key] = value
  end
  if (changes.save_checkpoints_steps or None) ~= None or (changes.save_checkpoints_secs or None) ~= None then
    fields.save_checkpoints_steps, fields.save_checkpoints_secs = None, None
  end
  for key, value in pairs(changes) do
    fields[key] = value
  end
  return RunConfig(fields)
end

return api.publish(RunConfig)
