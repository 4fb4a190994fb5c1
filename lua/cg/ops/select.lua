-- Ops that choose elements by a condition.
local build = require("cg.core.build")
local derivative = require("cg.ops.derivative")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")

local M = {}

---@param op_type string
---@param condition cg.TensorLike
---@param x? cg.TensorLike
---@param y? cg.TensorLike
---@param name? string
---@return cg.Tensor
local function choose(op_type, condition, x, y, name)
  if (x == nil) ~= (y == nil) then errors.raise("ValueError", "where takes both x and y, or neither") end
  if x ~= nil then return build.op(op_type, { condition, x, y }, nil, name) end
  return build.op("Where", { build.tensor_defaulting_to(condition, dtypes.bool) }, nil, name)
end

---The element of x where the condition holds, and that of y elsewhere. Without x and y, the positions at which it
---holds, one in each row.
---
---    print(cg.Session():run(cg.where({ true, false }, { 1, 2 }, { 10, 20 }))) --> [ 1. 20.]
---@param condition cg.TensorLike Of the shape of x, or a vector that chooses whole rows.
---@param x? cg.TensorLike
---@param y? cg.TensorLike Of the shape of x.
---@param name? string
---@return cg.Tensor
function M.where(condition, x, y, name) return choose("Select", condition, x, y, name) end
derivative.none("its result is an integer", "Where")
derivative.by_input(
  "Select",
  false,
  function(grad, op) return M.where(op.inputs[1], grad, build.op("ZerosLike", { grad })) end,
  function(grad, op) return M.where(op.inputs[1], build.op("ZerosLike", { grad }), grad) end
)

---Like `where`, but all three are broadcast to one shape.
---@param condition cg.TensorLike
---@param x? cg.TensorLike
---@param y? cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.where_v2(condition, x, y, name) return choose("SelectV2", condition, x, y, name) end
derivative.by_input(
  "SelectV2",
  false,
  function(grad, op)
    return derivative.unbroadcast(M.where_v2(op.inputs[1], grad, 0), op.inputs[2], op.outputs[1])
  end,
  function(grad, op)
    return derivative.unbroadcast(M.where_v2(op.inputs[1], 0, grad), op.inputs[3], op.outputs[1])
  end
)

return M
