// Counts float32 values into TensorFlow's buckets without searching the limits.
//
// The limits are a geometric series, so a bucket is the whole part of a logarithm. An approximate logarithm
// settles all values but those within its error of a limit, about one in a thousand; these are compared with
// it.
#include "kernels/histogram.h"
#include "kernels/simd/vector.h"

#include <float.h>

enum { BLOCK = 512 };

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

// Each doubtful lane lies in its bucket, or in the next one away from zero.
__attribute__((noinline)) static void settle_doubts(unsigned doubtful, const float *x, int32_t *buckets) {
  for (const double *limits = cg_histogram_limits(); doubtful; doubtful &= doubtful - 1) {
    int lane = __builtin_ctz(doubtful);
    buckets[lane] += x[lane] < 0 ? -(x[lane] < limits[buckets[lane] - 1]) : x[lane] >= limits[buckets[lane]];
  }
}

CG_INLINE cg_ints find_buckets(cg_floats values, const float *x) {
  cg_floats position = limits_below((cg_ints)values);
  cg_ints low = __builtin_convertvector(position - margin, cg_ints);
  cg_ints high = __builtin_convertvector(position + margin, cg_ints);
  cg_ints found = CG_ZERO_BUCKET + (low ^ (values < 0)); // a negative value has bucket -1 - low from zero's
  unsigned doubtful = cg_differing_lanes(low, high);
  if (__builtin_expect(doubtful == 0, 1)) return found;
  int32_t buckets[CG_LANES];
  memcpy(buckets, &found, sizeof found);
  settle_doubts(doubtful, x, buckets);
  memcpy(&found, buckets, sizeof found);
  return found;
}

// Lists the buckets of the values, but for those in zero's: after a ReLU that is half of them.
static int64_t list_buckets(const float *x, int64_t count, int32_t *buckets) {
  int64_t listed = 0;
  for (int64_t at = 0; at < count; at += CG_LANES) {
    cg_ints found = find_buckets(cg_load_up_to(x + at, count - at), x + at);
    unsigned kept = cg_differing_lanes(found, CG_ZERO_BUCKET + (cg_ints){0});
    cg_store_lanes(buckets + listed, found, kept);
    listed += __builtin_popcount(kept);
  }
  return listed;
}

static void add_moments(const float *x, int64_t count, cg_moments *moments) {
  cg_floats min = cg_splat(FLT_MAX), max = -min;
  cg_doubles sums[2] = {{0}}, squares[2] = {{0}};
  int64_t at = 0;
  for (; at + CG_LANES <= count; at += CG_LANES) {
    min = cg_smaller(cg_load(x + at), min);
    max = cg_larger(cg_load(x + at), max);
    CG_UNROLLED_FOR (int64_t half = 0; half < 2; half++) {
      cg_doubles wide = cg_load_widened(x + at + half * CG_WIDE_LANES);
      sums[half] += wide;
      squares[half] += wide * wide;
    }
  }
  CG_UNROLLED_FOR (int span = 1; span < CG_LANES; span *= 2) {
    min = cg_smaller(cg_interleave(min, min, false), cg_interleave(min, min, true));
    max = cg_larger(cg_interleave(max, max, false), cg_interleave(max, max, true));
  }
  cg_moments own = at > 0 ? (cg_moments){min[0], max[0], 0, 0} : *moments;
  own.sum = own.sum_squares = 0;
  CG_UNROLLED_FOR (int lane = 0; lane < CG_WIDE_LANES; lane++) {
    own.sum += (sums[0] + sums[1])[lane];
    own.sum_squares += (squares[0] + squares[1])[lane];
  }
  for (; at < count; at++) cg_fold_moments(&own, (cg_moments){x[at], x[at], x[at], (double)x[at] * x[at]});
  cg_fold_moments(moments, own);
}

static void add_floats(const float *x, int64_t count, cg_bucket_counts counts, cg_moments *moments) {
  for (int64_t at = 0; at < count; at += BLOCK) {
    int32_t buckets[BLOCK + CG_LANES];
    int64_t size = cg_min(BLOCK, count - at), listed = list_buckets(x + at, size, buckets), k = 0;
    for (; k + 2 * CG_COUNT_COPIES <= listed; k += 2 * CG_COUNT_COPIES)
      CG_UNROLLED_FOR (int next = 0; next < 2 * CG_COUNT_COPIES; next++)
        counts[next % CG_COUNT_COPIES][buckets[k + next]]++;
    for (; k < listed; k++) counts[0][buckets[k]]++;
    counts[0][CG_ZERO_BUCKET] += (uint32_t)(size - listed);
  }
  add_moments(x, count, moments);
}

const cg_histogram_table CG_SIMD_TABLE(cg_histogram_kernels) = {add_floats};
