// The loops of the element-wise ops that take one argument.
#include "kernels/elementwise.h"
#include "kernels/simd/vector.h"
#include "kernels/simd/vector_math.h"

#define LOOP(dtype, type, name, result, formula)                             \
  static void name##_##dtype(const void *x_data, void *out, int64_t count) { \
    typedef type T;                                                          \
    CG_VECTOR_FOR (int64_t k = 0; k < count; k++) {                          \
      T x = ((const T *)x_data)[k];                                          \
      ((result *)out)[k] = (result)(formula);                                \
    }                                                                        \
  }
#define SAME_TYPE_LOOPS(name, types, formula) CG_EACH_##types(LOOP, name, T, formula)
#define BOOL_LOOPS(name, types, formula) CG_EACH_##types(LOOP, name, uint8_t, formula)
CG_SAME_TYPE_UNARY_OPS(SAME_TYPE_LOOPS)
CG_PREDICATE_OPS(BOOL_LOOPS)

#define ENTRY(dtype, type, name) [CG_##name][dtype] = name##_##dtype,
#define ENTRIES(name, types, formula) CG_EACH_##types(ENTRY, name)
const cg_unary_table CG_SIMD_TABLE(cg_unary_loops) = {
    {CG_SAME_TYPE_UNARY_OPS(ENTRIES) CG_PREDICATE_OPS(ENTRIES)}};
