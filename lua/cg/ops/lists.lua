-- Lists of tensors, which TensorArrays and loops are made of. A list is a value of the type variant; its gradient is
-- a list of the same length, in which an unwritten element stands for zeros.
local build = require("cg.core.build")
local class = require("cg.core.class")
local constants = require("cg.ops.constants")
local derivative = require("cg.ops.derivative")
local dtypes = require("cg.core.dtypes")

local M = {}

---The shape of elements, as the ops take it: sizes with -1 for unknown ones, a Tensor, or nil for any rank.
---@alias cg.ElementShape integer[]|cg.Tensor|nil

---@param shape cg.ElementShape
---@return cg.TensorLike
local function shape_input(shape) return shape or -1 end

---@param tensor cg.Tensor
---@return cg.Tensor
local function shape_of_rows(tensor) return build.indices(derivative.shape(tensor)):slice("1:") end

---@param dtype cg.DType
---@return cg.Tensor
function M.empty(dtype) return build.op("EmptyTensorList", { -1, -1 }, { element_dtype = dtype }) end

---@param dtype cg.DType
---@param shape cg.ElementShape
---@param length cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.reserve(dtype, shape, length, name)
  return build.op("TensorListReserve", { shape_input(shape), length }, { element_dtype = dtype }, name)
end

---@param list cg.Tensor
---@param name? string
---@return cg.Tensor
function M.length(list, name) return build.op("TensorListLength", { list }, nil, name) end
derivative.none("it takes no values", "EmptyTensorList", "TensorListReserve")
derivative.none("its result is a whole number", "TensorListLength", "TensorListElementShape")

---@param list cg.Tensor
---@param length cg.TensorLike
---@param old_length? cg.Tensor If `length` was computed from it. A loop then need not keep each list for the gradient.
---@return cg.Tensor
function M.resize(list, length, old_length)
  local resized = build.op("TensorListResize", { list, length })
  if old_length then
    resized.op._derivative = function(_, grads) return { M.resize(grads[1], old_length) } end
  end
  return resized
end
derivative.by_input("TensorListResize", function(grad, op) return M.resize(grad, M.length(op.inputs[1])) end)

---@param list cg.Tensor
---@param element cg.Tensor
---@return cg.Tensor
function M.push(list, element) return build.op("TensorListPushBack", { list, element }) end

---@param list cg.Tensor
---@param dtype cg.DType
---@param shape cg.ElementShape
---@return cg.Tensor rest
---@return cg.Tensor last
function M.pop(list, dtype, shape)
  local op = build.node("TensorListPopBack", { list, shape_input(shape) }, { element_dtype = dtype })
  return op.outputs[1], op.outputs[2]
end
derivative.joint(
  "TensorListPushBack",
  function(op, grads) return { M.pop(grads[1], op.inputs[2].dtype, derivative.shape(op.inputs[2])) } end
)
derivative.joint(
  "TensorListPopBack",
  function(op, grads) return { M.push(unpack(derivative.or_zeros(op, grads))) } end
)

---@param list cg.Tensor
---@param index cg.TensorLike
---@param dtype cg.DType
---@param shape cg.ElementShape
---@param name? string
---@return cg.Tensor
function M.get(list, index, dtype, shape, name)
  return build.op("TensorListGetItem", { list, index, shape_input(shape) }, { element_dtype = dtype }, name)
end

---@param list cg.Tensor
---@param index cg.TensorLike
---@param element cg.Tensor
---@return cg.Tensor
function M.set(list, index, element) return build.op("TensorListSetItem", { list, index, element }) end
derivative.joint("TensorListSetItem", function(op, grads, wanted)
  local _, index, element = unpack(op.inputs)
  local of_element = wanted[3] and M.get(grads[1], index, element.dtype, derivative.shape(element))
  return { wanted[1] and M.set(grads[1], index, constants.zeros_like(element)), false, of_element }
end)

---The gradient of a list that is zero but for some elements. Adding it to a whole one takes constant time, so the
---gradient of a loop that reads a list stays linear.
---@class cg.ListSlices
---@field list cg.Tensor The one whose gradient it is.
---@field terms { index: cg.Tensor, value: cg.Tensor }[]
---@field dtype cg.DType
---@overload fun(list: cg.Tensor, terms: table): cg.ListSlices
local ListSlices = class.new("ListSlices")

---@param list cg.Tensor
---@param terms { index: cg.Tensor, value: cg.Tensor }[]
function ListSlices:init(list, terms)
  self.list, self.terms, self.dtype = list, terms, dtypes.variant
