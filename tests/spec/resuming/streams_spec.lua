local cg = require("cg")
local resume = require("support.resuming")
local resuming = require("cg.resuming")
local support = require("support")

local function draw() return cg.random_uniform({}) end

local GRAPHS = {
  ["each kind of random op"] = function()
    return {
      draw(),
      cg.random_normal({ 5 }),
      cg.truncated_normal({ 3 }),
      cg.random_uniform({ 2 }, 0, 1000, cg.int32),
      cg.random_shuffle(cg.range(6)),
      cg.multinomial({ { 0, 0, 0 } }, 4),
      cg.nn.dropout(cg.ones({ 8 }), 0.5),
      (cg.nn.uniform_candidate_sampler(cg.constant({ { 1 } }, cg.int64), 1, 3, true, 100)),
    }
  end,
  ["both branches, also one that has not run yet"] = function()
    return cg.cond(cg.less(draw(), 0.7), draw, function() return -draw() end)
  end,
  ["a branch in a loop in a loop"] = function()
    local function loop(term)
      return cg.while_loop(
        function(k) return cg.less(k, 2 + draw()) end,
        function(k, sum) return k + 1, sum + term() end,
        { 0, 0 }
      )[2]
    end
    return loop(function()
      return loop(function() return cg.cond(cg.less(draw(), 0.5), draw, draw) end)
    end)
  end,
  ["a loop's gradient"] = function()
    local x = cg.constant(2)
    local y = cg.while_loop(
      function(k) return cg.less(k, 3) end,
      function(k, product) return k + 1, product * x * draw() end,
      { 0, 1 }
    )[2]
    return cg.gradients(y, x)
  end,
}

describe("random streams go on after a restore:", function()
  for name, make in pairs(GRAPHS) do
    for _, seed in ipairs({ 7, false }) do
      it(name .. (seed and ", seeded" or ", unseeded"), function()
        local results = resume.check_every_point(5, function()
          cg.set_random_seed(seed or nil)
          return make()
        end)
        assert.are_not.same(results[1], results[2])
      end)
    end
  end

  it("also if the script has gained a summary", function()
    local function make(has_summary)
      if has_summary then cg.summary.scalar("level", cg.constant(1) * 2) end
      local noisy = cg.data.Dataset.range(9):map(function(n) return n, draw() end):shuffle(4)
      return { draw(), cg.cond(cg.constant(true), draw, draw), noisy:make_one_shot_iterator():get_next() }
    end
    local sess, fetches = resume.fresh(make)
    resume.steps(2, sess, fetches)
    local state, expected = resuming.capture(sess), resume.steps(4, sess, fetches)
    sess, fetches = resume.fresh(function() return make(true) end)
    resume.restore(sess, state)
    assert.are.same(expected, resume.steps(4, sess, fetches))
  end)

  it("with the script's seed, if that has changed", function()
    local function seeded(seed)
      return resume.fresh(function() return cg.random_uniform({}, { seed = seed }) end)
    end
    local sess, value = seeded(1)
    sess:run(value)
    local state, expected = resuming.capture(sess), resume.steps(2, seeded(2))[2]
    sess, value = seeded(2)
    resume.restore(sess, state)
    assert.are.equal(expected, sess:run(value))
  end)
end)

describe("unseeded Sessions", function()
  it("differ from each other", function()
    local value = cg.random_uniform({ 4 })
    assert.are_not.same(resume.step(cg.Session(), value), resume.step(cg.Session(), value))
  end)
end)

describe("the captured tensors", function()
  it("are plain Arrays under the project's prefix", function()
    for key, value in pairs(resuming.capture(cg.Session())) do
      assert.matches("^_CGLUA_", key)
      assert.are.equal(1, value.ndim)
    end
  end)

  it("are the same after a resumed run as after an unbroken one", function()
    local function make()
      cg.set_random_seed(3)
      local noisy = cg.data.Dataset
        .range(9)
        :map(function(n) return n, draw() end)
        :cache()
        :shuffle(4)
        :repeat_()
      return { draw(), noisy:make_one_shot_iterator():get_next() }
    end
    local unbroken, fetches = resume.fresh(make)
    resume.steps(12, unbroken, fetches)
    local broken, its_fetches = resume.fresh(make)
    resume.steps(5, broken, its_fetches)
    local resumed, last_fetches = resume.fresh(make)
    resume.restore(resumed, resuming.capture(broken))
    resume.steps(7, resumed, last_fetches)
    support.same(resuming.capture(unbroken), resuming.capture(resumed))
  end)

  it("cannot come from a closed Session", function()
    local sess = cg.Session()
    sess:close()
    support.raises("RuntimeError", function() resuming.capture(sess) end, "closed")
  end)
end)
