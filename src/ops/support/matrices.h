// Shapes of batches of matrices, [..., rows, columns].
#pragma once

#include "ops/support/infer.h"

typedef struct {
  cg_shape batch;
  int64_t rows, columns;
} cg_matrices;

static inline bool cg_with_matrices(const cg_call *call, int input, cg_matrices *matrices) {
  const cg_shape *shape = cg_in(call, input);
  if (!cg_with_rank_at_least(call, input, 2)) return false;
  *matrices = (cg_matrices){*shape, cg_dim(shape, shape->rank - 2), cg_dim(shape, shape->rank - 1)};
  if (shape->rank != CG_ANY) matrices->batch.rank -= 2;
  return true;
}

// The length of the diagonal, or CG_ANY.
static inline int64_t cg_smaller_side(const cg_matrices *matrices) {
  return matrices->rows == CG_ANY || matrices->columns == CG_ANY ? CG_ANY
                                                                 : cg_min(matrices->rows, matrices->columns);
}

// The batch must have room for the new axes.
static inline cg_shape cg_batch_of_vectors(cg_shape batch, int64_t size) {
  if (batch.rank != CG_ANY) cg_shape_insert(&batch, batch.rank, size);
  return batch;
}
static inline cg_shape cg_batch_of_matrices(cg_shape batch, int64_t rows, int64_t columns) {
  return cg_batch_of_vectors(cg_batch_of_vectors(batch, rows), columns);
}
