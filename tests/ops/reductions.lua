local add_rows = require("support.op_rows")
local cg = require("cg")

local rows = {}

local function add(...) add_rows(rows, cg, ...) end

local function over_axes(least, make)
  return function(t, fn)
    local x = make(t, t.shape(3, least))
    return {
      fn(x),
      fn(x, t.pick(-3, 2)),
      fn(x, { 0, 2 }, true),
      fn(x, t.fed(cg.array({ 1 }, cg.int32))),
      fn(x, { axis = {} }),
    }
  end
end
local function signed(t, shape) return t.f(shape) end

add("reduce_sum", "twice integers", over_axes(nil, signed))
add("reduce_mean reduce_max reduce_min", "twice integers", over_axes(1, signed))
add(
  "reduce_prod",
  "twice integers",
  over_axes(nil, function(t, shape) return t.between(0.85, 1.15, shape) end)
)
add("reduce_logsumexp reduce_variance", "twice", over_axes(1, signed))
add("reduce_std", "twice", function(t, fn) return fn(t.f(t.shape(2, 2)), 1) end)
add("reduce_all reduce_any", "", over_axes(nil, function(t, shape) return t.b(shape) end))
add("count_nonzero", "integers", function(t, fn) return fn(cg.maximum(t.f(t.shape(2)), 0), 1) end)
add("argmax argmin", "integers", function(t, fn)
  local x = t.f({ t.size(1), t.size(1), t.size() })
  return { fn(x), fn(x, -2, { output_type = cg.int32 }) }
end)
add("cumsum cumprod", "twice integers", function(t, fn)
  local x = t.between(0.7, 1.3, t.shape(2))
  return { fn(x), fn(x, 1, true), fn(x, -1, false, true), fn(x, 0, true, true) }
end)
add("unsorted_segment_sum unsorted_segment_prod", "twice integers", function(t, fn)
  local shape = t.shape(2)
  return { fn(t.p(shape), t.i(5, { shape[1] }) - 1, 6), fn(t.p(shape), t.i(9, shape), 9) }
end)
add(
  "unsorted_segment_max unsorted_segment_min unsorted_segment_mean unsorted_segment_sqrt_n",
  "twice",
  function(t, fn)
    local shape = { t.size(3), t.size() }
    return fn(t.f(shape), cg.range(shape[1]) % 3, 3)
  end
)
add(
  "segment_sum segment_prod segment_mean segment_max segment_min",
  "",
  function(t, fn) return fn(t.p({ 5, t.size() }), t.fed(cg.array({ 0, 0, 2, 3, 3 }, cg.int32))) end
)
add("clip_by_value", "twice", function(t, fn)
  local shape = t.shape()
  return fn(t.f(shape), -0.3, t.p(t.narrower(shape)))
end)
add("clip_by_norm", "", function(t, fn) return { fn(t.f(), 0.5), fn(t.f(t.shape(2)), 0.8, { 1 }) } end)
add("clip_by_global_norm", "", function(t, fn)
  local clipped, norm = fn({ t.f(), t.f({ 3 }) }, 0.5)
  return { norm, unpack(clipped) }
end)

return rows
