#include "kernels/lapack.h"

#include "kernels/blas.h"

#include <string.h>

// LAPACK counts in ints, and its largest work area is a little over four times its matrix.
enum { MOST_ELEMENTS = 1 << 28 };

static const cg_lapack *load(cg_error *error) {
  static cg_lapack lapack;
  static bool loaded;
  if (loaded) return &lapack;
  if (!cg_blas_load(error)) return NULL;
#define FIND(name) (lapack.name = (__typeof__(lapack.name))cg_blas_symbol(#name "_"))
  loaded = FIND(dgetrf) && FIND(dgetrs) && FIND(dtrtrs) && FIND(dpotrf) && FIND(dsyevd) && FIND(dgeqrf) &&
           FIND(dorgqr) && FIND(dgesdd);
  if (!loaded) cg_error_set(error, CG_FAILED_PRECONDITION, "libopenblas.so.0 was built without LAPACK");
  return loaded ? &lapack : NULL;
}

bool cg_for_each_matrix(cg_matrix_job *job, int result_count, cg_matrix_routine *routine, cg_error *error) {
  int64_t count = cg_shape_span(&job->a->shape, 0, job->a->shape.rank - 2), largest = 0;
  for (int k = 0; k < result_count; k++) largest = cg_max(largest, cg_tensor_count(&job->results[k]));
  if (largest == 0 || count == 0) return true;
  if (cg_max(largest, cg_tensor_count(job->a)) / count > MOST_ELEMENTS)
    return cg_fail(error, CG_RESOURCE_EXHAUSTED, "LAPACK cannot take a matrix of more than 2^28 elements");
  job->error = error;
  job->lapack = load(error);
  bool succeeded = job->lapack != NULL;
  for (job->index = 0; succeeded && job->index < count; job->index++) {
    succeeded = routine(job);
    while (job->scratch_count > 0) cg_tensor_release(&job->scratch[--job->scratch_count]);
  }
  return succeeded;
}

void *cg_matrix_scratch(cg_matrix_job *job, cg_dtype dtype, int64_t count) {
  cg_tensor *scratch = &job->scratch[job->scratch_count];
  job->out_of_memory =
      job->out_of_memory || !cg_tensor_new(scratch, dtype, cg_vector_shape(count), job->error);
  if (job->out_of_memory) return NULL;
  job->scratch_count++;
  return scratch->data;
}

cg_matrix cg_matrix_identity(cg_matrix_job *job, int rows, int columns) {
  cg_matrix matrix = {rows, columns, cg_matrix_scratch(job, CG_FLOAT64, (int64_t)rows * columns)};
  if (!matrix.data) return matrix;
  memset(matrix.data, 0, (size_t)rows * (size_t)columns * sizeof(double));
  for (int k = 0; k < rows && k < columns; k++) *cg_matrix_at(matrix, k, k) = 1;
  return matrix;
}

cg_matrix cg_matrix_read(cg_matrix_job *job, const cg_tensor *batch) {
  const int64_t *sides = batch->shape.dims + batch->shape.rank - 2;
  cg_matrix matrix = {(int)sides[0], (int)sides[1], cg_matrix_scratch(job, CG_FLOAT64, sides[0] * sides[1])};
  int64_t at = job->index * sides[0] * sides[1];
  for (int row = 0; matrix.data && row < matrix.rows; row++)
    for (int column = 0; column < matrix.columns; column++, at++)
      *cg_matrix_at(matrix, row, column) =
          batch->dtype == CG_FLOAT32 ? ((const float *)batch->data)[at] : ((const double *)batch->data)[at];
  return matrix;
}

void cg_matrix_write(const cg_matrix_job *job, int result, cg_matrix matrix, bool transposed) {
  const cg_tensor *batch = &job->results[result];
  int rows = transposed ? matrix.columns : matrix.rows, columns = transposed ? matrix.rows : matrix.columns;
  int64_t at = job->index * rows * columns;
  for (int i = 0; i < rows; i++) {
    for (int j = 0; j < columns; j++, at++) {
      double value = transposed ? *cg_matrix_at(matrix, j, i) : *cg_matrix_at(matrix, i, j);
      if (batch->dtype == CG_FLOAT32)
        ((float *)batch->data)[at] = (float)value;
      else
        ((double *)batch->data)[at] = value;
    }
  }
}
