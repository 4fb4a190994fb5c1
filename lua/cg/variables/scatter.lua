-- The ops that change some rows of a variable. Each gives the variable's new value, and its cost does not depend on
-- the other rows. A row that is named twice is changed twice.
local build = require("cg.core.build")
local derivative = require("cg.ops.derivative")

local M = {}

---An op that replaces rows of a variable, each time it is run.
---@param ref cg.TensorLike A Variable.
---@param indices cg.TensorLike The rows, from 0.
---@param updates cg.TensorLike A row for each index, or one scalar for all.
---@param use_locking? boolean
---@param name? string
---@return cg.Tensor
function M.scatter_update(ref, indices, updates, use_locking, name)
  return build.op("ScatterUpdate", { ref, indices, updates }, { use_locking = use_locking }, name)
end

---An op that adds to rows of a variable, each time it is run.
---@param ref cg.TensorLike A Variable.
---@param indices cg.TensorLike The rows, from 0.
---@param updates cg.TensorLike A row for each index, or one scalar for all.
---@param use_locking? boolean
---@param name? string
---@return cg.Tensor
function M.scatter_add(ref, indices, updates, use_locking, name)
  return build.op("ScatterAdd", { ref, indices, updates }, { use_locking = use_locking }, name)
end

---An op that subtracts from rows of a variable, each time it is run.
---@param ref cg.TensorLike A Variable.
---@param indices cg.TensorLike The rows, from 0.
---@param updates cg.TensorLike A row for each index, or one scalar for all.
---@param use_locking? boolean
---@param name? string
---@return cg.Tensor
function M.scatter_sub(ref, indices, updates, use_locking, name)
  return build.op("ScatterSub", { ref, indices, updates }, { use_locking = use_locking }, name)
end

---An op that multiplies rows of a variable, each time it is run.
---@param ref cg.TensorLike A Variable.
---@param indices cg.TensorLike The rows, from 0.
---@param updates cg.TensorLike A row for each index, or one scalar for all.
---@param use_locking? boolean
---@param name? string
---@return cg.Tensor
function M.scatter_mul(ref, indices, updates, use_locking, name)
  return build.op("ScatterMul", { ref, indices, updates }, { use_locking = use_locking }, name)
end

---An op that raises rows of a variable to at least `updates`, each time it is run.
---@param ref cg.TensorLike A Variable.
---@param indices cg.TensorLike The rows, from 0.
---@param updates cg.TensorLike A row for each index, or one scalar for all.
---@param use_locking? boolean
---@param name? string
---@return cg.Tensor
function M.scatter_max(ref, indices, updates, use_locking, name)
  return build.op("ScatterMax", { ref, indices, updates }, { use_locking = use_locking }, name)
end

---An op that lowers rows of a variable to at most `updates`, each time it is run.
---@param ref cg.TensorLike A Variable.
---@param indices cg.TensorLike The rows, from 0.
---@param updates cg.TensorLike A row for each index, or one scalar for all.
---@param use_locking? boolean
---@param name? string
---@return cg.Tensor
function M.scatter_min(ref, indices, updates, use_locking, name)
  return build.op("ScatterMin", { ref, indices, updates }, { use_locking = use_locking }, name)
end

derivative.none(
  "it changes a variable",
  "ScatterUpdate",
  "ScatterAdd",
  "ScatterSub",
  "ScatterMul",
  "ScatterMax",
  "ScatterMin"
)

return M
