-- How many floating-point operations a node takes. A multiplication and an addition count as two.
local tensor_shape = require("cg.core.tensor_shape")

local count = tensor_shape.count

---The operations for each element of the node's result, or nil if a size is unknown.
---@alias cg.FloatOpsRule fun(op: cg.Operation, dims_of: fun(tensor: cg.Tensor): integer[]?): number?

---@param dims? integer[]
---@param from_end integer 0 is the last axis.
---@return integer?
local function size_of(dims, from_end)
  local size = dims and dims[#dims - from_end]
  return size and size >= 0 and size or nil
end

---@param flips_a string
---@param flips_b string
---@return cg.FloatOpsRule
local function product(flips_a, flips_b)
  return function(op, dims_of)
    local terms = size_of(dims_of(op.inputs[1]), op:get_attr(flips_a) and 1 or 0)
      or size_of(dims_of(op.inputs[2]), op:get_attr(flips_b) and 0 or 1)
    return terms and 2 * terms
  end
end

---@param filter? integer[]
---@param result? integer[] The shape of the forward convolution's result.
---@return number?
local function convolution(filter, result)
  local weights, elements = count(filter), count(result)
  return weights and elements and 2 * weights * elements / math.max(size_of(result, 0) or 0, 1)
end

---@type table<string, cg.FloatOpsRule>
local per_element = {
  MatMul = product("transpose_a", "transpose_b"),
  BatchMatMulV2 = product("adj_x", "adj_y"),
  AddN = function(op) return #op.inputs - 1 end,
  SquaredDifference = function() return 2 end,
}
for name in ("Add AddV2 BiasAdd Maximum Minimum Mul Neg RealDiv Square Sub"):gmatch("%w+") do
  per_element[name] = function() return 1 end
end

---The positions of the filter and of the forward result among a convolution's inputs; 0 is its output.
local CONVOLUTIONS = {
  Conv2D = { 2, 0 },
  Conv2DBackpropInput = { 2, 3 },
  Conv2DBackpropFilter = { 0, 3 },
  DepthwiseConv2dNative = { 2, 0 },
}

---@param op cg.Operation
---@param dims_of fun(tensor: cg.Tensor): integer[]?
---@return number? count 0 for an op that is not counted; nil if a size is unknown.
return function(op, dims_of)
  local positions, rule = CONVOLUTIONS[op.type], per_element[op.type]
  if positions then
    local output = op.outputs[1]
    return convolution(dims_of(op.inputs[positions[1]] or output), dims_of(op.inputs[positions[2]] or output))
  end
  if not rule or not op.outputs[1].dtype.is_floating then return 0 end
  local each, elements = rule(op, dims_of), count(dims_of(op.outputs[1]))
  return each and elements and each * elements
end
