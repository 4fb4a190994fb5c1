-- Symbolic differentiation: the chain rule, applied backwards through the graph.
local api = require("cg.core.api")
local broadcasts = require("cg.autodiff.broadcasts")
local build = require("cg.core.build")
local class = require("cg.core.class")
local collector = require("cg.core.collector")
local constants = require("cg.ops.constants")
local control = require("cg.ops.control")
local derivative = require("cg.ops.derivative")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local indexed_slices = require("cg.ops.indexed_slices")
local lists = require("cg.ops.lists")
local paths = require("cg.autodiff.paths")
local tensor_shape = require("cg.core.tensor_shape")
local text = require("cg.core.text")

local M = {}

---What `gradients` gives for an x that the ys do not depend on.
M.UnconnectedGradients = { NONE = "none", ZERO = "zero" }

---How TensorFlow may add up gradients. Here they all give the same sum, in the same order.
M.AggregationMethod = { ADD_N = 0, DEFAULT = 0, EXPERIMENTAL_TREE = 1, EXPERIMENTAL_ACCUMULATE_N = 2 }

---@param value any
---@param what string
---@return cg.Tensor[]
local function tensor_list(value, what)
  local tensors = {}
  for k = 1, build.is_list(value) and table.maxn(value) or 1 do
    local item = value
    if build.is_list(value) then item = value[k] end
    if not build.is_tensor(item) then
      errors.raise("TypeError", "'%s' must hold Tensors, not %s", what, text.describe(item))
    end
    tensors[k] = class.is(item, "Variable") and what ~= "ys" and item:_as_element() or item:_as_tensor()
  end
  return tensors
end

---The sum of some gradients of a tensor, which is sparse if they all are.
---@param tensor cg.Tensor
---@param parts any[]
---@return any
function M._sum(tensor, parts)
  return (tensor.dtype == dtypes.variant and lists.sum or indexed_slices._sum)(parts)
end

---The contributions to each tensor's gradient that have arrived so far.
---@alias cg.Contributions table<cg.Tensor, any[]>

---@param contributions cg.Contributions
---@param tensor cg.Tensor
---@param grad any
local function contribute(contributions, tensor, grad)
  if contributions[tensor] then return table.insert(contributions[tensor], grad) end
  contributions[tensor] = { grad }
end

---@param contributions cg.Contributions
---@param tensor cg.Tensor
---@return any grad False if there is none.
local function total(contributions, tensor)
  local parts = contributions[tensor]
  if not parts then return false end
  if #parts > 1 then contributions[tensor] = { M._sum(tensor, parts) } end
  return contributions[tensor][1]
end

---@param y cg.Tensor
---@param given any
---@param position integer
---@return cg.Tensor
local function starting_gradient(y, given, position)
  local name = "grad_ys_" .. position - 1
  if not given then return constants.ones_like(y, nil, name) end
  local grad = build.typed_tensor(given, y.dtype, name)
  if not tensor_shape.compatible(grad:_dims(), y:_dims()) then
    errors.raise("ValueError", "grad_ys has shape %s for %s", grad.shape, y)
  end
  return grad
end

---@param op cg.Operation
---@param input cg.Tensor
---@param grad any
local function check_gradient(op, input, grad)
  if build.is_tensor(grad) and grad.dtype == input.dtype then
    local dims = input:_dims()
    if class.is(grad, "Tensor") then
      if grad:_merge_dims(dims) then return end
    elseif tensor_shape.compatible(grad:_dims(), dims) then
      return
    end
  end
  errors.raise(
    "ValueError",
    "the gradient of %s gives %s for its input %s",
    op:_label(),
    tostring(grad),
    input
  )
end

---An op that reads a variable after a write has a gradient that must wait for that write too.
---@param rule cg.Derivative
---@param op cg.Operation
---@param grads any[]
---@param wanted boolean[]
---@return any[]
local function apply_rule(rule, op, grads, wanted)
  if not op._may_see_writes or op:_takes_variable() then return rule(op, grads, wanted) end
  for _, input in ipairs(op.inputs) do
    if input.op._is_read or input.op._variable then
      return op.graph:control_dependencies({ op }, function() return rule(op, grads, wanted) end)
    end
  end
  return rule(op, grads, wanted)
end

---Finding the user's line takes time in the square of the stack's depth, which grows with each nested body. So a branch or
---loop finds it once for all its nodes. A node's own rule may call the user's code, whose nodes have other lines.
---@param rule cg.Derivative
---@param op cg.Operation
---@param grads any[]
---@param wanted boolean[]
---@return any[]
local function apply_rule_at_line(rule, op, grads, wanted)
  local root = op.graph._root
  local line = not op._derivative and (root._user_line or op._bodies and errors.user_line()) or nil
  if line == root._user_line then return apply_rule(rule, op, grads, wanted) end
  return errors.with_field(root, "_user_line", line, apply_rule, rule, op, grads, wanted)
end

