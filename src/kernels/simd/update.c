// The loops of the optimizers' update rules.
#include "kernels/update.h"
#include "kernels/simd/vector.h"
#include "kernels/simd/vector_math.h"

#define LOOP(dtype, type, name, slot_count, statements)                                    \
  static void name##_##dtype(void *context, int64_t begin, int64_t end) {                  \
    typedef type T;                                                                        \
    const cg_update *update = context;                                                     \
    T *variable = update->variable, *first = update->slots[0], *second = update->slots[1], \
      *third = update->slots[2];                                                           \
    const T *gradient = update->gradient;                                                  \
    T h[CG_MOST_SCALARS];                                                                  \
    for (int k = 0; k < CG_MOST_SCALARS; k++) h[k] = (T)update->scalars[k];                \
    CG_VECTOR_FOR (int64_t k = begin; k < end; k++) {                                      \
      T w = variable[k], g = gradient[k];                                                  \
      T s0 = (slot_count) > 0 ? first[k] : 0, s1 = (slot_count) > 1 ? second[k] : 0,       \
        s2 = (slot_count) > 2 ? third[k] : 0;                                              \
      statements;                                                                          \
      variable[k] = w;                                                                     \
      if ((slot_count) > 0) first[k] = s0;                                                 \
      if ((slot_count) > 1) second[k] = s1;                                                \
      if ((slot_count) > 2) third[k] = s2;                                                 \
    }                                                                                      \
  }
#define LOOPS(name, slot_count, statements) CG_EACH_floating(LOOP, name, slot_count, statements)
CG_UPDATE_RULES(LOOPS)

#define ENTRY(dtype, type, name) [CG_RULE_##name][dtype] = name##_##dtype,
#define ENTRIES(name, ...) CG_EACH_floating(ENTRY, name)
const cg_update_table CG_SIMD_TABLE(cg_update_kernels) = {{CG_UPDATE_RULES(ENTRIES)}};
