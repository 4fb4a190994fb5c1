-- The ops that change a variable. An assignment gives the variable's new value. A run has one thread of control, so
-- `use_locking` matters only to TensorFlow, when it runs the exported graph.
local build = require("cg.core.build")
local derivative = require("cg.ops.derivative")
local errors = require("cg.core.errors")

local M = {}

---An op that gives the variable a new value, each time it is run.
---@param ref cg.TensorLike A Variable.
---@param value cg.TensorLike
---@param validate_shape? boolean If false, the variable takes on the shape of the value.
---@param use_locking? boolean
---@param name? string
---@return cg.Tensor
function M.assign(ref, value, validate_shape, use_locking, name)
  local graph = build.graph_of(ref)
  if validate_shape == false and graph ~= graph._root then
    errors.raise(
      "ValueError",
      "inside a branch or a loop a variable keeps its shape, so validate_shape cannot be false"
    )
  end
  return build.op(
    "Assign",
    { ref, value },
    { validate_shape = validate_shape, use_locking = use_locking },
    name
  )
end

---An op that adds to the variable, each time it is run.
---@param ref cg.TensorLike A Variable.
---@param value cg.TensorLike
---@param use_locking? boolean
---@param name? string
---@return cg.Tensor
function M.assign_add(ref, value, use_locking, name)
  return build.op("AssignAdd", { ref, value }, { use_locking = use_locking }, name)
end

---An op that subtracts from the variable, each time it is run.
---@param ref cg.TensorLike A Variable.
---@param value cg.TensorLike
---@param use_locking? boolean
---@param name? string
---@return cg.Tensor
function M.assign_sub(ref, value, use_locking, name)
  return build.op("AssignSub", { ref, value }, { use_locking = use_locking }, name)
end

---Adds 1 to an integer variable, and gives its value from before. At the limit, a run fails with an OutOfRangeError.
---@param ref cg.Variable A scalar.
---@param limit integer
---@param name? string
---@return cg.Tensor
function M.count_up_to(ref, limit, name) return build.op("CountUpTo", { ref }, { limit = limit }, name) end

derivative.none("it counts", "CountUpTo")
derivative.none("it changes a variable", "Assign", "AssignAdd", "AssignSub")
derivative.none("it has no input", "VariableV2")
derivative.none("it writes or reads a file", "SaveV2", "RestoreV2")

return M
