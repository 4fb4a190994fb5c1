-- Linear systems, inverses and determinants, for the square matrices in the last two axes of a tensor.
local build = require("cg.core.build")
local derivative = require("cg.ops.derivative")
local diagonal = require("cg.ops.diagonal")
local matmul = require("cg.ops.matmul").matmul
local shapes = require("cg.ops.shapes")

local M = {}

---The inverse of each matrix. One that is singular, or holds NaN or infinity, fails the run.
---
---    print(cg.Session():run(cg.matrix_inverse({ { 2, 0 }, { 0, 4 } }))[2][2]) --> 0.25
---@param input cg.TensorLike
---@param adjoint? boolean Transposes the matrices first.
---@param name? string
---@return cg.Tensor
function M.matrix_inverse(input, adjoint, name)
  return build.op("MatrixInverse", { input }, { adjoint = adjoint }, name)
end

-- For Y = A^-1: dA = -Y' dY Y'.
derivative.by_input("MatrixInverse", function(grad, op)
  local y, adjoint = op.outputs[1], op:get_attr("adjoint")
  return -matmul(y, matmul(grad, y, adjoint, not adjoint), not adjoint)
end)

---The X with `matrix` X = `rhs`. It is faster and more exact than multiplying by the inverse.
---
---    local x = cg.matrix_solve({ { 2, 1 }, { 1, 3 } }, { { 5 }, { 10 } })
---    print(cg.Session():run(x):reshape({ 2 })) --> [1. 3.]
---@param matrix cg.TensorLike Of shape [..., m, m].
---@param rhs cg.TensorLike Of shape [..., m, k].
---@param adjoint? boolean Transposes `matrix` first.
---@param name? string
---@return cg.Tensor
function M.matrix_solve(matrix, rhs, adjoint, name)
  return build.op("MatrixSolve", { matrix, rhs }, { adjoint = adjoint }, name)
end

---Like `matrix_solve`, for triangular matrices. The other triangle is not read.
---@param matrix cg.TensorLike Of shape [..., m, m].
---@param rhs cg.TensorLike Of shape [..., m, k].
---@param lower? boolean True if left out; false uses the upper triangle.
---@param adjoint? boolean Transposes the triangle first.
---@param name? string
---@return cg.Tensor
function M.matrix_triangular_solve(matrix, rhs, lower, adjoint, name)
  return build.op("MatrixTriangularSolve", { matrix, rhs }, { lower = lower, adjoint = adjoint }, name)
end

---For A X = B: dB solves A' dB = dX, and dA = -dB X'.
---@param op cg.Operation
---@param for_rhs cg.Tensor
---@return cg.Tensor
local function for_matrix(op, for_rhs)
  local x = op.outputs[1]
  return -(op:get_attr("adjoint") and matmul(x, for_rhs, false, true) or matmul(for_rhs, x, false, true))
end

derivative.joint("MatrixSolve", function(op, grads, wanted)
  local for_rhs = M.matrix_solve(op.inputs[1], grads[1], not op:get_attr("adjoint"))
  return { wanted[1] and for_matrix(op, for_rhs), for_rhs }
end)

derivative.joint("MatrixTriangularSolve", function(op, grads, wanted)
  local lower = op:get_attr("lower")
  local for_rhs = M.matrix_triangular_solve(op.inputs[1], grads[1], lower, not op:get_attr("adjoint"))
  return {
    wanted[1] and diagonal.matrix_band_part(for_matrix(op, for_rhs), lower and -1 or 0, lower and 0 or -1),
    for_rhs,
  }
end)

---The X with A X = `rhs`, given the Cholesky factor of A.
---@param chol cg.TensorLike What `cholesky` made of A.
---@param rhs cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.cholesky_solve(chol, rhs, name)
  return build.scope(
    name or "cholesky_solve",
    { chol, rhs },
    function() return M.matrix_triangular_solve(chol, M.matrix_triangular_solve(chol, rhs), true, true) end
  )
end

---The determinant of each matrix. Its gradient needs the inverse, so that fails for a singular matrix.
---
---    print(cg.Session():run(cg.matrix_determinant({ { 1, 2 }, { 3, 4 } }))) --> -2
---@param input cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.matrix_determinant(input, name) return build.op("MatrixDeterminant", { input }, nil, name) end

---The sign of each determinant and the logarithm of its magnitude, which stay in range where it would not.
---@param input cg.TensorLike
---@param name? string
---@return cg.Tensor sign
---@return cg.Tensor log_abs_determinant
function M.slogdet(input, name)
  local outputs = build.node("LogMatrixDeterminant", { input }, nil, name).outputs
  return outputs[1], outputs[2]
end

---The gradient of log |det A| is the transpose of A^-1.
---@param grad cg.Tensor One number for each matrix.
---@param a cg.Tensor
---@return cg.Tensor
local function through_log_determinant(grad, a)
  return shapes.expand_dims(shapes.expand_dims(grad, -1), -1) * M.matrix_inverse(a, true)
end
derivative.unary(
  "MatrixDeterminant",
  function(grad, a, det) return through_log_determinant(grad * det, a) end
)
derivative.joint(
  "LogMatrixDeterminant",
  function(op, grads) return { grads[2] and through_log_determinant(grads[2], op.inputs[1]) } end
)

return M
