-- The optimizer that averages the ranks' gradients.
local None = require("cg.core.none")
local Optimizer = require("cg.train.optimizer")
local agreement = require("cg.distribute.agreement")
local api = require("cg.core.api")
local build = require("cg.core.build")
local class = require("cg.core.class")
local collectives = require("cg.distribute.collectives")
local errors = require("cg.core.errors")
local tensor_shape = require("cg.core.tensor_shape")
local text = require("cg.core.text")
local world = require("cg.core.world")

local M = {}

local MOST_FUSED_BYTES, MOST_FUSED_TENSORS = 64 * 2 ^ 20, 4096

---Wraps an optimizer, so that `compute_gradients` and `minimize` use the average of all ranks' gradients. With one rank
---it adds no node.
---
---    cg.distribute.init()
---    local w = cg.Variable(0)
---    local optimizer = cg.distribute.DistributedOptimizer(cg.train.GradientDescentOptimizer(0.5))
---    local train = optimizer:minimize((w - 3) ^ 2)
---    local sess = cg.Session()
---    sess:run(cg.global_variables_initializer())
---    sess:run(cg.distribute.broadcast_global_variables(0))
---    sess:run(train)
---    print(sess:run(w)) --> 3
---@class cg.DistributedOptimizer: cg.Optimizer
---@field _inner cg.Optimizer
---@field _compared table<cg.Variable, true> Those for which `compute_gradients` has added the comparison of the ranks.
---@field _op string
---@field _sparse_as_dense boolean
---@overload fun(...: any): cg.DistributedOptimizer
local DistributedOptimizer = class.new("DistributedOptimizer", Optimizer)

---@param optimizer table Any of cg.train's, or your own.
---@param name? string The scope of its ops; "Distributed" and the optimizer's name if left out.
---@param use_locking? boolean Has no effect.
---@param device_dense? string Only "".
---@param device_sparse? string Only "".
---@param compression? any Not supported.
---@param sparse_as_dense? boolean Makes the gradients of embeddings dense, which is faster if a batch uses most rows.
---@param backward_passes_per_step? integer Only 1.
---@param op? string cg.distribute.Average if left out, or Sum.
function DistributedOptimizer:init(
  optimizer,
  name,
  use_locking,
  device_dense,
  device_sparse,
  compression,
  sparse_as_dense,
  backward_passes_per_step,
  op
)
  world.joined_place()
  if not class.is(optimizer, "Optimizer") then
    errors.raise("TypeError", "'optimizer' must be an Optimizer, not %s", text.describe(optimizer))
  end
  collectives._check_placement(device_dense, device_sparse, compression)
  api.one_of("backward_passes_per_step", backward_passes_per_step or 1, { 1 })
  Optimizer.init(self, use_locking, name or ("Distributed" .. optimizer:get_name()))
  self._inner, self._sparse_as_dense = optimizer, sparse_as_dense == true
  self._compared = setmetatable({}, { __mode = "k" })
  self._op = api.one_of("op", op or collectives.Average, { collectives.Average, collectives.Sum })
end

---Cuts the pairs into groups of one type, each for one buffer.
---@param paired any[]
---@return any[][]
local function fused_groups(paired)
  local groups, open, bytes = {}, {}, {}
  for _, pair in ipairs(paired) do
    local dtype = pair[1].dtype
    local size = (tensor_shape.count(pair[2]:_dims()) or 0) * dtype.size
    if not open[dtype] or bytes[dtype] + size > MOST_FUSED_BYTES or #open[dtype] == MOST_FUSED_TENSORS then
      open[dtype], bytes[dtype] = {}, 0
      table.insert(groups, open[dtype])
    end
    table.insert(open[dtype], pair)
    bytes[dtype] = bytes[dtype] + size
  end
  return groups
end

---@param paired any[] Each pair gets the gradient of all ranks in place of its own.
function DistributedOptimizer:_combine(paired)
  local dense = {}
  for _, pair in ipairs(paired) do
    if class.is(pair[1], "IndexedSlices") then
      pair[1] = collectives.allreduce(pair[1], nil, nil, nil, nil, self._op)
    elseif pair[1] then
      table.insert(dense, pair)
    end
  end
  for _, group in ipairs(fused_groups(dense)) do
    local grads = {}
    for k, pair in ipairs(group) do
      grads[k] = pair[1]
    end
    local op =
      collectives._node("HorovodGroupedAllreduce", grads, { reduce_op = collectives._REDUCE_OPS[self._op] })
    for k, pair in ipairs(group) do
      pair[1] = op.outputs[k]
    end
  end
end

---The wrapped optimizer's gradients, averaged over all ranks.
---@param loss cg.TensorLike
---@param var_list? any
---@param gate_gradients? integer
---@param aggregation_method? integer
---@param colocate_gradients_with_ops? boolean
---@param grad_loss? cg.TensorLike
---@return any[]
function DistributedOptimizer:compute_gradients(
  loss,
  var_list,
  gate_gradients,
  aggregation_method,
  colocate_gradients_with_ops,
  grad_loss
)
  local gate = gate_gradients or self.GATE_OP -- never nil, so that an empty var_list is not taken for options
  local paired = self._inner:compute_gradients(
    loss,
    var_list,
    gate,
    aggregation_method,
    colocate_gradients_with_ops,
    grad_loss
  )
  local trained = {}
  for _, pair in ipairs(paired) do
    if pair[1] and self._sparse_as_dense then pair[1] = pair[1]:_as_tensor() end
    trained[#trained + 1] = pair[1] and pair[2] or nil
  end
  if world.place().size == 1 or not trained[1] then return paired end
  for _, variable in ipairs(trained) do
    self._compared[variable] = true
  end
  build.scope(self._name, { loss }, function()
    local agreed = agreement(trained, build.tensor(loss))
    agreed.graph:control_dependencies({ agreed }, function() self:_combine(paired) end)
  end)
  return paired
end

---That of the wrapped optimizer. It averages nothing, so gradients from `cg.gradients` need an `allreduce` first.
---@param grads_and_vars any[]
---@param global_step? cg.Variable
---@param name? string
---@return cg.Operation
function DistributedOptimizer:apply_gradients(grads_and_vars, global_step, name)
  local function apply() return self._inner:apply_gradients(grads_and_vars, global_step, name) end
  local others = {} -- whose gradients may not be averaged, so that each rank would train a model of its own
  for _, pair in ipairs(world.place().size > 1 and grads_and_vars or {}) do
    local is_trained = build.is_list(pair) and pair[1] and pair[1] ~= None and class.is(pair[2], "Variable")
    others[#others + 1] = is_trained and not self._compared[pair[2]] and pair[2] or nil
  end
  if not others[1] then return apply() end
  local agreed = build.scope(self._name, others, function() return agreement(others) end)
  return agreed.graph:control_dependencies({ agreed }, apply)
end

---That of the wrapped optimizer.
---@param var cg.Variable
---@param name string
---@return cg.Variable?
function DistributedOptimizer:get_slot(var, name) return self._inner:get_slot(var, name) end

---Those of the wrapped optimizer.
---@return string[]
function DistributedOptimizer:get_slot_names() return self._inner:get_slot_names() end

---Those of the wrapped optimizer.
---@return cg.Variable[]
function DistributedOptimizer:variables() return self._inner:variables() end

M.DistributedOptimizer = api.publish(DistributedOptimizer)

return M
