// A patch is what one window sees: [y.taps, x.taps, channels], with zeros for padding. A tile holds the
// patches of successive positions as the rows of a matrix, which makes convolution a product with the filter.
#pragma once

#include "kernels/dispatch.h"
#include "kernels/window.h"
#include "tensor/dtype.h"

typedef struct {
  const cg_window *window;
  int64_t first, count; // the positions
  void *patches;        // [count, cg_patch_size]
} cg_tile;

typedef struct {
  void (*gather)(const cg_tile *tile, const void *images);

  // The transpose of `gather`: adds the patches to the images, but only to the rows [low, high) of each.
  void (*scatter)(const cg_tile *tile, void *images, int64_t low, int64_t high);
} cg_patch_functions;

typedef struct {
  cg_patch_functions of[CG_DTYPE_COUNT];
} cg_patch_table;
CG_DECLARE_SIMD(cg_patch_table, cg_patch_kernels)
