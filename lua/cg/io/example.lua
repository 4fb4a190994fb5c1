-- cg.train.Example and its parts: the message that a record file usually holds.
local api = require("cg.core.api")
local class = require("cg.core.class")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local native = require("cg.native")
local text = require("cg.core.text")

---What the three kinds of list share. The values stay in an Array until `value` is read, so that numbers on
---their way from an Array to a file never become Lua values.
---@class cg.FeatureList
---@field value any[]
---@field _array? cg.Array
---@field _dtype cg.DType
---@field _is_implied? boolean It was made by reading a field of a Feature, and counts only once it has values.
---@field __name string
local List = class.new("FeatureList")

---@param list cg.FeatureList
---@param value any
---@return cg.Array
local function to_array(list, value)
  if type(value) ~= "table" and type(value) ~= "userdata" then
    local message = "%s: 'value' must be a list or an Array, not %s; for one value, write { value = { x } }"
    errors.raise("TypeError", message, list.__name, text.describe(value))
  end
  local values, code, message = native.array(value, list._dtype.as_datatype_enum)
  if values then return values end
  if class.is(value, "Tensor") or class.is(value, "Variable") then
    message = tostring(value) .. " has no value until it is run; get one with sess:run"
  elseif message:find("Array of numbers") then
    message = message .. "; for its bytes, write { value = { array:tobytes() } }"
  end
  error(errors.new(code, list.__name .. ": " .. message), 0)
end

---@param values any An Array.
---@return any[]
local function flat_list(values) return values:reshape({ -1 }):totable() end

---@param key any
---@return any
function List:__index(key)
  if key ~= "value" then return getmetatable(self)[key] end
  local values = rawget(self, "_array")
  self.value, self._array = values and flat_list(values) or {}, nil
  return self.value
end

---@return cg.Array
function List:_values()
  local value = rawget(self, "value")
  return value == nil and self._array or to_array(self, value or {})
end

---@param name string
---@param dtype cg.DType
---@return any
local function list_class(name, dtype)
  local made = class.new(name, List)
  made._dtype, made.__index = dtype, List.__index
  return made
end

---Whole numbers for a Feature. Its field `value` is a plain list.
---@class cg.Int64List: cg.FeatureList
---@overload fun(value?: table|cg.Array): cg.Int64List
local Int64List = list_class("Int64List", dtypes.int64)

---@param value? any A list, or an Array of any shape.
function Int64List:init(value) self._array = value ~= nil and to_array(self, value) or nil end

---Numbers for a Feature, which are stored as float32. Its field `value` is a plain list.
---@class cg.FloatList: cg.FeatureList
---@overload fun(value?: table|cg.Array): cg.FloatList
local FloatList = list_class("FloatList", dtypes.float32)

---@param value? any A list, or an Array of any shape.
function FloatList:init(value) self._array = value ~= nil and to_array(self, value) or nil end

---Strings of any bytes for a Feature. Its field `value` is a plain list.
---@class cg.BytesList: cg.FeatureList
---@overload fun(value?: table|cg.Array): cg.BytesList
local BytesList = list_class("BytesList", dtypes.string)

---@param value? any A list, or an Array of strings.
function BytesList:init(value) self._array = value ~= nil and to_array(self, value) or nil end

local KINDS = { "bytes_list", "float_list", "int64_list" }
---@type table<string, any>
local LIST_CLASSES = { bytes_list = BytesList, float_list = FloatList, int64_list = Int64List }
local KIND_OF_TYPE = { string = "bytes_list", float32 = "float_list", int64 = "int64_list" }

---A message of this class. As in Python, a plain table of its fields may stand for one.
---@param value any
---@param message_class any
---@param field string
---@return any
local function as_message(value, message_class, field)
  if getmetatable(value) == message_class or class.is(value, message_class.__name) then return value end
  if api.is_options(value) then return message_class(value) end
  local message = "'%s' must be a cg.train.%s, not %s"
  errors.raise("TypeError", message, field, message_class.__name, text.describe(value))
end

---One list of values. Of its fields `bytes_list`, `float_list` and `int64_list`, the other two read as empty.
---@class cg.Feature
---@field bytes_list cg.BytesList
---@field float_list cg.FloatList
---@field int64_list cg.Int64List
---@overload fun(options?: table): cg.Feature
local Feature = class.new("Feature")

---@param key any
---@return any
function Feature:__index(key)
  if not LIST_CLASSES[key] then return Feature[key] end
  self[key] = setmetatable({ _is_implied = true }, LIST_CLASSES[key])
  return self[key]
end

