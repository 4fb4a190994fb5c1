-- Learning rates that change with the global step. "Progress" is global_step / decay_steps.
local arithmetic = require("cg.ops.arithmetic")
local build = require("cg.core.build")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local select_ops = require("cg.ops.select")
local unary = require("cg.ops.unary")

local M = {}

---@param name string
---@param learning_rate cg.TensorLike
---@param global_step cg.TensorLike
---@param decay_steps cg.TensorLike
---@param formula fun(rate: cg.Tensor, progress: cg.Tensor, real: fun(value: any): cg.Tensor): cg.Tensor
---@return cg.Tensor
local function schedule(name, learning_rate, global_step, decay_steps, formula)
  if type(decay_steps) == "number" and decay_steps <= 0 then
    errors.raise("ValueError", "decay_steps must be positive, not %s", decay_steps)
  end
  return build.scope(name, { learning_rate, global_step }, function(scope)
    local rate = build.tensor(learning_rate, nil, "learning_rate")
    local function real(value) return unary.cast(value, rate.dtype) end
    return build.op("Identity", { formula(rate, real(global_step) / real(decay_steps), real) }, nil, scope)
  end)
end

---@param progress cg.Tensor
---@param staircase? boolean
---@return cg.Tensor
local function stepped(progress, staircase) return staircase and unary.floor(progress) or progress end

---From 1 down to `alpha` along half a cosine wave, as `fraction` goes from 0 to 1.
---@param fraction cg.Tensor
---@param height cg.TensorLike
---@param alpha cg.Tensor
---@return cg.Tensor
local function cosine(fraction, height, alpha)
  return (1 - alpha) * (0.5 * height * (1 + unary.cos(math.pi * fraction))) + alpha
end

---learning_rate * decay_rate ^ (global_step / decay_steps).
---
---    print(cg.Session():run(cg.train.exponential_decay(1, 200, 100, 0.5))) --> 0.25
---@param learning_rate cg.TensorLike
---@param global_step cg.TensorLike
---@param decay_steps cg.TensorLike
---@param decay_rate cg.TensorLike
---@param staircase? boolean Rounds the progress down, so that the rate falls in steps.
---@param name? string
---@return cg.Tensor
function M.exponential_decay(learning_rate, global_step, decay_steps, decay_rate, staircase, name)
  return schedule(
    name or "ExponentialDecay",
    learning_rate,
    global_step,
    decay_steps,
    function(rate, progress, real) return rate * real(decay_rate) ^ stepped(progress, staircase) end
  )
end

---learning_rate * exp(-decay_rate * global_step / decay_steps).
---@param learning_rate cg.TensorLike
---@param global_step cg.TensorLike
---@param decay_steps cg.TensorLike
---@param decay_rate cg.TensorLike
---@param staircase? boolean Rounds the progress down, so that the rate falls in steps.
---@param name? string
---@return cg.Tensor
function M.natural_exp_decay(learning_rate, global_step, decay_steps, decay_rate, staircase, name)
  return schedule(
    name or "NaturalExpDecay",
    learning_rate,
    global_step,
    decay_steps,
    function(rate, progress, real) return rate * unary.exp(-real(decay_rate) * stepped(progress, staircase)) end
  )
end

---learning_rate / (1 + decay_rate * global_step / decay_steps).
---@param learning_rate cg.TensorLike
---@param global_step cg.TensorLike
---@param decay_steps cg.TensorLike
---@param decay_rate cg.TensorLike
---@param staircase? boolean Rounds the progress down, so that the rate falls in steps.
---@param name? string
---@return cg.Tensor
function M.inverse_time_decay(learning_rate, global_step, decay_steps, decay_rate, staircase, name)
  return schedule(
    name or "InverseTimeDecay",
    learning_rate,
    global_step,
    decay_steps,
    function(rate, progress, real) return rate / (1 + real(decay_rate) * stepped(progress, staircase)) end
  )
end

