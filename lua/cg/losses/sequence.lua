-- The loss of a batch of sequences.
local arithmetic = require("cg.ops.arithmetic")
local build = require("cg.core.build")
local control = require("cg.ops.control")
local errors = require("cg.core.errors")
local reduce = require("cg.ops.reduce")
local shapes = require("cg.ops.shapes")
local softmax = require("cg.nn.softmax")
local tensor_shape = require("cg.core.tensor_shape")
local unary = require("cg.ops.unary")

local M = {}

---@param logits cg.Tensor
---@param targets cg.Tensor
---@param weights cg.Tensor
local function check_shapes(logits, targets, weights)
  local dims = logits:_dims() or { -1, -1, -1 }
  local positions = { dims[1], dims[2] }
  if
    #dims ~= 3
    or not tensor_shape.compatible(positions, targets:_dims())
    or not tensor_shape.compatible(positions, weights:_dims())
  then
    errors.raise(
      "ValueError",
      "sequence_loss needs logits of the shape [batch, time, classes], and targets and weights of the shape [batch, time], but got %s, %s and %s",
      logits.shape,
      targets.shape,
      weights.shape
    )
  end
end

---`tensor`, in runs where it has this shape. Otherwise it might be reshaped or broadcast into a wrong loss.
---@param tensor cg.Tensor
---@param positions cg.Tensor
---@param name string
---@return cg.Tensor
local function with_shape(tensor, positions, name)
  local shape = shapes.shape(tensor)
  local message = ("sequence_loss needs %s of the shape [batch, time], as in the logits, but got"):format(
    name
  )
  local fits = build.op("LogicalAnd", { shape:equal(positions), shapes.size(shape):equal(2) })
  return shapes.reshape(tensor, control._checked(shape, fits, message))
end

---The weighted cross entropy of sequences of classes. It joins no collection.
---
---    local loss = cg.losses.sequence_loss(cg.zeros({ 1, 2, 4 }), { { 3, 0 } }, { { 1, 0 } })
---    print(("%.4f"):format(cg.Session():run(loss))) --> 1.3863
---@param logits cg.TensorLike [batch, time, classes]
---@param targets cg.TensorLike [batch, time]
---@param weights cg.TensorLike [batch, time], with 0 for padding; see `cg.sequence_mask`.
---@param average_across_timesteps? boolean Sums over time and divides by the sum of the weights. True if left out.
---@param average_across_batch? boolean Likewise over the batch. True if left out.
---@param sum_over_timesteps? boolean Sums over time and divides by the number of weights that are not 0.
---@param sum_over_batch? boolean Likewise over the batch.
---@param softmax_loss_function? cg.Callable Takes labels [n] and logits [n, classes], and gives n losses.
---@param name? string
---@return cg.Tensor
function M.sequence_loss(
  logits,
  targets,
  weights,
  average_across_timesteps,
  average_across_batch,
  sum_over_timesteps,
  sum_over_batch,
  softmax_loss_function,
  name
)
  local over_time, over_batch, sums =
    average_across_timesteps ~= false, average_across_batch ~= false, sum_over_timesteps or sum_over_batch
  if sums and (over_time or over_batch) then
    errors.raise(
      "ValueError",
      "with sum_over_timesteps or sum_over_batch, both average_across_timesteps and average_across_batch must be false"
    )
  end
  local axes = {}
  axes[#axes + 1] = (over_batch or sum_over_batch) and 0 or nil
  axes[#axes + 1] = (over_time or sum_over_timesteps) and 1 or nil
  return build.scope(name or "sequence_loss", { logits, targets, weights }, function()
    logits, targets = build.tensor(logits, nil, "logits"), build.indices(targets, "targets")
    weights = unary.cast(build.tensor_defaulting_to(weights, logits.dtype, "weights"), logits.dtype)
    check_shapes(logits, targets, weights)
    local shape = shapes.shape(logits)
    local positions = shape:slice(":2")
    targets, weights = with_shape(targets, positions, "targets"), with_shape(weights, positions, "weights")
    local rows = shapes.reshape(logits, { shape[1] * shape[2], shape[3] })
    local losses = (softmax_loss_function or softmax.sparse_softmax_cross_entropy_with_logits)(
      shapes.reshape(targets, { -1 }),
      rows
    )
    losses = shapes.reshape(losses, positions) * weights
    if not axes[1] then return losses end
    local counted = sums and unary.cast(weights:not_equal(0), logits.dtype) or weights
    return arithmetic.div_no_nan(reduce.reduce_sum(losses, axes), reduce.reduce_sum(counted, axes))
  end)
end

return M
