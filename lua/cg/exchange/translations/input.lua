-- The translations of the older and the optimized forms of datasets, queues and parsers.
local None = require("cg.core.none")
local build = require("cg.core.build")
local calls = require("cg.exchange.calls")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local sources = require("cg.exchange.translations.sources")
local tools = require("cg.exchange.translations.tools")

local M = {}

for _, op in ipairs({ "FIFOQueue", "PaddingFIFOQueue", "RandomShuffleQueue" }) do
  M[op] = sources[op .. "V2"]
end

---Ops whose successor has one more input, with the value that it needs.
for op, last in pairs({ BatchDataset = false, PaddedBatchDataset = false, FixedLengthRecordDataset = "" }) do
  M[op] = function(draft)
    table.insert(draft.inputs, build.tensor(last))
    return draft:add(op .. "V2")
  end
end

---Their other inputs and attributes say how fast TensorFlow is to make the elements, and not which.
for op in
  ([[OptimizeDataset OptimizeDatasetV2 ModelDataset OptionsDataset FinalizeDataset MaxIntraOpParallelismDataset
     PrivateThreadPoolDataset ExperimentalMaxIntraOpParallelismDataset ExperimentalPrivateThreadPoolDataset]]):gmatch(
    "%S+"
  )
do
  M[op] = function(draft)
    for name in pairs(draft.def.attr) do
      draft._taken[name] = name ~= "output_types" and name ~= "output_shapes"
    end
    return draft:add(
      "SkipDataset",
      { draft.inputs[1] or draft:take_inputs(1), build.tensor(0, dtypes.int64) }
    )
  end
end

---Its last input only holds the state that follows from its seeds.
---@type cg.Translation
function M.ShuffleDatasetV3(draft)
  return draft:add("ShuffleDataset", { unpack({ draft:take_inputs(5) }, 1, 4) })
end

---@type cg.Translation
function M.ShuffleAndRepeatDataset(draft)
  local inputs = { draft:take_inputs(5) }
  local shuffled = tools.part(draft, "ShuffleDataset", { unpack(inputs, 1, 4) }):add("ShuffleDataset")
  draft._taken.output_types, draft._taken.output_shapes = nil, nil
  return draft:add("RepeatDataset", { shuffled.outputs[1], inputs[5] })
end

---@param draft cg.Draft
---@param count integer
---@return cg.Tensor[] last Its last inputs, which it loses.
local function cut_inputs(draft, count)
  local kept = #draft:attr("Targuments", "types", {}) + 1
  local inputs = draft.inputs
  if #inputs ~= kept + count then draft:take_inputs(kept + count) end
  draft.inputs = table.move(inputs, 1, kept, 1, {})
  return { unpack(inputs, kept + 1) }
end

---@type cg.Translation
function M.ParallelMapDatasetV2(draft, node, scope)
  cut_inputs(draft, 1)
  tools.revise(draft, { use_unbounded_threadpool = false }, "MapDataset")
  return calls.MapDataset(draft, node, scope)
end

---@type cg.Translation
function M.MapAndBatchDataset(draft, node, scope)
  local size, _, drops_remainder = unpack(cut_inputs(draft, 3))
  local map, shapes = tools.part(draft, "MapDataset", draft.inputs), {}
  for k, shape in ipairs(((draft.def.attr.output_shapes or {}).list or {}).shape or {}) do
    shapes[k] = { dim = table.move(shape.dim, 2, #shape.dim, 1, {}), unknown_rank = shape.unknown_rank }
  end
  tools.revise(map, { output_shapes = { list = { shape = shapes } } }, "MapDataset")
  local mapped = calls.MapDataset(map, node, scope).outputs[1]
  draft._taken.output_types, draft._taken.output_shapes = nil, nil
  return draft:add("BatchDatasetV2", { mapped, size, drops_remainder })
end
M.ExperimentalMapAndBatchDataset = M.MapAndBatchDataset

---@param draft cg.Draft
---@param serialized cg.Tensor
---@param names cg.TensorLike
---@param keys any[]
---@param first_default integer
---@return cg.Operation
local function parse_dense(draft, serialized, names, keys, first_default)
  local function strings(values) return build.tensor(values, dtypes.string) end
  if #draft:attr("sparse_types", "types", {}) > 0 then
    errors.raise("UnimplementedError", "sparse features are not supported")
  end
  if #keys == 0 or #draft.inputs ~= first_default + #keys - 1 then
    errors.raise("ValueError", "it needs a default for each of its features")
  end
  local inputs = { serialized, strings(names), strings({}), strings(keys), strings({}) }
  table.move(draft.inputs, first_default, #draft.inputs, 6, inputs)
  return draft:add(
    "ParseExampleV2",
    inputs,
    { num_sparse = 0, sparse_types = {}, ragged_value_types = {}, ragged_split_types = {} }
  )
end

---@type cg.Translation
function M.ParseExample(draft)
  local count = math.min(draft:attr("Ndense", "int"), #draft.inputs)
  draft:attr("Nsparse", "int")
  return parse_dense(
    draft,
    draft.inputs[1],
    draft.inputs[2],
    table.move(draft.inputs, 3, 2 + count, 1, {}),
    3 + count
  )
end

---@type cg.Translation
function M.ParseSingleExample(draft)
  draft:attr("sparse_keys", "strings", None)
  return parse_dense(draft, draft.inputs[1], {}, draft:attr("dense_keys", "strings"), 2)
end

return M
