-- cg.feature_column: descriptions of a model's numeric input.
local array = require("cg.core.array")
local build = require("cg.core.build")
local class = require("cg.core.class")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local join = require("cg.ops.join")
local kernels = require("cg.np.kernels")
local nest = require("cg.core.nest")
local parsing = require("cg.io.parsing")
local shapes = require("cg.ops.shapes")
local tensor_shape = require("cg.core.tensor_shape")
local text = require("cg.core.text")
local unary = require("cg.ops.unary")

-- luacheck: ignore 212/weight_collections 212/trainable

local M = {}

---What `numeric_column` returns.
---@class cg.NumericColumn
---@field key string
---@field name string The same as `key`.
---@field shape integer[]
---@field default_value any
---@field dtype cg.DType
---@field normalizer_fn? cg.Callable
local NumericColumn = class.new("NumericColumn")

---@return string
function NumericColumn:__tostring()
  return ("<cg.NumericColumn '%s' shape=%s>"):format(self.key, text.tuple(self.shape))
end

---Describes a feature that is numbers.
---@param key string Its key in the map of features.
---@param shape? cg.ShapeLike That of one example; `{ 1 }` if left out.
---@param default_value? any For `make_parse_example_spec`: a number, or a nested list of that shape.
---@param dtype? cg.DType For `make_parse_example_spec`; float32 if left out.
---@param normalizer_fn? cg.Callable Changes the feature's Tensor before the model gets it.
---@return cg.NumericColumn
function M.numeric_column(key, shape, default_value, dtype, normalizer_fn)
  local what = ("the shape of the column '%s'"):format(key)
  local dims = tensor_shape.to_known_dims(type(shape) == "number" and { shape } or shape or { 1 }, what)
  if tensor_shape.count(dims) == 0 then errors.raise("ValueError", "%s must have positive sizes", what) end
  dtype = dtype or dtypes.float32
  if not dtype.is_floating and not dtype.is_integer then
    errors.raise("ValueError", "the column '%s' needs a type of numbers, not %s", key, dtype.name)
  end
  if default_value ~= nil then
    default_value = errors.at("default_value", function() return array.new(default_value, dtype) end)
    if default_value.ndim == 0 then
      default_value = kernels.apply("Fill", { kernels.integers(dims), default_value })
    end
    if not tensor_shape.same(default_value.shape, dims) then
      errors.raise(
        "ValueError",
        "%s is %s, but that of default_value is %s",
        what,
        text.tuple(dims),
        text.tuple(default_value.shape)
      )
    end
  end
  local fields = {
    key = key,
    name = key,
    shape = dims,
    default_value = default_value,
    dtype = dtype,
    normalizer_fn = normalizer_fn,
  }
  return setmetatable(fields, NumericColumn)
end

---The columns in the order of their names.
---@param feature_columns any A list or map of columns, or one.
---@return cg.NumericColumn[]
function M._sorted(feature_columns)
  local columns = nest.flatten(feature_columns)
  if not columns[1] then errors.raise("ValueError", "feature_columns must not be empty") end
  for _, column in ipairs(columns) do
    if not class.is(column, "NumericColumn") then
      errors.raise(
        "TypeError",
        "feature_columns must hold results of numeric_column, not %s",
        text.describe(column)
      )
    end
  end
  table.sort(columns, function(a, b) return a.name < b.name end)
  for k = 2, #columns do
    if columns[k].name == columns[k - 1].name then
      errors.raise("ValueError", "two feature columns have the name '%s'", columns[k].name)
    end
  end
  return columns
end

---A column's name, without what a scope's may not have.
---@param column cg.NumericColumn
---@return string
function M._scope(column) return (column.name:gsub("[^%w_.\128-\255-]", "_")) end

---A column's values, as float32 of shape [batch, size of the column].
---@param features any
---@param column cg.NumericColumn
---@return cg.Tensor
function M._matrix(features, column)
  if not build.is_list(features) or features[1] ~= nil then
    local message = "with feature columns, the features must be a map such as { %s = values }, not %s"
    errors.raise("ValueError", message, column.key, text.describe(features))
  end
  if features[column.key] == nil then
    local keys = table.concat(text.sorted_keys(features), ", ")
    errors.raise("ValueError", "Feature %s is not in features dictionary, which has: %s", column.key, keys)
  end
  return build.scope(M._scope(column), { features[column.key] }, function()
    local values, size = build.tensor(features[column.key]), assert(tensor_shape.count(column.shape))
    local dims = values:_dims()
    if dims and (#dims == 0 or (tensor_shape.count({ unpack(dims, 2) }) or size) ~= size) then
      local message = "the feature '%s' has the shape %s, which is not a batch of its column's shape %s"
      errors.raise("ValueError", message, column.key, values.shape, text.tuple(column.shape))
    end
    if dims and #dims == 1 then values = shapes.expand_dims(values, -1) end
    if column.normalizer_fn then values = build.tensor(column.normalizer_fn(values)) end
    values = unary.cast(values, dtypes.float32)
    dims = values:_dims()
    if dims and #dims == 2 and dims[2] == size then return values end
    local matrix = shapes.reshape(values, { shapes.shape(values)[1], size })
    matrix:set_shape({ dims and dims[1] or -1, size })
    return matrix
  end)
end

---The columns' values side by side in the order of their names, as float32 of shape [batch, sum of their sizes].
---
---    local columns = { cg.feature_column.numeric_column("b"), cg.feature_column.numeric_column("a", { 2 }) }
---    local x = cg.feature_column.input_layer({ a = { { 1, 2 } }, b = { 3 } }, columns)
---    print(cg.Session():run(x)) --> [[1. 2. 3.]]
---@param features table<string, any>
---@param feature_columns any
---@param weight_collections? string[] Has no effect: numeric columns have no variables.
---@param trainable? boolean Likewise.
---@param cols_to_vars? table Receives an empty list for each column.
---@param cols_to_output_tensors? table Receives each column's part of the result.
---@return cg.Tensor
function M.input_layer(
  features,
  feature_columns,
  weight_collections,
  trainable,
  cols_to_vars,
  cols_to_output_tensors
)
  local columns = M._sorted(feature_columns)
  return build.scope("input_layer", { features[columns[1].key] }, function()
    local parts = {}
    for k, column in ipairs(columns) do
      parts[k] = M._matrix(features, column)
      if cols_to_vars then cols_to_vars[column] = {} end
      if cols_to_output_tensors then cols_to_output_tensors[column] = parts[k] end
    end
    return join.concat(parts, 1)
  end)
end

---The `features` with which `parse_example` reads these columns.
---@param feature_columns cg.Nest
---@return table<string, cg.FixedLenFeature>
function M.make_parse_example_spec(feature_columns)
  local features = {}
  for _, column in ipairs(M._sorted(feature_columns)) do
    features[column.key] = parsing.FixedLenFeature(column.shape, column.dtype, column.default_value)
  end
  return features
end

return M
