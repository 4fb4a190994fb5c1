-- A nesting of values that a loop carries from one iteration to the next.
local build = require("cg.core.build")
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local nest = require("cg.core.nest")
local tensor_shape = require("cg.core.tensor_shape")
local values = require("cg.control.values")

require("cg.control.loop_gradient")

---@class cg.Carried
---@field loop cg.Loop
---@field structure cg.Nest
---@field leaves any[]
---@field variables cg.LoopVariable[]
---@field label string How messages name one of them.
---@overload fun(loop: cg.Loop, initial: cg.Nest, label: string, invariants?: any[]): cg.Carried
local Carried = class.new("Carried")

---@param loop cg.Loop
---@param initial cg.Nest
---@param label string
---@param invariants? any[] A shape for each leaf; their own if left out.
function Carried:init(loop, initial, label, invariants)
  self.loop, self.structure, self.leaves, self.variables, self.label =
    loop, initial, nest.flatten(initial), {}, label
  for k, leaf in ipairs(self.leaves) do
    local tensor = values.to_tensor(leaf)
    local dims = tensor:_dims()
    if invariants and not class.is(leaf, "TensorArray") then
      dims = tensor_shape.to_dims(invariants[k])
      if not tensor_shape.covers(dims, tensor:_dims()) then
        errors.raise(
          "ValueError",
          "the shape invariant %s does not hold for %s %d, which starts as %s",
          tensor_shape.format(dims),
          label,
          k,
          tensor
        )
      end
    end
    self.variables[k] = loop:add(tensor, dims)
  end
end

---@param tensor_of fun(variable: cg.LoopVariable): cg.Tensor
---@return cg.Nest
function Carried:_packed(tensor_of)
  local leaves = {}
  for k, variable in ipairs(self.variables) do
    leaves[k] = values.like(self.leaves[k], tensor_of(variable))
  end
  return nest.pack(self.structure, leaves)
end

---@return cg.Nest
function Carried:in_body()
  return self:_packed(function(variable) return variable.value end)
end

---@return cg.Nest
function Carried:in_condition()
  return self:_packed(function(variable) return self.loop:tested(variable) end)
end

---Their values after the finished loop.
---@return cg.Nest
function Carried:final()
  return self:_packed(function(variable) return variable.final end)
end

---@param position integer
---@param tensor cg.Tensor
---@param shape_advice? string Without it, a shape that may fit is taken on trust, and checked by the run.
function Carried:_check(position, tensor, shape_advice)
  local variable = self.variables[position]
  if tensor.dtype ~= variable.value.dtype then
    errors.raise(
      "TypeError",
      "%s %d enters the loop as %s, but is %s after an iteration%s",
      self.label,
      position,
      variable.value.dtype,
      tensor.dtype,
      build.type_advice(variable.value)
    )
  end
  if not (shape_advice and tensor_shape.covers or tensor_shape.compatible)(variable.dims, tensor:_dims()) then
    errors.raise(
      "ValueError",
      "%s %d enters the loop with the shape %s, but has the shape %s after an iteration%s",
      self.label,
      position,
      tensor_shape.format(variable.dims),
      tensor.shape,
      shape_advice or ""
    )
  end
end

---Sets their values for the next iteration. Call it with the loop's body as the default graph.
---@param returned cg.Nest
---@param source string The function that gave them.
---@param shape_advice? string
function Carried:set_next(returned, source, shape_advice)
  if not nest.same_structure(self.structure, returned) then
    errors.raise(
      "ValueError",
      "%s must return the nesting %s, which the loop starts with, but returns %s",
      source,
      nest.outline(self.structure),
      nest.outline(returned)
    )
  end
  for k, leaf in ipairs(nest.flatten(returned)) do
    values.check_same_kind(self.leaves[k], leaf, self.label .. " " .. k)
    local tensor = values.to_tensor(leaf, self.variables[k].value.dtype)
    self:_check(k, tensor, shape_advice)
    self.variables[k].next = tensor
  end
  for _, leaf in ipairs(nest.flatten(returned)) do
    if class.is(leaf, "TensorArray") then leaf:_warn_of_dropped_write() end
  end
end

return Carried
