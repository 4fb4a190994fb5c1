-- The states of recurrent cells, and their sizes.
local None = require("cg.core.none")
local build = require("cg.core.build")
local class = require("cg.core.class")
local constants = require("cg.ops.constants")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local nest = require("cg.core.nest")
local shapes = require("cg.ops.shapes")
local tensor_shape = require("cg.core.tensor_shape")
local unary = require("cg.ops.unary")

local M = {}

local POSITIONS = { c = 1, h = 2 }

local PAIR = { __name = "LSTMStateTuple", __is_list = true }

---@param key any
---@return any
function PAIR:__index(key) return POSITIONS[key] and self[POSITIONS[key]] end

---@param key any
---@param value any
function PAIR:__newindex(key, value) rawset(self, POSITIONS[key] or key, value) end

---@return string
function PAIR:__tostring() return ("LSTMStateTuple(c=%s, h=%s)"):format(tostring(self[1]), tostring(self[2])) end

---The state of an LSTM: a list of two that also answers `.c` and `.h`. It keeps that form when it is fetched.
---@param c any The memory.
---@param h any The output.
---@return any
function M.LSTMStateTuple(c, h) return setmetatable({ c, h }, PAIR) end

---@param value any
---@return boolean
function M._is_lstm(value) return class.is(value, "LSTMStateTuple") end

---The shape of a batch of one part of a state or an output.
---@param batch_size cg.TensorLike
---@param size integer|cg.TensorShape
---@return any[]
function M._batched(batch_size, size)
  return { batch_size, unpack(tensor_shape.to_known_dims(size, "the size of a cell's state or output")) }
end

---@param sizes cg.Nest
---@param batch_size cg.TensorLike
---@param dtype cg.DType
---@return cg.Nest
function M._zeros(sizes, batch_size, dtype)
  if batch_size == None then
    errors.raise("ValueError", "the batch size is not known before a run; take it from cg.shape(inputs)[1]")
  end
  if build.is_tensor(batch_size) then
    batch_size = unary.cast(shapes.reshape(batch_size, {}), dtypes.int32)
  end
  return nest.map(sizes, function(size) return constants.zeros(M._batched(batch_size, size), dtype) end)
end

return M
