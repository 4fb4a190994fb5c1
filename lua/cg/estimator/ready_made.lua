-- The model_fn of the ready-made estimators: a function that makes logits, a head and an optimizer.
local api = require("cg.core.api")
local build = require("cg.core.build")
local class = require("cg.core.class")
local columns = require("cg.estimator.columns")
local constants = require("cg.ops.constants")
local control = require("cg.ops.control")
local errors = require("cg.core.errors")
local global_steps = require("cg.train.global_step")
local means = require("cg.metrics.means")
local models = require("cg.estimator.model")
local reduce = require("cg.ops.reduce")
local scaffolds = require("cg.monitoring.scaffold")
local scopes = require("cg.core.scopes")
local shapes = require("cg.ops.shapes")
local specs = require("cg.estimator.spec")
local summaries = require("cg.summary.ops")
local text = require("cg.core.text")
local variable_scopes = require("cg.variables.scope")
local weighted = require("cg.losses.weighted")

local GraphKeys, ModeKeys, Reduction = scopes.GraphKeys, specs.ModeKeys, weighted.Reduction

local M = {}

local OPTIMIZERS = {
  Adagrad = require("cg.train.adagrad"),
  Adam = require("cg.train.adam"),
  Ftrl = require("cg.train.ftrl"),
  RMSProp = require("cg.train.rmsprop"),
  SGD = (require("cg.train.gradient_descent")),
}

---@class cg.ReadyMade
---@field scope string
---@field slot_scope string What TensorFlow's checkpoints have between the names of a variable and its slot.
---@field logits fun(features: any, is_training: boolean): cg.Tensor
---@field head cg.Head
---@field optimizer any
---@field learning_rate number For an optimizer that is given by name.
---@field weight_column any
---@field loss_reduction? string

---@param recipe cg.ReadyMade
---@return cg.Optimizer
local function optimizer_of(recipe)
  local given = recipe.optimizer
  if type(given) == "string" then return OPTIMIZERS[given](recipe.learning_rate) end
  local optimizer = class.is(given, "Optimizer") and given or given()
  if not class.is(optimizer, "Optimizer") then
    errors.raise(
      "ValueError",
      "the function given as 'optimizer' must return an Optimizer, not %s",
      text.describe(optimizer)
    )
  end
  return optimizer
end

