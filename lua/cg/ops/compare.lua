-- Comparisons and logic, element by element and with broadcasting. The results are bool.
local build = require("cg.core.build")
local derivative = require("cg.ops.derivative")
local dtypes = require("cg.core.dtypes")

local M = {}

---x == y. Lua's own `==` only says whether two Tensors are the same object.
---@param x cg.TensorLike
---@param y cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.equal(x, y, name) return build.op("Equal", { x, y }, nil, name) end

---x ~= y.
---@param x cg.TensorLike
---@param y cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.not_equal(x, y, name) return build.op("NotEqual", { x, y }, nil, name) end

---x < y.
---@param x cg.TensorLike
---@param y cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.less(x, y, name) return build.op("Less", { x, y }, nil, name) end

---x <= y.
---@param x cg.TensorLike
---@param y cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.less_equal(x, y, name) return build.op("LessEqual", { x, y }, nil, name) end

---x > y.
---@param x cg.TensorLike
---@param y cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.greater(x, y, name) return build.op("Greater", { x, y }, nil, name) end

---x >= y.
---@param x cg.TensorLike
---@param y cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.greater_equal(x, y, name) return build.op("GreaterEqual", { x, y }, nil, name) end

---x and y.
---@param x cg.TensorLike
---@param y cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.logical_and(x, y, name) return build.op("LogicalAnd", { x, y }, nil, name) end

---x or y.
---@param x cg.TensorLike
---@param y cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.logical_or(x, y, name) return build.op("LogicalOr", { x, y }, nil, name) end

---One of x and y, but not both.
---@param x cg.TensorLike
---@param y cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.logical_xor(x, y, name)
  return build.op("NotEqual", { x, y }, { T = dtypes.bool }, name or "LogicalXor")
end

---not x.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.logical_not(x, name) return build.op("LogicalNot", { x }, nil, name) end

---Which elements are NaN.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.is_nan(x, name) return build.op("IsNan", { x }, nil, name) end

---Which elements are infinite.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.is_inf(x, name) return build.op("IsInf", { x }, nil, name) end

---Which elements are neither NaN nor infinite.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.is_finite(x, name) return build.op("IsFinite", { x }, nil, name) end

derivative.none("its result is bool", "Equal", "NotEqual", "Less", "LessEqual", "Greater", "GreaterEqual")
derivative.none("its result is bool", "LogicalAnd", "LogicalOr", "LogicalNot", "IsNan", "IsInf", "IsFinite")

return M
