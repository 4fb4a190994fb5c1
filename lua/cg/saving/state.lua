-- The state file, named `checkpoint`, which lists the checkpoints of a folder and says which is the latest.
local errors = require("cg.core.errors")
local files = require("cg.saving.files")
local log = require("cg.core.log")
local native = require("cg.native")
local text_file = require("cg.core.text_file")
local parse_text = require("cg.core.proto.parse_text")
local print_text = require("cg.core.proto.print_text")

local M = {}

---What the state file of a folder says, with prefixes that can be restored as they are.
---@class cg.CheckpointState
---@field model_checkpoint_path string The latest.
---@field all_model_checkpoint_paths string[] Those that are kept, the oldest first.
---@field all_model_checkpoint_timestamps number[]
---@field last_preserved_timestamp number

---@param folder string
---@param latest_filename? string
---@return string
function M._path(folder, latest_filename) return files.as_folder(folder) .. (latest_filename or "checkpoint") end

---The prefix that an entry of the state file stands for. The folder may have been moved or copied, also from
---Windows, so a checkpoint that lies in it comes before the one that an absolute path names.
---@param folder string
---@param entry string
---@return string
local function resolve(folder, entry)
  if entry == "." or entry == "./" then return folder == "" and "./" or folder end
  local beside = folder .. entry:match("[^/\\]*$")
  local is_absolute = entry:find("^/") ~= nil
  local candidates = is_absolute and { beside, entry }
    or { folder .. entry, folder .. entry:gsub("\\", "/"), beside }
  for _, candidate in ipairs(candidates) do
    local prefix = files.prefix_of(candidate)
    if files.exists(prefix) then return prefix end
  end
  return (is_absolute or entry:find("^%a:[/\\]")) and entry or folder .. entry
end

---Reads the state file of a folder; nil if there is none.
---@param checkpoint_dir string
---@param latest_filename? string The file's name, if that is not "checkpoint".
---@return cg.CheckpointState?
function M.get_checkpoint_state(checkpoint_dir, latest_filename)
  local folder, path = files.as_folder(checkpoint_dir), M._path(checkpoint_dir, latest_filename)
  if native.stat(path) ~= "file" then return nil end
  local state = parse_text("CheckpointState", (text_file.read(path, "a list of checkpoints")), path)
  if (state.model_checkpoint_path or "") == "" then
    local message = "'%s' names no checkpoint: it needs a line such as model_checkpoint_path: \"model-100\"%s"
    errors.raise("ValueError", message, path, files.alternatives(folder))
  end
  local prefixes = {}
  for k, entry in ipairs(state.all_model_checkpoint_paths or {}) do
    prefixes[k] = resolve(folder, entry)
  end
  return {
    model_checkpoint_path = resolve(folder, state.model_checkpoint_path),
    all_model_checkpoint_paths = prefixes,
    all_model_checkpoint_timestamps = state.all_model_checkpoint_timestamps or {},
    last_preserved_timestamp = state.last_preserved_timestamp or 0,
  }
end

---The prefix of the checkpoint that was saved last in a folder, or nil.
---@param checkpoint_dir string
---@param latest_filename? string The name of the state file, if that is not "checkpoint".
---@return string?
function M.latest_checkpoint(checkpoint_dir, latest_filename)
  local state = M.get_checkpoint_state(checkpoint_dir, latest_filename)
  if
    not state
    and files.has_index(files.prefix_of(checkpoint_dir))
    and native.stat(checkpoint_dir) ~= "directory"
  then
    log.warn(
      "latest_checkpoint takes a folder, but '%s' is a checkpoint; give that to restore",
      checkpoint_dir
    )
  end
  if not state then return nil end
  if files.exists(state.model_checkpoint_path) then return state.model_checkpoint_path end
  log.warn(
    "'%s' names the checkpoint '%s', which does not exist%s",
    M._path(checkpoint_dir, latest_filename),
    state.model_checkpoint_path,
    files.alternatives(files.as_folder(checkpoint_dir))
  )
  return nil
end

