#include "kernels/histogram.h"

#include "base/parallel.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { CHUNK = 1 << 14 };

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

static void fold(cg_moments *total, cg_moments part) {
  total->min = part.min < total->min ? part.min : total->min;
  total->max = part.max > total->max ? part.max : total->max;
  total->sum += part.sum;
  total->sum_squares += part.sum_squares;
}

void cg_histogram_add_plain(double value, cg_bucket_counts counts, cg_moments *moments) {
  counts[0][cg_histogram_bucket(value)]++;
  fold(moments, (cg_moments){value, value, value, value * value});
}

typedef struct {
  _Alignas(64) int64_t pending; // values in `counts`
  int64_t nans, infinities;
  bool has_spilled;
  cg_bucket_counts counts;
  int64_t spilled[CG_BUCKETS];
} worker_counts;

struct cg_tally {
  int64_t parts;
  int workers;
  cg_moments *moments; // by part, so that they are summed in one order
  worker_counts of[];
};

cg_buffer *cg_tally_new(int64_t parts) {
  cg_histogram_limits();
  int workers = parts > 1 ? cg_thread_count() : 1;
  cg_buffer *buffer = cg_buffer_new(sizeof(cg_tally) + (size_t)workers * sizeof(worker_counts) +
                                    (size_t)parts * sizeof(cg_moments));
  if (!buffer) return NULL;
  cg_tally *tally = (cg_tally *)buffer->data;
  *tally = (cg_tally){parts, workers, (cg_moments *)&tally->of[workers]};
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

void cg_tally_add(cg_tally *tally, int64_t part, int worker, const cg_tensor *x, int64_t begin, int64_t end) {
  worker_counts *own = &tally->of[worker];
  cg_moments moments = no_values;
  for (int64_t first = begin, last; first < end; first = last) {
    last = cg_min(first + CHUNK, end);
    make_room(own, last - first);
    if (x->dtype == CG_FLOAT32)
      cg_histogram_kernels()->add_floats((const float *)x->data + first, last - first, own->counts, &moments);
    else
      for (int64_t at = first; at < last; at++)
        cg_histogram_add_plain(cg_tensor_get_double(x, at), own->counts, &moments);
  }
  for (int64_t at = begin; at < end && !isfinite(moments.sum); at++) {
    own->nans += isnan(cg_tensor_get_double(x, at)) != 0;
    own->infinities += isinf(cg_tensor_get_double(x, at)) != 0;
  }
  tally->moments[part] = moments;
}

void cg_tally_finish(const cg_tally *tally, cg_histogram *histogram) {
  *histogram = (cg_histogram){.moments = no_values};
  for (int64_t part = 0; part < tally->parts; part++) fold(&histogram->moments, tally->moments[part]);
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
} job;

static void count_chunk(void *context, int64_t chunk, int worker) {
  const job *j = context;
  cg_tally_add(j->tally, chunk, worker, j->x, chunk * CHUNK,
               cg_min((chunk + 1) * CHUNK, cg_tensor_count(j->x)));
}

bool cg_histogram_of(const cg_tensor *x, cg_histogram *histogram, cg_error *error) {
  int64_t chunks = cg_ceil_div(cg_tensor_count(x), CHUNK);
  cg_buffer *tally = cg_tally_new(chunks);
  if (!tally) return cg_fail_memory(error);
  job j = {x, (cg_tally *)tally->data};
  cg_parallel_tasks(chunks, count_chunk, &j);
  cg_tally_finish(j.tally, histogram);
  cg_buffer_release(tally);
  return true;
}
