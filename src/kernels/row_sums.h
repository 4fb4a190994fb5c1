// Weighted sums of a few rows picked from many: the inner loop of a convolution's gradients that skips zeros.
#pragma once

#include "kernels/sparse_matmul.h"

enum { CG_FEWEST_SUM_COLUMNS = 48 };

// Sum s has the entries from starts[s] up to starts[s + 1]. It is added to the row at sums + sum_offsets[s].
// Entry e stands for values[e] times the row at rows + terms[e] * row_stride. Rows may overlap each other.
typedef struct {
  int64_t count, columns; // at least CG_FEWEST_SUM_COLUMNS
  const int32_t *starts;
  cg_nonzeros entries;
  const float *rows;
  int64_t row_stride;
  float *sums;
  const int64_t *sum_offsets;
} cg_row_sums;

typedef struct {
  void (*add)(const cg_row_sums *sums);

  // Zero times a NaN or an infinity is NaN, so zeros may be skipped only if the rows are finite.
  bool (*are_finite)(const float *x, int64_t count);
} cg_row_sums_table;
CG_DECLARE_SIMD(cg_row_sums_table, cg_row_sums_kernels)
