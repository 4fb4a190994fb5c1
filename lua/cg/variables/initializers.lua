-- Initializers: recipes for the initial value of a variable, given its shape and type.
local api = require("cg.core.api")
local array = require("cg.core.array")
local class = require("cg.core.class")
local constants = require("cg.ops.constants")
local decompose = require("cg.ops.decompose")
local diagonal = require("cg.ops.diagonal")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local random = require("cg.ops.random")
local shapes = require("cg.ops.shapes")
local tensor_shape = require("cg.core.tensor_shape")
local unary = require("cg.ops.unary")

local M = {}

---Called as `initializer(shape, dtype)`, it gives a Tensor. Any Lua function of that form serves as well.
---@class cg.Initializer
---@field dtype? cg.DType For calls that give none.
---@field _make fun(self: cg.Initializer, shape: cg.TensorLike, dtype: cg.DType): cg.Tensor
local Initializer = class.new("Initializer")

---@param shape cg.TensorLike
---@param dtype? cg.DType
---@return cg.Tensor
function Initializer:__call(shape, dtype) return self:_make(shape, dtype or self.dtype or dtypes.float32) end
Initializer.__call = api.wrap_method("Initializer", "call", Initializer.__call)

---Zeros.
---@class cg.Zeros: cg.Initializer
---@overload fun(...: any): cg.Zeros
local Zeros = class.new("Zeros", Initializer)

---@param dtype? cg.DType
function Zeros:init(dtype) self.dtype = dtype end

---@param shape cg.TensorLike
---@param dtype cg.DType
---@return cg.Tensor
function Zeros:_make(shape, dtype) return constants.zeros(shape, dtype) end

---Ones.
---@class cg.Ones: cg.Initializer
---@overload fun(...: any): cg.Ones
local Ones = class.new("Ones", Initializer)

---@param dtype? cg.DType
function Ones:init(dtype) self.dtype = dtype end

---@param shape cg.TensorLike
---@param dtype cg.DType
---@return cg.Tensor
function Ones:_make(shape, dtype) return constants.ones(shape, dtype) end

---One value everywhere, or given values.
---
---    local v = cg.get_variable("v", { 2 }, { initializer = cg.constant_initializer(0.5) })
---    print(cg.Session():run(v.initial_value)) --> [0.5 0.5]
---@class cg.Constant: cg.Initializer
---@overload fun(...: any): cg.Constant
local Constant = class.new("Constant", Initializer)

---@param value? cg.ArrayLike 0 if left out. If there are too few, the last one is repeated.
---@param dtype? cg.DType
---@param verify_shape? boolean Insists that `value` already has the shape.
function Constant:init(value, dtype, verify_shape)
  if value == nil then value = 0 end
  self.value, self.dtype, self.verify_shape =
    array.is(value) and array.new(value) or value, dtype, verify_shape
end

---@param shape cg.TensorLike
---@param dtype cg.DType
---@return cg.Tensor
function Constant:_make(shape, dtype)
  if type(self.value) == "number" and not self.verify_shape then
    return constants.fill(shape, constants.constant(self.value, dtype))
  end
  return constants.constant(self.value, dtype, shape, nil, self.verify_shape)
end

---Values spread evenly over [minval, maxval).
---@class cg.RandomUniform: cg.Initializer
---@overload fun(...: any): cg.RandomUniform
local RandomUniform = class.new("RandomUniform", Initializer)

---@param minval? cg.TensorLike 0 if left out.
---@param maxval? cg.TensorLike 1 if left out; needed for integers.
---@param seed? integer
---@param dtype? cg.DType
function RandomUniform:init(minval, maxval, seed, dtype)
  self.minval, self.maxval, self.seed, self.dtype = minval, maxval, seed, dtype
end

---@param shape cg.TensorLike
---@param dtype cg.DType
---@return cg.Tensor
function RandomUniform:_make(shape, dtype)
  return random.random_uniform(shape, self.minval, self.maxval, dtype, self.seed)
end

---Values from a normal distribution.
---@class cg.RandomNormal: cg.Initializer
---@overload fun(...: any): cg.RandomNormal
local RandomNormal = class.new("RandomNormal", Initializer)

---@param mean? cg.TensorLike 0 if left out.
---@param stddev? cg.TensorLike 1 if left out.
---@param seed? integer
---@param dtype? cg.DType
function RandomNormal:init(mean, stddev, seed, dtype)
  self.mean, self.stddev, self.seed, self.dtype = mean, stddev, seed, dtype
