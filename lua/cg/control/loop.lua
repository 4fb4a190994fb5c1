-- Builds a While op.
--
-- Its variables are a counter, those of the caller, the tensors that it takes from outside, and a list for each value
-- that the body computes. The gradient reads those lists backwards. They must exist from the start, since a node cannot
-- gain outputs later; a run fills only the ones that it uses.
local Body = require("cg.core.body")
local None = require("cg.core.none")
local build = require("cg.core.build")
local class = require("cg.core.class")
local derivative = require("cg.ops.derivative")
local dtypes = require("cg.core.dtypes")
local lists = require("cg.ops.lists")
local snapshots = require("cg.control.snapshots")

---@class cg.LoopVariable
---@field initial cg.Tensor Outside the loop.
---@field dims? integer[] What holds in every iteration.
---@field value cg.Tensor In the body.
---@field next? cg.Tensor In the body; `value` if it never changes.
---@field tested? cg.Tensor In the condition.
---@field final cg.Tensor Outside, once the loop is finished.

---@class cg.Loop
---@field parent cg.Graph
---@field body cg.Body
---@field condition cg.Body
---@field variables cg.LoopVariable[]
---@field counter cg.LoopVariable The number of iterations so far.
---@field _empty_lists table<cg.DType, cg.Tensor>
---@overload fun(parent: cg.Graph, forward?: cg.ForwardBody): cg.Loop
local Loop = class.new("Loop")

---@param parent cg.Graph
---@param forward? cg.ForwardBody
function Loop:init(parent, forward)
  self.parent, self.body, self.condition, self.variables = parent, Body(parent, forward), Body(parent), {}
  self._empty_lists = {}
  self.counter =
    self:add(parent:as_default(function() return build.tensor(0, dtypes.int32, "counter") end), {})
  self.counter.next = self.body:as_default(
    function() return build.op("AddV2", { self.counter.value, 1 }, nil, "count") end
  )
end

---@param initial cg.Tensor
---@param dims? integer[]
---@return cg.LoopVariable
function Loop:add(initial, dims)
  local value = self.body:new_argument(initial.dtype, dims, "loop_var")
  value._from_whole_numbers = initial._from_whole_numbers
  table.insert(self.variables, { initial = initial, dims = dims, value = value })
  return self.variables[#self.variables]
end

---A variable's value in the condition.
---@param variable cg.LoopVariable
---@return cg.Tensor
function Loop:tested(variable)
  variable.tested = variable.tested
    or self.condition:new_argument(variable.initial.dtype, variable.dims, "loop_var")
  variable.tested._from_whole_numbers = variable.initial._from_whole_numbers
  return variable.tested
end

---A variable that lists the values of a tensor of the body.
---@param tensor cg.Tensor
---@return cg.LoopVariable
function Loop:collect(tensor)
  local empty = self._empty_lists[tensor.dtype]
    or self.parent:as_default(function() return lists.empty(tensor.dtype) end)
  self._empty_lists[tensor.dtype] = empty
  local list = self:add(empty, {})
  list.next = self.body:as_default(function() return lists.push(list.value, tensor) end)
  return list
end

---The condition of a loop that runs `count` times.
---@param count cg.TensorLike
---@return cg.Tensor
function Loop:counts_to(count)
  return self.condition:as_default(
    function() return build.op("Less", { self:tested(self.counter), count }) end
  )
end

---Adds a list for each value that the gradient may need.
---@param goes_on cg.Tensor
---@return table<cg.Tensor, cg.LoopVariable>
function Loop:_keep_history(goes_on)
  local results, is_constant, has_gradient, history = {}, {}, false, {}
  for k, variable in ipairs(self.variables) do
    results[2 * k - 1], results[2 * k] = variable.value, variable.next
    is_constant[variable.value] = variable.next == variable.value
    has_gradient = has_gradient or derivative.flows_through(variable.value)
  end
  if not has_gradient then return history end
  local taken = snapshots.take(self.body, results, self.condition:needed_by({ goes_on }))
  table.move(taken, 1, #taken, #results + 1, results)
  for _, op in ipairs(self.body:needed_by(results)) do
    for _, output in ipairs(op.type == "Const" and {} or op.outputs) do
      if not (Body.is_stand_in(output) or is_constant[output] or output.dtype == dtypes.resource) then
        history[output] = self:collect(output)
      end
    end
  end
  return history
end

---Makes a variable of each tensor that either function takes from outside.
function Loop:_add_captured()
  for _, tensor in ipairs(Body.captured_by({ self.body, self.condition })) do
    local value, tested = self.body:capture(tensor), self.condition:capture(tensor)
    table.insert(
      self.variables,
      { initial = tensor, dims = tensor:_dims(), value = value, next = value, tested = tested }
    )
  end
end

---@class cg.LoopOptions
---@field parallel_iterations? integer
---@field back_prop? boolean

---Adds the While node, and sets each variable's `final`.
---@param goes_on cg.Tensor A bool of the condition.
---@param scope string Gives the node its name.
---@param options? cg.LoopOptions
function Loop:finish(goes_on, scope, options)
  options, goes_on = options or {}, self.condition:capture(goes_on)
  local required = #self.variables
  for _, variable in ipairs(self.variables) do
    variable.next = self.body:capture(variable.next or variable.value)
  end
  self:_add_captured()
  local history = options.back_prop ~= false
      and self.parent:name_scope("history", function() return self:_keep_history(goes_on) end)
    or {}
  local inputs, shapes, values, nexts, tested, positions = {}, {}, {}, {}, {}, {}
  for k, variable in ipairs(self.variables) do
    inputs[k], shapes[k], values[k], nexts[k] =
      variable.initial, variable.dims or None, variable.value, variable.next
    tested[k], positions[variable] = self:tested(variable), k
  end
  self.body.history = {}
  for tensor, list in pairs(history) do
    self.body.history[tensor] = positions[list]
  end
  local attributes = {
    cond = self.condition:to_function(scope .. "cond", tested, { goes_on }),
    body = self.body:to_function(scope .. "body", values, nexts, required),
    output_shapes = shapes,
    parallel_iterations = options.parallel_iterations,
  }
  local op = Body.add_holder({ self.body, self.condition }, "While", { inputs }, attributes, scope)
  if options.back_prop == false then op._derivative = function() return {} end end
  for k, variable in ipairs(self.variables) do
    variable.final = op.outputs[k]
    variable.final._from_whole_numbers = variable.next._from_whole_numbers
  end
end

return Loop
