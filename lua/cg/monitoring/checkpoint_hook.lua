-- The hook that writes checkpoints. cg.monitoring.keeper tells it when it may.
local SessionLog = require("cg.summary.session_log")
local api = require("cg.core.api")
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local files = require("cg.saving.files")
local graph_export = require("cg.monitoring.graph_export")
local hook_lib = require("cg.monitoring.hook")
local schedule = require("cg.monitoring.schedule")
local scopes = require("cg.core.scopes")
local state = require("cg.saving.state")
local summary_hooks = require("cg.monitoring.summary_hooks")

local M = {}

---Is told of the checkpoints of a CheckpointSaverHook. Extend it, or give a plain table with some of its methods.
---@class cg.CheckpointSaverListener
local CheckpointSaverListener = class.new("CheckpointSaverListener")
CheckpointSaverListener.extend = class.extend

function CheckpointSaverListener:init() end

---Called before the Session is made: the last chance to add nodes.
function CheckpointSaverListener:begin() end

---@param _session cg.Session
---@param _global_step_value integer
function CheckpointSaverListener:before_save(_session, _global_step_value) end

---@param _session cg.Session
---@param _global_step_value integer
---@return boolean? stop True stops the training.
function CheckpointSaverListener:after_save(_session, _global_step_value) end

---Called as the session closes, unless an error or Ctrl-C ends it.
---@param _session cg.Session
---@param _global_step_value integer
function CheckpointSaverListener:end_(_session, _global_step_value) end

M.CheckpointSaverListener = api.publish(CheckpointSaverListener)

---Writes a checkpoint at the start, on a schedule, on Ctrl-C and at the end. It holds the state of random ops and of
---the input too. The hook also writes the graph, as `graph.pbtxt` and for TensorBoard.
---@class cg.CheckpointSaverHook: cg.WritingHook
---@field _save_path string
---@field _saver? cg.Saver
---@field _scaffold? cg.Scaffold
---@field _own_listeners any[]
---@field _guests? any[] More listeners, for the next session only.
---@field _listeners any[]
---@field _monitor cg.MonitoredSession
---@field _active_saver cg.Saver
---@field _saved_path string The last checkpoint.
---@field _ends_epoch boolean Whether that was of the last step of an epoch.
---@field _saved_runs integer How many runs the Session had made by then.
---@overload fun(...: any): cg.CheckpointSaverHook
local CheckpointSaverHook = class.new("CheckpointSaverHook", summary_hooks._WritingHook)
CheckpointSaverHook._is_for_training = true

---@param checkpoint_dir string
---@param save_secs? number
---@param save_steps? integer Saves at the multiples of this.
---@param saver? cg.Saver If left out: that of `scaffold`, or else the one in GraphKeys.SAVERS.
---@param checkpoint_basename? string "model.ckpt" if left out.
---@param scaffold? cg.Scaffold
---@param listeners? any[] CheckpointSaverListeners.
function CheckpointSaverHook:init(
  checkpoint_dir,
  save_secs,
  save_steps,
  saver,
  checkpoint_basename,
  scaffold,
  listeners
)
  if saver and scaffold then errors.raise("ValueError", "give 'saver' or 'scaffold', not both") end
  if checkpoint_dir == "" then
    errors.raise("ValueError", "the checkpoint folder's name is empty; use '.' for the current folder")
  end
  schedule._check("save_secs", save_secs, "save_steps", save_steps)
  self._timer, self._saver, self._scaffold =
    schedule.SecondOrStepTimer(save_secs, save_steps), saver, scaffold
  self._output_dir = checkpoint_dir
  self._save_path = checkpoint_dir:gsub("/+$", "") .. "/" .. (checkpoint_basename or "model.ckpt")
  self._own_listeners = hook_lib._checked("listeners", listeners, CheckpointSaverListener)
end
M.CheckpointSaverHook = api.publish(CheckpointSaverHook)

function CheckpointSaverHook:begin()
  summary_hooks._WritingHook.begin(self)
  self._listeners, self._guests = hook_lib._joined(self._own_listeners, self._guests), nil
  hook_lib._tell(self._listeners, "begin")
end

---@param graph cg.Graph
---@return cg.Saver
local function saver_of(graph)
  local savers = graph:get_collection(scopes.GraphKeys.SAVERS)
  if #savers ~= 1 then
    local message =
      "the collection GraphKeys.SAVERS has %d items; give CheckpointSaverHook a 'saver' or a 'scaffold'"
    errors.raise("RuntimeError", message, #savers)
  end
  return savers[1]
end

---@param monitor cg.MonitoredSession
function CheckpointSaverHook:_start(monitor)
  self._monitor = monitor
  self._active_saver = self._saver or self._scaffold and self._scaffold.saver or saver_of(monitor.graph)
  local earlier = state.get_checkpoint_state(self._output_dir)
  if earlier and not self._active_saver.last_checkpoints[1] then
    self._active_saver:recover_last_checkpoints(earlier.all_model_checkpoint_paths)
  end
  graph_export.write_text(monitor.graph, self._output_dir)
  graph_export.add_to(monitor.graph, self._writer)
  self:_announce(monitor)
  local path, restored = ("%s-%d"):format(self._save_path, monitor._step), monitor._keeper.restored
  self:_save(restored and files.identity(restored) == files.identity(path) and path or nil)
end

---@return boolean
function CheckpointSaverHook:_is_due() return self._ends_epoch or self._timer:_is_due(self._monitor._step) end

---A checkpoint of an epoch's last step lacks what the script does before the next epoch, so the next step gets one too.
function CheckpointSaverHook:_note_end_of_epoch()
  self._ends_epoch = self._timer:last_triggered_step() == self._monitor._step
end

---@param existing? string A checkpoint that already holds the present state.
function CheckpointSaverHook:_save(existing)
  local monitor = self._monitor
  local session, step = monitor._session, monitor._step
  local listeners = step ~= self._timer:last_triggered_step() and self._listeners or {}
  hook_lib._tell(listeners, "before_save", session, step)
  self._saved_path = existing
    or graph_export.quietly(
      monitor.graph,
      function()
        return self._active_saver:_save(session, self._save_path, step, { extras = monitor._keeper:state() })
      end
    )
  self._timer:update_last_triggered_step(step)
  self._writer:add_session_log(SessionLog(SessionLog.CHECKPOINT, self._save_path), step)
  self._saved_runs, self._ends_epoch, monitor._keeper.saved_step = session._runs, false, step
  if hook_lib._tell(listeners, "after_save", session, step) then monitor._is_stopped = true end
end

---Saves, unless the last checkpoint would resume to the same. A session that only looked at a model changes nothing.
function CheckpointSaverHook:_save_news()
  local monitor, keeper = self._monitor, assert(self._monitor._keeper)
  local is_news = keeper.has_stepped or keeper.input_ended or not monitor:_counts_steps()
  if is_news and monitor._session._runs ~= self._saved_runs then self:_save() end
end

---@param session cg.Session
function CheckpointSaverHook:end_(session)
  if not self._monitor._keeper:may_save_last() then return end
  self:_save_news()
  hook_lib._tell(self._listeners, "end_", session, self._monitor._step)
end

return M
