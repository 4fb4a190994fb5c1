// Two-dimensional convolution and its two gradients, for any numeric type (depthwise: float32 and float64).
#pragma once

#include "kernels/window.h"
#include "tensor/tensor.h"

// The operand that is computed from the other two. For the last two, `outputs` holds the outputs' gradient.
typedef enum { CG_CONVOLUTION_OUTPUTS, CG_CONVOLUTION_IMAGES, CG_CONVOLUTION_FILTER } cg_convolution_result;

typedef struct {
  cg_convolution_result result;
  bool depthwise;
  cg_window window;
  cg_tensor *images;  // [batch, y.cells, x.cells, channels]
  cg_tensor *filter;  // [y.taps, x.taps, channels, filters]
  cg_tensor *outputs; // [batch, y.windows, x.windows, filters], or channels * filters if depthwise
} cg_convolution;

bool cg_convolve(const cg_convolution *convolution, cg_error *error);
