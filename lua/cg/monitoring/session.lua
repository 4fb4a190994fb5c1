-- Monitored sessions: they start a model, and let hooks take part in every run.
local CheckpointReader = require("cg.saving.reader")
local Keeper = require("cg.monitoring.keeper")
local Team = require("cg.monitoring.team")
local api = require("cg.core.api")
local class = require("cg.core.class")
local coordinators = require("cg.queues.coordinator")
local creators = require("cg.monitoring.creator")
local errors = require("cg.core.errors")
local global_steps = require("cg.train.global_step")
local graphs = require("cg.core.graph")
local hook_lib = require("cg.monitoring.hook")
local native = require("cg.native")
local nest = require("cg.core.nest")
local reach = require("cg.monitoring.reach")
local requests = require("cg.monitoring.requests")
local runners = require("cg.queues.runner")
local scopes = require("cg.core.scopes")
local text = require("cg.core.text")

local M = {}

---A Session whose variables are initialized or restored, whose queue runners are started, and whose runs call hooks.
---The graph is finalized until it closes. In `cg.with`, an OutOfRangeError ends the block as if it had returned.
---@class cg.MonitoredSession
---@field graph cg.Graph
---@field _session cg.Session
---@field _coordinator cg.Coordinator
---@field _hooks any[]
---@field _keeper? cg.Keeper If it has a CheckpointSaverHook.
---@field _team? cg.Team If several ranks train in it.
---@field _global_step? cg.Variable
---@field _step integer Its value after the last run.
---@field _last_step? integer Where a StopAtStepHook will stop it.
---@field _is_training boolean
---@field _is_stopped boolean
---@field _is_closed boolean
---@field _was_finalized boolean
---@field _advances table<any, boolean> By fetch, whether it advances the global step.
---@field _can_advance? boolean
---@overload fun(...: any): cg.MonitoredSession
local MonitoredSession = class.new("MonitoredSession")

---@param session_creator? table A ChiefSessionCreator, or anything else with the method `create_session`.
---@param hooks? any[]
---@param stop_grace_period_secs? number Has no effect, since queue runners have no threads.
function MonitoredSession:init(session_creator, hooks, stop_grace_period_secs) -- luacheck: ignore 212/stop_grace_period_secs
  if session_creator and not session_creator.create_session then
    errors.raise(
      "TypeError",
      "'session_creator' must be a ChiefSessionCreator, not %s",
      text.describe(session_creator)
    )
  end
  self._hooks, self.graph = hook_lib._checked("hooks", hooks), graphs.get_default_graph()._root
  self._was_finalized, self._is_stopped, self._is_closed = self.graph.finalized, false, false
  self._advances, self._step = {}, 0
  local succeeded, err =
    xpcall(self._open, errors.note_frames, self, session_creator or creators.ChiefSessionCreator())
  if succeeded then return end
  self:_release()
  errors.pass_on(err)
end

