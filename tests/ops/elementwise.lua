local add_rows = require("support.op_rows")
local cg = require("cg")

local rows = {}

local function add(...) add_rows(rows, ...) end

local function signed(t, fn) return fn(t.f()) end
local function positive(t, fn) return fn(t.p()) end
local function wide(t, fn) return fn(t.between(-8, 8, t.shape())) end

add(cg, "negative abs sign square", "twice integers", signed)
add(cg, "exp expm1 sin cos tan atan sinh cosh asinh erf erfc", "twice", signed)
add(cg, "reciprocal sqrt rsqrt log log1p asin acos atanh", "twice", positive)
add(cg, "acosh", "twice", function(t, fn) return fn(t.p() + 1) end)
add(cg, "sigmoid tanh", "twice", wide)
add(
  cg,
  "lgamma digamma",
  "",
  function(t, fn) return { fn(t.p() * 20), fn(t.between(-2.8, -2.2, t.shape())) } end
)
add(cg, "floor ceil round", "", wide)
add(cg, "is_nan is_inf is_finite", "", function(t, fn) return fn(cg.log(cg.round(t.f() * 2))) end)
add(cg.nn, "relu relu6", "twice integers", wide)
add(cg.nn, "elu selu softplus softsign", "twice", wide)

local function broadcast(t, fn)
  local shape = t.shape()
  return { fn(t.f(shape), t.p(t.narrower(shape))), fn(t.f(t.narrower(shape)), t.between(-0.9, -0.2, shape)) }
end
add(
  cg,
  "add subtract multiply divide div maximum minimum squared_difference floormod",
  "twice integers",
  broadcast
)
add(cg, "floordiv truncatediv truncatemod less less_equal greater greater_equal", "integers", broadcast)
add(cg, "div_no_nan atan2", "twice", broadcast)
add(cg, "equal not_equal", "integers", function(t, fn)
  local shape = t.shape()
  local words = cg.gather({ "a", "b", "" }, t.i(3, shape))
  return {
    fn(cg.sign(t.f(shape)), cg.sign(t.f(t.narrower(shape)))),
    fn(words, "a"),
    fn(t.b(shape), t.b(shape)),
  }
end)
add(cg, "pow", "twice integers", function(t, fn)
  local shape = t.shape()
  return { fn(t.p(shape), t.p(t.narrower(shape))), t.f(shape) ^ 2 }
end)
add(cg, "logical_and logical_or logical_xor", "", function(t, fn)
  local shape = t.shape()
  return fn(t.b(shape), cg.logical_not(t.b(t.narrower(shape))))
end)
add(cg, "add_n", "twice integers", function(t, fn)
  local shape = t.shape()
  local x = t.f(shape) * 2
  return fn({ x, t.f(shape), x })
end)
add(cg, "cast", "integers", function(t, fn)
  local x, results = t.between(0, 9, t.shape()), {}
  for k, dtype in ipairs({ cg.float64, cg.int32, cg.int64, cg.int16, cg.uint8, cg.bool }) do
    results[k] = fn(x, dtype)
  end
  return results
end)

-- The ops of older graphs, which no function makes.
for _, op_type in ipairs({ "Add", "Div" }) do
  local function make(x, y) return require("cg.core.build").op(op_type, { x, y }) end
  add({ [op_type] = make }, op_type, "twice integers", broadcast)
end

return rows
