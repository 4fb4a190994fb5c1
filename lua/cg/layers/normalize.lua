-- What a batch normalization layer computes. `training` is a boolean or a scalar Tensor throughout. The moving averages
-- are updated outside any cond, since TensorFlow cannot change a variable inside one.
local arithmetic = require("cg.ops.arithmetic")
local assign = require("cg.variables.assign")
local build = require("cg.core.build")
local cond = require("cg.control.cond")
local constants = require("cg.ops.constants")
local errors = require("cg.core.errors")
local fused_batch_norm = require("cg.nn.fused_batch_norm").fused_batch_norm
local join = require("cg.ops.join")
local nn = require("cg.nn.normalization")
local relu = require("cg.nn.activations").relu
local scopes = require("cg.core.scopes")
local selection = require("cg.ops.select")
local reduce = require("cg.ops.reduce")
local shapes = require("cg.ops.shapes")
local unary = require("cg.ops.unary")

local M = {}

---@param training boolean|cg.Tensor
---@param value cg.Tensor
---@param otherwise cg.TensorLike
---@return cg.Tensor
local function when(training, value, otherwise)
  return training == true and value or selection.where_v2(training, value, otherwise)
end

---@param training boolean|cg.Tensor
---@param average cg.Variable
---@param value cg.Tensor
---@param momentum cg.TensorLike
---@return cg.Tensor updated
local function move_towards(training, average, value, momentum)
  return build.scope("AssignMovingAvg", average, function(scope)
    local step = (average - value) * unary.cast(build.tensor(1 - momentum, nil, "decay"), average.dtype)
    return assign.assign_sub(average, when(training, step, 0), nil, scope)
  end)
end

---@param layer cg.BatchNormalization
---@param mean cg.Tensor
---@param variance cg.Tensor
---@param training boolean|cg.Tensor
local function add_updates(layer, mean, variance, training)
  if not layer.renorm then
    layer:add_update(move_towards(training, layer.moving_mean, mean, layer.momentum))
    return layer:add_update(move_towards(training, layer.moving_variance, variance, layer.momentum))
  end
  local deviation = unary.sqrt(variance + layer.epsilon)
  local renorm_updates = {
    move_towards(training, layer.renorm_mean, mean, layer.renorm_momentum),
    move_towards(training, layer.renorm_stddev, deviation, layer.renorm_momentum),
  }
  scopes.control_dependencies(renorm_updates, function()
    layer:add_update(move_towards(training, layer.moving_mean, mean, layer.momentum))
    local moved = move_towards(training, layer.moving_stddev, deviation, layer.momentum)
    layer:add_update(
      assign.assign(
        layer.moving_variance,
        when(training, relu(moved * moved - layer.epsilon), layer.moving_variance)
      )
    )
  end)
end

---With one op, for images or volumes.
---@param layer cg.BatchNormalization
---@param inputs cg.Tensor
---@param training boolean|cg.Tensor
---@return cg.Tensor
function M.fused(layer, inputs, training)
  local channels, is_first = layer._sizes[layer.axis[1] + 1], layer.axis[1] == 1
  local images = inputs
  if #layer._sizes == 5 then
    local sizes = shapes.shape(inputs)
    images = shapes.reshape(
      inputs,
      is_first and { sizes[1], channels, sizes[3] * sizes[4], sizes[5] }
        or { sizes[1], sizes[2] * sizes[3], sizes[4], channels }
    )
  end
  local gamma, beta = layer.gamma or constants.ones({ channels }), layer.beta or constants.zeros({ channels })
  local function normalized(mean, variance)
    return {
      fused_batch_norm(
        images,
        gamma,
        beta,
        mean,
        variance,
        layer.epsilon,
        is_first and "NCHW" or "NHWC",
        mean == nil
      ),
    }
  end
  local function by_batch() return normalized() end
  local function by_averages() return normalized(layer.moving_mean, layer.moving_variance) end
  local outputs, mean, variance = unpack(
    training == true and by_batch()
      or training and cond.cond(training, by_batch, by_averages)
      or by_averages()
  )
  if training and layer.trainable then add_updates(layer, mean, variance, training) end
  return images == inputs and outputs or shapes.reshape(outputs, shapes.shape(inputs))
