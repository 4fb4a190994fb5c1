-- The translations of ops that later versions of TensorFlow replaced.
local build = require("cg.core.build")
local dtypes = require("cg.core.dtypes")

local M = {}

---Its axis comes first.
---@type cg.Translation
function M.Concat(draft)
  local inputs = table.move(draft.inputs, 2, #draft.inputs, 1, {})
  table.insert(inputs, draft.inputs[1])
  return draft:add("ConcatV2", inputs)
end

---@type cg.Translation
function M.Gather(draft)
  local params, indices = draft:take_inputs(2)
  return draft:add("GatherV2", { params, indices, build.tensor(0, dtypes.int32, "axis") })
end

---@type cg.Translation
function M.Stack(draft) return draft:add("StackV2", { build.tensor(-1, dtypes.int32, "max_size") }) end

---@type cg.Translation
function M.FusedBatchNormGrad(draft)
  local inputs = { draft:take_inputs(5) }
  inputs[6] = inputs[5] -- room for a GPU's own use
  return draft:add("FusedBatchNormGradV3", inputs)
end
M.FusedBatchNormGradV2 = M.FusedBatchNormGrad

return M
