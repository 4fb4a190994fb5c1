-- What the command line and the environment choose for the whole process. The table lives in native.shared,
-- so that it outlasts a reload of the modules.
local errors = require("cg.core.errors")
local native = require("cg.native")
local warnings = require("cg.core.warnings")

---@class cg.Settings
---@field seed? integer The seed of new graphs.
---@field optimize boolean
---@field check_numerics boolean
---@field has_own_threads? boolean Whether the user has chosen the number of threads.
---@field debug? boolean
---@field anchored_data_folder? string
local settings = native.shared.settings

---An environment variable; an empty one counts as unset.
---@param name string
---@return string?
local function variable(name)
  local value = os.getenv(name)
  return value ~= "" and value or nil
end

---@param name string
---@param default boolean
---@return boolean
local function switch(name, default)
  local value = variable(name)
  if value and value ~= "0" and value ~= "1" then
    errors.raise("ValueError", "%s must be 0 or 1, not '%s'", name, value)
  end
  return value == "1" or (not value and default)
end

---@param name string
---@param apply function
---@param value any
local function apply_variable(name, apply, value)
  local succeeded, err = pcall(apply, value)
  if not succeeded then errors.raise("ValueError", "%s=%s: %s", name, variable(name), err.message) end
end

if not settings then
  settings = { optimize = switch("CGLUA_OPTIMIZE", true), check_numerics = false }
  local threads = variable("CGLUA_THREADS")
  settings.has_own_threads = threads ~= nil
  apply_variable("CGLUA_THREADS", native.threads, threads and (tonumber(threads:match("^%d+$")) or threads))
  apply_variable("CGLUA_ISA", native.isa, variable("CGLUA_ISA"))
  apply_variable("CGLUA_NO_WARNINGS", warnings._disable_listed, variable("CGLUA_NO_WARNINGS"))
  switch("CGLUA_TRACEBACK", false) -- the report reads it, since it must work when these settings do not
  native.cache_buffers(settings.optimize)
  native.shared.settings = settings
end

---@return boolean
function settings.offline() return switch("CGLUA_OFFLINE", false) end

---The folder that holds the data sets.
---@return string
function settings.data_folder()
  local cache = variable("XDG_CACHE_HOME") or (variable("HOME") or ".") .. "/.cache"
  return settings.anchored_data_folder or variable("CGLUA_DATA") or cache .. "/cglua"
end

---Keeps that folder the same when the working folder changes.
function settings.anchor_data_folder()
  local folder = settings.data_folder()
  settings.anchored_data_folder = folder:find("^/") and folder or native.real_path(".") .. "/" .. folder
end

return settings
