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
fused_derivative("Relu", true, flat)

---min(max(features, 0), 6).
---@param features cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.relu6(features, name) return build.op("Relu6", { features }, nil, name) end
fused_derivative("Relu6", true, flat)

---features if positive, else alpha * features.
---@param features cg.TensorLike
---@param alpha? cg.TensorLike 0.2 if left out.
---@param name? string
---@return cg.Tensor
function M.leaky_relu(features, alpha, name)
  return build.scope(name or "LeakyRelu", { features, alpha }, function(scope)
    local x = build.tensor(features, nil, "features")
    x = x.dtype.is_floating and x or unary.to_float(x)
    return build.op("SelectV2", { x:greater(0), x, x * (alpha or 0.2) }, nil, scope)
  end)
end

---relu(features) and relu(-features), joined along an axis.
---@param features cg.TensorLike
---@param name? string
---@param axis? integer The last one if left out.
---@return cg.Tensor
function M.crelu(features, name, axis)
  return build.scope(name or "CRelu", features, function()
    local x = build.tensor(features, nil, "features")
    return M.relu(build.op("ConcatV2", { { x, -x }, axis or -1 }))
  end)
end

---features * sigmoid(features).
---@param features cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.swish(features, name)
  return build.scope(name or "swish", features, function(scope)
    local x = build.tensor(features, nil, "features")
    return build.op("Mul", { x, unary.sigmoid(x) }, nil, scope)
  end)
end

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
