-- Filters and conditions: functions of a datum and its value.
local array = require("cg.core.array")
local errors = require("cg.core.errors")
local np = require("cg.np")

local M = {}

---Whether a tensor holds a NaN or an infinity. It is the filter "has_inf_or_nan" of every debugger.
---@param datum? cg.Nest Unused.
---@param tensor cg.ArrayLike
---@return boolean
function M.has_inf_or_nan(datum, tensor) -- luacheck: ignore 212/datum
  tensor = np.asarray(tensor)
  return tensor.dtype.is_floating and not np.all(np.isfinite(tensor))
end

---What a filter or condition returned, as a boolean. An Array would always count as true.
---@param result any
---@return boolean
function M._verdict(result)
  if not array.is(result) then return result and true or false end
  if result.size ~= 1 then
    errors.raise(
      "TypeError",
      "a filter or condition must give one boolean, not an Array; add :any() or :all()"
    )
  end
  local item = result:item()
  return item ~= false and item ~= 0
end

return M
