-- The translations of ops that later versions of TensorFlow replaced.
local build = require("cg.core.build")
local dtypes = require("cg.core.dtypes")
local shapes = require("cg.ops.shapes")
local sizes = require("cg.ops.sizes")
local tools = require("cg.exchange.translations.tools")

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

---It takes a bool for each axis.
---@type cg.Translation
function M.Reverse(draft)
  local x, is_reversed = draft:take_inputs(2)
  return draft:add("ReverseV2", { x, shapes.squeeze(build.op("Where", { is_reversed }), 1) })
end

---@type cg.Translation
function M.TopK(draft)
  return draft:add(
    "TopKV2",
    { draft:take_inputs(1), build.tensor(draft:attr("k", "int"), dtypes.int32, "k") }
  )
end

---@type cg.Translation
function M.InTopK(draft)
  local predictions, targets = draft:take_inputs(2)
  return draft:add(
    "InTopKV2",
    { predictions, targets, build.tensor(draft:attr("k", "int"), targets.dtype, "k") }
  )
end

M.TileGrad = tools.composed(2, function(_, grad, multiples)
  local shape = sizes.quotient(shapes.shape(grad), multiples)
  return tools.gradient(function(x) return shapes.tile(x, multiples) end, tools.zeros(shape, grad), grad)
end)

---@type cg.Translation
function M.AudioSummary(draft)
  local tag, sounds = draft:take_inputs(2)
  return draft:add(
    "AudioSummaryV2",
    { tag, sounds, build.tensor(draft:attr("sample_rate", "float"), dtypes.float32) }
  )
end

---@type cg.Translation
function M.TensorArrayPack(draft)
  local handle, flow = draft:take_inputs(2)
  return draft:add(
    "TensorArrayGatherV3",
    { handle, sizes.range(build.op("TensorArraySizeV3", { handle, flow })), flow }
  )
end

---@type cg.Translation
function M.TensorArrayUnpack(draft)
  local handle, value, flow = draft:take_inputs(3)
  return draft:add("TensorArrayScatterV3", { handle, sizes.range(shapes.shape(value):slice(0)), value, flow })
end

return M
