-- SaverDef: what a .meta file says of its Saver.
local errors = require("cg.core.errors")
local text = require("cg.core.text")

local M = {}

---The names of a Saver's nodes, and its settings.
---@class cg.SaverDef
---@field filename_tensor_name string Is fed the prefix.
---@field save_tensor_name string
---@field restore_op_name string
---@field max_to_keep integer
---@field sharded boolean
---@field keep_checkpoint_every_n_hours number
---@field version integer

local DEFAULTS = {
  filename_tensor_name = "",
  save_tensor_name = "",
  restore_op_name = "",
  max_to_keep = 5,
  sharded = false,
  keep_checkpoint_every_n_hours = 10000,
  version = 2,
}

---A checked copy with all fields, and with the settings that are given in place of its own.
---@param given? table
---@param scope? string Goes before the names that it has.
---@param max_to_keep? integer
---@param hours? number
---@return cg.SaverDef
function M.new(given, scope, max_to_keep, hours)
  ---@type table<string, any>
  local def = { max_to_keep = max_to_keep, keep_checkpoint_every_n_hours = hours }
  for _, field in ipairs(text.sorted_keys(given or {})) do
    if DEFAULTS[field] == nil then
      local suggestion = text.suggestion(field, text.sorted_keys(DEFAULTS))
      errors.raise("ValueError", "a saver_def has no field '%s'%s", field, suggestion)
    end
  end
  for field, default in pairs(DEFAULTS) do
    local value = def[field] or (given or DEFAULTS)[field] or default
    if type(value) ~= type(default) and field ~= "version" then
      errors.raise("TypeError", "'%s' must be a %s, not %s", field, type(default), text.describe(value))
    end
    def[field] = scope and default == "" and value ~= "" and scope:gsub("/$", "") .. "/" .. value or value
  end
  if def.max_to_keep < 0 then
    errors.raise("ValueError", "max_to_keep must be 0 (to keep all) or more, not %d", def.max_to_keep)
  end
  if not (def.keep_checkpoint_every_n_hours >= 0) then -- luacheck: ignore 581
    errors.raise(
      "ValueError",
      "keep_checkpoint_every_n_hours cannot be %s",
      def.keep_checkpoint_every_n_hours
    )
  end
  return def
end

return M
