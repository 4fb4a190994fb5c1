local cg = require("cg")
local support = require("support")
require("cg.testing")

local NAN = 0 / 0

teardown(function() require("cg.core.settings").seed = nil end) -- other files test unseeded graphs

-- The assertion must fail, rather than raise an error, and say these things.
local function fails(action, ...)
  local succeeded, failure = pcall(action)
  assert.is_false(succeeded)
  assert.are.equal("failure", getmetatable(failure).__type, tostring(failure))
  support.contains(failure, ...)
end

describe("assert.close", function()
  it("takes numbers, lists, Arrays, and lists and maps of those", function()
    assert.close(0.1, cg.array(0.1, cg.float32))
    assert.close({ { 1, NAN }, { math.huge, 0 } }, cg.array({ { 1, NAN }, { math.huge, 1e-7 } }))
    assert.close(
      { loss = 1, parts = { { 1, 2 }, { 3 } } },
      { loss = 1, parts = { cg.array({ 1, 2 }), cg.array({ 3 }) } }
    )
    assert.close({ 1, 0 }, cg.array({ true, false }))
    assert.close({}, cg.np.zeros({ 0 }))
    assert.close(100, 101, 0.01)
    assert.is_not.close(100, 101, { rtol = 0, atol = 0.5 })
  end)

  it("shows the worst element, and where it is", function()
    fails(
      function() assert.close({ { 1, 2, 3 }, { 4, 5, 6 } }, { { 1.1, 2, 3 }, { 4, 9, 6 } }, 1e-3, "mine") end,
      "mine\n2 of 6 elements",
      "at [2][2]: expected 5, got 9 (off by 4)"
    )
    fails(
      function() assert.close({ a = { 1, 2 }, b = 1 }, { a = { 1, NAN }, b = 7 }) end,
      "at .a[2]: expected 2, got nan"
    )
    fails(function() assert.close(math.huge, 1) end, "expected inf, got 1")
    fails(function() assert.is_not.close(1, 1) end, "All 1 elements are within")
  end)

  it("never broadcasts, and wants values", function()
    fails(function() assert.close({ 1, 1 }, { { 1 }, { 1 } }) end, "the shape (2,), but it has (2, 1)")
    fails(function() assert.close(1, nil) end, "to hold numbers, but it is nil")
    fails(function() assert.close({ a = 1 }, { b = 1 }) end, "the keys {a}, but it has 0 and {b}")
    support.raises("TypeError", function() assert.close(1, cg.constant(1)) end, "sess:run")
    support.raises("TypeError", function() assert.close({ 1 }, { cg.constant(1) }) end, "sess:run")
    support.raises("TypeError", function() assert.close(nil, nil) end, "not nil")
    support.raises("TypeError", function() assert.close(1, 1, { rtoll = 1 }) end, "did you mean 'rtol'?")
  end)
end)

describe("assert.shape and assert.dtype", function()
  it("look at Tensors, Variables and Arrays", function()
    local x = cg.placeholder(cg.int32, { cg.None, 3 }, "x")
    assert.shape({ cg.None, 3 }, x)
    assert.has_shape({ cg.None }, cg.Variable({ 1, 2 }))
    assert.shape({}, 5)
    assert.dtype(cg.int32, x)
    assert.dtype("float64", cg.array({ 1 }, cg.float64))
    fails(function() assert.shape({ 2, 3 }, x) end, "The shape of 'x:0' is (?, 3), but (2, 3) was expected")
    fails(function() assert.shape({ 3 }, cg.placeholder(cg.float32)) end, "<unknown>")
    fails(function() assert.shape({ 3 }, nil) end, "but got nil")
    fails(function() assert.dtype(cg.float32, x) end, "The type of 'x:0' is int32, but float32 was expected")
    support.raises("TypeError", function() assert.dtype(x, cg.float32) end, "expects a type first")
  end)
end)

