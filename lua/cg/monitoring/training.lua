-- The monitored session with the hooks that training usually needs.
local BroadcastHook = require("cg.monitoring.broadcast_hook")
local None = require("cg.core.none")
local api = require("cg.core.api")
local checkpoint_hook = require("cg.monitoring.checkpoint_hook")
local class = require("cg.core.class")
local collectives = require("cg.distribute.collectives")
local creators = require("cg.monitoring.creator")
local errors = require("cg.core.errors")
local graphs = require("cg.core.graph")
local hook_lib = require("cg.monitoring.hook")
local progress = require("cg.monitoring.progress")
local scaffolds = require("cg.monitoring.scaffold")
local sessions = require("cg.monitoring.session")
local summary_hooks = require("cg.monitoring.summary_hooks")
local world = require("cg.core.world")

-- luacheck: ignore 212/max_wait_secs

local M = {}

---Nil for cg.None and 0, which turn a schedule off.
---@param name string
---@param value any
---@return number?
function M._period(name, value)
  if value == nil or value == None or value == 0 then return nil end
  if value < 0 then
    errors.raise("ValueError", "'%s' must be positive, or 0 for never, not %s", name, value)
  end
  return value
end

---@param secs_name string
---@param secs any
---@param steps_name string
---@param steps any
---@return number? secs
---@return integer? steps
function M._periods(secs_name, secs, steps_name, steps)
  secs, steps = M._period(secs_name, secs), M._period(steps_name, steps)
  if secs and steps then errors.raise("ValueError", "give '%s' or '%s', not both", steps_name, secs_name) end
  return secs, steps
end

---A MonitoredSession for training. It shows progress. With a `checkpoint_dir`, it resumes from the latest checkpoint
---there, and writes checkpoints and summaries. A schedule of 0 or cg.None is never.
---
---    local w = cg.Variable(0)
---    local train = cg.train.GradientDescentOptimizer(0.25):minimize((w - 4) ^ 2, cg.train.create_global_step())
---    local hooks = { cg.train.StopAtStepHook({ last_step = 3 }) }
---    cg.with(cg.train.MonitoredTrainingSession({ checkpoint_dir = "model", hooks = hooks }), function(sess)
---      while not sess:should_stop() do
---        sess:run(train)
---      end
---    end)
---    print(cg.train.load_variable("model", "Variable")) --> 3.5
---@param master? string Only "", the process itself.
---@param is_chief? boolean Only true; on the other ranks of cg.distribute than 0, also false.
---@param checkpoint_dir? string
---@param scaffold? cg.Scaffold
---@param hooks? any[] Called after those that it makes.
---@param chief_only_hooks? any[] Called before those, and with several ranks only on rank 0.
---@param save_checkpoint_secs? number|cg.None 600 if this and `save_checkpoint_steps` are left out.
---@param save_summaries_steps? integer|cg.None 100 if this and `save_summaries_secs` are left out.
---@param save_summaries_secs? number|cg.None
---@param config? cg.ConfigProto
---@param stop_grace_period_secs? number Has no effect, since queue runners have no threads.
---@param log_step_count_steps? integer|cg.None How often the summary "global_step/sec" is written; 100 if left out.
---@param max_wait_secs? number Has no effect, since there is no other process to wait for.
---@param save_checkpoint_steps? integer|cg.None
---@param summary_dir? string `checkpoint_dir` if left out.
---@return cg.MonitoredSession
function M.MonitoredTrainingSession(
  master,
  is_chief,
  checkpoint_dir,
  scaffold,
  hooks,
  chief_only_hooks,
  save_checkpoint_secs,
  save_summaries_steps,
  save_summaries_secs,
  config,
  stop_grace_period_secs,
  log_step_count_steps,
  max_wait_secs,
  save_checkpoint_steps,
  summary_dir
)
  if world.is_chief() then api.one_of("is_chief", is_chief ~= false, { true }) end
  local is_for_team = world.place().size > 1 and collectives._are_in(graphs.get_default_graph())
  if is_for_team and not world.is_chief() then
    checkpoint_dir, summary_dir, chief_only_hooks = nil, nil, nil
  end
  if checkpoint_dir == "" then checkpoint_dir = nil end -- the usual default of a flag
  scaffold, summary_dir = scaffold or scaffolds.Scaffold(), summary_dir or checkpoint_dir
  local own = {}

  local count_steps = M._period("log_step_count_steps", log_step_count_steps or 100)
  if summary_dir and count_steps then
    table.insert(own, summary_hooks.StepCounterHook(count_steps, nil, summary_dir))
  end

  save_summaries_steps = save_summaries_steps or not save_summaries_secs and 100 or nil
  local secs, steps =
    M._periods("save_summaries_secs", save_summaries_secs, "save_summaries_steps", save_summaries_steps)
  if summary_dir and (secs or steps) then
    table.insert(own, summary_hooks.SummarySaverHook(steps, secs, summary_dir, nil, scaffold))
  end

  save_checkpoint_secs = save_checkpoint_secs or not save_checkpoint_steps and 600 or nil
  secs, steps =
    M._periods("save_checkpoint_secs", save_checkpoint_secs, "save_checkpoint_steps", save_checkpoint_steps)
  if checkpoint_dir and (secs or steps) then
    table.insert(
      own,
      checkpoint_hook.CheckpointSaverHook(checkpoint_dir, secs, steps, { scaffold = scaffold })
    )
  end

  local all = hook_lib._joined(
    { is_for_team and BroadcastHook(0) or nil },
    hook_lib._checked("chief_only_hooks", chief_only_hooks),
    own,
    hook_lib._checked("hooks", hooks)
  )
  if not class.is(all[#all], "ProgressHook") then table.insert(all, progress.ProgressHook("Step", true)) end
  local creator = creators.ChiefSessionCreator(scaffold, master, config, checkpoint_dir)
  creator._is_for_team = is_for_team
  return sessions.MonitoredSession(creator, all, stop_grace_period_secs)
end

return M
