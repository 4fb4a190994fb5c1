-- The translations of what the branches and loops of TensorFlow 2 keep values in. An optional value is a list of one.
local build = require("cg.core.build")
local dtypes = require("cg.core.dtypes")
local lists = require("cg.ops.lists")

local M = {}

---Its limit is a hint for compilers.
---@type cg.Translation
function M.EmptyTensorList(draft)
  local shape, limit = draft:take_inputs(2)
  local known = limit:_value() ---@type any
  local is_unlimited = known and known.size == 1 and known:item() == -1
  return draft:add(
    "EmptyTensorList",
    { shape, is_unlimited and limit or build.tensor(-1, dtypes.int32, "no_limit") }
  )
end

---@type cg.Translation
function M.TensorListSetItem(draft)
  local list, index, item = draft:take_inputs(3)
  if draft:attr("resize_if_index_out_of_bounds", "bool", false) then
    local length = lists.length(list)
    list = lists.resize(list, build.op("Maximum", { length, index + 1 }), length)
  end
  return draft:add("TensorListSetItem", { list, index, item })
end

---@type cg.Translation
function M.OptionalNone(draft) return draft:add("Identity", { lists.empty(dtypes.float32) }) end

---@type cg.Translation
function M.OptionalFromValue(draft)
  local value = draft:take_inputs(1)
  return draft:add("TensorListPushBack", { lists.empty(value.dtype), value })
end

---@type cg.Translation
function M.OptionalGetValue(draft)
  local types, optional = draft:attr("output_types", "types"), draft:take_inputs(1)
  local inputs = { optional, build.tensor(0, dtypes.int32, "index"), build.tensor(-1, dtypes.int32, "shape") }
  return draft:add("TensorListGetItem", inputs, { element_dtype = #types == 1 and types[1] or nil })
end

return M
