-- Padding.
local api = require("cg.core.api")
local build = require("cg.core.build")
local constants = require("cg.ops.constants")
local derivative = require("cg.ops.derivative")
local errors = require("cg.core.errors")
local reduce = require("cg.ops.reduce")
local shapes = require("cg.ops.shapes")
local slicing = require("cg.ops.slicing")

local M = {}

---Adds elements before and after a tensor's own, along each axis.
---
---    print(cg.Session():run(cg.pad({ 1, 2, 3 }, { { 2, 0 } }, "REFLECT"))) --> [3. 2. 1. 2. 3.]
---@param tensor cg.TensorLike
---@param paddings cg.TensorLike A pair `{ before, after }` for each axis.
---@param mode? string "CONSTANT" if left out; "REFLECT" mirrors without the edge, and "SYMMETRIC" with it.
---@param name? string
---@param constant_values? cg.TensorLike The scalar that "CONSTANT" pads with; 0 if left out.
---@return cg.Tensor
function M.pad(tensor, paddings, mode, name, constant_values)
  mode = api.one_of("mode", (mode or "CONSTANT"):upper(), { "CONSTANT", "REFLECT", "SYMMETRIC" })
  local pads_with_zero = constant_values == nil or constant_values == 0
  if mode ~= "CONSTANT" then
    if not pads_with_zero then
      errors.raise("ValueError", "constant_values is for the mode CONSTANT, not %s", mode)
    end
    return build.op("MirrorPad", { tensor, paddings }, { mode = mode }, name)
  end
  return build.op(pads_with_zero and "Pad" or "PadV2", { tensor, paddings, constant_values }, nil, name)
end

---@param grad cg.Tensor
---@param op cg.Operation
---@return cg.Tensor
local function inner_part(grad, op)
  local x, paddings = unpack(op.inputs)
  return slicing.slice(grad, paddings:slice(":", 0), shapes.shape(x, nil, paddings.dtype))
end
derivative.by_input("Pad", inner_part)
derivative.by_input(
  "PadV2",
  inner_part,
  false,
  function(grad, op)
    return reduce.reduce_sum(grad * M.pad(constants.zeros_like(op.inputs[1]), op.inputs[2], nil, nil, 1))
  end
)

-- Padding the elements' numbers shows where each element of the result came from.
derivative.by_input("MirrorPad", function(grad, op)
  local shape, size = shapes.shape(op.inputs[1]), shapes.size(op.inputs[1])
  local sources = M.pad(shapes.reshape(constants.range(size), shape), op.inputs[2], op:get_attr("mode"))
  return shapes.reshape(build.op("UnsortedSegmentSum", { grad, sources, size }), shape)
end)

return M
