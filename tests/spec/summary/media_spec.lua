local cg = require("cg")
local support = require("support")
local evaluate, raises = support.evaluate, support.raises

describe("an audio summary", function()
  it("clips its samples, and makes NaN silence", function()
    local summary = cg.summary.audio("a", { { 0.5, 7, -math.huge, 0 / 0 } }, 8000, 1)
    local value = cg.Summary.FromString(evaluate(summary)).value[1]
    assert.are.equal("a/audio", value.tag)
    assert.are.equal("\0\64\255\127\0\128\0\0", value.audio.encoded_audio_string:sub(45))
  end)

  it("refuses a wrong shape, count or rate", function()
    raises("ValueError", function() cg.summary.audio("a", { 1, 2 }, 8000) end, "[batch, frames]")
    raises("ValueError", function() cg.summary.audio("a", cg.zeros({ 1, 2, 0 }), 8000) end, "0 channels")
    raises("ValueError", function() cg.summary.audio("a", { { 1 } }, 8000, 0) end, "max_outputs")
    raises(
      "InvalidArgumentError",
      function() evaluate(cg.summary.audio("b", { { 1 } }, 0)) end,
      "sample_rate"
    )
  end)
end)

describe("a text summary", function()
  it("joins the other summaries, and takes fed strings", function()
    local words = cg.placeholder(cg.string)
    cg.summary.text("t", words)
    local value =
      cg.Summary.FromString(evaluate(cg.summary.merge_all(), { [words] = { "a", "b\0" } })).value[1]
    assert.are.same(
      { "t", "text", { "a", "b\0" } },
      { value.tag, value.metadata.plugin_data.plugin_name, value.tensor.string_val }
    )
  end)

  it("refuses numbers", function()
    raises("ValueError", function() cg.summary.text("t", 1) end, "to have dtype string")
  end)
end)
