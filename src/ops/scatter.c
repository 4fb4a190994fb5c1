// Ops that combine rows into a tensor by index. Their cost depends on the rows given, and for those that
// change a variable not at all on its size. Rows are taken in order, so repeated indices give the same bits
// every time.
#include "kernels/copy.h"
#include "kernels/elementwise.h"
#include "kernels/reduce.h"
#include "ops/support/indices.h"

#include <float.h>
#include <math.h>

enum { REPLACE = -1 };

// target[index] = function(target[index], row `at` of `rows`), where rows have `size` elements. A scalar
// `rows` serves for every element.
static void combine_row(int function, cg_tensor *target, int64_t index, const cg_tensor *rows, int64_t at,
                        int64_t size) {
  int64_t bytes = size * (int64_t)cg_dtype_size(target->dtype);
  bool is_scalar = rows->shape.rank == 0;
  cg_tensor to = {
      .dtype = target->dtype, .shape = cg_vector_shape(size), .data = (char *)target->data + index * bytes};
  cg_tensor from = {.dtype = target->dtype,
                    .shape = cg_vector_shape(is_scalar ? 1 : size),
                    .data = (char *)rows->data + at * bytes * !is_scalar};
  if (function == REPLACE)
    cg_copy_broadcast(&to, &from);
  else if (size > 0)
    cg_binary_loops()->loops[function][to.dtype](to.data, from.data, to.data, size,
                                                 is_scalar ? CG_REPEAT_Y : CG_REPEAT_NEITHER);
}

static bool infer_scatter(cg_call *call) {
  return cg_infer_like_input(call) && cg_with_rank_at_least(call, 0, 1) &&
         (cg_in(call, 2)->rank == 0 || cg_check_rows(call, 0, 1, 2));
}

static bool run_scatter(cg_call *call) {
  cg_tensor *variable = call->inputs[0];
  if (!cg_check_indices(call, 1, variable->shape.dims[0])) return false;
  int64_t size = cg_shape_span(&variable->shape, 1, variable->shape.rank);
  for (int64_t at = 0, count = cg_tensor_count(call->inputs[1]); at < count; at++)
    combine_row(call->node->op->variant, variable, cg_tensor_get_int(call->inputs[1], at), call->inputs[2],
                at, size);
  return true;
}

static bool infer_segments(cg_call *call) {
  const cg_shape *data = cg_in(call, 0), *ids = cg_in(call, 1);
  cg_shape shape = cg_vector_shape(CG_ANY), leading = *data;
  if (!cg_size_from_input(call, 2, &shape.dims[0])) return false;
  if (data->rank == CG_ANY || ids->rank == CG_ANY) return true;
  leading.rank = (int)cg_min(data->rank, ids->rank);
  if (!cg_shape_compatible(&leading, ids))
    return cg_invalid(call, "the data's shape, %s, must start with that of the segment ids, %s",
                      CG_SHAPE_TEXT(data), CG_SHAPE_TEXT(ids));
  if (!cg_append_axes(call, &shape, data, ids->rank, data->rank)) return false;
  *cg_out(call, 0) = shape;
  return true;
}

// An empty segment is 0, 1, or the lowest or highest finite number.
static void fill_with_neutral(int function, cg_tensor *out) {
  cg_reduction reduction = function == CG_Add       ? CG_REDUCE_Sum
                           : function == CG_Mul     ? CG_REDUCE_Prod
                           : function == CG_Maximum ? CG_REDUCE_Max
                                                    : CG_REDUCE_Min;
  int64_t storage;
  cg_tensor neutral = {.dtype = out->dtype, .data = &storage};
  cg_reduce_kernels()->loops[reduction][out->dtype].along_rows(&storage, 1, 0, &storage);
  double value = cg_tensor_get_double(&neutral, 0), largest = out->dtype == CG_FLOAT32 ? FLT_MAX : DBL_MAX;
  if (isinf(value)) cg_tensor_set_double(&neutral, 0, copysign(largest, value));
  cg_copy_broadcast(out, &neutral);
}

// A negative id drops its row.
static bool run_segments(cg_call *call) {
  cg_tensor *out = &call->outputs[0];
  const cg_tensor *ids = call->inputs[1];
  int64_t segments = out->shape.dims[0], size = cg_shape_span(&out->shape, 1, out->shape.rank);
  fill_with_neutral(call->node->op->variant, out);
  for (int64_t at = 0, count = cg_tensor_count(ids); at < count; at++) {
    int64_t id = cg_tensor_get_int(ids, at);
    if (id >= segments)
      return cg_invalid(call, "segment_ids%s = %" PRId64 " is out of range [0, %" PRId64 ")",
                        CG_POSITION_TEXT(&ids->shape, at), id, segments);
    if (id >= 0) combine_row(call->node->op->variant, out, id, call->inputs[0], at, size);
  }
  return true;
}

static bool infer_scatter_nd(cg_call *call) {
  cg_shape expected;
  if (!cg_shape_from_input(call, 2, cg_out(call, 0)) ||
      !cg_shape_of_points(call, cg_out(call, 0), 0, &expected))
    return false;
  return cg_shape_compatible(&expected, cg_in(call, 1)) ||
         cg_invalid(call, "the updates must have shape %s, but have %s", CG_SHAPE_TEXT(&expected),
                    CG_SHAPE_TEXT(cg_in(call, 1)));
}

static bool run_scatter_nd(cg_call *call) {
  cg_tensor *out = &call->outputs[0];
  const cg_shape *indices = cg_in(call, 0);
  int64_t size = cg_shape_span(&out->shape, (int)indices->dims[indices->rank - 1], out->shape.rank), slice;
  cg_fill_zeros(out);
  for (int64_t at = 0, count = cg_points_to_visit(indices, size); at < count; at++) {
    if (!cg_slice_at_point(call, &out->shape, 0, at, &slice)) return false;
    combine_row(CG_Add, out, slice, call->inputs[1], at, size);
  }
  return true;
}

#define SCATTER(name, types, function)                                                               \
  {                                                                                                  \
    name, "ref:&T indices:Tindices updates:T", "output_ref:&T",                                      \
        "T:" types " Tindices:index use_locking:bool=false", infer_scatter, run_scatter, 0, function \
  }
#define SEGMENTS(name, function)                                                                       \
  {                                                                                                    \
    name, "data:T segment_ids:Tindices num_segments:Tnumsegments", "T",                                \
        "T:numeric Tindices:index Tnumsegments:index=int32", infer_segments, run_segments, 0, function \
  }

static cg_op ops[] = {
    SCATTER("ScatterUpdate", "plain", REPLACE),
    SCATTER("ScatterAdd", "numeric", CG_Add),
    SCATTER("ScatterSub", "numeric", CG_Sub),
    SCATTER("ScatterMul", "numeric", CG_Mul),
    SCATTER("ScatterMax", "numeric", CG_Maximum),
    SCATTER("ScatterMin", "numeric", CG_Minimum),
    SEGMENTS("UnsortedSegmentSum", CG_Add),
    SEGMENTS("UnsortedSegmentProd", CG_Mul),
    SEGMENTS("UnsortedSegmentMax", CG_Maximum),
    SEGMENTS("UnsortedSegmentMin", CG_Minimum),
    {"ScatterNd", "indices:Tindices updates:T shape:Tindices", "T", "T:numeric Tindices:index",
     infer_scatter_nd, run_scatter_nd},
};
CG_OP_FAMILY(scatter, ops);
