-- The ways to grow a random graph that move or sum elements. Each takes a Builder and returns the value it added.
local cg = require("cg")
local count = require("support.random_graphs.builder").count
local elementwise = require("support.random_graphs.elementwise")
local facts = require("support.random_graphs.facts")

local like, summed, multiplied, rounded = facts.like, facts.summed, facts.multiplied, facts.rounded

local moves = {}

local function with_size(shape, axis, size)
  local copy = { unpack(shape) }
  copy[axis] = size
  return copy
end

local function transposed(g, x)
  return g:add(like(x, cg.transpose(x.tensor), { x.shape[2], x.shape[1] }), { x })
end

function moves.transpose(g) return transposed(g, g:float(2)) end

local function reshaped(g, x, shape)
  local sizes = shape
  if g:chance(0.15) then -- only the run knows the result's shape
    sizes = g:feed(cg.placeholder(cg.int32, { #shape }), function() return cg.array(shape, cg.int32) end)
  elseif count(shape) > 0 and g:chance(0.5) then
    sizes = with_size(shape, 1, -1)
  end
  return g:add(like(x, cg.reshape(x.tensor, sizes), shape), { x })
end

function moves.reshape(g)
  local x = g:float()
  local first, rest = x.shape[1] or 1, count({ unpack(x.shape, 2) })
  local shapes = { { first * rest }, { first, rest }, { rest, first }, { first, 1, rest } }
  if rest % 2 == 0 then
    table.insert(shapes, g:choice({ { first * 2, rest / 2 }, { first, 2, rest / 2 } }))
  end
  return reshaped(g, x, g:choice(shapes))
end

local function concatenated(g, values, axis)
  local tensors, size = {}, 0
  for k, value in ipairs(values) do
    tensors[k], size = value.tensor, size + value.shape[axis]
  end
  return g:add(summed(values, cg.concat(tensors, axis - 1), with_size(values[1].shape, axis, size)), values)
end

function moves.concat(g)
  local x = g:float(g:choice({ 1, 2, 2, 2, 3 }))
  if count(x.shape) > g.sizes.most / 2 then return moves.split(g) end
  local axis = g:choice({ #x.shape, g:pick(1, #x.shape) })
  local values = { x, g:partner(x) }
  if g:chance(0.6) then
    values[g:pick(2, 3)] = g:input(with_size(x.shape, axis, g:pick(0, 5)), x.tensor.dtype)
  end
  return concatenated(g, values, axis)
end

local function pieces(g, x, axis, sizes, given)
  local parts = {}
  for k, tensor in ipairs(cg.split(x.tensor, given or sizes, axis - 1)) do
    parts[k] = g:add(like(x, tensor, with_size(x.shape, axis, sizes[k])), { x })
  end
  return parts
end

function moves.split(g)
  local x = g:float(g:choice({ 1, 2, 2, 2, 3 }))
  local axis = g:choice({ #x.shape, g:pick(1, #x.shape) })
  local size = x.shape[axis]
  if size % 2 == 0 and g:chance(0.6) then return pieces(g, x, axis, { size / 2, size / 2 }, 2)[2] end
  local first = g:pick(0, math.floor(size / 2))
  return pieces(g, x, axis, { first, size - first })[2]
end

-- x times a weight, through any of the four transposes.
local function product(g, x, width)
  local rows, terms = x.shape[1], x.shape[2]
  local flips_x, flips_w = g:chance(0.15), g:chance(0.25)
  local w = g:weight(flips_w and { width, terms } or { terms, width }, x.tensor.dtype, terms)
  local tensor = cg.matmul((flips_x and transposed(g, x) or x).tensor, w.tensor, flips_x, flips_w)
  return g:add(multiplied(x, w, terms, tensor, { rows, width }), { x, w })
end

local function output_width(g, x)
  local width = g:chance(0.3) and x.shape[2] or g:width(math.max(x.shape[1], x.shape[2]))
  local others = math.max(x.shape[1], x.shape[2], count(x.shape) / 100, 1)
  return math.min(width, math.ceil(g.sizes.most / others))
end

local function activated(g, x)
  if g:chance(0.8) then x = elementwise.bias(g, x) end
  if g:chance(0.85) then x = elementwise[x.step and g:chance(0.8) and "kinked" or "smooth"](g, x) end
  return x
end

function moves.dense(g)
  local x = g:float(2)
  local y = activated(g, product(g, x, output_width(g, x)))
  return g:chance(0.25) and elementwise.dropout(g, y) or y
end

function moves.sum_of_products(g)
  local x = g:float(2)
  local width, values, tensors = output_width(g, x), {}, {}
  for k = 1, g:pick(2, 4) do
    values[k] = product(g, k == 1 and x or g:partner(x), width)
    tensors[k] = values[k].tensor
  end
  local tensor = #values == 2 and tensors[1] + tensors[2] or cg.add_n(tensors)
  return g:add(summed(values, tensor, values[1].shape), values)
end

-- A product of two computed values that sums over their rows, or that compares each row with each.
function moves.gram(g)
  local x = g:float(2)
  local y, summed_axis = g:partner(x), g:pick(1, 2)
  if x.shape[3 - summed_axis] ^ 2 > g.sizes.most then summed_axis = 3 - summed_axis end
  local size = x.shape[3 - summed_axis]
  if size * count(x.shape) > 100 * g.sizes.most then return moves.dense(g) end
  local tensor = cg.matmul(x.tensor, y.tensor, summed_axis == 1, summed_axis == 2)
  return g:add(multiplied(x, y, x.shape[summed_axis], tensor, { size, size }), { x, y })
end

-- A few steps of an LSTM, with one weight for all.
function moves.gates(g)
  local x = g:float(2)
  local units = math.max(1, math.floor(output_width(g, x) / 4))
  local dtype, terms, shape = x.tensor.dtype, x.shape[2] + units, { x.shape[1], units }
  local w, bias = g:weight({ terms, 4 * units }, dtype, terms), g:weight({ 4 * units }, dtype, 1)
  local h, c = g:input(shape, dtype), g:input(shape, dtype)
  for _ = 1, g:pick(1, 3) do
    local joined = concatenated(g, { g:partner(x), h }, 2)
    local tensor = cg.nn.bias_add(cg.matmul(joined.tensor, w.tensor), bias.tensor)
    local all = g:add({ tensor = tensor, shape = { shape[1], 4 * units }, scale = 8 }, { joined, w, bias })
    local parts = pieces(g, all, 2, { units, units, units, units }, 4)
    local i, j, f, o = parts[1].tensor, parts[2].tensor, parts[3].tensor, parts[4].tensor
    c = g:add(
      rounded(all, c.tensor * cg.sigmoid(f + 1) + cg.sigmoid(i) * cg.tanh(j), shape),
      { c, unpack(parts) }
    )
    h = g:add({ tensor = cg.tanh(c.tensor) * cg.sigmoid(o), shape = shape, scale = 2 }, { c })
  end
  return h
end

function moves.reduce(g)
  local x = g:float()
  local axes, shape, terms, keeps = {}, {}, 1, g:chance(0.4)
  for axis, size in ipairs(x.shape) do
    if g:chance(0.6) then
      axes[#axes + 1], terms, shape[#shape + 1] = axis - 1, terms * size, keeps and 1 or nil
    else
      shape[#shape + 1] = size
    end
  end
  local value
  for _ = 1, g:choice({ 1, 1, 3 }) do -- several over one tensor
    local name = terms > 0 and g:choice({ "sum", "mean", "max", "min" }) or "sum"
    local tensor = cg["reduce_" .. name](x.tensor, cg.constant(axes, cg.int32), keeps)
    value = name == "sum" and multiplied(x, { scale = 1, step = 1, bound = 1 }, terms, tensor, shape)
      or (name == "mean" and rounded or like)(x, tensor, shape)
    value.kinked = (name == "max" or name == "min") and not x.step
    g:add(value, { x })
  end
  return value
end

-- A reduction whose result returns to the tensor that it came from.
function moves.center(g)
  local x = g:float(2)
  if count(x.shape) == 0 then return moves.reduce(g) end
  local centered = x.tensor - cg.reduce_mean(x.tensor, g:choice({ 0, 1, { 0, 1 } }), true)
  g:add(rounded(x, cg.sqrt(cg.reduce_mean(cg.square(centered)) + 1), {}), { x })
  return g:add(rounded(x, centered), { x })
end

function moves.classify(g)
  local x = g:float(2)
  local rows, classes = x.shape[1], x.shape[2]
  if classes == 0 then return moves.reduce(g) end
  local labels = g:input({ rows }, cg.int64)
  local label = labels.tensor % classes
  if x.step then
    local hits = cg.cast(cg.equal(cg.argmax(x.tensor, 1), label), x.tensor.dtype)
    g:add({ tensor = hits, shape = { rows }, scale = 1, step = 1, bound = 1 }, { x, labels })
  end
  if g:chance(0.4) then return g:add(rounded(x, cg.nn.softmax(x.tensor)), { x }) end
  local losses = cg.nn.sparse_softmax_cross_entropy_with_logits({ labels = label, logits = x.tensor })
  return g:add({ tensor = losses, shape = { rows }, scale = 16 }, { x, labels })
end

local function windowed(x, window, stride, padding, channels)
  local function size(whole) return math.ceil((whole - (padding == "VALID" and window - 1 or 0)) / stride) end
  return { x.shape[1], size(x.shape[2]), size(x.shape[3]), channels }
end

local function padding_for(g, x, window)
  return math.min(x.shape[2], x.shape[3]) >= window and g:chance(0.3) and "VALID" or "SAME"
end

local function pooled(g, x)
  local window, stride = unpack(g:choice({ { 2, 2 }, { 2, 2 }, { 3, 2 }, { 2, 1 } }))
  local padding, takes_largest = padding_for(g, x, window), g:chance(x.step and 0.85 or 0.3)
  local tensor = (takes_largest and cg.nn.max_pool or cg.nn.avg_pool)(x.tensor, window, stride, padding)
  local value = (takes_largest and like or rounded)(
    x,
    tensor,
    windowed(x, window, stride, padding, x.shape[4])
  )
  value.kinked = takes_largest and not x.step
  return g:add(value, { x })
end

function moves.convolve(g)
  local side = math.ceil(g.sizes.most ^ 0.22)
  local shape = { 0, g:pick(1, side), g:pick(1, side), g:choice({ 1, 1, 3, 8, 17 }) }
  shape[1] = math.min(g.rows, math.ceil(g.sizes.most / (40 * shape[2] * shape[3])), 130)
  local x = g:input(shape, g.dtype, { zeros = g:choice({ 0, 0.8 }) })
  for _ = 1, g:pick(1, 2) do
    local window, stride = g:choice({ 1, 2, 3, 3, 5 }), g:choice({ 1, 1, 1, 2 })
    local padding, terms = padding_for(g, x, window), window * window * x.shape[4]
    local w = g:weight({ window, window, x.shape[4], g:choice({ 1, 5, 16, 32, 35 }) }, g.dtype, terms)
    local tensor = cg.nn.conv2d(x.tensor, w.tensor, stride, padding)
    x = g:add(multiplied(x, w, terms, tensor, windowed(x, window, stride, padding, w.shape[4])), { x, w })
    x = activated(g, x)
    if g:chance(0.7) then x = pooled(g, x) end
  end
  return reshaped(g, x, { x.shape[1], count({ unpack(x.shape, 2) }) })
end

function moves.loop(g)
  local x = g:float(2)
  local y, width = g:partner(x, { narrower = true }), x.shape[2]
  local w = width <= 130 and g:weight({ width, width }, x.tensor.dtype, width) or nil
  local turns = g:placeholder(cg.int32, {}, function() return g:pick(0, 3) end)
  local results = cg.while_loop(function(turn) return cg.less(turn, turns) end, function(turn, state)
    local new = cg.tanh((w and cg.matmul(state, w.tensor) or state) + y.tensor) * 0.5 + state * 0.5
    new:set_shape(x.tensor.shape)
    return { turn + 1, new }
  end, { cg.constant(0, cg.int32), x.tensor })
  return g:add({ tensor = results[2], shape = x.shape, scale = 8 }, { x, y, w })
end

function moves.branch(g)
  local x = g:float()
  local y = g:partner(x, { narrower = true })
  local tensor = cg.cond(
    g:placeholder(cg.bool, {}, function() return g:chance(0.5) end),
    function() return cg.sigmoid(x.tensor + y.tensor) * x.tensor end,
    function() return x.tensor - y.tensor end
  )
  return g:add({ tensor = tensor, shape = x.shape, scale = x.scale + y.scale }, { x, y })
end

return moves
