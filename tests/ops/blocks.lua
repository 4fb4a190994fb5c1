local cg = require("cg")

local function row(title, build) return { title, build, integers = true, twice = true } end

return {
  row("depth_to_space", function(t) return cg.depth_to_space(t.f({ t.size(1), 2, t.size(1), 18 }), 3) end),
  row("space_to_depth", function(t) return cg.space_to_depth(t.f({ t.size(), 4, 6, t.size(1) }), 2) end),
  row("blocks with channels first", function(t)
    local spread = cg.depth_to_space(t.f({ t.size(1), 8, 2, 3 }), 2, nil, "NCHW")
    return { spread, cg.space_to_depth(spread * spread, 2, nil, "NCHW") }
  end),
  row(
    "space_to_batch_nd",
    function(t)
      return {
        cg.space_to_batch_nd(t.f({ t.size(), 3, 4, 2 }), { 2, 3 }, { { 1, 0 }, { 1, 1 } }),
        cg.space_to_batch_nd(t.f({ 2, 4 }), { 2 }, { { 0, 2 } }),
      }
    end
  ),
  row(
    "batch_to_space_nd",
    function(t)
      return {
        cg.batch_to_space_nd(t.f({ 6, 2, 2, t.size() }), { 2, 3 }, { { 1, 0 }, { 1, 1 } }),
        cg.batch_to_space_nd(t.f({ 4, 3, 2, 2 }), { 2 }, { { 0, 1 } }),
      }
    end
  ),
  {
    "einsum",
    function(t)
      local n = t.size(1)
      return {
        cg.einsum("bij,jk->bki", t.f({ 2, 3, n }), t.f({ n, 2 })),
        cg.einsum("...i,...i", t.f({ 2, 1, 3 }), t.f({ 4, 3 })),
        cg.einsum("ab,bc,cd->d", t.f({ 2, 3 }), t.f({ 3, 2 }), t.f({ 2, 2 })),
      }
    end,
    twice = true,
  },
  {
    "setdiff1d",
    function(t) return { cg.setdiff1d(t.i(8, { t.size() }), t.i(8, { 4 }), cg.int64) } end,
  },
}
