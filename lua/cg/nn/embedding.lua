-- Looking up the vectors of words, or of any other numbered things.
local api = require("cg.core.api")
local arithmetic = require("cg.ops.arithmetic")
local array = require("cg.core.array")
local build = require("cg.core.build")
local clip = require("cg.ops.clip")
local constants = require("cg.ops.constants")
local gather = require("cg.ops.gather")
local join = require("cg.ops.join")
local shapes = require("cg.ops.shapes")
local unary = require("cg.ops.unary")

local M = {}

---@param shards cg.TensorLike[]
---@param ids cg.Tensor A vector.
---@param strategy string
---@return cg.Tensor shard For each id.
---@return cg.Tensor row Its row there.
local function locate(shards, ids, strategy)
  if strategy == "mod" then return ids % #shards, arithmetic.floordiv(ids, #shards) end
  local starts, shard = { constants.constant(0, ids.dtype) }, constants.zeros_like(ids)
  for k = 2, #shards do
    starts[k] = starts[k - 1] + shapes.shape(shards[k - 1], nil, ids.dtype)[1]
    shard = shard + unary.cast(ids:greater_equal(starts[k]), ids.dtype)
  end
  return shard, ids - gather.gather(starts, shard)
end

---@param shards cg.TensorLike[]
---@param ids cg.Tensor
---@param strategy string
---@return cg.Tensor
local function from_shards(shards, ids, strategy)
  local flat = shapes.reshape(ids, { -1 })
  local shard, row = locate(shards, flat, strategy)
  local found = gather.dynamic_partition(row, shard, #shards)
  for k, rows in ipairs(found) do
    found[k] = gather.gather(shards[k], rows)
  end
  local merged =
    gather.dynamic_stitch(gather.dynamic_partition(constants.range(shapes.size(flat)), shard, #shards), found)
  return shapes.reshape(merged, join.concat({ shapes.shape(ids), shapes.shape(shards[1]):slice("1:") }, 0))
end

---The rows of a table at `ids`, which count from 0. The gradient is an IndexedSlices, so a step of training costs
---the same for any size of table, except with Adam.
---
---    print(cg.nn.embedding_lookup(cg.zeros({ 1000, 8 }), { { 3, 7, 3 } }).shape) --> (1, 3, 8)
---@param params cg.TensorLike The table, or a list of Tensors among which its rows are dealt out.
---@param ids cg.TensorLike
---@param partition_strategy? string For such a list: "mod" if left out, which deals in turn, or "div", in blocks.
---@param name? string
---@param validate_indices? boolean Indices are always checked.
---@param max_norm? cg.TensorLike Rows with a larger L2 norm come back scaled down to this.
---@return cg.Tensor
function M.embedding_lookup(params, ids, partition_strategy, name, validate_indices, max_norm)
  local strategy = api.one_of("partition_strategy", partition_strategy or "mod", { "mod", "div" })
  local shards = build.is_list(params) and (build.is_tensor(params[1]) or array.is(params[1])) and params
    or { params }
  return build.scope(name or "embedding_lookup", { params, ids }, function(scope)
    ids = build.indices(ids, "ids")
    local rows = #shards == 1 and gather.gather(shards[1], ids, nil, scope)
      or from_shards(shards, ids, strategy)
    if max_norm then
      rows = clip.clip_by_norm(rows, max_norm, constants.range(shapes.rank(ids), shapes.rank(rows)))
    end
    return shapes.identity(rows)
  end)
end

return M
