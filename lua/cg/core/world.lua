-- This process's place among the ranks of a job. Until cg.distribute.init, it is rank 0 of 1.
local errors = require("cg.core.errors")
local native = require("cg.native")

local M = {}

---@class cg.WorldPlace
---@field is_joined boolean
---@field rank integer
---@field size integer
---@field local_rank integer
---@field local_size integer

---@type fun(): cg.WorldPlace
M.place = native.place_in_world

---The place, for what makes no sense before the join.
---@return cg.WorldPlace
function M.joined_place()
  local place = M.place()
  if not place.is_joined then errors.raise("ValueError", "call cg.distribute.init() first") end
  return place
end

---Whether this is the rank that writes summaries and checkpoints, and shows progress.
---@return boolean
function M.is_chief() return M.place().rank == 0 end

return M
