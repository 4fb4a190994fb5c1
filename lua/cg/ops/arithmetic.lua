-- Element-wise arithmetic of two or more tensors, with broadcasting. In the derivatives, z is the result.
local build = require("cg.core.build")
local derivative = require("cg.ops.derivative")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local unary = require("cg.ops.unary")

local M = {}

---@param grad cg.Tensor
---@return cg.Tensor
local function unchanged(grad) return grad end

---x + y.
---@param x cg.TensorLike
---@param y cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.add(x, y, name) return build.op("AddV2", { x, y }, nil, name or "Add") end
derivative.binary("AddV2", unchanged, unchanged)
derivative.binary("Add", unchanged, unchanged)

---x - y.
---@param x cg.TensorLike
---@param y cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.subtract(x, y, name) return build.op("Sub", { x, y }, nil, name) end
derivative.binary("Sub", unchanged, function(grad) return -grad end)

---x * y, element by element; `matmul` is the product of matrices.
---@param x cg.TensorLike
---@param y cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.multiply(x, y, name) return build.op("Mul", { x, y }, nil, name) end
derivative.binary("Mul", function(grad, _, y) return grad * y end, function(grad, x) return grad * x end)

---x / y, for floats.
---@param x cg.TensorLike
---@param y cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.realdiv(x, y, name) return build.op("RealDiv", { x, y }, nil, name) end
for _, op_type in ipairs({ "RealDiv", "Div" }) do
  derivative.binary(
    op_type,
    function(grad, _, y) return grad / y end,
    function(grad, x, y) return grad * (-x / y / y) end
  )
end

---x / y. Integers are divided as floats: float64 for int32 and int64, float32 for the narrower types.
---@param x cg.TensorLike
---@param y cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.truediv(x, y, name)
  local dtype = build.dtype_of({ x, y })
  if not (dtype and dtype.is_integer) then return M.realdiv(x, y, name or "truediv") end
  return build.scope(name or "truediv", { x, y }, function(scope)
    local real = dtype.size >= 4 and dtypes.float64 or dtypes.float32
    x, y = build.typed_tensor(x, dtype, "x"), build.typed_tensor(y, dtype, "y")
    return M.realdiv(unary.cast(x, real), unary.cast(y, real), scope)
  end)
end
M.divide = M.truediv

---x / y, rounded down.
---@param x cg.TensorLike
---@param y cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.floordiv(x, y, name) return build.op("FloorDiv", { x, y }, nil, name or "floordiv") end
M.floor_div = M.floordiv

---x / y, rounded towards zero.
---@param x cg.TensorLike
---@param y cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.truncatediv(x, y, name) return build.op("TruncateDiv", { x, y }, nil, name) end
derivative.none("it is constant between its jumps", "FloorDiv", "TruncateDiv")

---Python 2's division: `floordiv` for integers, and `realdiv` for floats.
---@param x cg.TensorLike
---@param y cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.div(x, y, name)
  local dtype = build.dtype_of({ x, y })
  return build.op(dtype and dtype.is_integer and "FloorDiv" or "RealDiv", { x, y }, nil, name or "div")
end

---x / y, or 0 where y is 0.
---@param x cg.TensorLike
---@param y cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.div_no_nan(x, y, name) return build.op("DivNoNan", { x, y }, nil, name or "div_no_nan") end
M.divide_no_nan = M.div_no_nan
derivative.binary(
  "DivNoNan",
  function(grad, _, y) return M.div_no_nan(grad, y) end,
  function(grad, x, y) return grad * M.div_no_nan(M.div_no_nan(-x, y), y) end
)

---x % y, with the sign of y.
---@param x cg.TensorLike
---@param y cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.floormod(x, y, name) return build.op("FloorMod", { x, y }, nil, name) end
M.mod = M.floormod
derivative.binary("FloorMod", unchanged, function(grad, x, y) return -grad * M.floordiv(x, y) end)

---The remainder of x / y, with the sign of x.
---@param x cg.TensorLike
---@param y cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.truncatemod(x, y, name) return build.op("TruncateMod", { x, y }, nil, name) end
derivative.binary("TruncateMod", unchanged, function(grad, x, y) return -grad * M.truncatediv(x, y) end)

---x to the power y.
---@param x cg.TensorLike
---@param y cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.pow(x, y, name) return build.op("Pow", { x, y }, nil, name) end
derivative.binary("Pow", function(grad, x, y) return grad * y * x ^ (y - 1) end, function(grad, x, _, z)
  local positive_x = build.op("SelectV2", { build.op("Greater", { x, 0 }), x, 1 }) -- the rest contribute 0
  return grad * z * unary.log(positive_x)
end)

---(x - y) ^ 2.
---@param x cg.TensorLike
---@param y cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.squared_difference(x, y, name) return build.op("SquaredDifference", { x, y }, nil, name) end
derivative.binary(
  "SquaredDifference",
  function(grad, x, y) return 2 * grad * (x - y) end,
  function(grad, x, y) return 2 * grad * (y - x) end
)

---The larger of x and y. On a tie, the gradient goes to x.
---@param x cg.TensorLike
---@param y cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.maximum(x, y, name) return build.op("Maximum", { x, y }, nil, name) end

---The smaller of x and y. On a tie, the gradient goes to x.
---@param x cg.TensorLike
---@param y cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.minimum(x, y, name) return build.op("Minimum", { x, y }, nil, name) end

for op_type, comparison in pairs({ Maximum = "GreaterEqual", Minimum = "LessEqual" }) do
  derivative.binary(
    op_type,
    function(grad, x, y) return build.op("SelectV2", { build.op(comparison, { x, y }), grad, 0 }) end,
    function(grad, x, y) return build.op("SelectV2", { build.op(comparison, { x, y }), 0, grad }) end
  )
end

---The angle of the point (x, y), from -pi to pi.
---@param y cg.TensorLike
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.atan2(y, x, name) return build.op("Atan2", { y, x }, nil, name) end
derivative.binary(
  "Atan2",
  function(grad, y, x) return grad * x / (x * x + y * y) end,
  function(grad, y, x) return -grad * y / (x * x + y * y) end
)

---The sum of a list of tensors of one shape.
---@param inputs cg.TensorLike[]
---@param name? string
---@return cg.Tensor
function M.add_n(inputs, name)
  local count = build.length(inputs)
  if count == 0 then errors.raise("ValueError", "add_n needs at least one tensor, but the list is empty") end
  if count == 1 and not name then return build.tensor(inputs[1]) end
  return build.op("AddN", { inputs }, nil, name)
end
derivative.joint("AddN", function(op, grads)
  local results = {}
  for k = 1, #op.inputs do
    results[k] = grads[1]
  end
  return results
end)

---x times a scalar.
---@param scalar cg.TensorLike
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.scalar_mul(scalar, x, name)
  scalar = build.tensor(scalar, build.dtype_of(x))
  if #(scalar:_dims() or {}) > 0 then
    errors.raise("ValueError", "scalar_mul needs a scalar, not %s", scalar)
  end
  return M.multiply(scalar, x, name)
end

return M
