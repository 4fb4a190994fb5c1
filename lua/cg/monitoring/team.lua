-- Keeps the training sessions of several ranks together. Only rank 0 reads and writes checkpoints, so it hands out the
-- variables, and collects and hands out each rank's state of input and random numbers.
local array = require("cg.core.array")
local class = require("cg.core.class")
local dtypes = require("cg.core.dtypes")
local log = require("cg.core.log")
local native = require("cg.native")
local parcels = require("cg.resuming.parcels")
local resuming = require("cg.resuming")
local world = require("cg.core.world")

local RANKS_KEY, RANK_PREFIX = "_CGLUA_RANKS", "_CGLUA_RANK/%d/"

-- What a rank says at a meeting, as bits.
local WANTS_STATES, STOPS, INPUT_ENDED = 1, 2, 4

---@class cg.Team
---@field monitor cg.MonitoredSession
---@field place cg.WorldPlace
---@field states table<string, cg.Array> On rank 0: those of the others, under their keys in a checkpoint.
---@field step? integer The one after which they were collected.
---@overload fun(monitor: cg.MonitoredSession): cg.Team
local Team = class.new("Team")

---@param monitor cg.MonitoredSession
function Team:init(monitor)
  self.monitor, self.place, self.states = monitor, world.place(), {}
end

---@param subject string
---@param parcel_for fun(rank: integer): table<string, cg.Array>?
---@return table<string, cg.Array>[] received From each rank.
function Team:exchange(subject, parcel_for)
  local sent = {}
  for k = 1, self.place.size do
    sent[k] = parcels.pack(parcel_for(k - 1) or {})
  end
  local received = native.exchange_with_ranks(subject, sent)
  for k, bytes in ipairs(received) do
    received[k] = parcels.unpack(bytes)
  end
  return received
end

---@param input_ended boolean
function Team:collect(input_ended)
  local own = self.place.rank > 0 and resuming.capture(self.monitor._session, { input_ended = input_ended })
    or nil
  local received = self:exchange(
    "the writing of a checkpoint",
    function(rank) return rank == 0 and own or nil end
  )
  self.states, self.step = { [RANKS_KEY] = array.new({ self.place.size }, dtypes.int64) }, self.monitor._step
  for k, state in ipairs(received) do
    for key, value in pairs(state) do
      self.states[RANK_PREFIX:format(k - 1) .. key] = value
    end
  end
end

---Does what any rank asks for.
---@param subject string
---@param wants_states boolean
---@param is_last? boolean
function Team:meet(subject, wants_states, is_last)
  local monitor, keeper = self.monitor, self.monitor._keeper
  local wishes = (wants_states and WANTS_STATES or 0)
    + (monitor._is_stopped and STOPS or 0)
    + (keeper and keeper.input_ended and INPUT_ENDED or 0)
  for _, others in ipairs(native.meet_ranks(subject, wishes, is_last)) do
    wishes = bit.bor(wishes, others)
  end
  monitor._is_stopped = bit.band(wishes, STOPS) ~= 0
  if bit.band(wishes, WANTS_STATES) ~= 0 then self:collect(bit.band(wishes, INPUT_ENDED) ~= 0) end
end

---Whether a checkpoint has a state for each of these ranks.
---@param reader cg.CheckpointReader
---@return boolean
function Team:fits(reader)
  if not reader:has_tensor("_CGLUA_VERSION") then return false end
  ---@type any
  local saved = reader:has_tensor(RANKS_KEY) and reader:_array(RANKS_KEY)
  local count = saved and saved.size == 1 and saved:item() or 1
  if count == self.place.size then return true end
  local message = "the checkpoint has the state of %s, not of %d. The variables are restored, but the other ranks' input "
    .. "starts from its beginning"
  log.warn(message, count == 1 and "1 rank" or count .. " ranks", self.place.size)
  return false
end

---@param checkpoint? cg.CheckpointReader The one that this rank has resumed from.
function Team:start(checkpoint)
  local reader = self.place.rank == 0 and checkpoint and self:fits(checkpoint) and checkpoint
  local function saved_state(rank)
    local prefix, state = RANK_PREFIX:format(rank), {}
    for key in pairs(reader and reader._entries or {}) do
      if key:sub(1, #prefix) == prefix then state[key:sub(#prefix + 1)] = assert(reader):_array(key) end
    end
    return state
  end
  local own = self:exchange("the start of training", saved_state)[1]
  resuming.restore(self.monitor._session, function(key) return own[key] end)
  self:meet("the start of training", self.monitor._keeper ~= nil)
end

---A stop on one rank stops all.
---@param is_saved boolean Whether this rank will write a checkpoint of the step.
function Team:after_step(is_saved) self:meet("the end of a step", is_saved) end

function Team:before_last_checkpoint()
  local keeper = self.monitor._keeper
  self:meet(
    "the end of training",
    keeper ~= nil and (self.step ~= self.monitor._step or keeper.input_ended),
    true
  )
end

---The others wait, so that the checkpoint is there when their sessions have closed.
function Team:after_last_checkpoint() self:meet("the last checkpoint", false) end

---@param own table<string, cg.Array>
---@return table<string, cg.Array> all With the states of the other ranks, if they are of this step.
function Team:with_states(own)
  local all = {}
  for _, tensors in ipairs({ own, self.step == self.monitor._step and self.states or nil }) do
    for key, value in pairs(tensors) do
      all[key] = value
    end
  end
  return all
end

return Team
