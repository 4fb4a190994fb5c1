-- Decides at which moments a training session is saved, so that a resumed script goes on as an unbroken one would.
--
-- A step is a run that changes the global step. One turn of the script's loop is a step and whatever runs go with it,
-- and a checkpoint must lie between two turns. In a loop that asks `should_stop`, a turn ends there; in any other,
-- with its step. Ctrl-C is held back until then. What a script does between two epochs belongs to the next step's turn,
-- since a resumed script starts with an epoch and would leave it out.
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local latest = require("cg.monitoring.latest")
local log = require("cg.core.log")
local native = require("cg.native")
local progress = require("cg.monitoring.progress")
local resuming = require("cg.resuming")
local world = require("cg.core.world")

---@class cg.Keeper
---@field monitor cg.MonitoredSession
---@field savers cg.CheckpointSaverHook[]
---@field restored? string The checkpoint that the session came from.
---@field has_stepped boolean
---@field was_asked boolean Whether `should_stop` was called since the last step.
---@field turn_is_open boolean
---@field is_interrupted boolean Whether a Ctrl-C was waiting at the end of a run.
---@field input_ended boolean Whether a step has failed for lack of input, and none has followed.
---@field saved_step? integer That of the last checkpoint.
---@field spoilt_by? string Why the state is not fit to be saved.
---@field extras? table<string, cg.Array> The state besides the variables, as it was after `extras_runs` runs.
---@field extras_runs integer
---@field seen_runs? integer How many runs the Session had made after the last monitored one.
---@overload fun(monitor: cg.MonitoredSession, savers: cg.CheckpointSaverHook[]): cg.Keeper
local Keeper = class.new("Keeper")

---@param monitor cg.MonitoredSession
---@param savers cg.CheckpointSaverHook[]
function Keeper:init(monitor, savers)
  self.monitor, self.savers = monitor, savers
  self.has_stepped, self.was_asked, self.turn_is_open = false, false, false
  self.is_interrupted, self.input_ended, self.seen_runs = false, false, monitor._session._runs
end

---Takes up the state besides the variables, from the checkpoint that those came from.
---@param reader cg.CheckpointReader
---@param restored string The checkpoint, as the script or the folder names it.
---@param folder? string The one in which it was found.
function Keeper:resume(reader, restored, folder)
  local monitor = self.monitor
  local function get_tensor(key) return reader:has_tensor(key) and reader:_array(key) or nil end
  if world.is_chief() then -- the state is that of rank 0, whose examples another rank would repeat
    latest.read(folder, restored, function() resuming.restore(monitor._session, get_tensor) end)
  end
  self.restored = reader.prefix
  progress.say("Resuming at step %d, from %s", monitor._step, restored)
end

---The state besides the variables. It is taken only once between two runs, and so does not count a batch that the
---script draws in advance.
---@return table<string, cg.Array>
function Keeper:state()
  local session = self.monitor._session
  if not self.extras or self.extras_runs ~= session._runs then
    self.extras = resuming.capture(session, { input_ended = self.input_ended })
    self.extras_runs = session._runs
  end
  local own = assert(self.extras)
  return self.monitor._team and self.monitor._team:with_states(own) or own
end

---A Ctrl-C that is held as in a run waits without a time limit, as it must while it would cost steps.
---@return boolean interrupt_waits
function Keeper:hold_between_runs() return native.hold_interrupt(self.saved_step ~= self.monitor._step) end

---@return boolean
function Keeper:is_due()
  for _, saver in ipairs(self.savers) do
    if saver:_is_due() then return true end
  end
  return false
end

function Keeper:save_if_due()
  for _, saver in ipairs(self.savers) do
    if saver:_is_due() then saver:_save() end
  end
end

function Keeper:stop_for_interrupt()
  self.is_interrupted = false
  for _, saver in ipairs(self.savers) do
    saver:_save_news()
    progress.say("Saved step %d in %s. Run again to go on from there.", self.monitor._step, saver._saved_path)
  end
  native.release_interrupt()
  errors.raise("CancelledError", "interrupted")
end

function Keeper:end_turn()
  self.turn_is_open = false
  if self.spoilt_by then return end
  native.hold_interrupt(true)
  if self.is_interrupted then self:stop_for_interrupt() end
  self:save_if_due()
  self:hold_between_runs()
  self.extras = nil
end

---@param is_step boolean
function Keeper:after_run(is_step)
  self.is_interrupted, self.seen_runs = self:hold_between_runs(), self.monitor._session._runs
  if is_step then
    local waits_for_question = self.was_asked
    self.has_stepped, self.was_asked, self.input_ended, self.spoilt_by = true, false, false, nil
    self.turn_is_open = self.is_interrupted or self:is_due()
    if self.monitor._team then
      self.monitor._team:after_step(self.turn_is_open or self.monitor._is_stopped)
    end
    if self.turn_is_open or self.monitor._is_stopped then self:state() end
    if self.turn_is_open and not waits_for_question then self:end_turn() end
  elseif self.is_interrupted and not self.has_stepped then
    self:stop_for_interrupt()
  end
end

---Catches up with steps that the script made through the raw Session, and with Ctrl-C.
function Keeper:before_close()
  local monitor, waits = self.monitor, native.hold_interrupt(true)
  if self.seen_runs ~= monitor._session._runs then
    local step = monitor._session:run(monitor._global_step)
    self.has_stepped, monitor._step = self.has_stepped or step ~= monitor._step, step
  end
  if waits and not self.spoilt_by then self:stop_for_interrupt() end
end

function Keeper:on_question()
  self.was_asked = true
  if (self.turn_is_open or self.is_interrupted) and not self.input_ended then self:end_turn() end
end

local SPOILS = { CancelledError = true, DeadlineExceededError = true, NanLossDuringTrainingError = true }

---@param fetches any
---@param err any
function Keeper:after_failure(fetches, err)
  local code = errors.is_error(err) and err.code or ""
  if SPOILS[code] then self.spoilt_by = code end
  self:hold_between_runs()
  if code ~= "OutOfRangeError" or not self.monitor:_is_step(fetches) then return end
  self.input_ended = true
  for _, saver in ipairs(self.savers) do
    saver:_note_end_of_epoch()
  end
end

---Whether the session is fit to be saved as it closes.
---@return boolean
function Keeper:may_save_last()
  if self.spoilt_by then log.warn("no last checkpoint is written, because of the %s", self.spoilt_by) end
  return not self.spoilt_by
end

---After an error of the script, writes a checkpoint that only waited for the end of the turn, or of the session.
function Keeper:save_what_waits()
  if self.spoilt_by or self.extras_runs ~= self.monitor._session._runs then return end
  if self.turn_is_open then self:save_if_due() end
  for _, saver in ipairs(self.monitor._is_stopped and self.savers or {}) do
    saver:_save_news()
  end
end

return Keeper
