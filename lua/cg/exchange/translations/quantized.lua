-- The translations of quantized weights, and of the ops that imitate quantization in training.
local build = require("cg.core.build")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local narrow_types = require("cg.exchange.translations.narrow_types")
local select_ops = require("cg.ops.select")
local shapes = require("cg.ops.shapes")
local sizes = require("cg.ops.sizes")
local tools = require("cg.exchange.translations.tools")
local unary = require("cg.ops.unary")

local M = {}

---Halves go away from zero, unlike with Round.
---@param x cg.Tensor
---@return cg.Tensor
local function rounded(x) return unary.sign(x) * unary.floor(unary.abs(x) + 0.5) end

---@param x cg.Tensor
---@param low cg.TensorLike
---@param high cg.TensorLike
---@return cg.Tensor
local function clamped(x, low, high) return build.op("Minimum", { build.op("Maximum", { x, low }), high }) end

M.Dequantize = tools.composed(3, function(draft, input, low, high)
  local narrow = narrow_types.TYPES[(draft.def.attr.T or {}).type]
  if not (narrow and narrow.lowest) then
    errors.raise("ValueError", "its input is not of a quantized type")
  end
  tools.revise(draft, { T = false })
  local mode = tools.choice(draft, "mode", { "MIN_COMBINED", "MIN_FIRST", "SCALED" }, "MIN_COMBINED")
  local is_narrow, axis = draft:attr("narrow_range", "bool", false), draft:attr("axis", "int", -1)
  local shape = {}
  for k = 1, axis >= 0 and #sizes.of(input) - axis or 0 do
    shape[k] = k == 1 and -1 or 1
  end
  low, high = shapes.reshape(low, shape), shapes.reshape(high, shape)
  local levels, lowest, steps = unary.to_float(input), narrow.lowest, 2 ^ narrow.bits - 1
  if mode == "SCALED" then
    local scale = high / (lowest + steps)
    return levels
      * (lowest == 0 and scale or build.op("Maximum", { scale, low / (lowest + (is_narrow and 1 or 0)) }))
  end
  local scale = (high - low) / steps
  if mode == "MIN_FIRST" then
    low = select_ops.where_v2(high:equal(low), low, rounded(low / scale) * scale)
  end
  return (lowest == 0 and levels or levels - lowest) * scale + low
end)

---Moves a range so that zero is one of its levels.
---@param draft cg.Draft
---@param low cg.Tensor
---@param high cg.Tensor
---@return cg.Tensor low
---@return cg.Tensor high
---@return cg.Tensor levels_per_unit 0 for an empty range.
---@return cg.Tensor scale
local function nudged(draft, low, high)
  local bits, first = draft:attr("num_bits", "int", 8), draft:attr("narrow_range", "bool", false) and 1 or 0
  if bits < 2 or bits > 16 then errors.raise("ValueError", "its 'num_bits' must be from 2 to 16") end
  local last = 2 ^ bits - 1
  local scale = (high - low) / (last - first)
  local zero = rounded(clamped(first - build.op("DivNoNan", { low, scale }), first, last))
  return (first - zero) * scale,
    (last - zero) * scale,
    build.op("DivNoNan", { last - first, high - low }),
    scale
end

---@param value cg.Tensor
---@param source cg.Tensor Finite.
---@return cg.Tensor value Whose gradient goes to `source`.
local function passing_to(value, source)
  return shapes.stop_gradient(value) + (source - shapes.stop_gradient(source))
end

---@param draft cg.Draft
---@param x cg.Tensor
---@param given_low cg.Tensor
---@param given_high cg.Tensor
---@return cg.Tensor
local function fake_quantized(draft, x, given_low, given_high)
  local low, high, levels_per_unit, scale = nudged(draft, given_low, given_high)
  local inside = clamped(x, passing_to(low, given_low), passing_to(high, given_high))
  return passing_to(unary.floor((inside - low) * levels_per_unit + 0.5) * scale + low, inside)
end

---@param draft cg.Draft
---@return cg.Tensor
---@return cg.Tensor
local function range_of(draft)
  return build.tensor(draft:attr("min", "float", -6), dtypes.float32),
    build.tensor(draft:attr("max", "float", 6), dtypes.float32)
end

M.FakeQuantWithMinMaxArgs = tools.composed(
  1,
  function(draft, x) return fake_quantized(draft, x, range_of(draft)) end
)
M.FakeQuantWithMinMaxVars = tools.composed(3, fake_quantized)
M.FakeQuantWithMinMaxVarsPerChannel = M.FakeQuantWithMinMaxVars

---@param draft cg.Draft
---@param grad cg.Tensor
---@param x cg.Tensor
---@param given_low cg.Tensor
---@param given_high cg.Tensor
---@return cg.Tensor ...
local function fake_gradients(draft, grad, x, given_low, given_high)
  local low, high = nudged(draft, given_low, given_high)
  local has_range = build.op("LogicalOr", { given_low:not_equal(0), given_high:not_equal(0) })
  local function where(is_outside)
    return select_ops.where_v2(build.op("LogicalAnd", { has_range, is_outside }), grad, 0)
  end
  local below, above = where(x:less(low)), where(x:greater(high))
  local axes = sizes.range(shapes.rank(x) - shapes.rank(low))
  return grad - below - above, build.op("Sum", { below, axes }), build.op("Sum", { above, axes })
end

M.FakeQuantWithMinMaxArgsGradient = tools.composed(
  2,
  function(draft, grad, x) return (fake_gradients(draft, grad, x, range_of(draft))) end
)
M.FakeQuantWithMinMaxVarsGradient = tools.composed(4, fake_gradients)
M.FakeQuantWithMinMaxVarsPerChannelGradient = M.FakeQuantWithMinMaxVarsGradient

return M
