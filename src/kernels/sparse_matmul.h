// A float32 product that skips the zeros of its first operand, such as blank pixels or what follows a ReLU.
//
// It goes through the terms a block at a time. Each row of `a` becomes a list of its non-zeros there. A panel
// of `b` is packed so that it stays in the first-level cache, and a row's sums stay in registers while its
// list picks which rows of the panel to add.
#pragma once

#include "kernels/blas.h"
#include "kernels/dispatch.h"

// Entry e of a list says that values[e] multiplies row terms[e] of b.
typedef struct {
  int32_t *terms;
  float *values;
} cg_nonzeros;

// Row r has the entries from starts[r] up to starts[r + 1].
typedef struct {
  cg_nonzeros entries;
  int32_t *starts;
} cg_row_lists;

typedef struct {
  int panel_columns;

  // Appends the non-zeros of x to a list of `listed` entries, and returns its new length. The list needs room
  // for 16 entries more than it can get.
  int32_t (*list_nonzeros)(const float *x, int32_t count, cg_nonzeros list, int32_t listed);

  // The lists of `a`, which is not transposed. They need room for k + 1 entries a row, and 16 more.
  void (*list_rows)(const cg_product *product, cg_row_lists lists);

  // For n <= panel_columns. Meanwhile it fetches the `b` of `next`, which may be NULL, into the cache.
  void (*multiply)(const cg_product *product, cg_row_lists lists, const float *panel, const cg_product *next);
} cg_sparse_table;
CG_DECLARE_SIMD(cg_sparse_table, cg_sparse_kernels)

// Judges from the shape and a sample of `a`.
bool cg_sparse_matmul_pays(const cg_product *product);

// Returns false, with `c` undefined, if memory is short or `b` holds a NaN or an infinity: zero times those
// is NaN, so their zeros may not be skipped.
bool cg_sparse_matmul(const cg_product *product);
