local cg = require("cg")
local harness = require("fuzz.harness")
local support = require("support")

describe("the fuzzing harness", function()
  it("tells an error of ours from one of Lua's, also where the board has made that an answer", function()
    local function fault_of(run) return (harness.try({ run = run }, "")) end
    local function broken() return require("cg.core.file_bytes").kind_of(nil) end
    assert.is_nil(fault_of(function() cg.np.load(harness.file("empty", "")) end))
    support.contains(fault_of(broken), "attempt to index")
    support.contains(
      fault_of(function() harness.check_message(select(2, pcall(broken))) end),
      "attempt to index"
    )
  end)
end)

for _, name in ipairs(harness.target_names()) do
  describe("the fuzz target " .. name, function()
    local target = harness.target(name)

    it("reads its seeds, and has no fault in them or in their first halves", function()
      local seeds, accepted = target.seeds(), 0
      for _, seed in ipairs(seeds) do
        local fault, is_accepted = harness.try(target, seed)
        assert.is_nil(fault or harness.try(target, seed:sub(1, #seed / 2)), ("%q"):format(seed))
        accepted = accepted + (is_accepted and 1 or 0)
      end
      assert.is_true(accepted > 0 and accepted >= #seeds / 4, "too few seeds are valid")
    end)

    for _, path in ipairs(cg.gfile.Glob("tests/fuzz/kept/" .. name .. "/*")) do
      it("has no fault in " .. path, function() assert.is_nil((harness.try(target, support.read(path)))) end)
    end
  end)
end
