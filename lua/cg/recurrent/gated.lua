-- What the built-in cells share: affine maps of the inputs and the state, side by side.
local build = require("cg.core.build")
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local input_checks = require("cg.layers.input_checks")
local join = require("cg.ops.join")
local layer_settings = require("cg.layers.settings")
local linear = require("cg.nn.linear")
local matmul = require("cg.ops.matmul")
local tensor_shape = require("cg.core.tensor_shape")
local text = require("cg.core.text")
local unary = require("cg.ops.unary")

local M = {}

---@class cg.Affine
---@field kernel cg.Variable [inputs + state, outputs]
---@field bias cg.Variable

---@param cell any
---@param num_units integer
---@param activation? cg.Callable|string
function M.configure(cell, num_units, activation)
  cell.num_units = layer_settings.count("num_units", num_units)
  cell.activation = activation == nil and unary.tanh
    or layer_settings.activation(activation)
    or function(x) return x end
  cell.state_size, cell.output_size = num_units, num_units
end

---@param cell any
---@param input_shape any
---@param prefix string Of the variables' names.
---@param outputs integer
---@param kernel_initializer? any
---@param bias_initializer? any
---@return cg.Affine
function M.affine(cell, input_shape, prefix, outputs, kernel_initializer, bias_initializer)
  if build.is_list(input_shape) and class.is(input_shape[1], "TensorShape") then
    local format = "the cell %s takes one tensor a step, not a list. A list of steps is for static_rnn; dynamic_rnn "
      .. "takes one tensor [batch, time, features]"
    errors.raise("TypeError", format, cell.name)
  end
  input_shape = input_checks.as_shape(input_shape)
  input_checks.input_dims(cell, input_shape, "batch, features", 2, 2)
  cell._input_size = input_checks.known_size(cell, input_shape, 2)
  return {
    kernel = cell:add_weight(
      prefix .. "kernel",
      { cell._input_size + cell.output_size, outputs },
      { initializer = kernel_initializer }
    ),
    bias = cell:add_weight(prefix .. "bias", { outputs }, { initializer = bias_initializer or "zeros" }),
  }
end

---@param cell any
---@param part any Of a state.
---@param size integer
function M.check_state(cell, part, size)
  if not (build.is_tensor(part) and tensor_shape.compatible(part:_dims(), { -1, size })) then
    errors.raise(
      "ValueError",
      "the cell %s needs a state like that of its zero_state, with the shape [batch, %d] where it got %s",
      cell.name,
      size,
      text.describe(part)
    )
  end
end

---@param cell any
---@param map cg.Affine
---@param inputs cg.Tensor
---@param state cg.Tensor
---@return cg.Tensor
function M.apply(cell, map, inputs, state)
  input_checks.input_dims(cell, inputs.shape, "batch, features", 2, 2)
  input_checks.check_fit(cell, inputs, 2, cell._input_size)
  M.check_state(cell, state, cell.output_size)
  if state.dtype ~= inputs.dtype then
    local format =
      "the cell %s got inputs of %s, but a state of %s; `dtype` and zero_state need the inputs' type"
    errors.raise("TypeError", format, cell.name, inputs.dtype, state.dtype)
  end
  if not inputs.shape:is_compatible_with({ state.shape[1], -1 }) then
    local format =
      "the cell %s got a batch of %d inputs, but a state for %d; give zero_state cg.shape(inputs)[1]"
    errors.raise("ValueError", format, cell.name, inputs.shape[1], state.shape[1])
  end
  return linear.bias_add(matmul.matmul(join.concat({ inputs, state }, 1), map.kernel), map.bias)
end

return M
