-- The attributes of a NodeDef, in the forms that our nodes take.
local None = require("cg.core.none")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local native = require("cg.native")
local schemas = require("cg.core.proto.schema")

local M = {}

local REF_OFFSET = 100

---@param number integer
---@return cg.DType?
function M.known_type(number) return dtypes._by_number[number > REF_OFFSET and number - REF_OFFSET or number] end

---@param number integer
---@return cg.DType
local function dtype_of(number)
  local name = schemas.of("TensorProto").by_name.dtype.names[number] or tostring(number)
  local dtype = M.known_type(number)
  if not dtype then
    errors.raise("UnimplementedError", "the type %s is not supported", name:gsub("^DT_", ""):lower())
  end
  return dtype --[[@as cg.DType]]
end

---Sizes, with -1 for unknown ones; nil for an unknown rank.
---@param shape? table A TensorShapeProto.
---@return integer[]?
function M.dims(shape)
  local dims = {}
  for axis, dim in ipairs(shape and shape.dim or {}) do
    dims[axis] = math.max(tonumber(dim.size) --[[@as integer]], -1)
  end
  return not (shape and shape.unknown_rank) and dims or nil
end

---For each kind of attribute: the field of an AttrValue that holds it, and what converts that.
---@type table<string, { [1]: string, [2]?: function }>
local KINDS = {
  int = { "i", tonumber },
  bool = { "b" },
  float = { "f" },
  string = { "s" },
  type = { "type", dtype_of },
  shape = { "shape", function(shape) return M.dims(shape) or None end },
  tensor = { "tensor", native.array_from_proto },
  ["function"] = { "func", function(func) return func.name end },
}

---@param name string
---@param value table An AttrValue.
---@param kind string As in a signature, such as "int" or "shapes". A function comes as its name.
---@return any
function M.convert(name, value, kind)
  local single = KINDS[kind]
  local field, convert = unpack(single or KINDS[kind:sub(1, -2)])
  local given = value[field]
  if not single then given = value.list and value.list[field] or next(value) == nil and {} or nil end
  if given == nil then
    errors.raise("ValueError", "its attribute '%s' is not of the kind '%s'", name, kind)
  end
  if not convert then return given end
  if single then return convert(given) end
  local list = {}
  for k, item in ipairs(given) do
    list[k] = convert(item)
  end
  return list
end

---The kind of what an AttrValue holds.
---@param value table
---@return string?
function M.kind_of(value)
  for kind, row in pairs(KINDS) do
    if value[row[1]] ~= nil then return kind end
    if value.list and value.list[row[1]][1] ~= nil then return kind .. "s" end
  end
  return value.list and "ints"
end

---The attributes that say nothing about a node's results here.
local IRRELEVANT = {}
for name in
  ([[N allowed_devices bad_color buffer_size_min container debug_name deterministic force_synchronous grad_a grad_b
     grad_x grad_y identical_element_shapes is_files legacy_autotune metadata output_shapes parallel_copy
     preserve_cardinality replicate_on_split require_non_empty shared_name slack_period sloppy stack_name swap_memory
     tensor_array_name use_cudnn_on_gpu use_inter_op_parallelism use_locking validate_indices]]):gmatch(
    "%S+"
  )
do
  IRRELEVANT[name] = true
end

---The attributes that some op of ours lacks, with the value for which it behaves as TensorFlow's.
local FIXED = {
  Truncate = false,
  bad_indices_policy = "",
  batch_dims = 0,
  data_format = "NHWC",
  exponential_avg_factor = 1,
  incompatible_shape_error = true,
  index_type = dtypes.int32,
  multiply_linear_by_lr = false,
  resize_if_index_out_of_bounds = false,
  timeout_ms = -1,
  update_slots = true,
  use_nesterov = false,
}

---Refuses an attribute that nothing has taken, unless it makes no difference. A type must only be one of ours.
---@param name string
---@param value table
function M.check_unused(name, value)
  if name:byte() == 95 or IRRELEVANT[name] then return end
  local kind = M.kind_of(value)
  local given = kind and not kind:find("^tensor") and M.convert(name, value, kind)
  local is_empty_list = kind == "ints" and #given == 0
  if
    is_empty_list
    or (given == FIXED[name] and kind)
    or (FIXED[name] == nil and (kind == "type" or kind == "types"))
  then
    return
  end
  local shown = (type(given) ~= "table" or kind == "type")
      and kind ~= "tensor"
      and " = " .. tostring(given):sub(1, 40)
    or ""
  errors.raise("UnimplementedError", "its attribute %s%s is not supported", name:sub(1, 60), shown)
end

return M
