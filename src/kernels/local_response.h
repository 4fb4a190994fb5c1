// Local response normalization along the last axis, and its gradient, for float32 and float64.
//
// y = x * n^-beta, where n = bias + alpha * S(x^2), and S sums over the channels within `radius`.
// dx = dy * n^-beta - 2 * alpha * beta * x * S(dy * y / n).
#pragma once

#include "kernels/dispatch.h"
#include "tensor/tensor.h"

typedef struct {
  int64_t radius; // not negative
  double bias, alpha, beta;
  const cg_tensor *x, *y, *dy; // of one shape; the last two are NULL unless the gradient is wanted
  cg_tensor *out;
} cg_local_response;

bool cg_local_response_apply(const cg_local_response *job, cg_error *error);

enum { CG_LOCAL_RESPONSE_SCRATCH_ROWS = 5 };

typedef struct {
  // Computes the cells [begin, end). The radius is less than `channels`. `scratch` starts as zeros, and has
  // room for CG_LOCAL_RESPONSE_SCRATCH_ROWS * channels elements.
  void (*cells[CG_DTYPE_COUNT])(const cg_local_response *job, int64_t channels, int64_t begin, int64_t end,
                                void *scratch);
} cg_local_response_table;
CG_DECLARE_SIMD(cg_local_response_table, cg_local_response_kernels)
