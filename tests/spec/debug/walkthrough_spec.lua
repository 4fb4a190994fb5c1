local support = require("support")
local walkthrough = require("support.walkthrough")

-- Another instruction set may change the last digits, and with them the step at which the loss breaks.
local function without_figures(text)
  return (text:gsub("step %d+: loss [%d.]+\n", ""):gsub("%-?%d[%d.]*e?[-+]?%d*", "0"):gsub(" +", " "))
end

describe("docs/debugging.md shows what the terminal does:", function()
  local transcripts = walkthrough.transcripts()

  for number, transcript in ipairs(transcripts) do
    it(
      ("transcript %d, %s"):format(number, transcript.text:match("[^\n]*")),
      function()
        assert.are.equal(
          without_figures(transcript.text),
          without_figures(walkthrough.play(transcript.text, walkthrough.folder(transcript.diff)))
        )
      end
    )
  end

  it("and has one for each method", function() assert.are.equal(8, #transcripts) end)
end)

describe("examples/debug_nan.lua", function()
  it("ends with a NaN, and learns once it is fixed", function()
    assert.matches(
      "step 5: loss 0.01.*step 30: loss nan\n$",
      support.output(support.shell("$cglua examples/debug_nan.lua"))
    )
    local fixed = support.shell("$cglua --check-numerics examples/debug_nan.lua --fixed")
    assert.is_true(tonumber(support.output(fixed):match("step 30: loss (%S+)")) < 0.01)
    assert.are.equal("", fixed.err)
  end)
end)
