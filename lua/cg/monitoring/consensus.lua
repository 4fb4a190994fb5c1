-- Lets the ranks that have trained together go on alike, though only rank 0 sees the checkpoints. All must make each call.
local native = require("cg.native")
local parcels = require("cg.resuming.parcels")
local world = require("cg.core.world")

local M = {}

---Whether something holds on every rank.
---@param subject string Follows "rank 0 is at" in an error.
---@param holds any
---@return boolean
function M.all(subject, holds)
  for _, vote in ipairs(native.meet_ranks(subject, holds and 1 or 0)) do
    if vote == 0 then return false end
  end
  return true
end

---The value that rank 0 gives.
---@param subject string
---@param value any Numbers, strings, booleans and Arrays, or tables of them.
---@return any
function M.of_chief(subject, value)
  local own, sent = world.is_chief() and parcels.pack(value) or "", {}
  for k = 1, world.place().size do
    sent[k] = k > 1 and own or ""
  end
  local received = native.exchange_with_ranks(subject, sent)[1]
  if world.is_chief() then return value end
  return parcels.unpack(received)
end

return M
