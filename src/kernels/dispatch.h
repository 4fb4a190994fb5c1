// Picks a kernel table by instruction set. Each file in simd/ is compiled once per set and defines its table
// as CG_SIMD_TABLE(name); CG_DECLARE_SIMD(type, name) declares them all, and name() to get the current one.
#pragma once

#include "base/cpu.h"

#ifdef __x86_64__
#define CG_DECLARE_SIMD(type, name)                                                                     \
  extern const type name##_generic, name##_avx2, name##_avx512;                                         \
  static inline const type *name(void) {                                                                \
    cg_isa isa = cg_isa_current();                                                                      \
    return isa == CG_ISA_AVX512 ? &name##_avx512 : isa == CG_ISA_AVX2 ? &name##_avx2 : &name##_generic; \
  }
#else
#define CG_DECLARE_SIMD(type, name) \
  extern const type name##_generic; \
  static inline const type *name(void) { return &name##_generic; }
#endif
