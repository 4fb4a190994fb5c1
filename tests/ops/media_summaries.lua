local cg = require("cg")

-- TensorFlow must give the same bytes.
return {
  {
    "summaries of scalars and histograms",
    function(t)
      return cg.summary.merge({
        cg.summary.scalar("one", cg.round(t.f({}) * 9)),
        cg.summary.histogram("many", cg.round(t.f() * 64) / 8),
      })
    end,
    stateful = true,
  },
  {
    "summary of images",
    function(t) return cg.summary.image("digits", cg.cast(t.f({ t.size(), t.size(1), 3, 1 }), cg.float32)) end,
    stateful = true,
    types = {}, -- PNG encoders differ; tests/interop/compare_summaries.py compares the pixels
  },
  {
    "media summary of audio",
    function(t)
      local function sounds(shape) return cg.cast(t.f(shape), cg.float32) * 1.25 end
      return {
        cg.summary.audio("mono", sounds({ t.size(), t.size(1) }), 8000),
        cg.summary.audio("stereo", sounds({ 2, t.size(1), 2 }), 44100.5, 1),
      }
    end,
  },
  {
    "media summary of text",
    function(t)
      local words = cg.gather({ "**a**", "损失\n", "" }, t.i(3, t.shape(2)))
      return { cg.summary.text("table", words), cg.summary.text("line", "one") }
    end,
  },
}
