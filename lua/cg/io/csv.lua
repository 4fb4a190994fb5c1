-- Parsing lines of CSV in the graph.
local build = require("cg.core.build")
local class = require("cg.core.class")
local derivative = require("cg.ops.derivative")
local errors = require("cg.core.errors")

local M = {}

---The inputs for a `record_defaults`.
---@param record_defaults any[]
---@return cg.Tensor[]
function M._defaults(record_defaults)
  local defaults = {}
  for k = 1, table.maxn(record_defaults) do
    local given = record_defaults[k]
    if given == nil then errors.raise("TypeError", "entry %d of 'record_defaults' is nil", k) end
    local is_type = class.is(given, "DType")
    defaults[k] = build.tensor(is_type and {} or given, is_type and given or nil, "record_default")
  end
  return defaults
end

---The columns of lines of CSV, each with the shape of `records`.
---
---    local columns = cg.decode_csv({ "1.5,cat", ",dog" }, { { -1 }, cg.string })
---    print(unpack(cg.Session():run(columns[1]):totable())) --> 1.5  -1
---@param records cg.TensorLike Strings.
---@param record_defaults any[] For each column, the value of an empty field, such as `{ 0 }` (float32), `{ "" }` or `cg.constant(0, cg.int32)`; or a type, if the field is required.
---@param field_delim? string "," if left out.
---@param use_quote_delim? boolean False makes a quote an ordinary character.
---@param name? string
---@param na_value? string Marks a missing value, as an empty field does.
---@param select_cols? integer[] The fields to read: rising, and counted from 0.
---@return cg.Tensor[]
function M.decode_csv(records, record_defaults, field_delim, use_quote_delim, name, na_value, select_cols)
  return build.scope(name or "DecodeCSV", { records, record_defaults }, function(scope)
    local attributes = {
      field_delim = field_delim or ",",
      use_quote_delim = use_quote_delim ~= false,
      na_value = na_value or "",
      select_cols = select_cols or {},
    }
    return build.node("DecodeCSV", { records, M._defaults(record_defaults) }, attributes, scope):values()
  end)
end

derivative.none("it parses strings", "DecodeCSV")

return M
