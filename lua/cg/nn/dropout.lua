-- Dropout.
local build = require("cg.core.build")
local derivative = require("cg.ops.derivative")
local errors = require("cg.core.errors")
local random = require("cg.ops.random")
local shapes = require("cg.ops.shapes")
local unary = require("cg.ops.unary")

local M = {}

---@param x cg.Tensor
---@param noise_shape? any
---@return cg.TensorLike
local function shape_of_noise(x, noise_shape)
  local sizes = build.sizes(noise_shape or derivative.shape(x))
  for axis, size in ipairs(build.is_list(sizes) and sizes or {}) do
    if size == -1 then sizes[axis] = shapes.shape(x):slice(axis - 1 - #sizes) end
  end
  return sizes
end

---Sets each element to zero, except with probability `keep_prob`, and divides the rest by that, so that the
---expected sum stays the same. Feed a `keep_prob` of 1 when testing.
---@param x cg.TensorLike
---@param keep_prob? cg.TensorLike The share that is kept.
---@param noise_shape? cg.TensorLike The shape of the random mask, which is broadcast to that of `x`.
---@param seed? integer
---@param name? string
---@param rate? cg.TensorLike The share that is dropped, instead of `keep_prob`.
---@return cg.Tensor
function M.dropout(x, keep_prob, noise_shape, seed, name, rate)
  if (keep_prob == nil) == (rate == nil) then
    errors.raise("ValueError", "dropout needs either `keep_prob` or `rate`")
  end
  return build.scope(name or "dropout", { x, keep_prob, rate }, function()
    x = build.tensor(x, nil, "x")
    local given = keep_prob or rate
    if type(given) ~= "number" then
      given = build.typed_tensor(given, x.dtype, keep_prob and "keep_prob" or "rate")
    end
    rate = keep_prob and 1 - given or given
    if type(rate) == "number" and not (rate >= 0 and rate < 1) then
      errors.raise(
        "ValueError",
        keep_prob and "keep_prob must be in (0, 1], not %s" or "rate must be in [0, 1), not %s",
        given
      )
    elseif type(rate) ~= "number" and #(rate:_dims() or {}) > 0 then
      errors.raise("ValueError", "the probability of dropout must be a scalar, not %s", given)
    elseif rate == 0 then
      random._seed_attrs(seed) -- later ops get the seeds that they would with any other rate
      return x
    end
    local scaled = type(rate) == "number" and x * (1 / (1 - rate)) or x / (1 - rate)
    local noise = random.random_uniform(shape_of_noise(x, noise_shape), nil, nil, x.dtype, seed)
    local dropped = scaled * unary.cast(noise:greater_equal(rate), x.dtype)
    dropped:set_shape(x.shape)
    dropped._dropped_from = x
    return dropped
  end)
end

return M
