-- The ops that all ranks run together. A gradient is that of the sum of all ranks' results.
local api = require("cg.core.api")
local assign = require("cg.variables.assign")
local build = require("cg.core.build")
local class = require("cg.core.class")
local control = require("cg.ops.control")
local derivative = require("cg.ops.derivative")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local nest = require("cg.core.nest")
local reduce = require("cg.ops.reduce")
local slices = require("cg.ops.indexed_slices")
local text = require("cg.core.text")
local variables = require("cg.variables")
local world = require("cg.core.world")

local M = { Average = "Average", Sum = "Sum", Min = "Min", Max = "Max", Product = "Product" }

---The values of the attribute `reduce_op`.
M._REDUCE_OPS = { Average = 0, Sum = 1, Min = 3, Max = 4, Product = 5 }

---The graphs that have a node to warn of on export. One is enough, where a broadcast has one for each variable.
---@type table<cg.Graph, true>
local marked = setmetatable({}, { __mode = "k" })

---Adds a node that the ranks run together.
---@param op_type string
---@param input any
---@param attributes? table<string, any>
---@param name? string
---@return cg.Operation
function M._node(op_type, input, attributes, name)
  local op = build.node(op_type, { input }, attributes, name)
  if not marked[op.graph._root] then
    marked[op.graph._root], op._not_portable = true, "it lacks all the ops of cg.distribute"
  end
  return op
end

---Whether a graph has such a node.
---@param graph cg.Graph
---@return boolean
function M._are_in(graph)
  local found = false
  graph:_each_node(
    1,
    function(op) found = found or op.type:find("^Horovod") ~= nil or op.type == "AssertRanksAgree" end
  )
  return found
end

---Refuses what only Horovod has.
---@param device_dense? string
---@param device_sparse? string
---@param compression any
function M._check_placement(device_dense, device_sparse, compression)
  api.one_of("device_dense", device_dense or "", { "" })
  api.one_of("device_sparse", device_sparse or "", { "" })
  api.unsupported("compression", compression)
end

---The rows of all ranks, one rank after the other. They may have different numbers of rows.
---
---    cg.distribute.init()
---    local ranks = cg.distribute.allgather({ cg.distribute.rank() })
---    print(cg.Session():run(ranks)) --> [0.]
---@param tensor cg.TensorLike Numbers or booleans, with at least one axis.
---@param name? string
---@return cg.Tensor
function M.allgather(tensor, name)
  world.joined_place()
  return M._node("HorovodAllgather", tensor, nil, name).outputs[1]
end

---@param sparse cg.IndexedSlices
---@param op string
---@param name? string
---@return cg.IndexedSlices
local function reduce_sparse(sparse, op, name)
  api.one_of("op", op, { M.Average, M.Sum })
  return build.scope(name or "HorovodAllreduce", { sparse.values }, function()
    local values, indices = M.allgather(sparse.values), M.allgather(sparse.indices)
    if op == M.Average then values = values / world.place().size end
    return slices.IndexedSlices(values, indices, sparse.dense_shape)
  end)
end

---The average of a tensor over all ranks, element by element, or its sum. Each rank gets the same bits.
---An IndexedSlices stays sparse.
---@param tensor cg.TensorLike Of one shape on all ranks: floats, or if not averaged also int32 or int64.
---@param average? boolean The older form of `op`: false is the sum.
---@param device_dense? string Only "".
---@param device_sparse? string Only "".
---@param compression? any Not supported.
---@param op? string cg.distribute.Average if left out; or Sum, Min, Max or Product.
---@param prescale_factor? number Multiplies the tensor first.
---@param postscale_factor? number Multiplies the result.
---@param name? string
---@return cg.Tensor
function M.allreduce(
  tensor,
  average,
  device_dense,
  device_sparse,
  compression,
  op,
  prescale_factor,
  postscale_factor,
  name
)
  world.joined_place()
  M._check_placement(device_dense, device_sparse, compression)
  local older = average ~= nil and (average and M.Average or M.Sum) or nil
  op = api.one_of("op", api.either("op", op, "average", older) or M.Average, text.sorted_keys(M._REDUCE_OPS))
  local is_sparse = class.is(tensor, "IndexedSlices")
  ---@param value any
  ---@param factor? number
  local function scaled(value, factor)
    if (factor or 1) == 1 then return value end
    return is_sparse and value:_with(value.values * factor) or build.tensor(value) * factor
  end
  local own = scaled(tensor, prescale_factor)
  local all = is_sparse and reduce_sparse(own --[[@as cg.IndexedSlices]], op, name)
    or M._node("HorovodAllreduce", own, { reduce_op = M._REDUCE_OPS[op] }, name).outputs[1]
  return scaled(all, postscale_factor)
