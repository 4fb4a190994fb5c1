-- Static shapes. Inside the library a shape is `dims`: a list with -1 for unknown sizes, or nil for an unknown
-- rank. Users see a TensorShape.
local None = require("cg.core.none")
local api = require("cg.core.api")
local class = require("cg.core.class")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local native = require("cg.native")
local text = require("cg.core.text")

local M = {}

---A list of sizes, with cg.None, -1 or a hole where one is unknown.
---@alias cg.ShapeLike cg.TensorShape|cg.Array|integer|(integer|cg.None)[]

---What is known of a tensor's shape before a run. `shape[1]` is the first size, or cg.None.
---@class cg.TensorShape
---@field [integer] any
---@field ndims integer|cg.None
---@field rank integer|cg.None
---@overload fun(dims: cg.ShapeLike|cg.None): cg.TensorShape
local TensorShape = class.new("TensorShape")

M.MOST_AXES = 8

---The entries of a shape as a plain list, with -1 for cg.None and for holes. They are not checked.
---@param shape table
---@return any[]
function M.entries(shape)
  local entries, rank = {}, table.maxn(shape)
  if rank > M.MOST_AXES then
    errors.raise("ValueError", "a tensor has at most %d axes, not %s", M.MOST_AXES, rank)
  end
  if rank == 0 and next(shape) ~= nil and not getmetatable(shape) then
    errors.raise("TypeError", "a shape must be a list of sizes, not a table with named keys")
  end
  for axis = 1, rank do
    local size = rawget(shape, axis)
    entries[axis] = (size == nil or size == None) and -1 or size
  end
  return entries
end

---@param shape any
---@return integer[]?
function M.to_dims(shape)
  if shape == nil or shape == None or (class.is(shape, "TensorShape") and shape.ndims == None) then
    return nil
  end
  if class.is(shape, "Array") then shape = shape:totable() end
  if type(shape) == "number" then shape = { shape } end
  if type(shape) ~= "table" or (getmetatable(shape) and not class.is(shape, "TensorShape")) then
    errors.raise("TypeError", "a shape must be a list of sizes here, not %s", text.describe(shape))
  end
  local dims = M.entries(shape)
  for _, size in ipairs(dims) do
    if type(size) ~= "number" or size % 1 ~= 0 then
      errors.raise("TypeError", "a size must be a whole number or cg.None, not %s", text.describe(size))
    end
    if size < -1 or size > 2 ^ 48 then
      errors.raise("ValueError", "a size must be from 0 to 2^48, not %s", size)
    end
  end
  return dims
end

---The number of elements, or nil if it is not known.
---@param dims? integer[]
---@return integer?
function M.count(dims)
  local count = dims and 1
  for _, size in ipairs(dims or {}) do
    if size < 0 then return nil end
    count = count * size
  end
  return count
end

---Like `to_dims`, for a shape that must be fully known.
---@param shape any
---@param what string
---@return integer[]
function M.to_known_dims(shape, what)
  local dims = M.to_dims(shape)
  if not M.count(dims) then
    errors.raise("ValueError", "%s must be fully known, but is %s", what, M.format(dims))
  end
  return dims --[[@as integer[] ]]
end

---@param dims? integer[]
---@return string
function M.format(dims) return dims and text.tuple(dims) or "<unknown>" end

---@param a? integer[]
---@param b? integer[]
---@return boolean
function M.compatible(a, b)
  if not a or not b then return true end
  for axis, size in ipairs(a) do
    if size ~= b[axis] and size ~= -1 and b[axis] ~= -1 then return false end
  end
  return #a == #b
end

---Whether every tensor with the shape `specific` has the shape `general`.
---@param general? integer[]
---@param specific? integer[]
---@return boolean
function M.covers(general, specific)
  for axis, size in ipairs(general or {}) do
    if size ~= -1 and size ~= (specific or {})[axis] then return false end
  end
  return not general or (specific ~= nil and #specific == #general)
end

---All that two compatible shapes say.
---@param a? integer[]
---@param b? integer[]
---@return integer[]?
function M.merged(a, b)
  if not a or not b then return a or b end
  local dims = {}
  for axis, size in ipairs(a) do
    dims[axis] = math.max(size, b[axis])
  end
  return dims
end

---Whether both are fully known and equal.
---@param a? integer[]
---@param b? integer[]
---@return boolean
function M.same(a, b) return M.count(a) ~= nil and M.count(b) ~= nil and M.compatible(a, b) end

---@param dims cg.ShapeLike|cg.None
function TensorShape:init(dims)
  local sizes = M.to_dims(dims)
  self.ndims = sizes and #sizes or None
  self.rank = self.ndims
  for axis, size in ipairs(sizes or {}) do
    self[axis] = size < 0 and None or size
  end
end

---The sizes as a plain list, with cg.None where one is unknown.
---@return (integer|cg.None)[]
function TensorShape:as_list()
  if self.ndims == None then
    errors.raise("ValueError", "as_list() is not defined on a shape of unknown rank")
  end
  return { unpack(self) }
end

---@return boolean
function TensorShape:is_fully_defined() return M.count(M.to_dims(self)) ~= nil end

---@return integer|cg.None
function TensorShape:num_elements() return M.count(M.to_dims(self)) or None end

---Whether one tensor could have both shapes.
---@param other cg.ShapeLike|cg.None
---@return boolean
function TensorShape:is_compatible_with(other) return M.compatible(M.to_dims(self), M.to_dims(other)) end

---This shape followed by the axes of another.
---@param other cg.ShapeLike|cg.None
---@return cg.TensorShape
function TensorShape:concatenate(other)
  local first, second = M.to_dims(self), M.to_dims(other)
  if not first or not second then return TensorShape(None) end
  for _, size in ipairs(second) do
    table.insert(first, size)
  end
  return TensorShape(first)
end

---Some of its axes, counting from 0: `shape:slice("1:")` is Python's `shape[1:]`, and `shape:slice(-1)` the last size.
---@param ... any As for a Tensor.
---@return cg.TensorShape|integer|cg.None
function TensorShape:slice(...)
  local picked = native.array(M.entries(self:as_list()), dtypes.int64.as_datatype_enum):slice(...)
  if type(picked) ~= "number" then return TensorShape(picked) end
  return picked < 0 and None or picked
end

---@param key any
---@return any
function TensorShape:__index(key)
  if type(key) ~= "number" then return TensorShape[key] end
  if key < 1 then
    errors.raise("ValueError", "square brackets count from 1: the sizes are shape[1] to shape[#shape]")
  end
  if self.ndims ~= None then errors.raise("ValueError", "the shape %s has no size number %s", self, key) end
  return None
end

---@return string
function TensorShape:__tostring() return M.format(M.to_dims(self)) end

---@param other cg.TensorShape
---@return boolean
function TensorShape:__eq(other) return tostring(self) == tostring(other) end

M.TensorShape = api.publish(TensorShape)

return M