describe("assert.gradient_matches", function()
  for _, dtype in ipairs({ cg.float32, cg.float64 }) do
    it("accepts a network with kinks and embeddings, in " .. dtype.name, function()
      local x = cg.placeholder(dtype, { cg.None, 30 })
      local words = cg.Variable(cg.random_normal({ 9, 30 }, { dtype = dtype }))
      local hidden = cg.layers.dense(x + cg.gather(words, { 1, 1, 4 }), 20, cg.nn.relu)
      local y = cg.nn.softmax(cg.layers.dense(hidden, 4))
      assert.gradient_matches(
        y,
        { x, unpack(cg.trainable_variables()) },
        { feed_dict = { [x] = cg.np.random.randn(3, 30) } }
      )
      local zeros = cg.zeros({ 2 }, dtype)
      assert.gradient_matches(cg.nn.relu(zeros), zeros)
      assert.gradient_matches(cg.clip_by_value(zeros, -0.001, 0.001), zeros)
    end)

    it("finds one that is off by a twentieth, or stopped, in " .. dtype.name, function()
      local w = cg.Variable({ { 1, 2 }, { 3, 4 } }, { dtype = dtype, name = "w" })
      assert.gradient_matches(w * w, w, { gradients = { 2 * w } })
      fails(
        function() assert.gradient_matches(w * w, w, { gradients = { 2.1 * w } }) end,
        "wrong in 4 of 4",
        "The worst is w[2][2]: it is 8.4, but finite differences give 8"
      )
      fails(function() assert.gradient_matches(cg.nn.softmax(cg.stop_gradient(w)), w) end, "it is 0")
      fails(function() assert.gradient_matches(w * w, w, { gradients = { w * NAN } }) end, "it is nan")
      fails(
        function() assert.gradient_matches(w * w, w, { gradients = { cg.reduce_sum(w) } }) end,
        "has 1 elements, not 4"
      )
    end)
  end

  it("leaves a Session's variables as they were, and refuses what has no gradient", function()
    local w, sess = cg.Variable({ 0.1, 0.7 }), cg.Session()
    sess:run(w.initializer)
    local before = sess:run(w):totable()
    assert.gradient_matches(cg.sin(w), w, { session = sess })
    support.same(before, sess:run(w))
    support.raises(
      "ValueError",
      function() assert.gradient_matches(w * cg.random_normal({}), w) end,
      "differs from run to run"
    )
    support.raises("TypeError", function() assert.gradient_matches(cg.argmax(w), w) end, "holds no floats")
  end)
end)

describe("of a training op,", function()
  local x, a, b, loss, feed_dict
  local function build()
    x, a, b =
      cg.placeholder(cg.float32, {}), cg.Variable(0, { name = "a" }), cg.Variable({ 1, 1 }, { name = "b" })
    loss, feed_dict = cg.square(a - x), { [x] = 2 }
  end
  local function train(rate) return cg.train.GradientDescentOptimizer(rate):minimize(loss) end

  it("assert.loss_falls follows the loss", function()
    build()
    assert.loss_falls(loss, train(0.1), { feed_dict = function(step) return { [x] = 2 + 1 / step } end })
    fails(
      function() assert.loss_falls(loss, train(0), { feed_dict = feed_dict }) end,
      "In 100 steps the loss went from 4 to 4, but it should fall"
    )
    fails(function() assert.loss_falls(loss, train(9), { feed_dict = feed_dict }) end, "to nan")
    fails(
      function() assert.loss_falls(loss, train(0.25), { feed_dict = feed_dict, steps = 1, below = 0.5 }) end,
      "from 4 to 1, which is not below 0.5"
    )
    support.raises(
      "TypeError",
      function() assert.loss_falls(loss, nil) end,
      "the training op second, not nil"
    )
  end)

  it("assert.changes_variables and keeps_variables name the others", function()
    build()
    local options, step = { feed_dict = feed_dict }, train(0.1)
    assert.changes_variables(step, a, options)
    assert.keeps_variables(step, { b }, options)
    fails(function() assert.changes_variables(step, options) end, "did not change b.")
    fails(function() assert.keeps_variables(step, nil, options) end, "changed a.")
    support.raises("TypeError", function() assert.keeps_variables(step, {}, options) end, "not an empty list")
  end)

  it("assert.parameter_count lists the variables", function()
    build()
    assert.parameter_count(3)
    assert.parameter_count(2, b)
    assert.parameter_count(0, {})
    fails(
      function() assert.parameter_count(4) end,
      "There are 3 parameters, but 4 were expected",
      "b (2,): 2"
    )
  end)

  it("assert.uses_op and avoids_op look at what is fetched, in bodies too", function()
    build()
    local branch = cg.cond(cg.less(x, 0), function() return cg.tanh(x) end, function() return x end)
    assert.uses_op({ "Sigmoid", "Tanh" })
    assert.uses_op("Tanh", branch)
    assert.avoids_op("Tanh", { loss })
    fails(function() assert.uses_op("Conv2D") end, "The graph has no Conv2D")
    fails(
      function() assert.avoids_op("Square", loss, "mine") end,
      "mine",
      "uses Square: 'Square', defined at tests/spec/testing"
    )
    support.raises("ValueError", function() assert.avoids_op("matmul") end, "did you mean 'MatMul'?")
  end)
end)

