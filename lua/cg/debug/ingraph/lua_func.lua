-- Lua functions as nodes of the graph.
local array = require("cg.core.array")
local build = require("cg.core.build")
local callbacks = require("cg.core.callbacks")
local derivative = require("cg.ops.derivative")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local makers = require("cg.np.makers")
local tensor_shape = require("cg.core.tensor_shape")
local text = require("cg.core.text")

local M = {}

derivative.none("Lua computes its results", "PyFunc")

---@param op cg.Operation
---@param format string
---@param ... any
local function refuse(op, format, ...)
  local message = ("%s: %s\n  The node was defined at %s"):format(
    op:_label(),
    format:format(...),
    op.defined_at
  )
  error(errors.new("InvalidArgumentError", message, op), 0)
end

---What a function returned, as a list. Several results may come as several values, or as one list.
---@param wanted integer
---@param may_be_list boolean
---@param ... any
---@return any[] values
---@return integer count
local function returned(wanted, may_be_list, ...)
  local first, values = ..., { ... }
  if may_be_list and table.maxn(values) == 1 and build.is_list(first) and (wanted > 1 or #first == 1) then
    values = first
  end
  return values, build.length(values)
end

---@param op cg.Operation
---@param value any
---@param dtype cg.DType
---@param what string
---@return cg.Array
local function converted(op, value, dtype, what)
  if value == nil then refuse(op, "%s is nil", what) end
  if build.is_tensor(value) then
    refuse(
      op,
      "%s is %s, but a run needs its value. Compute with Arrays there, as in cg.np.exp(a)",
      what,
      value
    )
  end
  local succeeded, result = pcall(array.from, value, dtype)
  if not succeeded then refuse(op, "%s cannot become %s: %s", what, dtype.name, errors.message_of(result)) end
  return result
end

---@param inputs cg.Tensor[]
---@param types cg.DType[]
---@param stateful boolean
---@param name? string
---@param call fun(op: cg.Operation, ...: any): any[] Gives an Array for each type.
---@return cg.Operation
local function add_node(inputs, types, stateful, name, call)
  local graph = build.graph_of(inputs)
  local token = ("lua_func_%d"):format(graph._root._nodes_made)
  local op = build.node("PyFunc", { inputs }, { token = token, Tout = types }, name)
  op._not_portable, op._has_no_position = "it calls a Lua function", not stateful
  callbacks.register(graph, token, function(_, ...) return unpack(call(op, ...)) end)
  return op
end

---@param value any An argument from the run.
---@return integer[]
local function shape_of(value) return array.is(value) and value.shape or {} end

---Calls the user's gradient function, and checks what it returns.
---@param op cg.Operation The node that calls it.
---@param forward cg.Operation
---@param gradient cg.Callable
---@param arguments any[] The results' gradients, the inputs, and the results.
---@return cg.Array[] grads For the inputs that are floats.
local function call_gradient(op, forward, gradient, arguments)
  local inputs, shapes, grads = forward.inputs, {}, {}
  for k, output in ipairs(forward.outputs) do
    arguments[k] = output.dtype.is_floating and arguments[k]
  end
  for k = 1, #inputs do
    shapes[k] = shape_of(arguments[#forward.outputs + k])
  end
  local values, count = returned(#inputs, #inputs > 1, gradient(unpack(arguments)))
  if count > #inputs then
    refuse(op, "the gradient function returned %d values for %d inputs", count, #inputs)
  end
  for k, input in ipairs(inputs) do
    if input.dtype.is_floating then
      local what = ("the gradient for input %d"):format(k)
      if values[k] == nil then refuse(op, "%s is missing; return `false` for none", what) end
      local grad = values[k] == false and makers.zeros(shapes[k], input.dtype)
        or converted(op, values[k], input.dtype, what)
      if not tensor_shape.same(grad.shape, shapes[k]) then
        refuse(
          op,
          "%s has shape %s, but the input has shape %s",
          what,
          text.tuple(grad.shape),
          text.tuple(shapes[k])
        )
      end
      table.insert(grads, grad)
    end
  end
  return grads
end

---@param gradient cg.Callable
---@param stateful boolean
---@return cg.Derivative
local function rule_from(gradient, stateful)
  return function(forward, grads)
    local arguments, types, results = derivative.or_zeros(forward, grads), {}, {}
    table.move(forward.inputs, 1, #forward.inputs, #arguments + 1, arguments)
    table.move(forward.outputs, 1, #forward.outputs, #arguments + 1, arguments)
    for _, input in ipairs(forward.inputs) do
      types[#types + 1] = input.dtype.is_floating and input.dtype or nil
    end
    local op = add_node(
      arguments,
      types,
      stateful,
      nil,
      function(own, ...) return call_gradient(own, forward, gradient, { ... }) end
    )
    op.defined_at = forward.defined_at
    local outputs = op:values()
    for k, input in ipairs(forward.inputs) do
      results[k] = input.dtype.is_floating and table.remove(outputs, 1)
    end
    return results
  end
end

---@param Tout any
---@return cg.DType[]
local function type_list(Tout)
  local given, types = build.is_list(Tout) and Tout or { Tout }, {}
  for k = 1, table.maxn(given) do
    types[k] = dtypes.as_dtype(given[k])
  end
  return types
end

---A node that calls a Lua function in each run that needs it. The function gets a copy of each input: an Array, or
---for a scalar a number, boolean or string. It returns Arrays, lists or scalars, which are converted as feeds are.
---An error in it comes out of `sess:run` as it was raised.
---
---    local x = cg.constant({ 1, 2, 3 })
---    local y = cg.lua_func(function(a) return a * a end, { x }, cg.float32, {
---      gradient = function(dy, a) return 2 * a * dy end,
---    })
---    print(cg.Session():run(cg.gradients(y, { x })[1])[3]) --> 6
---@param func cg.Callable
---@param inp any[] Its inputs.
---@param Tout any The type of its result, or a list of types for several results or none.
---@param stateful? boolean False says that it keeps nothing between calls, so checkpoints need not warn of it.
---@param name? string
---@param gradient? cg.Callable Gets the gradient for each result, then the inputs, then the results, and returns the gradient for each input. `false` stands for none. Without this, no gradient passes.
---@return any results A Tensor of unknown shape, or a list of them if `Tout` is a list; an Operation if that is empty.
function M.lua_func(func, inp, Tout, stateful, name, gradient)
  local types, is_list = type_list(Tout), build.is_list(Tout)
  local function call(op, ...)
    local values, count = returned(#types, is_list, func(...))
    if #types > 0 and count ~= #types then
      refuse(op, "the function returned %s, but Tout asks for %d", text.counted(count, "value"), #types)
    end
    local results = {}
    for k, dtype in ipairs(types) do
      results[k] = converted(op, values[k], dtype, ("result %d of the function"):format(k))
    end
    return results
  end
  local op = build.scope(name or "PyFunc", inp, function(scope)
    local inputs = {}
    for k = 1, table.maxn(inp) do
      if inp[k] == nil then errors.raise("TypeError", "item %d of 'inp' is nil", k) end
      inputs[k] = build.tensor(inp[k], nil, "input_" .. k - 1)
    end
    return add_node(inputs, types, stateful ~= false, scope, call)
  end)
  op._derivative = gradient and rule_from(gradient, stateful ~= false)
  return #types == 0 and op or is_list and op:values() or op.outputs[1]
end
M.py_func = M.lua_func

return M
