-- The table of derivatives. Each file of ops enters its own, beside the functions that make the ops;
-- cg.autodiff.gradients applies the chain rule.
local build = require("cg.core.build")
local dtypes = require("cg.core.dtypes")
local tensor_shape = require("cg.core.tensor_shape")

local M = {}

---Takes the gradient for each output (false if there is none) and says for which inputs one is wanted. Returns
---the gradient for each input, with nil or false for none.
---@alias cg.Derivative fun(op: cg.Operation, grads: any[], wanted: boolean[]): any[]

---@type table<string, cg.Derivative>
M.of = {}

---The ops that pass no gradient on, each with the reason.
---@type table<string, string>
M.reasons = {}

---The ops whose derivative takes an IndexedSlices as it is. The others get it dense.
---@type table<string, boolean>
M.takes_sparse = { Placeholder = true, VariableV2 = true } -- in a body, these stand in for tensors outside it

---Whether a tensor's type can have a gradient: floats, and lists.
---@param tensor cg.Tensor
---@return boolean
function M.flows_through(tensor) return tensor.dtype.is_floating or tensor.dtype == dtypes.variant end

local MAKE_HANDLES_ANEW = { TensorArrayV3 = true, TensorArrayGradV3 = true, StackV2 = true, If = true }

---Whether a tensor is a handle that running its op again would give again, as a queue's is.
---@param tensor cg.Tensor
---@return boolean
function M.is_lasting_handle(tensor)
  return tensor.dtype == dtypes.resource and not MAKE_HANDLES_ANEW[tensor.op.type]
end

---@param op_type string
---@param derivative cg.Derivative
function M.joint(op_type, derivative) M.of[op_type] = derivative end

---For an op with one output: a function for each input, or false where it has no gradient.
---@param op_type string
---@param ... false|fun(grad: cg.Tensor, op: cg.Operation): any
function M.by_input(op_type, ...)
  local partials = { ... }
  M.of[op_type] = function(op, grads, wanted)
    local results = {}
    for k, partial in ipairs(partials) do
      results[k] = wanted[k] and partial and grads[1] and partial(grads[1], op)
    end
    return results
  end
end

---For y = f(x).
---@param op_type string
---@param partial fun(grad: cg.Tensor, x: cg.Tensor, y: cg.Tensor): cg.Tensor
function M.unary(op_type, partial)
  M.by_input(op_type, function(grad, op) return partial(grad, op.inputs[1], op.outputs[1]) end)
end

---A tensor's shape: a constant list if it is fully known, otherwise a Tensor.
---@param x cg.Tensor
---@return any
function M.shape(x)
  local dims = x:_dims()
  return tensor_shape.count(dims) and dims or build.op("Shape", { x })
end

---Sums a gradient that has the shape of `result` over the axes along which `x` was broadcast to that shape.
---@param grad cg.Tensor
---@param x cg.Tensor
---@param result cg.Tensor
---@return cg.Tensor
function M.unbroadcast(grad, x, result)
  if tensor_shape.same(x:_dims(), result:_dims()) then return grad end
  local shape = M.shape(x)
  local axes = build.op("BroadcastGradientArgs", { shape, M.shape(result) })
  return build.op("Reshape", { build.op("Sum", { grad, axes }), shape })
end

---For z = f(x, y) with broadcasting: a function for each input, whose result has the shape of z.
---@param op_type string
---@param ... false|fun(grad: cg.Tensor, x: cg.Tensor, y: cg.Tensor, z: cg.Tensor): cg.Tensor
function M.binary(op_type, ...)
  local partials = {}
  for k, partial in ipairs({ ... }) do
    partials[k] = partial
      and function(grad, op)
        local x, y, z = op.inputs[1], op.inputs[2], op.outputs[1]
        local full, other = partial(grad, x, y, z), op.inputs[3 - k]:_dims()
        return other and #other == 0 and full or M.unbroadcast(full, op.inputs[k], z)
      end
  end
  M.by_input(op_type, unpack(partials))
end

---@param reason string
---@param ... string Op types.
function M.none(reason, ...)
  for _, op_type in ipairs({ ... }) do
    M.reasons[op_type] = reason
  end
end

---For an op with several outputs: their gradients, with zeros where there is none.
---@param op cg.Operation
---@param grads any[]
---@param count? integer Only for this many outputs.
---@return cg.Tensor[]
function M.or_zeros(op, grads, count)
  local filled = {}
  for k = 1, count or #op.outputs do
    filled[k] = grads[k] or build.op("ZerosLike", { op.outputs[k] })
  end
  return filled
end

return M