describe("assert.raises", function()
  local function mismatch() cg.matmul(cg.ones({ 2, 3 }), cg.ones({ 2, 3 })) end

  it("wants the code and the text, and returns the error", function()
    assert.are.equal("ValueError", assert.raises(cg.errors.ValueError, mismatch, "MatMul").code)
    fails(function() assert.raises("TypeError", mismatch) end, "Expected TypeError, but got: ValueError")
    fails(function() assert.raises("ValueError", mismatch, "other") end, "Expected 'other' in")
    fails(function()
      assert.raises("ValueError", function() error("plain") end)
    end, "plain")
    fails(function()
      assert.raises("ValueError", function() end, nil, "mine")
    end, "mine", "no error was raised")
    support.raises("ValueError", function() assert.raises("OutOfRange", mismatch) end, "expects a code")
  end)
end)

describe("an assertion that would hold for the wrong reason", function()
  it("refuses a number that makes it empty", function()
    local x = cg.Variable({ 1.5, 2 })
    for _, action in ipairs({
      function() assert.close(1, 2, -1) end,
      function() assert.close(1, 2, { atol = NAN }) end,
      function() assert.gradient_matches(x * x, x, { gradients = { x }, elements = 0 }) end,
      function() assert.loss_falls(x, cg.assign(x, x - 1), { below = NAN }) end,
    }) do
      support.raises("TypeError", action, "must be a ")
    end
  end)

  it("compares the values under all keys", function()
    local x = cg.Variable({ 1.5, 2 })
    fails(function() assert.close({ [0] = 1, 5 }, { [0] = 2, 5 }) end, "at [0]: expected 1, got 2")
    fails(function() assert.close({ [5] = 1 }, { [5] = 2 }) end, "at [5]")
    fails(function() assert.close({ [x] = 1 }, { [x] = 2 }) end, "expected 1, got 2")
    fails(function() assert.close({ { 5 } }, { { 5, a = 1 } }) end, "at [1] to have", "{a}")
    assert.close({ [0] = 1, [x] = { 2 } }, { [0] = 1, [x] = cg.array({ 2 }) })
    support.raises("TypeError", function() assert.keeps_variables(x.initializer, { x, w = x }) end, "'w'")
  end)

  it("finds a wrong gradient under the rounding of a large sum, and one of the wrong shape", function()
    local x = cg.Variable({ 1.5, 2 })
    local w = cg.Variable(cg.random_normal({ 200, 200 }))
    local few = { elements = 20 }
    fails(function() assert.gradient_matches(cg.reduce_mean(w * cg.stop_gradient(w)), w, few) end, "is wrong")
    assert.gradient_matches(cg.reduce_mean(w * w), w, few)
    assert.gradient_matches(cg.reduce_mean(cg.tanh(w) + 1), w, few)
    local y = cg.reduce_sum(x * x)
    fails(function() assert.gradient_matches(y + 1e5, x, { gradients = { x * 0 } }) end, "is wrong")
    assert.gradient_matches(y + 1e5, x)
    assert.gradient_matches(cg.nn.softmax(x + cg.reduce_sum(w[1])), w, few) -- which is 0
    fails(
      function() assert.gradient_matches(y, x, { gradients = { cg.reshape(2 * x, { 2, 1 }) } }) end,
      "(2, 1), not (2,)"
    )
  end)

  it("takes no luck for a falling loss", function()
    local x = cg.Variable({ 1.5, 2 })
    local loss = cg.reduce_sum(x) + cg.random_uniform({})
    for seed = 1, 8 do
      assert.is_not.loss_falls(cg.random_uniform({}, { seed = seed }), cg.no_op(), { steps = 1 })
    end
    assert.loss_falls(loss, cg.assign(x, x - 0.01))
  end)

  it("knows an op's later versions, and takes no second type for a message", function()
    local x = cg.Variable({ 1.5, 2 })
    local y = cg.square(x + x)
    fails(function() assert.avoids_op("Add", y) end, "uses AddV2")
    support.raises("TypeError", function() assert.avoids_op("Softmax", "Square") end, "as a list")
  end)

  it("counts shared weights once", function()
    local x = cg.Variable({ 1.5, 2 })
    assert.parameter_count(2, { x, x })
  end)
end)
