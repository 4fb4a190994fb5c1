-- Heads: what turns the logits of a ready-made model into predictions, a loss and metrics.
local arithmetic = require("cg.ops.arithmetic")
local auc = require("cg.metrics.auc").auc
local build = require("cg.core.build")
local compare = require("cg.ops.compare")
local constants = require("cg.ops.constants")
local control = require("cg.ops.control")
local counts = require("cg.metrics.counts")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local gather = require("cg.ops.gather")
local join = require("cg.ops.join")
local means = require("cg.metrics.means")
local reduce = require("cg.ops.reduce")
local shapes = require("cg.ops.shapes")
local sigmoid = require("cg.nn.sigmoid")
local softmax = require("cg.nn.softmax")
local unary = require("cg.ops.unary")

local M = {}

local MOST_CLASSES = 2 ^ 24 -- each has a name, in a Lua table

---Logits are [batch, units], labels [batch, label_size], and weights and losses [batch, 1] or [batch, units].
---@class cg.Head
---@field units integer
---@field label_size integer
---@field predictions fun(logits: cg.Tensor): table<string, cg.Tensor>
---@field targets fun(labels: cg.Tensor): cg.Tensor Checks and converts the labels.
---@field losses fun(targets: cg.Tensor, logits: cg.Tensor): cg.Tensor
---@field metrics fun(targets: cg.Tensor, predictions: table<string, cg.Tensor>, weights?: cg.Tensor): table

---@param labels cg.Tensor
---@return cg.Tensor
local function as_floats(labels)
  if labels.dtype == dtypes.string then
    errors.raise("ValueError", "the labels must be numbers, not strings")
  end
  return unary.cast(labels, dtypes.float32)
end

---@param label_dimension integer
---@return cg.Head
function M.regression(label_dimension)
  if label_dimension < 1 then
    errors.raise("ValueError", "label_dimension must be 1 or more, not %s", label_dimension)
  end
  return {
    units = label_dimension,
    label_size = label_dimension,
    predictions = function(logits) return { predictions = logits } end,
    targets = as_floats,
    losses = function(targets, logits) return arithmetic.squared_difference(logits, targets) end,
    metrics = function(targets, predictions, weights)
      return {
        ["label/mean"] = { means.mean(targets, weights) },
        ["prediction/mean"] = { means.mean(predictions.predictions, weights) },
      }
    end,
  }
end

---@param logits cg.Tensor One for each class.
---@param names string[]
---@return table<string, cg.Tensor>
local function class_predictions(logits, names)
  local ids, classes = shapes.expand_dims(reduce.argmax(logits, -1), -1, "class_ids"), build.tensor(names)
  local function for_each_example(row)
    return shapes.tile(shapes.expand_dims(row, 0), { shapes.shape(logits)[1], 1 })
  end
  return {
    probabilities = softmax.softmax(logits, nil, "probabilities"),
    class_ids = ids,
    classes = gather.gather(classes, ids, nil, "classes"),
    all_class_ids = for_each_example(constants.range(#names)),
    all_classes = for_each_example(classes),
  }
end

---@param labels cg.Tensor
---@param n_classes integer
---@param vocabulary? string[]
---@return cg.Tensor
local function class_numbers(labels, n_classes, vocabulary)
  if (labels.dtype == dtypes.string) ~= (vocabulary ~= nil) then
    local message = vocabulary and "with a label_vocabulary, the labels must be strings, not %s"
      or "labels of the type %s need a label_vocabulary"
    errors.raise("ValueError", message, labels.dtype.name)
  end
  if vocabulary then
    local matches = compare.equal(labels, vocabulary)
    local message = "a label is not in the label_vocabulary: "
    local check = control._checked(labels, reduce.reduce_any(matches, 1), message)
    local function find() return shapes.expand_dims(reduce.argmax(unary.cast(matches, dtypes.int32), 1), -1) end
    return labels.graph:control_dependencies({ check }, find)
  end
  if n_classes > 2 and not labels.dtype.is_integer then
    local message = "the labels must be integers, not %s; give them a type, as in cg.array(labels, cg.int64)"
    errors.raise("ValueError", message, labels.dtype.name)
  end
  labels = unary.cast(labels, n_classes > 2 and dtypes.int64 or dtypes.float32)
  local is_valid = compare.logical_and(labels:greater_equal(0), labels:less_equal(n_classes - 1))
  return control._checked(
    labels,
    is_valid,
    ("labels must be from 0 to n_classes - 1 = %d: "):format(n_classes - 1)
  )
end

---@param targets cg.Tensor
---@param predictions table<string, cg.Tensor>
---@param weights? cg.Tensor
---@return table
local function binary_metrics(targets, predictions, weights)
  local ids, logistic = predictions.class_ids, predictions.logistic
  local share, update_share = means.mean(targets, weights)
  return {
    accuracy = { means.accuracy(targets, ids, weights) },
    accuracy_baseline = { arithmetic.maximum(share, 1 - share), update_share },
    auc = { auc(targets, logistic, weights) },
    auc_precision_recall = { auc(targets, logistic, weights, nil, nil, nil, "PR") },
    ["label/mean"] = { share, update_share },
    precision = { counts.precision(targets, ids, weights) },
    ["prediction/mean"] = { means.mean(logistic, weights) },
    recall = { counts.recall(targets, ids, weights) },
  }
end

---@param n_classes integer
---@param vocabulary? string[]
---@return string[]
local function class_names(n_classes, vocabulary)
  if n_classes < 2 then errors.raise("ValueError", "n_classes must be 2 or more, not %s", n_classes) end
  if n_classes > MOST_CLASSES then
    errors.raise("ValueError", "n_classes must be at most %d, not %s", MOST_CLASSES, n_classes)
  end
  if vocabulary and #vocabulary ~= n_classes then
    errors.raise("ValueError", "label_vocabulary has %d names, but n_classes is %d", #vocabulary, n_classes)
  end
  local names = {}
  for k = 1, n_classes do
    names[k] = vocabulary and vocabulary[k] or tostring(k - 1)
    if type(names[k]) ~= "string" then
      errors.raise("TypeError", "label_vocabulary must be a list of strings")
    end
  end
  return names
end

---Two classes share one logit.
---@param n_classes integer
---@param vocabulary? string[]
---@return cg.Head
function M.classification(n_classes, vocabulary)
  local names, is_binary = class_names(n_classes, vocabulary), n_classes == 2
  return {
    units = is_binary and 1 or n_classes,
    label_size = 1,
    predictions = function(logits)
      local of_classes = is_binary and join.concat({ constants.zeros_like(logits), logits }, 1) or logits
      local predictions = class_predictions(of_classes, names)
      predictions.logits = logits
      if is_binary then predictions.logistic = unary.sigmoid(logits, "logistic") end
      return predictions
    end,
    targets = function(labels)
      local numbers = class_numbers(labels, n_classes, vocabulary and names)
      return is_binary and as_floats(numbers) or numbers
    end,
    losses = function(targets, logits)
      if is_binary then return sigmoid.sigmoid_cross_entropy_with_logits(targets, logits) end
      return shapes.expand_dims(
        softmax.sparse_softmax_cross_entropy_with_logits(shapes.squeeze(targets, 1), logits),
        -1
      )
    end,
    metrics = is_binary and binary_metrics or function(targets, predictions, weights)
      return { accuracy = { means.accuracy(targets, predictions.class_ids, weights) } }
    end,
  }
end

return M
