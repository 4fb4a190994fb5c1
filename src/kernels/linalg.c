#include "kernels/linalg.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

static const char NOT_FINITE[] = "holds NaN or infinity";
static const int ASK_FOR_SIZE = -1; // as the length of a work area

// `problem` is TensorFlow's message.
static bool refuse(const cg_matrix_job *job, const char *problem, const char *reason) {
  if (job->a->shape.rank == 2)
    return cg_fail(job->error, CG_INVALID_ARGUMENT, "%s The matrix %s", problem, reason);
  return cg_fail(job->error, CG_INVALID_ARGUMENT, "%s Matrix %" PRId64 " of the batch %s", problem,
                 job->index, reason);
}

static bool is_finite(cg_matrix a) {
  bool finite = true;
  for (int at = 0; at < a.rows * a.columns; at++) finite &= isfinite(a.data[at]) != 0;
  return finite;
}

static void fill_with_nan(cg_matrix a) {
  for (int at = 0; at < a.rows * a.columns; at++) a.data[at] = NAN;
}

static void clear_above_diagonal(cg_matrix a) {
  for (int column = 0; column < a.columns; column++)
    for (int row = 0; row < column; row++) *cg_matrix_at(a, row, column) = 0;
}

// What dgetrf does, but it divides by the pivots, as TensorFlow does for small matrices, where OpenBLAS
// multiplies by their reciprocals. So two equal rows cancel exactly.
static void eliminate(cg_matrix a, int *pivots) {
  for (int k = 0; k < a.rows; k++) {
    double *factors = cg_matrix_at(a, 0, k);
    int best = k;
    for (int row = k + 1; row < a.rows; row++)
      if (fabs(factors[row]) > fabs(factors[best])) best = row;
    pivots[k] = best + 1;
    if (factors[best] == 0) continue;
    for (int column = 0; column < a.rows; column++) {
      double *values = cg_matrix_at(a, 0, column), held = values[k];
      values[k] = values[best];
      values[best] = held;
    }
    for (int row = k + 1; row < a.rows; row++) factors[row] /= factors[k];
    for (int column = k + 1; column < a.rows; column++) {
      double *values = cg_matrix_at(a, 0, column);
      for (int row = k + 1; row < a.rows; row++) values[row] -= factors[row] * values[k];
    }
  }
}

// Overwrites a square matrix with L and U, and returns whether it is regular. A pivot that is no more than
// the rounding error of the terms that cancelled in it is made 0.
static bool factorize(const cg_matrix_job *job, cg_matrix a, int *pivots) {
  enum { SMALL = 16 };
  int n = a.rows, info;
  bool regular = true;
  if (n <= SMALL)
    eliminate(a, pivots);
  else
    job->lapack->dgetrf(&n, &n, a.data, &n, pivots, &info);
  for (int k = 0; k < n; k++) {
    double *pivot = cg_matrix_at(a, k, k), noise = 0;
    for (int j = 0; j < k; j++)
      noise += 2 * DBL_EPSILON * fabs(*cg_matrix_at(a, k, j) * *cg_matrix_at(a, j, k));
    if (isfinite(noise) && fabs(*pivot) <= noise) *pivot = 0;
    regular &= *pivot != 0;
  }
  return regular;
}

bool cg_solve(cg_matrix_job *job) {
  const char *failure = job->b ? "Input matrix is not invertible." : "Input is not invertible.";
  cg_matrix a = cg_matrix_read(job, job->a);
  cg_matrix b = job->b ? cg_matrix_read(job, job->b) : cg_matrix_identity(job, a.rows, a.rows);
  int n = a.rows, info, *pivots = cg_matrix_scratch(job, CG_INT32, n);
  if (job->out_of_memory) return false;
  if (!is_finite(a)) return refuse(job, failure, NOT_FINITE);
  if (!factorize(job, a, pivots)) return refuse(job, failure, "is singular");
  job->lapack->dgetrs(job->adjoint ? "T" : "N", &n, &b.columns, a.data, &n, pivots, b.data, &n, &info, 1);
  cg_matrix_write(job, 0, b, false);
  return true;
}

