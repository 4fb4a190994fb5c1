-- The cells whose state is their output.
local RNNCell = require("cg.recurrent.cell")
local api = require("cg.core.api")
local class = require("cg.core.class")
local gated = require("cg.recurrent.gated")
local join = require("cg.ops.join")
local unary = require("cg.ops.unary")

---output = next state = activation(matmul([inputs, state], kernel) + bias).
---@class cg.BasicRNNCell: cg.RNNCell
---@field num_units integer
---@field activation cg.Callable
---@field _map cg.Affine
---@overload fun(...: any): cg.BasicRNNCell
local BasicRNNCell = class.new("BasicRNNCell", RNNCell)

---@param num_units integer
---@param activation? cg.Callable|string tanh if left out.
---@param reuse? boolean|string Finds its variables in the scope, instead of making them.
---@param name? string
---@param dtype? cg.DType
function BasicRNNCell:init(num_units, activation, reuse, name, dtype)
  self:_init_reusing(reuse, name, dtype)
  gated.configure(self, num_units, activation)
end

---@param input_shape any
function BasicRNNCell:build(input_shape)
  self._map = gated.affine(self, input_shape, "", self.num_units)
  self.built = true
end

---@param inputs cg.Tensor
---@param state cg.Tensor
---@return cg.Tensor
---@return cg.Tensor
function BasicRNNCell:call(inputs, state)
  local output = self.activation(gated.apply(self, self._map, inputs, state))
  return output, output
end

---The gated recurrent unit of Cho et al. (2014). The columns of `gates/kernel` are the reset gate, then the update gate.
---@class cg.GRUCell: cg.RNNCell
---@field num_units integer
---@field activation cg.Callable
---@field _initializers { kernel: any, bias: any }
---@field _gates cg.Affine
---@field _candidate cg.Affine
---@overload fun(...: any): cg.GRUCell
local GRUCell = class.new("GRUCell", RNNCell)

---@param num_units integer
---@param activation? cg.Callable|string tanh if left out.
---@param reuse? boolean|string
---@param kernel_initializer? any
---@param bias_initializer? any If left out, ones for the gates and zeros for the candidate.
---@param name? string
---@param dtype? cg.DType
function GRUCell:init(num_units, activation, reuse, kernel_initializer, bias_initializer, name, dtype)
  self:_init_reusing(reuse, name, dtype)
  gated.configure(self, num_units, activation)
  self._initializers = { kernel = kernel_initializer, bias = bias_initializer }
end

---@param input_shape any
function GRUCell:build(input_shape)
  local given = self._initializers
  self._gates =
    gated.affine(self, input_shape, "gates/", 2 * self.num_units, given.kernel, given.bias or "ones")
  self._candidate = gated.affine(self, input_shape, "candidate/", self.num_units, given.kernel, given.bias)
  self.built = true
end

---@param inputs cg.Tensor
---@param state cg.Tensor
---@return cg.Tensor
---@return cg.Tensor
function GRUCell:call(inputs, state)
  local reset, update = unpack(join.split(unary.sigmoid(gated.apply(self, self._gates, inputs, state)), 2, 1))
  local candidate = self.activation(gated.apply(self, self._candidate, inputs, reset * state))
  local output = update * state + (1 - update) * candidate
  return output, output
end

return { BasicRNNCell = api.publish(BasicRNNCell), GRUCell = api.publish(GRUCell) }
