// A float32 product for operands that are already in the cache. Unlike OpenBLAS it reads `a` where it lies,
// and packing `a` costs as much as a good part of the product when there are only a few dozen columns.
#pragma once

#include "kernels/blas.h"
#include "kernels/dispatch.h"

// The product is fastest when `m` is a multiple of this.
enum { CG_TILE_ROW_STEP = 6 };

typedef struct {
  // Runs on the calling thread, which may be a task's. `b` must not be transposed, and `k` must not be 0.
  void (*multiply)(const cg_product *product);

  // The same, with element [i, j] of `a` at the offset rows[i] + terms[j].
  void (*multiply_indexed)(const cg_product *product, const int64_t *rows, const int64_t *terms);
} cg_tile_product_table;
CG_DECLARE_SIMD(cg_tile_product_table, cg_tile_product_kernels)
