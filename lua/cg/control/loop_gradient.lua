-- The gradient of a While op: another one, which goes through the iterations backwards. It carries the gradient of
-- each variable, and adds up that of each constant of the loop.
local IndexedSlices = require("cg.ops.indexed_slices").IndexedSlices
local Loop = require("cg.control.loop")
local build = require("cg.core.build")
local class = require("cg.core.class")
local constants = require("cg.ops.constants")
local derivative = require("cg.ops.derivative")
local dtypes = require("cg.core.dtypes")
local gradients = require("cg.autodiff.gradients")
local lists = require("cg.ops.lists")
local paths = require("cg.autodiff.paths")
local unary = require("cg.ops.unary")

---@param set table<any, boolean>
---@param tensors cg.Tensor[]
---@return cg.Tensor[]
local function picked(set, tensors)
  local chosen = {}
  for k, tensor in ipairs(tensors) do
    chosen[#chosen + 1] = set[k] and tensor or nil
  end
  return chosen
end

---Grows a set of positions until `reach` finds no more.
---@param set table<integer, any>
---@param from cg.Tensor[]
---@param to cg.Tensor[]
---@param reach fun(tensors: cg.Tensor[]): table<cg.Tensor, boolean>
---@return table<integer, boolean>
local function closure(set, from, to, reach)
  local closed = {}
  for k = 1, #from do
    closed[k] = set[k] and true
  end
  repeat
    local reached, has_grown = reach(picked(closed, from)), false
    for k, tensor in ipairs(to) do
      if reached[tensor] and not closed[k] and derivative.flows_through(tensor) then
        closed[k], has_grown = true, true
      end
    end
  until not has_grown
  return closed
end

---The positions of the variables that lie on a path from a wanted input to an output with a gradient.
---@param body cg.Body
---@param grads any[]
---@param wanted boolean[]
---@return integer[]
local function active_positions(body, grads, wanted)
  local matters = closure(
    grads,
    body.results,
    body.parameters,
    function(ys) return paths.sources(ys, body) end
  )
  local varies = closure(
    wanted,
    body.parameters,
    body.results,
    function(xs) return paths.dependents(body.results, xs) end
  )
  local positions = {}
  for k = 1, #body.parameters do
    positions[#positions + 1] = matters[k] and varies[k] and k or nil
  end
  return positions
end

---A loop whose body can use the tensors of the op's body, with the values of one iteration after another, from the last.
---@param op cg.Operation
---@return cg.Loop
local function backward_loop(op)
  local body, outside, loop = op._bodies[1], {}, nil ---@type cg.Body, table, cg.Loop
  for k, parameter in ipairs(body.parameters) do
    outside[parameter] = body.results[k] == parameter and op.inputs[k] or nil
  end
  local function recall(tensor)
    if not body.history[tensor] then return nil end
    local list = loop:add(op.outputs[body.history[tensor]], {})
    local value
    list.next, value = loop.body:as_default(
      function() return lists.pop(list.value, tensor.dtype, tensor:_dims()) end
    )
    if tensor.dtype == dtypes.resource then
      value.op._not_portable = "its lists cannot hold the handles of inner loops"
    end
    return value
  end
  loop = Loop(build.graph_of(nil), { body = body, outside = outside, recall = recall })
  return loop
end

---@param tensor cg.Tensor
---@return cg.Tensor
local function zeros_like(tensor)
  return tensor.dtype == dtypes.variant and build.op("ZerosLike", { tensor }) or constants.zeros_like(tensor)
end

---Adds up a constant's gradient over the iterations. Rows stay rows.
---@param loop cg.Loop
---@param input cg.Tensor
---@param grad any Of one iteration.
---@return fun(): any total For after the loop is finished.
local function accumulate(loop, input, grad)
  if not class.is(grad, "IndexedSlices") then
    local total = loop:add(zeros_like(input), input:_dims())
    total.next = loop.body:as_default(function() return gradients._sum(input, { total.value, grad }) end)
    return function() return total.final end
  end
  local values = loop:collect(grad.values)
  local indices =
    loop:collect(loop.body:as_default(function() return unary.cast(grad.indices, dtypes.int64) end))
  return function()
    return IndexedSlices(
      lists.concat(values.final, input.dtype, lists.shape_of_parts(input)),
      lists.concat(indices.final, dtypes.int64, { -1 }),
      derivative.shape(input)
    )
  end
end

---@param op cg.Operation
---@param grads any[]
---@param positions integer[]
---@param scope string
---@return any[]
local function differentiate(op, grads, positions, scope)
  local body, loop = op._bodies[1], backward_loop(op)
  local carried, ys, grad_ys, xs = {}, {}, {}, {}
  for at, k in ipairs(positions) do
    xs[at] = body.parameters[k]
    if body.results[k] ~= xs[at] then
      carried[k] = loop:add(grads[k] or zeros_like(op.outputs[k]), xs[at]:_dims())
      ys[#ys + 1], grad_ys[#ys + 1] = body.results[k], carried[k].value
    end
  end
  local found, totals = loop.body:as_default(function() return gradients.gradients(ys, xs, grad_ys) end), {}
  for at, k in ipairs(positions) do
    if carried[k] then
      carried[k].next = loop.body:as_default(
        function() return (found[at] or zeros_like(xs[at])):_as_tensor() end
      )
    elseif found[at] then
      totals[k] = accumulate(loop, op.inputs[k], found[at])
    end
  end
  loop:finish(loop:counts_to(op.outputs[body.counter]), scope)
  local results = {}
  for _, k in ipairs(positions) do
    results[k] = carried[k] and carried[k].final or totals[k] and totals[k]() or grads[k]
    if totals[k] and grads[k] then results[k] = gradients._sum(op.inputs[k], { grads[k], results[k] }) end
  end
  return results
end

derivative.joint("While", function(op, grads, wanted)
  local positions = active_positions(op._bodies[1], grads, wanted)
  if not positions[1] then return {} end
  return build.scope(
    "while",
    op.inputs,
    function(scope) return differentiate(op, grads, positions, scope) end
  )
end)
