// The two passes of batch normalization.
#include "kernels/batch_norm.h"
#include "kernels/simd/vector.h"

#define DEFINE(dtype, type, ...)                                                                        \
  static void sum_##type(const cg_channel_pass *pass, int64_t begin, int64_t end, double *sums) {       \
    const type *a_center = pass->a_center, *b_center = pass->b_center;                                  \
    double *products = sums + pass->width;                                                              \
    for (int64_t row = begin; row < end; row += pass->width) {                                          \
      const type *a = (const type *)pass->a + row, *b = (const type *)pass->b + row;                    \
      int64_t count = cg_min(pass->width, end - row);                                                   \
      CG_VECTOR_FOR (int64_t c = 0; c < count; c++) {                                                   \
        double centered = a[c] - a_center[c];                                                           \
        sums[c] += centered;                                                                            \
        products[c] += centered * (b[c] - b_center[c]);                                                 \
      }                                                                                                 \
    }                                                                                                   \
  }                                                                                                     \
                                                                                                        \
  static void combine_##type(void *context, int64_t begin, int64_t end) {                               \
    const cg_channel_pass *pass = context;                                                              \
    const type *a_center = pass->a_center, *a_factor = pass->a_factor, *constant = pass->constant;      \
    const type *b_center = pass->b_center, *b_factor = pass->b_factor;                                  \
    for (int64_t row = begin; row < end; row += pass->width) {                                          \
      const type *a = (const type *)pass->a + row;                                                      \
      type *out = (type *)pass->out + row;                                                              \
      int64_t count = cg_min(pass->width, end - row);                                                   \
      if (!pass->b) {                                                                                   \
        CG_VECTOR_FOR (int64_t c = 0; c < count; c++)                                                   \
          out[c] = (a[c] - a_center[c]) * a_factor[c] + constant[c];                                    \
        continue;                                                                                       \
      }                                                                                                 \
      const type *b = (const type *)pass->b + row;                                                      \
      CG_VECTOR_FOR (int64_t c = 0; c < count; c++)                                                     \
        out[c] = (a[c] - a_center[c]) * a_factor[c] + constant[c] + (b[c] - b_center[c]) * b_factor[c]; \
    }                                                                                                   \
  }
CG_EACH_floating(DEFINE, )

#define ENTRY(dtype, type, ...) [dtype] = {sum_##type, combine_##type},
const cg_batch_norm_table CG_SIMD_TABLE(cg_batch_norm_kernels) = {{CG_EACH_floating(ENTRY, )}};
