-- The highest scores. The derivative of TopKV2 is with sorting, in cg.ops.order.
local build = require("cg.core.build")
local derivative = require("cg.ops.derivative")

local M = {}

---The k largest elements along the last axis, largest first, and their positions. Of equal ones, the first wins.
---
---    local values, indices = cg.nn.top_k({ 5, 9, 7 }, 2)
---    print(cg.Session():run(indices)) --> [1 2]
---@param input cg.TensorLike
---@param k? cg.TensorLike 1 if left out.
---@param sorted? boolean If false, TensorFlow may give them in any order; here they are sorted anyway.
---@param name? string
---@return cg.Tensor values
---@return cg.Tensor indices
function M.top_k(input, k, sorted, name)
  local outputs = build.node("TopKV2", { input, k or 1 }, { sorted = sorted }, name).outputs
  return outputs[1], outputs[2]
end

---For each example, whether its class is among the k with the highest scores. A tie counts as a hit.
---@param predictions cg.TensorLike float32, of shape [batch, classes].
---@param targets cg.TensorLike Class numbers, from 0.
---@param k cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.in_top_k(predictions, targets, k, name)
  return build.scope(
    name or "in_top_k",
    { predictions, targets },
    function() return build.op("InTopKV2", { predictions, targets, k }, nil, name) end
  )
end
derivative.none("its result is bool", "InTopKV2")

return M
