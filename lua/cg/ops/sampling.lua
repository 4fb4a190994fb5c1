-- Drawing classes and shuffling, on TensorFlow's streams.
local build = require("cg.core.build")
local derivative = require("cg.ops.derivative")
local errors = require("cg.core.errors")
local random = require("cg.ops.random")

local M = {}

---Draws class numbers, from 0, with the probabilities softmax(logits). A logit that is not finite is never drawn,
---and a row of only such gives the number of classes.
---
---    local logits = { { -math.huge, 0, -math.huge } }
---    print(cg.Session():run(cg.multinomial(logits, 3))[1]) --> [1 1 1]
---@param logits cg.TensorLike Of shape [batch, classes].
---@param num_samples cg.TensorLike The number of draws for each row.
---@param seed? integer
---@param name? string
---@param output_dtype? cg.DType int64 if left out.
---@return cg.Tensor
function M.multinomial(logits, num_samples, seed, name, output_dtype)
  return build.scope(name or "multinomial", { logits, num_samples }, function()
    local attributes = random._seed_attrs(seed)
    attributes.output_dtype = output_dtype
    return build.op("Multinomial", { logits, num_samples }, attributes)
  end)
end
derivative.none("its result is an integer", "Multinomial")

---The newer name of `multinomial`, with its parameters in another order.
---@param logits cg.TensorLike
---@param num_samples cg.TensorLike
---@param dtype? cg.DType int64 if left out.
---@param seed? integer
---@param name? string
---@return cg.Tensor
function M.categorical(logits, num_samples, dtype, seed, name)
  return M.multinomial(logits, num_samples, seed, name or "categorical", dtype)
end

---The rows of a tensor in a random order, which is new in each run.
---@param value cg.TensorLike
---@param seed? integer
---@param name? string
---@return cg.Tensor
function M.random_shuffle(value, seed, name)
  return build.graph_of(value):as_default(
    function() return build.op("RandomShuffle", { value }, random._seed_attrs(seed), name) end
  )
end

-- The op does not keep the order that it drew. Asking for its gradient is an error, as in TensorFlow, since giving
-- none would stop a model from training unnoticed.
derivative.joint("RandomShuffle", function(op)
  local advice = "shuffle the row numbers instead, and gather by them"
  errors.raise("LookupError", "there is no gradient through %s: %s", op:_label(), advice)
  return {}
end)

return M
