-- Activation functions.
local build = require("cg.core.build")
local derivative = require("cg.ops.derivative")
local unary = require("cg.ops.unary")

local M = { sigmoid = unary.sigmoid, tanh = unary.tanh }

---An activation's derivative is an op of its own, of the gradient and the activation's input or result.
---@param op_type string
---@param takes_result boolean
---@param second fun(value: cg.Tensor, op: cg.Operation): any How that op changes with its second input.
local function fused_derivative(op_type, takes_result, second)
  local backward = op_type .. "Grad"
  derivative.unary(
    op_type,
    function(grad, x, y) return build.op(backward, { grad, takes_result and y or x }) end
  )
  derivative.by_input(
    backward,
    function(grad, op) return build.op(backward, { grad, op.inputs[2] }) end,
    function(grad, op) return grad * second(op.inputs[2], op) end
  )
end

---@param x cg.Tensor
---@return cg.Tensor
local function flat(x) return build.op("ZerosLike", { x }) end

---@param y cg.Tensor
---@param op cg.Operation
---@return cg.Tensor
local function incoming_where_negative(y, op) return build.op("SelectV2", { y:less(0), op.inputs[1], 0 }) end

---max(features, 0).
---@param features cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.relu(features, name) return build.op("Relu", { features }, nil, name) end
fused_derivative("Relu", false, flat)

---min(max(features, 0), 6).
---@param features cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.relu6(features, name) return build.op("Relu6", { features }, nil, name) end
fused_derivative("Relu6", false, flat)

---features if positive, else exp(features) - 1.
---@param features cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.elu(features, name) return build.op("Elu", { features }, nil, name) end
fused_derivative("Elu", true, incoming_where_negative)

---The scaled `elu` of self-normalizing networks.
---@param features cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.selu(features, name) return build.op("Selu", { features }, nil, name) end
fused_derivative("Selu", true, incoming_where_negative)

---log(1 + exp(features)).
---@param features cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.softplus(features, name) return build.op("Softplus", { features }, nil, name) end
fused_derivative("Softplus", false, function(x, op) return op.outputs[1] * unary.sigmoid(-x) end)

---features / (1 + abs(features)).
---@param features cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.softsign(features, name) return build.op("Softsign", { features }, nil, name) end
fused_derivative(
  "Softsign",
  false,
  function(x, op) return op.outputs[1] * -2 * unary.sign(x) / (1 + unary.abs(x)) end
)

return M
