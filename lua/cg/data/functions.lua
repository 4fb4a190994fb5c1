-- The functions of map, filter and flat_map. Each is called once, and the ops that it makes become a body that
-- runs for every element.
local Body = require("cg.core.body")
local build = require("cg.core.build")
local elements = require("cg.data.elements")
local errors = require("cg.core.errors")
local nest = require("cg.core.nest")
local tensor_shape = require("cg.core.tensor_shape")

local M = {}

local MOST_ARGUMENTS = 7997 -- what LuaJIT's `unpack` gives

---@param dataset cg.Dataset
---@param body cg.Body
---@return cg.Tensor[]
local function new_arguments(dataset, body)
  local arguments, shapes = {}, nest.flatten(dataset.output_shapes)
  for k, dtype in ipairs(nest.flatten(dataset.output_types)) do
    arguments[k] = body:new_argument(dtype, tensor_shape.to_dims(shapes[k]), "args_" .. k - 1)
  end
  return arguments
end

---@param label string
---@param body cg.Body
---@param results cg.Tensor[]
local function check_changes_no_variable(label, body, results)
  for _, op in ipairs(body:needed_by(results)) do
    if op:_takes_variable() then
      local format = "the function of %s cannot change a variable, as %s (defined at %s) does"
      errors.raise("ValueError", format, label, op:_label(), op.defined_at)
    end
  end
end

---@class cg.data.Call
---@field label string The method, for messages.
---@field op_type string
---@field attribute string The one that holds the function.
---@field last_input? cg.TensorLike

---Takes what the user's function returned. Gives the body's results, and the elements of the new dataset.
---@alias cg.data.Finish fun(...: any): cg.Tensor[], cg.data.Elements

---Adds a node that calls `fn` for the elements of a dataset. A tuple is spread over its parameters.
---@param dataset cg.Dataset
---@param fn cg.Callable
---@param call cg.data.Call
---@param finish cg.data.Finish
---@return cg.Tensor handle
---@return cg.data.Elements
function M.add_node(dataset, fn, call, finish)
  local graph = build.graph_of(dataset._handle)
  graph:_check_not_finalized()
  local body = Body(graph)
  local parameters = new_arguments(dataset, body)
  local element = nest.pack(dataset.output_types, parameters)
  local arguments = build.is_list(element) and #element == #nest.keys(element) and element or { element }
  if #arguments > MOST_ARGUMENTS then
    local message = "a Lua function takes fewer than 8000 values, but an element has %d components; read lines, and "
      .. "split them with decode_csv"
    errors.raise("ValueError", message, #arguments)
  end
  local results, made = body:as_default(function() return finish(fn(unpack(arguments))) end)
  results = body:_adopt(results, {})
  check_changes_no_variable(call.label, body, results)
  table.move(body.captured, 1, #body.captured, #parameters + 1, parameters)
  local attributes = { [call.attribute] = body:to_function(call.label, parameters, results) }
  local op = graph:control_dependencies(body.outer_controls, function()
    local inputs = { dataset._handle, body.captured, call.last_input }
    return build.node(call.op_type, inputs, elements.attributes(made, attributes))
  end)
  op._bodies = { body }
  return op.outputs[1], made
end

return M
