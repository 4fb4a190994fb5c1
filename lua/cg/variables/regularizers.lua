-- Regularizers: functions from a variable to a loss, for get_variable and layers.
local None = require("cg.core.none")
local build = require("cg.core.build")
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local reduce = require("cg.ops.reduce")
local unary = require("cg.ops.unary")

local M = {}

---@param scale cg.TensorLike
---@param name string
---@param penalty fun(weights: cg.Tensor): cg.Tensor
---@return fun(weights: cg.TensorLike): cg.Tensor
local function regularizer(scale, name, penalty)
  if not build.is_tensor(scale) and not (type(scale) == "number" and scale >= 0) then
    errors.raise(
      "ValueError",
      "the scale of a regularizer must be a Tensor or a number that is not negative, not %s",
      scale
    )
  end
  return function(weights)
    return build.scope(name, weights, function(scope)
      weights = build.tensor(weights, nil, "weights")
      return build.op("Mul", { build.tensor(scale, weights.dtype, "scale"), penalty(weights) }, nil, scope)
    end)
  end
end

---A function that gives scale * sum(abs(weights)), which drives weights to exactly zero.
---@param scale cg.TensorLike
---@param scope? string
---@return fun(weights: cg.TensorLike): cg.Tensor
function M.l1_regularizer(scale, scope)
  return regularizer(
    scale,
    scope or "l1_regularizer",
    function(weights) return reduce.reduce_sum(unary.abs(weights)) end
  )
end

---A function that gives scale * sum(weights ^ 2) / 2, which is weight decay.
---
---    print(cg.Session():run(cg.l2_regularizer(0.5)({ 3, 4 }))) --> 6.25
---@param scale cg.TensorLike
---@param scope? string
---@return fun(weights: cg.TensorLike): cg.Tensor
function M.l2_regularizer(scale, scope)
  return regularizer(
    scale,
    scope or "l2_regularizer",
    function(weights) return build.op("L2Loss", { weights }) end
  )
end

---The sum of `l1_regularizer` and `l2_regularizer`.
---@param scale_l1? cg.TensorLike 1 if left out.
---@param scale_l2? cg.TensorLike 1 if left out.
---@param scope? string
---@return fun(weights: cg.TensorLike): cg.Tensor
function M.l1_l2_regularizer(scale_l1, scale_l2, scope)
  local l1, l2 = M.l1_regularizer(scale_l1 or 1), M.l2_regularizer(scale_l2 or 1)
  return function(weights)
    return build.scope(scope or "l1_l2_regularizer", weights, function() return l1(weights) + l2(weights) end)
  end
end

---What a regularizer gives for a tensor, as a Tensor; nil if it gives nothing.
---@param penalize cg.Callable
---@param x cg.Tensor
---@return cg.Tensor?
function M._penalty(penalize, x)
  local penalty = penalize(x)
  if class.is_callable(penalty) then
    errors.raise(
      "TypeError",
      "the regularizer of %s gave a function, not a loss; give it its scale, as in cg.l2_regularizer(0.01)",
      x.name
    )
  end
  return penalty and penalty ~= None and build.tensor(penalty, x.dtype) or nil
end

return M
