#include "base/cpu.h"

#include <string.h>

static const char *const isa_names[CG_ISA_COUNT] = {"generic", "avx2", "avx512"};
static cg_isa selected_isa;

const char *cg_isa_name(cg_isa isa) { return isa_names[isa]; }

cg_isa cg_isa_best(void) {
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return CG_ISA_GENERIC;
  bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
  return avx512 ? CG_ISA_AVX512 : CG_ISA_AVX2;
#else
  return CG_ISA_GENERIC;
#endif
}

cg_isa cg_isa_current(void) { return selected_isa; }

__attribute__((constructor)) static void select_best_isa(void) {
#ifdef __x86_64__
  __builtin_cpu_init();
#endif
  selected_isa = cg_isa_best();
}

bool cg_isa_select(const char *name, cg_error *error) {
  for (cg_isa isa = CG_ISA_GENERIC; isa < CG_ISA_COUNT; isa++) {
    if (strcmp(name, isa_names[isa]) != 0) continue;
    if (isa > cg_isa_best())
      return cg_fail(error, CG_VALUE_ERROR, "this CPU lacks %s; the most it has is %s", name,
                     isa_names[cg_isa_best()]);
    selected_isa = isa;
    return true;
  }
  return cg_fail(error, CG_VALUE_ERROR, "'%s' is not an instruction set; use generic, avx2 or avx512", name);
}
