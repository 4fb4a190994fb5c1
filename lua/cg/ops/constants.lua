-- Ops that make tensors: constants, placeholders and patterns.
local array = require("cg.core.array")
local build = require("cg.core.build")
local derivative = require("cg.ops.derivative")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local kernels = require("cg.np.kernels")
local native = require("cg.native")
local tensor_shape = require("cg.core.tensor_shape")

local M = {}

---Lays the values out in a shape. Too few are padded with the last one.
---@param values cg.Array
---@param dims integer[]
---@return cg.Array
local function spread(values, dims)
  local count, flat = tensor_shape.count(dims), kernels.view(values, { -1 })
  if values.size == 1 and count ~= 1 then
    return kernels.apply("Fill", { kernels.integers(dims), kernels.view(values, {}) })
  end
  if values.size > count or (values.size == 0 and count > 0) then
    errors.raise("ValueError", "%d values do not fit the shape %s", values.size, tensor_shape.format(dims))
  end
  if values.size < count then
    local last = kernels.gather(flat, values.size - 1, 0)
    local padding = kernels.apply("Fill", { kernels.integers({ count - values.size }), last })
    flat = kernels.apply("ConcatV2", { flat, padding, kernels.integers(0) })
  end
  return kernels.view(flat, dims)
end

---A tensor with a fixed value. Numbers are float32 unless a type is given.
---
---    print(cg.constant(7, cg.int32, { 2, 2 })) --> Tensor("Const:0", shape=(2, 2), dtype=int32)
---@param value cg.ArrayLike
---@param dtype? cg.DType
---@param shape? cg.ShapeLike If it has more elements than `value`, the last one is repeated.
---@param name? string
---@param verify_shape? boolean Insists that `value` already has the shape.
---@return cg.Tensor
function M.constant(value, dtype, shape, name, verify_shape)
  if
    build.is_tensor(value) or (build.is_list(value) and not native.array(value) and build.dtype_of(value))
  then
    errors.raise(
      "TypeError",
      "cg.constant takes plain values, not Tensors; use cg.convert_to_tensor or cg.stack"
    )
  end
  if not shape then return build.tensor(value, dtype, name) end
  local values, dims = array.from(value, dtype), tensor_shape.to_known_dims(shape, "the shape of a constant")
  if verify_shape and not tensor_shape.same(values.shape, dims) then
    errors.raise(
      "TypeError",
      "the value has shape %s, not %s",
      tensor_shape.format(values.shape),
      tensor_shape.format(dims)
    )
  end
  return build.tensor(spread(values, dims), nil, name)
end

---The value as a Tensor: a Tensor as it is, a Variable's value, a list of Tensors stacked, anything else a constant.
---@param value cg.TensorLike
---@param dtype? cg.DType
---@param name? string
---@return cg.Tensor
function M.convert_to_tensor(value, dtype, name) return build.typed_tensor(value, dtype, name) end

---A tensor whose value is fed in each run.
---
---    print(cg.placeholder(cg.float32, { cg.None, 784 })) --> Tensor("Placeholder:0", shape=(?, 784), dtype=float32)
---@param dtype cg.DType
---@param shape? cg.ShapeLike With cg.None for sizes that may vary. Without it, any shape can be fed.
---@param name? string
---@return cg.Tensor
function M.placeholder(dtype, shape, name)
  local function make() return build.op("Placeholder", {}, { dtype = dtype, shape = shape }, name) end
  return build.graph_of(nil)._root:as_default(make) -- one inside a branch of cond could not be fed
end

---A placeholder that has the value `input` in runs that do not feed it.
---@param input cg.TensorLike
---@param shape cg.ShapeLike|cg.None
---@param name? string
---@return cg.Tensor
function M.placeholder_with_default(input, shape, name)
  return build.op("PlaceholderWithDefault", { input }, { shape = shape }, name)
end
derivative.unary("PlaceholderWithDefault", function(grad) return grad end)
derivative.none("it has no input", "Const", "Placeholder")

---A tensor of the shape `dims`, with `value` everywhere.
---@param dims cg.TensorLike
---@param value cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.fill(dims, value, name) return build.op("Fill", { build.sizes(dims), value }, nil, name) end
derivative.by_input(
  "Fill",
  false,
  function(grad) return build.op("Sum", { build.op("Reshape", { grad, { -1 } }), 0 }) end
)

---@param number 0|1
---@param shape cg.TensorLike
---@param dtype? cg.DType
---@param name string
---@return cg.Tensor
local function filled(number, shape, dtype, name)
  local value = dtype == dtypes.string and number == 0 and "" or number
  return build.op("Fill", { build.sizes(shape), value }, { T = dtype or dtypes.float32 }, name)
end

---@param shape cg.TensorLike
---@param dtype? cg.DType float32 if left out.
---@param name? string
---@return cg.Tensor
function M.zeros(shape, dtype, name) return filled(0, shape, dtype, name or "zeros") end

---@param shape cg.TensorLike
---@param dtype? cg.DType float32 if left out.
---@param name? string
---@return cg.Tensor
function M.ones(shape, dtype, name) return filled(1, shape, dtype, name or "ones") end

