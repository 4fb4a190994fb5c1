-- cg.SessionLog: the start, the end and the checkpoints of training, as events.
local api = require("cg.core.api")
local class = require("cg.core.class")

---An event of training, for `FileWriter:add_session_log`. A loop that resumes by hand writes a START with the first
---step that it will write, as it also did when it began.
---@class cg.SessionLog
---@field status integer
---@field checkpoint_path? string
---@field msg? string
---@overload fun(status?: integer, checkpoint_path?: string, msg?: string): cg.SessionLog
local SessionLog = class.new("SessionLog")
SessionLog.STATUS_UNSPECIFIED, SessionLog.START, SessionLog.STOP, SessionLog.CHECKPOINT = 0, 1, 2, 3

---@param status? integer `cg.SessionLog.START`, `STOP` or `CHECKPOINT`.
---@param checkpoint_path? string
---@param msg? string
function SessionLog:init(status, checkpoint_path, msg)
  self.status = api.one_of("status", status or 0, { 0, 1, 2, 3 })
  self.checkpoint_path, self.msg = checkpoint_path, msg
end

return api.publish(SessionLog)
