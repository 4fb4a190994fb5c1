-- The translations of element-wise ops and products that we have no kernel for.
local activations = require("cg.nn.activations")
local build = require("cg.core.build")
local constants = require("cg.ops.constants")
local dtypes = require("cg.core.dtypes")
local einsum = require("cg.ops.einsum")
local errors = require("cg.core.errors")
local reduce = require("cg.ops.reduce")
local select_ops = require("cg.ops.select")
local shapes = require("cg.ops.shapes")
local sizes = require("cg.ops.sizes")
local tools = require("cg.exchange.translations.tools")
local unary = require("cg.ops.unary")

local M = {}

M.LeakyRelu = tools.composed(
  1,
  function(draft, x) return activations.leaky_relu(x, draft:attr("alpha", "float", 0.2)) end
)

M.LeakyReluGrad = tools.composed(
  2,
  function(draft, grad, x)
    return select_ops.where_v2(x:greater(0), grad, grad * draft:attr("alpha", "float", 0.2))
  end
)

M.ClipByValue = tools.composed(
  3,
  function(_, x, low, high) return build.op("Maximum", { build.op("Minimum", { x, high }), low }) end
)

---`result(safe)` where `x` is not 0, and otherwise 0. `safe` is `y`, but 1 there, which keeps gradients finite.
---@param x cg.Tensor
---@param y cg.Tensor
---@param result fun(safe: cg.Tensor): cg.Tensor
---@return cg.Tensor
local function unless_zero(x, y, result)
  local is_zero = x:equal(0)
  return select_ops.where_v2(is_zero, 0, result(select_ops.where_v2(is_zero, 1, y)))
end

M.Xlogy = tools.composed(2, function(_, x, y)
  return unless_zero(x, y, function(safe) return x * unary.log(safe) end)
end)
M.Xlog1py = tools.composed(2, function(_, x, y)
  return unless_zero(x, y, function(safe) return x * unary.log1p(safe) end)
end)
M.Xdivy = tools.composed(2, function(_, x, y)
  return unless_zero(x, y, function(safe) return x / safe end)
end)

M.MulNoNan = tools.composed(2, function(_, x, y)
  local is_dropped =
    build.op("LogicalAnd", { y:equal(0), build.op("LogicalNot", { build.op("IsFinite", { x }) }) })
  return select_ops.where_v2(is_dropped, 0, x) * y
end)

M.ApproximateEqual = tools.composed(
  2,
  function(draft, x, y) return unary.abs(x - y):less(draft:attr("tolerance", "float", 1e-5)) end
)

M.LinSpace = tools.composed(
  3,
  function(_, start, stop, count) return constants.linspace(start, stop, count) end
)

M.Bucketize = tools.composed(1, function(draft, x)
  x = x.dtype.is_floating and x or unary.to_float(x)
  local boundaries = build.tensor(draft:attr("boundaries", "floats"), x.dtype)
  return shapes.size(boundaries)
    - reduce.reduce_sum(unary.to_int32(shapes.expand_dims(x, -1):less(boundaries)), -1)
end)

---@type cg.Translation
function M.AccumulateNV2(draft)
  local shape, op = draft:attr("shape", "shape"), draft:add("AddN")
  op.outputs[1]:set_shape(shape)
  return op
end

---That an operand is sparse is only a hint.
---@type cg.Translation
function M.SparseMatMul(draft)
  draft:attr("a_is_sparse", "bool", false)
  draft:attr("b_is_sparse", "bool", false)
  return draft:add("MatMul")
end

---@type cg.Translation
function M.BatchMatMulV3(draft)
  local a, b = draft:take_inputs(2)
  local dtype = draft:attr("Tout", "type")
  return draft:add("BatchMatMulV2", { unary.cast(a, dtype), unary.cast(b, dtype) })
end

---@type cg.Translation
function M.Einsum(draft)
  if #draft.inputs > 2 then draft:take_inputs(2) end
  return tools.finish(draft, { einsum._einsum(draft:attr("equation", "string"), draft.inputs) })
end

---@param draft cg.Draft
---@return boolean
local function has_channels_first(draft)
  return tools.choice(draft, "data_format", { "NHWC", "NCHW" }, "NHWC") == "NCHW"
end

---@type cg.Translation
function M.BiasAdd(draft)
  if not has_channels_first(draft) then return draft:add("BiasAdd") end
  local x, bias = draft:take_inputs(2)
  local ones = build.op("Fill", { { shapes.rank(x) - 2 }, build.tensor(1, dtypes.int32) })
  if #(x:_dims() or { 1, 1 }) < 2 then errors.raise("ValueError", "%s must have rank 2 or more", x) end
  return draft:add(
    "AddV2",
    { x, shapes.reshape(bias, build.op("ConcatV2", { { shapes.shape(x):slice("1:2"), ones }, 0 })) }
  )
end

---@type cg.Translation
function M.BiasAddGrad(draft)
  if not has_channels_first(draft) then return draft:add("BiasAddGrad") end
  local grad = draft:take_inputs(1)
  return draft:add(
    "Sum",
    { grad, build.op("ConcatV2", { { { 0 }, sizes.range(shapes.rank(grad)):slice("2:") }, 0 }) }
  )
end

return M
