-- The input function for Arrays. The graph has only a pipeline of row numbers, whose position is small to save; the
-- rows are gathered from the script's Arrays, so they are in no graph file.
local Dataset = require("cg.data.sources")
local None = require("cg.core.none")
local array = require("cg.core.array")
local build = require("cg.core.build")
local callbacks = require("cg.core.callbacks")
local errors = require("cg.core.errors")
local kernels = require("cg.np.kernels")
local native = require("cg.native")
local text = require("cg.core.text")

local M = {}

---@class cg.inputs.Columns
---@field arrays cg.Array[]
---@field keys? any[] If they came as a map.

---@param value any
---@return boolean
local function is_map(value) return build.is_list(value) and value[1] == nil end

---@param name string
---@param value any
---@return cg.inputs.Columns
local function columns_of(name, value)
  local keys, arrays = is_map(value) and text.sorted_keys(value) or nil, {}
  if keys and not keys[1] then
    errors.raise(
      "ValueError",
      name == "x" and "x cannot be empty" or "y cannot be an empty map; leave it out instead"
    )
  end
  for k, key in ipairs(keys or { false }) do
    local label, part = name, value
    if keys then
      label, part = name .. "." .. tostring(key), value[key]
    end
    if not (array.is(part) or build.is_list(part)) then
      local wanted = keys and "an Array or a list" or "an Array, a list or a map of those"
      errors.raise("TypeError", "%s must be %s, not %s", label, wanted, text.describe(part))
    end
    arrays[k] = errors.at(label, function() return array.from(part) end)
    if arrays[k].ndim == 0 then errors.raise("ValueError", "%s is a scalar, which has no rows", label) end
  end
  return { arrays = arrays, keys = keys }
end

---@param columns? cg.inputs.Columns
---@return string
local function describe_shapes(columns)
  if not columns then return "none" end
  local shapes = {}
  for k, column in ipairs(columns.arrays) do
    shapes[k] = (columns.keys and tostring(columns.keys[k]) .. ": " or "") .. text.tuple(column.shape)
  end
  return table.concat(shapes, ", ")
end

---@param features cg.inputs.Columns
---@param labels? cg.inputs.Columns
---@return cg.Array[] arrays The features, and then the labels.
local function checked_arrays(features, labels)
  local arrays = table.move(features.arrays, 1, #features.arrays, 1, {})
  for k, column in ipairs(labels and labels.arrays or {}) do
    table.insert(arrays, column)
    for _, key in ipairs(labels and labels.keys and features.keys or {}) do
      if labels and key == labels.keys[k] then
        errors.raise("ValueError", "the key '%s' is in both x and y", key)
      end
    end
  end
  for _, column in ipairs(arrays) do
    if #column ~= #arrays[1] then
      local format = "Length of tensors in x and y is mismatched. All elements in x and y must have the same length.\n"
        .. "Shapes in x: %s\nShapes in y: %s"
      errors.raise("ValueError", format, describe_shapes(features), describe_shapes(labels))
    end
  end
  if #arrays[1] == 0 then errors.raise("ValueError", "x has no rows") end
  return arrays
end

---The numbers of the rows. The Arrays' checksums are part of this dataset, so that a position which was saved for
---other Arrays is not taken up.
---@param arrays cg.Array[]
---@return cg.Dataset
local function row_numbers(arrays)
  local checksums = {}
  for k, column in ipairs(arrays) do
    checksums[k] = native.fingerprint(column)
  end
  local data = build.scope(
    "arrays",
    {},
    function() return Dataset.from_tensors(kernels.integers(checksums)) end
  )
  return data:flat_map(function() return Dataset.range(#arrays[1]) end)
end

---@param arrays cg.Array[]
---@param numbers cg.Tensor
---@return cg.Tensor[]
local function gather_rows(arrays, numbers)
  local types, token = {}, numbers.op.name .. "/rows"
  for k, column in ipairs(arrays) do
    types[k] = column.dtype
  end
  local op = build.node("PyFunc", { { numbers } }, { token = token, Tout = types }, "rows")
  op._has_no_position, op._not_portable = true, "it takes its rows from the script's Arrays"
  local axis = kernels.integers(0)
  callbacks.register(op.graph, token, function(_, positions)
    local rows = {}
    for k, column in ipairs(arrays) do
      rows[k] = kernels.apply("GatherV2", { column, positions, axis })
    end
    return unpack(rows)
  end)
  for k, column in ipairs(arrays) do
    op.outputs[k]:set_shape({ None, unpack(column.shape, 2) })
  end
  return op.outputs
end

---@param columns cg.inputs.Columns
---@param tensors cg.Tensor[]
---@param before integer How many of them belong to other columns.
---@return any
local function pack(columns, tensors, before)
  if not columns.keys then return tensors[before + 1] end
  local map = {}
  for k, key in ipairs(columns.keys) do
    map[key] = tensors[before + k]
  end
  return map
end

---@param name string
---@param value integer
local function check_positive(name, value)
  if value < 1 then errors.raise("ValueError", "'%s' must be 1 or more, not %s", name, value) end
end

---An input function for an Estimator, which gives batches of features and labels from Arrays. The last batch may be
---smaller. The Arrays are not copied, and do not become part of the graph.
---@param x any An Array or nested list with a row for each example, or a map of those.
---@param y? any The labels, likewise.
---@param batch_size? integer 128 if left out.
---@param num_epochs? integer|cg.None How many passes it makes; 1 if left out, and endless for cg.None.
---@param shuffle? boolean Must be given. The order follows from the graph's seed.
---@param queue_capacity? integer How many rows each is drawn from when shuffling; 1000 if left out. For sorted data, give the number of rows.
---@param num_threads? integer Is checked; it changes neither the order nor the speed.
---@return fun(): any, any input_fn Gives Tensors in the forms of `x` and `y`.
function M.numpy_input_fn(x, y, batch_size, num_epochs, shuffle, queue_capacity, num_threads)
  if shuffle == nil then
    errors.raise(
      "ValueError",
      "shuffle must be provided and explicitly set as boolean (it is recommended to set it as true for training)"
    )
  end
  batch_size, num_epochs, queue_capacity = batch_size or 128, num_epochs or 1, queue_capacity or 1000
  check_positive("batch_size", batch_size)
  check_positive("num_epochs", num_epochs == None and 1 or num_epochs --[[@as integer]])
  check_positive("queue_capacity", queue_capacity)
  check_positive("num_threads", num_threads or 1)
  local features, labels = columns_of("x", x), y ~= nil and columns_of("y", y) or nil
  local arrays = checked_arrays(features, labels)
  return function()
    local tensors = build.scope("enqueue_input", {}, function()
      local numbers = shuffle and row_numbers(arrays):shuffle(queue_capacity) or row_numbers(arrays)
      local batches = numbers:repeat_(num_epochs == None and -1 or num_epochs):batch(batch_size)
      return gather_rows(arrays, batches:make_one_shot_iterator():get_next())
    end)
    if not labels then return pack(features, tensors, 0) end
    return pack(features, tensors, 0), pack(labels, tensors, #features.arrays)
  end
end

return M
