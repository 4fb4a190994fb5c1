-- Builds the rows of tests/ops. A row is { title, function(t) return result end, option = true, ... }: the function
-- makes its inputs with `t` and returns a Tensor or a list of them. It is built once for each round, on other
-- seeded shapes, and for each type. The options:
--   integers  also build it with int32 and int64 inputs
--   twice     also check the gradient of the gradient
--   stateful  it changes variables or draws random numbers: no finite differences, and no comparing of types
--   types     the names of the types that TensorFlow can run it with, if not all; {} for none
local cg = require("cg")
local support = require("support")

local M = {}

-- "empty" makes the first size that may be 0 so, "tail" makes one end in part of a vector, and "unknown" hides
-- the sizes from the graph until the run.
M.ROUNDS = { "small", "empty", "tail", "unknown" }

getmetatable(cg).__load_all() -- each part enters its derivatives

M.rows = {}
for _, name in ipairs(cg.gfile.ListDirectory("tests/ops")) do
  for _, row in ipairs(dofile("tests/ops/" .. name)) do
    table.insert(M.rows, row)
  end
end

function M.types_of(row)
  return row.integers and { cg.float64, cg.float32, cg.int32, cg.int64 } or { cg.float64, cg.float32 }
end

local function inputs(title, round, dtype)
  local t, state = { dtype = dtype, round = round, feeds = {}, floats = {} }, 1
  for _, byte in ipairs({ (title .. round):byte(1, -1) }) do
    state = (state * 131 + byte) % 2147483647
  end
  local special_left = true

  function t.uniform()
    state = state * 16807 % 2147483647
    return state / 2147483647
  end

  -- A whole number from low to high.
  function t.pick(low, high) return low + math.floor(t.uniform() * (high - low + 1)) end

  -- The size of an axis: at least `least`, or 0 in the empty round if that is not given.
  function t.size(least)
    local special = special_left
      and (round == "tail" and t.pick(17, 31) + 16 * t.pick(0, 4) or round == "empty" and not least and 0)
    special_left = special_left and not special
    return special or t.pick(1, 4) + math.max((least or 1) - 1, 0)
  end

  -- A list of `rank` sizes, or of one to three. Its sizes are at least `least`.
  function t.shape(rank, least)
    local shape = {}
    for axis = rank or t.pick(1, 3), 1, -1 do
      shape[axis] = t.size(least)
    end
    return shape
  end

  -- [batch, height, width, channels]. The round's special size goes to the channels, or to the batch if it is 0.
  function t.image_shape(least_height, least_width)
    local batch = round == "empty" and t.size() or nil
    local channels = t.size(1)
    return { batch or t.size(1), t.size(least_height), t.size(least_width), channels }
  end

  -- A shape that broadcasts to this one.
  function t.narrower(shape)
    local narrower = {}
    for axis = t.pick(1, #shape + 1), #shape do
      table.insert(narrower, t.uniform() < 0.3 and 1 or shape[axis])
    end
    return narrower
  end

  function t.array(shape, array_type, draw)
    local values = {}
    for k = 1, cg.TensorShape(shape):num_elements() do
      values[k] = draw(t.uniform())
    end
    return cg.array(values, array_type):reshape(shape)
  end

  -- A placeholder that is fed this Array.
  function t.fed(array)
    local static = array.shape
    for axis = 1, round == "unknown" and #static or 0 do
      static[axis] = cg.None
    end
    local x = cg.placeholder(array.dtype, static)
    t.feeds[x] = array
    if array.dtype.is_floating then table.insert(t.floats, x) end
    return x
  end

  -- Of the type under test: floats from low to high, or ten times that as integers, never 0.
  function t.between(low, high, shape)
    return t.fed(t.array(shape, dtype, function(u)
      local value = low + u * (high - low)
      return dtype.is_floating and value or math.floor(value * 10) + (value >= 0 and 1 or 0)
    end))
  end
  function t.f(shape) return t.between(-1, 1, shape or t.shape()) end
  function t.p(shape) return t.between(0.1, 0.9, shape or t.shape()) end
  function t.i(limit, shape)
    return t.fed(t.array(shape, cg.int32, function(u) return math.floor(u * limit) end))
  end
  function t.b(shape)
    return t.fed(t.array(shape, cg.bool, function(u) return u < 0.5 end))
  end

  -- A Variable with values from 0.1 to 0.9, or small integers.
  function t.variable(shape)
    return cg.Variable(
      t.array(
        shape,
        dtype,
        function(u) return dtype.is_floating and 0.1 + 0.8 * u or math.floor(u * 9) + 1 end
      )
    )
  end
  return t
end

-- A scalar that depends on every element of the floats among the tensors; nil if there is none.
local function projection(t, tensors)
  local terms = {}
  for _, y in ipairs(tensors) do
    y = y and cg.convert_to_tensor(y)
    if y and y.dtype.is_floating then
      local positions = cg.cast(cg.range(cg.size(y)), cg.float64)
      local weights = cg.cast(cg.cos(positions * 2 + t.uniform()), y.dtype)
      table.insert(terms, cg.cast(cg.reduce_sum(cg.reshape(y, { -1 }) * weights), t.dtype))
    end
  end
  return terms[1] and cg.add_n(terms)
end

-- Builds a row in a new graph. The result has `graph`, `feeds`, `floats` (the inputs to differentiate by),
-- `fetches` (results, then gradients), and `derivatives`: a list of { scalar, its gradient for each float }.
function M.build(row, round, dtype)
  local graph = cg.Graph()
  return graph:as_default(function()
    cg.set_random_seed(7)
    local t = inputs(row[1], round, dtype)
    local results = row[2](t)
    results = getmetatable(results) and { results } or results
    t.graph, t.fetches, t.derivatives = graph, {}, {}
    for _ = 1, (row.stateful or not dtype.is_floating) and 0 or row.twice and 2 or 1 do
      local last = t.derivatives[#t.derivatives]
      local scalar = projection(t, last and last[2] or results)
      if scalar then table.insert(t.derivatives, { scalar, cg.gradients(scalar, t.floats) }) end
    end
    for _, tensors in ipairs({ results, (t.derivatives[1] or {})[2], (t.derivatives[2] or {})[2] }) do
      for _, tensor in ipairs(tensors) do
        t.fetches[#t.fetches + 1] = tensor and cg.convert_to_tensor(tensor) or nil
      end
    end
    cg.group(cg.global_variables_initializer(), cg.local_variables_initializer(), { name = "initialize" })
    return t
  end)
end

-- A Session for a built row, with its variables initialized.
function M.session(case, optimize)
  local sess = support.session(optimize, { graph = case.graph })
  sess:run("initialize")
  return sess
end

return M
