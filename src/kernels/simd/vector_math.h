// Type-generic maths that the compiler can vectorize through glibc's libmvec. glibc announces its vector
// functions only under -ffast-math, so they are announced here. Elsewhere the loops call the scalar ones.
#pragma once

#include <tgmath.h>

#if defined(__x86_64__) && !defined(__clang__) && __GLIBC_PREREQ(2, 35)
#define CG_VECTOR_FUNCTION(name)                                    \
  __attribute__((simd("notinbranch"), const)) double(name)(double); \
  __attribute__((simd("notinbranch"), const)) float name##f(float);
CG_VECTOR_FUNCTION(exp)
CG_VECTOR_FUNCTION(expm1)
CG_VECTOR_FUNCTION(log)
CG_VECTOR_FUNCTION(log1p)
CG_VECTOR_FUNCTION(tanh)
CG_VECTOR_FUNCTION(sin)
CG_VECTOR_FUNCTION(cos)
CG_VECTOR_FUNCTION(erf)
#endif
