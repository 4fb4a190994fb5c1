-- Running sums and products.
local build = require("cg.core.build")
local derivative = require("cg.ops.derivative")
local unary = require("cg.ops.unary")

local M = {}

---The running sum along an axis.
---
---    print(cg.Session():run(cg.cumsum({ 1, 2, 3 }))) --> [1. 3. 6.]
---@param x cg.TensorLike
---@param axis? cg.TensorLike 0 if left out.
---@param exclusive? boolean Leaves each element out of its own sum.
---@param reverse? boolean Starts at the end.
---@param name? string
---@return cg.Tensor
function M.cumsum(x, axis, exclusive, reverse, name)
  return build.op("Cumsum", { x, axis or 0 }, { exclusive = exclusive, reverse = reverse }, name)
end

---For each input of a scan, the sum over the results that it is part of.
---@param values cg.Tensor
---@param op cg.Operation
---@return cg.Tensor
local function sum_of_later(values, op)
  return M.cumsum(values, op.inputs[2], op:get_attr("exclusive"), not op:get_attr("reverse"))
end
derivative.by_input("Cumsum", sum_of_later)

---The running product along an axis.
---@param x cg.TensorLike
---@param axis? cg.TensorLike 0 if left out.
---@param exclusive? boolean Leaves each element out of its own product.
---@param reverse? boolean Starts at the end.
---@param name? string
---@return cg.Tensor
function M.cumprod(x, axis, exclusive, reverse, name)
  return build.op("Cumprod", { x, axis or 0 }, { exclusive = exclusive, reverse = reverse }, name)
end

-- Dividing a product by a factor leaves the others. The first zero is replaced by 1 instead; later ones get 0.
derivative.by_input("Cumprod", function(grad, op)
  local x, axis, reverse = op.inputs[1], op.inputs[2], op:get_attr("reverse")
  local zeros = unary.cast(x:equal(0), x.dtype)
  local is_first_zero = (zeros * M.cumsum(zeros, axis, false, reverse)):equal(1)
  local patched =
    M.cumprod(build.op("SelectV2", { is_first_zero, 1, x }), axis, op:get_attr("exclusive"), reverse)
  local divided = build.op("DivNoNan", { sum_of_later(grad * op.outputs[1], op), x })
  return build.op("SelectV2", { is_first_zero, sum_of_later(grad * patched, op), divided })
end)

return M