---The labels as [batch, size]. Another number of rows than the logits have fails, instead of being broadcast.
---@param labels any
---@param logits cg.Tensor
---@param size integer
---@return cg.Tensor
local function label_matrix(labels, logits, size)
  if labels == nil then
    errors.raise("ValueError", "training and evaluation need labels, but input_fn gave only features")
  end
  labels = build.tensor(labels, nil, "labels")
  local dims = labels:_dims()
  if dims and not (#dims == 1 and size == 1 or #dims == 2 and (dims[2] == size or dims[2] < 0)) then
    local message = "the labels have the shape %s, but (batch, %d) is needed. A classifier takes class numbers, not "
      .. "one-hot rows; a regressor takes label_dimension values"
    errors.raise("ValueError", message, labels.shape, size)
  end
  local matrix = shapes.reshape(labels, { shapes.shape(logits)[1], size }, "labels_for_each_example")
  matrix:set_shape({ logits:_dims()[1], size })
  return matrix
end

---A Saver with the keys that TensorFlow's estimator has, so that each can go on with the other's training.
---@param recipe cg.ReadyMade
---@param optimizer cg.Optimizer
---@param config cg.RunConfig
---@return cg.Saver
local function saver_of(recipe, optimizer, config)
  local keys, by_key = {}, {}
  for _, variable in ipairs(scopes.get_collection(GraphKeys.TRAINABLE_VARIABLES)) do
    for _, name in ipairs(optimizer:get_slot_names()) do
      local slot = optimizer:get_slot(variable, name)
      if slot then
        keys[slot] = ("%s/%s/%s"):format(variable.op.name, recipe.slot_scope, slot.op.name:match("[^/]*$"))
      end
    end
  end
  for _, variable in ipairs(scopes.get_collection(GraphKeys.GLOBAL_VARIABLES)) do
    by_key[keys[variable] or variable.op.name] = variable
  end
  return models.saver(config, by_key)
end

---@param recipe cg.ReadyMade
---@param features any
---@param labels any
---@param logits cg.Tensor
---@param mode string
---@return table spec The fields of an EstimatorSpec.
---@return cg.Tensor? average_loss
---@return cg.Optimizer?
local function add_head(recipe, features, labels, logits, mode)
  local head = recipe.head
  local predictions = scopes.name_scope(
    "predictions",
    nil,
    nil,
    function() return head.predictions(logits) end
  )
  if mode == ModeKeys.PREDICT then return { predictions = predictions } end
  local targets = head.targets(label_matrix(labels, logits, head.label_size))
  local losses = head.losses(targets, logits)
  local weights = recipe.weight_column and columns._matrix(features, recipe.weight_column)
  local loss = weighted.compute_weighted_loss(losses, weights, nil, nil, recipe.loss_reduction)
  if mode == ModeKeys.EVAL then
    local metrics = head.metrics(targets, predictions, weights)
    metrics.average_loss = { means.mean(losses, weights) }
    return { predictions = predictions, loss = loss, eval_metric_ops = metrics }
  end
  local optimizer = optimizer_of(recipe)
  local step = optimizer:minimize(loss, global_steps.get_global_step())
  local train_op = control._group({ step, scopes.get_collection(GraphKeys.UPDATE_OPS) }, "train")
  local is_sum = recipe.loss_reduction == Reduction.SUM
  local average = is_sum and loss / reduce.reduce_sum(constants.ones_like(losses) * (weights or 1)) or nil
  return { predictions = predictions, loss = loss, train_op = train_op }, average, optimizer
end

---@param recipe cg.ReadyMade
local function check(recipe)
  local optimizer, weights = recipe.optimizer, recipe.weight_column
  if type(optimizer) == "string" then
    api.one_of("optimizer", optimizer, text.sorted_keys(OPTIMIZERS))
  elseif not class.is(optimizer, "Optimizer") and not class.is_callable(optimizer) then
    local message = "'optimizer' must be a name, an Optimizer or a function that makes one, not %s"
    errors.raise("TypeError", message, text.describe(optimizer))
  end
  if weights ~= nil and type(weights) ~= "string" and not class.is(weights, "NumericColumn") then
    errors.raise(
      "TypeError",
      "'weight_column' must be a key or a numeric column, not %s",
      text.describe(weights)
    )
  end
  recipe.weight_column = type(weights) == "string" and columns.numeric_column(weights) or weights
  recipe.loss_reduction = api.one_of(
    "loss_reduction",
    recipe.loss_reduction or Reduction.SUM,
    { Reduction.SUM, Reduction.SUM_OVER_BATCH_SIZE, Reduction.MEAN, Reduction.SUM_BY_NONZERO_WEIGHTS }
  )
end

---@param recipe cg.ReadyMade
---@return function model_fn
function M.model_fn(recipe)
  check(recipe)
  return function(features, labels, mode, config)
    local fields, average_loss, optimizer = variable_scopes._enter(recipe.scope, {}, function()
      local logits = recipe.logits(features, mode == ModeKeys.TRAIN)
      return logits.graph:name_scope(
        "head",
        function() return add_head(recipe, features, labels, logits, mode) end
      )
    end)
    if optimizer then
      summaries.scalar("loss", fields.loss)
      if average_loss then summaries.scalar("average_loss", average_loss) end
      fields.scaffold = scaffolds.Scaffold({ saver = saver_of(recipe, optimizer, config) })
    end
    return specs.EstimatorSpec(mode, fields)
  end
end

return M