end

---@return integer[]
function ListSlices:_dims() return {} end

---@return cg.Tensor
function ListSlices:_as_tensor() return M.sum({ build.op("ZerosLike", { self.list }), self }) end

derivative.by_input(
  "TensorListGetItem",
  function(grad, op) return ListSlices(op.inputs[1], { { index = op.inputs[2], value = grad } }) end
)

---The sum of a list's gradients, which is a ListSlices if they all are.
---@param parts (cg.Tensor|cg.ListSlices)[]
---@return any
function M.sum(parts)
  local wholes, terms = {}, {}
  for _, part in ipairs(parts) do
    if class.is(part, "ListSlices") then
      table.move(part.terms, 1, #part.terms, #terms + 1, terms)
    else
      table.insert(wholes, part)
    end
  end
  if not wholes[1] then return ListSlices(parts[1].list, terms) end
  local sum = wholes[2] and build.op("AddN", { wholes }) or wholes[1]
  for _, term in ipairs(terms) do
    local so_far = M.get(sum, term.index, term.value.dtype, derivative.shape(term.value))
    sum = M.set(sum, term.index, build.op("AddN", { { so_far, term.value } }))
  end
  return sum
end

---@param list cg.Tensor
---@param dtype cg.DType
---@param shape cg.ElementShape
---@param length? integer If it is known.
---@param name? string
---@return cg.Tensor
function M.stack(list, dtype, shape, length, name)
  return build.op(
    "TensorListStack",
    { list, shape_input(shape) },
    { element_dtype = dtype, num_elements = length },
    name
  )
end

---@param tensor cg.Tensor
---@return cg.Tensor
function M.from_rows(tensor) return build.op("TensorListFromTensor", { tensor, -1 }) end
derivative.unary("TensorListStack", M.from_rows)
derivative.unary(
  "TensorListFromTensor",
  function(grad, x) return M.stack(grad, x.dtype, shape_of_rows(x)) end
)

---@param list cg.Tensor
---@param indices cg.TensorLike
---@param dtype cg.DType
---@param shape cg.ElementShape
---@param name? string
---@return cg.Tensor
function M.gather(list, indices, dtype, shape, name)
  return build.op("TensorListGather", { list, indices, shape_input(shape) }, { element_dtype = dtype }, name)
end

---The list grows as far as the indices need.
---@param list cg.Tensor
---@param indices cg.TensorLike
---@param rows cg.Tensor
---@return cg.Tensor
function M.scatter(list, indices, rows)
  return build.op("TensorListScatterIntoExistingList", { list, rows, indices })
end
derivative.by_input("TensorListGather", function(grad, op)
  local indices, positions = unpack(build.node("Unique", { op.inputs[2] }).outputs)
  local sums = build.op("UnsortedSegmentSum", { grad, positions, build.op("Size", { indices }) })
  return M.scatter(M.reserve(grad.dtype, nil, M.length(op.inputs[1])), indices, sums)
end)
derivative.by_input(
  "TensorListScatterIntoExistingList",
  function(grad, op)
    local list, rows, indices = unpack(op.inputs)
    return M.resize(M.scatter(grad, indices, constants.zeros_like(rows)), M.length(list))
  end,
  function(grad, op) return M.gather(grad, op.inputs[3], op.inputs[2].dtype, shape_of_rows(op.inputs[2])) end
)

---@param list cg.Tensor
---@param dtype cg.DType
---@param shape cg.ElementShape Its first size does not count.
---@param lengths? cg.Tensor Those of unwritten elements.
---@param name? string
---@return cg.Tensor
function M.concat(list, dtype, shape, lengths, name)
  return build.op(
    "TensorListConcatV2",
    { list, shape_input(shape), lengths or {} },
    { element_dtype = dtype },
    name
  )
end

---@param tensor cg.Tensor
---@param lengths cg.Tensor
---@return cg.Tensor
function M.split(tensor, lengths) return build.op("TensorListSplit", { tensor, -1, lengths }) end
derivative.by_input("TensorListConcatV2", function(grad, op) return M.split(grad, op.outputs[2]) end)

---The shape of a tensor, with -1 for its first size.
---@param tensor cg.Tensor
---@return cg.Tensor
function M.shape_of_parts(tensor) return build.op("ConcatV2", { { { -1 }, shape_of_rows(tensor) }, 0 }) end
derivative.by_input(
  "TensorListSplit",
  function(grad, op) return M.concat(grad, op.inputs[1].dtype, M.shape_of_parts(op.inputs[1]), op.inputs[3]) end
)

return M
