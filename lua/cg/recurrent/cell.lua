-- The base of all recurrent cells.
local Layer = require("cg.layers.layer")
local api = require("cg.core.api")
local build = require("cg.core.build")
local class = require("cg.core.class")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local nest = require("cg.core.nest")
local shapes = require("cg.ops.shapes")
local states = require("cg.recurrent.state")
local text = require("cg.core.text")
local variable_scopes = require("cg.variables.scope")

---One step of a recurrent network: `output, next_state = cell(inputs, state)`. It is a Layer, so it makes its variables
---once, in `build` or with `get_variable` and other layers in `call`. A cell of your own sets its two sizes:
---
---    local Leaky = cg.nn.rnn_cell.RNNCell:extend("Leaky")
---    function Leaky:init(units)
---      cg.nn.rnn_cell.RNNCell.init(self)
---      self.state_size, self.output_size = units, units
---    end
---    function Leaky:call(inputs, state)
---      state = 0.9 * state + cg.layers.dense(inputs, self.state_size, { name = "in" })
---      return state, state
---    end
---
---    local outputs = cg.nn.dynamic_rnn(Leaky(8), cg.zeros({ 2, 5, 3 }), { dtype = cg.float32 })
---    print(outputs.shape, cg.trainable_variables()[1].name) --> (2, 5, 8)  rnn/leaky/in/kernel:0
---@class cg.RNNCell: cg.Layer
---@field state_size any A number or a TensorShape, without the batch, or a nesting of them.
---@field output_size any Likewise.
---@overload fun(...: any): cg.RNNCell
local RNNCell = class.new("RNNCell", Layer)

---@param trainable? boolean
---@param name? string
---@param dtype? cg.DType
function RNNCell:init(trainable, name, dtype) Layer.init(self, trainable, name, dtype) end

---For the built-in cells.
---@param reuse? boolean|string
---@param name? string
---@param dtype? cg.DType
function RNNCell:_init_reusing(reuse, name, dtype)
  variable_scopes._check_reuse(reuse)
  Layer.init(self, nil, name, dtype)
  self._reuse = reuse
end

---@param field "state_size"|"output_size"
---@return cg.Nest
function RNNCell:_size(field)
  local size = self[field]
  if type(size) == "function" then size = size(self) end
  if size == nil then
    errors.raise("ValueError", "the cell %s must set self.%s in its init", getmetatable(self).__name, field)
  end
  return size
end

---A state of zeros.
---@param batch_size cg.TensorLike
---@param dtype cg.DType
---@return any
function RNNCell:zero_state(batch_size, dtype)
  return build.scope(
    getmetatable(self).__name .. "ZeroState",
    batch_size,
    function() return states._zeros(self:_size("state_size"), batch_size, dtype) end
  )
end

---The same as `zero_state`, with the batch size and type of some inputs.
---@param inputs? cg.Tensor
---@param batch_size? cg.TensorLike
---@param dtype? cg.DType
---@return any
function RNNCell:get_initial_state(inputs, batch_size, dtype)
  if not inputs and not batch_size then
    errors.raise("ValueError", "get_initial_state needs `inputs` or `batch_size`")
  end
  return self:zero_state(
    batch_size or shapes.shape(inputs)[1],
    dtype or inputs and inputs.dtype or dtypes.float32
  )
end

---@param output any
---@param state any
---@return any
---@return any
function RNNCell:_checked_results(output, state)
  if state ~= nil then return output, state end
  if build.is_list(output) and #output == 2 and not states._is_lstm(output) then
    return output[1], output[2]
  end
  errors.raise("ValueError", "the `call` of the cell %s must return its output and its next state", self.name)
end

---Whether a map holds arguments, rather than the parts of a state.
---@param value any
---@return boolean
local function names_arguments(value)
  if not api.is_options(value) then return false end
  for key in pairs(value) do
    if key ~= "inputs" and key ~= "state" and key ~= "scope" then return false end
  end
  return value.state ~= nil
end

---The arguments of a call, any of which may be given by name.
---@param ... any
---@return cg.Nest inputs
---@return cg.Nest state
---@return any options
function RNNCell._arguments(...)
  local inputs, state, scope = ...
  local count = select("#", ...)
  local named = count > 0 and count <= 2 and select(count, ...)
  if names_arguments(named) then
    inputs, state, scope = count == 2 and inputs or named.inputs, named.state, named.scope
  end
  if state == nil then
    errors.raise(
      "TypeError",
      "a cell is called with its inputs and a state: cell(inputs, cell:zero_state(batch, cg.float32))"
    )
  end
  return inputs, state, api.is_options(scope) and scope or { scope = scope }
end

---The same as calling the cell: `cell(inputs, state)`, or `cell(inputs, state, { scope = "name" })`.
---@param inputs cg.Nest
---@param ... any
---@return any output
---@return any state
function RNNCell:apply(inputs, ...)
  local state, options
  inputs, state, options = RNNCell._arguments(inputs, ...)
  return self:_checked_results(Layer.apply(self, inputs, nest.tensors(state, "state"), options))
end

---@param value any
---@param what string
function RNNCell._check(value, what)
  if class.is(value, "RNNCell") then return end
  local advice = class.is_class(value) and "; call the class to make one" or ""
  errors.raise(
    "TypeError",
    "%s must be a cell, such as cg.nn.rnn_cell.LSTMCell(128), not %s%s",
    what,
    text.describe(value),
    advice
  )
end

---@return string
function RNNCell:__tostring() return ("<cg.nn.rnn_cell.%s '%s'>"):format(getmetatable(self).__name, self.name) end

return api.publish(RNNCell)
