-- One FileWriter for each folder, since TensorBoard may ignore all but the newest of several.
local FileWriter = require("cg.summary.file_writer")
local gfile = require("cg.system.gfile")
local native = require("cg.native")
local world = require("cg.core.world")

local M = {}

---@type table<string, { writer: cg.FileWriter, users: integer }> By the folder's real path.
local shared = {}

---The folder's writer, and a function to call when done with it. It is closed when nobody uses it, so that it does
---not go on in an old file after another process has written to the folder.
---@param logdir string
---@return cg.FileWriter
---@return fun() give_back
function M._borrow(logdir)
  if not world.is_chief() then
    return FileWriter(logdir), function() end
  end
  gfile.MakeDirs(logdir)
  local folder = native.real_path(logdir)
  local entry = shared[folder] or { writer = FileWriter(logdir), users = 0 }
  shared[folder], entry.users = entry, entry.users + 1
  entry.writer:reopen()
  return entry.writer,
    function()
      entry.users = entry.users - 1
      if entry.users > 0 then return end
      entry.writer:close()
      if shared[folder] == entry then shared[folder] = nil end
    end
end

---The writer that hooks use for this folder. It stays open until `clear`.
---@param logdir string
---@return cg.FileWriter
function M.get(logdir) return (M._borrow(logdir)) end

---Closes and forgets all these writers.
function M.clear()
  for _, entry in pairs(shared) do
    entry.writer:close()
  end
  shared = {}
end

return M
