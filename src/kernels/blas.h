// OpenBLAS, loaded on first use with one thread of its own; our pool supplies the parallelism.
#pragma once

#include "base/error.h"
#include "tensor/dtype.h"

// c[m, n] = a[m, k] b[k, n] (+ c if `accumulate`). Strides are in elements, between the rows as stored; a
// transposed operand is stored as [k, m] or [n, k].
typedef struct {
  cg_dtype dtype;
  int64_t m, n, k;
  const void *a, *b;
  void *c;
  int64_t a_stride, b_stride, c_stride;
  bool transpose_a, transpose_b, accumulate;
} cg_product;

// Call from the thread that runs Lua, before the functions below.
bool cg_blas_load(cg_error *error);

// The name of the kernel that OpenBLAS chose, such as "Haswell".
const char *cg_blas_kernel(void);

// The address of a BLAS or LAPACK routine, or NULL.
void *cg_blas_symbol(const char *name);

// One float32 or float64 product on the calling thread, which may be a task's. Sizes must fit an int.
void cg_blas_multiply(const cg_product *product);
