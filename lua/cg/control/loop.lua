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
---@field lists? cg.Tensor The tensor of the body whose values it lists for the gradient.
---@field tested? cg.Tensor In the condition.
---@field final cg.Tensor Outside, once the loop is finished.

---@class cg.Loop
---@field parent cg.Graph
---@field body cg.Body
---@field condition cg.Body
---@field variables cg.LoopVariable[]
---@field counter cg.LoopVariable The number of iterations so far.
---@field _constants table<cg.Tensor, boolean>
---@field _empty_lists table<cg.DType, cg.Tensor>
---@overload fun(parent: cg.Graph, forward?: cg.ForwardBody, lacks_counter?: boolean): cg.Loop
local Loop = class.new("Loop")

---@param parent cg.Graph
---@param forward? cg.ForwardBody
---@param lacks_counter? boolean The caller will set `counter`, or call `add_counter`.
function Loop:init(parent, forward, lacks_counter)
  self.parent, self.body, self.condition, self.variables = parent, Body(parent, forward), Body(parent), {}
  self._empty_lists, self._constants = {}, {}
  if not lacks_counter then self:add_counter() end
end

function Loop:add_counter()
  self.counter =
    self:add(self.parent:as_default(function() return build.tensor(0, dtypes.int32, "counter") end), {})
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

---A variable that stands for a tensor from outside, and never changes.
---@param tensor cg.Tensor Of the parent.
---@return cg.LoopVariable
function Loop:add_constant(tensor)
  local is_apart = self._constants[tensor] or tensor.op._is_read -- then `capture` gives no new parameter
  local value = is_apart and self.body:_new_parameter(tensor) or self.body:capture(tensor)
  local tested = is_apart and self.condition:_new_parameter(tensor) or self.condition:capture(tensor)
  self._constants[tensor] = true
  table.insert(
    self.variables,
    { initial = tensor, dims = tensor:_dims(), value = value, next = value, tested = tested }
  )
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
  for _, variable in ipairs(self.variables) do
    if variable.lists then
      history[variable.lists] = variable
    else
      table.insert(results, variable.value)
      table.insert(results, variable.next)
    end
    is_constant[variable.value] = variable.next == variable.value
    has_gradient = has_gradient or derivative.flows_through(variable.value)
  end
  if not has_gradient then return history end
  local taken = snapshots.take(self.body, results, self.condition:needed_by({ goes_on }))
  table.move(taken, 1, #taken, #results + 1, results)
  for _, op in ipairs(self.body:needed_by(results)) do
    for _, output in ipairs(op.type == "Const" and {} or op.outputs) do
      if not (Body.is_stand_in(output) or is_constant[output] or derivative.is_lasting_handle(output)) then
        history[output] = history[output] or self:collect(output)
      end
    end
  end
  return history
end

---Makes a variable of each tensor that either function takes from outside.
function Loop:_add_captured()
  for _, tensor in ipairs(Body.captured_by({ self.body, self.condition })) do
    if not self._constants[tensor] then self:add_constant(tensor) end
  end
end

---@class cg.LoopOptions
---@field parallel_iterations? integer
---@field back_prop? boolean
---@field required? integer How many of the first variables are computed for their effects even if a run does not use them; all if left out.

---Adds the While node, and sets each variable's `final`.
---@param goes_on cg.Tensor A bool of the condition.
---@param scope string Gives the node its name.
---@param options? cg.LoopOptions
function Loop:finish(goes_on, scope, options)
  options, goes_on = options or {}, self.condition:capture(goes_on)
  local required = options.required or #self.variables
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
      variable.initial,
      variable.initial.dtype ~= dtypes.resource and variable.dims or None,
      variable.value,
      variable.next
    tested[k], positions[variable] = self:tested(variable), k
  end
  self.body.history, self.body.counter = {}, positions[self.counter]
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
    if
      options.back_prop == false
      and variable.next ~= variable.value
      and derivative.flows_through(variable.final)
    then
      variable.final = build.op("StopGradient", { variable.final }) -- unlike `_derivative`, this reaches a file
    end
    variable.final._from_whole_numbers = variable.next._from_whole_numbers
  end
end

return Loop
