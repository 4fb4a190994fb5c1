local export_for_comparison = require("support.export_for_comparison")
local op_cases = require("support.op_cases")
local support = require("support")

local function export(row, round, dtype, folder)
  local case = op_cases.build(row, round, dtype)
  local values = op_cases.session(case, true):run(case.fetches, case.feeds)
  local path = ("%s/%s %s %s"):format(folder, row[1]:gsub("/", "|"), round, dtype.name)
  export_for_comparison(path, case.fetches, case.feeds, values)
end

local function tensorflow_has(row, dtype)
  return not row.types or (" " .. table.concat(row.types, " ")):find(" " .. dtype.name)
end

-- A pattern for the titles of the rows to compare, which saves time while an op is being written.
local CHOSEN = os.getenv("CGLUA_OP_ROWS") or ""

describe("TensorFlow", function()
  it("runs the rows of tests/ops, and gets our values and gradients", function()
    support.needs(pending, "oracle")
    local folder, count = support.folder(), 0
    for _, row in ipairs(op_cases.rows) do
      for _, dtype in ipairs(op_cases.types_of(row)) do
        if tensorflow_has(row, dtype) and row[1]:find(CHOSEN) then
          export(row, "tail", dtype, folder)
          export(row, "unknown", dtype, folder)
          count = count + 2
        end
      end
    end
    assert.is_true(count > 0, "no row was chosen")
    assert.are.equal(count .. " graphs agree\n", support.oracle("compare_ops.py", folder))
  end)
end)
