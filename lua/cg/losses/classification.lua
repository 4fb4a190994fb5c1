-- Losses for predicting classes.
local activations = require("cg.nn.activations")
local build = require("cg.core.build")
local shapes = require("cg.ops.shapes")
local sigmoid = require("cg.nn.sigmoid")
local softmax = require("cg.nn.softmax")
local unary = require("cg.ops.unary")
local weighted = require("cg.losses.weighted")

local M = {}

---@param labels cg.Tensor
---@param smoothing? number
---@param classes cg.TensorLike
---@return cg.Tensor
local function smoothed(labels, smoothing, classes)
  return (smoothing or 0) > 0 and labels * (1 - smoothing) + smoothing / classes or labels
end

---The mean cross-entropy between softmax(logits) and class numbers.
---
---    local loss = cg.losses.sparse_softmax_cross_entropy({ labels = { 0 }, logits = { { 0, 0 } } })
---    print(("%.4f"):format(cg.Session():run(loss))) --> 0.6931
---@param labels cg.TensorLike Integers from 0, of shape [batch].
---@param logits cg.TensorLike Scores before any softmax, of shape [batch, classes].
---@param weights? cg.TensorLike A scalar, or one for each example.
---@param scope? string
---@param loss_collection? string|cg.None
---@param reduction? string One of cg.losses.Reduction.
---@return cg.Tensor
function M.sparse_softmax_cross_entropy(labels, logits, weights, scope, loss_collection, reduction)
  return build.scope(
    scope or "sparse_softmax_cross_entropy_loss",
    { logits, labels, weights },
    function(own_scope)
      logits = build.tensor(logits, nil, "logits")
      local rank = logits:_dims() and #logits:_dims() - 1
      labels = weighted._squeezed_to(build.indices(labels, "labels"), rank)
      weights = weights and weighted._squeezed_to(build.tensor(weights, logits.dtype, "weights"), rank)
      local losses = softmax.sparse_softmax_cross_entropy_with_logits(labels, logits, "xentropy")
      return weighted.compute_weighted_loss(losses, weights, own_scope, loss_collection, reduction)
    end
  )
end

---The mean cross-entropy between softmax(logits) and one-hot labels.
---@param onehot_labels cg.TensorLike Of the shape of `logits`.
---@param logits cg.TensorLike Scores before any softmax, of shape [batch, classes].
---@param weights? cg.TensorLike A scalar, or one for each example.
---@param label_smoothing? number Moves the labels this far towards equal chances.
---@param scope? string
---@param loss_collection? string|cg.None GraphKeys.LOSSES if left out.
---@param reduction? string One of cg.losses.Reduction.
---@return cg.Tensor
function M.softmax_cross_entropy(
  onehot_labels,
  logits,
  weights,
  label_smoothing,
  scope,
  loss_collection,
  reduction
)
  return weighted._paired(
    "softmax_cross_entropy_loss",
    onehot_labels,
    logits,
    { weights, scope, loss_collection, reduction },
    function(y, scores)
      y = smoothed(y, label_smoothing, unary.cast(shapes.shape(y):slice(-1), y.dtype))
      return softmax.softmax_cross_entropy_with_logits(y, scores, nil, "xentropy")
    end,
    true
  )
end

---The mean cross-entropy between sigmoid(logits) and yes-or-no labels.
---@param multi_class_labels cg.TensorLike 0 or 1, of the shape of `logits`.
---@param logits cg.TensorLike Scores before any sigmoid.
---@param weights? cg.TensorLike A scalar, or a tensor of the rank of the losses.
---@param label_smoothing? number Moves the labels this far towards equal chances.
---@param scope? string
---@param loss_collection? string|cg.None GraphKeys.LOSSES if left out.
---@param reduction? string One of cg.losses.Reduction.
---@return cg.Tensor
function M.sigmoid_cross_entropy(
  multi_class_labels,
  logits,
  weights,
  label_smoothing,
  scope,
  loss_collection,
  reduction
)
  return weighted._paired(
    "sigmoid_cross_entropy_loss",
    multi_class_labels,
    logits,
    { weights, scope, loss_collection, reduction },
    function(y, scores)
      return sigmoid.sigmoid_cross_entropy_with_logits(smoothed(y, label_smoothing, 2), scores, "xentropy")
    end,
    true
  )
end

---The mean cross-entropy between probabilities and yes-or-no labels. With logits, `sigmoid_cross_entropy` is more exact.
---@param labels cg.TensorLike
---@param predictions cg.TensorLike Of the shape of `labels`.
---@param weights? cg.TensorLike A scalar, or a tensor of the rank of the losses.
---@param epsilon? cg.TensorLike Keeps the logarithms finite; 1e-7 if left out.
---@param scope? string
---@param loss_collection? string|cg.None GraphKeys.LOSSES if left out.
---@param reduction? string One of cg.losses.Reduction.
---@return cg.Tensor
function M.log_loss(labels, predictions, weights, epsilon, scope, loss_collection, reduction)
  return weighted._paired(
    "log_loss",
    labels,
    predictions,
    { weights, scope, loss_collection, reduction },
    function(y, p)
      epsilon = epsilon or 1e-7
      return -y * unary.log(p + epsilon) - (1 - y) * unary.log(1 - p + epsilon)
    end
  )
end

---The loss of a support vector machine: by how much each score falls short of 1 on the side of its label.
---@param labels cg.TensorLike 0 or 1, of the shape of `logits`.
---@param logits cg.TensorLike
---@param weights? cg.TensorLike A scalar, or a tensor of the rank of the losses.
---@param scope? string
---@param loss_collection? string|cg.None GraphKeys.LOSSES if left out.
---@param reduction? string One of cg.losses.Reduction.
---@return cg.Tensor
function M.hinge_loss(labels, logits, weights, scope, loss_collection, reduction)
  return weighted._paired(
    "hinge_loss",
    labels,
    logits,
    { weights, scope, loss_collection, reduction },
    function(y, scores) return activations.relu(1 - (2 * y - 1) * scores) end
  )
end

return M
