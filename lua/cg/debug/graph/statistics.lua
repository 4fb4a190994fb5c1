-- What there is to say about a value in a few words.
local filters = require("cg.debug.graph.filters")
local format = require("cg.np.format")
local np = require("cg.np")
local text = require("cg.core.text")

local M = {}

---@param number number
---@return string
local function short(number) return ("%.4g"):format(number == 0 and 0 or number) end

---@param array cg.Array
---@return string[] counts Such as "3 NaN".
---@return cg.Array finite
local function non_finite(array)
  local flat, counts = np.ravel(array), {}
  if not filters.has_inf_or_nan(nil, flat) then return counts, flat end
  for _, kind in ipairs({
    { "NaN", np.isnan(flat) },
    { "-inf", np.equal(flat, -math.huge) },
    { "+inf", np.equal(flat, math.huge) },
  }) do
    local count = np.count_nonzero(kind[2])
    counts[#counts + 1] = count > 0 and count .. " " .. kind[1] or nil
  end
  return counts, np.compress(np.isfinite(flat), flat)
end

---@param array cg.Array
---@return string
function M.form(array) return array.dtype.name .. " " .. text.tuple(array.shape) end

---A scalar's value, or the range of more.
---@param array cg.Array
---@return string
function M.brief(array)
  if array.size == 0 then return "empty" end
  if array.dtype.name == "string" then return array.ndim == 0 and #array:totable() .. " bytes" or "" end
  if array.ndim == 0 or (array.ndim == 1 and array.size <= 4 and not array.dtype.is_floating) then
    return format.tostring(array)
  end
  if array.dtype.is_bool then return np.count_nonzero(array) .. " true" end
  local parts, finite = non_finite(array)
  if finite.size > 0 then table.insert(parts, 1, short(np.min(finite)) .. " to " .. short(np.max(finite))) end
  return table.concat(parts, ", ")
end

---Counts by sign, and the statistics of the finite elements.
---@param array cg.Array
---@return string[] lines
function M.summary(array)
  if array.size < 2 or array.dtype.name == "string" then return {} end
  if array.dtype.is_bool then return { ("%d of %d are true"):format(np.count_nonzero(array), array.size) } end
  local counts, finite = non_finite(array)
  if counts[1] then
    local first = np.argwhere(np.logical_not(np.isfinite(array)))[1]
    counts =
      { ("%s, the first at [%s]"):format(table.concat(counts, ", "), table.concat(first:totable(), ", ")) }
  end
  if finite.size == 0 then return counts end
  finite = np.astype(finite, "float64")
  local signs = {
    np.count_nonzero(np.less(finite, 0)),
    np.count_nonzero(np.equal(finite, 0)),
    np.count_nonzero(np.greater(finite, 0)),
  }
  table.insert(counts, ("%d negative, %d zero, %d positive"):format(unpack(signs)))
  local figures =
    { short(np.min(finite)), short(np.max(finite)), short(np.mean(finite)), short(np.std(finite)) }
  return { table.concat(counts, "; "), ("min %s, max %s, mean %s, std %s"):format(unpack(figures)) }
end

return M
