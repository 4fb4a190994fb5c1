-- What all losses share: weights, the reduction to one number, and the collection of losses.
local None = require("cg.core.none")
local api = require("cg.core.api")
local arithmetic = require("cg.ops.arithmetic")
local build = require("cg.core.build")
local derivative = require("cg.ops.derivative")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local logits = require("cg.nn.logits")
local reduce = require("cg.ops.reduce")
local scopes = require("cg.core.scopes")
local shapes = require("cg.ops.shapes")
local tensor_shape = require("cg.core.tensor_shape")
local unary = require("cg.ops.unary")

local M = {}

---How the weighted losses of the elements become one number. The default is SUM_BY_NONZERO_WEIGHTS: their sum,
---divided by the number of elements whose weight is not zero.
M.Reduction = {
  NONE = "none",
  SUM = "weighted_sum",
  SUM_OVER_BATCH_SIZE = "weighted_sum_over_batch_size",
  MEAN = "weighted_mean",
  SUM_BY_NONZERO_WEIGHTS = "weighted_sum_by_nonzero_weights",
  SUM_OVER_NONZERO_WEIGHTS = "weighted_sum_by_nonzero_weights",
}

---x without its last axis, if it has one axis more than `rank` and that may have the size 1.
---@param x cg.Tensor
---@param rank? integer|cg.None
---@return cg.Tensor
function M._squeezed_to(x, rank)
  local dims = x:_dims()
  return dims and #dims - 1 == rank and math.abs(dims[#dims]) == 1 and shapes.squeeze(x, -1) or x
end

---Refuses weights that are neither a scalar nor of the rank of the values, with sizes that match or are 1.
---@param weights cg.Tensor
---@param values cg.Tensor
function M._check_weights(weights, values)
  local given, wanted = weights:_dims(), values:_dims()
  if not given or not wanted or #given == 0 then return end
  local fits = #given == #wanted
  for axis, size in ipairs(fits and given or {}) do
    fits = fits and (size == 1 or size == wanted[axis] or size < 0 or wanted[axis] < 0)
  end
  if not fits then
    errors.raise(
      "ValueError",
      "weights of shape %s do not fit values of shape %s",
      weights.shape,
      values.shape
    )
  end
end

---@param reduction string
---@param losses cg.Tensor
---@param weights cg.Tensor
---@return cg.Tensor
local function divisor(reduction, losses, weights)
  if reduction == M.Reduction.SUM_OVER_BATCH_SIZE then
    return unary.cast(shapes.size(losses), losses.dtype, "num_elements")
  end
  local counted = reduction == M.Reduction.MEAN and weights or unary.cast(weights:not_equal(0), losses.dtype)
  return reduce.reduce_sum(shapes.broadcast_to(counted, derivative.shape(losses)), nil, nil, "num_present")
end

---Weights the losses of the elements, reduces them, and adds the result to a collection.
---@param losses cg.TensorLike
---@param weights? cg.TensorLike A scalar, or a tensor of the rank of `losses`; 1 if left out.
---@param scope? string
---@param loss_collection? string|cg.None GraphKeys.LOSSES if left out.
---@param reduction? string One of cg.losses.Reduction.
---@return cg.Tensor
function M.compute_weighted_loss(losses, weights, scope, loss_collection, reduction)
  local R = M.Reduction
  reduction = reduction or R.SUM_BY_NONZERO_WEIGHTS
  api.one_of(
    "reduction",
    reduction,
    { R.NONE, R.SUM, R.SUM_OVER_BATCH_SIZE, R.MEAN, R.SUM_BY_NONZERO_WEIGHTS }
  )
  return build.scope(scope or "weighted_loss", { losses, weights }, function()
    losses = build.tensor(losses, nil, "losses")
    losses = losses.dtype.is_floating and losses or unary.cast(losses, dtypes.float32)
    weights = unary.cast(weights or 1, losses.dtype, "weights")
    M._check_weights(weights, losses)
    local loss = arithmetic.multiply(losses, weights)
    if reduction ~= R.NONE then loss = reduce.reduce_sum(loss) end
    if reduction ~= R.NONE and reduction ~= R.SUM then
      loss = arithmetic.div_no_nan(loss, divisor(reduction, losses, weights), "value")
    end
    M.add_loss(loss, loss_collection)
    return loss
  end)
end

---A loss between labels and predictions of one shape. As in TensorFlow, both become float32, unless `keeps_type`.
---@param default_scope string
---@param labels cg.TensorLike
---@param predictions cg.TensorLike
---@param weighting any[] The weights, scope, collection and reduction.
---@param of_elements fun(labels: cg.Tensor, predictions: cg.Tensor): cg.Tensor
---@param keeps_type? boolean
---@return cg.Tensor
function M._paired(default_scope, labels, predictions, weighting, of_elements, keeps_type)
  local weights, scope, loss_collection, reduction = unpack(weighting, 1, 4)
  return build.scope(scope or default_scope, { predictions, labels, weights }, function(own_scope)
    predictions = keeps_type and build.tensor(predictions) or unary.cast(predictions, dtypes.float32)
    labels = unary.cast(labels, predictions.dtype)
    if not tensor_shape.compatible(labels:_dims(), predictions:_dims()) then
      errors.raise_advised(
        "ValueError",
        logits.shape_advice(labels, predictions),
        "labels of shape %s do not fit predictions of shape %s: the shapes must be equal",
        labels.shape,
        predictions.shape
      )
    end
    return M.compute_weighted_loss(
      of_elements(labels, predictions),
      weights,
      own_scope,
      loss_collection,
      reduction
    )
  end)
end

---Adds a loss of your own to the collection that `get_total_loss` sums.
---@param loss cg.TensorLike
---@param loss_collection? string|cg.None GraphKeys.LOSSES if left out.
function M.add_loss(loss, loss_collection)
  if loss_collection == None then return end
  build.graph_of(loss):add_to_collection(loss_collection or scopes.GraphKeys.LOSSES, loss)
end

---The losses made so far.
---@param scope? string Keeps only those whose name starts with this.
---@param loss_collection? string
---@return cg.Tensor[]
function M.get_losses(scope, loss_collection)
  return scopes.get_collection(loss_collection or scopes.GraphKeys.LOSSES, scope)
end

---The losses that the regularizers of variables and layers have made so far.
---@param scope? string Keeps only those whose name starts with this.
---@return cg.Tensor[]
function M.get_regularization_losses(scope)
  return scopes.get_collection(scopes.GraphKeys.REGULARIZATION_LOSSES, scope)
end

---The sum of `get_regularization_losses`; 0 if there are none.
---@param scope? string
---@param name? string
---@return cg.Tensor
function M.get_regularization_loss(scope, name)
  local losses = M.get_regularization_losses(scope)
  return #losses > 0 and arithmetic.add_n(losses, name or "total_regularization_loss")
    or build.tensor(0, dtypes.float32)
end

---The sum of the losses made so far.
---@param add_regularization_losses? boolean True if left out.
---@param name? string
---@param scope? string Keeps only those whose name starts with this.
---@return cg.Tensor
function M.get_total_loss(add_regularization_losses, name, scope)
  local losses = M.get_losses(scope)
  for _, loss in ipairs(add_regularization_losses ~= false and M.get_regularization_losses(scope) or {}) do
    table.insert(losses, loss)
  end
  if #losses == 0 then
    errors.raise(
      "ValueError",
      "there are no losses yet; make one with cg.losses, or add one with cg.losses.add_loss"
    )
  end
  return arithmetic.add_n(losses, name or "total_loss")
end

return M