end

---@param shape cg.TensorLike
---@param dtype cg.DType
---@return cg.Tensor
function RandomNormal:_make(shape, dtype)
  return random.random_normal(shape, self.mean, self.stddev, dtype, self.seed)
end

---Values from a normal distribution, less those two standard deviations or more from the mean.
---@class cg.TruncatedNormal: cg.Initializer
---@overload fun(...: any): cg.TruncatedNormal
local TruncatedNormal = class.new("TruncatedNormal", Initializer)

---@param mean? cg.TensorLike 0 if left out.
---@param stddev? cg.TensorLike 1 if left out.
---@param seed? integer
---@param dtype? cg.DType
function TruncatedNormal:init(mean, stddev, seed, dtype)
  self.mean, self.stddev, self.seed, self.dtype = mean, stddev, seed, dtype
end

---@param shape cg.TensorLike
---@param dtype cg.DType
---@return cg.Tensor
function TruncatedNormal:_make(shape, dtype)
  return random.truncated_normal(shape, self.mean, self.stddev, dtype, self.seed)
end

---How many inputs and outputs each unit of a layer with these weights has.
---@param dims integer[] [in, out], after the sizes of a convolution's window if there is one.
---@return { fan_in: number, fan_out: number, fan_avg: number }
local function fans(dims)
  local window = tensor_shape.count({ unpack(dims, 1, #dims - 2) })
  local fan_in, fan_out = window * (dims[#dims - 1] or dims[1] or 1), window * (dims[#dims] or 1)
  return { fan_in = fan_in, fan_out = fan_out, fan_avg = (fan_in + fan_out) / 2 }
end

local DEVIATION_AFTER_TRUNCATING = 0.87962566103423978

---Random values whose variance is `scale` divided by the number of inputs or outputs of a unit, so that signals keep
---their size from layer to layer. A scale of 2 suits ReLUs (He and others).
---@class cg.VarianceScaling: cg.Initializer
---@overload fun(...: any): cg.VarianceScaling
local VarianceScaling = class.new("VarianceScaling", Initializer)

---@param scale? number 1 if left out.
---@param mode? string "fan_in" if left out, "fan_out" or "fan_avg".
---@param distribution? string "truncated_normal" if left out (also called "normal"), "untruncated_normal" or "uniform".
---@param seed? integer
---@param dtype? cg.DType
function VarianceScaling:init(scale, mode, distribution, seed, dtype)
  self.scale, self.seed, self.dtype = scale or 1, seed, dtype
  if self.scale <= 0 then errors.raise("ValueError", "`scale` must be positive, not %s", scale) end
  self.mode = api.one_of("mode", (mode or "fan_in"):lower(), { "fan_in", "fan_out", "fan_avg" })
  self.distribution = api.one_of(
    "distribution",
    (distribution or "normal"):lower(),
    { "truncated_normal", "normal", "untruncated_normal", "uniform" }
  )
end

---@param shape cg.TensorLike
---@param dtype cg.DType
---@return cg.Tensor
function VarianceScaling:_make(shape, dtype)
  local variance = self.scale / math.max(1, fans(tensor_shape.to_known_dims(shape, "the shape"))[self.mode])
  local deviation, limit = math.sqrt(variance), math.sqrt(3 * variance)
  if self.distribution == "uniform" then
    return random.random_uniform(shape, -limit, limit, dtype, self.seed)
  end
  if self.distribution == "untruncated_normal" then
    return random.random_normal(shape, 0, deviation, dtype, self.seed)
  end
  return random.truncated_normal(shape, 0, deviation / DEVIATION_AFTER_TRUNCATING, dtype, self.seed)
end

---Uniform within sqrt(6 / (inputs + outputs)), also called Xavier's. It is the default for floats.
---@class cg.GlorotUniform: cg.VarianceScaling
---@overload fun(...: any): cg.GlorotUniform
local GlorotUniform = class.new("GlorotUniform", VarianceScaling)

---@param seed? integer
---@param dtype? cg.DType
function GlorotUniform:init(seed, dtype) VarianceScaling.init(self, 1, "fan_avg", "uniform", seed, dtype) end

---Truncated normal, with a variance of 2 / (inputs + outputs).
---@class cg.GlorotNormal: cg.VarianceScaling
---@overload fun(...: any): cg.GlorotNormal
local GlorotNormal = class.new("GlorotNormal", VarianceScaling)

---@param seed? integer
---@param dtype? cg.DType
function GlorotNormal:init(seed, dtype) VarianceScaling.init(self, 1, "fan_avg", "normal", seed, dtype) end

---Uniform within sqrt(6 / inputs), for ReLUs.
---@class cg.HeUniform: cg.VarianceScaling
---@overload fun(...: any): cg.HeUniform
local HeUniform = class.new("HeUniform", VarianceScaling)

---@param seed? integer
---@param dtype? cg.DType
function HeUniform:init(seed, dtype) VarianceScaling.init(self, 2, "fan_in", "uniform", seed, dtype) end

---Truncated normal, with a variance of 2 / inputs, for ReLUs.
---@class cg.HeNormal: cg.VarianceScaling
---@overload fun(...: any): cg.HeNormal
local HeNormal = class.new("HeNormal", VarianceScaling)

---@param seed? integer
---@param dtype? cg.DType
function HeNormal:init(seed, dtype) VarianceScaling.init(self, 2, "fan_in", "normal", seed, dtype) end

---Uniform within sqrt(3 / inputs).
---@class cg.LecunUniform: cg.VarianceScaling
---@overload fun(...: any): cg.LecunUniform
local LecunUniform = class.new("LecunUniform", VarianceScaling)

---@param seed? integer
---@param dtype? cg.DType
function LecunUniform:init(seed, dtype) VarianceScaling.init(self, 1, "fan_in", "uniform", seed, dtype) end

---Truncated normal, with a variance of 1 / inputs, for SELUs.
---@class cg.LecunNormal: cg.VarianceScaling
---@overload fun(...: any): cg.LecunNormal
local LecunNormal = class.new("LecunNormal", VarianceScaling)

---@param seed? integer
---@param dtype? cg.DType
function LecunNormal:init(seed, dtype) VarianceScaling.init(self, 1, "fan_in", "normal", seed, dtype) end

---A random matrix whose rows or columns are orthonormal, times `gain`. All axes but the last count as rows.
---@class cg.Orthogonal: cg.Initializer
---@overload fun(...: any): cg.Orthogonal
local Orthogonal = class.new("Orthogonal", Initializer)

---@param gain? number 1 if left out.
---@param seed? integer
---@param dtype? cg.DType
function Orthogonal:init(gain, seed, dtype)
  self.gain, self.seed, self.dtype = gain or 1, seed, dtype
end

---@param shape cg.TensorLike
---@param dtype cg.DType
---@return cg.Tensor
function Orthogonal:_make(shape, dtype)
  local dims = tensor_shape.to_known_dims(shape, "the shape of an orthogonal matrix")
  if #dims < 2 then
    errors.raise(
      "ValueError",
      "an orthogonal matrix needs at least 2 axes, not the shape %s",
      tensor_shape.format(dims)
    )
  end
  local rows, columns = assert(tensor_shape.count({ unpack(dims, 1, #dims - 1) })), dims[#dims]
  local q, r = decompose.qr(
    random.random_normal({ math.max(rows, columns), math.min(rows, columns) }, 0, 1, dtype, self.seed)
  )
  q = q * unary.sign(diagonal.diag_part(r)) -- makes all such matrices equally likely
  return self.gain * shapes.reshape(rows < columns and shapes.transpose(q) or q, dims)
end

M.orthogonal_initializer = api.publish(Orthogonal)
M.zeros_initializer = api.publish(Zeros)
M.ones_initializer = api.publish(Ones)
M.constant_initializer = api.publish(Constant)
M.random_uniform_initializer = api.publish(RandomUniform)
M.random_normal_initializer = api.publish(RandomNormal)
M.truncated_normal_initializer = api.publish(TruncatedNormal)
M.variance_scaling_initializer = api.publish(VarianceScaling)
M.glorot_uniform_initializer = api.publish(GlorotUniform)
M.glorot_normal_initializer = api.publish(GlorotNormal)

---All of them, by their names in `cg.initializers`.
---@type table<string, any>
M._by_name = {
  he_uniform = api.publish(HeUniform),
  he_normal = api.publish(HeNormal),
  lecun_uniform = api.publish(LecunUniform),
  lecun_normal = api.publish(LecunNormal),
}
for key, initializer in pairs(M) do
  local name = key:match("^(.+)_initializer$")
  if name then M._by_name[name] = initializer end
end

return M
