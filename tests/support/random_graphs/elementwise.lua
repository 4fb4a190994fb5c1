-- The element-wise ways to grow a random graph. Each takes a Builder and returns the value that it added.
local cg = require("cg")
local facts = require("support.random_graphs.facts")

local like, summed, multiplied, rounded = facts.like, facts.summed, facts.multiplied, facts.rounded

local moves = {}

local SMOOTH = {
  cg.tanh,
  cg.sigmoid,
  cg.tanh,
  cg.sigmoid,
  cg.nn.softplus,
  cg.nn.softsign,
  cg.nn.elu,
  cg.sin,
  cg.erf,
  function(x) return cg.exp(-cg.square(x)) end,
  function(x) return cg.log(x * x + 1) end,
  function(x) return cg.sqrt(cg.square(x) + 1) end,
  function(x) return cg.rsqrt(1 + x ^ 2) end,
  function(x) return x / (2 + cg.cos(x)) end,
  function(x) return 1 - x / 3 end,
}
function moves.smooth(g, x)
  x = x or g:float()
  return g:add(rounded(x, g:choice(SMOOTH)(x.tensor)), { x })
end

local KINKED = {
  cg.nn.relu,
  cg.nn.relu,
  cg.nn.relu,
  cg.nn.relu6,
  cg.abs,
  function(x) return cg.minimum(0, x) end,
  function(x) return cg.maximum(x, -x) end,
}
function moves.kinked(g, x)
  x = x or g:float()
  local value = like(x, g:choice(KINKED)(x.tensor))
  value.kinked, value.step = not x.step, x.step and math.min(x.step, 1)
  return g:add(value, { x })
end

function moves.unchanged(g)
  local x = g:float()
  local forms = { cg.identity, cg.negative, cg.stop_gradient, function(t) return t * 1 + 0 end }
  return g:add(like(x, g:choice(forms)(x.tensor)), { x })
end

local function combine(g, x, y, shape)
  if g:chance(0.5) then
    x, y = y, x
  end
  local name = g:choice({ "add", "add", "subtract", "multiply", "multiply", "maximum", "squared_difference" })
  local tensor = cg[name](x.tensor, y.tensor)
  local value = summed({ x, y }, tensor, shape)
  if name == "multiply" then value = multiplied(x, y, 1, tensor, shape) end
  if name == "squared_difference" then value = multiplied(value, value, 1, tensor, shape) end
  value.kinked = name == "maximum" and not (x.step and y.step)
  return g:add(value, { x, y })
end

function moves.binary(g)
  local x = g:float()
  return combine(g, x, g:partner(x, { narrower = true }), x.shape)
end

-- Both operands are broadcast.
function moves.outer(g)
  local x = g:float(1)
  local width = g:width(x.shape[1])
  local column = g:add(like(x, cg.expand_dims(x.tensor, 1), { x.shape[1], 1 }), { x })
  local row = g:input(g:choice({ { width }, { 1, width } }), x.tensor.dtype)
  return combine(g, column, row, { x.shape[1], width })
end

