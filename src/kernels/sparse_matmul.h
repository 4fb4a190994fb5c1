// A float32 product that skips the zeros of its first operand, such as blank pixels or what follows a ReLU.
//
// Each row of `a` becomes a list of its non-zeros. `b` is packed a panel of columns at a time; a row's sums
// for one panel stay in registers while the list picks which rows of the panel to add.
#pragma once

#include "kernels/blas.h"
#include "kernels/dispatch.h"

// Entry e of a list says that values[e] multiplies row terms[e] of b.
typedef struct {
  int32_t *terms;
  float *values;
} cg_nonzeros;

typedef struct {
  int lanes, most_vectors; // a panel is 1 .. most_vectors vectors wide

  // Appends the non-zeros of x[0], x[stride], ... to a list of `listed` entries, and returns its new length.
  // The list needs room for `lanes` entries more than it can get.
  int32_t (*list_nonzeros)(const float *x, int32_t count, int64_t stride, cg_nonzeros list, int32_t listed);

  // Copies columns [column, column + columns) of b to panel[k, vectors * lanes], padded with zeros.
  // Returns whether they were all finite.
  bool (*pack)(const cg_product *product, int64_t column, int64_t columns, float *panel);

  // c[rows, columns] from the lists: row r has the entries from starts[r] up to starts[r + 1].
  void (*multiply)(cg_nonzeros list, const int32_t *starts, int64_t rows, const float *panel, int64_t columns,
                   float *c, int64_t c_stride);
} cg_sparse_table;
CG_DECLARE_SIMD(cg_sparse_table, cg_sparse_kernels)

// Judges from the shape and a sample of `a`.
bool cg_sparse_matmul_pays(const cg_product *product);

// Returns false, with `c` undefined, if memory is short or `b` holds a NaN or an infinity: zero times those
// is NaN, so their zeros may not be skipped.
bool cg_sparse_matmul(const cg_product *product);