---@param op cg.Operation
---@param grads any[] For its outputs.
---@param wanted table<cg.Tensor, boolean>
---@param gated? boolean
---@return any[] grads For its inputs, with false for none.
local function differentiate(op, grads, wanted, gated)
  local rule, wanted_inputs = op._derivative or derivative.of[op.type], {}
  if not rule then
    errors.raise("LookupError", "No gradient defined for %s (defined at %s)", op:_label(), op.defined_at)
  end
  for k, input in ipairs(op.inputs) do
    wanted_inputs[k] = wanted[input] and derivative.flows_through(input) or false
  end
  for k = 1, derivative.takes_sparse[op.type] and 0 or #grads do
    grads[k] = grads[k] and grads[k]:_as_tensor()
  end
  local found, results, dense = apply_rule_at_line(rule, op, grads, wanted_inputs), {}, 0
  for k, input in ipairs(op.inputs) do
    results[k] = wanted_inputs[k] and found[k] or false
    if results[k] then check_gradient(op, input, results[k]) end
    dense = dense + (class.is(results[k], "Tensor") and 1 or results[k] and -math.huge or 0)
  end
  return gated and dense > 1 and control.tuple(results) or results
end

---@param ys cg.Tensor[]
---@param xs cg.Tensor[]
---@param grad_ys any[]
---@param stops table<cg.Tensor, boolean>
---@param gated? boolean
---@return cg.Contributions
local function backpropagate(ys, xs, grad_ys, stops, gated)
  local graph, contributions = build.graph_of(ys), {}
  local between, wanted = paths.ops_between(ys, xs, stops)
  for k, y in ipairs(ys) do
    if wanted[y] and derivative.flows_through(y) then
      contribute(contributions, y, starting_gradient(y, grad_ys[k], k))
    end
  end
  local function in_scope_of(op, grads)
    local forward = op._gradient_of or op
    return errors.with_field(graph, "_differentiating", forward, differentiate, op, grads, wanted, gated)
  end
  collector.resting_for(#between, function()
    for position = #between, 1, -1 do
      local op, grads, reached = between[position], {}, false
      for k, output in ipairs(op.outputs) do
        grads[k] = not stops[output] and total(contributions, output)
        reached = reached or grads[k]
      end
      local results = reached and graph:_in_name_scope(op.name .. "_grad", in_scope_of, op, grads)
      for k, grad in ipairs(results or {}) do
        if grad then contribute(contributions, op.inputs[k], grad) end
      end
    end
  end)
  return contributions
end

---Adds the ops that compute the derivative of the sum of `ys` with respect to each of `xs`, and returns a list
---with one gradient for each. It is `false` for an x that the ys do not depend on.
---
---    local x = cg.constant(3)
---    print(cg.Session():run(cg.gradients(x * x, { x })[1])) --> 6
---@param ys cg.TensorLike A Tensor or a list of them.
---@param xs cg.TensorLike A Tensor or Variable, or a list of them.
---@param grad_ys? cg.TensorLike The weight of each element of each y; ones if left out.
---@param name? string
---@param colocate_gradients_with_ops? boolean Always so, since there is one device.
---@param gate_gradients? boolean Makes the gradients of an op's inputs wait for each other, which matters only in TensorFlow.
---@param aggregation_method? integer One of cg.AggregationMethod, which all give the same sum here.
---@param stop_gradients? cg.TensorLike Tensors to treat as constants.
---@param unconnected_gradients? string "zero" gives zeros instead of `false`.
---@return any[]
function M.gradients(
  ys,
  xs,
  grad_ys,
  name,
  colocate_gradients_with_ops,
  gate_gradients,
  aggregation_method,
  stop_gradients,
  unconnected_gradients
)
  local fills_zeros = api.one_of("unconnected_gradients", unconnected_gradients or "none", { "none", "zero" })
    == "zero"
  api.one_of("aggregation_method", aggregation_method or 0, { 0, 1, 2 })
  ys, xs = tensor_list(ys, "ys"), tensor_list(xs, "xs")
  grad_ys = build.is_list(grad_ys) and grad_ys or { grad_ys }
  if next(grad_ys) ~= nil and #grad_ys ~= #ys then
    errors.raise("ValueError", "%d grad_ys are given for %d ys", #grad_ys, #ys)
  end
  local graph, stops = build.graph_of({ ys, xs }), {}
  for _, tensors in ipairs({ ys, xs }) do
    for _, tensor in ipairs(tensors) do
      graph:_check_owns(tensor)
    end
  end
  for _, tensor in ipairs(tensor_list(stop_gradients or {}, "stop_gradients")) do
    stops[tensor] = true
  end
  if not graph._root._differentiation then broadcasts.check(ys) end
  return build.scope(name or "gradients", { ys, xs }, function(scope)
    local root, results = graph._root, {}
    local contributions = errors.with_field(
      root,
      "_differentiation",
      root._differentiation or scope,
      function() return backpropagate(ys, xs, grad_ys, stops, gate_gradients) end
    )
    for k, x in ipairs(xs) do
      results[k] = total(contributions, x) or (fills_zeros and constants.zeros_like(x))
    end
    return results
  end)
end

return M