---Falls to `end_learning_rate` in `decay_steps`, as (1 - global_step / decay_steps) ^ power does to 0.
---@param learning_rate cg.TensorLike
---@param global_step cg.TensorLike
---@param decay_steps cg.TensorLike
---@param end_learning_rate? cg.TensorLike 0.0001 if left out.
---@param power? cg.TensorLike 1 if left out.
---@param cycle? boolean After `decay_steps`, aims at its next multiple instead of staying at the end.
---@param name? string
---@return cg.Tensor
function M.polynomial_decay(learning_rate, global_step, decay_steps, end_learning_rate, power, cycle, name)
  return schedule(
    name or "PolynomialDecay",
    learning_rate,
    global_step,
    decay_steps,
    function(rate, progress, real)
      local fraction = cycle and progress / arithmetic.maximum(unary.ceil(progress), 1)
        or arithmetic.minimum(progress, 1)
      local last = real(end_learning_rate or 0.0001)
      return (rate - last) * (1 - fraction) ^ real(power or 1) + last
    end
  )
end

---Falls along half a cosine wave, in `decay_steps`.
---@param learning_rate cg.TensorLike
---@param global_step cg.TensorLike
---@param decay_steps cg.TensorLike
---@param alpha? cg.TensorLike The share of the rate that is left at the end; 0 if left out.
---@param name? string
---@return cg.Tensor
function M.cosine_decay(learning_rate, global_step, decay_steps, alpha, name)
  return schedule(
    name or "CosineDecay",
    learning_rate,
    global_step,
    decay_steps,
    function(rate, progress, real) return rate * cosine(arithmetic.minimum(progress, 1), 1, real(alpha or 0)) end
  )
end

---`cosine_decay` over and over (Loshchilov and Hutter).
---@param learning_rate cg.TensorLike
---@param global_step cg.TensorLike
---@param first_decay_steps cg.TensorLike
---@param t_mul? cg.TensorLike How much longer each period is than the last; 2 if left out.
---@param m_mul? cg.TensorLike How much higher each starts than the last; 1 if left out.
---@param alpha? cg.TensorLike The share of the rate that is left at each end; 0 if left out.
---@param name? string
---@return cg.Tensor
function M.cosine_decay_restarts(learning_rate, global_step, first_decay_steps, t_mul, m_mul, alpha, name)
  return schedule(
    name or "SGDRDecay",
    learning_rate,
    global_step,
    first_decay_steps,
    function(rate, progress, real)
      local growth = real(t_mul or 2)
      local is_even = growth:equal(1)
      local ratio = select_ops.where_v2(is_even, 2, growth)
      local restarts = unary.floor(
        select_ops.where_v2(is_even, progress, unary.log(1 - progress * (1 - ratio)) / unary.log(ratio))
      )
      local past = select_ops.where_v2(is_even, restarts, (1 - ratio ^ restarts) / (1 - ratio))
      return rate
        * cosine((progress - past) / growth ^ restarts, real(m_mul or 1) ^ restarts, real(alpha or 0))
    end
  )
end

---`values[1]` while x is at most `boundaries[1]`, then `values[2]` while it is at most `boundaries[2]`, and so on.
---@param x cg.TensorLike Usually the global step.
---@param boundaries cg.TensorLike[] Rising.
---@param values cg.TensorLike[] One more than there are boundaries.
---@param name? string
---@return cg.Tensor
function M.piecewise_constant(x, boundaries, values, name)
  if #values ~= #boundaries + 1 then
    errors.raise("ValueError", "%d boundaries need %d values, not %d", #boundaries, #boundaries + 1, #values)
  end
  return build.scope(name or "PiecewiseConstant", { x, boundaries, values }, function()
    local step, result = unary.cast(x, dtypes.float64), build.tensor(values[#values], build.dtype_of(values))
    for k = #boundaries, 1, -1 do
      result = select_ops.where_v2(step:less_equal(unary.cast(boundaries[k], step.dtype)), values[k], result)
    end
    return result
  end)
end
M.piecewise_constant_decay = M.piecewise_constant

return M