end

---The scale and shift that take values normalized by the batch to values normalized by the renorm averages, within
---limits.
---@param layer cg.BatchNormalization
---@param mean cg.Tensor
---@param deviation cg.Tensor
---@param training boolean|cg.Tensor
---@return cg.Tensor scale
---@return cg.Tensor shift
local function renorm_correction(layer, mean, deviation, training)
  local usual, limits =
    arithmetic.maximum(layer.renorm_stddev, math.sqrt(layer.epsilon)), layer.renorm_clipping
  local scale, shift = deviation / usual, (mean - layer.renorm_mean) / usual
  if limits.rmin then scale = arithmetic.maximum(scale, limits.rmin) end
  if limits.rmax then scale = arithmetic.minimum(scale, limits.rmax) end
  if limits.dmax then shift = arithmetic.minimum(arithmetic.maximum(shift, -limits.dmax), limits.dmax) end
  return shapes.stop_gradient(when(training, scale, 1), "renorm_r"),
    shapes.stop_gradient(when(training, shift, 0), "renorm_d")
end

---With element-wise ops and reductions, for any input and any options.
---@param layer cg.BatchNormalization
---@param inputs cg.Tensor
---@param training boolean|cg.Tensor
---@return cg.Tensor
function M.stepwise(layer, inputs, training)
  local x, grouped, is_feature, reduced = inputs, layer.virtual_batch_size and 1 or 0, {}, {}
  if grouped == 1 then -- [example within its group, group, ...]
    x = shapes.reshape(
      inputs,
      join.concat({ build.indices({ layer.virtual_batch_size, -1 }), shapes.shape(inputs):slice("1:") }, 0)
    )
  end
  for _, axis in ipairs(layer.axis) do
    is_feature[axis] = true
  end
  for axis = 0, #layer._sizes - 1 do
    reduced[#reduced + 1] = not is_feature[axis] and (axis > 0 and axis + grouped or 0) or nil
  end
  local keeps_axes = #layer.axis > 1 or grouped == 1
  local function spread(values) -- over the axes of x
    if not values or keeps_axes or layer.axis[1] == #layer._sizes - 1 then return values end
    return shapes.reshape(values, layer._sizes)
  end

  ---@type any, any, any, any
  local mean, variance, scale, shift =
    layer.moving_mean, layer.moving_variance, spread(layer.gamma), spread(layer.beta)
  local function first_apply(factor, offset)
    offset = scale and offset * scale or offset
    scale, shift = scale and factor * scale or factor, shift and offset + shift or offset
  end
  if training then
    if layer.adjustment then
      local factor, offset = layer.adjustment(shapes.shape(x))
      if offset == nil and build.is_list(factor) then
        factor, offset = unpack(factor)
      end
      if factor == nil or offset == nil then
        errors.raise("TypeError", "'adjustment' must return a scale and a shift")
      end
      first_apply(
        when(training, build.tensor(factor, x.dtype), 1),
        when(training, build.tensor(offset, x.dtype), 0)
      )
    end
    local batch_mean, batch_variance = nn.moments(x, build.indices(reduced), nil, nil, nil, keeps_axes)
    mean, variance = when(training, batch_mean, mean), when(training, batch_variance, variance)
    if grouped == 1 then
      batch_mean, batch_variance =
        reduce.reduce_mean(batch_mean, 1, true), reduce.reduce_mean(batch_variance, 1, true)
    end
    if layer.renorm then
      local factor, offset =
        renorm_correction(layer, batch_mean, unary.sqrt(batch_variance + layer.epsilon), training)
      first_apply(spread(factor), spread(offset))
    end
    if layer.trainable then add_updates(layer, batch_mean, batch_variance, training) end
  end
  local outputs = nn.batch_normalization(x, spread(mean), spread(variance), shift, scale, layer.epsilon)
  return grouped == 1 and shapes.reshape(outputs, shapes.shape(inputs)) or outputs
end

return M
