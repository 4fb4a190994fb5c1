#include "kernels/reduce.h"

#include "base/parallel.h"

#include <string.h>

// A chunk bounds both a task's work and the length of a serial sum, and with it the rounding error.
enum { CHUNK_ELEMENTS = 1 << 14, CHUNK_ROWS = 256, TILE_COLUMNS = 1024 };

// Reduces x: [outer, length, inner] to out: [outer, chunks, inner], each chunk covering `chunk` of `length`.
typedef struct {
  const cg_reduce_loops *loops;
  const char *x;
  char *out;
  int64_t size, outer, length, inner, chunk, chunks, tiles;
} pass;

static void whole_rows(void *context, int64_t begin, int64_t end) {
  const pass *p = context;
  p->loops->along_rows(p->x + begin * p->length * p->size, end - begin, p->length, p->out + begin * p->size);
}

static void pieces(void *context, int64_t begin, int64_t end) {
  const pass *p = context;
  for (int64_t piece = begin; piece < end; piece++) {
    int64_t column = piece % p->tiles * TILE_COLUMNS, out_row = piece / p->tiles;
    int64_t first = out_row % p->chunks * p->chunk, count = cg_min(p->chunk, p->length - first);
    const char *x = p->x + ((out_row / p->chunks * p->length + first) * p->inner + column) * p->size;
    char *out = p->out + (out_row * p->inner + column) * p->size;
    if (p->inner == 1)
      p->loops->along_rows(x, 1, count, out);
    else
      p->loops->down_columns(x, count, cg_min(TILE_COLUMNS, p->inner - column), p->inner, out);
  }
}

static void run_pass(pass *p) {
  if (p->inner == 1 && p->chunks == 1) {
    cg_parallel_for(p->outer, cg_grain(p->length), whole_rows, p);
    return;
  }
  int64_t cost = cg_min(p->chunk, p->length) * cg_min(p->inner, TILE_COLUMNS);
  cg_parallel_for(p->outer * p->chunks * p->tiles, cg_grain(cost), pieces, p);
}

// Finds the last run of neighbouring reduced axes: [*begin, *end), which is empty if there is none.
static void last_run(unsigned axes, int rank, int *begin, int *end) {
  for (*end = rank; *end > 0 && !(axes >> (*end - 1) & 1);) --*end;
  for (*begin = *end; *begin > 0 && axes >> (*begin - 1) & 1;) --*begin;
}

bool cg_reduce(cg_reduction reduction, const cg_tensor *x, unsigned axes, cg_tensor *out, cg_error *error) {
  pass p = {.loops = &cg_reduce_kernels()->loops[reduction][x->dtype],
            .size = (int64_t)cg_dtype_size(x->dtype)};
  if (cg_tensor_count(x) == 0) {
    p.loops->down_columns(x->data, 0, cg_tensor_count(out), 0, out->data);
    return true;
  }
  cg_tensor current = cg_tensor_share(x);
  for (;;) {
    cg_shape shape = current.shape;
    int begin, end;
    last_run(axes, shape.rank, &begin, &end);
    p.x = current.data;
    p.outer = cg_shape_span(&shape, 0, begin);
    p.length = cg_shape_span(&shape, begin, end);
    p.inner = cg_shape_span(&shape, end, shape.rank);
    p.chunk = p.inner == 1 ? CHUNK_ELEMENTS : CHUNK_ROWS;
    p.chunks = cg_ceil_div(p.length, p.chunk);
    p.tiles = cg_ceil_div(p.inner, TILE_COLUMNS);
    if (p.chunks == 1) axes &= (1U << begin) - 1;
    if (axes == 0) break;

    for (int axis = begin; axis < end; axis++) shape.dims[axis] = axis == begin ? p.chunks : 1;
    cg_tensor partial;
    bool allocated = cg_tensor_new(&partial, x->dtype, shape, error);
    p.out = partial.data;
    if (allocated) run_pass(&p);
    cg_tensor_release(&current);
    if (!allocated) return false;
    current = partial;
  }
  p.out = out->data;
  run_pass(&p);
  cg_tensor_release(&current);
  return true;
}

typedef struct {
  const cg_tensor *x;
  cg_tensor *out;
  int64_t length, inner;
  bool largest;
} extreme_job;

// As in TensorFlow, a NaN never wins unless there is nothing else.
#define FIND_EXTREME(dtype, type, ...)                                                              \
  case dtype: {                                                                                     \
    const type *x = (const type *)job->x->data + first;                                             \
    type best = x[0];                                                                               \
    for (int64_t k = 1; k < job->length; k++) {                                                     \
      type value = x[k * job->inner];                                                               \
      bool wins = (job->largest ? value > best : value < best) || (best != best && value == value); \
      best = wins ? value : best;                                                                   \
      winner = wins ? k : winner;                                                                   \
    }                                                                                               \
    break;                                                                                          \
  }

static void extreme_range(void *context, int64_t begin, int64_t end) {
  const extreme_job *job = context;
  for (int64_t at = begin; at < end; at++) {
    int64_t first = at / job->inner * job->length * job->inner + at % job->inner, winner = 0;
    switch (job->x->dtype) {
      CG_EACH_plain(FIND_EXTREME, )
    default: break;
    }
    cg_tensor_set_int(job->out, at, winner);
  }
}

void cg_arg_extreme(const cg_tensor *x, int axis, bool largest, cg_tensor *out) {
  extreme_job job = {x, out, x->shape.dims[axis], cg_shape_span(&x->shape, axis + 1, x->shape.rank), largest};
  cg_parallel_for(cg_tensor_count(out), cg_grain(4 * job.length), extreme_range, &job);
}