---@param number 0|1
---@param tensor cg.TensorLike
---@param dtype? cg.DType
---@param name string
---@return cg.Tensor
local function filled_like(number, tensor, dtype, name)
  return build.scope(name, tensor, function(scope)
    tensor = build.tensor(tensor, nil, "tensor")
    local shape = derivative.shape(tensor)
    if build.is_list(shape) or (dtype and dtype ~= tensor.dtype) then
      return filled(number, shape, dtype or tensor.dtype, scope)
    end
    return build.op(number == 0 and "ZerosLike" or "OnesLike", { tensor }, nil, scope)
  end)
end

---Zeros in the shape of another tensor.
---@param tensor cg.TensorLike
---@param dtype? cg.DType That of `tensor` if left out.
---@param name? string
---@return cg.Tensor
function M.zeros_like(tensor, dtype, name) return filled_like(0, tensor, dtype, name or "zeros_like") end

---Ones in the shape of another tensor.
---@param tensor cg.TensorLike
---@param dtype? cg.DType That of `tensor` if left out.
---@param name? string
---@return cg.Tensor
function M.ones_like(tensor, dtype, name) return filled_like(1, tensor, dtype, name or "ones_like") end
derivative.none("its value does not depend on its input's", "ZerosLike", "OnesLike")

---The numbers from `start` up to, but not including, `limit`. With one argument, from 0 up to that.
---@param start cg.TensorLike
---@param limit? cg.TensorLike
---@param delta? cg.TensorLike The step; 1 if left out.
---@param dtype? cg.DType int32 for whole numbers and float32 for others, if left out.
---@param name? string
---@return cg.Tensor
function M.range(start, limit, delta, dtype, name)
  local bounds = limit == nil and { 0, start, delta or 1 } or { start, limit, delta or 1 }
  local widest = dtypes.int32
  for _, bound in ipairs(bounds) do
    local own = build.dtype_of(bound)
      or (type(bound) == "number" and bound % 1 ~= 0 and dtypes.float32)
      or widest
    if (own.is_floating and 100 or 0) + own.size > (widest.is_floating and 100 or 0) + widest.size then
      widest = own
    end
  end
  dtype = dtype or widest
  return build.scope(name or "range", bounds, function(scope)
    for k, bound in ipairs(bounds) do
      if build.is_tensor(bound) and bound.dtype ~= dtype then
        bounds[k] = build.op("Cast", { bound }, { DstT = dtype })
      end
    end
    return build.op("Range", bounds, { Tidx = dtype }, scope)
  end)
end
derivative.none("TensorFlow defines none: the length of its result depends on its inputs", "Range")

---`num` evenly spaced values from `start` to `stop`, both included.
---
---    print(cg.Session():run(cg.linspace(0, 1, 3))) --> [0.  0.5 1. ]
---@param start cg.TensorLike
---@param stop cg.TensorLike
---@param num cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.linspace(start, stop, num, name)
  return build.scope(name or "linspace", { start, stop, num }, function(scope)
    local dtype = build.dtype_of({ start, stop }) or dtypes.float32
    start, stop, num =
      build.typed_tensor(start, dtype, "start"),
      build.typed_tensor(stop, dtype, "stop"),
      build.indices(num, "num")
    local positions, last = M.range(num), build.op("Maximum", { num - 1, 1 })
    local step = build.op("RealDiv", { stop - start, build.op("Cast", { last }, { DstT = dtype }) })
    local values = start + step * build.op("Cast", { positions }, { DstT = dtype })
    return build.op("SelectV2", { positions:equal(last), stop, values }, nil, scope)
  end)
end
M.lin_space = M.linspace

---For each length, a row of `maxlen` entries of which that many are true.
---@param lengths cg.TensorLike
---@param maxlen? cg.TensorLike The largest length if left out.
---@param dtype? cg.DType bool if left out.
---@param name? string
---@return cg.Tensor
function M.sequence_mask(lengths, maxlen, dtype, name)
  return build.scope(name or "SequenceMask", { lengths, maxlen }, function()
    lengths = build.indices(lengths, "lengths")
    maxlen = maxlen and build.indices(maxlen, "maxlen")
      or build.op("Maximum", { build.op("Max", { build.op("Reshape", { lengths, { -1 } }), 0 }), 0 })
    local mask = M.range(maxlen)
      :less(build.op("Cast", { build.op("ExpandDims", { lengths, -1 }) }, { DstT = maxlen.dtype }))
    return dtype and dtype ~= dtypes.bool and build.op("Cast", { mask }, { DstT = dtype }) or mask
  end)
end

---For each index, a row of `depth` entries that is `on_value` there and `off_value` elsewhere. An index outside
---[0, depth) gives a row that is all `off_value`.
---@param indices cg.TensorLike
---@param depth cg.TensorLike
---@param on_value? cg.TensorLike 1 if left out.
---@param off_value? cg.TensorLike 0 if left out.
---@param axis? integer Where the new axis goes; last if left out.
---@param dtype? cg.DType
---@param name? string
---@return cg.Tensor
function M.one_hot(indices, depth, on_value, off_value, axis, dtype, name)
  local inputs = { indices, depth, on_value == nil and 1 or on_value, off_value == nil and 0 or off_value }
  return build.op("OneHot", inputs, { axis = axis, T = dtype }, name or "one_hot")
end
derivative.none("TensorFlow defines none: it is a function of integers", "OneHot")

return M
