-- The files of a checkpoint. It is known by its prefix, to which each of their names adds a suffix.
local TABLE_MAGIC = require("cg.core.proto.contents").TABLE_MAGIC
local errors = require("cg.core.errors")
local native = require("cg.native")
local text = require("cg.core.text")

local M = {}

---@param path any
---@param parameter string
---@return string
function M.checked(path, parameter)
  if type(path) ~= "string" then
    errors.raise("TypeError", "'%s' must hold paths, not %s", parameter, text.describe(path))
  end
  if path:find("\0", 1, true) then errors.raise("ValueError", "'%s' cannot contain a NUL byte", parameter) end
  return path
end

---@param parameter string
---@param version? integer
function M.check_version(parameter, version)
  if (version or 2) == 2 then return end
  errors.raise("UnimplementedError", "'%s' can only be 2: the V1 format is not supported", parameter)
end

---@param path string
---@return string folder With its last slash; "" for the current folder.
---@return string name
function M.split(path) return (path:match("^.*/") or ""), path:match("[^/]*$") end

---Refuses names under which the files of a new checkpoint would be misplaced, or replace each other.
---@param prefix string
---@param state_name string
---@param suffix string Of the graph's file.
function M.check_names(prefix, state_name, suffix)
  local _, name = M.split(prefix)
  if name == "." or name == ".." then
    errors.raise("ValueError", "save_path '%s' names a folder; give a prefix such as \"run/model\"", prefix)
  end
  if prefix == "" then errors.raise("ValueError", 'save_path is empty; give a prefix such as "run/model"') end
  if state_name == "" or state_name:find("/") then
    errors.raise(
      "ValueError",
      "latest_filename must be the name of a file, without a folder, not '%s'",
      state_name
    )
  end
  if name == state_name then
    errors.raise("ValueError", "save_path '%s' collides with the state file; choose another name", prefix)
  end
  if suffix == "index" or suffix:find("^data%-") or suffix:find("/") then
    errors.raise("ValueError", "'%s' cannot be the meta_graph_suffix", suffix)
  end
end

---A folder's path in the form that `split` gives.
---@param path string
---@return string
function M.as_folder(path) return (path == "" or path:find("/$")) and path or path .. "/" end

---The absolute form of a folder, without links and with a last slash. A missing one stays as it is.
---@param folder string
---@return string
function M.real_folder(folder)
  return native.stat(folder .. ".") and M.as_folder(native.real_path(folder .. ".")) or folder
end

---The same for all spellings of one prefix.
---@param prefix string
---@return string
function M.identity(prefix)
  local folder, name = M.split(prefix)
  return M.real_folder(folder) .. name
end

---Whether it has the format of TensorFlow before 0.12: tables like an index, which hold the values too.
---@param prefix string
---@return boolean
function M.is_version_1(prefix)
  local path = prefix:gsub("%-%?%?%?%?%?%-of%-(%d+)$", "-00000-of-%1")
  local kind, size = native.stat(path)
  local file = kind == "file" and size > #TABLE_MAGIC and not path:find("%.index$") and io.open(path, "rb")
  if not file then return false end
  local ending = file:seek("end", -#TABLE_MAGIC) and file:read(#TABLE_MAGIC)
  file:close()
  return ending == TABLE_MAGIC
end

---@param prefix string
---@return boolean
function M.has_index(prefix) return native.stat(prefix .. ".index") ~= nil end

---@param prefix string
---@return boolean
function M.exists(prefix) return M.has_index(prefix) or M.is_version_1(prefix) end

---The prefix, given that or the name of any of the checkpoint's files.
---@param path string
---@return string
function M.prefix_of(path)
  if M.has_index(path) then return path end
  return path:match("^(.*)%.index$")
    or path:match("^(.*)%.meta$")
    or path:match("^(.*)%.data%-%d+%-of%-%d+$")
    or path:match("^(.*)%.data$")
    or path
end

---When it was saved, in seconds since 1970; nil if it does not exist.
---@param prefix string
---@return number?
function M.time_of(prefix) return (select(3, native.stat(prefix .. ".index"))) end

---The prefixes of the checkpoints in a folder, the newest first.
---@param folder string
---@return string[]
function M.list(folder)
  local times = {}
  for _, name in ipairs(native.stat(folder .. ".") and native.list_directory(folder .. ".") or {}) do
    local prefix = (folder .. name):match("^(.*)%.index$")
    if prefix then times[prefix] = M.time_of(prefix) end
  end
  local prefixes = text.sorted_keys(times)
  table.sort(prefixes, function(a, b) return times[a] > times[b] or (times[a] == times[b] and a > b) end)
  return prefixes
end

---The end of a message: the checkpoints that a folder does have.
---@param folder string
---@return string
function M.alternatives(folder)
  local MOST_SHOWN = 8
  local prefixes = M.list(folder)
  if #prefixes == 0 then return "" end
  local shown = table.concat(prefixes, "', '", 1, math.min(#prefixes, MOST_SHOWN))
  return (". The folder has these prefixes: '%s'%s"):format(shown, #prefixes > MOST_SHOWN and ", ..." or "")
end

---@param path string
local function remove_if_present(path)
  if native.stat(path, true) then errors.check_io("remove", path, os.remove(path)) end
end

---The index goes first, so that what a crash leaves is not taken for a checkpoint.
---@param prefix string
---@param meta_graph_suffix? string
function M.remove(prefix, meta_graph_suffix)
  remove_if_present(prefix .. ".index")
  native.remove_checkpoint_data(prefix)
  remove_if_present(prefix .. "." .. (meta_graph_suffix or "meta"))
end

return M