---Writes a state file. The checkpoints in its own folder are named without that, unless `is_absolute`.
---@param path string
---@param state cg.CheckpointState
---@param is_absolute? boolean
function M._write(path, state, is_absolute)
  local folder = files.real_folder((files.split(path)))
  local function entry_for(prefix)
    local full = files.identity(prefix)
    if is_absolute or full:sub(1, #folder) ~= folder then return full end
    return full == folder and "./" or full:sub(#folder + 1)
  end
  local entries = {}
  for k, prefix in ipairs(state.all_model_checkpoint_paths) do
    entries[k] = entry_for(prefix)
  end
  local contents = print_text("CheckpointState", {
    model_checkpoint_path = entry_for(state.model_checkpoint_path),
    all_model_checkpoint_paths = entries,
    all_model_checkpoint_timestamps = state.all_model_checkpoint_timestamps,
    last_preserved_timestamp = state.last_preserved_timestamp,
  })
  native.replace_file(path, contents)
end

---Writes the state file of a folder. A Saver does this by itself.
---@param save_dir string
---@param model_checkpoint_path string The prefix of the latest checkpoint.
---@param all_model_checkpoint_paths? string[] The oldest first. The latest is added if it is not the last.
---@param latest_filename? string The file's name, if that is not "checkpoint".
---@param all_model_checkpoint_timestamps? number[] One for each of the paths.
---@param last_preserved_timestamp? number
function M.update_checkpoint_state(
  save_dir,
  model_checkpoint_path,
  all_model_checkpoint_paths,
  latest_filename,
  all_model_checkpoint_timestamps,
  last_preserved_timestamp
)
  local prefixes, times = {}, all_model_checkpoint_timestamps or {}
  for k, prefix in ipairs(all_model_checkpoint_paths or {}) do
    prefixes[k] = files.checked(prefix, "all_model_checkpoint_paths")
  end
  if prefixes[#prefixes] ~= model_checkpoint_path then table.insert(prefixes, model_checkpoint_path) end
  if #times > 0 and #times ~= #prefixes then
    errors.raise("ValueError", "there are %d timestamps for %d checkpoints", #times, #prefixes)
  end
  M._write(M._path(save_dir, latest_filename), {
    model_checkpoint_path = files.checked(model_checkpoint_path, "model_checkpoint_path"),
    all_model_checkpoint_paths = prefixes,
    all_model_checkpoint_timestamps = times,
    last_preserved_timestamp = last_preserved_timestamp or 0,
  })
end

---Whether there is a checkpoint with this prefix.
---@param checkpoint_prefix string
---@return boolean
function M.checkpoint_exists(checkpoint_prefix) return files.exists(files.prefix_of(checkpoint_prefix)) end

---Deletes the files of a checkpoint. The state file is left as it is.
---@param checkpoint_prefix string
---@param checkpoint_format_version? integer Only 2.
---@param meta_graph_suffix? string "meta" if left out.
function M.remove_checkpoint(checkpoint_prefix, checkpoint_format_version, meta_graph_suffix)
  files.check_version("checkpoint_format_version", checkpoint_format_version)
  files.remove(files.prefix_of(checkpoint_prefix), meta_graph_suffix)
end

---The prefix that a user means by a prefix, by a file of a checkpoint, by a state file or by a folder.
---@param path string
---@param code_if_missing string
---@return string
function M._find(path, code_if_missing)
  local prefix, folder, name = files.prefix_of(path), files.split(path)
  local kind = not files.has_index(prefix) and native.stat(path)
  if kind == "directory" or (kind and name == "checkpoint" and not files.is_version_1(path)) then
    folder, code_if_missing = kind == "directory" and files.as_folder(path) or folder, "ValueError"
    local state, present = M.get_checkpoint_state(folder), files.list(folder)
    prefix = state and state.model_checkpoint_path or present[1]
    if not state and #present ~= 1 then
      local problem = present[1] and "has no file 'checkpoint' that says which one is the latest"
        or "has no checkpoint"
      errors.raise("ValueError", "the folder '%s' %s%s", path, problem, files.alternatives(folder))
    end
  end
  if files.has_index(prefix) then return prefix end
  if files.is_version_1(prefix) then
    local message = "'%s' is a checkpoint in the V1 format of TensorFlow before 0.12, which is not supported. "
      .. "Restore it and save it again with a later TensorFlow"
    errors.raise("UnimplementedError", message, prefix)
  end
  local message = "'%s' is not a valid checkpoint: there is no file '%s.index'%s"
  error(errors.new(code_if_missing, message:format(prefix, prefix, files.alternatives(folder))), 0)
end

return M
