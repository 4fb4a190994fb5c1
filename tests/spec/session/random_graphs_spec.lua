-- The optimized plan against the plain one, on seeded random graphs. CGLUA_SEEDS=17 or 1-500 picks the seeds.
local C_TYPES = require("support.random_graphs.builder").C_TYPES
local cg = require("cg")
local ffi = require("ffi")
local native = require("cg.native")
local random_graphs = require("support.random_graphs")
local seeds = require("support.seeds")
local support = require("support")

local TOLERANCES = { float32 = 2e-5, float64 = 1e-12 }

-- A result's elements from 0, their number, its shape as text, and the string that holds them.
local function elements(result, dtype)
  local array = type(result) == "userdata" and result or cg.array(result, dtype)
  local bytes = native.array_bytes(array)
  local data = ffi.cast("const " .. C_TYPES[dtype.name] .. "*", bytes)
  return data, array.size, table.concat(array.shape, " x "), bytes
end

local function largest_finite(data, count)
  local largest = 0
  for k = 0, count - 1 do
    local size = math.abs(tonumber(data[k]) or 0)
    if size < math.huge and size > largest then largest = size end
  end
  return largest
end

-- How two results differ, or nil. With a scale they may differ by rounding; without, only in the bits of a NaN.
local function difference(dtype, expected, actual, scale)
  if dtype == cg.string then return expected ~= actual and "the summaries differ" or nil end
  local a, count, shape, a_bytes = elements(expected, dtype)
  local b, _, actual_shape, b_bytes = elements(actual, dtype)
  if shape ~= actual_shape then return ("its shape is [%s], not [%s]"):format(actual_shape, shape) end
  if a_bytes == b_bytes then return nil end
  local allowed = scale and (TOLERANCES[dtype.name] or 0) * math.max(scale, largest_finite(a, count))
  local wrong, first = 0, nil
  for k = 0, count - 1 do
    local x, y = tonumber(a[k]), tonumber(b[k])
    local agrees = x == y and 1 / x == 1 / y or (x ~= x and y ~= y) or allowed and math.abs(x - y) <= allowed
    if not agrees then
      wrong, first = wrong + 1, first or k
    end
  end
  if not first then return nil end
  local message = "%d of [%s] elements differ by more than %g; the first, at offset %d, is %.17g, not %.17g"
  local x, y = ffi.cast(ffi.typeof(a), a_bytes)[first], ffi.cast(ffi.typeof(b), b_bytes)[first] -- keeps them alive
  return message:format(wrong, shape, allowed or 0, first, tonumber(y), tonumber(x))
end

-- Rounding may move a value to the next bucket, so only exact values have their buckets compared.
local function histogram_difference(source, expected, actual)
  local a, b =
    native.decode("Summary", expected).value[1].histo, native.decode("Summary", actual).value[1].histo
  for _, field in ipairs({ "num", "min", "max", "sum", "sum_squares" }) do
    local x, y = a[field] or 0, b[field] or 0
    local scale = field:find("^sum") and (a.num or 0) * (source.scale + 1) ^ 2 or source.scale
    local allowed = field == "num" and 0 or TOLERANCES[source.tensor.dtype.name] * (scale + math.abs(x))
    local agrees = x == y or math.abs(x - y) <= allowed
    if not agrees then return ("its %s is %g, not %g"):format(field, y, x) end
  end
  for _, field in ipairs(source.step and { "bucket_limit", "bucket" } or {}) do
    if table.concat(a[field], " ") ~= table.concat(b[field], " ") then return "its buckets differ" end
  end
end

local function new_session(case, optimize, threads)
  local config = cg.ConfigProto({ intra_op_parallelism_threads = threads })
  local sess = support.session(optimize, { graph = case.graph, config = config })
  sess:run("initialize")
  return sess
end