---@param creator any
function MonitoredSession:_open(creator)
  local hooks, savers = self._hooks, {}
  hook_lib._tell(hooks, "begin")
  self._global_step = global_steps.get_global_step(self.graph)
  self._session, self._coordinator = creator:create_session(), coordinators.Coordinator()
  if self.graph:get_collection(scopes.GraphKeys.QUEUE_RUNNERS)[1] then
    runners.start_queue_runners(self._session, self._coordinator)
  end
  hook_lib._tell(hooks, "after_create_session", self._session, self._coordinator)
  self._step = self._global_step and self._session:run(self._global_step) or 0
  self._is_training = false
  for _, hook in ipairs(hooks) do
    savers[#savers + 1] = class.is(hook, "CheckpointSaverHook") and hook or nil
    self._is_training = self._is_training or hook._is_for_training == true
  end
  local checkpoint = savers[1] and creator._restored and CheckpointReader(creator._restored)
  if savers[1] then
    local keeper = Keeper(self, savers)
    if checkpoint then keeper:resume(checkpoint, creator._restored, creator._checkpoint_dir) end
    self._keeper = keeper
  end
  if creator._is_for_team then
    self._team = Team(self)
    self._team:start(checkpoint)
  end
  hook_lib._tell(hooks, "_start", self)
  if self._keeper then self._keeper:hold_between_runs() end
end

---Whether anything in the graph advances the global step.
---@return boolean
function MonitoredSession:_counts_steps()
  if self._can_advance == nil then
    self._can_advance = reach.advance(self.graph._operations, self._global_step)
  end
  return self._can_advance
end

---Whether a run of these fetches is a step. Outside training, and where nothing counts steps, every run is.
---@param fetches any
---@return boolean
function MonitoredSession:_is_step(fetches)
  if not self._is_training or not self:_counts_steps() then return true end
  for _, fetch in ipairs(nest.flatten(fetches)) do
    if self._advances[fetch] == nil then
      self._advances[fetch] = reach.advance(reach.needed_by(self.graph, fetch), self._global_step)
    end
    if self._advances[fetch] then return true end
  end
  return false
end

---@param fetches any
---@param feed_dict any
---@param options? cg.RunOptions
---@param run_metadata? cg.RunMetadata
---@return any
function MonitoredSession:_run_with_hooks(fetches, feed_dict, options, run_metadata)
  local keeper, step_before = self._keeper, self._step
  if keeper then native.hold_interrupt(true) end
  local results, stops = requests.run(self, fetches, feed_dict, options, run_metadata)
  self._is_stopped = self._is_stopped or stops
  if keeper then
    keeper:after_run(self._step ~= step_before)
  elseif self._team and self._step ~= step_before then
    self._team:after_step(false)
  end
  return results
end

---Like a Session's `run`, with what the hooks add to it.
---@param fetches cg.Nest
---@param feed_dict? any
---@param options? cg.RunOptions
---@param run_metadata? cg.RunMetadata
---@return any
function MonitoredSession:run(fetches, feed_dict, options, run_metadata)
  if self._is_closed then errors.raise("RuntimeError", "Attempted to use a closed Session.") end
  if self._is_stopped then
    errors.raise(
      "RuntimeError",
      "Run called even after should_stop requested. sess:raw_session() can still run"
    )
  end
  local succeeded, results =
    xpcall(self._run_with_hooks, errors.note_frames, self, fetches, feed_dict, options, run_metadata)
  if succeeded then return results end
  if self._keeper then self._keeper:after_failure(fetches, results) end
  errors.pass_on(results)
end

---Whether a hook has asked to stop, the last step is reached, or the session is closed.
---@return boolean
function MonitoredSession:should_stop()
  if self._is_closed then return true end
  self._coordinator:raise_requested_exception()
  if self._keeper then self._keeper:on_question() end
  return self._is_stopped or self._coordinator:should_stop() or self._step >= (self._last_step or math.huge)
end

---The Session inside, whose runs call no hooks.
---@return cg.Session
function MonitoredSession:raw_session() return self._session end

function MonitoredSession:_release()
  if self._is_closed then return end
  self._is_closed, self.graph.finalized = true, self._was_finalized
  hook_lib._tell(self._hooks, "_release")
  if self._session then
    self._coordinator:request_stop()
    self._session:close()
  end
  if self._keeper and native.release_interrupt() then errors.raise("CancelledError", "interrupted") end
end

---Ends the hooks, which writes the last checkpoint, and closes the Session. Closing twice does no harm.
function MonitoredSession:close()
  if self._is_closed then return end
  errors.finally(function() self:_release() end, function()
    if self._keeper then self._keeper:before_close() end
    if self._team then self._team:before_last_checkpoint() end
    self.graph:as_default(function() hook_lib._tell(self._hooks, "end_", self._session) end)
    if self._team then self._team:after_last_checkpoint() end
  end)
  self._coordinator:raise_requested_exception()
end

---@param succeeded boolean
---@param ... any
---@return any ...
function MonitoredSession:_leave(succeeded, ...)
  if succeeded then return ... end
  local err = ...
  if errors.is_error(err) and err.code == "OutOfRangeError" then return end
  if self._keeper and not self._is_closed then pcall(self._keeper.save_what_waits, self._keeper) end -- err matters more
  self:_release()
  errors.pass_on(err)
end

---What `cg.with` runs its body in.
---@param body function
---@return any ...
function MonitoredSession:_enter(body) return self:_leave(xpcall(body, errors.note_frames, self)) end

---@return string
function MonitoredSession:__tostring()
  return self._is_closed and "<cg.train.MonitoredSession, closed>" or "<cg.train.MonitoredSession>"
end

M.MonitoredSession = api.publish(MonitoredSession)

-- The usual calls need none of the checks of arguments, which would cost more than a small step.
for _, name in ipairs({ "run", "should_stop" }) do
  local checked = MonitoredSession[name]
  local plain, takes_fetches = api.originals[checked], name == "run"
  MonitoredSession[name] = function(self, fetches, feed_dict, ...)
    local is_usual = type(self) == "table"
      and rawget(self, "_hooks")
      and (fetches ~= nil) == takes_fetches
      and select("#", ...) == 0
      and (
        feed_dict == nil
        or type(feed_dict) == "table" and type((next(feed_dict))) == "table" and not getmetatable(feed_dict)
      )
    if is_usual then return plain(self, fetches, feed_dict) end
    return checked(self, fetches, feed_dict, ...)
  end
  api.originals[MonitoredSession[name]] = checked
end

---A MonitoredSession that makes its own ChiefSessionCreator.
---@class cg.SingularMonitoredSession: cg.MonitoredSession
local SingularMonitoredSession = class.new("SingularMonitoredSession", MonitoredSession)

---@param hooks? any[]
---@param scaffold? cg.Scaffold
---@param master? string Only "", the process itself.
---@param config? cg.ConfigProto
---@param checkpoint_dir? string Its latest checkpoint is restored, if it has one.
---@param stop_grace_period_secs? number Has no effect, since queue runners have no threads.
---@param checkpoint_filename_with_path? string The prefix of a checkpoint to restore instead.
function SingularMonitoredSession:init(
  hooks,
  scaffold,
  master,
  config,
  checkpoint_dir,
  stop_grace_period_secs,
  checkpoint_filename_with_path
)
  local creator =
    creators.ChiefSessionCreator(scaffold, master, config, checkpoint_dir, checkpoint_filename_with_path)
  MonitoredSession.init(self, creator, { hooks = hooks, stop_grace_period_secs = stop_grace_period_secs })
end

M.SingularMonitoredSession = api.publish(SingularMonitoredSession)

return M
