-- The nodes of a Saver, under TensorFlow's names. With them, TensorFlow can save and restore an exported graph.
local build = require("cg.core.build")
local control = require("cg.ops.control")
local dtypes = require("cg.core.dtypes")
local tensor_shape = require("cg.core.tensor_shape")

local M = {}

---@param items cg.SavedItem[]
---@return string[] keys
---@return string[] slices
local function names_of(items)
  local keys, slices = {}, {}
  for k, item in ipairs(items) do
    keys[k], slices[k] = item.key, item.slice or ""
  end
  return keys, slices
end

---The stored value of each item.
---@param prefix cg.TensorLike
---@param items cg.SavedItem[]
---@param name? string
---@return cg.Tensor[]
function M.stored_values(prefix, items, name)
  local types = {}
  for k, item in ipairs(items) do
    types[k] = item.variable.dtype
  end
  return build.node("RestoreV2", { prefix, names_of(items) }, { dtypes = types }, name).outputs
end

---@param prefix cg.Tensor
---@param items cg.SavedItem[]
---@return cg.Tensor prefix Once they are saved.
local function add_save(prefix, items)
  local refs, keys, slices = {}, names_of(items)
  for k, item in ipairs(items) do
    refs[k] = item.variable._ref
  end
  return prefix.graph:control_dependencies(
    { build.node("SaveV2", { prefix, keys, slices, refs }) },
    function() return build.op("Identity", { prefix }, nil, "control_dependency") end
  )
end

---@param prefix cg.Tensor
---@param items cg.SavedItem[]
---@return cg.Operation
local function add_restore(prefix, items)
  local assignments = {}
  for k, value in ipairs(M.stored_values(prefix, items)) do
    local variable = items[k].variable
    local has_shape = tensor_shape.count(variable:_dims()) ~= nil
    if items[k].reshapes then
      value =
        build.op("Reshape", { value, has_shape and variable:_dims() or build.op("Shape", { variable }) })
    end
    assignments[k] = build.node("Assign", { variable, value }, { validate_shape = has_shape })
  end
  return control._group(assignments, "restore_all")
end

---Adds the nodes, and returns the names that a SaverDef has for them.
---@param items cg.SavedItem[] At least one.
---@param name string Their scope.
---@param filename string The prefix that they use when none is fed.
---@return string filename_tensor_name
---@return string save_tensor_name
---@return string restore_op_name
function M.add(items, name, filename)
  local graph = items[1].variable.graph
  for _, item in ipairs(items) do
    graph:_check_owns(item.variable._ref)
  end
  return graph:_outermost(function()
    return graph:name_scope(name, function()
      local scalar = { dtype = dtypes.string, shape = {} }
      local default = build.op("PlaceholderWithDefault", { filename }, scalar, "filename")
      local prefix = build.op("PlaceholderWithDefault", { default }, scalar, "Const")
      return prefix.name, add_save(prefix, items).name, add_restore(prefix, items).name
    end)
  end)
end

return M
