-- The translations of ops that work on lists of indices: segments, partitions and sparse tensors.
local build = require("cg.core.build")
local constants = require("cg.ops.constants")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local gather = require("cg.ops.gather")
local order = require("cg.ops.order")
local reduce = require("cg.ops.reduce")
local segments = require("cg.ops.segments")
local select_ops = require("cg.ops.select")
local shapes = require("cg.ops.shapes")
local sizes = require("cg.ops.sizes")
local tools = require("cg.exchange.translations.tools")
local unary = require("cg.ops.unary")

local M = {}

for _, kind in ipairs({ "Sum", "Prod", "Mean", "Max", "Min" }) do
  M["Segment" .. kind] = tools.composed(
    2,
    function(_, ...) return segments["segment_" .. kind:lower()](...) end
  )
end

for kind, reduction in pairs({
  Sum = segments.unsorted_segment_sum,
  Mean = segments.unsorted_segment_mean,
  SqrtN = segments.unsorted_segment_sqrt_n,
}) do
  local function reduced(draft, data, indices, ids, count)
    draft:attr("sparse_gradient", "bool", false) -- the form of a gradient, not its value
    return reduction(
      gather.gather(data, indices),
      ids,
      count or sizes.at_least(reduce.reduce_max(ids), -1) + 1
    )
  end
  M["SparseSegment" .. kind] = tools.composed(3, reduced)
  M["SparseSegment" .. kind .. "WithNumSegments"] = tools.composed(4, reduced)
  M["SparseSegment" .. kind .. "Grad"] = tools.composed(4, function(draft, grad, indices, ids, rows)
    local shape = shapes.shape(grad)
    local data = tools.zeros(build.op("ConcatV2", { { { rows }, shape:slice("1:") }, 0 }), grad)
    return tools.gradient(function(x) return reduced(draft, x, indices, ids, shape:slice(0)) end, data, grad)
  end)
end

M.DynamicPartition = tools.composed(2, function(draft, data, partitions)
  local count, parts = draft:attr("num_partitions", "int"), {}
  if count < 1 then errors.raise("ValueError", "its 'num_partitions' must be positive") end
  tools.will_add(draft, 8 * count)
  local flat = gather.gather(sizes.range(count), shapes.reshape(partitions, { -1 })) -- fails for one out of range
  local slice_shape = shapes.shape(data):slice({ from = shapes.rank(partitions) })
  local slices = shapes.reshape(data, build.op("ConcatV2", { { { shapes.size(flat) }, slice_shape }, 0 }))
  for k = 1, count do
    parts[k] = gather.gather(slices, shapes.squeeze(select_ops.where(flat:equal(k - 1)), 1))
  end
  return unpack(parts)
end)

M.ListDiff = tools.composed(
  2,
  function(draft, x, y) return order.setdiff1d(x, y, draft:attr("out_idx", "type", dtypes.int32)) end
)

M.UniqueWithCounts = tools.composed(
  1,
  function(draft, x) return order.unique_with_counts(x, draft:attr("out_idx", "type", dtypes.int32)) end
)

---tf.losses and tf.metrics check the shape of their weights with this. The sets lie along the last axis, and the
---result is a sparse tensor of their elements in order.
M.DenseToDenseSetOperation = tools.composed(2, function(draft, a, b)
  local kind = tools.choice(draft, "set_operation", { "a-b", "b-a", "intersection", "union" })
  if kind == "b-a" then
    a, b = b, a
  end
  local sorted = order.sort(kind == "union" and build.op("ConcatV2", { { a, b }, -1 }) or a)
  local function matches(others) return shapes.expand_dims(sorted, -1):equal(shapes.expand_dims(others, -2)) end
  local is_kept = reduce
    .argmax(unary.to_int32(matches(sorted)), -1, nil, nil, dtypes.int32)
    :equal(sizes.range(shapes.shape(sorted):slice(-1)))
  if kind ~= "union" then
    is_kept =
      build.op("LogicalAnd", { is_kept, reduce.reduce_any(matches(b), -1):equal(kind == "intersection") })
  end
  local places, counts = select_ops.where(is_kept), build.op("Cumsum", { unary.to_int64(is_kept), -1 })
  local ranks = shapes.expand_dims(gather.gather_nd(counts, places) - 1, 1)
  local widest = sizes.at_least(reduce.reduce_max(counts), 0)
  return build.op("ConcatV2", { { places:slice(":", ":-1"), ranks }, 1 }),
    gather.gather_nd(sorted, places),
    build.op("ConcatV2", { { shapes.shape(a, nil, dtypes.int64):slice(":-1"), { widest } }, 0 })
end)

