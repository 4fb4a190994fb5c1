-- Products of matrices.
local build = require("cg.core.build")
local derivative = require("cg.ops.derivative")
local errors = require("cg.core.errors")

local M = {}

---The product of two matrices, or of two batches of matrices in their last two axes.
---
---    print(cg.matmul(cg.zeros({ 5, 3 }), cg.zeros({ 3, 2 })).shape) --> (5, 2)
---@param a cg.TensorLike
---@param b cg.TensorLike
---@param transpose_a? boolean
---@param transpose_b? boolean
---@param adjoint_a? boolean The same as `transpose_a`, for real numbers.
---@param adjoint_b? boolean
---@param a_is_sparse? boolean A hint that is not needed: the kernel looks for zeros by itself.
---@param b_is_sparse? boolean
---@param name? string
---@return cg.Tensor
function M.matmul(a, b, transpose_a, transpose_b, adjoint_a, adjoint_b, a_is_sparse, b_is_sparse, name)
  if (transpose_a and adjoint_a) or (transpose_b and adjoint_b) then
    errors.raise("ValueError", "matmul takes `transpose` or `adjoint` for an operand, not both")
  end
  transpose_a, transpose_b = transpose_a or adjoint_a, transpose_b or adjoint_b
  return build.scope(name or "MatMul", { a, b }, function(scope)
    local dtype = build.dtype_of({ a, b })
    a, b = build.tensor(a, dtype, "a"), build.tensor(b, dtype, "b")
    local a_dims, b_dims = a:_dims(), b:_dims()
    if a_dims and b_dims and #a_dims <= 2 and #b_dims <= 2 then
      return build.op("MatMul", { a, b }, { transpose_a = transpose_a, transpose_b = transpose_b }, scope)
    end
    return build.op("BatchMatMulV2", { a, b }, { adj_x = transpose_a, adj_y = transpose_b }, scope)
  end)
end

---For C = A B: dA = dC B' and dB = A' dC, with the transpositions moved to where the operands have theirs.
---@param op_type string
---@param flag_a string
---@param flag_b string
---@param finish fun(grad: cg.Tensor, x: cg.Tensor): cg.Tensor
local function product_derivative(op_type, flag_a, flag_b, finish)
  local function product(x, y, transpose_x, transpose_y)
    return build.op(op_type, { x, y }, { [flag_a] = transpose_x, [flag_b] = transpose_y }, "MatMul")
  end
  derivative.by_input(op_type, function(grad, op)
    local b, ta, tb = op.inputs[2], op:get_attr(flag_a), op:get_attr(flag_b)
    return finish(ta and product(b, grad, tb, true) or product(grad, b, false, not tb), op.inputs[1])
  end, function(grad, op)
    local a, ta, tb = op.inputs[1], op:get_attr(flag_a), op:get_attr(flag_b)
    return finish(tb and product(grad, a, true, ta) or product(a, grad, not ta, false), op.inputs[2])
  end)
end
product_derivative("MatMul", "transpose_a", "transpose_b", function(grad) return grad end)
product_derivative(
  "BatchMatMulV2",
  "adj_x",
  "adj_y",
  function(grad, x) return derivative.unbroadcast(grad, x, grad) end
)

return M
