-- Element-wise functions of one tensor. In the derivatives, x is the input and y the result.
local build = require("cg.core.build")
local derivative = require("cg.ops.derivative")
local dtypes = require("cg.core.dtypes")

local M = {}

---Converts to another type. Fractions are cut off, and anything but zero is true.
---@param x cg.TensorLike
---@param dtype cg.DType
---@param name? string
---@return cg.Tensor
function M.cast(x, dtype, name)
  return build.scope(name or "Cast", x, function(scope)
    local plain_type = not build.dtype_of(x) and (dtype.is_floating and dtype or dtypes.float64) or nil
    x = build.tensor(x, dtype ~= dtypes.string and plain_type or nil, "x")
    return x.dtype == dtype and x or build.op("Cast", { x }, { DstT = dtype }, scope)
  end)
end
derivative.unary("Cast", function(grad, x) return M.cast(grad, x.dtype) end)

---`cg.cast(x, cg.float32)`.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.to_float(x, name) return M.cast(x, dtypes.float32, name or "ToFloat") end

---`cg.cast(x, cg.float64)`.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.to_double(x, name) return M.cast(x, dtypes.float64, name or "ToDouble") end

---`cg.cast(x, cg.int32)`.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.to_int32(x, name) return M.cast(x, dtypes.int32, name or "ToInt32") end

---`cg.cast(x, cg.int64)`.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.to_int64(x, name) return M.cast(x, dtypes.int64, name or "ToInt64") end

----x.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.negative(x, name) return build.op("Neg", { x }, nil, name) end
derivative.unary("Neg", function(grad) return -grad end)

---The magnitude.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.abs(x, name) return build.op("Abs", { x }, nil, name) end
derivative.unary("Abs", function(grad, x) return grad * M.sign(x) end)

----1, 0 or 1.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.sign(x, name) return build.op("Sign", { x }, nil, name) end
derivative.unary("Sign", function(_, x) return build.op("ZerosLike", { x }) end)

---x * x.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.square(x, name) return build.op("Square", { x }, nil, name) end
derivative.unary("Square", function(grad, x) return grad * (x * 2) end)

---1 / x.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.reciprocal(x, name) return build.op("Reciprocal", { x }, nil, name) end
derivative.unary("Reciprocal", function(grad, _, y) return build.op("ReciprocalGrad", { y, grad }) end)
derivative.by_input(
  "ReciprocalGrad",
  function(grad, op) return grad * -2 * op.inputs[1] * op.inputs[2] end,
  function(grad, op) return build.op("ReciprocalGrad", { op.inputs[1], grad }) end
)

---The square root.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.sqrt(x, name) return build.op("Sqrt", { x }, nil, name) end
derivative.unary("Sqrt", function(grad, _, y) return build.op("SqrtGrad", { y, grad }) end)
derivative.by_input(
  "SqrtGrad",
  function(grad, op) return -grad * op.outputs[1] / op.inputs[1] end,
  function(grad, op) return build.op("SqrtGrad", { op.inputs[1], grad }) end
)

---1 / sqrt(x).
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.rsqrt(x, name) return build.op("Rsqrt", { x }, nil, name) end
derivative.unary("Rsqrt", function(grad, _, y) return build.op("RsqrtGrad", { y, grad }) end)
derivative.by_input(
  "RsqrtGrad",
  function(grad, op) return grad * -1.5 * op.inputs[2] * M.square(op.inputs[1]) end,
  function(grad, op) return build.op("RsqrtGrad", { op.inputs[1], grad }) end
)

---e to the power x.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.exp(x, name) return build.op("Exp", { x }, nil, name) end
derivative.unary("Exp", function(grad, _, y) return grad * y end)

---exp(x) - 1, exact for small x too.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.expm1(x, name) return build.op("Expm1", { x }, nil, name) end
derivative.unary("Expm1", function(grad, x) return grad * M.exp(x) end)

---The natural logarithm.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.log(x, name) return build.op("Log", { x }, nil, name) end
derivative.unary("Log", function(grad, x) return grad * M.reciprocal(x) end)

---log(1 + x), exact for small x too.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.log1p(x, name) return build.op("Log1p", { x }, nil, name) end
derivative.unary("Log1p", function(grad, x) return grad * M.reciprocal(1 + x) end)

---1 / (1 + exp(-x)).
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.sigmoid(x, name) return build.op("Sigmoid", { x }, nil, name) end
derivative.unary("Sigmoid", function(grad, _, y) return build.op("SigmoidGrad", { y, grad }) end)
derivative.by_input(
  "SigmoidGrad",
  function(grad, op) return grad * op.inputs[2] * (1 - 2 * op.inputs[1]) end,
  function(grad, op) return build.op("SigmoidGrad", { op.inputs[1], grad }) end
)

