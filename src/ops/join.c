// Ops that join tensors along an axis, and that take them apart again.
#include "kernels/copy.h"
#include "ops/support/infer.h"
#include "ops/support/rows.h"

// Copies `part` into `whole`, or out of it. Both are seen as rows, one for each index before `axis`; the part
// starts at `*column` of the whole's rows, which is then moved past it.
static void copy_part(cg_tensor *whole, cg_tensor *part, int axis, int64_t *column, bool into_whole) {
  int64_t count = cg_tensor_count(part);
  if (count == 0) return;
  int64_t rows = cg_shape_span(&whole->shape, 0, axis), narrow = count / rows,
          wide = cg_shape_span(&whole->shape, axis, whole->shape.rank);
  cg_tensor window = *whole;
  window.data = (char *)window.data + (size_t)*column * cg_dtype_size(whole->dtype);
  if (into_whole)
    cg_copy_rows(&window, wide, part, narrow, rows, narrow);
  else
    cg_copy_rows(part, narrow, &window, wide, rows, narrow);
  *column += narrow;
}

static bool join_inputs(cg_call *call, int count, int axis) {
  int64_t column = 0;
  for (int k = 0; k < count; k++) copy_part(&call->outputs[0], call->inputs[k], axis, &column, true);
  return true;
}

static bool split_input(cg_call *call, int input, int axis) {
  int64_t column = 0;
  for (int k = 0; k < call->node->output_count; k++)
    copy_part(call->inputs[input], &call->outputs[k], axis, &column, false);
  return true;
}

static bool axis_attr(const cg_call *call, int rank, int *axis) {
  return cg_resolve_axis(call, cg_int_attr(call, "axis"), rank, axis);
}

static bool infer_pack(cg_call *call) {
  cg_shape shape = CG_ANY_SHAPE;
  for (int k = 0; k < call->node->input_count; k++)
    if (!cg_shape_merge(&shape, cg_in(call, k)))
      return cg_invalid(call,
                        "all values must have the same shape, but number %d has %s and those before it %s",
                        k + 1, CG_SHAPE_TEXT(cg_in(call, k)), CG_SHAPE_TEXT(&shape));
  int axis;
  if (shape.rank == CG_ANY) return true;
  if (!cg_check_rank(call, shape.rank + 1) || !axis_attr(call, shape.rank + 1, &axis)) return false;
  cg_shape_insert(&shape, axis, call->node->input_count);
  *cg_out(call, 0) = shape;
  return true;
}

static bool run_pack(cg_call *call) {
  int axis;
  return axis_attr(call, cg_out(call, 0)->rank, &axis) && join_inputs(call, call->node->input_count, axis);
}

static bool infer_unpack(cg_call *call) {
  cg_shape shape = *cg_in(call, 0);
  int axis;
  if (shape.rank == CG_ANY) return true;
  if (!axis_attr(call, shape.rank, &axis)) return false;
  if (!cg_dim_merge(&shape.dims[axis], call->node->output_count))
    return cg_invalid(call, "axis %d of shape %s does not have %d entries", axis, CG_SHAPE_TEXT(&shape),
                      call->node->output_count);
  cg_shape_remove(&shape, axis);
  for (int k = 0; k < call->node->output_count; k++) *cg_out(call, k) = shape;
  return true;
}

static bool run_unpack(cg_call *call) {
  int axis;
  return axis_attr(call, cg_in(call, 0)->rank, &axis) && split_input(call, 0, axis);
}

static bool infer_concat(cg_call *call) {
  int count = call->node->input_count - 1, rank = CG_ANY, axis;
  for (int k = 0; k < count && rank == CG_ANY; k++) rank = cg_in(call, k)->rank;
  if (rank == 0) return cg_invalid(call, "scalars cannot be concatenated; use cg.stack");
  if (!cg_axis_from_input(call, count, rank, &axis)) return false;
  cg_shape *out = cg_out(call, 0);
  *out = cg_shape_of_rank(rank);
  if (axis == CG_ANY) return true;
  int64_t total = 0;
  for (int k = 0; k < count; k++) {
    cg_shape part = cg_in(call, k)->rank == CG_ANY ? cg_shape_of_rank(rank) : *cg_in(call, k);
    if (part.rank == rank)
      total = total == CG_ANY || part.dims[axis] == CG_ANY ? CG_ANY : total + part.dims[axis];
    total = cg_min(total, INT64_MAX - CG_MAX_ELEMENTS); // far past the limit, and the next sum cannot wrap
    part.dims[axis] = CG_ANY;
    if (!cg_shape_merge(out, &part))
      return cg_invalid(
          call, "the values may differ only in axis %d, but number %d has shape %s and those before it %s",
          axis, k + 1, CG_SHAPE_TEXT(cg_in(call, k)), CG_SHAPE_TEXT(out));
  }
  out->dims[axis] = total;
  return true;
}