end

---The value that the tensor has on one rank.
---@param tensor cg.TensorLike Numbers or booleans, of one shape on all ranks.
---@param root_rank integer
---@param name? string
---@return cg.Tensor
function M.broadcast(tensor, root_rank, name)
  local size = world.joined_place().size
  if root_rank < 0 or root_rank >= size then
    errors.raise("ValueError", "root_rank is %d, but the ranks are 0 to %d", root_rank, size - 1)
  end
  return M._node("HorovodBroadcast", tensor, { root_rank = root_rank }, name).outputs[1]
end

---An Operation that gives these variables, on all ranks, the values that they have on one.
---@param var_list cg.Nest Each must be initialized on every rank.
---@param root_rank integer
---@return cg.Operation
function M.broadcast_variables(var_list, root_rank)
  world.joined_place()
  local list = nest.flatten(var_list)
  return build.scope("broadcast_variables", list, function(scope)
    local updates = {}
    for k, variable in ipairs(list) do
      if not class.is(variable, "Variable") then
        errors.raise("TypeError", "var_list must hold Variables, not %s", text.describe(variable))
      elseif variable.dtype == dtypes.string then
        errors.raise("TypeError", "'%s' holds strings, which cannot be broadcast", variable.op.name)
      end
      updates[k] = assign.assign(variable, M.broadcast(variable, root_rank, variable.op.name))
    end
    return control._group(updates, scope)
  end)
end

---`broadcast_variables` for the global variables that exist so far. Make it after the optimizer's, and run it after
---initializing or restoring. A MonitoredTrainingSession does both by itself.
---@param root_rank integer
---@return cg.Operation
function M.broadcast_global_variables(root_rank)
  return M.broadcast_variables(variables.global_variables(), root_rank)
end

---@param op cg.Operation
---@param grads any[]
---@return cg.Tensor[]
local function reduce_gradients(op, grads)
  local reduce_op, filled = op:get_attr("reduce_op"), derivative.or_zeros(op, grads)
  if reduce_op > M._REDUCE_OPS.Sum then
    errors.raise("ValueError", "%s has a gradient only for Average and Sum", op:_label())
  end
  return M._node(op.type, op.type == "HorovodAllreduce" and filled[1] or filled, { reduce_op = reduce_op }).outputs
end
derivative.joint("HorovodAllreduce", reduce_gradients)
derivative.joint("HorovodGroupedAllreduce", reduce_gradients)

---@param grad cg.Tensor
---@return cg.Tensor
local function summed(grad) return M._node("HorovodAllreduce", grad).outputs[1] end

derivative.unary("HorovodAllgather", function(grad, x)
  local count = build.op("Shape", { x })[1]
  local counts = M._node("HorovodAllgather", build.op("Reshape", { count, { 1 } })).outputs[1]
  local first = reduce.reduce_sum(build.op("Slice", { counts, { 0 }, { world.place().rank } }))
  return build.op("GatherV2", { summed(grad), build.op("Range", { first, first + count, 1 }), 0 })
end)

-- Multiplying, unlike a plain zero, makes every rank take part in the sum.
derivative.by_input(
  "HorovodBroadcast",
  function(grad, op) return summed(grad) * (op:get_attr("root_rank") == world.place().rank and 1 or 0) end
)
derivative.none("it has no output", "AssertRanksAgree")

return M
