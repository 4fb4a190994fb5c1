// Solvers and decompositions, as routines for cg_for_each_matrix. Below, k is the smaller side of `a`.
#pragma once

#include "kernels/lapack.h"

// a^-1 b, or a^-1 without `b`. With `adjoint`, a is transposed first.
cg_matrix_routine cg_solve;

// The same from the `lower` or upper triangle of a alone.
cg_matrix_routine cg_solve_triangular;

cg_matrix_routine cg_determinant;

// The determinant's sign, and the logarithm of its magnitude.
cg_matrix_routine cg_log_determinant;

// These two read only the lower triangle. Eigenvalues ascend; `with_vectors`, the second result has a column
// for each.
cg_matrix_routine cg_cholesky, cg_symmetric_eigen;

// q and r. With `full_matrices`, q is square; otherwise it has k columns.
cg_matrix_routine cg_qr;

// The singular values, descending, and `with_vectors` u and v: square with `full_matrices`, else of k
// columns.
cg_matrix_routine cg_svd;
