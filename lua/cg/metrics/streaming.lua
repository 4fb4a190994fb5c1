-- What all metrics share: totals in local variables, and lining up labels, predictions and weights.
local Variable = require("cg.variables.variable")
local arithmetic = require("cg.ops.arithmetic")
local build = require("cg.core.build")
local constants = require("cg.ops.constants")
local derivative = require("cg.ops.derivative")
local errors = require("cg.core.errors")
local join = require("cg.ops.join")
local scopes = require("cg.core.scopes")
local shapes = require("cg.ops.shapes")
local tensor_shape = require("cg.core.tensor_shape")
local unary = require("cg.ops.unary")
local variable_scopes = require("cg.variables.scope")
local weighted = require("cg.losses.weighted")

local M = {}

local COLLECTIONS = { scopes.GraphKeys.LOCAL_VARIABLES, scopes.GraphKeys.METRIC_VARIABLES }

---A sum over all batches so far.
---@class cg.Total
---@field value cg.Tensor
---@field updated cg.Tensor Its value once this batch is added.

---@param name string
---@param increment cg.Tensor What one batch adds. Its shape must be known.
---@return cg.Total
function M.total(name, increment)
  local dims = tensor_shape.to_known_dims(increment.shape, "the shape of a metric")
  local variable = Variable(
    function() return constants.zeros(dims, increment.dtype) end,
    false,
    COLLECTIONS,
    nil,
    nil,
    name
  )
  return { value = variable:value(), updated = variable:assign_add(increment) }
end

---The arguments that every metric takes.
---@class cg.MetricSettings
---@field name? string
---@field default_name string
---@field inputs any[]
---@field metrics_collections? any
---@field updates_collections? any

---Makes a metric in a scope of its own. `count` gives its totals, and `formula` the metric from their values.
---@param settings cg.MetricSettings
---@param count fun(): cg.Total[]
---@param formula fun(...: cg.Tensor): cg.Tensor
---@param update_formula? fun(...: cg.Tensor): cg.Tensor If the update gives something else than the metric.
---@return cg.Tensor value
---@return cg.Tensor update_op
function M.metric(settings, count, formula, update_formula)
  return build.graph_of(settings.inputs):as_default(function()
    return variable_scopes._enter(settings.name, { default_name = settings.default_name }, function()
      local values, updated = {}, {}
      for k, total in ipairs(count()) do
        values[k], updated[k] = total.value, total.updated
      end
      local value = shapes.identity(formula(unpack(values)), "value")
      local update = scopes.control_dependencies(
        updated,
        function() return shapes.identity((update_formula or formula)(unpack(updated)), "update_op") end
      )
      scopes.add_to_collections(settings.metrics_collections or {}, value)
      scopes.add_to_collections(settings.updates_collections or {}, update)
      return value, update
    end)
  end)
end

---Labels and predictions of one shape. As in TensorFlow, either may have a last axis of 1 that the other lacks.
---@param labels cg.TensorLike
---@param predictions cg.TensorLike
---@return cg.Tensor labels
---@return cg.Tensor predictions
function M.paired(labels, predictions)
  labels, predictions = build.tensor(labels, nil, "labels"), build.tensor(predictions, nil, "predictions")
  local fitted = {
    weighted._squeezed_to(labels, predictions.shape.ndims),
    weighted._squeezed_to(predictions, labels.shape.ndims),
  }
  if not tensor_shape.compatible(fitted[1]:_dims(), fitted[2]:_dims()) then
    local message =
      "labels of shape %s do not fit predictions of shape %s; to turn scores into classes, use cg.argmax"
    errors.raise("ValueError", message, labels.shape, predictions.shape)
  end
  if tensor_shape.same(fitted[1]:_dims(), fitted[2]:_dims()) then return fitted[1], fitted[2] end
  -- Sizes that differ in a run then fail, where broadcasting would pair every label with every prediction.
  return shapes.reshape(fitted[1], shapes.shape(fitted[2]), "labels_like_predictions"), fitted[2]
end

---A weight for each of the values, in their type.
---@param weights? cg.TensorLike May have a last axis of 1 more, or lack the last axis.
---@param values cg.Tensor
---@return cg.Tensor
function M.weights_for(weights, values)
  if weights == nil then return constants.ones_like(values) end
  weights = weighted._squeezed_to(unary.cast(weights, values.dtype, "weights"), values.shape.ndims)
  local given, wanted = weights:_dims(), values:_dims()
  if not given or not wanted then
    local rank = shapes.rank(values)
    local padded = join.concat({ shapes.shape(weights), constants.ones({ rank }, rank.dtype) }, 0)
    weights = shapes.reshape(weights, padded:slice({ to = rank }))
  elseif #given > 0 and #given == #wanted - 1 then
    weights = shapes.expand_dims(weights, -1)
  end
  weighted._check_weights(weights, values)
  return shapes.broadcast_to(weights, derivative.shape(values))
end

---part / whole, or 0 while there is nothing to divide by.
---@param part cg.Tensor
---@param whole cg.Tensor
---@return cg.Tensor
function M.share(part, whole) return arithmetic.div_no_nan(part, arithmetic.maximum(whole, 0)) end

---@param name? string
---@param default_name string
---@param inputs any[]
---@param metrics_collections? any
---@param updates_collections? any
---@return cg.MetricSettings
function M.settings(name, default_name, inputs, metrics_collections, updates_collections)
  return {
    name = name,
    default_name = default_name,
    inputs = inputs,
    metrics_collections = metrics_collections,
    updates_collections = updates_collections,
  }
end

return M
