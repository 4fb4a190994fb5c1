-- The hook of cg.distribute.
local api = require("cg.core.api")
local class = require("cg.core.class")
local collectives = require("cg.distribute.collectives")
local hook_lib = require("cg.monitoring.hook")

---Broadcasts the global variables once the Session is made. A MonitoredTrainingSession and an Estimator do that from
---rank 0 without it.
---@class cg.BroadcastGlobalVariablesHook: cg.SessionRunHook
---@field _root_rank integer
---@field _op cg.Operation
---@overload fun(root_rank: integer): cg.BroadcastGlobalVariablesHook
local BroadcastGlobalVariablesHook = class.new("BroadcastGlobalVariablesHook", hook_lib.SessionRunHook)

---@param root_rank integer
---@param device? string Only "".
function BroadcastGlobalVariablesHook:init(root_rank, device)
  api.one_of("device", device or "", { "" })
  self._root_rank = root_rank
end
api.publish(BroadcastGlobalVariablesHook)

function BroadcastGlobalVariablesHook:begin()
  self._op = collectives.broadcast_global_variables(self._root_rank)
end

---@param session cg.Session
function BroadcastGlobalVariablesHook:after_create_session(session) session:run(self._op) end

return BroadcastGlobalVariablesHook
