-- Joining a job, and this process's place in it.
local native = require("cg.native")
local settings = require("cg.core.settings")
local world = require("cg.core.world")

local M = {}

---Joins the job that `mpirun` or `srun` has started; without those, the process is the only rank. Call it first of all.
---From then on, only rank 0 writes summaries and checkpoints, and the ranks of a host share its cores.
---
---    cg.distribute.init()
---    print(cg.distribute.rank(), cg.distribute.size()) --> 0	1
function M.init() native.join_world(not settings.has_own_threads) end

---Whether `init` has been called.
---@return boolean
function M.is_initialized() return world.place().is_joined end

---The number of this process among all, from 0.
---@return integer
function M.rank() return world.joined_place().rank end

---How many processes the job has.
---@return integer
function M.size() return world.joined_place().size end

---The number of this process among those of its host, from 0.
---@return integer
function M.local_rank() return world.joined_place().local_rank end

---How many of the job's processes this host has.
---@return integer
function M.local_size() return world.joined_place().local_size end

---Returns once every rank has called it. It is no op: it waits at once.
function M.barrier()
  world.joined_place()
  native.meet_ranks("cg.distribute.barrier()", 0)
end

return M
