local op_cases = require("support.op_cases")
local support = require("support")

local function export(row, round, dtype, folder)
  local case = op_cases.build(row, round, dtype)
  local values = op_cases.session(case, true):run(case.fetches, case.feeds)
  local path = ("%s/%s %s %s"):format(folder, row[1]:gsub("/", "|"), round, dtype.name)
  support.export_for_comparison(path, case.fetches, case.feeds, values)
end

local function tensorflow_has(row, dtype)
  return not row.types or (" " .. table.concat(row.types, " ")):find(" " .. dtype.name)
end

describe("TensorFlow", function()
  it("runs the rows of tests/ops, and gets our values and gradients", function()
    support.needs(pending, "oracle")
    local folder, count, only = support.folder(), 0, os.getenv("CGLUA_OP_ROWS")
    for _, row in ipairs(op_cases.rows) do
      for _, dtype in ipairs(op_cases.types_of(row)) do
        for _, round in
          ipairs(tensorflow_has(row, dtype) and row[1]:find(only or "") and { "tail", "unknown" } or {})
        do
          export(row, round, dtype, folder)
          count = count + 1
        end
      end
    end
    assert.are.equal(count .. " graphs agree\n", support.oracle("compare_ops.py", folder))
  end)
end)
