local api = require("cg.core.api")
local arithmetic = require("cg.ops.arithmetic")
local assign = require("cg.variables.assign")
local build = require("cg.core.build")
local class = require("cg.core.class")
local control = require("cg.ops.control")
local errors = require("cg.core.errors")
local nest = require("cg.core.nest")
local scopes = require("cg.core.scopes")
local slots = require("cg.train.slots")
local text = require("cg.core.text")
local unary = require("cg.ops.unary")
local Variable = require("cg.variables.variable")
local None = require("cg.core.none")

local GraphKeys = scopes.GraphKeys

---Keeps a shadow of each of some variables or tensors: `shadow -= (1 - decay) (shadow - value)`. Averaged weights
---often test better than the last ones.
---
---    local v = cg.Variable(0)
---    local ema = cg.train.ExponentialMovingAverage(0.75)
---    local update = ema:apply({ v })
---    local sess = cg.Session()
---    sess:run(cg.global_variables_initializer())
---    sess:run(v:assign(8))
---    sess:run(update)
---    print(sess:run(ema:average(v))) --> 2
---@class cg.ExponentialMovingAverage
---@field name string
---@field _decay cg.TensorLike
---@field _num_updates? cg.TensorLike
---@field _zero_debias? boolean
---@field _averages table<cg.Tensor, cg.Variable>
---@field _unbiasing table<cg.Tensor, { biased: cg.Variable, steps: cg.Variable }>
local ExponentialMovingAverage = class.new("ExponentialMovingAverage")

---@param decay cg.TensorLike
---@param num_updates? cg.TensorLike Lowers the decay to (1 + num_updates) / (10 + num_updates) while that is less.
---@param zero_debias? boolean Corrects the averages of Tensors, as Adam does, for having started at zero.
---@param name? string
function ExponentialMovingAverage:init(decay, num_updates, zero_debias, name)
  self._decay, self._num_updates, self._zero_debias = decay, num_updates, zero_debias
  self.name, self._averages, self._unbiasing = name or "ExponentialMovingAverage", {}, {}
end

---A variable's shadow starts at its initial value, and a Tensor's at zero.
---@param value any
function ExponentialMovingAverage:_make_shadow(value)
  if not build.is_tensor(value) or not value.dtype.is_floating then
    errors.raise(
      "TypeError",
      "only Variables and Tensors of floats can be averaged, not %s",
      build.is_tensor(value) and value or text.describe(value)
    )
  end
  if self._averages[value] then return end
  if class.is(value, "Variable") then
    self._averages[value] = slots.new(value, value, self.name)
    value.graph:add_to_collection(GraphKeys.MOVING_AVERAGE_VARIABLES, value)
    return
  end
  local shadow = slots.filled(value, 0, self.name)
  self._averages[value] = shadow
  if not self._zero_debias then return end
  local biased = slots.filled(shadow, 0, "biased")
  local steps = shadow.graph:name_scope(None, function()
    return Variable(
      function() return build.tensor(0, value.dtype) end,
      false,
      { name = shadow.op.name .. "/local_step" }
    )
  end)
  self._unbiasing[value] = { biased = biased, steps = steps }
end

---@param value cg.Tensor
---@param decay cg.Tensor
---@return cg.Tensor
function ExponentialMovingAverage:_update(value, decay)
  local shadow, unbiasing = self._averages[value], self._unbiasing[value]
  local moved = unbiasing and unbiasing.biased or shadow
  local update = assign.assign_sub(moved, (moved - value) * (1 - decay), nil, "AssignMovingAvg")
  return unbiasing and assign.assign(shadow, update / (1 - decay ^ unbiasing.steps:assign_add(1))) or update
end

---Makes the shadows, and an Operation that updates them. To average the weights just after each step of training,
---call it inside `control_dependencies` on that step.
---@param var_list? any Variables and Tensors; the trainable variables if left out.
---@return cg.Operation
function ExponentialMovingAverage:apply(var_list)
  local values, updates = nest.flatten(var_list or scopes.get_collection(GraphKeys.TRAINABLE_VARIABLES)), {}
  for _, value in ipairs(values) do
    self:_make_shadow(value)
  end
  return build.scope(self.name, values, function(scope)
    for k, value in ipairs(values) do
      local decay = unary.cast(self._decay, value.dtype, "decay")
      if self._num_updates then
        local count = unary.cast(self._num_updates, value.dtype, "num_updates")
        decay = arithmetic.minimum(decay, (1 + count) / (10 + count))
      end
      updates[k] = self:_update(value, decay)
    end
    return control._group(updates, scope)
  end)
end

---The shadow of a variable or tensor; nil if `apply` has not been given it.
---@param var cg.TensorLike
---@return cg.Variable?
function ExponentialMovingAverage:average(var) return self._averages[var] end

---The name that the shadow has, or would have.
---@param var cg.Variable|cg.Tensor
---@return string
function ExponentialMovingAverage:average_name(var)
  return self._averages[var] and self._averages[var].op.name or var.op.name .. "/" .. self.name
end

---A map from names in a checkpoint to variables, with which averaged variables get the values of their shadows.
---@param moving_avg_variables? cg.Variable[] The trainable and the averaged variables if left out.
---@return table<string, cg.Variable>
function ExponentialMovingAverage:variables_to_restore(moving_avg_variables)
  local by_name, is_averaged = {}, {}
  local usual = {
    scopes.get_collection(GraphKeys.TRAINABLE_VARIABLES),
    scopes.get_collection(GraphKeys.MOVING_AVERAGE_VARIABLES),
  }
  for _, var in ipairs(nest.flatten(moving_avg_variables or usual)) do
    by_name[self:average_name(var)], is_averaged[var] = var, true
  end
  for _, var in ipairs(scopes.get_collection(GraphKeys.GLOBAL_VARIABLES)) do
    if not is_averaged[var] then by_name[var.op.name] = by_name[var.op.name] or var end
  end
  return by_name
end

return api.publish(ExponentialMovingAverage)
