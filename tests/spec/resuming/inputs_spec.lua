local cg = require("cg")
local datasets = require("support.datasets")
local resume = require("support.resuming")
local resuming = require("cg.resuming")
local support = require("support")

local numpy_input_fn = cg.estimator.inputs.numpy_input_fn

local function batches(input_fn)
  cg.reset_default_graph()
  return datasets.drain(cg.Session(), { input_fn() })
end

describe("numpy_input_fn", function()
  it("gives batches in the forms of x and y, across epochs, and a smaller one last", function()
    local x = { number = { { 1 }, { 2 }, { 3 } }, word = cg.array({ "a", "b", "c" }) }
    local input_fn = numpy_input_fn(x, cg.np.arange(3), { batch_size = 4, num_epochs = 2, shuffle = false })
    assert.are.same({
      { { number = { { 1 }, { 2 }, { 3 }, { 1 } }, word = { "a", "b", "c", "a" } }, { 0, 1, 2, 0 } },
      { { number = { { 2 }, { 3 } }, word = { "b", "c" } }, { 1, 2 } },
    }, batches(input_fn))
    local features, labels = input_fn()
    support.contains(features.number, "shape=(?, 1), dtype=float32")
    support.contains(labels, "shape=(?,), dtype=int64")
    assert.are.same({ { { 1, 2 } } }, batches(numpy_input_fn({ x = { 1, 2 }, shuffle = false })))
    assert.are.same({ { { 1 }, { a = { 2 } } } }, batches(numpy_input_fn({ 1 }, { a = { 2 } }, 1, 1, false)))
  end)

  it("has TensorFlow's defaults, and no end for cg.None", function()
    local found = batches(numpy_input_fn(cg.np.arange(130), { shuffle = false }))
    assert.are.same({ 128, 2, 2 }, { #found[1][1], #found[2][1], #found })
    local endless = numpy_input_fn({ 1, 2 }, { batch_size = 999, num_epochs = cg.None, shuffle = true })()
    assert.are.equal(999, #cg.Session():run(endless))
  end)

  it("shuffles features with their labels, anew in each epoch, as the graph's seed says", function()
    local input_fn = numpy_input_fn(cg.np.arange(20), -cg.np.arange(20), 20, 2, true)
    local function seeded(seed)
      return batches(function()
        cg.set_random_seed(seed)
        return input_fn()
      end)
    end
    local epochs = seeded(1)
    assert.are.same(epochs, seeded(1))
    assert.are_not.same(epochs, seeded(2))
    assert.are_not.same(seeded(nil), seeded(nil))
    assert.are_not.same(epochs[1], epochs[2])
    support.same(epochs[2][2], -cg.array(epochs[2][1]))
    support.same(cg.np.arange(20), cg.np.sort(epochs[2][1]))
  end)

  it("draws each row from as many as queue_capacity says", function()
    local rows = batches(numpy_input_fn(cg.np.arange(99), { shuffle = true, queue_capacity = 5 }))[1][1]
    for k, row in ipairs(rows) do
      assert.is_true(row < k + 4)
    end
  end)

  it("keeps its Arrays out of the graph, and its position small", function()
    local sess, batch = resume.fresh(numpy_input_fn(cg.np.ones({ 20000, 50 }), { shuffle = true }))
    sess:run(batch)
    resume.silently(function() assert.is_true(resuming.capture(sess)._CGLUA_SESSION.size < 16000) end)
    resume.warns_once(function() assert.is_true(#sess.graph:_serialize(false) < 8000) end, "Arrays")
  end)

  it("goes on from every point", function()
    local input_fn = numpy_input_fn({ a = cg.np.arange(7) }, cg.np.arange(7), 3, 3, true, 4)
    assert.are.equal("OutOfRangeError", resume.check_every_point(8, function() return { input_fn() } end)[8])
  end)

  it("does not go on from the position in other Arrays", function()
    local sess, batch = resume.fresh(numpy_input_fn({ 1, 2 }, nil, 1, 1, false))
    sess:run(batch)
    local state = resuming.capture(sess)
    sess, batch = resume.fresh(numpy_input_fn({ 3, 4 }, nil, 1, 1, false))
    resume.restore(sess, state)
    resume.warns_once(function() support.same({ 3 }, sess:run(batch)) end, "arrays")
  end)

  it("refuses bad arguments at once", function()
    local function refuses(code, options, ...)
      if options.shuffle == nil then options.shuffle = false end
      options.x = options.x or { a = { 1, 2 } }
      local err = support.raises(code, function() numpy_input_fn(options) end, ...)
      support.contains(err.where, "inputs_spec.lua")
    end
    refuses("ValueError", { shuffle = cg.None }, "shuffle must be provided")
    refuses("TypeError", { shuffle = 1 }, "'shuffle' must be a boolean")
    refuses("ValueError", { y = { 1, 2, 3 } }, "mismatched", "a: (2,)", "y: (3,)")
    refuses("ValueError", { y = { a = { 1, 2 } } }, "'a' is in both")
    refuses("ValueError", { x = {} }, "x cannot be empty")
    refuses("ValueError", { y = {} }, "y cannot be an empty map")
    refuses("ValueError", { x = cg.np.zeros({ 0, 2 }) }, "no rows")
    refuses("ValueError", { x = cg.array(1) }, "scalar")
    refuses("TypeError", { x = { a = cg.constant({ 1 }) } }, "x.a must be an Array")
    refuses("ValueError", { x = { a = { { 1 }, { 2, 3 } } } }, "x.a: ")
    for _, name in ipairs({ "batch_size", "num_epochs", "queue_capacity", "num_threads" }) do
      refuses("ValueError", { [name] = 0 }, name)
    end
  end)
end)