---The hyperbolic tangent.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.tanh(x, name) return build.op("Tanh", { x }, nil, name) end
derivative.unary("Tanh", function(grad, _, y) return build.op("TanhGrad", { y, grad }) end)
derivative.by_input(
  "TanhGrad",
  function(grad, op) return grad * -2 * op.inputs[1] * op.inputs[2] end,
  function(grad, op) return build.op("TanhGrad", { op.inputs[1], grad }) end
)

---The hyperbolic sine.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.sinh(x, name) return build.op("Sinh", { x }, nil, name) end
derivative.unary("Sinh", function(grad, x) return grad * M.cosh(x) end)

---The hyperbolic cosine.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.cosh(x, name) return build.op("Cosh", { x }, nil, name) end
derivative.unary("Cosh", function(grad, x) return grad * M.sinh(x) end)

---The inverse of sinh.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.asinh(x, name) return build.op("Asinh", { x }, nil, name) end
derivative.unary("Asinh", function(grad, _, y) return grad / M.cosh(y) end)

---The inverse of cosh.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.acosh(x, name) return build.op("Acosh", { x }, nil, name) end
derivative.unary("Acosh", function(grad, _, y) return grad / M.sinh(y) end)

---The inverse of tanh.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.atanh(x, name) return build.op("Atanh", { x }, nil, name) end
derivative.unary("Atanh", function(grad, x) return grad / (1 - M.square(x)) end)

---The sine of an angle in radians.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.sin(x, name) return build.op("Sin", { x }, nil, name) end
derivative.unary("Sin", function(grad, x) return grad * M.cos(x) end)

---The cosine of an angle in radians.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.cos(x, name) return build.op("Cos", { x }, nil, name) end
derivative.unary("Cos", function(grad, x) return -grad * M.sin(x) end)

---The tangent of an angle in radians.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.tan(x, name) return build.op("Tan", { x }, nil, name) end
derivative.unary("Tan", function(grad, x) return grad / M.square(M.cos(x)) end)

---The inverse of sin.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.asin(x, name) return build.op("Asin", { x }, nil, name) end
derivative.unary("Asin", function(grad, x) return grad * M.rsqrt(1 - M.square(x)) end)

---The inverse of cos.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.acos(x, name) return build.op("Acos", { x }, nil, name) end
derivative.unary("Acos", function(grad, x) return -grad * M.rsqrt(1 - M.square(x)) end)

---The inverse of tan.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.atan(x, name) return build.op("Atan", { x }, nil, name) end
derivative.unary("Atan", function(grad, x) return grad / (1 + M.square(x)) end)

---The error function.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.erf(x, name) return build.op("Erf", { x }, nil, name) end
derivative.unary("Erf", function(grad, x) return grad * (2 / math.sqrt(math.pi)) * M.exp(-M.square(x)) end)

---1 - erf(x).
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.erfc(x, name) return build.op("Erfc", { x }, nil, name) end
derivative.unary("Erfc", function(grad, x) return grad * (-2 / math.sqrt(math.pi)) * M.exp(-M.square(x)) end)

---The logarithm of the absolute value of the gamma function.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.lgamma(x, name) return build.op("Lgamma", { x }, nil, name) end
derivative.unary("Lgamma", function(grad, x) return grad * M.digamma(x) end)

---The derivative of `lgamma`.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.digamma(x, name) return build.op("Digamma", { x }, nil, name) end

-- The trigamma function: by reflection from positive numbers, and there by a recurrence from its series at 8 further on.
derivative.unary("Digamma", function(grad, x)
  local is_positive = x:greater(0)
  local positive = build.op("SelectV2", { is_positive, x, 1 - x })
  local r = M.reciprocal(positive + 8)
  local r2 = r * r
  local sum = r + r2 * (0.5 + r * (1 / 6 - r2 * (1 / 30 - r2 * (1 / 42 - r2 / 30))))
  for k = 0, 7 do
    sum = sum + M.reciprocal(M.square(positive + k))
  end
  local sine = M.sin(math.pi * build.op("SelectV2", { is_positive, 0.5, x }))
  return grad * build.op("SelectV2", { is_positive, sum, M.square(math.pi / sine) - sum })
end)

---Rounds down.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.floor(x, name) return build.op("Floor", { x }, nil, name) end

---Rounds up.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.ceil(x, name) return build.op("Ceil", { x }, nil, name) end

---Rounds to the nearest whole number, and a half to the even one.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.round(x, name)
  local dtype = build.dtype_of(x)
  return dtype and dtype.is_integer and build.tensor(x) or build.op("Round", { x }, nil, name)
end
derivative.none("it is constant between its jumps", "Floor", "Ceil", "Round")

return M
