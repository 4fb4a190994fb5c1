-- Makes the Session of a monitored session, and gives its variables their values.
local api = require("cg.core.api")
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local latest = require("cg.monitoring.latest")
local scaffolds = require("cg.monitoring.scaffold")
local sessions = require("cg.core.session")

local M = {}

---Makes a Session whose variables come from a checkpoint, or else from their initializers.
---@class cg.ChiefSessionCreator
---@field _scaffold cg.Scaffold
---@field _config? cg.ConfigProto
---@field _checkpoint_dir? string
---@field _checkpoint? string
---@field _restored? string The checkpoint that the last Session came from.
---@field _is_for_team? boolean Whether all ranks make such a Session, and train one model.
---@overload fun(...: any): cg.ChiefSessionCreator
local ChiefSessionCreator = class.new("ChiefSessionCreator")

---@param scaffold? cg.Scaffold
---@param master? string Only "", the process itself.
---@param config? cg.ConfigProto
---@param checkpoint_dir? string Its latest checkpoint is restored, if it has one.
---@param checkpoint_filename_with_path? string The prefix of a checkpoint to restore instead.
function ChiefSessionCreator:init(scaffold, master, config, checkpoint_dir, checkpoint_filename_with_path)
  api.one_of("master", master or "", { "" })
  if checkpoint_dir and checkpoint_filename_with_path then
    errors.raise("ValueError", "give 'checkpoint_dir' or 'checkpoint_filename_with_path', not both")
  end
  self._scaffold, self._config = scaffold or scaffolds.Scaffold(), config
  self._checkpoint_dir, self._checkpoint = checkpoint_dir, checkpoint_filename_with_path
end

---@param session cg.Session
---@param ready_op any
---@param cause string
local function check_ready(session, ready_op, cause)
  local names = session:run(ready_op)
  if type(names) ~= "userdata" or names.size == 0 then return end
  local listed = table.concat(names:reshape({ -1 }):totable(), ", ")
  errors.raise("RuntimeError", "%s left these variables without a value: %s", cause, listed)
end

---@param session cg.Session
function ChiefSessionCreator:_prepare(session)
  local scaffold, folder = self._scaffold, self._checkpoint_dir
  self._restored = self._checkpoint or folder and latest.find(folder)
  if self._restored then
    latest.read(folder, self._restored, function() scaffold.saver:restore(session, self._restored) end)
  else
    if folder then latest.warn_of_unlisted(folder) end
    session:run(scaffold.init_op, { feed_dict = scaffold.init_feed_dict })
    if scaffold.init_fn then scaffold.init_fn(session) end
  end
  check_ready(session, scaffold.ready_for_local_init_op, self._restored and "the Saver" or "the init_op")
  session:run(scaffold.local_init_op)
  check_ready(session, scaffold.ready_op, "the local_init_op")
end

---Finalizes the Scaffold, and with it the default graph.
---@return cg.Session
function ChiefSessionCreator:create_session()
  self._scaffold:finalize()
  local session = sessions.Session("", nil, self._config)
  local succeeded, err = xpcall(self._prepare, errors.note_frames, self, session)
  if succeeded then return session end
  session:close()
  errors.pass_on(err)
  return session
end

M.ChiefSessionCreator = api.publish(ChiefSessionCreator)

return M
