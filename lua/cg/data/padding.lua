-- The arguments of padded_batch.
local build = require("cg.core.build")
local dtypes = require("cg.core.dtypes")
local elements = require("cg.data.elements")
local errors = require("cg.core.errors")
local nest = require("cg.core.nest")
local tensor_shape = require("cg.core.tensor_shape")

local M = {}

---@param dims integer[] Of a component.
---@param padded integer[]
---@return boolean
local function fits(dims, padded)
  for axis, size in ipairs(dims) do
    if padded[axis] ~= -1 and size > (padded[axis] or -1) then return false end
  end
  return #dims == #padded
end

---For each component, the input that gives its padded sizes, and what is known of them.
---@param dataset cg.Dataset
---@param padded_shapes? any
---@return cg.TensorLike[] inputs
---@return table<integer, integer[]> dims
function M.shapes(dataset, padded_shapes)
  local inputs =
    elements.parts_of(dataset.output_types, padded_shapes or dataset.output_shapes, "'padded_shapes'")
  local known = {}
  for k, shape in ipairs(nest.flatten(dataset.output_shapes)) do
    local dims = tensor_shape.to_dims(shape)
    if build.is_tensor(inputs[k]) then
      local value = build.tensor(inputs[k]):_value()
      known[k] = value and tensor_shape.to_dims(value)
    else
      known[k] = tensor_shape.to_dims(inputs[k])
      inputs[k] = known[k]
        or errors.raise("ValueError", "component %d is of unknown rank; give its sizes in 'padded_shapes'", k)
    end
    if dims and known[k] and not fits(dims, known[k]) then
      local format = "component %d has shape %s, which cannot be padded to %s. Give a size or cg.None for each of "
        .. "its axes, and none for the batch"
      errors.raise("ValueError", format, k, shape, tensor_shape.format(known[k]))
    end
  end
  return inputs, known
end

local USUAL_VALUES = { [dtypes.string] = "", [dtypes.bool] = false }

---A scalar for each component.
---@param dataset cg.Dataset
---@param padding_values? any One for all, or one for each.
---@return cg.Tensor[]
function M.values(dataset, padding_values)
  local given = build.is_list(padding_values)
    and elements.parts_of(dataset.output_types, padding_values, "'padding_values'")
  local values = {}
  for k, dtype in ipairs(nest.flatten(dataset.output_types)) do
    local value = padding_values
    if given then value = given[k] end
    if value == nil then value = USUAL_VALUES[dtype] end
    values[k] = build.typed_tensor(value == nil and 0 or value, dtype, "padding_value")
  end
  return values
end

return M