---Without weights, each value counts 1. Values from `size` on are left out.
M.Bincount = tools.composed(3, function(_, values, size, weights)
  local bins = shapes.reshape(values, { -1 })
  local ones = build.op("Fill", { shapes.shape(bins), build.tensor(1, weights.dtype) })
  local amounts =
    build.op("ConcatV2", { { shapes.reshape(weights, { -1 }), ones }, 0 }):slice({ to = shapes.size(bins) })
  bins = gather.gather(sizes.range(size + 1), build.op("Minimum", { bins, size })) -- fails for a negative one
  return segments.unsorted_segment_sum(amounts, bins, size + 1):slice(":-1")
end)

---For each position of a shape, the number from 1 of the last row of `indices` that names it, or 0.
---@param indices cg.Tensor [count, rank]
---@param shape cg.Tensor
---@return cg.Tensor
local function last_writers(indices, shape)
  shape = unary.to_int32(shape)
  local size = reduce.reduce_prod(shape)
  local positions = gather.gather_nd(shapes.reshape(sizes.range(size), shape), indices)
  local writers = segments.unsorted_segment_max(sizes.range(shapes.size(positions)) + 1, positions, size)
  return shapes.reshape(sizes.at_least(writers, 0), shape)
end

M.SparseToDense = tools.composed(4, function(_, indices, shape, values, default)
  local rank = shapes.size(shape)
  local count = shapes.shape(build.op("ExpandDims", { indices, -1 })):slice(0)
  local choices = { shapes.reshape(default, { 1 }), shapes.broadcast_to(values, { count }) }
  return gather.gather(
    build.op("ConcatV2", { choices, 0 }),
    last_writers(shapes.reshape(indices, { count, rank }), shape)
  )
end)

M.SparseTensorDenseMatMul = tools.composed(4, function(draft, indices, values, shape, dense)
  local row = draft:attr("adjoint_a", "bool", false) and 1 or 0
  if draft:attr("adjoint_b", "bool", false) then dense = shapes.transpose(dense, { 1, 0 }) end
  local terms = gather.gather(dense, indices:slice(":", 1 - row)) * shapes.expand_dims(values, 1)
  return segments.unsorted_segment_sum(terms, indices:slice(":", row), shape:slice(row))
end)

for op, combine in pairs({ TensorScatterAdd = "AddV2", TensorScatterSub = "Sub" }) do
  M[op] = tools.composed(
    3,
    function(_, x, indices, updates)
      return build.op(
        combine,
        { x, gather.scatter_nd(indices, updates, shapes.shape(x, nil, indices.dtype)) }
      )
    end
  )
end

M.TensorScatterUpdate = tools.composed(3, function(_, x, indices, updates)
  local shape, depth = shapes.shape(x), shapes.shape(indices):slice(-1)
  local function as_rows(tensor)
    return shapes.reshape(tensor, build.op("ConcatV2", { { { -1 }, shape:slice({ from = depth }) }, 0 }))
  end
  local writers =
    shapes.reshape(last_writers(shapes.reshape(indices, { -1, depth }), shape:slice({ to = depth })), { -1 })
  local count = shapes.size(writers)
  local sources = select_ops.where_v2(writers:greater(0), writers + (count - 1), constants.range(count))
  return shapes.reshape(
    gather.gather(build.op("ConcatV2", { { as_rows(x), as_rows(updates) }, 0 }), sources),
    shape
  )
end)

---With `batch_dims`, the axis of the indices moves to just after the batch, and back.
---@type cg.Translation
function M.GatherV2(draft)
  local batch = draft:attr("batch_dims", "int", 0)
  if batch == 0 then return draft:add("GatherV2") end
  local params, indices, axis_input = draft:take_inputs(3)
  local rank, index_rank, axis =
    #sizes.of(params), #sizes.of(indices), tools.known(axis_input, "axis")[1] or 0
  batch, axis = batch < 0 and batch + index_rank or batch, axis < 0 and axis + rank or axis
  if batch < 0 or batch > index_rank or axis < batch or axis >= rank then
    errors.raise("ValueError", "its 'batch_dims' and 'axis' do not fit its inputs")
  end
  local function moved(x, from, count, to) -- `count` axes, so that they start at `to`
    local axes = {}
    for k = 0, #sizes.of(x) - 1 do
      axes[#axes + 1] = (k < from or k >= from + count) and k or nil
    end
    for k = 1, count do
      table.insert(axes, to + k, from + k - 1)
    end
    return from == to and x or shapes.transpose(x, axes)
  end
  local picked = gather.gather(moved(params, axis, 1, batch), indices, nil, nil, batch, batch)
  return tools.finish(draft, { moved(picked, batch, index_rank - batch, axis) })
end

return M
