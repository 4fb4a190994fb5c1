local cg = require("cg")

local function row(title, build) return { title, build, integers = true, twice = true } end

local function padding(mode, value)
  return function(t)
    local x = t.f(t.shape(2, mode ~= "CONSTANT" and 3 or nil))
    return cg.pad(x, { { t.pick(0, 2), 1 }, { 2, t.pick(0, 2) } }, mode, nil, value and t.f({}))
  end
end

return {
  row("reshape and its kin", function(t)
    local x = t.f({ t.size(), 1, 3 })
    return {
      cg.reshape(x, { -1 }),
      cg.squeeze(x, { 1 }),
      cg.expand_dims(x, -2),
      cg.identity(x),
      cg.shape(x),
      cg.size(x),
      cg.rank(x),
    }
  end),
  row("identity_n", function(t) return cg.identity_n({ t.f(), t.f() ^ 2 }) end),
  row("placeholder_with_default", function(t) return cg.placeholder_with_default(t.f() ^ 2, cg.None) end),
  row(
    "transpose",
    function(t) return { cg.transpose(t.f()), cg.transpose(t.f(t.shape(4)), { 2, 0, 3, 1 }) } end
  ),
  row("reverse", function(t) return cg.reverse(t.f(t.shape(3)), { 0, -1 }) end),
  row(
    "tile",
    function(t) return { cg.tile(t.f(t.shape(2)), { t.pick(1, 3), 2 }), cg.tile(t.f({ 2 }), { 0 }) } end
  ),
  row("broadcast_to", function(t)
    local shape = t.shape(3)
    return cg.broadcast_to(t.f(t.narrower(shape)), shape)
  end),
  row(
    "fill",
    function(t) return { cg.fill(t.shape(), t.f({})), cg.zeros_like(t.f()), cg.ones_like(t.f()) } end
  ),
  row("stack and unstack", function(t)
    local shape = t.shape(2)
    local stacked = cg.stack({ t.f(shape), t.f(shape), t.f(shape) }, 1)
    return { stacked, unpack(cg.unstack(stacked ^ 2, 3, -2), 2) }
  end),
  row("concat", function(t)
    local width = t.size(1)
    return cg.concat({ t.f({ 2, t.size(), width }), t.f({ 2, t.size(), width }) }, -2)
  end),
  row("split", function(t)
    local x = t.f({ t.size(), 6 })
    return { cg.split(x, 3, 1)[2], unpack(cg.split(x, { 1, -1, 0 }, -1)) }
  end),
  row("slice", function(t)
    local x = t.f({ 4, t.size(), 5 })
    return { cg.slice(x, { 1, 0, 2 }, { 2, -1, 3 }), x:slice("::-2", "...", cg.newaxis, -1), x[2] }
  end),
  row("pad with zeros", padding("CONSTANT")),
  row("pad with a value", padding("CONSTANT", true)),
  row("pad by reflection", padding("REFLECT")),
  row("pad by symmetry", padding("SYMMETRIC")),
  row("gather", function(t)
    local x = t.f({ 5, t.size(), 4 })
    return { cg.gather(x, t.i(5, t.shape(2))), cg.gather(x, t.i(4, { 3 }), { axis = -1 }), cg.gather(x, 2) }
  end),
  row("gather_nd and scatter_nd", function(t)
    local count, width = t.size(), t.size(1)
    local places = t.i(3, { count, 2 })
    return {
      cg.gather_nd(t.f({ 3, 4, width }), places),
      cg.scatter_nd(places, t.f({ count, width }), { 3, 3, width }),
    }
  end),
  row("boolean_mask", function(t)
    local shape = t.shape(2)
    return cg.boolean_mask(t.f(shape), t.b({ shape[1] }))
  end),
  row("dynamic_partition and dynamic_stitch", function(t)
    local count = t.size(1)
    local owners = t.i(3, { count })
    local parts = cg.dynamic_partition(t.f({ count, 2 }), owners, 3)
    return { parts[2], cg.dynamic_stitch(cg.dynamic_partition(cg.range(count), owners, 3), parts) }
  end),
  row("where", function(t)
    local shape = t.shape(2)
    local x, y = t.f(shape), t.f(shape)
    return {
      cg.where(t.b(shape), x, y),
      cg.where(t.b({ shape[1] }), x, y),
      cg.where_v2(t.b(shape), x, t.f(t.narrower(shape))),
      cg.where(t.b(shape)),
    }
  end),
  row("sort", function(t)
    local x = t.f({ t.size(), t.size(1) })
    return { cg.sort(x), cg.sort(x, -1, "DESCENDING") }
  end),
  {
    "one_hot, unique and ranges",
    function(t)
      local classes = t.i(6, { t.size() })
      local values, places = cg.unique(classes)
      return {
        cg.one_hot(classes - 1, 4, { dtype = t.dtype, axis = 0 }),
        values,
        places,
        cg.range(3, 20, 4, t.dtype),
        cg.sequence_mask(classes, 6),
      }
    end,
    integers = true,
  },
  {
    "cast between floats",
    function(t)
      -- float32 rounds too coarsely for finite differences, so it passes only a value that does not depend on x.
      local x = t.f()
      return x * cg.cast(cg.cast(x * 0 + 2, t.dtype == cg.float32 and cg.float64 or cg.float32), t.dtype)
    end,
  },
}
