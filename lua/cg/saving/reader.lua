-- Reading the tensors of a checkpoint, without a graph.
local api = require("cg.core.api")
local class = require("cg.core.class")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local native = require("cg.native")
local state = require("cg.saving.state")
local text = require("cg.core.text")

---@class cg.StoredTensor
---@field shape integer[]
---@field type_number integer
---@field type_name string
---@field enum_name string Such as "DT_FLOAT".

---The tensors of one checkpoint. Each is read, and checked against its checksum, when it is asked for.
---@class cg.CheckpointReader
---@field prefix string
---@field _bundle userdata
---@field _entries table<string, cg.StoredTensor>
---@overload fun(filepattern: string): cg.CheckpointReader
local CheckpointReader = class.new("CheckpointReader")

---@param filepattern string A checkpoint's prefix, any of its files, or a folder for its latest. It is no pattern.
function CheckpointReader:init(filepattern)
  self.prefix = state._find(filepattern, "NotFoundError")
  self._bundle, self._entries = native.open_checkpoint(self.prefix)
end

---@param name string
---@return boolean
function CheckpointReader:has_tensor(name) return self._entries[name] ~= nil end

---@param name string A key, or a variable's name, which ends in ":0".
---@return string
function CheckpointReader:_key_for(name) return self._entries[name] and name or (name:gsub(":0$", "")) end

---An Array even for a scalar, which so keeps all its bits.
---@param name string
---@return cg.Array
function CheckpointReader:_array(name)
  if not self._entries[name] then
    local suggestion = text.suggestion(name, text.sorted_keys(self._entries))
    errors.raise("NotFoundError", "Key %s not found in checkpoint '%s'%s", name, self.prefix, suggestion)
  end
  return native.read_checkpoint(self._bundle, name)
end

---An Array, or for a scalar a Lua value. float16 and bfloat16 come as float32, int8 as int16, uint16 as int32
---and uint32 as int64.
---@param name string
---@return any
function CheckpointReader:get_tensor(name)
  local value = self:_array(name)
  if value.ndim > 0 then return value end
  return native.array_to_table(value)
end

---@return table<string, integer[]>
function CheckpointReader:get_variable_to_shape_map()
  local shapes = {}
  for name, entry in pairs(self._entries) do
    shapes[name] = table.move(entry.shape, 1, #entry.shape, 1, {})
  end
  return shapes
end

local ForeignType = { __tostring = function(dtype) return dtype.name end }

---The types as they are stored. One that cglua lacks has only a `name` and `as_datatype_enum`.
---@return table<string, cg.DType>
function CheckpointReader:get_variable_to_dtype_map()
  local types = {}
  for name, entry in pairs(self._entries) do
    types[name] = dtypes._by_number[entry.type_number]
      or setmetatable({ name = entry.type_name, as_datatype_enum = entry.type_number }, ForeignType)
  end
  return types
end

---A line for each tensor, such as "w (DT_FLOAT) [784,10]".
---@return string
function CheckpointReader:debug_string()
  local lines = {}
  for k, name in ipairs(text.sorted_keys(self._entries)) do
    local entry = self._entries[name]
    lines[k] = ("%s (%s) [%s]\n"):format(name, entry.enum_name, table.concat(entry.shape, ","))
  end
  return table.concat(lines)
end

---@return string
function CheckpointReader:__tostring() return ("<cg.train.CheckpointReader of '%s'>"):format(self.prefix) end

return api.publish(CheckpointReader)
