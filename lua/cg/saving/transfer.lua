-- Moves values between a Session and a checkpoint. It runs no nodes: a run could stop with half of the variables
-- restored, and those of an imported Saver may be ops that we lack.
local items_of = require("cg.saving.items")
local mismatch = require("cg.saving.mismatch")
local native = require("cg.native")
local text = require("cg.core.text")
local values = require("cg.variables.values")

local M = {}

---@param sess cg.Session
---@param items cg.SavedItem[]
---@param prefix string
---@param extras table<string, cg.Array> Further tensors, by key.
function M.save(sess, items, prefix, extras)
  local variables, keys, slices, arrays = items_of.variables_of(items), {}, {}, {}
  for k, item in ipairs(items) do
    keys[k], slices[k] = item.key, item.slice
  end
  for k, key in ipairs(text.sorted_keys(extras)) do
    keys[#items + k], arrays[k] = key, extras[key]
  end
  local handle, located = values.locate(sess, variables)
  if native.write_checkpoint(handle, located, arrays, keys, slices, prefix) then return end
  sess:run(variables) -- which fails, and lists those that have no value
end

---@param whole any An Array.
---@param slice string Such as "10 5 2,4:-".
---@return cg.Array
local function part_of(whole, slice)
  local ranges = {}
  for extent in slice:match("%S*$"):gmatch("[^:]+") do
    local start, length = extent:match("^(%d+),(%d+)$")
    table.insert(ranges, start and { from = tonumber(start), to = start + length } or ":")
  end
  return whole:slice(unpack(ranges))
end

---Reads and checks everything before it changes anything.
---@param sess cg.Session
---@param items cg.SavedItem[]
---@param reader cg.CheckpointReader
function M.restore(sess, items, reader)
  local variables, arrays, whole = items_of.variables_of(items), {}, nil
  values.locate(sess, variables)
  mismatch.check(reader, items)
  for k, item in ipairs(items) do
    local previous = items[k - 1]
    if not (previous and previous.slice and previous.key == item.key) then whole = reader:_array(item.key) end
    arrays[k] = item.slice and part_of(whole, item.slice) or whole
    if item.reshapes and not values.fits(item.variable, arrays[k].shape) then
      arrays[k] = arrays[k]:reshape(item.variable:_dims())
    end
  end
  values.give(sess, variables, arrays)
end

return M