---@param feature cg.Feature
---@return string? kind
---@return cg.FeatureList? list
local function list_of(feature)
  local found_kind, found
  for k = 1, #KINDS do
    local kind = KINDS[k]
    local list = rawget(feature, kind)
    list = list ~= nil and as_message(list, LIST_CLASSES[kind], kind)
    if list and not (rawget(list, "_is_implied") and #list.value == 0) then
      if found then
        errors.raise("ValueError", "a Feature holds one list, but this one has %s and %s", found_kind, kind)
      end
      found_kind, found, feature[kind] = kind, list, list
    end
  end
  return found_kind, found
end

---@param bytes_list? any
---@param float_list? any
---@param int64_list? any
function Feature:init(bytes_list, float_list, int64_list)
  self.bytes_list, self.float_list, self.int64_list = bytes_list, float_list, int64_list
  list_of(self)
end

---"bytes_list", "float_list" or "int64_list"; nil if it has no list.
---@param oneof_group string Always "kind".
---@return string?
function Feature:WhichOneof(oneof_group)
  api.one_of("oneof_group", oneof_group, { "kind" })
  return (list_of(self))
end

---@param field_name string
---@return boolean
function Feature:HasField(field_name) return list_of(self) == api.one_of("field_name", field_name, KINDS) end

---The features of an Example. Its field `feature` is a plain table from keys to Features.
---@class cg.Features
---@field feature table<string, cg.Feature>
---@overload fun(options?: table): cg.Features
local Features = class.new("Features")

---@param key any
---@param feature any
---@return cg.Feature
local function as_feature(key, feature)
  if type(key) ~= "string" then
    errors.raise("TypeError", "the key of a feature must be a string, not %s", text.describe(key))
  end
  return as_message(feature, Feature, key)
end

---@param feature? table<string, any>
function Features:init(feature)
  self.feature = {}
  for key, value in pairs(feature or {}) do
    self.feature[key] = as_feature(key, value)
  end
end

---One record's worth of named lists, to be written with a TFRecordWriter and read with `parse_single_example`.
---
---    local label = cg.train.Feature({ int64_list = cg.train.Int64List({ value = { 7 } }) })
---    local example = cg.train.Example({ features = cg.train.Features({ feature = { label = label } }) })
---    local copy = cg.train.Example.FromString(example:SerializeToString())
---    print(copy.features.feature.label.int64_list.value[1]) --> 7
---@class cg.Example
---@field features cg.Features
---@overload fun(options?: table): cg.Example
local Example = class.new("Example")

---@param features? any
function Example:init(features)
  self.features = features ~= nil and as_message(features, Features, "features") or Features()
end

---@param example cg.Example
---@return string[] keys Sorted.
---@return (cg.Array|false)[] values
local function contents(example)
  local map, keys, values = as_message(example.features, Features, "features").feature, {}, {}
  for key, feature in pairs(map) do
    keys[#keys + 1], map[key] = key, as_feature(key, feature)
  end
  table.sort(keys)
  for k, key in ipairs(keys) do
    local _, list = list_of(map[key])
    values[k] = list and list:_values() or false
  end
  return keys, values
end

---Its bytes. The features are in the order of their keys, so equal Examples give equal bytes.
---@return string
function Example:SerializeToString() return native.encode_example(contents(self)) end

---Replaces the features by those of a serialized Example.
---@param serialized string
function Example:ParseFromString(serialized)
  local features = Features()
  local map = features.feature
  for key, values in pairs(native.decode_example(serialized)) do
    local kind = values and KIND_OF_TYPE[values.dtype.name]
    map[key] = Feature()
    if kind then map[key][kind] = setmetatable({ _array = values }, LIST_CLASSES[kind]) end
  end
  self.features = features
end

---@param value string|number
---@return string
local function show(value)
  if type(value) == "number" then return (value % 1 == 0 and "%.0f" or "%.9g"):format(value) end
  local function escape(character) return ("\\%03o"):format(character:byte()) end
  return '"' .. value:gsub('[%z\1-\31"\\\127-\255]', escape) .. '"'
end

---The text format of protocol buffers, with a line for each feature.
---@return string
function Example:__tostring()
  local lines, keys, lists = { "features {" }, contents(self)
  for k, key in ipairs(keys) do
    local list, values = "", lists[k]
    if values then
      local shown = flat_list(values)
      for at, value in ipairs(shown) do
        shown[at] = show(value)
      end
      list = ("%s { value: [%s] } "):format(KIND_OF_TYPE[values.dtype.name], table.concat(shown, ", "))
    end
    table.insert(lines, ("  feature { key: %s value { %s} }"):format(show(key), list))
  end
  return table.concat(lines, "\n") .. "\n}"
end

local M = {
  BytesList = api.publish(BytesList),
  Example = api.publish(Example),
  Feature = api.publish(Feature),
  Features = api.publish(Features),
  FloatList = api.publish(FloatList),
  Int64List = api.publish(Int64List),
}

---A new Example from its serialized form.
Example.FromString = function(serialized)
  local example = Example()
  example:ParseFromString(serialized)
  return example
end

return M
