-- The pieces of a linear layer. The derivative of L2Loss is with global_norm, in cg.ops.clip.
local api = require("cg.core.api")
local build = require("cg.core.build")
local derivative = require("cg.ops.derivative")
local errors = require("cg.core.errors")
local matmul = require("cg.ops.matmul")
local shapes = require("cg.ops.shapes")

local M = {}

---Adds a vector along the axis of the channels.
---@param value cg.TensorLike
---@param bias cg.TensorLike
---@param data_format? string "NHWC" if left out, which has the channels last; "NCHW" has them second.
---@param name? string
---@return cg.Tensor
function M.bias_add(value, bias, data_format, name)
  api.one_of("data_format", data_format or "NHWC", { "NWC", "NHWC", "NDHWC", "NCW", "NCHW", "NCDHW" })
  if not (data_format or ""):find("^NC") then return build.op("BiasAdd", { value, bias }, nil, name) end
  return build.scope(name or "BiasAdd", { value, bias }, function(scope)
    value = build.tensor(value, build.dtype_of({ value, bias }), "input")
    local sizes = value:_dims() or {} ---@type any[]
    if #sizes < 2 then errors.raise("ValueError", "%s is not known to have an axis of channels", value) end
    for axis = 1, #sizes do
      sizes[axis] = axis == 2 and shapes.shape(value)[2] or 1
    end
    return build.op(
      "AddV2",
      { value, shapes.reshape(build.tensor(bias, value.dtype, "bias"), sizes) },
      nil,
      scope
    )
  end)
end
derivative.by_input(
  "BiasAdd",
  function(grad) return grad end,
  function(grad) return build.op("BiasAddGrad", { grad }) end
)
derivative.unary("BiasAddGrad", function(grad, x) return shapes.broadcast_to(grad, derivative.shape(x)) end)

---matmul(x, weights) + biases.
---@param x cg.TensorLike
---@param weights cg.TensorLike
---@param biases cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.xw_plus_b(x, weights, biases, name)
  return build.scope(
    name or "xw_plus_b",
    { x, weights, biases },
    function(scope) return M.bias_add(matmul.matmul(x, weights), biases, nil, scope) end
  )
end

---Half the sum of the squares, as weight decay needs it.
---@param t cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.l2_loss(t, name) return build.op("L2Loss", { t }, nil, name) end

return M
