local cg = require("cg")
local resume = require("support.resuming")
local resuming = require("cg.resuming")
local seeds = require("support.seeds")
local support = require("support")

local Dataset = cg.data.Dataset

local function noise() return cg.random_uniform({}, 0, 1000, cg.int64) end

local function ragged()
  return Dataset.range(7):map(function(n) return cg.fill({ n % 4 }, n) end)
end

-- Its element 2 fails.
local function faulty()
  local places = cg.constant({ 0, 1, 9, 2, 3, 4 }, cg.int64)
  return Dataset.from_tensor_slices(places):map(function(n) return cg.gather(places, n) end)
end

local KINDS = {
  range = function() return Dataset.range(9, -9, -3) end,
  from_tensors = function() return Dataset.from_tensors({ a = cg.array({ 1, 2 }), b = "text" }):repeat_(2) end,
  ["slices of each type"] = function()
    local columns = { cg.array({ "a", "", "c\0d", "e" }), cg.array({ true, false, false, true }) }
    for _, dtype in ipairs({ cg.float32, cg.float64, cg.int32, cg.int64, cg.int16, cg.uint8 }) do
      table.insert(columns, cg.np.arange(8):reshape({ 4, 2 }):astype(dtype))
    end
    local rows = Dataset.from_tensor_slices(columns)
    return rows:concatenate(rows:batch(2):unbatch()):shuffle(6)
  end,
  ["slices of random numbers"] = function() return Dataset.from_tensor_slices(cg.random_normal({ 5 })) end,
  ["take, skip and shard"] = function() return Dataset.range(30):skip(2):shard(3, 1):take(6) end,
  ["an endless repeat"] = function() return Dataset.range(3):repeat_() end,
  ["a shuffle in passes"] = function() return Dataset.range(4):shuffle(3):repeat_() end,
  ["a seeded shuffle in passes"] = function() return Dataset.range(4):shuffle(9, 5):repeat_() end,
  ["a shuffle that repeats its order"] = function() return Dataset.range(4):shuffle(4, nil, false):repeat_() end,
  ["a shuffle that is used twice"] = function()
    local shuffled = Dataset.range(4):shuffle(4)
    return Dataset.zip({ shuffled, shuffled:skip(1) }):repeat_()
  end,
  concatenate = function() return Dataset.range(3):concatenate(Dataset.range(5):shuffle(5)) end,
  ["a cache of random numbers"] = function() return Dataset.range(4):map(noise):cache():shuffle(3):repeat_() end,
  prefetch = function() return Dataset.range(9):map(noise):prefetch(4) end,
  ["batch and unbatch"] = function() return Dataset.range(8):map(noise):batch(3):unbatch() end,
  padded_batch = function() return ragged():shuffle(5):repeat_(2):padded_batch(2, { cg.None }) end,
  filter = function()
    return Dataset.range(40):filter(function() return cg.less(noise(), 300) end)
  end,
  ["a branch in a map"] = function()
    return Dataset.range(9):map(function() return cg.cond(cg.less(noise(), 500), noise, noise) end)
  end,
  ["flat_map of random datasets"] = function()
    return Dataset.range(2, 9):flat_map(
      function(n)
        return Dataset.from_tensor_slices(cg.random_shuffle(cg.range(n)))
          :take(1 + noise() % 3)
          :map(noise)
          :shuffle(2)
      end
    )
  end,
  ["flat_map in flat_map"] = function()
    return Dataset.range(9):flat_map(function(n)
      return Dataset.range(n):shuffle(2):flat_map(function(k) return Dataset.range(k, n):map(noise) end)
    end)
  end,
  ["flat_map of a dataset from outside"] = function()
    local shuffled = Dataset.range(3):shuffle(3)
    return Dataset.range(4):flat_map(function() return shuffled end)
  end,
  ["a batch that a failure left unfinished"] = function() return faulty():repeat_():batch(4) end,
  ["a zip that a failure left unfinished"] = function()
    return Dataset.zip({ ragged(), faulty(), Dataset.range(9) })
  end,
}