bool cg_solve_triangular(cg_matrix_job *job) {
  cg_matrix a = cg_matrix_read(job, job->a), b = cg_matrix_read(job, job->b);
  if (job->out_of_memory) return false;
  int n = a.rows, info;
  job->lapack->dtrtrs(job->lower ? "L" : "U", job->adjoint ? "T" : "N", "N", &n, &b.columns, a.data, &n,
                      b.data, &n, &info, 1, 1, 1);
  if (info != 0) return refuse(job, "Input matrix is not invertible.", "has a zero on its diagonal");
  cg_matrix_write(job, 0, b, false);
  return true;
}

// The determinant as fraction * 2^exponent, so that no partial product overflows.
static bool split_determinant(cg_matrix_job *job, double *fraction, int *exponent) {
  cg_matrix a = cg_matrix_read(job, job->a);
  int n = a.rows, *pivots = cg_matrix_scratch(job, CG_INT32, n);
  if (job->out_of_memory) return false;
  *fraction = is_finite(a) ? 1 : NAN;
  *exponent = 0;
  if (isnan(*fraction)) return true;
  factorize(job, a, pivots);
  for (int k = 0; k < n; k++) {
    int shift = 0;
    *fraction = frexp(*fraction * *cg_matrix_at(a, k, k) * (pivots[k] == k + 1 ? 1 : -1), &shift);
    *exponent += isfinite(*fraction) ? shift : 0;
  }
  if (*fraction == 0) *fraction = 0; // without a sign
  return true;
}

static void write_scalar(const cg_matrix_job *job, int result, double value) {
  cg_matrix_write(job, result, (cg_matrix){1, 1, &value}, false);
}

bool cg_determinant(cg_matrix_job *job) {
  double fraction;
  int exponent;
  if (!split_determinant(job, &fraction, &exponent)) return false;
  write_scalar(job, 0, ldexp(fraction, exponent));
  return true;
}

bool cg_log_determinant(cg_matrix_job *job) {
  double fraction;
  int exponent;
  if (!split_determinant(job, &fraction, &exponent)) return false;
  write_scalar(job, 0, fraction > 0 ? 1 : fraction < 0 ? -1 : fraction);
  write_scalar(job, 1, log(fabs(fraction)) + exponent * M_LN2);
  return true;
}

bool cg_cholesky(cg_matrix_job *job) {
  static const char failure[] = "Cholesky decomposition was not successful.";
  cg_matrix a = cg_matrix_read(job, job->a);
  if (job->out_of_memory) return false;
  clear_above_diagonal(a);
  if (!is_finite(a)) return refuse(job, failure, NOT_FINITE);
  int n = a.rows, info;
  job->lapack->dpotrf("L", &n, a.data, &n, &info, 1);
  if (info != 0) return refuse(job, failure, "is not positive definite");
  cg_matrix_write(job, 0, a, false);
  return true;
}

// The routines that iterate are kept from NaN and infinity, on which some versions never end.
bool cg_symmetric_eigen(cg_matrix_job *job) {
  static const char failure[] = "Self-adjoint eigen decomposition was not successful.";
  cg_matrix a = cg_matrix_read(job, job->a), values = cg_matrix_identity(job, a.rows, 1);
  if (job->out_of_memory) return false;
  clear_above_diagonal(a);
  if (!is_finite(a)) return refuse(job, failure, NOT_FINITE);
  const char *form = job->with_vectors ? "V" : "N";
  int n = a.rows, info, integer_count;
  double wanted;
  job->lapack->dsyevd(form, "L", &n, a.data, &n, values.data, &wanted, &ASK_FOR_SIZE, &integer_count,
                      &ASK_FOR_SIZE, &info, 1, 1);
  int work_size = (int)wanted, *integers = cg_matrix_scratch(job, CG_INT32, integer_count);
  double *work = cg_matrix_scratch(job, CG_FLOAT64, work_size);
  if (job->out_of_memory) return false;
  job->lapack->dsyevd(form, "L", &n, a.data, &n, values.data, work, &work_size, integers, &integer_count,
                      &info, 1, 1);
  if (info != 0) return refuse(job, failure, "made the iteration fail to converge");
  cg_matrix_write(job, 0, values, false);
  if (job->with_vectors) cg_matrix_write(job, 1, a, false);
  return true;
}

