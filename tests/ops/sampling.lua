local cg = require("cg")

local function classes(t, limit, shape) return cg.cast(t.i(limit, shape), cg.int64) end

local function sampler(name)
  return function(t)
    local true_classes, count = classes(t, 90, { t.size(), 2 }), t.size(1) + 9
    local results = { cg.nn[name](true_classes, 2, count, true, 120) }
    return table.move({ cg.nn[name](true_classes, 2, count, false, 50000, 3) }, 1, 3, 4, results)
  end
end

-- The candidates are fixed, since finite differences take several runs.
local function sampled_loss(name)
  return function(t)
    local batch, width = t.size(), t.size(1)
    local candidates = { { 4, 0, 7 }, cg.fill({ batch, 2 }, 0.25), { 0.5, 0.75, 0.125 } }
    return cg.nn[name](
      t.f({ 9, width }),
      t.f({ 9 }),
      t.i(9, { batch, 2 }),
      t.f({ batch, width }),
      3,
      9,
      2,
      candidates,
      true
    )
  end
end

return {
  {
    "sampling multinomial",
    function(t)
      local logits = t.f({ t.round == "empty" and 0 or 2, t.size(1) }) * 3
      return { cg.multinomial(logits, 5), cg.categorical(logits, 0), cg.categorical(logits, 2, cg.int32, 3) }
    end,
    stateful = true,
  },
  {
    "sampling random_shuffle",
    function(t)
      local x, words = t.f(), cg.gather({ "a", "bc", "" }, t.i(3, { 9, 2 }))
      local shuffled = cg.random_shuffle(x)
      assert(not t.dtype.is_floating or not pcall(cg.gradients, shuffled, x), "its gradient is an error")
      return {
        shuffled,
        cg.random_shuffle(t.f({ 7, 70 }), 3),
        cg.random_shuffle(t.f({})),
        cg.random_shuffle(words),
      }
    end,
    stateful = true,
    integers = true,
  },
  { "sampling uniform candidates", sampler("uniform_candidate_sampler"), stateful = true },
  { "sampling log-uniform candidates", sampler("log_uniform_candidate_sampler"), stateful = true },
  { "sampling nce_loss", sampled_loss("nce_loss"), twice = true },
  { "sampling sampled_softmax_loss", sampled_loss("sampled_softmax_loss"), twice = true },
  {
    "sampling accidental hits",
    function(t) return { cg.nn.compute_accidental_hits(classes(t, 9, { t.size(), 3 }), { 7, 2, 0, 40 }, 3) } end,
  },
}
