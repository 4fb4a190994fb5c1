-- Graphs in the text format, imported and run. Most changes are libFuzzer's own, since the parser is the subject.
local target = require("fuzz.graphs")(tostring)

local all_seeds, mutate = target.seeds, target.mutate

function target.seeds()
  local seeds = {
    [[# a note
    node: < name: 'a' "\x62\143\u00e9"; op: "Const", attr [{ key: "dtype" value { type: 1 } }, { key: "value" value {
      tensor { dtype: DT_FLOAT tensor_shape { dim { size: 0x4 } } float_val: [1.5f, -inf, nan, 1e-3] } } }]
      experimental_type { type_id: TFT_PRODUCT args { } } >]],
  }
  for k, seed in ipairs(all_seeds()) do
    if k <= 4 or k % 8 == 0 then table.insert(seeds, seed) end
  end
  return seeds
end

function target.mutate(input) return math.random(4) == 1 and mutate(input) or nil end

function target.words()
  return {
    "\\U0010ffff",
    "\\777",
    "-9223372036854775808",
    "18446744073709551615",
    "func {",
    "list {",
    "[a.b/c]",
    "true",
  }
end

return target
