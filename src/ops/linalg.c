// Solvers, determinants and decompositions of the matrices in the last two axes.
#include "kernels/linalg.h"
#include "ops/support/matrices.h"

enum { SOLVE, SOLVE_TRIANGULAR, DETERMINANT, LOG_DETERMINANT, CHOLESKY, EIGEN, QR, SVD };

// False for an attribute that the op does not have.
static bool flag(const cg_call *call, const char *name) {
  return cg_has_attr(call, name) && cg_int_attr(call, name);
}

static bool with_squares(const cg_call *call, cg_matrices *a) {
  if (!cg_with_matrices(call, 0, a)) return false;
  if (!cg_dim_merge(&a->rows, a->columns))
    return cg_invalid(call, "'%s' must be square in its last two axes, but has shape %s", cg_in_name(call, 0),
                      CG_SHAPE_TEXT(cg_in(call, 0)));
  a->columns = a->rows;
  return true;
}

static bool infer_square(cg_call *call) {
  cg_matrices a;
  if (!with_squares(call, &a)) return false;
  *cg_out(call, 0) = cg_batch_of_matrices(a.batch, a.rows, a.rows);
  return true;
}

static bool infer_determinant(cg_call *call) {
  cg_matrices a;
  if (!with_squares(call, &a)) return false;
  for (int k = 0; k < call->node->output_count; k++) *cg_out(call, k) = a.batch;
  return true;
}

static bool infer_solve(cg_call *call) {
  cg_matrices a, b;
  if (!with_squares(call, &a) || !cg_with_matrices(call, 1, &b)) return false;
  if (!cg_shape_merge(&a.batch, &b.batch) || !cg_dim_merge(&a.rows, b.rows))
    return cg_invalid(call,
                      "'matrix' and 'rhs' must agree in all axes but the last, but have shapes %s and %s",
                      CG_SHAPE_TEXT(cg_in(call, 0)), CG_SHAPE_TEXT(cg_in(call, 1)));
  *cg_out(call, 0) = cg_batch_of_matrices(a.batch, a.rows, b.columns);
  return true;
}

// Here and for Svd, vectors that are not asked for have the shape [0].
static bool infer_eigen(cg_call *call) {
  cg_matrices a;
  if (!with_squares(call, &a)) return false;
  *cg_out(call, 0) = cg_batch_of_vectors(a.batch, a.rows);
  *cg_out(call, 1) =
      flag(call, "compute_v") ? cg_batch_of_matrices(a.batch, a.rows, a.rows) : cg_vector_shape(0);
  return true;
}

static bool infer_qr(cg_call *call) {
  cg_matrices a;
  if (!cg_with_matrices(call, 0, &a)) return false;
  int64_t inner = flag(call, "full_matrices") ? a.rows : cg_smaller_side(&a);
  *cg_out(call, 0) = cg_batch_of_matrices(a.batch, a.rows, inner);
  *cg_out(call, 1) = cg_batch_of_matrices(a.batch, inner, a.columns);
  return true;
}

static bool infer_svd(cg_call *call) {
  cg_matrices a;
  if (!cg_with_matrices(call, 0, &a)) return false;
  *cg_out(call, 0) = cg_batch_of_vectors(a.batch, cg_smaller_side(&a));
  for (int k = 1; k <= 2; k++) {
    int64_t rows = k == 1 ? a.rows : a.columns,
            columns = flag(call, "full_matrices") ? rows : cg_smaller_side(&a);
    *cg_out(call, k) =
        flag(call, "compute_uv") ? cg_batch_of_matrices(a.batch, rows, columns) : cg_vector_shape(0);
  }
  return true;
}

static bool run_routine(cg_call *call) {
  static cg_matrix_routine *const routines[] = {
      cg_solve,    cg_solve_triangular, cg_determinant, cg_log_determinant,
      cg_cholesky, cg_symmetric_eigen,  cg_qr,          cg_svd};
  cg_matrix_job job = {.a = call->inputs[0],
                       .b = call->node->input_count > 1 ? call->inputs[1] : NULL,
                       .results = call->outputs,
                       .adjoint = flag(call, "adjoint"),
                       .lower = flag(call, "lower"),
                       .with_vectors = flag(call, "compute_v") || flag(call, "compute_uv"),
                       .full_matrices = flag(call, "full_matrices")};
  return cg_for_each_matrix(&job, call->node->output_count, routines[call->node->op->variant], call->error);
}

static cg_op ops[] = {
    {"MatrixInverse", "input:T", "T", "adjoint:bool=false T:floating", infer_square, run_routine, 0, SOLVE},
    {"MatrixSolve", "matrix:T rhs:T", "T", "adjoint:bool=false T:floating", infer_solve, run_routine, 0,
     SOLVE},
    {"MatrixTriangularSolve", "matrix:T rhs:T", "T", "lower:bool=true adjoint:bool=false T:floating",
     infer_solve, run_routine, 0, SOLVE_TRIANGULAR},
    {"MatrixDeterminant", "input:T", "T", "T:floating", infer_determinant, run_routine, 0, DETERMINANT},
    {"LogMatrixDeterminant", "input:T", "sign:T log_abs_determinant:T", "T:floating", infer_determinant,
     run_routine, 0, LOG_DETERMINANT},
    {"Cholesky", "input:T", "T", "T:floating", infer_square, run_routine, 0, CHOLESKY},
    {"SelfAdjointEigV2", "input:T", "e:T v:T", "compute_v:bool=true T:floating", infer_eigen, run_routine, 0,
     EIGEN},
    {"Qr", "input:T", "q:T r:T", "full_matrices:bool=false T:floating", infer_qr, run_routine, 0, QR},
    {"Svd", "input:T", "s:T u:T v:T", "compute_uv:bool=true full_matrices:bool=false T:floating", infer_svd,
     run_routine, 0, SVD},
};
CG_OP_FAMILY(linalg, ops);
