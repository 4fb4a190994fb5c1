#include "base/cpu.h"

#include "base/cgroup.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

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

// Reads the first two numbers of a file. One that is absent, or the word "max", reads as 0.
static void read_numbers(const char *folder, const char *name, long numbers[2]) {
  char path[PATH_MAX + 32], line[64];
  numbers[0] = numbers[1] = 0;
  snprintf(path, sizeof path, "%s/%s", folder, name);
  FILE *file = fopen(path, "re");
  if (!file) return;
  if (fgets(line, sizeof line, file)) {
    char *rest;
    numbers[0] = strtol(line, &rest, 10);
    numbers[1] = strtol(rest, NULL, 10);
  }
  fclose(file);
}

static int64_t folder_cpu_limit(const char *folder, const void *context) {
  (void)context;
  long quota[2], period[2];
  read_numbers(folder, "cpu.max", quota);
  if (quota[0] > 0 && quota[1] > 0) return cg_ceil_div(quota[0], quota[1]);
  read_numbers(folder, "cpu.cfs_quota_us", quota);
  read_numbers(folder, "cpu.cfs_period_us", period);
  return quota[0] > 0 && period[0] > 0 ? cg_ceil_div(quota[0], period[0]) : INT_MAX;
}

int cg_cgroup_cpu_limit(const char *root) {
  return (int)cg_min(INT_MAX, cg_cgroup_least(root, "cpu", folder_cpu_limit, NULL));
}

int cg_cpu_count(void) {
  cpu_set_t set;
  long count = sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : sysconf(_SC_NPROCESSORS_ONLN);
  return (int)cg_max(1, cg_min(count, cg_cgroup_cpu_limit("")));
}

#ifdef __x86_64__
enum { FLUSH_TO_ZERO = 0x8000, DENORMALS_ARE_ZERO = 0x0040 };
cg_float_mode cg_float_mode_get(void) { return _mm_getcsr(); }
void cg_float_mode_set(cg_float_mode mode) { _mm_setcsr(mode); }
#else
enum { FLUSH_TO_ZERO = 0, DENORMALS_ARE_ZERO = 0 };
cg_float_mode cg_float_mode_get(void) { return 0; }
void cg_float_mode_set(cg_float_mode mode) { (void)mode; }
#endif

cg_float_mode cg_flush_denormals(void) {
  cg_float_mode previous = cg_float_mode_get();
  cg_float_mode_set(previous | FLUSH_TO_ZERO | DENORMALS_ARE_ZERO);
  return previous;
}
