-- The variables of the built-in layers, from their arguments on, and the bias and activation that follow a product.
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local linear = require("cg.nn.linear")
local settings = require("cg.layers.settings")
local text = require("cg.core.text")

local M = {}

---Keeps the initializer, regularizer and constraint of a variable, as `kernel_initializer` and so on.
---@param layer any
---@param name string
---@param initializer any
---@param regularizer? cg.Callable
---@param constraint? cg.Callable
function M.plan_weight(layer, name, initializer, regularizer, constraint)
  if initializer ~= nil and type(initializer) ~= "string" and not class.is_callable(initializer) then
    errors.raise(
      "TypeError",
      "'%s_initializer' must be an initializer or its name, not %s; for a value, use cg.constant_initializer",
      name,
      text.describe(initializer)
    )
  end
  layer[name .. "_initializer"] = settings.initializer(name .. "_initializer", initializer)
  layer[name .. "_regularizer"], layer[name .. "_constraint"] = regularizer, constraint
end

---Makes a variable that `plan_weight` has described.
---@param layer any
---@param name string
---@param dims integer[]
---@param planned_as? string
---@return cg.Variable
function M.make_weight(layer, name, dims, planned_as)
  planned_as = planned_as or name
  local options =
    { regularizer = layer[planned_as .. "_regularizer"], constraint = layer[planned_as .. "_constraint"] }
  local initializer = layer[planned_as .. "_initializer"]
  if class.is(initializer, "Initializer") then
    local given = initializer
    initializer = function(shape, dtype)
      return errors.at("'" .. planned_as .. "_initializer'", function() return given(shape, dtype) end)
    end
  end
  return layer:add_weight(name, dims, layer.dtype, initializer, options)
end

---Sets what follows the product of a dense or convolutional layer.
---@param layer any
---@param activation? cg.Callable|string
---@param use_bias? boolean
---@param initializer any
---@param regularizer? cg.Callable
---@param constraint? cg.Callable
function M.plan_output(layer, activation, use_bias, initializer, regularizer, constraint)
  layer.activation, layer.use_bias = settings.activation(activation), use_bias ~= false
  M.plan_weight(layer, "bias", initializer == nil and "zeros" or initializer, regularizer, constraint)
end

---@param layer any
---@param product cg.Tensor
---@return cg.Tensor
function M.output(layer, product)
  local biased = layer.use_bias and linear.bias_add(product, layer.bias, layer._format) or product
  if not layer.activation then return biased end
  return layer.activation(biased)
end

return M
