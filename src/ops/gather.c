// Ops that pick slices by index, or put them in place.
#include "base/parallel.h"
#include "kernels/copy.h"
#include "ops/support/indices.h"

#include <string.h>

static bool infer_gather(cg_call *call) {
  const cg_shape *params = cg_in(call, 0), *indices = cg_in(call, 1);
  cg_shape shape = CG_SCALAR_SHAPE;
  int axis;
  if (!cg_with_rank_at_least(call, 0, 1) || !cg_axis_from_input(call, 2, params->rank, &axis)) return false;
  if (axis == CG_ANY || indices->rank == CG_ANY) return true;
  if (!cg_append_axes(call, &shape, params, 0, axis) ||
      !cg_append_axes(call, &shape, indices, 0, indices->rank) ||
      !cg_append_axes(call, &shape, params, axis + 1, params->rank))
    return false;
  *cg_out(call, 0) = shape;
  return true;
}

// params: [outer, length, slice], out: [outer, count, slice]
typedef struct {
  const cg_tensor *indices;
  const char *params;
  char *out;
  int64_t length, count, slice_bytes;
} gathering;

static void gather_range(void *context, int64_t begin, int64_t end) {
  const gathering *g = context;
  for (int64_t at = begin; at < end; at++) {
    int64_t slice = at / g->count * g->length + cg_tensor_get_int(g->indices, at % g->count);
    memcpy(g->out + at * g->slice_bytes, g->params + slice * g->slice_bytes, (size_t)g->slice_bytes);
  }
}

static bool run_gather(cg_call *call) {
  const cg_tensor *params = call->inputs[0];
  int axis;
  if (!cg_axis_from_input(call, 2, params->shape.rank, &axis) ||
      !cg_check_indices(call, 1, params->shape.dims[axis]))
    return false;
  if (cg_tensor_count(&call->outputs[0]) == 0) return true;
  int64_t slice_bytes =
      cg_shape_span(&params->shape, axis + 1, params->shape.rank) * (int64_t)cg_dtype_size(params->dtype);
  gathering g = {call->inputs[1],
                 params->data,
                 call->outputs[0].data,
                 params->shape.dims[axis],
                 cg_tensor_count(call->inputs[1]),
                 slice_bytes};
  cg_parallel_for(cg_shape_span(&params->shape, 0, axis) * g.count, cg_grain(4 + slice_bytes / 8),
                  gather_range, &g);
  return true;
}

static bool infer_gather_nd(cg_call *call) {
  return cg_shape_of_points(call, cg_in(call, 0), 1, cg_out(call, 0));
}

static bool run_gather_nd(cg_call *call) {
  const cg_tensor *params = call->inputs[0];
  const cg_shape *points = cg_in(call, 1);
  int64_t size = cg_shape_span(&params->shape, (int)points->dims[points->rank - 1], params->shape.rank);
  int64_t bytes = size * (int64_t)cg_dtype_size(params->dtype), slice;
  for (int64_t at = 0, count = cg_points_to_visit(points, size); at < count; at++) {
    if (!cg_slice_at_point(call, &params->shape, 1, at, &slice)) return false;
    memcpy((char *)call->outputs[0].data + at * bytes, (const char *)params->data + slice * bytes,
           (size_t)bytes);
  }
  return true;
}

// merged[indices[k][i], ...] = data[k][i, ...]; later entries win.
static bool infer_dynamic_stitch(cg_call *call) {
  int lists = call->node->input_count / 2;
  int64_t rows = 0;
  cg_shape *out = cg_out(call, 0);
  for (int k = 0; k < lists; k++) {
    const cg_shape *indices = cg_in(call, k), *data = cg_in(call, lists + k);
    for (int64_t at = 0; cg_known(call, k) && at < cg_shape_count(indices); at++)
      rows = cg_max(rows, cg_tensor_get_int(call->inputs[k], at) + 1);
    if (indices->rank == CG_ANY || data->rank == CG_ANY) continue;
    cg_shape leading = *data, merged = cg_vector_shape(CG_ANY);
    leading.rank = (int)cg_min(data->rank, indices->rank);
    if (!cg_append_axes(call, &merged, data, leading.rank, data->rank)) return false;
    if (!cg_shape_compatible(&leading, indices) || !cg_shape_merge(out, &merged))
      return cg_invalid(call,
                        "data number %d has shape %s, which does not fit its indices, %s, and the other data",
                        k + 1, CG_SHAPE_TEXT(data), CG_SHAPE_TEXT(indices));
  }
  if (out->rank != CG_ANY && !call->lacked_value) out->dims[0] = rows;
  return true;
}

static bool run_dynamic_stitch(cg_call *call) {
  cg_tensor *out = &call->outputs[0];
  int lists = call->node->input_count / 2;
  int64_t row_bytes = cg_shape_span(&out->shape, 1, out->shape.rank) * (int64_t)cg_dtype_size(out->dtype);
  cg_fill_zeros(out);
  for (int k = 0; k < lists; k++) {
    if (!cg_check_indices(call, k, out->shape.dims[0])) return false;
    for (int64_t at = 0, count = cg_tensor_count(call->inputs[k]); at < count; at++)
      memcpy((char *)out->data + cg_tensor_get_int(call->inputs[k], at) * row_bytes,
             (const char *)call->inputs[lists + k]->data + at * row_bytes, (size_t)row_bytes);
  }
  return true;
}

static cg_op ops[] = {
    {"GatherV2", "params:Tparams indices:Tindices axis:Taxis", "Tparams",
     "Tparams:any Tindices:index Taxis:index", infer_gather, run_gather, CG_OP_MOVES},
    {"GatherNd", "params:Tparams indices:Tindices", "Tparams", "Tparams:any Tindices:index", infer_gather_nd,
     run_gather_nd, CG_OP_MOVES},
    {"DynamicStitch", "indices:N*int32 data:N*T", "merged:T", "N:int T:any", infer_dynamic_stitch,
     run_dynamic_stitch, CG_OP_MOVES},
};
CG_OP_FAMILY(gather, ops);