static bool run_concat(cg_call *call) {
  int count = call->node->input_count - 1, axis;
  return cg_axis_from_input(call, count, cg_out(call, 0)->rank, &axis) && join_inputs(call, count, axis);
}

// Gives every output the shape of the input that is split, with an unknown size along the axis.
static bool infer_parts(cg_call *call, int value_input, int axis_input, int *axis) {
  cg_shape part = *cg_in(call, value_input);
  if (call->node->output_count == 0) return cg_invalid(call, "a tensor cannot be split into 0 parts");
  if (!cg_axis_from_input(call, axis_input, part.rank, axis)) return false;
  if (*axis == CG_ANY) part = cg_shape_of_rank(part.rank);
  if (*axis != CG_ANY) part.dims[*axis] = CG_ANY;
  for (int k = 0; k < call->node->output_count; k++) *cg_out(call, k) = part;
  return true;
}

static bool infer_split(cg_call *call) {
  int axis, parts = call->node->output_count;
  if (!infer_parts(call, 1, 0, &axis)) return false;
  int64_t size = axis == CG_ANY ? CG_ANY : cg_in(call, 1)->dims[axis];
  if (size == CG_ANY) return true;
  if (size % parts != 0)
    return cg_invalid(call, "axis %d of shape %s does not split evenly into %d parts", axis,
                      CG_SHAPE_TEXT(cg_in(call, 1)), parts);
  for (int k = 0; k < parts; k++) cg_out(call, k)->dims[axis] = size / parts;
  return true;
}

static bool run_split(cg_call *call) {
  int axis;
  return cg_axis_from_input(call, 0, cg_in(call, 1)->rank, &axis) && split_input(call, 1, axis);
}

static bool infer_split_sizes(cg_call *call) {
  int axis, parts = call->node->output_count, open_part = CG_ANY;
  cg_shape list;
  if (!infer_parts(call, 0, 2, &axis) || !cg_with_rank(call, 1, 1, &list)) return false;
  if (!cg_dim_merge(&list.dims[0], parts))
    return cg_invalid(call, "%" PRId64 " sizes are given for %d parts", list.dims[0], parts);
  const cg_tensor *sizes = call->inputs[1];
  bool known = cg_known(call, 1);
  if (!sizes->data || axis == CG_ANY) return true;
  int64_t total = 0, whole = cg_in(call, 0)->dims[axis];
  for (int k = 0; k < parts; k++) {
    int64_t size = cg_out(call, k)->dims[axis] = cg_tensor_get_int(sizes, k);
    if (size < -1 || size > INT32_MAX || (known && size == -1 && open_part != CG_ANY))
      return cg_invalid(call, "part %d cannot have the size %" PRId64 "; one size at most may be -1", k + 1,
                        size);
    if (size == -1) open_part = k;
    total += cg_max(size, 0);
  }
  if (whole == CG_ANY || !known) return true;
  if (open_part == CG_ANY ? total != whole : total > whole)
    return cg_invalid(call, "the sizes add up to %" PRId64 ", but axis %d of shape %s has %" PRId64, total,
                      axis, CG_SHAPE_TEXT(cg_in(call, 0)), whole);
  if (open_part != CG_ANY) cg_out(call, open_part)->dims[axis] = whole - total;
  return true;
}

static bool run_split_sizes(cg_call *call) {
  int axis;
  return cg_axis_from_input(call, 2, cg_in(call, 0)->rank, &axis) && split_input(call, 0, axis);
}

// Along a later axis, the parts have as many rows as the whole. Along the first, they are found not to.
static bool cut_concat(cg_call *call, bool *by_rows) {
  for (int k = 0; k < call->node->input_count - 1; k++) by_rows[k] = true;
  return true;
}

static bool cut_split(cg_call *call, bool *by_rows) {
  return by_rows[call->node->op->run == run_split] = true;
}

static const cg_row_form concat_by_rows = {cut_concat}, split_by_rows = {cut_split};

static cg_op ops[] = {
    {"Pack", "values:N*T", "T", "N:int T:any axis:int=0", infer_pack, run_pack, CG_OP_MOVES},
    {"Unpack", "value:T", "num*T", "num:int T:any axis:int=0", infer_unpack, run_unpack, CG_OP_MOVES},
    {"ConcatV2", "values:N*T axis:Tidx", "T", "N:int T:any Tidx:index=int32", infer_concat, run_concat,
     CG_OP_MOVES, .by_rows = &concat_by_rows},
    {"Split", "split_dim:int32 value:T", "num_split*T", "num_split:int T:any", infer_split, run_split,
     CG_OP_MOVES | CG_OP_SPLITS, .by_rows = &split_by_rows},
    {"SplitV", "value:T size_splits:Tlen split_dim:int32", "num_split*T",
     "num_split:int T:any Tlen:index=int64", infer_split_sizes, run_split_sizes, CG_OP_MOVES | CG_OP_SPLITS,
     .by_rows = &split_by_rows},
};
CG_OP_FAMILY(join, ops);
