// Ops that repeat or reorder the elements of one tensor.
#include "kernels/copy.h"
#include "ops/support/infer.h"

#include <string.h>

static bool infer_broadcast_to(cg_call *call) {
  cg_shape *out = cg_out(call, 0);
  const cg_shape *from = cg_in(call, 0);
  if (!cg_shape_from_input(call, 1, out)) return false;
  bool fits = out->rank == CG_ANY || from->rank <= out->rank;
  for (int back = 1; fits && out->rank != CG_ANY && back <= from->rank; back++)
    fits = from->dims[from->rank - back] == 1 ||
           cg_dim_merge(&out->dims[out->rank - back], from->dims[from->rank - back]);
  return fits ||
         cg_invalid(call, "shape %s cannot be broadcast to %s", CG_SHAPE_TEXT(from), CG_SHAPE_TEXT(out));
}

static bool run_broadcast_to(cg_call *call) {
  cg_copy_broadcast(&call->outputs[0], call->inputs[0]);
  return true;
}

static bool infer_tile(cg_call *call) {
  cg_shape multiples, *out = cg_out(call, 0);
  if (!cg_shape_from_input(call, 1, &multiples)) return false;
  if (multiples.rank == CG_ANY) multiples = cg_shape_of_rank(cg_in(call, 0)->rank);
  if (multiples.rank == CG_ANY) return true;
  if (!cg_with_rank(call, 0, multiples.rank, out)) return false;
  for (int axis = 0; axis < out->rank; axis++)
    out->dims[axis] = cg_shape_count(&(cg_shape){2, {out->dims[axis], multiples.dims[axis]}});
  return true;
}

// Each axis becomes two: the repetition, and the position within it.
static bool run_tile(cg_call *call) {
  const cg_shape *from = cg_in(call, 0);
  cg_copy block = cg_copy_block(from, cg_out(call, 0), from), copy = {0};
  for (int axis = 0; axis < from->rank; axis++) {
    copy.dims[copy.rank] = cg_tensor_get_int(call->inputs[1], axis);
    copy.to_strides[copy.rank++] = block.to_strides[axis] * from->dims[axis];
    copy.dims[copy.rank] = from->dims[axis];
    copy.from_strides[copy.rank] = block.from_strides[axis];
    copy.to_strides[copy.rank++] = block.to_strides[axis];
  }
  if (cg_tensor_count(&call->outputs[0]) > 0) cg_copy_strided(&copy, &call->outputs[0], call->inputs[0]);
  return true;
}

static bool read_permutation(const cg_call *call, int rank, int order[CG_MAX_RANK]) {
  unsigned seen = 0;
  for (int k = 0; k < rank; k++) {
    if (!cg_resolve_axis(call, cg_tensor_get_int(call->inputs[1], k), rank, &order[k])) return false;
    if (seen >> order[k] & 1) return cg_invalid(call, "'perm' names axis %d twice", order[k]);
    seen |= 1U << order[k];
  }
  return true;
}

static bool infer_transpose(cg_call *call) {
  cg_shape perm, from;
  if (!cg_with_rank(call, 1, 1, &perm) || !cg_check_rank(call, perm.dims[0])) return false;
  int rank = perm.dims[0] == CG_ANY ? cg_in(call, 0)->rank : (int)perm.dims[0], order[CG_MAX_RANK];
  *cg_out(call, 0) = cg_shape_of_rank(rank);
  if (rank != CG_ANY && !cg_with_rank(call, 0, rank, &from)) return false;
  if (!cg_known(call, 1) || rank == CG_ANY) return true;
  if (!read_permutation(call, rank, order)) return false;
  for (int k = 0; k < rank; k++) cg_out(call, 0)->dims[k] = from.dims[order[k]];
  return true;
}

static bool run_transpose(cg_call *call) {
  const cg_shape *shape = cg_out(call, 0);
  int order[CG_MAX_RANK];
  int64_t strides[CG_MAX_RANK];
  if (!read_permutation(call, shape->rank, order)) return false;
  cg_copy copy = cg_copy_block(shape, shape, shape);
  cg_shape_strides(cg_in(call, 0), strides);
  for (int k = 0; k < shape->rank; k++) copy.from_strides[k] = strides[order[k]];
  cg_copy_strided(&copy, &call->outputs[0], call->inputs[0]);
  return true;
}

static bool infer_invert_permutation(cg_call *call) { return cg_with_rank(call, 0, 1, cg_out(call, 0)); }

static bool run_invert_permutation(cg_call *call) {
  cg_tensor *out = &call->outputs[0];
  int64_t count = cg_tensor_count(out);
  for (int64_t k = 0; k < count; k++) cg_tensor_set_int(out, k, -1);
  for (int64_t k = 0; k < count; k++) {
    int64_t index = cg_tensor_get_int(call->inputs[0], k);
    if (index < 0 || index >= count || cg_tensor_get_int(out, index) >= 0)
      return cg_invalid(call,
                        "the input is no permutation of [0, %" PRId64 "): element %" PRId64 " is %" PRId64,
                        count, k, index);
    cg_tensor_set_int(out, index, k);
  }
  return true;
}

