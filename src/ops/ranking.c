// The largest elements of each row.
#include "base/parallel.h"
#include "ops/support/infer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool infer_top_k(cg_call *call) {
  cg_shape shape = *cg_in(call, 0);
  int64_t k;
  if (!cg_with_rank_at_least(call, 0, 1) || !cg_size_from_input(call, 1, &k)) return false;
  if (shape.rank == CG_ANY) return true;
  int64_t *columns = &shape.dims[shape.rank - 1];
  if (*columns != CG_ANY && (k > *columns || *columns > INT32_MAX))
    return cg_invalid(call, "the last axis of shape %s must have at least k = %" PRId64 " entries",
                      CG_SHAPE_TEXT(&shape), k);
  *columns = k;
  *cg_out(call, 0) = *cg_out(call, 1) = shape;
  return true;
}

typedef struct {
  const cg_tensor *x;
  int64_t first;
} row;

// Larger values first, NaN before all, and on a tie the lower index.
static int by_rank(const void *a, const void *b, void *context) {
  const row *r = context;
  int32_t i = *(const int32_t *)a, j = *(const int32_t *)b;
  if (cg_is_floating(r->x->dtype)) {
    double u = cg_tensor_get_double(r->x, r->first + i), v = cg_tensor_get_double(r->x, r->first + j);
    if (u != v && !(isnan(u) && isnan(v))) return u > v || isnan(u) ? -1 : 1;
  } else {
    int64_t u = cg_tensor_get_int(r->x, r->first + i), v = cg_tensor_get_int(r->x, r->first + j);
    if (u != v) return u > v ? -1 : 1;
  }
  return (i > j) - (i < j);
}

// `heap` holds the best entries so far, with the worst of them at its root.
static void sift_down(int32_t *heap, int64_t size, int64_t at, row *r) {
  for (int64_t child; (child = 2 * at + 1) < size; at = child) {
    child += child + 1 < size && by_rank(&heap[child + 1], &heap[child], r) > 0;
    if (by_rank(&heap[child], &heap[at], r) < 0) return;
    int32_t moved = heap[at];
    heap[at] = heap[child];
    heap[child] = moved;
  }
}

static void top_of_rows(void *context, int64_t begin, int64_t end) {
  const cg_call *call = context;
  const cg_tensor *x = call->inputs[0];
  int64_t columns = x->shape.dims[x->shape.rank - 1], k = cg_out(call, 0)->dims[x->shape.rank - 1],
          size = (int64_t)cg_dtype_size(x->dtype);
  for (int64_t at = begin; at < end; at++) {
    row r = {x, at * columns};
    int32_t *best = (int32_t *)call->outputs[1].data + at * k;
    for (int32_t column = 0; column < k; column++) best[column] = column;
    for (int64_t parent = k / 2; parent >= 0; parent--) sift_down(best, k, parent, &r);
    for (int32_t column = (int32_t)k; column < columns; column++) {
      if (by_rank(&column, &best[0], &r) > 0) continue;
      best[0] = column;
      sift_down(best, k, 0, &r);
    }
    qsort_r(best, (size_t)k, sizeof *best, by_rank, &r);
    for (int64_t place = 0; place < k; place++)
      memcpy((char *)call->outputs[0].data + (at * k + place) * size,
             (char *)x->data + (r.first + best[place]) * size, (size_t)size);
  }
}

static bool run_top_k(cg_call *call) {
  const cg_shape *shape = cg_in(call, 0);
  if (cg_tensor_count(&call->outputs[0]) > 0)
    cg_parallel_for(cg_shape_span(shape, 0, shape->rank - 1), cg_grain(16 * shape->dims[shape->rank - 1]),
                    top_of_rows, call);
  return true;
}

static bool infer_in_top_k(cg_call *call) {
  cg_shape predictions, *out = cg_out(call, 0);
  if (!cg_with_rank(call, 0, 2, &predictions) || !cg_with_rank(call, 1, 1, out) ||
      !cg_with_rank(call, 2, 0, NULL))
    return false;
  return cg_dim_merge(&out->dims[0], predictions.dims[0]) ||
         cg_invalid(call, "predictions of shape %s need one target a row, not %s",
                    CG_SHAPE_TEXT(&predictions), CG_SHAPE_TEXT(out));
}

// A tie counts as a hit. A target that is out of range, or a row that is not finite, does not.
static bool run_in_top_k(cg_call *call) {
  int64_t classes = cg_in(call, 0)->dims[1], k = cg_tensor_get_int(call->inputs[2], 0);
  for (int64_t at = 0; at < cg_in(call, 0)->dims[0]; at++) {
    const float *scores = (const float *)call->inputs[0]->data + at * classes;
    int64_t target = cg_tensor_get_int(call->inputs[1], at), better = 0;
    bool valid = target >= 0 && target < classes;
    for (int64_t other = 0; valid && other < classes; other++) {
      valid = isfinite(scores[other]);
      better += scores[other] > scores[target];
    }
    ((uint8_t *)call->outputs[0].data)[at] = valid && better < k;
  }
  return true;
}

static cg_op ops[] = {
    {"TopKV2", "input:T k:int32", "values:T indices:int32", "sorted:bool=true T:numeric", infer_top_k,
     run_top_k},
    {"InTopKV2", "predictions:float32 targets:T k:T", "precision:bool", "T:index=int32", infer_in_top_k,
     run_in_top_k},
};
CG_OP_FAMILY(ranking, ops);
