// Ops that make a tensor from a pattern.
#include "kernels/copy.h"
#include "ops/support/lists.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static bool infer_fill(cg_call *call) {
  return cg_with_rank(call, 1, 0, NULL) && cg_shape_from_input(call, 0, cg_out(call, 0));
}

static bool run_fill(cg_call *call) {
  cg_copy_broadcast(&call->outputs[0], call->inputs[1]);
  return true;
}

static bool run_zeros_like(cg_call *call) {
  if (call->inputs[0]->dtype == CG_VARIANT)
    return cg_list_zeros_like(&call->outputs[0], call->inputs[0], call->error);
  cg_fill_zeros(&call->outputs[0]);
  return true;
}

static bool run_ones_like(cg_call *call) {
  int64_t storage;
  cg_tensor one = {.dtype = call->outputs[0].dtype, .data = &storage};
  cg_tensor_set_int(&one, 0, 1);
  cg_copy_broadcast(&call->outputs[0], &one);
  return true;
}

static double range_length(cg_tensor *const *in) {
  if (cg_is_integer(in[0]->dtype)) {
    __int128 span = (__int128)cg_tensor_get_int(in[1], 0) - cg_tensor_get_int(in[0], 0),
             delta = cg_tensor_get_int(in[2], 0);
    __int128 steps = span / delta + (span % delta != 0);
    return (double)steps;
  }
  double span = cg_tensor_get_double(in[1], 0) - cg_tensor_get_double(in[0], 0),
         delta = cg_tensor_get_double(in[2], 0);
  return in[0]->dtype == CG_FLOAT32 ? ceilf((float)span / (float)delta) : ceil(span / delta);
}

static bool infer_range(cg_call *call) {
  double values[3] = {0};
  *cg_out(call, 0) = cg_vector_shape(CG_ANY);
  for (int k = 0; k < 3; k++) {
    if (!cg_with_rank(call, k, 0, NULL)) return false;
    if (cg_known(call, k)) values[k] = cg_tensor_get_double(call->inputs[k], 0);
  }
  if (call->lacked_value) return true;
  double start = values[0], limit = values[1], delta = values[2];
  if (!(delta > 0 ? start <= limit : delta < 0 && start >= limit))
    return cg_invalid(call, "steps of %g do not lead from %g to %g", delta, start, limit);
  double length = range_length(call->inputs);
  if (!(length >= 0 && length <= (double)CG_MAX_ELEMENTS))
    return cg_invalid(call, "the range from %g to %g in steps of %g is too long", start, limit, delta);
  cg_out(call, 0)->dims[0] = (int64_t)length;
  return true;
}

#define RANGE(dtype, T, ...)                                                                         \
  case dtype: {                                                                                      \
    T start = *(const T *)call->inputs[0]->data, delta = *(const T *)call->inputs[2]->data;          \
    for (int64_t k = 0; k < count; k++) ((T *)call->outputs[0].data)[k] = (T)(start + (T)k * delta); \
    break;                                                                                           \
  }

static bool run_range(cg_call *call) {
  int64_t count = cg_tensor_count(&call->outputs[0]);
  switch (call->outputs[0].dtype) {
    CG_EACH_numeric(RANGE, )
  default: break;
  }
  return true;
}

static int one_hot_axis(const cg_call *call) {
  int64_t axis = cg_int_attr(call, "axis");
  return axis == -1 ? cg_in(call, 0)->rank : (int)axis;
}

static bool infer_one_hot(cg_call *call) {
  cg_shape shape = *cg_in(call, 0);
  int64_t depth, axis = cg_int_attr(call, "axis");
  if (!cg_size_from_input(call, 1, &depth) || !cg_with_rank(call, 2, 0, NULL) ||
      !cg_with_rank(call, 3, 0, NULL))
    return false;
  if (shape.rank == CG_ANY) return true;
  if (axis < -1 || axis > shape.rank)
    return cg_invalid(call, "axis must be -1 or in [0, %d], but is %" PRId64, shape.rank, axis);
  if (!cg_check_rank(call, shape.rank + 1)) return false;
  cg_shape_insert(&shape, one_hot_axis(call), depth);
  *cg_out(call, 0) = shape;
  return true;
}

// Lets the script warn of labels that seem to count from 1. Nothing need be listening.
static void report_labels(const cg_call *call) {
  cg_host *host = call->runtime ? call->runtime->host : NULL;
  if (!host) return;
  char token[512];
  cg_error ignored;
  snprintf(token, sizeof token, "labels of %s", call->node->name);
  host->call(host, token, &call->inputs[1], 1, NULL, 0, &ignored);
}

static bool run_one_hot(cg_call *call) {
  const cg_tensor *indices = call->inputs[0];
  cg_tensor *out = &call->outputs[0];
  int axis = one_hot_axis(call);
  int64_t depth = out->shape.dims[axis], inner = cg_shape_span(&indices->shape, axis, indices->shape.rank);
  size_t size = cg_dtype_size(out->dtype);
  cg_copy_broadcast(out, call->inputs[3]);
  int64_t least = INT64_MAX, most = INT64_MIN;
  for (int64_t at = cg_tensor_count(indices) - 1; at >= 0; at--) {
    int64_t index = cg_tensor_get_int(indices, at);
    if (index < least) least = index;
    if (index > most) most = index;
    if (index < 0 || index >= depth) continue;
    memcpy((char *)out->data + (size_t)((at / inner * depth + index) * inner + at % inner) * size,
           call->inputs[2]->data, size);
  }
  if (least >= 1 && most == depth) report_labels(call);
  return true;
}

static cg_op ops[] = {
    {"Fill", "dims:index_type value:T", "T", "T:any index_type:index=int32", infer_fill, run_fill,
     CG_OP_MOVES},
    {"ZerosLike", "x:T", "y:T", "T:any|variant", cg_infer_like_input, run_zeros_like, CG_OP_IN_PLACE},
    {"OnesLike", "x:T", "y:T", "T:plain", cg_infer_like_input, run_ones_like, CG_OP_IN_PLACE},
    {"Range", "start:Tidx limit:Tidx delta:Tidx", "Tidx", "Tidx:numeric=int32", infer_range, run_range},
    {"OneHot", "indices:TI depth:int32 on_value:T off_value:T", "T",
     "axis:int=-1 T:any TI:uint8|int32|int64=int64", infer_one_hot, run_one_hot, CG_OP_MOVES},
};
CG_OP_FAMILY(fill, ops);
