-- Decompositions of the matrices in the last two axes of a tensor. In the formulas, dX is the gradient for X, X'
-- its transpose, and * the product element by element.
local build = require("cg.core.build")
local derivative = require("cg.ops.derivative")
local diagonal = require("cg.ops.diagonal")
local errors = require("cg.core.errors")
local join = require("cg.ops.join")
local matmul = require("cg.ops.matmul").matmul
local shapes = require("cg.ops.shapes")
local solve = require("cg.ops.solve")
local transposed = require("cg.ops.tensordot").matrix_transpose

local M = {}

---The lower triangle, with half of the diagonal.
---@param x cg.Tensor
---@return cg.Tensor
local function lower_half(x)
  return diagonal.matrix_set_diag(diagonal.matrix_band_part(x, -1, 0), diagonal.matrix_diag_part(x) * 0.5)
end

---1 / x, but 0 for 0.
---@param x cg.Tensor
---@return cg.Tensor
local function safe_reciprocal(x) return x / (x * x + 1e-20) end

---F[i, j] = 1 / (values[j] - values[i]). It is 0 for equal values, whose vectors have no derivative.
---@param values cg.Tensor
---@return cg.Tensor
local function inverse_gaps(values)
  local inverses = safe_reciprocal(shapes.expand_dims(values, -2) - shapes.expand_dims(values, -1))
  -- The diagonal is 0 already, but its slope of 1e20 would swamp a second derivative.
  return diagonal.matrix_set_diag(inverses, build.op("ZerosLike", { values }))
end

