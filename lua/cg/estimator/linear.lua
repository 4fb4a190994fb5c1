-- The ready-made linear estimators.
local Estimator = require("cg.estimator.estimator")
local api = require("cg.core.api")
local arithmetic = require("cg.ops.arithmetic")
local class = require("cg.core.class")
local columns = require("cg.estimator.columns")
local heads = require("cg.estimator.heads")
local initializers = require("cg.variables.initializers")
local join = require("cg.ops.join")
local matmul = require("cg.ops.matmul")
local normalization = require("cg.nn.normalization")
local ready_made = require("cg.estimator.ready_made")
local sharing = require("cg.variables.sharing")
local summaries = require("cg.summary.ops")
local variable_scopes = require("cg.variables.scope")

local M = {}

---The sum of a product for each column, and a bias. All weights start at zero.
---@param features any
---@param sorted cg.NumericColumn[]
---@param units integer
---@return cg.Tensor
local function linear_logits(features, sorted, units)
  local zeros, weights, bias = initializers.zeros_initializer(), {}, nil
  local logits = variable_scopes._enter("linear_model", {}, function()
    local terms = {}
    for k, column in ipairs(sorted) do
      local values = columns._matrix(features, column)
      weights[k] =
        sharing.get_variable(columns._scope(column) .. "/weights", { values.shape[2], units }, nil, zeros)
      terms[k] = matmul.matmul(values, weights[k])
    end
    bias = sharing.get_variable("bias_weights", { units }, nil, zeros)
    return arithmetic.add_n(terms) + bias
  end)
  if units > 1 then
    summaries.histogram("bias", bias)
  else
    summaries.scalar("bias", assert(bias)[1])
  end
  summaries.scalar("fraction_of_zero_weights", normalization.zero_fraction(join.concat(weights, 0)))
  return logits
end

---@param feature_columns any
---@param head cg.Head
---@param given table The constructor's other arguments, by name.
---@return function
local function model_fn(feature_columns, head, given)
  api.unsupported("partitioner", given.partitioner)
  api.one_of("sparse_combiner", given.sparse_combiner or "sum", { "sum", "mean", "sqrtn" })
  local sorted = columns._sorted(feature_columns)
  return ready_made.model_fn({
    scope = "linear",
    slot_scope = "part_0",
    logits = function(features) return linear_logits(features, sorted, head.units) end,
    head = head,
    optimizer = given.optimizer or "Ftrl",
    learning_rate = 0.2,
    weight_column = given.weight_column,
    loss_reduction = given.loss_reduction,
  })
end

---Linear regression. `evaluate` gives `average_loss`, `label/mean` and `prediction/mean`, and `predict` gives
---`predictions`.
---
---    local model = cg.estimator.LinearRegressor({ cg.feature_column.numeric_column("x") }, "model")
---    model:train(function() return { x = { -1, 0, 1 } }, { -2, 0, 2 } end, { steps = 1000 })
---    print(("%.1f"):format(model:get_variable_value("linear/linear_model/x/weights"):item())) --> 2.0
---@class cg.LinearRegressor: cg.Estimator
local LinearRegressor = class.new("LinearRegressor", Estimator)

---@param feature_columns cg.Components A list of numeric columns.
---@param model_dir? string
---@param label_dimension? integer 1 if left out.
---@param weight_column? any The key or the column of a feature that weights each example.
---@param optimizer? any An Optimizer, a function that makes one, or "Adagrad", "Adam", "Ftrl", "RMSProp" or "SGD" for that one with the rate 0.2. "Ftrl" if left out.
---@param config? cg.RunConfig
---@param partitioner? any Not supported.
---@param warm_start_from? string
---@param loss_reduction? string One of cg.losses.Reduction; SUM if left out.
---@param sparse_combiner? string Has no effect: no column is sparse.
function LinearRegressor:init(
  feature_columns,
  model_dir,
  label_dimension,
  weight_column,
  optimizer,
  config,
  partitioner,
  warm_start_from,
  loss_reduction,
  sparse_combiner
)
  local fn = model_fn(feature_columns, heads.regression(label_dimension or 1), {
    weight_column = weight_column,
    optimizer = optimizer,
    partitioner = partitioner,
    loss_reduction = loss_reduction,
    sparse_combiner = sparse_combiner,
  })
  Estimator.init(self, fn, model_dir, config, nil, warm_start_from)
end
M.LinearRegressor = api.publish(LinearRegressor)

---Logistic or softmax regression, with the metrics and predictions of a DNNClassifier.
---@class cg.LinearClassifier: cg.Estimator
local LinearClassifier = class.new("LinearClassifier", Estimator)

---@param feature_columns cg.Components A list of numeric columns.
---@param model_dir? string
---@param n_classes? integer 2 if left out. Labels count from 0.
---@param weight_column? any The key or the column of a feature that weights each example.
---@param label_vocabulary? string[] The names of the classes, if the labels are strings.
---@param optimizer? any As for LinearRegressor.
---@param config? cg.RunConfig
---@param partitioner? any Not supported.
---@param warm_start_from? string
---@param loss_reduction? string One of cg.losses.Reduction; SUM if left out.
---@param sparse_combiner? string Has no effect: no column is sparse.
function LinearClassifier:init(
  feature_columns,
  model_dir,
  n_classes,
  weight_column,
  label_vocabulary,
  optimizer,
  config,
  partitioner,
  warm_start_from,
  loss_reduction,
  sparse_combiner
)
  local fn = model_fn(feature_columns, heads.classification(n_classes or 2, label_vocabulary), {
    weight_column = weight_column,
    optimizer = optimizer,
    partitioner = partitioner,
    loss_reduction = loss_reduction,
    sparse_combiner = sparse_combiner,
  })
  Estimator.init(self, fn, model_dir, config, nil, warm_start_from)
end
M.LinearClassifier = api.publish(LinearClassifier)

return M
