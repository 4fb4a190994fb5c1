-- The checkpoint of a folder that training goes on from. Starting afresh would overwrite the others, so the loss of the
-- last one falls back on the one before it.
local errors = require("cg.core.errors")
local files = require("cg.saving.files")
local log = require("cg.core.log")
local state = require("cg.saving.state")

local M = {}

---The newest checkpoint that the folder's state file lists and that exists, other than `except`.
---@param folder string
---@param except? string
---@return string?
local function newest_listed(folder, except)
  local listed = state.get_checkpoint_state(folder)
  local prefixes = listed and listed.all_model_checkpoint_paths or {}
  for k = #prefixes, 1, -1 do
    if prefixes[k] ~= except and files.exists(prefixes[k]) then return prefixes[k] end
  end
end

---An Estimator asks several times in one call.
---@type string?
local last_reported

---@param folder string
---@return string?
function M.find(folder)
  local listed = state.get_checkpoint_state(folder)
  local missing = listed and not files.exists(listed.model_checkpoint_path) and listed.model_checkpoint_path
  local earlier = missing and newest_listed(folder)
  if earlier and missing ~= last_reported then
    log.warn("the latest checkpoint, '%s', is missing, so '%s' takes its place", missing, earlier)
  end
  last_reported = missing or nil
  return earlier or state.latest_checkpoint(folder)
end

---Warns if a folder has checkpoints that `find` cannot see.
---@param folder string
function M.warn_of_unlisted(folder)
  local present = not state.get_checkpoint_state(folder) and files.list(files.as_folder(folder))[1]
  if not present then return end
  local message = "'%s' has checkpoints, but no file 'checkpoint' that lists them, so the model starts afresh and may "
    .. "overwrite them. To go on from the newest, first call cg.train.update_checkpoint_state(%q, %q)"
  log.warn(message, folder, folder, present)
end

---@param err any
---@param folder string
---@param prefix string
---@return string?
local function advice_for(err, folder, prefix)
  local code = errors.is_error(err) and err.code
  if code == "DataLossError" or code == "NotFoundError" and err.message:find(prefix .. ".data-", 1, true) then
    local earlier = newest_listed(folder, prefix)
    return earlier and ("To go on from '%s' instead, remove '%s.index'"):format(earlier, prefix)
  elseif code == "NotFoundError" or code == "InvalidArgumentError" then
    return ("If the model has changed, train it in another folder, or remove '%s'"):format(folder)
  end
end

---Returns `body()`, which reads what `find` gave. If that is damaged or of another model, the error says what to do.
---@param folder? string Nil if the script has named the checkpoint itself.
---@param prefix string
---@param body fun(): any
---@return any
function M.read(folder, prefix, body)
  ---@type boolean, any
  local succeeded, result = xpcall(body, errors.note_frames)
  if succeeded then return result end
  local advice = folder and advice_for(result, folder, prefix)
  if advice then result.message = ("%s\n  %s"):format(result.message, advice) end
  errors.pass_on(result)
end

return M
