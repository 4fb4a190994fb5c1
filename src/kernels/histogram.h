// Histograms with TensorFlow's buckets: limits that grow by a tenth from 1e-12 to 1e20, mirrored about zero.
// A value counts in the first bucket whose limit is strictly greater.
#pragma once

#include "kernels/dispatch.h"
#include "tensor/tensor.h"

enum {
  CG_POSITIVE_LIMITS = 774,
  CG_ZERO_BUCKET = CG_POSITIVE_LIMITS + 2, // holds [0, 1e-12)
  CG_BUCKETS = 2 * CG_POSITIVE_LIMITS + 3,
  CG_COUNT_COPIES = 4, // neighbouring values count in different copies, so a run of equal ones does not stall
};

typedef struct {
  double min, max, sum, sum_squares;
} cg_moments;

static inline void cg_fold_moments(cg_moments *total, cg_moments part) {
  total->min = part.min < total->min ? part.min : total->min;
  total->max = part.max > total->max ? part.max : total->max;
  total->sum += part.sum;
  total->sum_squares += part.sum_squares;
}

typedef struct {
  cg_moments moments;
  int64_t count, nans, infinities; // the buckets mean nothing unless the last two are 0
  int64_t buckets[CG_BUCKETS];
} cg_histogram;

typedef uint32_t cg_bucket_counts[CG_COUNT_COPIES][CG_BUCKETS];

typedef struct {
  // Adds the values to `counts` and folds them into `moments`.
  void (*add_floats)(const float *x, int64_t count, cg_bucket_counts counts, cg_moments *moments);
} cg_histogram_table;
CG_DECLARE_SIMD(cg_histogram_table, cg_histogram_kernels)

// CG_BUCKETS ascending limits. The first call must not come from a task.
const double *cg_histogram_limits(void);

// The definition, by binary search.
int cg_histogram_bucket(double value);
void cg_histogram_add_plain(double value, cg_bucket_counts counts, cg_moments *moments);

// `x` may have any numeric type.
bool cg_histogram_of(const cg_tensor *x, cg_histogram *histogram, cg_error *error);

// The same for a tensor whose parts tasks add in any order. A part is a row if the shape goes by rows. The
// sums are formed part by part, so their bits depend on the shape alone.
typedef struct cg_tally cg_tally;
bool cg_tally_goes_by_rows(const cg_shape *shape);
cg_buffer *cg_tally_new(const cg_shape *shape); // the tally is its data; NULL when out of memory
void cg_tally_add(cg_tally *tally, int64_t first_part, int worker, const cg_tensor *parts);
void cg_tally_finish(const cg_tally *tally, cg_histogram *histogram);