static bool infer_reverse(cg_call *call) {
  unsigned mask;
  if (!cg_with_rank(call, 1, 1, NULL) || !cg_infer_like_input(call)) return false;
  return !cg_known(call, 1) || cg_in(call, 0)->rank == CG_ANY ||
         cg_axis_mask(call, 1, cg_in(call, 0)->rank, &mask);
}

static bool run_reverse(cg_call *call) {
  const cg_shape *shape = cg_in(call, 0);
  unsigned mask;
  if (!cg_axis_mask(call, 1, shape->rank, &mask)) return false;
  cg_copy copy = cg_copy_block(shape, shape, shape);
  for (int axis = 0; axis < shape->rank; axis++) {
    if (!(mask >> axis & 1)) continue;
    copy.from_offset += (shape->dims[axis] - 1) * copy.from_strides[axis];
    copy.from_strides[axis] *= -1;
  }
  cg_copy_strided(&copy, &call->outputs[0], call->inputs[0]);
  return true;
}

static bool sequence_axes(cg_call *call, int *time, int *batch) {
  int rank = cg_in(call, 0)->rank;
  if (!cg_resolve_axis(call, cg_int_attr(call, "seq_dim"), rank, time) ||
      !cg_resolve_axis(call, cg_int_attr(call, "batch_dim"), rank, batch))
    return false;
  return *time != *batch || cg_invalid(call, "the axes of the sequences and of the batch must differ");
}

static bool infer_reverse_sequence(cg_call *call) {
  cg_shape lengths, *out = cg_out(call, 0);
  int time, batch;
  *out = *cg_in(call, 0);
  if (!cg_with_rank(call, 1, 1, &lengths)) return false;
  if (out->rank == CG_ANY) return true;
  return sequence_axes(call, &time, &batch) &&
         (cg_dim_merge(&out->dims[batch], lengths.dims[0]) ||
          cg_invalid(call, "there are %" PRId64 " lengths for a batch of %" PRId64, lengths.dims[0],
                     out->dims[batch]));
}

static bool run_reverse_sequence(cg_call *call) {
  const cg_shape *shape = cg_in(call, 0);
  const cg_tensor *lengths = call->inputs[1];
  int time, batch;
  if (!sequence_axes(call, &time, &batch)) return false;
  for (int64_t k = 0; k < shape->dims[batch]; k++)
    if (cg_tensor_get_int(lengths, k) < 0 || cg_tensor_get_int(lengths, k) > shape->dims[time])
      return cg_invalid(call,
                        "the length of sequence %" PRId64 " is %" PRId64 ", which is not in [0, %" PRId64 "]",
                        k, cg_tensor_get_int(lengths, k), shape->dims[time]);
  int64_t strides[CG_MAX_RANK];
  cg_shape_strides(shape, strides);
  int64_t run = cg_min(strides[time], strides[batch]);
  size_t size = cg_dtype_size(call->inputs[0]->dtype);
  for (int64_t at = 0; at < cg_shape_count(shape); at += run) {
    int64_t step = at / strides[time] % shape->dims[time];
    int64_t length = cg_tensor_get_int(lengths, at / strides[batch] % shape->dims[batch]);
    int64_t from = step < length ? at + (length - 1 - 2 * step) * strides[time] : at;
    memcpy((char *)call->outputs[0].data + (size_t)at * size,
           (char *)call->inputs[0]->data + (size_t)from * size, (size_t)run * size);
  }
  return true;
}

static cg_op ops[] = {
    {"ReverseSequence", "input:T seq_lengths:Tlen", "T", "seq_dim:int batch_dim:int=0 T:any Tlen:index=int64",
     infer_reverse_sequence, run_reverse_sequence, CG_OP_MOVES},
    {"ReverseV2", "tensor:T axis:Tidx", "T", "Tidx:index=int32 T:any", infer_reverse, run_reverse,
     CG_OP_MOVES},
    {"BroadcastTo", "input:T shape:Tidx", "T", "T:any Tidx:index=int32", infer_broadcast_to, run_broadcast_to,
     CG_OP_MOVES | CG_OP_MAY_FORWARD},
    {"Tile", "input:T multiples:Tmultiples", "T", "T:any Tmultiples:index=int32", infer_tile, run_tile,
     CG_OP_MOVES | CG_OP_MAY_FORWARD},
    {"Transpose", "x:T perm:Tperm", "y:T", "T:any Tperm:index=int32", infer_transpose, run_transpose,
     CG_OP_MOVES},
    {"InvertPermutation", "x:T", "y:T", "T:index=int32", infer_invert_permutation, run_invert_permutation},
};
CG_OP_FAMILY(rearrange, ops);
