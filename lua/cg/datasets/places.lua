-- The places of the readers' data sets in their epochs, under names that the same script gives them again.
local errors = require("cg.core.errors")
local text = require("cg.core.text")

local M = {}

---@class cg.Place
---@field order cg.Array
---@field position integer
---@field epochs_completed integer

---@class cg.PlaceSlot
---@field line? string Where its set was read.
---@field is_used? boolean Its set has given a batch.
---@field waiting? cg.Place Restored for it, until a set goes on from there.

---@type table<string, cg.PlaceSlot>
local slots = {}

---@type table<cg.PlaceSlot, cg.DataSet>
local holders = setmetatable({}, { __mode = "v" })

---The Session for which places are waiting.
---@type { session?: cg.Session }
local resumed = setmetatable({}, { __mode = "v" })

---@param slot cg.PlaceSlot
---@return cg.Place?
local function waiting_at(slot) return resumed.session and resumed.session._handle and slot.waiting or nil end

---@param set cg.DataSet
---@param place cg.Place
local function move(set, place)
  if place.order.size ~= set.num_examples then return end
  set._order, set._position, set.epochs_completed = place.order, place.position, place.epochs_completed
end

---Names a new set, as the first, second... with its content. A line that is run again, as an input function is,
---reads a successor to the set that it read and used before.
---@param set cg.DataSet
---@param content string
---@return boolean is_resumed It starts at a restored place, or a shard of it will.
function M.enter(set, content)
  local line, number = errors.user_line(), 0
  local name, slot
  repeat
    number = number + 1
    name = content .. "_" .. number
    slot = slots[name] or {}
  until slot.line == nil or (slot.is_used and slot.line == (line or ""))
  slots[name], holders[slot], set._slot, set._content = slot, set, slot, content
  slot.line, slot.is_used = line or "", false
  local place = waiting_at(slot)
  if place then move(set, place) end
  for other_name, other in pairs(slots) do
    if other_name:find(content .. "_shard_", 1, true) and waiting_at(other) then return true end
  end
  return place ~= nil
end

---@param set cg.DataSet One that is giving a batch.
function M.note_use(set)
  local slot = set._slot
  if slot then
    holders[slot], slot.is_used, slot.waiting = set, true, nil
  end
end

---@return table<string, cg.Place>
function M.capture()
  local places = {}
  for name, slot in pairs(slots) do
    local set = slot.is_used and holders[slot]
    places[name] = waiting_at(slot)
      or set and { order = set._order, position = set._position, epochs_completed = set.epochs_completed }
      or nil
  end
  return places
end

---Moves the sets that there are, and those that are read while the Session is open.
---@param session cg.Session
---@param places table<string, cg.Place>
function M.restore(session, places)
  resumed.session = session
  for _, slot in pairs(slots) do
    slot.waiting = nil
  end
  for _, name in ipairs(text.sorted_keys(places)) do
    local slot = slots[name] or {}
    slots[name], slot.waiting = slot, places[name]
    if holders[slot] then move(holders[slot], places[name]) end
  end
end

return M
