-- Whether a checkpoint fits some variables, judged by its index alone, and the error that says why not.
local errors = require("cg.core.errors")
local tensor_shape = require("cg.core.tensor_shape")
local text = require("cg.core.text")
local values = require("cg.variables.values")

local M = {}

local MOST_ROWS = 30

---@param rows string[]
---@return string
local function indented(rows)
  local shown = table.concat(rows, "\n  ", 1, math.min(#rows, MOST_ROWS))
  return "\n  " .. shown .. (#rows > MOST_ROWS and ("\n  ... and %d more"):format(#rows - MOST_ROWS) or "")
end

---Two columns of names and shapes. Those that only one side has come first, and are marked.
---@param entries table<string, cg.StoredTensor>
---@param items cg.SavedItem[]
---@return string
local function side_by_side(entries, items)
  local left, right, shared, wanted = {}, {}, {}, {}
  local function cell(mark, key, dims) return ("%s %s %s"):format(mark, key, tensor_shape.format(dims)) end
  for _, item in ipairs(items) do
    wanted[item.key] = true
    if entries[item.key] then
      table.insert(shared, item)
    else
      table.insert(left, cell("*", item.key, item.variable:_dims()))
    end
  end
  for _, key in ipairs(text.sorted_keys(entries)) do
    if not wanted[key] and not key:find("^_CGLUA_") then
      table.insert(right, cell("*", key, entries[key].shape))
    end
  end
  local unmatched = math.max(#left, #right)
  for k, item in ipairs(shared) do
    left[unmatched + k] = cell(" ", item.key, item.variable:_dims())
    right[unmatched + k] = cell(" ", item.key, entries[item.key].shape)
  end
  left[0], right[0] = "  In the graph", "  In the checkpoint (* is on one side only)"
  local rows, width = {}, 0
  for k = 0, MOST_ROWS - 1 do
    width = math.max(width, #(left[k] or ""))
  end
  for k = 0, unmatched + #shared do
    local first = left[k] or ""
    rows[k + 1] = right[k] and first .. (" "):rep(width + 2 - #first) .. right[k] or first
  end
  return indented(rows)
end

---@param name string
---@return string name Without the numbers that made its parts unique.
local function stem(name) return ((name .. "/"):gsub("_%d+/", "/")) end

---@param entries table<string, cg.StoredTensor>
---@param item cg.SavedItem One that they lack.
---@return string
local function advice(entries, item)
  if entries[item.key .. "/.ATTRIBUTES/VARIABLE_VALUE"] or entries._CHECKPOINTABLE_OBJECT_GRAPH then
    return "TensorFlow 2 wrote this checkpoint; give the Saver a var_list that maps its names to your variables"
  end
  local twin = item.variable.graph._by_name[stem(item.key):sub(1, -2)]
  if twin and twin ~= item.variable.op and entries[twin.name] then
    return "If the model was built twice in one graph, call cg.reset_default_graph() before building it again"
  end
  return "To restore only some variables, or from other names, give the Saver a var_list"
end

---The shape of the whole, from the notation of a slice.
---@param slice string
---@return integer[]
local function whole_shape(slice)
  local dims = {}
  for size in slice:gmatch("(%d+) ") do
    table.insert(dims, tonumber(size))
  end
  return dims
end

---@param dims? integer[]
---@return string
local function bracketed(dims)
  return dims and "[" .. table.concat(dims, ","):gsub("%-1", "?") .. "]" or "<unknown>"
end

---@param entry cg.StoredTensor
---@param item cg.SavedItem
---@return string?
local function difference(entry, item)
  local variable, dims = item.variable, item.slice and whole_shape(item.slice) or item.variable:_dims()
  if entry.type_number ~= variable.dtype.as_datatype_enum then
    local message =
      "'%s' is %s in the graph, but %s in the checkpoint; convert it with load_variable and Variable:load"
    return message:format(item.key, variable.dtype.name, entry.type_name)
  end
  local fits = item.slice and tensor_shape.compatible(dims, entry.shape)
    or not item.slice and values.fits(variable, entry.shape)
    or not item.slice and item.reshapes and tensor_shape.count(dims) == tensor_shape.count(entry.shape)
  if fits then return nil end
  local message = "'%s': Assign requires shapes of both tensors to match. lhs shape= %s rhs shape= %s"
  return message:format(item.key, bracketed(dims), bracketed(entry.shape))
    .. " (the graph's and the checkpoint's)"
end

---Raises an error unless each item is in the checkpoint, with its type and shape.
---@param reader cg.CheckpointReader
---@param items cg.SavedItem[]
function M.check(reader, items)
  local entries, differences, culprit = reader._entries, {}, nil
  for _, item in ipairs(items) do
    if not entries[item.key] then
      local message = ("Key %s not found in checkpoint '%s', so no variable was changed.%s\n  %s"):format(
        item.key,
        reader.prefix,
        side_by_side(entries, items),
        advice(entries, item)
      )
      error(errors.new("NotFoundError", message, item.variable.op), 0)
    end
    differences[#differences + 1] = difference(entries[item.key], item)
    culprit = culprit or differences[1] and item.variable.op
  end
  if not culprit then return end
  local message = ("the checkpoint '%s' does not fit the graph, so no variable was changed:"):format(
    reader.prefix
  )
  error(errors.new("InvalidArgumentError", message .. indented(differences), culprit), 0)
end

return M
