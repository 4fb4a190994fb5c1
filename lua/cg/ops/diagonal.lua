-- Diagonals and bands of matrices. A batch of matrices has them in its last two axes.
local build = require("cg.core.build")
local constants = require("cg.ops.constants")
local derivative = require("cg.ops.derivative")
local dtypes = require("cg.core.dtypes")
local join = require("cg.ops.join")
local reduce = require("cg.ops.reduce")
local unary = require("cg.ops.unary")

local M = {}

---The matrix that has a vector on its diagonal and zeros elsewhere. In general a shape S gives the shape S, S.
---
---    print(cg.Session():run(cg.diag({ 1, 2 }))[2]) --> [0. 2.]
---@param diagonal cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.diag(diagonal, name) return build.op("Diag", { diagonal }, nil, name) end
derivative.unary("Diag", function(grad) return M.diag_part(grad) end)

---The diagonal of a square matrix; it undoes `diag`.
---@param input cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.diag_part(input, name) return build.op("DiagPart", { input }, nil, name) end
derivative.unary("DiagPart", function(grad) return M.diag(grad) end)

---A diagonal matrix for each vector of a batch: the shape [..., n] gives [..., n, n].
---@param diagonal cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.matrix_diag(diagonal, name) return build.op("MatrixDiag", { diagonal }, nil, name or "diag") end
derivative.unary("MatrixDiag", function(grad) return M.matrix_diag_part(grad) end)

---The main diagonal of each matrix of a batch. They need not be square.
---
---    print(cg.Session():run(cg.matrix_diag_part({ { 1, 2, 3 }, { 4, 5, 6 } }))) --> [1. 5.]
---@param input cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.matrix_diag_part(input, name)
  return build.op("MatrixDiagPart", { input }, nil, name or "diag_part")
end
derivative.unary(
  "MatrixDiagPart",
  function(grad, x) return M.matrix_set_diag(constants.zeros_like(x), grad) end
)

---The matrices with their main diagonals replaced.
---@param input cg.TensorLike Of shape [..., m, n].
---@param diagonal cg.TensorLike Of shape [..., min(m, n)].
---@param name? string
---@return cg.Tensor
function M.matrix_set_diag(input, diagonal, name)
  return build.op("MatrixSetDiag", { input, diagonal }, nil, name or "set_diag")
end
derivative.by_input(
  "MatrixSetDiag",
  function(grad, op) return M.matrix_set_diag(grad, constants.zeros_like(op.inputs[2])) end,
  function(grad) return M.matrix_diag_part(grad) end
)

---The matrices with zeros outside a band around the main diagonal. With -1 and 0 that is the lower triangle.
---
---    print(cg.Session():run(cg.matrix_band_part(cg.ones({ 3, 3 }), -1, 0))[2]) --> [1. 1. 0.]
---@param input cg.TensorLike
---@param num_lower cg.TensorLike The number of diagonals to keep below the main one; negative keeps all.
---@param num_upper cg.TensorLike The same above it.
---@param name? string
---@return cg.Tensor
function M.matrix_band_part(input, num_lower, num_upper, name)
  return build.op("MatrixBandPart", { input, num_lower, num_upper }, nil, name)
end
derivative.by_input(
  "MatrixBandPart",
  function(grad, op) return M.matrix_band_part(grad, op.inputs[2], op.inputs[3]) end
)

---The identity matrix, or a batch of them.
---
---    print(cg.eye(2, { batch_shape = { 5 } }).shape) --> (5, 2, 2)
---@param num_rows cg.TensorLike
---@param num_columns? cg.TensorLike `num_rows` if left out.
---@param batch_shape? cg.TensorLike
---@param dtype? cg.DType float32 if left out.
---@param name? string
---@return cg.Tensor
function M.eye(num_rows, num_columns, batch_shape, dtype, name)
  return build.scope(name or "eye", { num_rows, num_columns, batch_shape }, function(scope)
    local function sizes(value, label) return unary.cast(build.indices(value, label), dtypes.int32) end
    local shape = sizes({ num_rows, num_columns or num_rows }, "shape")
    if batch_shape then shape = join.concat({ sizes(build.sizes(batch_shape), "batch_shape"), shape }, 0) end
    return M.matrix_band_part(constants.ones(shape, dtype), 0, 0, scope)
  end)
end

---The sum of the main diagonal of each matrix.
---
---    print(cg.Session():run(cg.trace({ { 1, 2 }, { 3, 4 } }))) --> 5
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.trace(x, name)
  return build.scope(
    name or "Trace",
    x,
    function(scope) return reduce.reduce_sum(M.matrix_diag_part(x), -1, nil, scope) end
  )
end

return M
