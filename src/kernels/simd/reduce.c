// The inner loops of reductions.
#include "kernels/reduce.h"
#include "kernels/simd/vector.h"

#include <math.h>

// The same for every instruction set, so that they all add in the same order.
enum { ACCUMULATORS = 64 };

#define LOOPS(dtype, type, name, empty, formula)                                                            \
  CG_INLINE type fold_##name##_##dtype(type a, type x) { return (type)(formula); }                          \
                                                                                                            \
  static void rows_##name##_##dtype(const void *data, int64_t rows, int64_t length, void *out) {            \
    typedef type T;                                                                                         \
    for (int64_t row = 0; row < rows; row++) {                                                              \
      const T *x = (const T *)data + row * length;                                                          \
      T result = empty;                                                                                     \
      int64_t at = 0;                                                                                       \
      if (length >= ACCUMULATORS) {                                                                         \
        T partial[ACCUMULATORS];                                                                            \
        memcpy(partial, x, sizeof partial);                                                                 \
        for (at = ACCUMULATORS; at + ACCUMULATORS <= length; at += ACCUMULATORS)                            \
          CG_VECTOR_FOR (int k = 0; k < ACCUMULATORS; k++)                                                  \
            partial[k] = fold_##name##_##dtype(partial[k], x[at + k]);                                      \
        CG_UNROLLED_FOR (int half = ACCUMULATORS / 2; half > 0; half /= 2)                                  \
          for (int k = 0; k < half; k++) partial[k] = fold_##name##_##dtype(partial[k], partial[k + half]); \
        result = partial[0];                                                                                \
      }                                                                                                     \
      for (; at < length; at++) result = fold_##name##_##dtype(result, x[at]);                              \
      ((T *)out)[row] = result;                                                                             \
    }                                                                                                       \
  }                                                                                                         \
                                                                                                            \
  static void columns_##name##_##dtype(const void *data, int64_t rows, int64_t columns, int64_t stride,     \
                                       void *out) {                                                         \
    typedef type T;                                                                                         \
    T *result = out;                                                                                        \
    for (int64_t k = 0; k < columns; k++) result[k] = empty;                                                \
    for (int64_t row = 0; row < rows; row++) {                                                              \
      const T *x = (const T *)data + row * stride;                                                          \
      CG_VECTOR_FOR (int64_t k = 0; k < columns; k++) result[k] = fold_##name##_##dtype(result[k], x[k]);   \
    }                                                                                                       \
  }
#define ALL_LOOPS(name, types, empty, formula) CG_EACH_##types(LOOPS, name, empty, formula)
CG_REDUCTIONS(ALL_LOOPS)

#define ENTRY(dtype, type, name) \
  [CG_REDUCE_##name][dtype] = {rows_##name##_##dtype, columns_##name##_##dtype},
#define ENTRIES(name, types, ...) CG_EACH_##types(ENTRY, name)
const cg_reduce_table CG_SIMD_TABLE(cg_reduce_kernels) = {{CG_REDUCTIONS(ENTRIES)}};
