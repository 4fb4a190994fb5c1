-- The derivatives of the arrays in imported loops; see src/ops/tensor_array.c. Each differentiation has an array of
-- gradients for each array. The gradient of `flow` is no number of interest: it orders the uses of that array.
local build = require("cg.core.build")
local derivative = require("cg.ops.derivative")

---@param op cg.Operation One that takes an array first.
---@param flow cg.Tensor
---@return cg.Tensor handle
---@return cg.Tensor flow
local function gradient_array(op, flow)
  local source = op.graph._root._differentiation
  local outputs = build.node("TensorArrayGradV3", { op.inputs[1], flow }, { source = source }).outputs
  return outputs[1], outputs[2]
end

---@param reader string
---@param writer string
local function pair(reader, writer)
  derivative.joint(reader, function(op, grads)
    if not grads[1] then return {} end
    local handle, flow = gradient_array(op, op.inputs[#op.inputs])
    local inputs = op.outputs[2] and { handle, grads[1], op.outputs[2], flow }
      or { handle, op.inputs[2], grads[1], flow }
    return { [#op.inputs] = build.op(writer, inputs) }
  end)
  derivative.joint(writer, function(op, grads, wanted)
    local position = writer == "TensorArraySplitV3" and 2 or 3
    if not wanted[position] then return { [4] = grads[1] } end
    local handle, flow = gradient_array(op, grads[1] + op.outputs[1]) -- the written array gives the shapes of zeros
    local inputs = position == 2 and { handle, flow } or { handle, op.inputs[2], flow }
    return { [position] = build.op(reader, inputs, { dtype = op.inputs[position].dtype }), [4] = grads[1] }
  end)
end
pair("TensorArrayReadV3", "TensorArrayWriteV3")
pair("TensorArrayGatherV3", "TensorArrayScatterV3")
pair("TensorArrayConcatV3", "TensorArraySplitV3")

derivative.none("it takes no values", "TensorArrayV3", "TensorArraySizeV3", "StackV2")
derivative.none("it is part of a gradient", "TensorArrayGradV3", "StackPushV2", "StackPopV2")
derivative.none("each such node refuses, with its reason", "Foreign")

return {}
