-- Early versions of TensorFlow took a vector of one element for a scalar, and a scalar for a shape of one size.
local build = require("cg.core.build")

---The rank that each input must have, or false.
local RANKS = {
  Fill = { 1, 0 },
  Range = { 0, 0, 0 },
  RandomStandardNormal = { 1 },
  RandomUniform = { 1 },
  Reshape = { false, 1 },
  Slice = { false, 1, 1 },
  Tile = { false, 1 },
  TruncatedNormal = { 1 },
  UnsortedSegmentSum = { false, false, 0 },
}

---@param op string
---@param translation cg.Translation
---@return cg.Translation
return function(op, translation)
  if not RANKS[op] then return translation end
  return function(draft, node, scope)
    for k, rank in ipairs(RANKS[op]) do
      local dims = rank and draft.inputs[k] and draft.inputs[k]:_dims()
      if dims and #dims == 1 - rank and (dims[1] or 1) == 1 then
        draft.inputs[k] = build.op("Reshape", { draft.inputs[k], rank == 1 and { 1 } or {} })
      end
    end
    return translation(draft, node, scope)
  end
end
