-- What a checkpoint holds.
local CheckpointReader = require("cg.saving.reader")
local text = require("cg.core.text")

local M = { NewCheckpointReader = CheckpointReader }

---Opens a checkpoint for reading.
---@param ckpt_dir_or_file string Its prefix, any of its files, or a folder for its latest.
---@return cg.CheckpointReader
function M.load_checkpoint(ckpt_dir_or_file) return CheckpointReader(ckpt_dir_or_file) end

---The value of one variable in a checkpoint: an Array, or for a scalar a Lua value.
---@param ckpt_dir_or_file string Its prefix, any of its files, or a folder for its latest.
---@param name string With or without ":0".
---@return any
function M.load_variable(ckpt_dir_or_file, name)
  local reader = CheckpointReader(ckpt_dir_or_file)
  return reader:get_tensor(reader:_key_for(name))
end

---A `{ name, shape }` for each tensor in a checkpoint, sorted by name.
---@param ckpt_dir_or_file string Its prefix, any of its files, or a folder for its latest.
---@return table[]
function M.list_variables(ckpt_dir_or_file)
  local shapes, list = CheckpointReader(ckpt_dir_or_file):get_variable_to_shape_map(), {}
  for k, name in ipairs(text.sorted_keys(shapes)) do
    list[k] = { name, shapes[name] }
  end
  return list
end

return M