function moves.bias(g, x)
  x = x or g:float(2)
  local bias = g:weight({ x.shape[#x.shape] }, x.tensor.dtype, 1)
  local tensor = g:choice({ cg.add, cg.nn.bias_add })(x.tensor, bias.tensor)
  return g:add(summed({ x, bias }, tensor, x.shape), { x, bias })
end

function moves.add_n(g)
  local values = { g:float() }
  local tensors = { values[1].tensor }
  for k = 2, g:pick(2, 6) do
    values[k] = g:partner(values[1])
    tensors[k] = values[k].tensor
  end
  return g:add(summed(values, cg.add_n(tensors), values[1].shape), values)
end

-- The same node twice, for the planner to merge.
function moves.twice(g)
  local x = g:float()
  return g:add(rounded(x, cg.tanh(x.tensor) * cg.sigmoid(x.tensor) + cg.tanh(x.tensor)), { x })
end

local function truth(g, tensor, shape, sources)
  return g:add({ tensor = tensor, shape = shape, scale = 1, step = 1, bound = 1 }, sources)
end

local function condition(g)
  local x = g:exact()
  local y = g:partner(x, { narrower = true, exact = true })
  local name = g:choice({ "less", "less_equal", "greater", "greater_equal", "equal", "not_equal" })
  local holds = truth(g, cg[name](x.tensor, y.tensor), x.shape, { x, y })
  if g:chance(0.3) then
    local other = cg.logical_not(g:choice({ cg.is_nan, cg.is_finite, cg.is_inf })(x.tensor))
    holds = truth(g, g:choice({ cg.logical_and, cg.logical_or })(holds.tensor, other), x.shape, { holds })
  end
  return holds, x
end

function moves.mask(g)
  local holds, x = condition(g)
  local mask = g:add(like(holds, cg.cast(holds.tensor, x.tensor.dtype)), { holds })
  return combine(g, mask, g:partner(x), x.shape)
end

function moves.select(g)
  local holds, x = condition(g)
  if #x.shape > 1 and g:chance(0.3) then -- a vector chooses whole rows
    local rows = g:input({ x.shape[1] }, cg.int32)
    holds = truth(g, cg.greater(rows.tensor, 0), rows.shape, { rows })
  end
  local a, b = g:partner(x), g:partner(x)
  return g:add(summed({ a, b }, cg.where(holds.tensor, a.tensor, b.tensor), x.shape), { holds, a, b })
end

function moves.stairs(g)
  local x = g:exact()
  local tensor = g:choice({ cg.floor, cg.ceil, cg.round, cg.sign })(x.tensor)
  return g:add(
    { tensor = tensor, shape = x.shape, scale = x.scale + 1, step = 1, bound = x.bound + 1 },
    { x }
  )
end

-- To the other float type and back, so that no value is compared at more than its precision.
function moves.cast(g)
  local x = g:float()
  local is_wide = x.tensor.dtype == cg.float64
  if is_wide and not x.step then return moves.smooth(g, x) end
  local other = cg.cast(x.tensor, is_wide and cg.float32 or cg.float64)
  return g:add(like(x, cg.cast(-other, x.tensor.dtype)), { x })
end

function moves.integers(g)
  local source, dtype = g:exact(), g:choice({ cg.int32, cg.int64 })
  local x
  if g.has_specials or source.bound > 100 then -- NaN has no integer
    x = g:input(source.shape, dtype)
  else
    local tensor = cg.cast(source.tensor, dtype)
    x = g:add({ tensor = tensor, shape = source.shape, scale = 100, step = 1, bound = 100 }, { source })
  end
  x = combine(g, x, g:partner(x, { narrower = true }), x.shape)
  local tensor = g:choice({ cg.floordiv, cg.floormod, cg.minimum })(x.tensor, g:pick(2, 7)) % 9 - 4
  x = g:add({ tensor = tensor, shape = x.shape, scale = 4, step = 1, bound = 4 }, { x })
  if #x.shape > 0 and x.shape[1] < 1e5 and g:chance(0.3) then
    g:add(multiplied(x, x, x.shape[1], cg.reduce_sum(x.tensor, 0), { unpack(x.shape, 2) }), { x })
  end
  return g:add(like(x, cg.cast(x.tensor, g.dtype)), { x })
end

function moves.dropout(g, x)
  x = x or g:float()
  local keep = g:choice({ 0.5, 0.5, 0.9, 1 })
  local given = g:chance(0.5) and keep or g:placeholder(x.tensor.dtype, {}, function() return keep end)
  local value = summed({ x, x }, cg.nn.dropout(x.tensor, given), x.shape)
  value.step = keep ~= 0.9 and value.step or nil
  return g:add(value, { x })
end

function moves.noise(g)
  local x = g:float()
  local draw = g:choice({ cg.random_uniform, cg.random_normal, cg.truncated_normal })
  local noise = draw(g:chance(0.5) and x.shape or cg.shape(x.tensor), { dtype = x.tensor.dtype })
  return combine(g, x, g:add({ tensor = noise, shape = x.shape, scale = 2 }), x.shape)
end

-- A value in the middle of a chain that is fed rather than computed.
function moves.fed(g)
  local x = g:float()
  local function make() return g:array(x.shape, x.tensor.dtype, 1 / 8, 0, true) end
  local tensor = g:feed(cg.tanh(x.tensor), make)
  return g:add({ tensor = tensor, shape = x.shape, scale = 1, step = 1 / 8, bound = 1, kinked = x.kinked })
end

return moves
