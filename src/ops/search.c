// Ops that look for elements: the true ones, the distinct ones, the largest ones.
#include "base/parallel.h"
#include "ops/support/infer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool infer_where(cg_call *call) {
  *cg_out(call, 0) = cg_matrix_shape(CG_ANY, cg_in(call, 0)->rank);
  return true;
}

static bool run_where(cg_call *call) {
  const cg_tensor *x = call->inputs[0];
  int64_t count = cg_tensor_count(x), found = 0;
  for (int64_t at = 0; at < count; at++) found += cg_tensor_get_double(x, at) != 0;
  if (!cg_allocate_output(call, 0, cg_matrix_shape(found, x->shape.rank))) return false;
  int64_t *point = call->outputs[0].data;
  for (int64_t at = 0; at < count; at++) {
    if (cg_tensor_get_double(x, at) == 0) continue;
    int64_t rest = at;
    for (int axis = x->shape.rank - 1; axis >= 0; rest /= x->shape.dims[axis--])
      point[axis] = rest % x->shape.dims[axis];
    point += x->shape.rank;
  }
  return true;
}

static bool infer_unique(cg_call *call) {
  *cg_out(call, 0) = cg_vector_shape(CG_ANY);
  return cg_with_rank(call, 0, 1, cg_out(call, 1));
}

static uint64_t hash_element(const cg_tensor *x, int64_t at) {
  uint64_t hash = 0;
  if (x->dtype == CG_STRING) {
    const cg_string *text = cg_tensor_strings(x)[at];
    for (size_t k = 0; k < cg_string_size(text); k++) hash = cg_hash_mix(hash, (uint8_t)text->data[k]);
  } else if (cg_is_floating(x->dtype)) {
    double value = cg_tensor_get_double(x, at) + 0.0; // -0 becomes 0
    memcpy(&hash, &value, sizeof hash);
    if (isnan(value)) hash = (uint64_t)at;
  } else {
    hash = (uint64_t)cg_tensor_get_int(x, at);
  }
  return (hash ^ hash >> 32) * 0x9E3779B97F4A7C15U >> 16;
}

static bool elements_equal(const cg_tensor *x, int64_t a, int64_t b) {
  if (x->dtype == CG_STRING) return cg_string_equal(cg_tensor_strings(x)[a], cg_tensor_strings(x)[b]);
  return cg_is_floating(x->dtype) ? cg_tensor_get_double(x, a) == cg_tensor_get_double(x, b)
                                  : cg_tensor_get_int(x, a) == cg_tensor_get_int(x, b);
}

// Numbers the distinct elements in order of appearance. `firsts` gets where each first appears.
static int64_t number_elements(const cg_tensor *x, cg_tensor *numbers, int64_t *firsts, int64_t *table,
                               uint64_t mask) {
  int64_t distinct = 0;
  memset(table, 0, (mask + 1) * sizeof *table); // 1 + a number, by hash
  for (int64_t at = 0; at < x->shape.dims[0]; at++) {
    uint64_t place = hash_element(x, at) & mask;
    while (table[place] && !elements_equal(x, firsts[table[place] - 1], at)) place = (place + 1) & mask;
    if (!table[place]) {
      firsts[distinct] = at;
      table[place] = ++distinct;
    }
    cg_tensor_set_int(numbers, at, table[place] - 1);
  }
  return distinct;
}

static bool run_unique(cg_call *call) {
  const cg_tensor *x = call->inputs[0];
  if (!cg_allocate_output(call, 1, x->shape)) return false;
  uint64_t mask = 7, count = (uint64_t)x->shape.dims[0];
  while (mask < 2 * count) mask = 2 * mask + 1;
  cg_buffer *scratch = cg_buffer_new((count + mask + 1) * sizeof(int64_t));
  if (!scratch) return cg_fail_memory(call->error);
  int64_t *firsts = (int64_t *)scratch->data,
          distinct = number_elements(x, &call->outputs[1], firsts, firsts + count, mask);
  bool allocated = cg_allocate_output(call, 0, cg_vector_shape(distinct));
  for (int64_t k = 0; allocated && k < distinct; k++) {
    cg_tensor element = {.dtype = x->dtype,
                         .data = (char *)x->data + (size_t)firsts[k] * cg_dtype_size(x->dtype)};
    cg_tensor_overwrite(&call->outputs[0], k, &element);
  }
  cg_buffer_release(scratch);
  return allocated;
}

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
    {"Where", "input:T", "index:int64", "T:plain=bool", infer_where, run_where, CG_OP_ALLOCATES},
    {"Unique", "x:T", "y:T idx:out_idx", "T:any out_idx:index=int32", infer_unique, run_unique,
     CG_OP_ALLOCATES},
    {"TopKV2", "input:T k:int32", "values:T indices:int32", "sorted:bool=true T:numeric", infer_top_k,
     run_top_k},
    {"InTopKV2", "predictions:float32 targets:T k:T", "precision:bool", "T:index=int32", infer_in_top_k,
     run_in_top_k},
};
CG_OP_FAMILY(search, ops);