---Rows less columns, if both are known.
---@param a cg.Tensor
---@return integer?
local function excess_rows(a)
  local dims = a:_dims()
  return dims and math.min(dims[#dims - 1], dims[#dims]) >= 0 and dims[#dims - 1] - dims[#dims] or nil
end

---@param op cg.Operation
local function refuse_full_matrices(op)
  local reason = "the columns that full_matrices adds are arbitrary; leave that option out"
  errors.raise("LookupError", "there is no gradient through %s: %s", op:_label(), reason)
end

---The lower triangular L with L L' = `input`, of which only the lower triangle is read. A matrix that is not
---positive definite fails the run.
---
---    print(cg.Session():run(cg.cholesky({ { 4, 2 }, { 2, 10 } }))[2]) --> [1. 3.]
---@param input cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.cholesky(input, name) return build.op("Cholesky", { input }, nil, name) end

-- dA is the symmetric part of L^-T lower_half(L' dL) L^-1.
derivative.unary("Cholesky", function(grad, _, l)
  local left = solve.matrix_triangular_solve(l, lower_half(matmul(l, grad, true)), true, true)
  local both = solve.matrix_triangular_solve(l, transposed(left), true, true)
  return (both + transposed(both)) * 0.5
end)

---The eigenvalues, in ascending order, and the eigenvectors of symmetric matrices. Only the lower triangle is read.
---
---    local values, vectors = cg.self_adjoint_eig({ { 2, 1 }, { 1, 2 } })
---    print(cg.Session():run(values)) --> [1. 3.]
---    print(vectors.shape) --> (2, 2)
---@param tensor cg.TensorLike
---@param name? string
---@return cg.Tensor e
---@return cg.Tensor v A column of length 1 for each eigenvalue. Its sign is arbitrary.
function M.self_adjoint_eig(tensor, name)
  local outputs = build.node("SelfAdjointEigV2", { tensor }, nil, name).outputs
  return outputs[1], outputs[2]
end

---The eigenvalues of symmetric matrices, in ascending order. Only the lower triangle is read.
---@param tensor cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.self_adjoint_eigvals(tensor, name)
  return build.op("SelfAdjointEigV2", { tensor }, { compute_v = false }, name)
end

-- dA = V (diag(de) + F * V' dV) V', folded into the triangle that was read.
derivative.joint("SelfAdjointEigV2", function(op, grads)
  local has_vectors, e, v = op:get_attr("compute_v"), op.outputs[1], op.outputs[2]
  if not has_vectors then v = select(2, M.self_adjoint_eig(op.inputs[1])) end
  local middle = diagonal.matrix_diag(grads[1] or build.op("ZerosLike", { e }))
  if has_vectors and grads[2] then middle = middle + inverse_gaps(e) * matmul(v, grads[2], true) end
  local full = matmul(v, matmul(middle, v, false, true))
  return { lower_half(full + transposed(full)) }
end)

---Q with orthonormal columns and upper triangular R, such that Q R = `input`.
---
---    local q, r = cg.qr(cg.ones({ 5, 3 }))
---    print(q.shape) --> (5, 3)
---    print(r.shape) --> (3, 3)
---@param input cg.TensorLike Of shape [..., m, n].
---@param full_matrices? boolean Gives Q m columns, and not min(m, n).
---@param name? string
---@return cg.Tensor q
---@return cg.Tensor r
function M.qr(input, full_matrices, name)
  local outputs = build.node("Qr", { input }, { full_matrices = full_matrices }, name).outputs
  return outputs[1], outputs[2]
end

-- Split A = [X Y] and R = [U V] so that U is square; Y and V are empty unless A is wide. Then X = Q U and V = Q' Y.
-- dX = (dQ + Q S) U^-T, where S is the symmetric matrix with the lower triangle of U dU' - dQ' Q.
derivative.joint("Qr", function(op, grads)
  local a, q, r = op.inputs[1], op.outputs[1], op.outputs[2]
  if op:get_attr("full_matrices") and (excess_rows(a) or 1) > 0 then refuse_full_matrices(op) end
  local dq, dr = unpack(derivative.or_zeros(op, grads))
  local side = shapes.shape(r):slice(-2)
  local left, right = { to = side }, { from = side }
  local u, dv = r:slice("...", left), dr:slice("...", right)
  dq = dq + matmul(a:slice("...", right), dv, false, true)
  local half = lower_half(matmul(u, dr:slice("...", left), false, true) - matmul(dq, q, true))
  local dx = solve.matrix_triangular_solve(u, transposed(dq + matmul(q, half + transposed(half))), false)
  return { join.concat({ transposed(dx), matmul(q, dv) }, -1) }
end)

---The singular values, in descending order, and vectors: `tensor` = U diag(s) V'. A matrix that holds NaN or
---infinity gives NaN.
---
---    local s, u, v = cg.svd({ { 3, 0, 0 }, { 0, -4, 0 } })
---    print(cg.Session():run(s)) --> [4. 3.]
---    print(v.shape) --> (3, 2)
---@param tensor cg.TensorLike Of shape [..., m, n].
---@param full_matrices? boolean Makes U and V square; otherwise they have min(m, n) columns.
---@param compute_uv? boolean True if left out; false returns only s.
---@param name? string
---@return cg.Tensor s
---@return cg.Tensor? u The sign of a column of U and V together is arbitrary.
---@return cg.Tensor? v
function M.svd(tensor, full_matrices, compute_uv, name)
  local attributes = { full_matrices = full_matrices, compute_uv = compute_uv }
  local outputs = build.node("Svd", { tensor }, attributes, name).outputs
  if compute_uv == false then return outputs[1] end
  return outputs[1], outputs[2], outputs[3]
end

---The part of dA that comes through U: (U (F * (U' dU - dU' U)) S + (dU - U U' dU) S^-1) V', with the gaps F of s^2.
---With U and V swapped, it is the transpose of the part that comes through V.
---@param du cg.Tensor
---@param s cg.Tensor
---@param u cg.Tensor
---@param v cg.Tensor
---@return cg.Tensor
local function through_singular_vectors(du, s, u, v)
  local overlap, row = matmul(u, du, true), shapes.expand_dims(s, -2)
  local left = matmul(u, inverse_gaps(s * s) * (overlap - transposed(overlap))) * row
  if excess_rows(u) ~= 0 then left = left + (du - matmul(u, overlap)) * safe_reciprocal(row) end
  return matmul(left, v, false, true)
end

derivative.joint("Svd", function(op, grads)
  local a, s, u, v = op.inputs[1], op.outputs[1], op.outputs[2], op.outputs[3]
  local has_vectors = op:get_attr("compute_uv")
  local du, dv = has_vectors and grads[2], has_vectors and grads[3]
  if not has_vectors or (op:get_attr("full_matrices") and excess_rows(a) ~= 0) then
    if du or dv then refuse_full_matrices(op) end
    local _, left, right = M.svd(a)
    u, v = assert(left), assert(right)
  end
  local da = matmul(u * shapes.expand_dims(grads[1] or build.op("ZerosLike", { s }), -2), v, false, true)
  if du then da = da + through_singular_vectors(du, s, u, v) end
  if dv then da = da + transposed(through_singular_vectors(dv, s, v, u)) end
  return { da }
end)

return M
