-- Losses for very many classes, as in word2vec. They score each example's true classes and a few sampled ones, so
-- only those rows of the weights are read and trained.
local build = require("cg.core.build")
local candidates = require("cg.nn.candidates")
local constants = require("cg.ops.constants")
local dtypes = require("cg.core.dtypes")
local embedding_lookup = require("cg.nn.embedding").embedding_lookup
local errors = require("cg.core.errors")
local join = require("cg.ops.join")
local matmul = require("cg.ops.matmul").matmul
local reduce = require("cg.ops.reduce")
local shapes = require("cg.ops.shapes")
local sigmoid = require("cg.nn.sigmoid")
local softmax = require("cg.nn.softmax")
local tensor_shape = require("cg.core.tensor_shape")
local unary = require("cg.ops.unary")

local M = {}

---@param name string
---@param value cg.TensorLike
---@param dtype cg.DType For plain values.
---@param dims integer[]
---@param meaning string Of the axes.
---@return cg.Tensor
local function shaped(name, value, dtype, dims, meaning)
  local tensor = build.tensor(value, dtype, name)
  if not tensor_shape.compatible(tensor:_dims(), dims) then
    local message = "'%s' must have the shape [%s] = %s, but has %s"
    errors.raise("ValueError", message, name, meaning, tensor_shape.format(dims), tensor.shape)
  end
  return tensor
end

---The weights or biases as a list of shards, of which there is usually one.
---@param name string
---@param value cg.TensorLike
---@param dtype cg.DType
---@param dims integer[]
---@param meaning string
---@return cg.Tensor[]
local function shards(name, value, dtype, dims, meaning)
  local checked = {}
  for k, shard in ipairs(build.is_list(value) and build.is_tensor(value[1]) and value or { value }) do
    checked[k] = shaped(name, shard, dtype, dims, meaning)
  end
  return checked
end

---What to add to the logits of the candidates, so that one which is an example's true class has no weight for it.
---@param labels cg.Tensor
---@param sampled cg.Tensor
---@param num_true integer
---@param logits cg.Tensor
---@return cg.Tensor
local function penalty_for_hits(labels, sampled, num_true, logits)
  local rows, columns, weights = candidates.compute_accidental_hits(labels, sampled, num_true)
  local points = join.stack({ rows, unary.cast(columns, dtypes.int32) }, 1)
  -- Hits are counted, since the weights of a class that is twice among an example's labels would add up to infinity.
  local hits = build.op("ScatterNd", { points, unary.sign(weights), shapes.shape(logits) })
  return unary.cast(unary.sign(hits) * dtypes.float32.max, logits.dtype)
end

---The logits of the true classes, then of the candidates, each less the logarithm of its expected count; and the
---labels for them, which share 1 among the true classes.
---@param a table<string, any> The arguments of either loss.
---@return cg.Tensor labels
---@return cg.Tensor logits
local function sampled_logits(a)
  local num_true, dtype = a.num_true or 1, build.dtype_of({ a.inputs, a.weights }) or dtypes.float32
  local inputs = shaped("inputs", a.inputs, dtype, { -1, -1 }, "batch, dim")
  local batch, dim = unpack(inputs:_dims() or { -1, -1 })
  local weights = shards("weights", a.weights, dtype, { -1, dim }, "num_classes, dim")
  local biases = shards("biases", a.biases, dtype, { -1 }, "num_classes")
  local labels = shaped("labels", a.labels, dtypes.int64, { batch, num_true }, "batch, num_true")
  labels = unary.cast(labels, dtypes.int64)

  local drawn = a.sampled_values
    or {
      candidates.log_uniform_candidate_sampler(labels, num_true, a.num_sampled, true, a.num_classes, a.seed),
    }
  if #drawn ~= 3 then
    errors.raise(
      "ValueError",
      "'sampled_values' must list the three results of a sampler: put its call in braces"
    )
  end
  local sampled = shaped("sampled_candidates", drawn[1], dtypes.int64, { a.num_sampled }, "num_sampled")
  sampled = unary.cast(sampled, dtypes.int64)

  local function rows(params, ids)
    return unary.cast(embedding_lookup(params, ids, a.partition_strategy), inputs.dtype)
  end
  local function log_count(count) return unary.log(unary.cast(shapes.stop_gradient(count), inputs.dtype)) end
  local right = reduce.reduce_sum(shapes.expand_dims(inputs, 1) * rows(weights, labels), 2)
    + rows(biases, labels)
  local wrong = matmul(inputs, rows(weights, sampled), false, true) + rows(biases, sampled)
  if a.remove_accidental_hits then wrong = wrong + penalty_for_hits(labels, sampled, num_true, wrong) end
  local targets = join.concat({ constants.ones_like(right) / num_true, constants.zeros_like(wrong) }, 1)
  return targets, join.concat({ right - log_count(drawn[2]), wrong - log_count(drawn[3]) }, 1)
