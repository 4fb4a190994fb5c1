-- What a Saver saves: its variables, each with its key in the checkpoint.
local build = require("cg.core.build")
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local log = require("cg.core.log")
local nest = require("cg.core.nest")
local text = require("cg.core.text")

local M = {}

---@class cg.SavedItem
---@field key string
---@field variable cg.Variable
---@field slice? string For a part of a partitioned variable, TensorFlow's notation, such as "10 5 2,4:-".
---@field reshapes? boolean Any stored shape with the right number of elements will do.

---@param value any A Variable, or the Tensor of its node.
---@param parameter string
---@return cg.Variable
function M.as_variable(value, parameter)
  local variable = (class.is(value, "Variable") or class.is(value, "Tensor")) and value.op._variable
  if not variable then
    local shown = class.is(value, "Tensor") and tostring(value) or text.describe(value)
    errors.raise("TypeError", "%s must hold Variables, not %s", parameter, shown)
  end
  return variable --[[@as cg.Variable]]
end

---@param var_list table
---@return table<string, cg.Variable>
local function by_key(var_list)
  local variables, is_map = {}, type(next(var_list)) == "string"
  if not build.is_list(var_list) then
    errors.raise(
      "TypeError",
      "var_list must be a list or a map of Variables, not %s",
      text.describe(var_list)
    )
  end
  for key in pairs(var_list) do
    if type(key) ~= (is_map and "string" or "number") then
      errors.raise("TypeError", "var_list must be either a list of Variables or a map from names to them")
    end
  end
  for place, value in pairs(is_map and var_list or nest.flatten(var_list)) do
    local variable = M.as_variable(value, "var_list")
    local key = is_map and tostring(place) or variable.op.name
    if key == "" or key:find("\0", 1, true) then
      errors.raise("ValueError", "a name in var_list cannot be empty or contain a NUL byte")
    end
    if (variables[key] or variable) ~= variable then
      errors.raise("ValueError", "At least two variables have the same name: %s", key)
    end
    variables[key] = variable
  end
  return variables
end

---@param items cg.SavedItem[]
---@return cg.SavedItem[]
local function sorted(items)
  table.sort(items, function(a, b)
    if a.key ~= b.key then return a.key < b.key end
    return a.variable.op._id < b.variable.op._id
  end)
  return items
end

---A part of a partitioned variable is stored under the name of the whole.
---@param item cg.SavedItem
local function note_slice(item)
  local slice, ranges = item.variable._slice, {}
  if not slice or item.key ~= item.variable.op.name then return end
  for axis, offset in ipairs(slice.var_offset) do
    ranges[axis] = ("%s,%s"):format(offset, slice.var_shape[axis])
  end
  item.key, item.slice =
    slice.full_name, table.concat(slice.full_shape, " ") .. " " .. table.concat(ranges, ":")
end

---@param var_list table A list of Variables, or a map from keys to them.
---@param reshapes? boolean
---@return cg.SavedItem[] items Sorted by key.
function M.from_var_list(var_list, reshapes)
  local variables, items, keys = by_key(var_list), {}, {}
  for k, key in ipairs(text.sorted_keys(variables)) do
    local variable = variables[key]
    if keys[variable] then
      local message = "the variable '%s' is in var_list under two names, '%s' and '%s'"
      errors.raise("ValueError", message, variable.op.name, keys[variable], key)
    end
    items[k], keys[variable] = { key = key, variable = variable, reshapes = reshapes }, key
    note_slice(items[k])
  end
  return sorted(items)
end

---@param tensor? cg.Tensor
---@param position integer
---@return string?
local function constant_string(tensor, position)
  if not tensor or tensor.op.type ~= "Const" or tensor.dtype.name ~= "string" then return nil end
  local strings = tensor.op:get_attr("value"):reshape({ -1 })
  return position <= #strings and strings[position] or nil
end

local RESTORING = { RestoreV2 = true, RestoreSlice = true, Restore = true }

---@param op cg.Operation
---@return cg.SavedItem? item If the op assigns a value from a checkpoint to a variable.
local function item_assigned_by(op)
  local variable = op.type == "Assign" and op.inputs[2] and op.inputs[1].op._variable
  if not variable then return nil end
  local value, reshapes = op.inputs[2], false
  while (value.op.type == "Identity" or value.op.type == "Reshape") and value.op.inputs[1] do
    value, reshapes = value.op.inputs[1], reshapes or value.op.type == "Reshape"
  end
  local key = RESTORING[value.op.type] and constant_string(value.op.inputs[2], value.value_index + 1)
  local slice = key and constant_string(value.op.inputs[3], value.value_index + 1)
  return key and { key = key, variable = variable, slice = slice ~= "" and slice or nil, reshapes = reshapes }
    or nil
end

---The items of a Saver whose nodes exist already, as in an imported graph.
---@param restore_op cg.Operation
---@return cg.SavedItem[] items Sorted by key.
function M.from_restore_op(restore_op)
  local items, others, ops, seen = {}, {}, { restore_op }, {}
  for _, op in ipairs(ops) do -- grows while it is walked
    local item = item_assigned_by(op)
    if item then
      table.insert(items, item)
    elseif op.type ~= "NoOp" then
      table.insert(others, op:_label())
    end
    for _, control in ipairs(op.control_inputs) do
      if not seen[control] then table.insert(ops, control) end
      seen[control] = true
    end
  end
  if #items == 0 then
    errors.raise("ValueError", "the restore op '%s' of the saver_def restores no variable", restore_op.name)
  end
  if #others > 0 then
    log.warn(
      "this Saver handles only variables of cglua's types, and leaves out %s",
      table.concat(others, ", ")
    )
  end
  return sorted(items)
end

---@param items cg.SavedItem[]
---@return cg.Variable[]
function M.variables_of(items)
  local variables = {}
  for k, item in ipairs(items) do
    variables[k] = item.variable
  end
  return variables
end

return M
