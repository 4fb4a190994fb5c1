-- The translations of constants, placeholders and queues.
local None = require("cg.core.none")
local attributes = require("cg.exchange.attributes")
local build = require("cg.core.build")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local native = require("cg.native")
local queues = require("cg.queues.queue")
local tensor_shape = require("cg.core.tensor_shape")

local M = {}

local LISTS = { "float_val", "double_val", "int_val", "int64_val", "bool_val", "string_val" }

-- How much memory the repeated values of a file's constants may take: freely, and at all.
local FREE_BYTES, MOST_BYTES = 2 ^ 26, 2 ^ 30

---A file may give only the first values of a constant, so a few bytes can stand for any size. Beyond a budget, one
---of a single value becomes a Fill, which takes its memory only in a run that needs it.
---@type cg.Translation
function M.Const(draft)
  local proto, import = (draft.def.attr.value or {}).tensor, draft.import
  if not proto or proto.tensor_content ~= "" then return draft:add("Const") end
  local dtype, dims, listed = draft:attr("dtype", "type"), attributes.dims(proto.tensor_shape), 0
  for _, list in ipairs(LISTS) do
    listed = listed + #proto[list]
  end
  local padding = math.max((tensor_shape.count(dims) or 0) - listed, 0) * dtype.size
  if import.padded_bytes + padding <= (listed > 1 and MOST_BYTES or FREE_BYTES) or padding <= 64 then
    import.padded_bytes = import.padded_bytes + padding
    return draft:add("Const", nil, { dtype = dtype })
  end
  if listed > 1 then
    errors.raise(
      "ResourceExhaustedError",
      "the graph is too large: with '%s', its constants grow by more than 1 GB",
      draft.def.name
    )
  end
  local scalar = { dtype = proto.dtype }
  for _, list in ipairs(LISTS) do
    scalar[list] = proto[list]
  end
  draft._taken.value = true
  local value = build.typed_tensor(native.array_from_proto(scalar), dtype, "value")
  return draft:add("Fill", { build.tensor(dims, dtypes.int64, "shape"), value })
end

---Up to version 21 of the format, a shape without axes stood for an unknown one.
---@type cg.Translation
function M.Placeholder(draft)
  local shape = draft:attr("shape", "shape", None)
  local is_unknown = shape ~= None and #shape == 0 and draft.import.producer <= 21
  return draft:add("Placeholder", nil, { shape = is_unknown and None or shape })
end

for _, op_type in ipairs({ "FIFOQueueV2", "PaddingFIFOQueueV2", "RandomShuffleQueueV2" }) do
  M[op_type] = function(draft)
    local op = draft:add(op_type)
    queues._adopt(op)
    return op
  end
end

return M
