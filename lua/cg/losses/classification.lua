-- Losses for predicting classes.
local build = require("cg.core.build")
local shapes = require("cg.ops.shapes")
local softmax = require("cg.nn.softmax")
local weighted = require("cg.losses.weighted")

local M = {}

---Drops a last axis of size 1 from a tensor that has one axis more than `rank`.
---@param x cg.Tensor
---@param rank? integer
---@return cg.Tensor
local function squeezed_to(x, rank)
  local dims = x:_dims()
  return rank and dims and #dims == rank + 1 and math.abs(dims[#dims]) == 1 and shapes.squeeze(x, -1) or x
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
      labels = squeezed_to(build.indices(labels, "labels"), rank)
      weights = weights and squeezed_to(build.tensor(weights, logits.dtype, "weights"), rank)
      local losses = softmax.sparse_softmax_cross_entropy_with_logits(labels, logits, "xentropy")
      return weighted.compute_weighted_loss(losses, weights, own_scope, loss_collection, reduction)
    end
  )
end

return M
