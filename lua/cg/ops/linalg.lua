-- cg.linalg: the functions on matrices, under the names that TensorFlow gives them in tf.linalg.
local decompose = require("cg.ops.decompose")
local diagonal = require("cg.ops.diagonal")
local solve = require("cg.ops.solve")
local tensordot = require("cg.ops.tensordot")

return require("cg.core.api").namespace("cg.linalg", {
  {
    band_part = diagonal.matrix_band_part,
    cholesky = decompose.cholesky,
    cholesky_solve = solve.cholesky_solve,
    det = solve.matrix_determinant,
    diag = diagonal.matrix_diag,
    diag_part = diagonal.matrix_diag_part,
    eigh = decompose.self_adjoint_eig,
    eigvalsh = decompose.self_adjoint_eigvals,
    eye = diagonal.eye,
    inv = solve.matrix_inverse,
    matmul = require("cg.ops.matmul").matmul,
    matrix_transpose = tensordot.matrix_transpose,
    norm = require("cg.ops.norm").norm,
    qr = decompose.qr,
    set_diag = diagonal.matrix_set_diag,
    slogdet = solve.slogdet,
    solve = solve.matrix_solve,
    svd = decompose.svd,
    tensor_diag = diagonal.diag,
    tensor_diag_part = diagonal.diag_part,
    tensordot = tensordot.tensordot,
    trace = diagonal.trace,
    transpose = tensordot.matrix_transpose,
    triangular_solve = solve.matrix_triangular_solve,
  },
})
