// LAPACK, one matrix of a batch at a time. Each is copied into column-major float64, which LAPACK may
// overwrite; so float32 results are rounded once, at the end.
#pragma once

#include "tensor/tensor.h"

// Fortran takes every argument by address, and then the length of each string.
typedef struct {
  void (*dgetrf)(const int *m, const int *n, double *a, const int *lda, int *pivots, int *info);
  void (*dgetrs)(const char *trans, const int *n, const int *nrhs, const double *a, const int *lda,
                 const int *pivots, double *b, const int *ldb, int *info, size_t);
  void (*dtrtrs)(const char *uplo, const char *trans, const char *diag, const int *n, const int *nrhs,
                 const double *a, const int *lda, double *b, const int *ldb, int *info, size_t, size_t,
                 size_t);
  void (*dpotrf)(const char *uplo, const int *n, double *a, const int *lda, int *info, size_t);
  void (*dsyevd)(const char *jobz, const char *uplo, const int *n, double *a, const int *lda, double *w,
                 double *work, const int *lwork, int *iwork, const int *liwork, int *info, size_t, size_t);
  void (*dgeqrf)(const int *m, const int *n, double *a, const int *lda, double *tau, double *work,
                 const int *lwork, int *info);
  void (*dorgqr)(const int *m, const int *n, const int *k, double *a, const int *lda, const double *tau,
                 double *work, const int *lwork, int *info);
  void (*dgesdd)(const char *jobz, const int *m, const int *n, double *a, const int *lda, double *s,
                 double *u, const int *ldu, double *vt, const int *ldvt, double *work, const int *lwork,
                 int *iwork, int *info, size_t);
} cg_lapack;

// Element (i, j) is at data[i + j * rows].
typedef struct {
  int rows, columns;
  double *data;
} cg_matrix;

enum { CG_MAX_SCRATCH = 8 };

// The work on one batch. The caller sets the first three lines, and leaves the rest zeroed.
typedef struct {
  const cg_tensor *a, *b; // [..., rows, columns]; only the solvers have `b`
  cg_tensor *results;
  bool adjoint, lower, with_vectors, full_matrices;

  const cg_lapack *lapack;
  cg_error *error;
  int64_t index; // of the present matrix
  cg_tensor scratch[CG_MAX_SCRATCH];
  int scratch_count;
  bool out_of_memory;
} cg_matrix_job;

typedef bool cg_matrix_routine(cg_matrix_job *job);

// Calls the routine for each matrix of `a`, unless all results are empty. It all happens on the thread that
// runs Lua while the pool is idle, so the serial build of OpenBLAS needs no lock.
bool cg_for_each_matrix(cg_matrix_job *job, int result_count, cg_matrix_routine *routine, cg_error *error);

// These give memory that lasts until the routine returns. Check `out_of_memory` before using any of it.
void *cg_matrix_scratch(cg_matrix_job *job, cg_dtype dtype, int64_t count);
cg_matrix cg_matrix_identity(cg_matrix_job *job, int rows, int columns);
cg_matrix cg_matrix_read(cg_matrix_job *job, const cg_tensor *batch);

// Stores the present entry of a result. A vector is a matrix of one column, and a scalar one of one element.
void cg_matrix_write(const cg_matrix_job *job, int result, cg_matrix matrix, bool transposed);

static inline double *cg_matrix_at(cg_matrix matrix, int row, int column) {
  return &matrix.data[row + (int64_t)column * matrix.rows];
}
