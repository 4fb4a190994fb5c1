#include "kernels/histogram.h"

#include "base/parallel.h"

#include <float.h>
#include <math.h>
#include <string.h>

// Counts are 32 bits wide while a round of chunks is counted.
enum { CHUNK = 1 << 14, ROUND_CHUNKS = 1 << 12 };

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
  _Alignas(64) bool used;
  cg_bucket_counts counts;
} worker_counts;

typedef struct {
  const cg_tensor *x;
  int64_t first, count;
  cg_moments *chunks;
  worker_counts *workers;
} job;

static void count_chunk(void *context, int64_t chunk, int worker) {
  const job *j = context;
  worker_counts *own = &j->workers[worker];
  if (!own->used) memset(own->counts, 0, sizeof own->counts);
  own->used = true;
  int64_t begin = j->first + chunk * CHUNK, end = cg_min(begin + CHUNK, j->count);
  cg_moments moments = no_values;
  if (j->x->dtype == CG_FLOAT32)
    cg_histogram_kernels()->add_floats((const float *)j->x->data + begin, end - begin, own->counts, &moments);
  else
    for (int64_t at = begin; at < end; at++)
      cg_histogram_add_plain(cg_tensor_get_double(j->x, at), own->counts, &moments);
  j->chunks[chunk] = moments;
}

static void count_round(job *j, int64_t chunks, cg_histogram *histogram) {
  for (int worker = 0; worker < cg_thread_count(); worker++) j->workers[worker].used = false;
  cg_parallel_tasks(chunks, count_chunk, j);
  for (int64_t chunk = 0; chunk < chunks; chunk++) fold(&histogram->moments, j->chunks[chunk]);
  for (int worker = 0; worker < cg_thread_count(); worker++)
    for (int copy = 0; copy < CG_COUNT_COPIES && j->workers[worker].used; copy++)
      for (int k = 0; k < CG_BUCKETS; k++) histogram->buckets[k] += j->workers[worker].counts[copy][k];
}

bool cg_histogram_of(const cg_tensor *x, cg_histogram *histogram, cg_error *error) {
  cg_histogram_limits();
  *histogram = (cg_histogram){.moments = no_values, .count = cg_tensor_count(x)};
  size_t counts_bytes = (size_t)cg_thread_count() * sizeof(worker_counts);
  cg_buffer *scratch = cg_buffer_new(counts_bytes + ROUND_CHUNKS * sizeof(cg_moments));
  if (!scratch) return cg_fail_memory(error);
  job j = {x, 0, histogram->count, (cg_moments *)(scratch->data + counts_bytes),
           (worker_counts *)scratch->data};
  for (; j.first < j.count; j.first += (int64_t)CHUNK * ROUND_CHUNKS)
    count_round(&j, cg_min(ROUND_CHUNKS, cg_ceil_div(j.count - j.first, CHUNK)), histogram);
  cg_buffer_release(scratch);

  for (int64_t at = 0; at < j.count && !isfinite(histogram->moments.sum); at++) {
    double value = cg_tensor_get_double(x, at);
    histogram->nans += isnan(value) != 0;
    histogram->infinities += isinf(value) != 0;
  }
  return true;
}
