// Batch normalization over all axes but the last, and its gradient, for float32 and float64. Each takes two
// passes over the data: one that sums for each channel, in float64, and one that applies coefficients.
#pragma once

#include "kernels/dispatch.h"
#include "tensor/tensor.h"

// All have one type. `x`, `y`, `dy` and `dx` have one shape, and the others a value for each channel.
typedef struct {
  const cg_tensor *x, *scale;
  cg_tensor *mean, *variance; // the variance is the biased one
  double epsilon;
  bool from_batch; // the moments are those of `x`, rather than constants
} cg_batch_norm;

// Writes the moments if they are the batch's; those of an empty one are NaN. `y` may be the memory of `x`.
bool cg_batch_norm_apply(const cg_batch_norm *norm, const cg_tensor *offset, cg_tensor *y, cg_error *error);

// `dx` may be the memory of `dy` or `x`.
bool cg_batch_norm_gradient(const cg_batch_norm *norm, const cg_tensor *dy, cg_tensor *dx, cg_tensor *dscale,
                            cg_tensor *doffset, cg_error *error);

// The loops see the data as rows of `width` elements, of which the last may be cut short. A row spans several
// cells when channels are few, so that it fills vectors. The coefficients have a value for each of its
// elements.
typedef struct {
  int64_t width;
  const void *a, *b;
  void *out;
  void *a_center, *b_center, *a_factor, *b_factor, *constant;
} cg_channel_pass;

typedef struct {
  // For the elements [begin, end), adds a - a_center to sums[0 .. width), and its products with b - b_center
  // to sums[width .. 2 * width). `begin` starts a row.
  void (*sum)(const cg_channel_pass *pass, int64_t begin, int64_t end, double *sums);

  // out = (a - a_center) * a_factor + constant, plus (b - b_center) * b_factor unless `b` is NULL.
  void (*combine)(void *pass, int64_t begin, int64_t end);
} cg_channel_loops;

typedef struct {
  cg_channel_loops of[CG_DTYPE_COUNT];
} cg_batch_norm_table;
CG_DECLARE_SIMD(cg_batch_norm_table, cg_batch_norm_kernels)
