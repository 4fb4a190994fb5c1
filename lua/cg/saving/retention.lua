-- Which of its checkpoints a Saver keeps.
local class = require("cg.core.class")
local files = require("cg.saving.files")
local log = require("cg.core.log")
local errors = require("cg.core.errors")

---@class cg.KeptCheckpoint
---@field prefix string
---@field time number
---@field is_own? boolean This Saver wrote it.

---@class cg.Retention
---@field kept cg.KeptCheckpoint[] The oldest first.
---@field _most integer 0 for no limit.
---@field _interval number Seconds between those that are kept for good.
---@field _next_lasting number The first one after this time is kept for good.
---@overload fun(most: integer, hours: number): cg.Retention
local Retention = class.new("Retention")

---@param most integer
---@param hours number
function Retention:init(most, hours)
  self.kept, self._most, self._interval = {}, most, hours * 3600
  self._next_lasting = os.time() + self._interval
end

---@param checkpoints cg.KeptCheckpoint[]
---@return string[]
function Retention.prefixes_of(checkpoints)
  local prefixes = {}
  for k, checkpoint in ipairs(checkpoints) do
    prefixes[k] = checkpoint.prefix
  end
  return prefixes
end

---What to keep and what to drop, once there is a new checkpoint. Each is in only one of the lists, however its
---prefix was spelt. Without a limit none is dropped, and as in TensorFlow none is remembered.
---@param prefix string
---@return cg.KeptCheckpoint[] kept
---@return cg.KeptCheckpoint[] dropped
function Retention:plan(prefix)
  if self._most == 0 then return {}, {} end
  local kept, dropped = { { prefix = prefix, time = os.time(), is_own = true } }, {}
  local seen = { [files.identity(prefix)] = true }
  for k = #self.kept, 1, -1 do
    local identity = files.identity(self.kept[k].prefix)
    if not seen[identity] then table.insert(#kept < self._most and kept or dropped, 1, self.kept[k]) end
    seen[identity] = true
  end
  return kept, dropped
end

---Carries out a plan. A checkpoint that the Saver was only told of is deleted only from the folder that it saves
---in: the state file of a copied folder may still name those of the original.
---@param kept cg.KeptCheckpoint[]
---@param dropped cg.KeptCheckpoint[]
---@param folder string
---@param meta_graph_suffix string
function Retention:apply(kept, dropped, folder, meta_graph_suffix)
  self.kept = kept
  for _, checkpoint in ipairs(dropped) do
    if checkpoint.time > self._next_lasting then
      self._next_lasting = self._next_lasting + self._interval
    elseif
      checkpoint.is_own or files.real_folder((files.split(checkpoint.prefix))) == files.real_folder(folder)
    then
      local removed, err = pcall(files.remove, checkpoint.prefix, meta_graph_suffix)
      if not removed then log.warn("an old checkpoint stays: %s", errors.message_of(err)) end
    end
  end
end

return Retention
