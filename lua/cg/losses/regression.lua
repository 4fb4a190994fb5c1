-- Losses for predicting numbers.
local api = require("cg.core.api")
local arithmetic = require("cg.ops.arithmetic")
local errors = require("cg.core.errors")
local reduce = require("cg.ops.reduce")
local unary = require("cg.ops.unary")
local weighted = require("cg.losses.weighted")

local M = {}

---The mean of (predictions - labels) ^ 2.
---
---    print(cg.Session():run(cg.losses.mean_squared_error({ 1, 2 }, { 1, 5 }))) --> 4.5
---@param labels cg.TensorLike
---@param predictions cg.TensorLike Of the shape of `labels`.
---@param weights? cg.TensorLike A scalar, or a tensor of the rank of the losses.
---@param scope? string
---@param loss_collection? string|cg.None GraphKeys.LOSSES if left out.
---@param reduction? string One of cg.losses.Reduction.
---@return cg.Tensor
function M.mean_squared_error(labels, predictions, weights, scope, loss_collection, reduction)
  return weighted._paired(
    "mean_squared_error",
    labels,
    predictions,
    { weights, scope, loss_collection, reduction },
    function(y, guess) return arithmetic.squared_difference(guess, y) end
  )
end

---The mean of abs(predictions - labels).
---@param labels cg.TensorLike
---@param predictions cg.TensorLike Of the shape of `labels`.
---@param weights? cg.TensorLike A scalar, or a tensor of the rank of the losses.
---@param scope? string
---@param loss_collection? string|cg.None GraphKeys.LOSSES if left out.
---@param reduction? string One of cg.losses.Reduction.
---@return cg.Tensor
function M.absolute_difference(labels, predictions, weights, scope, loss_collection, reduction)
  return weighted._paired(
    "absolute_difference",
    labels,
    predictions,
    { weights, scope, loss_collection, reduction },
    function(y, guess) return unary.abs(guess - y) end
  )
end

---Half the squared error up to `delta`, and growing in a straight line beyond, so that outliers count less.
---@param labels cg.TensorLike
---@param predictions cg.TensorLike Of the shape of `labels`.
---@param weights? cg.TensorLike A scalar, or a tensor of the rank of the losses.
---@param delta? cg.TensorLike 1 if left out.
---@param scope? string
---@param loss_collection? string|cg.None GraphKeys.LOSSES if left out.
---@param reduction? string One of cg.losses.Reduction.
---@return cg.Tensor
function M.huber_loss(labels, predictions, weights, delta, scope, loss_collection, reduction)
  return weighted._paired(
    "huber_loss",
    labels,
    predictions,
    { weights, scope, loss_collection, reduction },
    function(y, guess)
      local distance = unary.abs(guess - y)
      local near = arithmetic.minimum(distance, delta or 1)
      return 0.5 * near * near + (distance - near) * (delta or 1)
    end
  )
end

---1 minus the dot product along an axis, of vectors that already have a norm of 1.
---@param labels cg.TensorLike
---@param predictions cg.TensorLike Of the shape of `labels`.
---@param axis? cg.TensorLike
---@param weights? cg.TensorLike A scalar, or a tensor of the rank of the losses.
---@param scope? string
---@param loss_collection? string|cg.None GraphKeys.LOSSES if left out.
---@param reduction? string One of cg.losses.Reduction.
---@param dim? cg.TensorLike The older name of `axis`.
---@return cg.Tensor
function M.cosine_distance(labels, predictions, axis, weights, scope, loss_collection, reduction, dim)
  return weighted._paired(
    "cosine_distance_loss",
    labels,
    predictions,
    { weights, scope, loss_collection, reduction },
    function(y, guess)
      axis = api.either("axis", axis, "dim", dim)
      if axis == nil then errors.raise("ValueError", "cosine_distance needs an `axis`") end
      return 1 - reduce.reduce_sum(guess * y, axis, true)
    end
  )
end

return M
