-- The ready-made estimators with dense hidden layers.
local Estimator = require("cg.estimator.estimator")
local None = require("cg.core.none")
local activations = require("cg.nn.activations")
local api = require("cg.core.api")
local batch_normalization = require("cg.layers.batch_normalization")
local class = require("cg.core.class")
local columns = require("cg.estimator.columns")
local dense = require("cg.layers.dense")
local dropouts = require("cg.nn.dropout")
local errors = require("cg.core.errors")
local heads = require("cg.estimator.heads")
local normalization = require("cg.nn.normalization")
local ready_made = require("cg.estimator.ready_made")
local summaries = require("cg.summary.ops")
local text = require("cg.core.text")

local M = {}

---@param name string
---@param values cg.Tensor
local function summarize(name, values)
  summaries.scalar(("dnn/%s/fraction_of_zero_values"):format(name), normalization.zero_fraction(values))
  summaries.histogram(("dnn/%s/activation"):format(name), values)
end

---@param features any
---@param is_training boolean
---@param given table
---@param units integer
---@return cg.Tensor
local function dnn_logits(features, is_training, given, units)
  local activation = given.activation_fn ~= None and (given.activation_fn or activations.relu) or nil
  local net = columns.input_layer(features, given.feature_columns)
  for k, size in ipairs(given.hidden_units) do
    local name = "hiddenlayer_" .. k - 1
    net = dense.dense(net, size, { activation = activation, name = name })
    if given.dropout and is_training then net = dropouts.dropout(net, nil, nil, nil, nil, given.dropout) end
    if given.batch_norm then
      local options =
        { momentum = 0.999, training = is_training, name = ("%s/batchnorm_%d"):format(name, k - 1) }
      net = batch_normalization.batch_normalization(net, options)
    end
    summarize(name, net)
  end
  local logits = dense.dense(net, units, { name = "logits" })
  summarize("logits", logits)
  return logits
end

---@param head cg.Head
---@param given table The constructor's other arguments, by name.
---@return function
local function model_fn(head, given)
  api.unsupported("input_layer_partitioner", given.input_layer_partitioner)
  for _, size in ipairs(given.hidden_units) do
    if type(size) ~= "number" or size % 1 ~= 0 or size < 1 then
      errors.raise("ValueError", "hidden_units must list positive whole numbers, not %s", text.describe(size))
    end
  end
  if given.dropout and not (given.dropout >= 0 and given.dropout < 1) then
    errors.raise(
      "ValueError",
      "'dropout' is the share that is dropped, from 0 to below 1, not %s",
      given.dropout
    )
  end
  given.hidden_units, given.feature_columns =
    { unpack(given.hidden_units) }, columns._sorted(given.feature_columns)
  return ready_made.model_fn({
    scope = "dnn",
    slot_scope = "t_0",
    logits = function(features, is_training) return dnn_logits(features, is_training, given, head.units) end,
    head = head,
    optimizer = given.optimizer or "Adagrad",
    learning_rate = 0.05,
    weight_column = given.weight_column,
    loss_reduction = given.loss_reduction,
  })
end

---A classifier with dense hidden layers. `predict` gives `class_ids`, `classes`, `probabilities`, `logits`,
---`all_class_ids` and `all_classes`, and `evaluate` gives `accuracy` and `average_loss`. Two classes share one logit;
---then there are also the prediction `logistic`, and the metrics `accuracy_baseline`, `auc`, `auc_precision_recall`,
---`precision`, `recall`, `label/mean` and `prediction/mean`.
---@class cg.DNNClassifier: cg.Estimator
local DNNClassifier = class.new("DNNClassifier", Estimator)

---@param hidden_units integer[] The size of each hidden layer.
---@param feature_columns any A list of numeric columns.
---@param model_dir? string
---@param n_classes? integer 2 if left out. Labels count from 0.
---@param weight_column? any The key or the column of a feature that weights each example.
---@param label_vocabulary? string[] The names of the classes, if the labels are strings.
---@param optimizer? any An Optimizer, a function that makes one, or "Adagrad", "Adam", "Ftrl", "RMSProp" or "SGD" for that one with the rate 0.05. "Adagrad" if left out.
---@param activation_fn? cg.Callable|cg.None ReLU if left out.
---@param dropout? number The share of each hidden layer that training drops.
---@param input_layer_partitioner? any Not supported.
---@param config? cg.RunConfig
---@param warm_start_from? string
---@param loss_reduction? string One of cg.losses.Reduction; SUM if left out.
---@param batch_norm? boolean Normalizes after each hidden layer.
function DNNClassifier:init(
  hidden_units,
  feature_columns,
  model_dir,
  n_classes,
  weight_column,
  label_vocabulary,
  optimizer,
  activation_fn,
  dropout,
  input_layer_partitioner,
  config,
  warm_start_from,
  loss_reduction,
  batch_norm
)
  local fn = model_fn(heads.classification(n_classes or 2, label_vocabulary), {
    hidden_units = hidden_units,
    feature_columns = feature_columns,
    weight_column = weight_column,
    optimizer = optimizer,
    activation_fn = activation_fn,
    dropout = dropout,
    input_layer_partitioner = input_layer_partitioner,
    loss_reduction = loss_reduction,
    batch_norm = batch_norm,
  })
  Estimator.init(self, fn, model_dir, config, nil, warm_start_from)
end
M.DNNClassifier = api.publish(DNNClassifier)

---Regression with dense hidden layers, with the metrics and predictions of a LinearRegressor.
---@class cg.DNNRegressor: cg.Estimator
local DNNRegressor = class.new("DNNRegressor", Estimator)

---@param hidden_units integer[] The size of each hidden layer.
---@param feature_columns any A list of numeric columns.
---@param model_dir? string
---@param label_dimension? integer 1 if left out.
---@param weight_column? any The key or the column of a feature that weights each example.
---@param optimizer? any As for DNNClassifier.
---@param activation_fn? cg.Callable|cg.None ReLU if left out.
---@param dropout? number The share of each hidden layer that training drops.
---@param input_layer_partitioner? any Not supported.
---@param config? cg.RunConfig
---@param warm_start_from? string
---@param loss_reduction? string One of cg.losses.Reduction; SUM if left out.
---@param batch_norm? boolean Normalizes after each hidden layer.
function DNNRegressor:init(
  hidden_units,
  feature_columns,
  model_dir,
  label_dimension,
  weight_column,
  optimizer,
  activation_fn,
  dropout,
  input_layer_partitioner,
  config,
  warm_start_from,
  loss_reduction,
  batch_norm
)
  local fn = model_fn(heads.regression(label_dimension or 1), {
    hidden_units = hidden_units,
    feature_columns = feature_columns,
    weight_column = weight_column,
    optimizer = optimizer,
    activation_fn = activation_fn,
    dropout = dropout,
    input_layer_partitioner = input_layer_partitioner,
    loss_reduction = loss_reduction,
    batch_norm = batch_norm,
  })
  Estimator.init(self, fn, model_dir, config, nil, warm_start_from)
end
M.DNNRegressor = api.publish(DNNRegressor)

return M
