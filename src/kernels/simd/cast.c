// The loops that convert between element types.
#include "kernels/elementwise.h"
#include "kernels/simd/vector.h"

// C leaves a float outside the integer's range undefined. These give the smallest integer, as x86 does for
// TensorFlow; the narrow types then keep the low bits.
#define TO_INT32(x) ((x) >= (T)INT32_MIN && (x) < (T)2147483648.0 ? (int32_t)(x) : INT32_MIN)
#define TO_INT64(x) ((x) >= (T)INT64_MIN && (x) < (T)9223372036854775808.0 ? (int64_t)(x) : INT64_MIN)
#define UNCHANGED(x) (x)

#define LOOP(from, from_type, to, to_type, formula)                          \
  static void from##_to_##to(const void *x_data, void *out, int64_t count) { \
    typedef from_type T;                                                     \
    CG_VECTOR_FOR (int64_t k = 0; k < count; k++) {                          \
      T x = ((const T *)x_data)[k];                                          \
      ((to_type *)out)[k] = (to_type)(formula);                              \
    }                                                                        \
  }
#define LOOPS_FROM(from, type, to_int32, to_int64) \
  LOOP(from, type, CG_FLOAT32, float, x)           \
  LOOP(from, type, CG_FLOAT64, double, x)          \
  LOOP(from, type, CG_INT32, int32_t, to_int32(x)) \
  LOOP(from, type, CG_INT64, int64_t, to_int64(x)) \
  LOOP(from, type, CG_INT16, int16_t, to_int32(x)) \
  LOOP(from, type, CG_UINT8, uint8_t, to_int32(x)) \
  LOOP(from, type, CG_BOOL, uint8_t, x != 0)
CG_EACH_floating(LOOPS_FROM, TO_INT32, TO_INT64)
CG_EACH_integer(LOOPS_FROM, UNCHANGED, UNCHANGED)
CG_EACH_logical(LOOPS_FROM, UNCHANGED, UNCHANGED)

#define ENTRY(from, to) [from][to] = from##_to_##to,
#define ENTRIES_FROM(from, ...) \
  ENTRY(from, CG_FLOAT32)       \
  ENTRY(from, CG_FLOAT64)       \
  ENTRY(from, CG_INT32) ENTRY(from, CG_INT64) ENTRY(from, CG_INT16) ENTRY(from, CG_UINT8) ENTRY(from, CG_BOOL)
const cg_cast_table CG_SIMD_TABLE(cg_cast_loops) = {{CG_EACH_plain(ENTRIES_FROM, )}};
