-- Softmax, and the cross-entropies that take logits.
local api = require("cg.core.api")
local build = require("cg.core.build")
local derivative = require("cg.ops.derivative")
local errors = require("cg.core.errors")
local logit_checks = require("cg.nn.logits")
local reduce = require("cg.ops.reduce")
local shapes = require("cg.ops.shapes")
local tensor_shape = require("cg.core.tensor_shape")
local unary = require("cg.ops.unary")

local M = {}

---@param op_type string
---@param logits cg.TensorLike
---@param axis? integer
---@param name? string
---@return cg.Tensor
local function along_axis(op_type, logits, axis, name)
  logits = build.tensor(logits)
  logit_checks.check_softmax(logits)
  local order = shapes._swap_with_last(logits, axis)
  if not order then return build.op(op_type, { logits }, nil, name) end
  return shapes.transpose(build.op(op_type, { shapes.transpose(logits, order) }), order, name)
end

---exp(logits) / sum(exp(logits)): scores turned into probabilities.
---@param logits cg.TensorLike
---@param axis? integer The last one if left out.
---@param name? string
---@param dim? integer The older name of `axis`.
---@return cg.Tensor
function M.softmax(logits, axis, name, dim)
  return along_axis("Softmax", logits, api.either("axis", axis, "dim", dim), name)
end
derivative.unary(
  "Softmax",
  function(grad, _, y) return (grad - reduce.reduce_sum(grad * y, -1, true)) * y end
)

---log(softmax(logits)), without overflow.
---@param logits cg.TensorLike
---@param axis? integer The last one if left out.
---@param name? string
---@param dim? integer The older name of `axis`.
---@return cg.Tensor
function M.log_softmax(logits, axis, name, dim)
  return along_axis("LogSoftmax", logits, api.either("axis", axis, "dim", dim), name)
end
derivative.unary(
  "LogSoftmax",
  function(grad, _, y) return grad - reduce.reduce_sum(grad, -1, true) * unary.exp(y) end
)

---Applies a cross-entropy op, which takes a matrix of logits, to the rows of logits of any rank.
---@param op_type string
---@param logits cg.Tensor
---@param labels cg.Tensor
---@param are_sparse boolean
---@param scope string
---@param name? string Of the op inside the scope, if it does not take that of the scope.
---@return cg.Tensor
local function entropy_of_rows(op_type, logits, labels, are_sparse, scope, name)
  logit_checks.check(logits)
  local dims = logits:_dims()
  if dims and #dims == 2 then return build.op(op_type, { logits, labels }, nil, name or scope) end
  local function as_matrix(x) return shapes.reshape(x, { -1, shapes.shape(x):slice(-1) }) end
  local losses = build.op(
    op_type,
    { as_matrix(logits), are_sparse and shapes.reshape(labels, { -1 }) or as_matrix(labels) }
  )
  return shapes.reshape(losses, shapes.shape(logits):slice(":-1"), scope)
end

-- The second output of both ops is the gradient for the logits: softmax(logits) - labels.
for _, op_type in ipairs({ "SoftmaxCrossEntropyWithLogits", "SparseSoftmaxCrossEntropyWithLogits" }) do
  derivative.joint(op_type, function(op, grads, wanted)
    local logits, weights =
      op.inputs[1], shapes.expand_dims(grads[1] or build.op("ZerosLike", { op.outputs[1] }), -1)
    local for_logits, for_labels = weights * op.outputs[2], wanted[2] and -weights * M.log_softmax(logits)
    if not grads[2] then return { for_logits, for_labels } end
    local probabilities = M.softmax(logits)
    local curvature = (grads[2] - reduce.reduce_sum(grads[2] * probabilities, -1, true)) * probabilities
    return { for_logits + curvature, for_labels and for_labels - grads[2] }
  end)
end

---The cross-entropy between softmax(logits) and class numbers, for each example.
---@param labels cg.TensorLike Integers from 0, with the shape of `logits` less its last axis.
---@param logits cg.TensorLike Scores before any softmax, with the classes in the last axis.
---@param name? string
---@return cg.Tensor
function M.sparse_softmax_cross_entropy_with_logits(labels, logits, name)
  return build.scope(name or "SparseSoftmaxCrossEntropyWithLogits", { labels, logits }, function(scope)
    labels, logits = build.indices(labels, "labels"), build.tensor(logits, nil, "logits")
    local label_dims, dims = labels:_dims(), logits:_dims()
    if dims and (#dims == 0 or not tensor_shape.compatible(label_dims, { unpack(dims, 1, #dims - 1) })) then
      local is_column = label_dims and #label_dims == #dims and label_dims[#dims] == 1
      local advice = is_column and "Drop the labels' last axis with cg.squeeze(labels, -1)"
        or tensor_shape.compatible(label_dims, dims) and "For one-hot labels, use the function without `sparse`, or cg.argmax(labels, -1)"
        or nil
      local message = "labels of shape %s do not fit logits of shape %s: each example needs one class number"
      errors.raise_advised("ValueError", advice, message, labels.shape, logits.shape)
    end
    return entropy_of_rows(
      "SparseSoftmaxCrossEntropyWithLogits",
      logits,
      labels,
      true,
      scope,
      name or "SparseSoftmaxCrossEntropyWithLogits"
    )
  end)
end

---The cross-entropy between softmax(logits) and a distribution, for each example. Gradients reach the labels too.
---@param labels cg.TensorLike Probabilities, such as one-hot rows, with the shape of `logits`.
---@param logits cg.TensorLike Scores before any softmax.
---@param axis? integer The axis of the classes; the last one if left out.
---@param name? string
---@param dim? integer The older name of `axis`.
---@return cg.Tensor
function M.softmax_cross_entropy_with_logits_v2(labels, logits, axis, name, dim)
  return build.scope(name or "softmax_cross_entropy_with_logits", { labels, logits }, function(scope)
    logits = build.tensor(logits, nil, "logits")
    labels = unary.cast(labels, logits.dtype)
    if not tensor_shape.compatible(labels:_dims(), logits:_dims()) then
      local advice = logit_checks.shape_advice(labels, logits)
      errors.raise_advised(
        "ValueError",
        advice,
        "labels of shape %s do not fit logits of shape %s",
        labels.shape,
        logits.shape
      )
    end
    local order = shapes._swap_with_last(logits, api.either("axis", axis, "dim", dim))
    if order then
      local classes = order[#order]
      for k = 1, #order - 1 do
        order[k] = k <= classes and k - 1 or k
      end
      logits, labels = shapes.transpose(logits, order), shapes.transpose(labels, order)
    end
    return entropy_of_rows("SoftmaxCrossEntropyWithLogits", logits, labels, false, scope)
  end)
end

---Like `softmax_cross_entropy_with_logits_v2`, but no gradient reaches the labels.
---@param labels cg.TensorLike
---@param logits cg.TensorLike
---@param dim? integer The older name of `axis`.
---@param name? string
---@param axis? integer
---@return cg.Tensor
function M.softmax_cross_entropy_with_logits(labels, logits, dim, name, axis)
  return build.scope(name or "softmax_cross_entropy_with_logits_sg", { labels, logits }, function(scope)
    labels = build.is_tensor(labels) and shapes.stop_gradient(labels, "labels_stop_gradient") or labels
    return M.softmax_cross_entropy_with_logits_v2(labels, logits, axis, scope, dim)
  end)
end

return M
