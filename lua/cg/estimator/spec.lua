-- What a model_fn returns.
local api = require("cg.core.api")
local build = require("cg.core.build")
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local hook_lib = require("cg.monitoring.hook")
local nest = require("cg.core.nest")
local scaffolds = require("cg.monitoring.scaffold")
local shapes = require("cg.ops.shapes")
local tensor_shape = require("cg.core.tensor_shape")
local text = require("cg.core.text")

local M = {}

local ModeKeys = { TRAIN = "train", EVAL = "eval", PREDICT = "infer" }
M.ModeKeys = ModeKeys

---What a `model_fn` returns. Training needs `loss` and `train_op`, evaluation `loss`, and prediction `predictions`.
---@class cg.EstimatorSpec
---@field mode string
---@field predictions any
---@field loss? cg.Tensor
---@field train_op any
---@field eval_metric_ops table<string, any[]>
---@field training_chief_hooks any[]
---@field training_hooks any[]
---@field scaffold cg.Scaffold
---@field evaluation_hooks any[]
---@field prediction_hooks any[]
---@overload fun(...: any): cg.EstimatorSpec
local EstimatorSpec = class.new("EstimatorSpec")

---@param name string
---@param value any
---@param may_be_operation? boolean
local function check_element(name, value, may_be_operation)
  if not build.is_tensor(value) and not (may_be_operation and class.is(value, "Operation")) then
    local wanted = may_be_operation and "an Operation or a Tensor" or "a Tensor"
    errors.raise("TypeError", "%s must be %s, not %s", name, wanted, text.describe(value))
  end
  if value.graph ~= build.graph_of(nil) then
    local message =
      "%s is '%s' of another graph. Each call of model_fn has a new graph, and must make all its Tensors"
    errors.raise("ValueError", message, name, value.name)
  end
end

---@param loss any
---@return cg.Tensor
local function scalar_loss(loss)
  check_element("loss", loss)
  local dims = loss:_dims()
  if (tensor_shape.count(dims) or 1) ~= 1 then
    errors.raise("ValueError", "Loss must be scalar, given: %s; use cg.reduce_mean", loss)
  end
  return dims and #dims > 0 and shapes.reshape(loss, {}) or loss:_as_tensor()
end

---@param predictions any
local function check_predictions(predictions)
  if not build.is_list(predictions) or predictions[1] ~= nil then
    return check_element("predictions", predictions)
  end
  for _, key in ipairs(nest.keys(predictions)) do
    check_element("predictions." .. tostring(key), predictions[key])
  end
end

---@param metrics table
local function check_metrics(metrics)
  for _, key in ipairs(nest.keys(metrics)) do
    local pair = metrics[key]
    if type(key) ~= "string" or not build.is_list(pair) or #pair ~= 2 then
      local message = "eval_metric_ops must map names to pairs of a value and its update, but has %s for '%s'. A metric "
        .. "returns both, so put braces around it: { accuracy = { cg.metrics.accuracy(labels, predictions) } }"
      errors.raise("TypeError", message, text.describe(pair), tostring(key))
    end
    for _, part in ipairs(nest.flatten(pair)) do
      check_element("eval_metric_ops." .. key, part, true)
    end
  end
end

---@param mode string The one of `cg.estimator.ModeKeys` that `model_fn` was given.
---@param predictions? any A Tensor, or a map of them, with a row for each example.
---@param loss? any A scalar.
---@param train_op? any One step of training, which must add 1 to the global step.
---@param eval_metric_ops? table<string, any[]> By name, `{ value, update }`, as in `{ cg.metrics.mean(x) }`.
---@param export_outputs? any Not supported.
---@param training_chief_hooks? any[]
---@param training_hooks? any[]
---@param scaffold? cg.Scaffold
---@param evaluation_hooks? any[]
---@param prediction_hooks? any[]
function EstimatorSpec:init(
  mode,
  predictions,
  loss,
  train_op,
  eval_metric_ops,
  export_outputs,
  training_chief_hooks,
  training_hooks,
  scaffold,
  evaluation_hooks,
  prediction_hooks
)
  api.unsupported("export_outputs", export_outputs)
  self.mode = api.one_of("mode", mode, { ModeKeys.TRAIN, ModeKeys.EVAL, ModeKeys.PREDICT })
  local missing = mode == ModeKeys.TRAIN and train_op == nil and "train_op"
    or mode ~= ModeKeys.PREDICT and loss == nil and "loss"
    or mode == ModeKeys.PREDICT and predictions == nil and "predictions"
  if missing then errors.raise("ValueError", "Missing %s, which the mode '%s' needs", missing, mode) end
  if train_op ~= nil then check_element("train_op", train_op, true) end
  if predictions ~= nil then check_predictions(predictions) end
  check_metrics(eval_metric_ops or {})
  self.predictions, self.train_op, self.eval_metric_ops = predictions or {}, train_op, eval_metric_ops or {}
  self.loss, self.scaffold = loss ~= nil and scalar_loss(loss) or nil, scaffold or scaffolds.Scaffold()
  self.training_chief_hooks = hook_lib._checked("training_chief_hooks", training_chief_hooks)
  self.training_hooks = hook_lib._checked("training_hooks", training_hooks)
  self.evaluation_hooks = hook_lib._checked("evaluation_hooks", evaluation_hooks)
  self.prediction_hooks = hook_lib._checked("prediction_hooks", prediction_hooks)
end

M.EstimatorSpec = api.publish(EstimatorSpec)

return M
