// The loops of local response normalization, vectorized over the channels.
#include "kernels/local_response.h"
#include "kernels/simd/vector.h"
#include "kernels/simd/vector_math.h"

#define FOR_EACH_CHANNEL CG_VECTOR_FOR (int64_t c = 0; c < channels; c++)

// The scratch rows are: zeros, the terms of a sum, zeros, the sums, and the powers. The zeros stand for the
// channels beyond each end. Each sum is taken anew, since a running one would keep the error of a large term.
#define DEFINE(dtype, type, ...)                                                                       \
  static void sum_windows_##type(const type *terms, int64_t channels, int64_t radius, type *sums) {    \
    FOR_EACH_CHANNEL sums[c] = terms[c];                                                               \
    for (int64_t away = 1; away <= radius; away++) {                                                   \
      FOR_EACH_CHANNEL sums[c] += terms[c - away] + terms[c + away];                                   \
    }                                                                                                  \
  }                                                                                                    \
                                                                                                       \
  static void cells_##type(const cg_local_response *job, int64_t channels, int64_t begin, int64_t end, \
                           void *scratch) {                                                            \
    type *terms = (type *)scratch + channels, *sums = terms + 2 * channels, *powers = sums + channels; \
    type bias = (type)job->bias, alpha = (type)job->alpha, beta = (type)job->beta;                     \
    for (int64_t at = begin * channels; at < end * channels; at += channels) {                         \
      const type *x = (const type *)job->x->data + at;                                                 \
      type *out = (type *)job->out->data + at;                                                         \
      FOR_EACH_CHANNEL terms[c] = x[c] * x[c];                                                         \
      sum_windows_##type(terms, channels, job->radius, sums);                                          \
      FOR_EACH_CHANNEL powers[c] = exp(-beta * log(bias + alpha * sums[c]));                           \
      if (!job->dy) {                                                                                  \
        FOR_EACH_CHANNEL out[c] = x[c] * powers[c];                                                    \
        continue;                                                                                      \
      }                                                                                                \
      const type *y = (const type *)job->y->data + at, *dy = (const type *)job->dy->data + at;         \
      FOR_EACH_CHANNEL terms[c] = dy[c] * y[c] / (bias + alpha * sums[c]);                             \
      sum_windows_##type(terms, channels, job->radius, sums);                                          \
      FOR_EACH_CHANNEL out[c] = dy[c] * powers[c] - 2 * alpha * beta * x[c] * sums[c];                 \
    }                                                                                                  \
  }
CG_EACH_floating(DEFINE, )

#define ENTRY(dtype, type, ...) [dtype] = cells_##type,
const cg_local_response_table CG_SIMD_TABLE(cg_local_response_kernels) = {{CG_EACH_floating(ENTRY, )}};
