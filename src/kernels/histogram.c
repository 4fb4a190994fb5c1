#include "kernels/histogram.h"

#include "base/parallel.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { CHUNK = 1 << 14, FEWEST_PART_ELEMENTS = 256 };

static const cg_moments no_values = {DBL_MAX, -DBL_MAX, 0, 0};

const double *cg_histogram_limits(void) {
  static double limits[CG_BUCKETS];
  if (limits[0] != 0) return limits;
  double limit = 1e-12; // multiplied step by step, since pow rounds differently
  for (int k = 0; k < CG_POSITIVE_LIMITS; k++) {
    limits[CG_ZERO_BUCKET + k] = limit;
    limits[CG_ZERO_BUCKET - 2 - k] = -limit;
    limit *= 1.1;
  }
  limits[0] = -DBL_MAX;
  limits[CG_BUCKETS - 1] = DBL_MAX;
  return limits;
}

int cg_histogram_bucket(double value) {
  const double *limits = cg_histogram_limits();
  int first = 0;
  for (int span = CG_BUCKETS; span > 1; span -= span / 2)
    first += limits[first + span / 2 - 1] <= value ? span / 2 : 0;
  return first;
}

void cg_histogram_add_plain(double value, cg_bucket_counts counts, cg_moments *moments) {
  counts[0][cg_histogram_bucket(value)]++;
  cg_fold_moments(moments, (cg_moments){value, value, value, value * value});
}

typedef struct {
  _Alignas(64) int64_t pending; // values in `counts`
  int64_t nans, infinities;
  bool has_spilled;
  cg_bucket_counts counts;
  int64_t spilled[CG_BUCKETS];
} worker_counts;

struct cg_tally {
  int64_t part_size, parts;
  int workers;
  cg_moments *moments; // by part, so that they are summed in one order
  worker_counts of[];
};

bool cg_tally_goes_by_rows(const cg_shape *shape) {
  int64_t row = cg_shape_span(shape, 1, shape->rank);
  return row >= FEWEST_PART_ELEMENTS && row <= 4 * (int64_t)CHUNK;
}

cg_buffer *cg_tally_new(const cg_shape *shape) {
  cg_histogram_limits();
  int64_t part_size = cg_tally_goes_by_rows(shape) ? cg_shape_span(shape, 1, shape->rank) : CHUNK;
  int64_t parts = cg_ceil_div(cg_shape_count(shape), part_size);
  int workers = parts > 1 ? cg_thread_count() : 1;
  cg_buffer *buffer = cg_buffer_new(sizeof(cg_tally) + (size_t)workers * sizeof(worker_counts) +
                                    (size_t)parts * sizeof(cg_moments));
  if (!buffer) return NULL;
  cg_tally *tally = (cg_tally *)buffer->data;
  *tally = (cg_tally){part_size, parts, workers, (cg_moments *)&tally->of[workers]};
  for (worker_counts *own = tally->of; own < tally->of + workers; own++)
    memset(own, 0, offsetof(worker_counts, counts));
  return buffer;
}

static void add_counts(const worker_counts *from, int64_t *buckets) {
  for (int k = 0; k < CG_BUCKETS && from->pending > 0; k++) {
    uint32_t sum = 0;
    for (int copy = 0; copy < CG_COUNT_COPIES; copy++) sum += from->counts[copy][k];
    buckets[k] += sum;
  }
}

static void make_room(worker_counts *own, int64_t count) {
  if (own->pending + count > UINT32_MAX) {
    if (!own->has_spilled) memset(own->spilled, 0, sizeof own->spilled);
    add_counts(own, own->spilled);
    own->has_spilled = true;
    own->pending = 0;
  }
  if (own->pending == 0) memset(own->counts, 0, sizeof own->counts);
  own->pending += count;
}

static cg_moments add_part(worker_counts *own, const cg_tensor *x, int64_t begin, int64_t end) {
  cg_moments moments = no_values;
  make_room(own, end - begin);
  if (x->dtype == CG_FLOAT32)
    cg_histogram_kernels()->add_floats((const float *)x->data + begin, end - begin, own->counts, &moments);
  else
    for (int64_t at = begin; at < end; at++)
      cg_histogram_add_plain(cg_tensor_get_double(x, at), own->counts, &moments);
  for (int64_t at = begin; at < end && !isfinite(moments.sum); at++) {
    own->nans += isnan(cg_tensor_get_double(x, at)) != 0;
    own->infinities += isinf(cg_tensor_get_double(x, at)) != 0;
  }
  return moments;
}

void cg_tally_add(cg_tally *tally, int64_t first_part, int worker, const cg_tensor *x) {
  for (int64_t begin = 0, count = cg_tensor_count(x); begin < count; begin += tally->part_size)
    tally->moments[first_part++] =
        add_part(&tally->of[worker], x, begin, cg_min(begin + tally->part_size, count));
}

void cg_tally_finish(const cg_tally *tally, cg_histogram *histogram) {
  *histogram = (cg_histogram){.moments = no_values};
  for (int64_t part = 0; part < tally->parts; part++)
    cg_fold_moments(&histogram->moments, tally->moments[part]);
  for (const worker_counts *own = tally->of; own < tally->of + tally->workers; own++) {
    add_counts(own, histogram->buckets);
    for (int k = 0; k < CG_BUCKETS && own->has_spilled; k++) histogram->buckets[k] += own->spilled[k];
    histogram->nans += own->nans;
    histogram->infinities += own->infinities;
  }
  for (int k = 0; k < CG_BUCKETS; k++) histogram->count += histogram->buckets[k];
}

typedef struct {
  const cg_tensor *x;
  cg_tally *tally;
  int64_t task_parts;
} job;

static void add_parts(void *context, int64_t task, int worker) {
  const job *j = context;
  int64_t size = j->task_parts * j->tally->part_size;
  cg_tensor run = *j->x;
  run.data = (char *)run.data + (size_t)(task * size) * cg_dtype_size(run.dtype);
  run.shape = cg_vector_shape(cg_min(size, cg_tensor_count(j->x) - task * size));
  cg_tally_add(j->tally, task * j->task_parts, worker, &run);
}

bool cg_histogram_of(const cg_tensor *x, cg_histogram *histogram, cg_error *error) {
  cg_buffer *tally = cg_tally_new(&x->shape);
  if (!tally) return cg_fail_memory(error);
  job j = {x, (cg_tally *)tally->data};
  j.task_parts = cg_max(CHUNK / j.tally->part_size, 1);
  cg_parallel_tasks(cg_ceil_div(j.tally->parts, j.task_parts), add_parts, &j);
  cg_tally_finish(j.tally, histogram);
  cg_buffer_release(tally);
  return true;
}
