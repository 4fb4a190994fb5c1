-- The make-up of a dataset's elements: a nesting of components, each with a type and a static shape.
local None = require("cg.core.none")
local api = require("cg.core.api")
local array = require("cg.core.array")
local build = require("cg.core.build")
local class = require("cg.core.class")
local copying = require("cg.data.copying")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local nest = require("cg.core.nest")
local tensor_shape = require("cg.core.tensor_shape")
local text = require("cg.core.text")

local M = {}

---What a dataset and an iterator both have.
---@class cg.data.Elements
---@field output_types any A nesting of DTypes.
---@field output_shapes any The same nesting, of TensorShapes.

---@param value any
---@return boolean
local function has_components(value)
  if not build.is_list(value) then return false end
  for key, part in pairs(value) do
    if type(key) ~= "number" or array.is(part) or build.is_tensor(part) then return true end
    if has_components(part) then return true end
  end
  return false
end

---A list of plain values is one tensor. A map is not, nor a list that holds a map, an Array or a Tensor.
---@param value any
---@return boolean
function M.has_components(value)
  nest.check_size(value)
  return has_components(value)
end

---@param value any
---@return cg.Tensor
local function to_component(value)
  if array.is(value) then return copying.shared_constant(value) end
  if class.is(value, "Dataset") then
    errors.raise("TypeError", "a Dataset cannot be a component of an element; use flat_map or Dataset.zip")
  end
  if value == None or class.is(value, "Operation") or type(value) == "function" then
    errors.raise(
      "TypeError",
      "a component must be a Tensor, Array or plain value, not %s",
      text.describe(value)
    )
  end
  if not (build.is_list(value) and build.is_list(value[1]) and value[2]) then return build.tensor(value) end
  return errors.at(
    "a list of plain lists is one tensor; for a tuple, make a part an Array, as in { features, cg.array(labels) }",
    function() return build.tensor(value) end
  )
end

---@param value any
---@param is_tuple? boolean
---@return cg.Nest
local function to_tensors(value, is_tuple)
  if not is_tuple and not has_components(value) then return to_component(value) end
  local tensors = {}
  for _, key in ipairs(nest.keys(value)) do
    tensors[key] = to_tensors(value[key])
  end
  return setmetatable(tensors, getmetatable(value))
end

---A nesting of Tensors for what a user gave as an element. Call it with their graph as the default.
---@param value any
---@param is_tuple? boolean Whatever the list holds.
---@return cg.Nest
function M.to_tensors(value, is_tuple)
  for _, given in ipairs(is_tuple and value or { value }) do
    nest.check_size(given)
  end
  return to_tensors(value, is_tuple)
end

---@param tensors cg.Nest
---@return cg.data.Elements
function M.of_tensors(tensors)
  return {
    output_types = nest.map(tensors, function(tensor) return tensor.dtype end),
    output_shapes = nest.map(tensors, function(tensor) return tensor.shape end),
  }
end

---For each component, the part of `value` at its place. That part may itself be a list, as a shape is.
---@param types cg.Nest
---@param value any
---@param what string
---@return any[]
function M.parts_of(types, value, what)
  local parts = {}
  local function visit(branch, part)
    if not build.is_list(branch) then
      parts[#parts + 1] = part
      return part ~= nil
    end
    local keys = nest.keys(branch)
    local fits = build.is_list(part) and #nest.keys(part) == #keys
    for _, key in ipairs(keys) do
      fits = fits and visit(branch[key], part[key])
    end
    return fits
  end
  if not visit(types, value) then
    errors.raise("TypeError", "%s must have the nesting of the elements, %s", what, nest.outline(types))
  end
  return parts
end

---From the arguments `output_types` and `output_shapes`.
---@param output_types cg.Nest
---@param output_shapes? any
---@return cg.data.Elements
function M.declared(output_types, output_shapes)
  local types = nest.map(output_types, dtypes.as_dtype)
  local shapes = output_shapes and M.parts_of(types, output_shapes, "'output_shapes'") or {}
  for k in ipairs(nest.flatten(types)) do
    shapes[k] = tensor_shape.TensorShape(shapes[k] or None)
  end
  if #shapes == 0 then errors.raise("ValueError", "'output_types' must hold at least one type") end
  return { output_types = types, output_shapes = nest.pack(types, shapes) }
end

---The public form of a function with the parameter `output_types`. A map in its place is that parameter, unless
---it has an entry of that name and so is the options.
---@param label string
---@param fn function
---@return function
function M.wrap_declaring(label, fn)
  local by_position = api.wrap(label, fn)
  local annotation = assert(api.annotation_of(fn)):gsub("cg%.Nest", "any")
  local by_name = api.wrap_named(label, annotation, function(arguments)
    local values, count = {}, 0
    for name in annotation:gmatch("([%w_]+)%??:%S+") do
      count = count + 1
      values[count] = arguments[name]
    end
    return fn(unpack(values, 1, count))
  end)
  local function public(...)
    local last = select(math.max(select("#", ...), 1), ...)
    return (api.is_options(last) and last.output_types and by_name or by_position)(...)
  end
  api.originals[public] = fn
  return public
end

---The same types, with other shapes. An unknown rank is nil, for `reshape` and from it.
---@param elements cg.data.Elements
---@param reshape fun(dims: integer[]?, position: integer): integer[]?
---@return cg.data.Elements
function M.reshaped(elements, reshape)
  local shapes = nest.flatten(elements.output_shapes)
  for k, shape in ipairs(shapes) do
    shapes[k] = tensor_shape.TensorShape(reshape(tensor_shape.to_dims(shape), k) or None)
  end
  return { output_types = elements.output_types, output_shapes = nest.pack(elements.output_types, shapes) }
end

---The attributes that describe the elements to an op.
---@param elements cg.data.Elements
---@param others? table<string, any> Receives them.
---@return table<string, any>
function M.attributes(elements, others)
  local attributes = others or {}
  attributes.output_types = nest.flatten(elements.output_types)
  attributes.output_shapes = nest.flatten(elements.output_shapes)
  return attributes
end

---Such as "{float32 (?, 784), int64 (?,)}".
---@param elements cg.data.Elements
---@return string
function M.describe(elements)
  local types, shapes, count = nest.flatten(elements.output_types), nest.flatten(elements.output_shapes), 0
  return (
    nest.outline(elements.output_types):gsub("%*%f[,}%z]", function()
      count = count + 1
      return types[count] and types[count].name .. " " .. tostring(shapes[count])
    end)
  )
end

---Whether the nestings and the types are equal.
---@param a cg.data.Elements
---@param b cg.data.Elements
---@return boolean
function M.have_same_types(a, b)
  if not nest.same_structure(a.output_types, b.output_types) then return false end
  local others = nest.flatten(b.output_types)
  for k, dtype in ipairs(nest.flatten(a.output_types)) do
    if dtype ~= others[k] then return false end
  end
  return true
end

return M
