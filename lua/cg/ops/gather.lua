-- Ops that pick slices by index.
local build = require("cg.core.build")

local M = {}

---The slices of `params` at `indices`, which count from 0.
---@param params cg.TensorLike
---@param indices cg.TensorLike
---@param validate_indices? boolean Indices are always checked.
---@param name? string
---@param axis? cg.TensorLike 0 if left out.
---@return cg.Tensor
function M.gather(params, indices, validate_indices, name, axis)
  return build.op("GatherV2", { params, indices, axis or 0 }, nil, name)
end

return M
