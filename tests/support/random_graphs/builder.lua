-- The state of one random graph while it grows: its random numbers, its inputs, and the values made so far.
--
-- A value is a Tensor with what is needed to keep the graph well-conditioned:
--   shape   its sizes in the run, which the graph may not know
--   scale   its typical size, or that of the terms that it was summed from; rounding errors are relative to it
--   step    if set, its finite elements are multiples of this and at most `bound`, and so few bits wide that no
--           order of operations rounds them. Only such values reach discontinuous ops.
--   kinked  its gradient is discontinuous in a rounded value, so no loss may use it
local cg = require("cg")
local ffi = require("ffi")
local native = require("cg.native")

local Builder = {}
Builder.__index = Builder

Builder.RUNS = 3
Builder.C_TYPES =
  { float32 = "float", float64 = "double", int32 = "int32_t", int64 = "int64_t", bool = "uint8_t" }

local MODULUS = 2147483647
local SIZES = {
  { rows = { 0, 1, 2, 3, 5, 8, 17 }, widths = { 0, 1, 1, 2, 3, 5, 8, 16, 17 }, most = 3000 },
  { rows = { 1, 31, 64, 100, 127, 257 }, widths = { 1, 2, 10, 16, 31, 48, 64, 100, 129 }, most = 50000 },
  { rows = { 257, 509, 1000, 2053, 4099 }, widths = { 1, 7, 10, 33, 64, 130, 257, 500 }, most = 400000 },
}

function Builder.count(shape)
  local count = 1
  for _, size in ipairs(shape) do
    count = count * size
  end
  return count
end

function Builder.new(seed)
  local self = setmetatable({ state = (seed * 48271 + 11) % MODULUS }, Builder)
  for _ = 1, 3 do -- so that neighbouring seeds give unrelated graphs
    self.state = (self.state + math.floor(self:uniform() ^ 2 * 1e6)) % (MODULUS - 1) + 1
  end
  self.sizes = SIZES[self:choice({ 1, 1, 1, 2, 2, 2, 3, 3 })]
  self.rows = self:choice(self.sizes.rows)
  self.dtype = self:chance(0.8) and cg.float32 or cg.float64
  self.has_specials = self:chance(0.25)
  self.hides_shapes = self:chance(0.4)
  self.drifts = self:chance(0.25) -- an optimizer's results are the next run's weights
  self.values, self.variables, self.weights, self.feeds = {}, {}, {}, {}
  for run = 1, Builder.RUNS do
    self.feeds[run] = {}
  end
  return self
end

function Builder:uniform()
  self.state = self.state * 16807 % MODULUS
  return self.state / MODULUS
end

