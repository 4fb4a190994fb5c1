-- The translations of ops that we have no kernel for, into ones that we have.
local build = require("cg.core.build")
local dtypes = require("cg.core.dtypes")

local M = {}

---@type cg.Translation
function M.ShapeN(draft)
  local shapes, out_type = {}, draft:attr("out_type", "type", dtypes.int32)
  for k, input in ipairs(draft.inputs) do
    shapes[k] = build.op("Shape", { input }, { out_type = out_type })
  end
  draft:attr("T", "type", false)
  return draft:add("IdentityN", shapes)
end

---Where each part of a concatenation starts.
---@type cg.Translation
function M.ConcatOffset(draft)
  local axis, first = draft.inputs[1], draft.inputs[2]
  local rank = build.op("Size", { first })
  local along =
    build.op("OneHot", { axis % rank, rank, build.tensor(1, first.dtype), build.tensor(0, first.dtype) })
  local offsets = { build.op("ZerosLike", { first }) }
  for k = 2, #draft.inputs - 1 do
    offsets[k] = offsets[k - 1] + draft.inputs[k] * along
  end
  return draft:add("IdentityN", offsets)
end

---@type cg.Translation
function M.DepthToSpace(draft)
  local images, block = draft:take_inputs(1), draft:attr("block_size", "int")
  local batch, height, width, depth =
    unpack(build.node("Unpack", { build.op("Shape", { images }) }, { num = 4 }).outputs)
  depth = build.op("FloorDiv", { depth, block * block })
  local blocks = build.op("Reshape", { images, { batch, height, width, block, block, depth } })
  local shape = build.tensor({ batch, height * block, width * block, depth })
  return draft:add("Reshape", { build.op("Transpose", { blocks, { 0, 1, 3, 2, 4, 5 } }), shape })
end

return M
