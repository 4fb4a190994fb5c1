// Counts float32 values into TensorFlow's buckets without searching the limits.
//
// The limits are a geometric series, so a bucket is the whole part of a logarithm. An approximate logarithm
// settles all values but those within its error of a limit, about one in a thousand; these are searched.
#include "kernels/histogram.h"
#include "kernels/simd/vector.h"

#include <float.h>

enum { BLOCK = 256 };

// Covers the polynomial's error (1.3e-4) and three roundings of numbers below 1024 (3e-5 each).
static const float margin = 4e-4F;

// How many limits lie at or below each magnitude, before rounding down: 1 + log(|x| / 1e-12) / log(1.1).
CG_INLINE cg_floats limits_below(cg_ints bits) {
  // log(m) / log(1.1) in powers of m - 1.5, interpolated at the Chebyshev nodes of 1 <= m < 2.
  static const float powers[] = {4.25407835F, 6.99475481F,   -2.32545103F,
                                 1.03274069F, -0.581630259F, 0.312755314F};
  const float per_doubling = 7.2725409F, at_one = 290.906295F;
  cg_floats u = (cg_floats)((bits & 0x007FFFFF) | 0x3F800000) - 1.5F;
  cg_floats position = cg_splat(powers[5]);
  CG_UNROLLED_FOR (int k = 4; k >= 0; k--) position = cg_multiply_add(position, u, cg_splat(powers[k]));
  cg_floats exponent = __builtin_convertvector((bits >> 23 & 0xFF) - 127, cg_floats);
  position += cg_multiply_add(exponent, cg_splat(per_doubling), cg_splat(at_one));
  return cg_smaller(cg_larger(position, cg_splat(0.5F)), cg_splat(CG_POSITIVE_LIMITS + 0.5F));
}

CG_INLINE void find_buckets(const float *x, int32_t *buckets) {
  cg_floats values = cg_load(x), position = limits_below((cg_ints)values);
  cg_ints low = __builtin_convertvector(position - margin, cg_ints);
  cg_ints high = __builtin_convertvector(position + margin, cg_ints);
  cg_ints found = CG_ZERO_BUCKET + (low ^ (values < 0)); // a negative value has bucket -1 - low from zero's
  memcpy(buckets, &found, sizeof found);
  for (unsigned doubtful = cg_differing_lanes(low, high); __builtin_expect(doubtful, 0);
       doubtful &= doubtful - 1) {
    int lane = __builtin_ctz(doubtful);
    buckets[lane] = cg_histogram_bucket(x[lane]);
  }
}

static void add_moments(const float *x, int64_t count, cg_moments *moments) {
  cg_floats min = cg_splat(FLT_MAX), max = -min;
  cg_doubles sums[2] = {{0}}, squares[2] = {{0}};
  for (int64_t at = 0; at < count; at += CG_LANES) {
    min = cg_smaller(cg_load(x + at), min);
    max = cg_larger(cg_load(x + at), max);
    CG_UNROLLED_FOR (int64_t half = 0; half < 2; half++) {
      cg_doubles wide = cg_load_widened(x + at + half * CG_WIDE_LANES);
      sums[half] += wide;
      squares[half] += wide * wide;
    }
  }
  for (int lane = 0; lane < CG_LANES && count > 0; lane++) {
    moments->min = min[lane] < moments->min ? min[lane] : moments->min;
    moments->max = max[lane] > moments->max ? max[lane] : moments->max;
    moments->sum += sums[lane / CG_WIDE_LANES][lane % CG_WIDE_LANES];
    moments->sum_squares += squares[lane / CG_WIDE_LANES][lane % CG_WIDE_LANES];
  }
}

static void add_floats(const float *x, int64_t count, cg_bucket_counts counts, cg_moments *moments) {
  int64_t whole = count - count % CG_LANES;
  for (int64_t at = 0; at < whole; at += BLOCK) {
    int32_t buckets[BLOCK];
    int64_t size = cg_min(BLOCK, whole - at);
    for (int64_t k = 0; k < size; k += CG_LANES) find_buckets(x + at + k, buckets + k);
    for (int64_t k = 0; k < size; k += CG_COUNT_COPIES)
      CG_UNROLLED_FOR (int copy = 0; copy < CG_COUNT_COPIES; copy++) counts[copy][buckets[k + copy]]++;
  }
  add_moments(x, whole, moments);
  for (int64_t at = whole; at < count; at++) cg_histogram_add_plain(x[at], counts, moments);
}

const cg_histogram_table CG_SIMD_TABLE(cg_histogram_kernels) = {add_floats};
