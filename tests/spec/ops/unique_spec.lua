local cg = require("cg")
local support = require("support")

local function unique(...) return unpack(support.evaluate({ cg.unique(...) })) end

describe("unique", function()
  it("takes -0 for 0, and each NaN for a value of its own", function()
    local values, places = unique({ 0, 0 / 0, -1 / math.huge, 0 / 0, 2 })
    assert.are.equal(4, values.size)
    support.same({ 0, 1, 0, 2, 3 }, places)
  end)

  it("compares strings by their bytes", function()
    local values, places = unique({ "b", "", "b\0", "b", "" })
    support.same({ { "b", "", "b\0" }, { 0, 1, 2, 0, 1 } }, { values, places })
  end)

  it("keeps the order of first appearance among many, in each integer type", function()
    for _, dtype in ipairs({ cg.uint8, cg.int16, cg.int32, cg.int64 }) do
      local x = support.evaluate(cg.cast(cg.range(1000) * 37 % 251, dtype))
      local values, places = unique(x, cg.int64)
      support.same({ x:slice(":251"), support.evaluate(cg.range(1000) % 251) }, { values, places })
    end
  end)
end)
