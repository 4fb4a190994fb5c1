-- From serialized Examples to tensors.
local api = require("cg.core.api")
local array = require("cg.core.array")
local build = require("cg.core.build")
local class = require("cg.core.class")
local derivative = require("cg.ops.derivative")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local tensor_shape = require("cg.core.tensor_shape")
local text = require("cg.core.text")

local M = {}

---@param feature table
---@param shape any
---@param dtype cg.DType
---@param default_value any
local function describe(feature, shape, dtype, default_value)
  feature.shape = tensor_shape.to_known_dims(shape, ("the shape of a %s"):format(feature.__name))
  if dtype ~= dtypes.float32 and dtype ~= dtypes.int64 and dtype ~= dtypes.string then
    local message = "an Example holds float32, int64 or string, not %s; parse one of those, and use cg.cast"
    errors.raise("TypeError", message .. " or cg.decode_raw", dtype.name)
  end
  feature.dtype, feature.default_value = dtype, default_value
end

---Describes a feature that has the same number of values in every Example.
---@class cg.FixedLenFeature
---@field shape integer[]
---@field dtype cg.DType
---@field default_value any
---@overload fun(shape: cg.ShapeLike, dtype: cg.DType, default_value?: cg.TensorLike): cg.FixedLenFeature
local FixedLenFeature = class.new("FixedLenFeature")

---@param shape cg.ShapeLike `{}` for one value.
---@param dtype cg.DType float32, int64 or string.
---@param default_value? cg.TensorLike For an Example that lacks the feature, which is otherwise an error.
function FixedLenFeature:init(shape, dtype, default_value) describe(self, shape, dtype, default_value) end
M.FixedLenFeature = api.publish(FixedLenFeature)

---Describes a feature that is a list of any length. It gets a first axis of that length.
---@class cg.FixedLenSequenceFeature: cg.FixedLenFeature
---@field allow_missing boolean
---@overload fun(shape: cg.ShapeLike, dtype: cg.DType, allow_missing?: any): cg.FixedLenSequenceFeature
local FixedLenSequenceFeature = class.new("FixedLenSequenceFeature")

---@param shape cg.ShapeLike The shape of one item of the list.
---@param dtype cg.DType float32, int64 or string.
---@param allow_missing? boolean Must be true: a missing feature is an empty list.
---@param default_value? cg.TensorLike The value that pads the shorter lists of a batch; 0 or "" if left out.
function FixedLenSequenceFeature:init(shape, dtype, allow_missing, default_value)
  describe(self, shape, dtype, default_value)
  self.allow_missing = allow_missing or false
end
M.FixedLenSequenceFeature = api.publish(FixedLenSequenceFeature)

---Not supported, since there is no SparseTensor: use FixedLenSequenceFeature.
---@param dtype cg.DType
function M.VarLenFeature(dtype)
  errors.raise(
    "UnimplementedError",
    "VarLenFeature needs a SparseTensor, which cglua does not have. For lists of any length, use "
      .. "cg.FixedLenSequenceFeature({}, cg.%s, { allow_missing = true })",
    dtype.name
  )
end

---@param feature any
---@return integer[] dims With -1 for the length of a sequence.
---@return cg.Tensor default Empty if the feature is required.
local function shape_and_default(feature)
  local is_sequence = class.is(feature, "FixedLenSequenceFeature")
  if not is_sequence and not class.is(feature, "FixedLenFeature") then
    local message = "it must be a FixedLenFeature or FixedLenSequenceFeature, not %s"
    errors.raise("TypeError", message, text.describe(feature))
  end
  if is_sequence and not feature.allow_missing then
    errors.raise("ValueError", "to parse Examples, a FixedLenSequenceFeature needs { allow_missing = true }")
  end
  local dtype, default = feature.dtype, feature.default_value
  local dims = is_sequence and { -1, unpack(feature.shape) } or feature.shape
  if default == nil then
    return dims, build.tensor(not is_sequence and {} or dtype == dtypes.string and "" or 0, dtype)
  end
  local default_dims = is_sequence and {} or dims
  if not build.is_tensor(default) then
    default = array.from(default, dtype)
    if default.size ~= tensor_shape.count(default_dims) then
      local message = "its default_value must have shape %s, but has %s"
      errors.raise("ValueError", message, text.tuple(default_dims), text.tuple(default.shape))
    end
  end
  return dims, build.op("Reshape", { build.typed_tensor(default, dtype, "default_value"), default_dims })
