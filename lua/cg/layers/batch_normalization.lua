-- The batch normalization layer: its arguments and its variables.
local Layer = require("cg.layers.layer")
local api = require("cg.core.api")
local build = require("cg.core.build")
local calling = require("cg.layers.calling")
local class = require("cg.core.class")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local input_checks = require("cg.layers.input_checks")
local normalize = require("cg.layers.normalize")
local settings = require("cg.layers.settings")
local text = require("cg.core.text")
local unary = require("cg.ops.unary")
local weights = require("cg.layers.weights")

local M = {}

---Shifts and scales each feature to a mean of `beta` and a deviation of `gamma`. Called with `training`, it uses the
---moments of the batch; otherwise their moving averages. Those move only when GraphKeys.UPDATE_OPS is run, so make the
---training step depend on it:
---
---    local x, training = cg.placeholder(cg.float32, { cg.None, 4 }), cg.placeholder(cg.bool, {})
---    local y = cg.layers.batch_normalization(x, { training = training })
---    local updates = cg.get_collection(cg.GraphKeys.UPDATE_OPS)
---    local train = cg.control_dependencies(updates, function()
---      return cg.train.AdamOptimizer():minimize(cg.reduce_mean(y ^ 2))
---    end)
---    print(#updates, train.name) --> 2  Adam
---@class cg.BatchNormalization: cg.Layer
---@field axis integer[] From 0, once it is built.
---@field momentum cg.TensorLike
---@field epsilon number
---@field center boolean
---@field scale boolean
---@field renorm boolean
---@field renorm_clipping table<string, cg.TensorLike>
---@field renorm_momentum cg.TensorLike
---@field fused boolean
---@field virtual_batch_size? integer
---@field adjustment? cg.Callable
---@field gamma? cg.Variable
---@field beta? cg.Variable
---@field moving_mean cg.Variable
---@field moving_variance cg.Variable
---@field moving_stddev cg.Variable With `renorm`.
---@field renorm_mean cg.Variable With `renorm`.
---@field renorm_stddev cg.Variable With `renorm`.
---@field moving_mean_initializer any
---@field moving_variance_initializer any
---@field _sizes integer[] Those of the input along `axis`, and 1 along the other axes.
---@overload fun(...: any): cg.BatchNormalization
local BatchNormalization = class.new("BatchNormalization", Layer)

---@param key string
---@param momentum? cg.TensorLike
---@return cg.TensorLike
local function checked_momentum(key, momentum)
  if
    momentum ~= nil
    and not build.is_tensor(momentum)
    and not (type(momentum) == "number" and momentum >= 0 and momentum <= 1)
  then
    errors.raise("ValueError", "'%s' must be from 0 to 1, not %s", key, text.describe(momentum))
  end
  return momentum or 0.99
end

---@param axis? integer|integer[] Of the features; the last if left out.
---@param momentum? cg.TensorLike Of the moving averages; 0.99 if left out.
---@param epsilon? number Added to the variance; 0.001 if left out.
---@param center? boolean Whether there is a `beta`; true if left out.
---@param scale? boolean Whether there is a `gamma`; true if left out.
---@param beta_initializer? any Zeros if left out.
---@param gamma_initializer? any Ones if left out.
---@param moving_mean_initializer? any Zeros if left out.
---@param moving_variance_initializer? any Ones if left out.
---@param beta_regularizer? cg.Callable
---@param gamma_regularizer? cg.Callable
---@param beta_constraint? cg.Callable
---@param gamma_constraint? cg.Callable
---@param renorm? boolean Corrects each batch towards moving moments while training (batch renormalization).
---@param renorm_clipping? table<string, cg.TensorLike> Limits of that correction: `rmin`, `rmax` and `dmax`.
---@param renorm_momentum? cg.TensorLike 0.99 if left out.
---@param fused? boolean If not false, float32 images use one fast op, and the moving variance gets Bessel's correction.
---@param trainable? boolean If false, nothing changes the variables, not even UPDATE_OPS.
---@param virtual_batch_size? integer Normalizes groups of this many examples apart (ghost batches).
---@param adjustment? cg.Callable Gets the shape of the input; gives a scale and a shift for the normalized values while training.
---@param name? string
---@param dtype? cg.DType
function BatchNormalization:init(
  axis,
  momentum,
  epsilon,
  center,
  scale,
  beta_initializer,
  gamma_initializer,
  moving_mean_initializer,
  moving_variance_initializer,
  beta_regularizer,
  gamma_regularizer,
  beta_constraint,
  gamma_constraint,
  renorm,
  renorm_clipping,
  renorm_momentum,
  fused,
  trainable,
  virtual_batch_size,
  adjustment,
  name,
  dtype
)
  Layer.init(self, trainable, name, dtype)
  self.axis = type(axis) == "table" and { unpack(axis) } or { axis or -1 }
  self.momentum, self.renorm_momentum =
    checked_momentum("momentum", momentum), checked_momentum("renorm_momentum", renorm_momentum)
  self.epsilon, self.center, self.scale = epsilon or 0.001, center ~= false, scale ~= false
  self.renorm, self.renorm_clipping, self.fused, self.adjustment =
    renorm or false, renorm_clipping or {}, fused ~= false, adjustment
  self.virtual_batch_size = virtual_batch_size and settings.count("virtual_batch_size", virtual_batch_size)
  for key in pairs(self.renorm_clipping) do
    api.one_of("a key of renorm_clipping", key, { "rmin", "rmax", "dmax" })
  end
  if self.epsilon < 0 then
    errors.raise("ValueError", "'epsilon' must not be negative, but is %s", epsilon)
  end
  if virtual_batch_size and adjustment then
    errors.raise("ValueError", "'virtual_batch_size' and 'adjustment' cannot be used together")
  end
  weights.plan_weight(self, "beta", beta_initializer or "zeros", beta_regularizer, beta_constraint)
  weights.plan_weight(self, "gamma", gamma_initializer or "ones", gamma_regularizer, gamma_constraint)
  weights.plan_weight(self, "moving_mean", moving_mean_initializer or "zeros")
  weights.plan_weight(self, "moving_variance", moving_variance_initializer or "ones")
end

---@param input_shape cg.TensorShape
function BatchNormalization:_settle_axes(input_shape)
  local rank, seen = #input_checks.input_dims(self, input_shape, "batch, ..., features", 1), {}
  self._sizes = {}
  for position = 1, rank do
    self._sizes[position] = 1
  end
  for k = 1, math.max(#self.axis, 1) do
    local axis = self.axis[k]
    if type(axis) ~= "number" or axis % 1 ~= 0 or axis < -rank or axis >= rank or seen[axis % rank] then
      errors.raise(
        "ValueError",
        "'axis' must name different axes of the shape %s, and cannot hold %s",
        input_shape,
        text.describe(axis)
      )
    end
    axis = axis % rank
    if axis == 0 and self.virtual_batch_size then
      errors.raise("ValueError", "with 'virtual_batch_size', 'axis' cannot be that of the batch")
    end
    self.axis[k], seen[axis], self._sizes[axis + 1] =
      axis, true, input_checks.known_size(self, input_shape, axis + 1)
  end
  local is_plain = #self.axis == 1 and not (self.renorm or self.virtual_batch_size or self.adjustment)
  local has_channels = (rank == 4 or rank == 5) and (self.axis[1] == 1 or self.axis[1] == rank - 1)
  self.fused = self.fused and is_plain and has_channels and (self.dtype or dtypes.float32) == dtypes.float32
end

---@param input_shape any
function BatchNormalization:build(input_shape)
  input_shape = input_checks.as_shape(input_shape)
  self:_settle_axes(input_shape)
  local dims = (#self.axis > 1 or self.virtual_batch_size) and { unpack(self._sizes) }
    or { self._sizes[self.axis[1] + 1] }
  if self.virtual_batch_size then table.insert(dims, 2, 1) end
  self.gamma = self.scale and weights.make_weight(self, "gamma", dims) or nil
  self.beta = self.center and weights.make_weight(self, "beta", dims) or nil
  local function statistic(name, initializer)
    return self:add_weight(name, dims, self.dtype, initializer, nil, false)
  end
  self.moving_mean = statistic("moving_mean", self.moving_mean_initializer)
  self.moving_variance = statistic("moving_variance", self.moving_variance_initializer)
  if self.renorm then
    local function initial_deviation() return unary.sqrt(self.moving_variance.initial_value) end
    self.moving_stddev = statistic("moving_stddev", initial_deviation)
    self.renorm_mean = statistic("renorm_mean", self.moving_mean_initializer)
    self.renorm_stddev = statistic("renorm_stddev", initial_deviation)
  end
  self.built = true
end

---@param inputs cg.Tensor
---@param training? boolean|cg.TensorLike False if left out.
---@return cg.Tensor
function BatchNormalization:call(inputs, training)
  local axes = ("?, "):rep(#self._sizes):sub(1, -3)
  input_checks.input_dims(self, inputs.shape, axes, #self._sizes, #self._sizes)
  for _, axis in ipairs(self.axis) do
    input_checks.check_fit(self, inputs, axis + 1, self._sizes[axis + 1])
  end
  local earlier = #self.updates
  local outputs = (self.fused and normalize.fused or normalize.stepwise)(
    self,
    inputs,
    settings.training(training)
  )
  for k = earlier + 1, #self.updates do
    self.updates[k].op._update_of = { layer = self, output = outputs.op }
  end
  outputs:set_shape(inputs.shape)
  return outputs
end

M.BatchNormalization = api.publish(BatchNormalization)
M.batch_normalization = calling.function_form("batch_normalization", BatchNormalization, function(annotation)
  local start, renorm, trainable, rest, naming =
    annotation:match("(.*)( renorm%?.*)( trainable%?%S+)(.*)( name%?.*)")
  return start .. " training?:boolean|cg.TensorLike" .. trainable .. naming .. renorm .. rest
end)

return M