-- The ways to run a case, the plain plan first. Each has a `title`, a `sess` and the values that it `fetches`.
local function ways_to_run(case)
  local function way(title, threads, share_of_results, share_of_optional)
    local fetches = {}
    for _, group in ipairs({ { case.results, share_of_results }, { case.optional, share_of_optional } }) do
      for _, value in ipairs(group[1]) do
        fetches[#fetches + 1] = case.chance(group[2]) and value or nil
      end
    end
    return { title = title, sess = new_session(case, title ~= "plain", threads), fetches = fetches }
  end
  local ways = {
    way("plain", 1, 1, 1),
    way("1 thread", 1, 1, 0),
    way("2 threads", 2, 1, 0),
    way("3 threads", 3, 1, 0),
    way("with fewer results", 2, 0.4, 0),
    way("with summaries", 3, 1, 0),
    way("with some values in between", 2, 1, 0.25),
    way("with all values in between", 1, 1, 1),
    way("under the debugger", 2, 1, 0.1),
    way("traced", 2, 1, 0.1),
  }
  for _, value in ipairs(case.optional) do
    ways[6].fetches[#ways[6].fetches + 1] = value.histogram_of and value or nil
  end
  ways[#ways - 1].sess = cg.debug.WatchedSession(ways[#ways - 1].sess)
  ways[#ways].options = cg.RunOptions(cg.RunOptions.FULL_TRACE)
  return ways
end

-- Makes one run, and returns a list of { value, result }: the fetches, then the variables as it left them.
local function run_once(case, way, run)
  for _, load in ipairs(case.loads[run]) do
    load[1]:load(load[2], way.sess)
  end
  local tensors, found = {}, {}
  for k, value in ipairs(way.fetches) do
    tensors[k] = value.tensor
  end
  local results = way.sess:run({ tensors, case.updates }, case.feeds[run], way.options, cg.RunMetadata())[1]
  for k, value in ipairs(way.fetches) do
    found[k] = { value, results[k] }
  end
  for k, result in ipairs(way.sess:run(case.variables)) do
    table.insert(found, { { tensor = case.variables[k], scale = 1 }, result })
  end
  return found
end

-- Every optimized way must give the bits of the first that fetched a value, and that must be near the plain plan.
local function check_run(case, ways, run)
  local plain, first = {}, {}
  for _, pair in ipairs(run_once(case, ways[1], run)) do
    plain[pair[1].tensor] = pair[2]
  end
  for k = 2, #ways do
    for _, pair in ipairs(run_once(case, ways[k], run)) do
      local value, result, tensor = pair[1], pair[2], pair[1].tensor
      local earlier = first[tensor]
      local problem
      if earlier then
        problem = difference(tensor.dtype, earlier.result, result)
      elseif value.histogram_of then
        problem = histogram_difference(value.histogram_of, plain[tensor], result)
      else
        problem = difference(tensor.dtype, plain[tensor], result, value.scale)
      end
      if problem then
        local other, names = earlier and earlier.title or "plain", {}
        for position, fetch in ipairs(ways[k].fetches) do
          names[position] = fetch.tensor.name
        end
        local message = "run %d, '%s' against '%s': %s: %s\nIt fetched %s"
        error(message:format(run, ways[k].title, other, tensor.name, problem, table.concat(names, " ")), 0)
      end
      first[tensor] = earlier or { title = ways[k].title, result = result }
    end
  end
end

local function check(seed)
  local case = random_graphs.build(seed)
  local ways = ways_to_run(case)
  local succeeded, problem = pcall(function()
    for run = 1, #case.feeds do
      check_run(case, ways, run)
    end
  end)
  for _, way in ipairs(ways) do
    way.sess:close()
  end
  if not succeeded then
    error(("CGLUA_SEEDS=%d: %s\n%s"):format(seed, tostring(problem), random_graphs.describe(case)), 0)
  end
end

local function check_seeds(first, last, tag)
  for seed = first, last do
    it(("for the seed %d%s"):format(seed, tag), function() check(seed) end)
  end
end

local QUICK_SEEDS, ALL_SEEDS = 60, 400

describe(
  "the optimized plan of a random graph gives the plain plan's values, and always the same bits,",
  function()
    local first, last = seeds()
    if first then return check_seeds(first, last, "") end
    check_seeds(1, QUICK_SEEDS, "")
    check_seeds(QUICK_SEEDS + 1, ALL_SEEDS, " #slow")
  end
)

describe("the comparison of plans", function()
  local function differs(expected, actual, scale)
    return difference(cg.float32, cg.array(expected), cg.array(actual), scale) ~= nil
  end

  it("allows rounding and nothing more", function()
    assert.is_false(differs({ 1, 0 / 0, math.huge }, { 1.000001, 0 / 0, math.huge }, 1))
    assert.is_true(differs({ 1, 2 }, { 1.001, 2 }, 1))
    assert.is_true(differs({ 1, 2 }, { 1.000001, 2 }))
    assert.is_true(differs({ 1, 0 / 0 }, { 1, 0 }, 1))
    assert.is_true(differs({ 1, math.huge }, { 1, 0 / 0 }, 1))
    assert.is_true(differs({ { 1, 2 } }, { 1, 2 }, 1))
  end)

  it("meets the ops that the planner rewrites, in the quick seeds", function()
    local seen = {}
    for seed = 1, QUICK_SEEDS do
      random_graphs.build(seed).graph:_each_node(1, function(op) seen[op.type] = true end)
    end
    local wanted =
      [[AddN ApplyAdam ApplyGradientDescent AssignAdd AvgPool BiasAdd BiasAddGrad Cast ConcatV2 Conv2D
      Conv2DBackpropFilter HistogramSummary MatMul Max MaxPool MaxPoolGrad Mean RandomUniform ReluGrad Reshape Select
      SigmoidGrad Split SplitV Sum TanhGrad]]
    for name in wanted:gmatch("%w+") do
      assert.is_true(seen[name], name)
    end
  end)
end)