end

---The noise-contrastive estimation loss of each example: a logistic loss for telling its true classes from sampled
---ones. The usual sampler assumes that classes are numbered from the commonest down.
---
---    local weights, biases = cg.Variable(cg.zeros({ 1000, 16 })), cg.Variable(cg.zeros({ 1000 }))
---    local losses = cg.nn.nce_loss(weights, biases, { { 3 }, { 41 } }, cg.ones({ 2, 16 }), 64, 1000)
---    print(losses.shape) --> (2,)
---@param weights cg.TensorLike Of shape [num_classes, dim].
---@param biases cg.TensorLike Of shape [num_classes].
---@param labels cg.TensorLike Class numbers from 0, of shape [batch, num_true].
---@param inputs cg.TensorLike Of shape [batch, dim].
---@param num_sampled integer The number of classes to draw; the whole batch shares them.
---@param num_classes integer
---@param num_true? integer 1 if left out.
---@param sampled_values? cg.TensorLike[] A sampler's three results; those of `log_uniform_candidate_sampler` if left out.
---@param remove_accidental_hits? boolean Leaves out a candidate where it is a true class; false if left out.
---@param partition_strategy? string For weights and biases that are lists of shards, as in `embedding_lookup`.
---@param name? string
---@return cg.Tensor
function M.nce_loss(
  weights,
  biases,
  labels,
  inputs,
  num_sampled,
  num_classes,
  num_true,
  sampled_values,
  remove_accidental_hits,
  partition_strategy,
  name
)
  return build.scope(name or "nce_loss", { weights, biases, labels, inputs }, function()
    local targets, logits = sampled_logits({
      weights = weights,
      biases = biases,
      labels = labels,
      inputs = inputs,
      num_sampled = num_sampled,
      num_classes = num_classes,
      num_true = num_true,
      sampled_values = sampled_values,
      remove_accidental_hits = remove_accidental_hits,
      partition_strategy = partition_strategy,
    })
    return reduce.reduce_sum(sigmoid.sigmoid_cross_entropy_with_logits(targets, logits, "sampled_losses"), 1)
  end)
end

---The softmax cross-entropy of each example over its true classes and sampled ones. It is for training, and
---underestimates the loss over all classes.
---@param weights cg.TensorLike Of shape [num_classes, dim].
---@param biases cg.TensorLike Of shape [num_classes].
---@param labels cg.TensorLike Class numbers from 0, of shape [batch, num_true].
---@param inputs cg.TensorLike Of shape [batch, dim].
---@param num_sampled integer The number of classes to draw; the whole batch shares them.
---@param num_classes integer
---@param num_true? integer 1 if left out.
---@param sampled_values? cg.TensorLike[] A sampler's three results; those of `log_uniform_candidate_sampler` if left out.
---@param remove_accidental_hits? boolean Leaves out a candidate where it is a true class; true if left out.
---@param partition_strategy? string For weights and biases that are lists of shards, as in `embedding_lookup`.
---@param name? string
---@param seed? integer For the sampler that is used without `sampled_values`.
---@return cg.Tensor
function M.sampled_softmax_loss(
  weights,
  biases,
  labels,
  inputs,
  num_sampled,
  num_classes,
  num_true,
  sampled_values,
  remove_accidental_hits,
  partition_strategy,
  name,
  seed
)
  return build.scope(name or "sampled_softmax_loss", { weights, biases, labels, inputs }, function()
    local targets, logits = sampled_logits({
      weights = weights,
      biases = biases,
      labels = labels,
      inputs = inputs,
      num_sampled = num_sampled,
      num_classes = num_classes,
      num_true = num_true,
      sampled_values = sampled_values,
      remove_accidental_hits = remove_accidental_hits ~= false,
      partition_strategy = partition_strategy,
      seed = seed,
    })
    return softmax.softmax_cross_entropy_with_logits(targets, logits)
  end)
end

return M
