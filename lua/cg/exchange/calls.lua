-- The translations of nodes that call functions: If, While, plain calls, and those of datasets.
local Body = require("cg.core.body")
local Library = require("cg.exchange.library")
local Loop = require("cg.control.loop")
local None = require("cg.core.none")
local attributes = require("cg.exchange.attributes")
local branches = require("cg.control.branches")
local build = require("cg.core.build")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local tensor_shape = require("cg.core.tensor_shape")
local values = require("cg.control.values")

local M = {}

---@param draft cg.Draft
---@param attribute string
---@return cg.FileFunction
local function function_of(draft, attribute)
  return draft.import.library:get(draft:attr(attribute, "function"))
end

---@param tensor cg.Tensor
---@param effects cg.Operation[]
---@param body cg.Graph
---@return cg.Tensor
local function after(tensor, effects, body)
  if not effects[1] then return tensor end
  return body:as_default(function()
    return body:control_dependencies(effects, function() return build.op("Identity", { tensor }) end)
  end)
end

---@type cg.Translation
function M.If(draft)
  local arguments, sides, is_lazy = table.move(draft.inputs, 2, #draft.inputs, 1, {}), {}, true
  local pred = values.condition(draft.inputs[1])
  for k, attribute in ipairs({ "then_branch", "else_branch" }) do
    local func, body = function_of(draft, attribute), Body(draft.graph)
    local results, effects = Library.call(func, arguments, body, draft)
    results[1] = after(results[1] or body:as_default(function() return build.tensor(true) end), effects, body)
    sides[k], is_lazy = { body = body, results = results }, is_lazy and not func.is_ours and not effects[1]
  end
  if #sides[1].results ~= #sides[2].results then
    errors.raise("ValueError", "its branches give different results")
  end
  draft:check_attributes()
  return branches.make(pred, sides, draft.name .. "/", is_lazy)
end
M.StatelessIf = M.If

---Whether a loop's body gives a parameter back as it came.
---@param func cg.FileFunction
---@param position integer
---@param input cg.Tensor
---@return boolean
local function is_constant(func, position, input)
  local node = func.returns.inputs[position].node
  while node.op == "Identity" and #node.inputs == 1 and (not node.controls[1] or input.op._variable) do
    node = node.inputs[1].node
  end
  return node == func.parameters[position]
end

---@param tensor cg.Tensor
---@return any
local function number_of(tensor)
  local value = tensor.dtype == dtypes.int32 and tensor:_value() ---@type any
  return value and #value.shape == 0 and value:item()
end

---Finds the variables that a loop of ours would add, so that a graph does not grow each time it is imported.
---@param loop cg.Loop
---@return integer required
local function recognize_variables(loop)
  local required = 0
  for k, variable in ipairs(loop.variables) do
    local op = assert(variable.next).op
    op = op.type == "Identity" and op.inputs[1].op or op
    local is_step = op.inputs[1] == variable.value and not op._foreign
    if is_step and op.type == "TensorListPushBack" and variable.initial.op.type == "EmptyTensorList" then
      variable.lists = op.inputs[2]
    elseif variable.next ~= variable.value then
      required = k
    end
    if
      is_step
      and op.type == "AddV2"
      and number_of(variable.initial) == 0
      and number_of(op.inputs[2]) == 1
    then
      loop.counter = loop.counter or variable
    end
  end
  if not loop.counter then loop:add_counter() end
  return required
end

---@type cg.Translation
function M.While(draft)
  local step, test = function_of(draft, "body"), function_of(draft, "cond")
  if #step.returns.inputs ~= #draft.inputs or #test.returns.inputs ~= 1 then
    errors.raise("ValueError", "its functions do not fit its %d variables", #draft.inputs)
  end
  local loop, shapes = Loop(draft.graph, nil, true), draft:attr("output_shapes", "shapes", {})
  local arguments, tested, is_fixed = {}, {}, {}
  for k, input in ipairs(draft.graph:_adopt(draft.inputs, {})) do
    is_fixed[k] = is_constant(step, k, input)
    local variable = is_fixed[k] and loop:add_constant(input)
      or loop:add(input, shapes[k] ~= None and shapes[k] or nil)
    arguments[k], tested[k] = variable.value, loop:tested(variable)
  end
  local results, effects = Library.call(step, arguments, loop.body, draft)
  for k, variable in ipairs(loop.variables) do
    variable.next = is_fixed[k] and variable.value or after(results[k], effects, loop.body)
  end
  local verdicts, test_effects = Library.call(test, tested, loop.condition, draft)
  local goes_on = loop.condition:as_default(function() return values.condition(verdicts[1]) end)
  local options = {
    required = recognize_variables(loop),
    parallel_iterations = draft:attr("parallel_iterations", "int", 10),
  }
  draft:check_attributes()
  loop:finish(after(goes_on, test_effects, loop.condition), draft.name .. "/", options)
  draft.outputs = {}
  for k, input in ipairs(draft.inputs) do
    draft.outputs[k] = input.op.type == "VariableV2" and is_fixed[k] and input or loop.variables[k].final
  end
  return loop.counter.final.op
end
M.StatelessWhile = M.While

---A call's nodes join the graph of the call. They all wait for what it waits for.
---@param draft cg.Draft
---@param func cg.FileFunction
---@return cg.Operation
function M._inline(draft, func)
  local graph = draft.graph
  local results, effects = Library.call(func, draft.inputs, graph, draft)
  graph._controls = table.move(graph._controls, 1, #graph._controls, #effects + 1, effects)
  return draft:add(results[1] and "IdentityN" or "NoOp", results)
end

---@type cg.Translation
function M.PartitionedCall(draft)
  for _, name in ipairs({ "config", "config_proto", "executor_type" }) do
    draft:attr(name, "string", "") -- how TensorFlow is to run it
  end
  return M._inline(draft, function_of(draft, "f"))
end
M.StatefulPartitionedCall = M.PartitionedCall

---A function that runs later, on an element and then on some of the node's inputs.
---@param draft cg.Draft
---@param attribute string
---@return cg.Operation
local function deferred(draft, attribute)
  local func, body = function_of(draft, attribute), Body(draft.graph)
  local passed, source = #draft:attr("Targuments", "types", {}), draft.inputs[1]
  local has_shapes = source and source.op:_signature().attrs.output_shapes
  local shapes, parameters = has_shapes and source.op:_attrs().output_shapes or {}, {}
  for k = 1, #func.parameters - passed do
    local argument = func.def.signature.input_arg[k]
    local dims = shapes[k] and tensor_shape.to_dims(shapes[k])
    parameters[k] =
      body:new_argument(attributes.convert(argument.name, argument, "type"), dims, "args_" .. k - 1)
  end
  local arguments =
    table.move(draft.inputs, 2, passed + 1, #parameters + 1, table.move(parameters, 1, #parameters, 1, {}))
  local results, effects = Library.call(func, arguments, body, draft)
  results[1] = results[1] and after(results[1], effects, body)
  results = body:_adopt(results, {})
  for _, op in ipairs(body:needed_by(results)) do
    if op:_takes_variable() then errors.raise("UnimplementedError", "its function changes a variable") end
  end
  local inputs = table.move(body.captured, 1, #body.captured, 2, { source })
  table.move(draft.inputs, passed + 2, #draft.inputs, #inputs + 1, inputs)
  table.move(body.captured, 1, #body.captured, #parameters + 1, parameters)
  local op =
    draft:add(draft.def.op, inputs, { [attribute] = body:to_function(draft.name, parameters, results) })
  op._bodies = { body }
  return op
end

for op, attribute in pairs({
  MapDataset = "f",
  ParallelMapDataset = "f",
  FlatMapDataset = "f",
  FilterDataset = "predicate",
  OneShotIterator = "dataset_factory",
}) do
  M[op] = function(draft) return deferred(draft, attribute) end
end

return M
