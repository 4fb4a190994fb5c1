// The float32 product. A block of `b` is packed into panels a few vectors wide and stays in the second-level
// cache, while the rows of `a`, read where they lie, pass by it a few at a time with their sums in registers.
//
// The order of an element's sum depends on the shape alone, however the product is cut into tasks.
#pragma once

#include "kernels/blas.h"
#include "kernels/dispatch.h"

enum { CG_PRODUCT_ROWS = 6, CG_MOST_BLOCK_TERMS = 320 };

typedef struct {
  int lanes, panel_columns;

  // Copies all of `b` to panels of [k, width], one after the other. The last is only as many vectors wide as
  // it needs, and padded with zeros. Returns whether all values were finite.
  bool (*pack)(const cg_product *product, int64_t width, float *panels);

  // On the calling thread, for 1 <= k <= CG_MOST_BLOCK_TERMS. The panels are panel_columns wide. Without them
  // `b` is read in place: it must not be transposed, and n must be a multiple of the lanes.
  void (*multiply)(const cg_product *product, const float *panels);

  // For n = 1 and an `a` that is not transposed; `b` is contiguous.
  void (*multiply_vector)(const cg_product *product);
} cg_dense_table;
CG_DECLARE_SIMD(cg_dense_table, cg_dense_kernels)

// The part of a product that has these rows, columns and terms. It accumulates unless its terms are the
// first.
static inline cg_product cg_product_part(const cg_product *p, int64_t row, int64_t rows, int64_t column,
                                         int64_t columns, int64_t term, int64_t terms) {
  int64_t size = (int64_t)cg_dtype_size(p->dtype);
  cg_product part = *p;
  part.m = cg_min(rows, p->m - row);
  part.n = cg_min(columns, p->n - column);
  part.k = cg_min(terms, p->k - term);
  part.a = (const char *)p->a + size * (p->transpose_a ? term * p->a_stride + row : row * p->a_stride + term);
  part.b = (const char *)p->b +
           size * (p->transpose_b ? column * p->b_stride + term : term * p->b_stride + column);
  part.c = (char *)p->c + size * (row * p->c_stride + column);
  part.accumulate |= term > 0;
  return part;
}

// Packs all of `b`, for several products.
int64_t cg_dense_packed_floats(int64_t k, int64_t n);
void cg_dense_pack(const cg_product *product, float *packed);

// No size may be 0. `packed` may be NULL.
bool cg_dense_matmul(const cg_product *product, const float *packed, cg_error *error);
