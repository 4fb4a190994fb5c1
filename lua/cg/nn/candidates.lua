-- Candidate samplers: they draw a few classes that stand in for all, for the losses of cg.nn.sampled_losses.
local build = require("cg.core.build")
local derivative = require("cg.ops.derivative")
local random = require("cg.ops.random")

local M = {}

---@param op_type string
---@param inputs cg.TensorLike[]
---@param attributes table<string, any>
---@param seed? integer
---@param name? string
---@return cg.Tensor, cg.Tensor, cg.Tensor
local function seeded(op_type, inputs, attributes, seed, name)
  local seeds = build.graph_of(inputs):as_default(function() return random._seed_attrs(seed) end)
  attributes.seed, attributes.seed2 = seeds.seed, seeds.seed2
  local outputs = build.node(op_type, inputs, attributes, name).outputs
  return outputs[1], outputs[2], outputs[3]
end

---Draws classes from [0, range_max), all equally likely. Also says how often each true class and each drawn one is
---expected among the drawn.
---@param true_classes cg.TensorLike int64, of shape [batch, num_true].
---@param num_true integer
---@param num_sampled integer
---@param unique boolean Draws no class twice.
---@param range_max integer
---@param seed? integer
---@param name? string
---@return cg.Tensor sampled_candidates
---@return cg.Tensor true_expected_count
---@return cg.Tensor sampled_expected_count
function M.uniform_candidate_sampler(true_classes, num_true, num_sampled, unique, range_max, seed, name)
  local attributes =
    { num_true = num_true, num_sampled = num_sampled, unique = unique, range_max = range_max }
  return seeded("UniformCandidateSampler", { true_classes }, attributes, seed, name)
end

---Like `uniform_candidate_sampler`, but class c has the chance log((c + 2) / (c + 1)) / log(range_max + 1). That
---suits words that are numbered from the commonest down.
---
---    local sampled = cg.nn.log_uniform_candidate_sampler({ { 7 } }, 1, 64, true, 50000)
---    print(sampled.shape) --> (64,)
---@param true_classes cg.TensorLike int64, of shape [batch, num_true].
---@param num_true integer
---@param num_sampled integer
---@param unique boolean Draws no class twice.
---@param range_max integer
---@param seed? integer
---@param name? string
---@return cg.Tensor sampled_candidates
---@return cg.Tensor true_expected_count
---@return cg.Tensor sampled_expected_count
function M.log_uniform_candidate_sampler(true_classes, num_true, num_sampled, unique, range_max, seed, name)
  local attributes =
    { num_true = num_true, num_sampled = num_sampled, unique = unique, range_max = range_max }
  return seeded("LogUniformCandidateSampler", { true_classes }, attributes, seed, name)
end

---Finds the true classes that are among the candidates, which should all differ.
---@param true_classes cg.TensorLike int64, of shape [batch, num_true].
---@param sampled_candidates cg.TensorLike
---@param num_true integer
---@param seed? integer Kept in the node, as in TensorFlow, though nothing is drawn.
---@param name? string
---@return cg.Tensor indices The row of `true_classes` for each hit.
---@return cg.Tensor ids Its position among the candidates.
---@return cg.Tensor weights The lowest float32 for each, to be added to its logit.
function M.compute_accidental_hits(true_classes, sampled_candidates, num_true, seed, name)
  return seeded(
    "ComputeAccidentalHits",
    { true_classes, sampled_candidates },
    { num_true = num_true },
    seed,
    name
  )
end

derivative.none(
  "its inputs are integers",
  "UniformCandidateSampler",
  "LogUniformCandidateSampler",
  "ComputeAccidentalHits"
)

return M
