-- Statistics of activations, and normalizing by them.
local api = require("cg.core.api")
local arithmetic = require("cg.ops.arithmetic")
local build = require("cg.core.build")
local reduce = require("cg.ops.reduce")
local shapes = require("cg.ops.shapes")
local unary = require("cg.ops.unary")

local M = {}

---x, scaled to an L2 norm of 1 along axes.
---@param x cg.TensorLike
---@param axis? cg.TensorLike All axes if left out.
---@param epsilon? cg.TensorLike The least sum of squares to divide by; 1e-12 if left out.
---@param name? string
---@param dim? cg.TensorLike The older name of `axis`.
---@return cg.Tensor
function M.l2_normalize(x, axis, epsilon, name, dim)
  return build.scope(name or "l2_normalize", x, function(scope)
    x = build.tensor(x, nil, "x")
    local squares = reduce.reduce_sum(unary.square(x), api.either("axis", axis, "dim", dim), true)
    return arithmetic.multiply(x, unary.rsqrt(arithmetic.maximum(squares, epsilon or 1e-12)), scope)
  end)
end

---The share of the elements that are zero, such as the dead units after a ReLU.
---@param value cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.zero_fraction(value, name)
  return build.scope(name or "zero_fraction", value, function()
    local zeros = reduce.reduce_sum(unary.to_int64(build.tensor(value, nil, "value"):equal(0)))
    return arithmetic.realdiv(
      unary.to_float(zeros),
      unary.to_float(shapes.size(value, nil, zeros.dtype)),
      "fraction"
    )
  end)
end

---The mean and the variance along axes. The variance divides by the number of elements.
---
---    local mean, variance = cg.nn.moments({ 1, 3 }, { 0 })
---    print(unpack(cg.Session():run({ mean, variance }))) --> 2  1
---@param x cg.TensorLike
---@param axes cg.TensorLike
---@param shift? cg.TensorLike Has no effect, as in TensorFlow.
---@param name? string
---@param keep_dims? boolean The older name of `keepdims`.
---@param keepdims? boolean Keeps the reduced axes, with size 1.
---@return cg.Tensor mean
---@return cg.Tensor variance
function M.moments(x, axes, shift, name, keep_dims, keepdims)
  keepdims = api.either("keepdims", keepdims, "keep_dims", keep_dims)
  return build.scope(name or "moments", { x, axes }, function()
    x = build.tensor(x, nil, "x")
    local mean = reduce.reduce_mean(x, axes, true, "mean")
    -- The variance is least at the mean, so nothing flows back through that.
    local variance =
      reduce.reduce_mean(arithmetic.squared_difference(x, shapes.stop_gradient(mean)), axes, true, "variance")
    if keepdims then return mean, variance end
    -- A sum over sizes of 1 drops them, and unlike Squeeze takes its axes as a Tensor.
    return reduce.reduce_sum(mean, axes, nil, "Squeeze"), reduce.reduce_sum(variance, axes, nil, "Squeeze")
  end)
end

---scale * (x - mean) / sqrt(variance + variance_epsilon) + offset, with broadcasting.
---@param x cg.TensorLike
---@param mean cg.TensorLike
---@param variance cg.TensorLike
---@param offset? cg.TensorLike
---@param scale? cg.TensorLike
---@param variance_epsilon cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.batch_normalization(x, mean, variance, offset, scale, variance_epsilon, name)
  return build.scope(name or "batchnorm", { x, mean, variance }, function()
    x = build.tensor(x, build.dtype_of({ x, mean, variance }), "x")
    local factor = unary.rsqrt(build.tensor(variance, x.dtype) + variance_epsilon)
    factor = scale and factor * scale or factor
    return x * factor + (offset and offset - mean * factor or -(mean * factor))
  end)
end

return M