function Builder:chance(probability) return self:uniform() < probability end
function Builder:pick(low, high) return low + math.floor(self:uniform() * (high - low + 1)) end
function Builder:choice(list) return list[self:pick(1, #list)] end

-- A size for an axis, such that a tensor with `others` elements across it is not too large.
function Builder:width(others)
  local width = self:chance(0.1) and self.rows or self:choice(self.sizes.widths)
  return math.min(width, math.max(1, math.floor(self.sizes.most / math.max(others, 1))))
end

function Builder:shape(rank)
  local shape = {}
  for axis = 1, rank do
    shape[axis] = axis == 1 and self.rows or self:width(Builder.count(shape))
  end
  return shape
end

-- An Array of multiples of `step` from -8 to 8 steps, a share `zeros` of which is 0.
function Builder:array(shape, dtype, step, zeros, may_be_special)
  local count = Builder.count(shape)
  local data, state = ffi.new(Builder.C_TYPES[dtype.name] .. "[?]", count), self.state
  for k = 0, count - 1 do
    state = state * 16807 % MODULUS
    if state >= zeros * MODULUS then data[k] = (state % 17 - 8) * step end
  end
  self.state = state
  if may_be_special and self.has_specials and dtype.is_floating and count > 1 and self:chance(0.25) then
    for _ = 1, self:pick(1, 2) do
      local position = self:choice({ 0, count - 1, self:pick(0, count - 1), self:pick(0, count - 1) })
      data[position] = self:choice({ 0 / 0, math.huge, -math.huge })
    end
  end
  local bytes = ffi.string(data, ffi.sizeof(data))
  return native.array_from_bytes(bytes, 0, dtype.as_datatype_enum, count):reshape(shape)
end

-- Enters a value that was made from the values `sources`.
function Builder:add(value, sources)
  for _, source in ipairs(sources or {}) do
    source.is_used, value.kinked = true, value.kinked or source.kinked
  end
  if value.step and value.bound / value.step >= 2 ^ 22 then value.step = nil end
  assert(value.step or value.tensor.dtype.is_floating, "an integer has grown too large")
  table.insert(self.values, value)
  return value
end

-- Feeds the tensor in each run with what `make` gives.
function Builder:feed(tensor, make)
  for _, feeds in ipairs(self.feeds) do
    feeds[tensor] = make()
  end
  return tensor
end

function Builder:placeholder(dtype, shape, make)
  local static, hides_all = {}, self:chance(0.3)
  for axis, size in ipairs(shape) do
    static[axis] = self.hides_shapes and (axis == 1 or hides_all) and cg.None or size
  end
  return self:feed(cg.placeholder(dtype, static), make)
end

-- A new placeholder, variable or constant. `how` may set its `kind`, its `step`, and its share of `zeros`.
function Builder:input(shape, dtype, how)
  how = how or {}
  local step = dtype.is_floating and (how.step or 1 / 8) or 1
  local value = { shape = shape, step = step, bound = 8 * step, scale = 8 * step, is_input = true }
  local function make()
    return self:array(shape, dtype, step, self:chance(0.8) and how.zeros or 0, true) -- dense in some runs
  end
  local kind = how.kind or self:choice({ "fed", "fed", "variable", "constant" })
  if kind == "variable" and dtype.is_floating then
    value.variable = cg.Variable(make())
    value.tensor, value.make = cg.convert_to_tensor(value.variable), make
    value.step, value.bound = not self.drifts and step or nil, value.bound * Builder.RUNS -- assignments add to it
    table.insert(self.variables, value)
  else
    value.tensor = kind == "constant" and cg.constant(make()) or self:placeholder(dtype, shape, make)
  end
  return self:add(value)
end

-- A variable for sums of `terms` products. One of the same shape is often used again.
function Builder:weight(shape, dtype, terms)
  local key = dtype.name .. table.concat(shape, " ")
  if not self.weights[key] or self:chance(0.3) then
    self.weights[key] = self:input(shape, dtype, {
      kind = self:chance(0.85) and "variable" or nil,
      step = 2 ^ -math.ceil(math.log(terms + 1, 4) + 2),
      zeros = self:choice({ 0, 0, 0, 0.9 }),
    })
  end
  return self.weights[key]
end

-- An earlier value that passes the test, most often the latest, so that chains form; nil if there is none.
function Builder:find(test)
  local found = {}
  for _, value in ipairs(self.values) do
    found[#found + 1] = test(value) and value or nil
  end
  return self:chance(0.7) and found[#found] or self:choice(found)
end

-- An earlier float of this rank, or of any, or else a new one. It is scaled down if it has grown large.
function Builder:float(rank)
  local x = self:find(
    function(value) return value.tensor.dtype.is_floating and #value.shape == (rank or #value.shape) end
  )
  if not x or self:chance(0.05) then
    local shape = self:shape(rank or self:choice({ 0, 1, 2, 2, 2, 2, 2, 3 }))
    return self:input(shape, self.dtype, { zeros = self:choice({ 0, 0, 0.5, 0.8, 0.97 }) })
  end
  if x.scale <= 8 then return x end
  local factor = 2 ^ -math.ceil(math.log(x.scale, 2))
  local scaled = { tensor = x.tensor * factor, shape = x.shape, scale = x.scale * factor }
  if x.step then
    scaled.step, scaled.bound = x.step * factor, x.bound * factor
  end
  return self:add(scaled, { x })
end

-- A float that is not rounded.
function Builder:exact()
  return self:find(function(value) return value.tensor.dtype.is_floating and value.step end)
    or self:input(self:shape(2), self.dtype, { kind = "fed" })
end

local function broadcasts_to(shape, whole)
  for axis, size in ipairs(shape) do
    if size ~= 1 and size ~= whole[axis + #whole - #shape] then return false end
  end
  return #shape <= #whole
end

-- A value of x's type and shape, earlier or new. With `how.narrower`, of any shape that broadcasts to x's.
function Builder:partner(x, how)
  how = how or {}
  local function fits(value)
    return value.tensor.dtype == x.tensor.dtype
      and value.scale <= 8
      and (value.step or not how.exact)
      and (value ~= x or self:chance(0.1))
      and broadcasts_to(value.shape, x.shape)
      and (how.narrower or broadcasts_to(x.shape, value.shape))
  end
  local earlier = self:chance(0.5) and self:find(fits)
  if earlier then return earlier end
  local shape, is_narrower = {}, how.narrower and self:chance(0.7)
  for axis = is_narrower and self:chance(0.6) and self:pick(1, #x.shape + 1) or 1, #x.shape do
    table.insert(shape, is_narrower and self:chance(0.3) and 1 or x.shape[axis])
  end
  return self:input(shape, x.tensor.dtype, { kind = how.exact and "fed" or nil })
end

return Builder