end

---@param serialized cg.Tensor
---@param features table<string, any>
---@param names any
---@param scope string
---@return table<string, cg.Tensor>
local function parse(serialized, features, names, scope)
  local keys, shapes, defaults = text.sorted_keys(features), {}, {}
  if #keys == 0 or features[1] ~= nil then
    errors.raise("ValueError", "'features' must be a table from keys to features, with at least one")
  end
  for k, key in ipairs(keys) do
    errors.at(("the feature '%s'"):format(key), function()
      shapes[k], defaults[k] = shape_and_default(features[key])
    end)
  end
  local attributes = {
    num_sparse = 0,
    sparse_types = {},
    ragged_value_types = {},
    ragged_split_types = {},
    dense_shapes = shapes,
  }
  local op =
    build.node("ParseExampleV2", { serialized, names or {}, {}, keys, {}, defaults }, attributes, scope)
  local parsed = {}
  for k, key in ipairs(keys) do
    parsed[key] = op.outputs[k]
  end
  return parsed
end
derivative.none("it parses strings", "ParseExampleV2")

---A required map is never taken for the options, but `{ features = { ... } }` can be nothing else.
---@param features table
---@return boolean
local function is_the_options(features)
  return type(features.features) == "table" and not getmetatable(features.features)
end

---Parses one serialized Example into a table with a Tensor for each key of `features`.
---
---    local example = cg.train.Example({ features = { feature = { size = { int64_list = { value = { 2, 3 } } } } } })
---    local parsed = cg.parse_single_example(example:SerializeToString(), {
---      size = cg.FixedLenFeature({ 2 }, cg.int64),
---      weight = cg.FixedLenFeature({}, cg.float32, { default_value = 1.5 }),
---    })
---    local values = cg.Session():run(parsed)
---    print(values.size[2], values.weight) --> 3 1.5
---@param serialized cg.TensorLike A scalar.
---@param features table<string, any> A FixedLenFeature or FixedLenSequenceFeature for each key.
---@param name? string
---@param example_names? cg.TensorLike A name for the Example in errors.
---@return table<string, cg.Tensor>
function M.parse_single_example(serialized, features, name, example_names)
  if is_the_options(features) then
    return api.wrap("cg.parse_single_example", M.parse_single_example)(serialized, nil, features)
  end
  return build.scope(name or "ParseSingleExample", serialized, function(scope)
    local record = build.typed_tensor(serialized, dtypes.string, "serialized")
    local dims = record:_dims()
    if dims and #dims > 0 then
      local message = "parse_single_example takes a scalar, but got shape %s; for a batch, use parse_example"
      errors.raise("ValueError", message, text.tuple(dims))
    end
    return parse(dims and record or build.op("Reshape", { record, {} }), features, example_names, scope)
  end)
end

---Parses a vector of serialized Examples. Each Tensor has the batch as its first axis.
---@param serialized cg.TensorLike
---@param features table<string, any> A FixedLenFeature or FixedLenSequenceFeature for each key.
---@param name? string
---@param example_names? cg.TensorLike A name for each Example in errors.
---@return table<string, cg.Tensor>
function M.parse_example(serialized, features, name, example_names)
  if is_the_options(features) then
    return api.wrap("cg.parse_example", M.parse_example)(serialized, nil, features)
  end
  return build.scope(
    name or "ParseExample",
    serialized,
    function(scope)
      return parse(
        build.typed_tensor(serialized, dtypes.string, "serialized"),
        features,
        example_names,
        scope
      )
    end
  )
end

return M
