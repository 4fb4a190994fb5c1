// The loops of the element-wise ops that take two arguments.
#include "kernels/elementwise.h"
#include "kernels/simd/vector.h"
#include "kernels/simd/vector_math.h"

// The ops refuse y = 0 before these run. Dividing the smallest integer by -1 would trap; it wraps instead.
static inline int64_t truncated_quotient(int64_t x, int64_t y) { return y == -1 ? -x : x / y; }
static inline int64_t truncated_remainder(int64_t x, int64_t y) { return y == -1 ? 0 : x % y; }

static inline bool rounds_up(int64_t x, int64_t y) {
  return truncated_remainder(x, y) != 0 && (x < 0) != (y < 0);
}
static inline int64_t floored_quotient(int64_t x, int64_t y) {
  return truncated_quotient(x, y) - rounds_up(x, y);
}
static inline int64_t floored_remainder(int64_t x, int64_t y) {
  return truncated_remainder(x, y) + (rounds_up(x, y) ? y : 0);
}

static inline double floored_real_remainder(double x, double y) {
  double remainder = fmod(x, y);
  return remainder != 0 && (remainder < 0) != (y < 0) ? remainder + y : remainder;
}

static inline int64_t integer_power(int64_t base, int64_t exponent) {
  int64_t power = 1;
  for (; exponent > 0; exponent /= 2, base *= base)
    if (exponent % 2) power *= base;
  return power;
}

#define EACH_ELEMENT(x_value, y_value, result, formula) \
  CG_VECTOR_FOR (int64_t k = 0; k < count; k++) {       \
    T x = x_value, y = y_value;                         \
    ((result *)out)[k] = (result)(formula);             \
  }
#define LOOP(dtype, type, name, result, formula)                                               \
  static void name##_##dtype(const void *x_data, const void *y_data, void *out, int64_t count, \
                             cg_repeat repeat) {                                               \
    typedef type T;                                                                            \
    const T *xs = x_data, *ys = y_data, first_x = xs[0], first_y = ys[0];                      \
    if (repeat == CG_REPEAT_X) {                                                               \
      EACH_ELEMENT(first_x, ys[k], result, formula)                                            \
    } else if (repeat == CG_REPEAT_Y) {                                                        \
      EACH_ELEMENT(xs[k], first_y, result, formula)                                            \
    } else {                                                                                   \
      EACH_ELEMENT(xs[k], ys[k], result, formula)                                              \
    }                                                                                          \
  }
#define SAME_TYPE_LOOPS(name, types, formula) CG_EACH_##types(LOOP, name, T, formula)
#define BOOL_LOOPS(name, types, formula) CG_EACH_##types(LOOP, name, uint8_t, formula)
CG_SAME_TYPE_BINARY_OPS(SAME_TYPE_LOOPS)
CG_COMPARISON_OPS(BOOL_LOOPS)

#define ENTRY(dtype, type, name) [CG_##name][dtype] = name##_##dtype,
#define ENTRIES(name, types, formula) CG_EACH_##types(ENTRY, name)
const cg_binary_table CG_SIMD_TABLE(cg_binary_loops) = {
    {CG_SAME_TYPE_BINARY_OPS(ENTRIES) CG_COMPARISON_OPS(ENTRIES)}};
