local public_names = require("support.public_names")
local text = require("cg.core.text")

describe("the public names and flags", function()
  local present, recorded
  lazy_setup(function()
    present, recorded = public_names.present(), public_names.recorded()
  end)

  local function those(names, is_wrong)
    local lines = {}
    for _, name in ipairs(text.sorted_keys(names)) do
      lines[#lines + 1] = is_wrong(name) and name .. names[name] or nil
    end
    return table.concat(lines, "\n")
  end

  it("are all still there, and take the calls that they took", function()
    assert.are.equal(
      "",
      those(recorded, function(name) return not public_names.still_fits(recorded[name], present[name]) end)
    )
  end)

  it("are all recorded; if not, run build/cglua tests/record_names.lua", function()
    assert.are.equal("", those(present, function(name) return recorded[name] ~= present[name] end))
  end)

  it("may gain optional parameters, and change in no other way", function()
    for _, new in ipairs({ "(a, b?)", "(a?, b?)", "(a, b?, c?)" }) do
      assert.is_true(public_names.still_fits("(a, b?)", new), new)
    end
    for _, new in ipairs({ "(a)", "(a, b)", "(b?, a)", "(x, b?)", "(a, b?, c)", "" }) do
      assert.is_false(public_names.still_fits("(a, b?)", new), new)
    end
    assert.is_false(public_names.still_fits("", nil))
  end)
end)