bool cg_qr(cg_matrix_job *job) {
  enum { BLOCK = 32 }; // any work area of one row is enough, and this many let LAPACK work in blocks
  cg_matrix a = cg_matrix_read(job, job->a);
  int m = a.rows, n = a.columns, k = (int)cg_min(m, n), inner = job->full_matrices ? m : k, info;
  int work_size = (int)cg_min((int64_t)BLOCK * cg_max(n, inner), INT32_MAX);
  cg_matrix q = cg_matrix_identity(job, m, inner), r = cg_matrix_identity(job, inner, n);
  double *scales = cg_matrix_scratch(job, CG_FLOAT64, k),
         *work = cg_matrix_scratch(job, CG_FLOAT64, work_size);
  if (job->out_of_memory) return false;
  if (k > 0) {
    job->lapack->dgeqrf(&m, &n, a.data, &m, scales, work, &work_size, &info);
    for (int column = 0; column < n; column++)
      for (int row = 0; row <= column && row < k; row++)
        *cg_matrix_at(r, row, column) = *cg_matrix_at(a, row, column);
    memcpy(q.data, a.data, (size_t)m * (size_t)k * sizeof(double));
    job->lapack->dorgqr(&m, &inner, &k, q.data, &m, scales, work, &work_size, &info);
  }
  cg_matrix_write(job, 0, q, false);
  cg_matrix_write(job, 1, r, false);
  return true;
}

static bool decompose(cg_matrix_job *job, cg_matrix a, cg_matrix s, cg_matrix u, cg_matrix vt) {
  const char *form = !job->with_vectors ? "N" : job->full_matrices ? "A" : "S";
  int info, *integers = cg_matrix_scratch(job, CG_INT32, 8 * (int64_t)s.rows);
  double wanted;
  if (job->out_of_memory) return false;
  job->lapack->dgesdd(form, &a.rows, &a.columns, a.data, &a.rows, s.data, u.data, &u.rows, vt.data, &vt.rows,
                      &wanted, &ASK_FOR_SIZE, integers, &info, 1);
  int work_size = (int)fmin(wanted, INT32_MAX);
  double *work = cg_matrix_scratch(job, CG_FLOAT64, work_size);
  if (job->out_of_memory) return false;
  job->lapack->dgesdd(form, &a.rows, &a.columns, a.data, &a.rows, s.data, u.data, &u.rows, vt.data, &vt.rows,
                      work, &work_size, integers, &info, 1);
  return info == 0 || refuse(job, "Singular value decomposition was not successful.",
                             "made the iteration fail to converge");
}

bool cg_svd(cg_matrix_job *job) {
  cg_matrix a = cg_matrix_read(job, job->a);
  int k = (int)cg_min(a.rows, a.columns);
  int m = job->with_vectors ? a.rows : 1, n = job->with_vectors ? a.columns : 1;
  bool square = job->full_matrices || !job->with_vectors;
  cg_matrix s = cg_matrix_identity(job, k, 1), u = cg_matrix_identity(job, m, square ? m : k),
            vt = cg_matrix_identity(job, square ? n : k, n);
  if (job->out_of_memory) return false;
  if (!is_finite(a)) {
    fill_with_nan(s);
    fill_with_nan(u);
    fill_with_nan(vt);
  } else if (k > 0 && !decompose(job, a, s, u, vt)) {
    return false;
  }
  cg_matrix_write(job, 0, s, false);
  if (job->with_vectors) cg_matrix_write(job, 1, u, false);
  if (job->with_vectors) cg_matrix_write(job, 2, vt, true);
  return true;
}
