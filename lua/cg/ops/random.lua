-- Random tensors. For the same seeds they are TensorFlow's, bit for bit.
local build = require("cg.core.build")
local derivative = require("cg.ops.derivative")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local graphs = require("cg.core.graph")

local M = {}

local LARGEST_SEED, DEFAULT_GRAPH_SEED = 2 ^ 31 - 1, 87654321

---Seeds the default graph, so that the random ops made after this give the same values in every Session.
---@param seed? integer Without it, they differ from Session to Session again.
function M.set_random_seed(seed) graphs.get_default_graph()._root.seed = seed end

---The attributes `seed` and `seed2` for a new random op of the default graph. Ops without a seed of their own
---are numbered among themselves, so adding other nodes changes no stream.
---@param op_seed? integer
---@return table<string, any>
function M._seed_attrs(op_seed)
  local graph = graphs.get_default_graph()._root
  if not graph.seed and not op_seed then return { seed = 0, seed2 = 0 } end
  if not op_seed then
    op_seed, graph._seeds_given = graph._seeds_given, graph._seeds_given + 1
  end
  local seed, seed2 = (graph.seed or DEFAULT_GRAPH_SEED) % LARGEST_SEED, op_seed % LARGEST_SEED
  return { seed = seed, seed2 = seed == 0 and seed2 == 0 and LARGEST_SEED or seed2 }
end

---@param op_type string
---@param shape cg.TensorLike
---@param dtype cg.DType
---@param seed? integer
---@return cg.Tensor
local function draw(op_type, shape, dtype, seed)
  local attributes = M._seed_attrs(seed)
  attributes.dtype = dtype
  return build.op(op_type, { build.indices(build.sizes(shape), "shape") }, attributes)
end

---Values spread evenly over [minval, maxval).
---@param shape cg.TensorLike
---@param minval? cg.TensorLike 0 if left out.
---@param maxval? cg.TensorLike 1 if left out; needed for integers.
---@param dtype? cg.DType float32 if left out.
---@param seed? integer
---@param name? string
---@return cg.Tensor
function M.random_uniform(shape, minval, maxval, dtype, seed, name)
  dtype = dtype or dtypes.float32
  if dtype.is_integer and not maxval then errors.raise("ValueError", "random integers need a `maxval`") end
  return build.scope(name or "random_uniform", { shape, minval, maxval }, function(scope)
    if not minval and not maxval then
      return build.op("Identity", { draw("RandomUniform", shape, dtype, seed) }, nil, scope)
    end
    local low, high =
      build.typed_tensor(minval or 0, dtype, "min"), build.typed_tensor(maxval or 1, dtype, "max")
    if dtype.is_integer then
      return build.op("RandomUniformInt", { build.sizes(shape), low, high }, M._seed_attrs(seed), scope)
    end
    return build.op("AddV2", { draw("RandomUniform", shape, dtype, seed) * (high - low), low }, nil, scope)
  end)
end

---@param op_type string
---@param shape cg.TensorLike
---@param mean? cg.TensorLike
---@param stddev? cg.TensorLike
---@param dtype? cg.DType
---@param seed? integer
---@param name string
---@return cg.Tensor
local function scaled(op_type, shape, mean, stddev, dtype, seed, name)
  dtype = dtype or dtypes.float32
  return build.scope(name, { shape, mean, stddev }, function(scope)
    mean, stddev =
      build.typed_tensor(mean or 0, dtype, "mean"), build.typed_tensor(stddev or 1, dtype, "stddev")
    return build.op("AddV2", { draw(op_type, shape, dtype, seed) * stddev, mean }, nil, scope)
  end)
end

---Values from a normal distribution.
---@param shape cg.TensorLike
---@param mean? cg.TensorLike 0 if left out.
---@param stddev? cg.TensorLike 1 if left out.
---@param dtype? cg.DType float32 if left out.
---@param seed? integer
---@param name? string
---@return cg.Tensor
function M.random_normal(shape, mean, stddev, dtype, seed, name)
  return scaled("RandomStandardNormal", shape, mean, stddev, dtype, seed, name or "random_normal")
end

---Like `random_normal`, but a value two standard deviations or more from the mean is drawn again.
---@param shape cg.TensorLike
---@param mean? cg.TensorLike 0 if left out.
---@param stddev? cg.TensorLike 1 if left out.
---@param dtype? cg.DType float32 if left out.
---@param seed? integer
---@param name? string
---@return cg.Tensor
function M.truncated_normal(shape, mean, stddev, dtype, seed, name)
  return scaled("TruncatedNormal", shape, mean, stddev, dtype, seed, name or "truncated_normal")
end

derivative.none(
  "its inputs are integers",
  "RandomUniform",
  "RandomUniformInt",
  "RandomStandardNormal",
  "TruncatedNormal"
)

return M
