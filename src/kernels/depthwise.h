// What takes the place of the matrix products in a depthwise convolution, where each channel has filters of
// its own: outputs[p, c, m] is the sum over t of patches[p, t, c] * filter[t, c, m].
#pragma once

#include "kernels/patches.h"

// `filter` is [taps, channels, multiplier] and `outputs` is [tile->count, channels, multiplier].
typedef void cg_depthwise_function(const cg_tile *tile, void *filter, void *outputs, int64_t multiplier);

// Each computes the operand that it is named after from the other two; `filter` adds to what is there.
typedef struct {
  cg_depthwise_function *outputs, *patches, *filter;
} cg_depthwise_functions;

typedef struct {
  cg_depthwise_functions of[CG_DTYPE_COUNT];
} cg_depthwise_table;
CG_DECLARE_SIMD(cg_depthwise_table, cg_depthwise_kernels)
