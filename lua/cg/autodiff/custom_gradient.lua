-- Gradients that the user writes.
local None = require("cg.core.none")
local build = require("cg.core.build")
local class = require("cg.core.class")
local derivative = require("cg.ops.derivative")
local errors = require("cg.core.errors")
local nest = require("cg.core.nest")
local text = require("cg.core.text")

local M = {}

---The trainable variables that the results depend on other than through the arguments, in order of creation.
---@param results cg.Tensor[]
---@param arguments cg.Tensor[]
---@param first integer The `_order` of the first node that the function made.
---@return cg.Variable[]
local function variables_used(results, arguments, first)
  local pending, seen, found = table.move(results, 1, #results, 1, {}), {}, {}
  for _, argument in ipairs(arguments) do
    seen[argument] = true
  end
  for _, tensor in ipairs(pending) do -- grows while it is walked
    local op = tensor.op
    if not seen[tensor] and op._variable and op._variable.trainable and not seen[op._variable] then
      table.insert(found, op._variable)
      seen[op._variable] = true
    elseif not seen[tensor] and (op._order >= first or op._is_read) then
      table.move(op.inputs, 1, #op.inputs, #pending + 1, pending)
    end
    seen[tensor] = true
  end
  table.sort(found, function(a, b) return a.op._order < b.op._order end)
  return found
end

---@param what string
---@param count integer
---@param grads any
---@return any[]
local function gradient_list(what, count, grads)
  local list = build.is_list(grads) and grads or { grads }
  if
    table.maxn(list) > count
    or (table.maxn(list) < count and #list > 0)
    or (count > 0 and next(list) == nil)
  then
    errors.raise(
      "ValueError",
      "the custom gradient must give %d gradients for the %s, not %d; write `false` for none",
      count,
      what,
      table.maxn(list)
    )
  end
  return list
end

---The derivative of an IdentityN of the results, the arguments and the variables.
---@param grad_fn function
---@param result_count integer
---@param argument_count integer
---@param variables cg.Variable[]
---@return cg.Derivative
local function rule_from(grad_fn, result_count, argument_count, variables)
  return function(op, grads)
    local given = derivative.or_zeros(op, grads, result_count)
    given[result_count + 1] = variables[1] and variables
    local returned, all = { grad_fn(unpack(given)) }, {}
    local for_arguments = returned
    if #variables > 0 or table.maxn(returned) == 1 then for_arguments = returned[1] end
    local for_variables = #variables > 0
        and gradient_list("variables that the function uses", #variables, returned[2])
      or {}
    table.move(
      gradient_list("arguments", argument_count, for_arguments),
      1,
      argument_count,
      result_count + 1,
      all
    )
    table.move(for_variables, 1, #variables, result_count + argument_count + 1, all)
    for k, input in ipairs(op.inputs) do
      all[k] = all[k]
        and all[k] ~= None
        and (build.is_tensor(all[k]) and all[k] or build.tensor(all[k], input.dtype))
    end
    return all
  end
end

---Gives a function a gradient of your own. `f` takes tensors and returns its result, or a list of results, and then
---a function. That one takes the gradient for each result and returns the gradient for each argument.
---
---If `f` uses trainable variables, the gradient function also gets their list, and must return two lists: the
---gradients for the arguments, and those for the variables.
---
---    local round_through = cg.custom_gradient(function(x)
---      return cg.round(x), function(dy) return dy end
---    end)
---    local x = cg.constant(1.3)
---    print(cg.Session():run(cg.gradients(5 * round_through(x), { x })[1])) --> 5
---@param f cg.Callable
---@return function
function M.custom_gradient(f)
  return function(...)
    local arguments = { ... }
    for k = 1, select("#", ...) do
      arguments[k] = build.tensor_defaulting_to(arguments[k], build.dtype_of(arguments))
    end
    local first = build.graph_of(arguments)._root._nodes_made
    local result, grad_fn = f(unpack(arguments))
    if not class.is_callable(grad_fn) then
      errors.raise(
        "TypeError",
        "the function given to custom_gradient must return its result and then a function, not %s",
        text.describe(grad_fn)
      )
    end
    local results = nest.flatten(nest.map(result, build.tensor))
    local variables = variables_used(results, arguments, first)
    local op =
      build.node("IdentityN", { nest.flatten({ results, arguments, variables }) }, nil, "custom_gradient")
    op._derivative = rule_from(grad_fn, #results, #arguments, variables)
    return nest.pack(result, op.outputs)
  end
end

return M
