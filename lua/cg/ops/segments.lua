-- Reductions over groups of rows.
local arithmetic = require("cg.ops.arithmetic")
local build = require("cg.core.build")
local compare = require("cg.ops.compare")
local constants = require("cg.ops.constants")
local derivative = require("cg.ops.derivative")
local gather = require("cg.ops.gather")
local reduce = require("cg.ops.reduce")
local select_ops = require("cg.ops.select")
local unary = require("cg.ops.unary")

local M = {}

---The sum of the slices in each segment.
---
---    print(cg.Session():run(cg.unsorted_segment_sum({ 1, 2, 3 }, { 1, 0, 1 }, 2))) --> [2. 4.]
---@param data cg.TensorLike
---@param segment_ids cg.TensorLike For each slice of `data`, its segment, from 0. A negative one drops the slice.
---@param num_segments cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.unsorted_segment_sum(data, segment_ids, num_segments, name)
  return build.op("UnsortedSegmentSum", { data, segment_ids, num_segments }, nil, name)
end

---The product of the slices in each segment.
---@param data cg.TensorLike
---@param segment_ids cg.TensorLike For each slice of `data`, its segment, from 0. A negative one drops the slice.
---@param num_segments cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.unsorted_segment_prod(data, segment_ids, num_segments, name)
  return build.op("UnsortedSegmentProd", { data, segment_ids, num_segments }, nil, name)
end

---The largest element in each segment; the type's lowest value in an empty one.
---@param data cg.TensorLike
---@param segment_ids cg.TensorLike For each slice of `data`, its segment, from 0. A negative one drops the slice.
---@param num_segments cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.unsorted_segment_max(data, segment_ids, num_segments, name)
  return build.op("UnsortedSegmentMax", { data, segment_ids, num_segments }, nil, name)
end

---The smallest element in each segment; the type's highest value in an empty one.
---@param data cg.TensorLike
---@param segment_ids cg.TensorLike For each slice of `data`, its segment, from 0. A negative one drops the slice.
---@param num_segments cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.unsorted_segment_min(data, segment_ids, num_segments, name)
  return build.op("UnsortedSegmentMin", { data, segment_ids, num_segments }, nil, name)
end

---For each slice of the op's input, its segment's slice of `values`; zeros for a dropped one.
---@param values cg.Tensor
---@param op cg.Operation
---@return cg.Tensor
local function of_own_segment(values, op)
  local zeros = build.op("UnsortedSegmentSum", { values:slice(":0"), build.indices({}), 1 })
  return gather.gather(
    build.op("ConcatV2", { { zeros, values }, 0 }),
    arithmetic.maximum(op.inputs[2] + 1, 0)
  )
end
derivative.by_input("UnsortedSegmentSum", of_own_segment)

-- A segment with one zero gives that the product of the rest; with more, nothing depends on any one factor.
derivative.by_input("UnsortedSegmentProd", function(grad, op)
  local x, ids, count = unpack(op.inputs)
  local is_zero = x:equal(0)
  local has_one_zero = M.unsorted_segment_sum(unary.cast(is_zero, x.dtype), ids, count):equal(1)
  local without_zeros = select_ops.where_v2(is_zero, 1, x)
  local for_zeros =
    select_ops.where_v2(has_one_zero, grad * M.unsorted_segment_prod(without_zeros, ids, count), 0)
  return select_ops.where_v2(
    is_zero,
    of_own_segment(for_zeros, op),
    of_own_segment(grad * op.outputs[1], op) / without_zeros
  )
end)

for _, op_type in ipairs({ "UnsortedSegmentMax", "UnsortedSegmentMin" }) do
  derivative.by_input(op_type, function(grad, op)
    local winners = unary.cast(compare.equal(op.inputs[1], of_own_segment(op.outputs[1], op)), grad.dtype)
    local ties = M.unsorted_segment_sum(winners, op.inputs[2], op.inputs[3])
    return winners * of_own_segment(arithmetic.div_no_nan(grad, ties), op)
  end)
end