local STEPS = {
  function(d, n) return d:shuffle(n + 1) end,
  function(d, n) return d:shuffle(n + 1, n) end,
  function(d, n) return d:repeat_(n) end,
  function(d, n) return d:take(4 * n) end,
  function(d, n) return d:skip(n - 1) end,
  function(d, n) return d:shard(2, n % 2) end,
  function(d, n) return d:prefetch(n) end,
  function(d, n) return d:batch(n):unbatch() end,
  function(d, n) return d:padded_batch(n, { padded_shapes = {} }):map(cg.reduce_sum) end,
  function(d) return d:cache() end,
  function(d) return d:concatenate(d) end,
  function(d)
    return d:map(function(x) return x + noise() end)
  end,
  function(d)
    return d:filter(function() return cg.less(noise(), 800) end)
  end,
  function(d, n)
    return Dataset.zip({ d, d:shuffle(n) }):map(function(a, b) return a + 2 * b end)
  end,
  function(d, n)
    return d:flat_map(function(x) return Dataset.range(x, x + n):shuffle(2) end)
  end,
}

describe("an iterator goes on from every point of", function()
  for name, make in pairs(KINDS) do
    it(name, function()
      local results = resume.check_every_point(10, resume.one_shot(make))
      assert.are_not.equal("string", type(results[2]))
    end)
  end

  it("random compositions, also seeded and initialized", function()
    local first, last = seeds(1, 20)
    for seed = first, last do
      resume.check_every_point(12, function()
        math.randomseed(seed)
        cg.set_random_seed(seed % 2 == 0 and seed or nil)
        local dataset = Dataset.range(math.random(3, 7))
        for _ = 1, math.random(2, 6) do
          dataset = STEPS[math.random(#STEPS)](dataset, math.random(3))
        end
        if seed % 3 > 0 then return dataset:make_one_shot_iterator():get_next() end
        local iterator = dataset:make_initializable_iterator()
        return iterator:get_next(), iterator.initializer
      end, "seed " .. seed)
    end
  end)

  it("the longest chain of datasets", function()
    local number = resume.one_shot(function()
      local dataset = Dataset.range(9)
      for _ = 2, 2000 do
        dataset = dataset:take(9)
      end
      return dataset
    end)()
    local first, second = cg.Session(), cg.Session()
    first:run(number)
    resume.restore(second, resuming.capture(first))
    assert.are.equal(1, second:run(number))
  end)

  it("a zip that a timeout left unfinished", function()
    local make = resume.one_shot(function()
      local slow = Dataset.range(2 ^ 50):filter(function(n) return cg.greater(n, 50000) end)
      return Dataset.zip({ Dataset.range(9):map(noise), slow })
    end)
    local sess, pair = resume.fresh(make)
    local options = { options = cg.RunOptions({ timeout_in_ms = 1 }) }
    support.raises("DeadlineExceededError", function() sess:run(pair, options) end)
    local state, expected = resuming.capture(sess), resume.steps(2, sess, pair)
    sess, pair = resume.fresh(make)
    resume.restore(sess, state)
    assert.are.same(expected, resume.steps(2, sess, pair))
  end)
end)

describe("the saved position", function()
  local function size_after_a_step(dataset)
    local sess, element = cg.Session(), dataset:make_one_shot_iterator():get_next()
    sess:run(element)
    return resuming.capture(sess)._CGLUA_SESSION.size
  end

  it("refers to the rows of its source, and does not hold them", function()
    local rows = Dataset.from_tensor_slices({ cg.np.ones({ 1000, 784 }), cg.np.arange(1000) })
    assert.is_true(size_after_a_step(rows:cache():shuffle(1000):batch(10)) < 25 * 1000)
  end)

  it("is a warning when it is large #slow", function()
    local made = Dataset.range(3):map(function(n) return cg.fill({ 7e6 }, n) end)
    resume.warns_once(function() size_after_a_step(made:shuffle(3)) end, "112 MB", "shuffle before map")
  end)

  it("holds an element once, however many datasets keep it", function()
    local made = Dataset.range(100):map(function() return cg.random_uniform({ 250 }) end)
    local size = size_after_a_step(made:cache():repeat_(3):shuffle(300))
    assert.is_true(size > 100 * 1000 and size < 110 * 1000)
  end)
end)
