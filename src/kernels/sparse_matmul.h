// A float32 product that skips the zeros of its first operand, such as blank pixels or what follows a ReLU.
//
// Each row of `a` becomes a list of its non-zeros. `b` is packed a panel of columns at a time; a row's sums for
// one panel stay in registers while the list picks which rows of the panel to add.
#pragma once

#include "kernels/blas.h"
#include "kernels/dispatch.h"

typedef struct {
  uint32_t term; // a row of b
  float value;
} cg_nonzero;

typedef struct {
  int lanes, most_vectors; // a panel is 1 .. most_vectors vectors wide

  // Writes the non-zeros of x[0], x[stride], ... and returns how many. `list` needs room for count + lanes.
  int64_t (*list_nonzeros)(const float *x, int64_t count, int64_t stride, cg_nonzero *list);

  // Copies columns [column, column + columns) of b to panel[k, vectors * lanes], padded with zeros.
  // Returns whether they were all finite.
  bool (*pack)(const cg_product *product, int64_t column, int64_t columns, float *panel);

  // c[rows, columns] from the lists: row r has list[starts[r]] up to list[starts[r + 1]].
  void (*multiply)(const cg_nonzero *list, const int32_t *starts, int64_t rows, const float *panel,
                   int64_t columns, float *c, int64_t c_stride);
} cg_sparse_table;
CG_DECLARE_SIMD(cg_sparse_table, cg_sparse_kernels)

// Judges from the shape and a sample of `a`.
bool cg_sparse_matmul_pays(const cg_product *product);

// Returns false, with `c` undefined, if memory is short or `b` holds a NaN or an infinity: zero times those is
// NaN, so their zeros may not be skipped.
bool cg_sparse_matmul(const cg_product *product);