---@param data cg.TensorLike
---@param segment_ids cg.TensorLike
---@param num_segments cg.TensorLike
---@param divisor fun(count: cg.Tensor): cg.Tensor
---@param name string
---@return cg.Tensor
local function scaled_sum(data, segment_ids, num_segments, divisor, name)
  return build.scope(name, { data, segment_ids }, function(scope)
    data = build.tensor(data, nil, "data")
    local counts = M.unsorted_segment_sum(constants.ones_like(data), segment_ids, num_segments)
    return build.op(
      "Div",
      { M.unsorted_segment_sum(data, segment_ids, num_segments), divisor(arithmetic.maximum(counts, 1)) },
      nil,
      scope
    )
  end)
end

---The mean of the slices in each segment; 0 in an empty one.
---@param data cg.TensorLike
---@param segment_ids cg.TensorLike For each slice of `data`, its segment, from 0. A negative one drops the slice.
---@param num_segments cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.unsorted_segment_mean(data, segment_ids, num_segments, name)
  return scaled_sum(data, segment_ids, num_segments, build.tensor, name or "UnsortedSegmentMean")
end

---The sum of the slices in each segment, divided by the root of their number.
---@param data cg.TensorLike
---@param segment_ids cg.TensorLike For each slice of `data`, its segment, from 0. A negative one drops the slice.
---@param num_segments cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.unsorted_segment_sqrt_n(data, segment_ids, num_segments, name)
  return scaled_sum(data, segment_ids, num_segments, unary.sqrt, name or "UnsortedSegmentSqrtN")
end

---@param reduction fun(data: cg.Tensor, segment_ids: cg.Tensor, num_segments: cg.Tensor): cg.Tensor
---@param if_empty number
---@param data cg.TensorLike
---@param segment_ids cg.TensorLike
---@param name string
---@return cg.Tensor
local function up_to_largest(reduction, if_empty, data, segment_ids, name)
  return build.scope(name, { data, segment_ids }, function(scope)
    data, segment_ids = build.tensor(data, nil, "data"), build.indices(segment_ids, "segment_ids")
    local count = arithmetic.maximum(reduce.reduce_max(segment_ids), -1) + 1
    local sizes = M.unsorted_segment_sum(constants.ones_like(segment_ids), segment_ids, count)
    local reduced = reduction(data, segment_ids, count)
    return select_ops.where(sizes:greater(0), reduced, constants.zeros_like(reduced) + if_empty, scope)
  end)
end

---The sum of the rows in each segment, up to the largest one named.
---@param data cg.TensorLike
---@param segment_ids cg.TensorLike A vector with the segment of each row, from 0.
---@param name? string
---@return cg.Tensor
function M.segment_sum(data, segment_ids, name)
  return up_to_largest(M.unsorted_segment_sum, 0, data, segment_ids, name or "SegmentSum")
end

---The product of the rows in each segment, up to the largest one named.
---@param data cg.TensorLike
---@param segment_ids cg.TensorLike A vector with the segment of each row, from 0.
---@param name? string
---@return cg.Tensor
function M.segment_prod(data, segment_ids, name)
  return up_to_largest(M.unsorted_segment_prod, 1, data, segment_ids, name or "SegmentProd")
end

---The mean of the rows in each segment; 0 in an empty one.
---@param data cg.TensorLike
---@param segment_ids cg.TensorLike A vector with the segment of each row, from 0.
---@param name? string
---@return cg.Tensor
function M.segment_mean(data, segment_ids, name)
  return up_to_largest(M.unsorted_segment_mean, 0, data, segment_ids, name or "SegmentMean")
end

---The largest element in each segment; 0 in an empty one.
---@param data cg.TensorLike
---@param segment_ids cg.TensorLike A vector with the segment of each row, from 0.
---@param name? string
---@return cg.Tensor
function M.segment_max(data, segment_ids, name)
  return up_to_largest(M.unsorted_segment_max, 0, data, segment_ids, name or "SegmentMax")
end

---The smallest element in each segment; 0 in an empty one.
---@param data cg.TensorLike
---@param segment_ids cg.TensorLike A vector with the segment of each row, from 0.
---@param name? string
---@return cg.Tensor
function M.segment_min(data, segment_ids, name)
  return up_to_largest(M.unsorted_segment_min, 0, data, segment_ids, name or "SegmentMin")
end

return M
