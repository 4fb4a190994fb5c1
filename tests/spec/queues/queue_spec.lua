local cg = require("cg")
local support = require("support")

local function within(milliseconds) return { options = cg.RunOptions({ timeout_in_ms = milliseconds }) } end

describe("a queue", function()
  it("takes and gives maps if it has names", function()
    local queue = cg.FIFOQueue(4, { cg.float32, cg.string }, { { 2 }, {} }, { "point", "name" })
    local sess = cg.Session()
    sess:run(queue:enqueue({ name = "a", point = { 1, 2 } }))
    sess:run(queue:enqueue_many({ name = { "b" }, point = { { 3, 4 } } }, { name = "more" }))
    support.same({ name = { "a", "b" }, point = { { 1, 2 }, { 3, 4 } } }, sess:run(queue:dequeue_many(2)))
    support.raises("ValueError", function() queue:enqueue({ name = "a", spot = 1 }) end, "point, name")
  end)

  it("keeps its order as it grows and wraps around", function()
    local queue, given, count =
      cg.FIFOQueue(-1, cg.int32, { {} }), cg.placeholder(cg.int32), cg.placeholder(cg.int32)
    local sess, put, take, added, taken =
      cg.Session(), queue:enqueue_many(given), queue:dequeue_many(count), 0, 0
    for round = 1, 30 do
      sess:run(put, { [given] = cg.np.arange(added, added + 2 * round) })
      support.same(cg.np.arange(taken, taken + round), sess:run(take, { [count] = round }))
      added, taken = added + 2 * round, taken + round
    end
  end)

  it("is not changed by later writes to what it was given", function()
    local queue, x, v = cg.FIFOQueue(4, cg.float32), cg.placeholder(cg.float32), cg.Variable({ 5 })
    local sess, fed = cg.Session(), cg.array({ 1, 2 })
    sess:run(v.initializer)
    sess:run({ queue:enqueue(x), queue:enqueue(v) }, { [x] = fed })
    fed[1] = 9
    sess:run(v:assign_add({ 1 }))
    support.same({ { 1, 2 }, { 5 } }, sess:run({ queue:dequeue(), queue:dequeue() }))
  end)

  it("has contents of its own in each Session, and shares them by name", function()
    local function shared(dtype) return cg.FIFOQueue(4, dtype, { shared_name = "one" }) end
    local a, b, sess = shared(cg.int32), shared(cg.int32), cg.Session()
    sess:run(a:enqueue(3))
    assert.are.equal(0, cg.Session():run(b:size()))
    assert.are.equal(3, sess:run(b:dequeue()))
    support.raises("ValueError", function() shared(cg.string) end, "'one'", "int32")
  end)

  it("that nothing can fill is an error, and loses nothing", function()
    local queue, sess = cg.FIFOQueue(4, cg.int32, { {} }), cg.Session()
    local three = queue:dequeue_many(3)
    sess:run(queue:enqueue_many({ { 1, 2 } }))
    local err = support.raises(
      "FailedPreconditionError",
      function() sess:run(three) end,
      "start_queue_runners",
      "2 of the 3"
    )
    assert.are.equal("fifo_queue", err.node)
    support.contains(err.where, "queue_spec.lua")
    support.raises(
      "DeadlineExceededError",
      function() sess:run(three, within(1e6)) end,
      "start_queue_runners"
    )
    sess:run(queue:enqueue(3))
    support.same({ 1, 2, 3 }, sess:run(three))
  end)

  it("that shuffles keeps elements back until it is closed", function()
    local queue, sess = cg.RandomShuffleQueue(4, 1, cg.int32), cg.Session()
    sess:run(queue:enqueue(8))
    support.raises(
      "FailedPreconditionError",
      function() sess:run(queue:dequeue()) end,
      "min_after_dequeue = 1"
    )
    sess:run(queue:close())
    assert.are.equal(8, sess:run(queue:dequeue()))
  end)

  it("that nothing can drain refuses a whole enqueue", function()
    local queue, sess = cg.FIFOQueue(3, cg.int32), cg.Session()
    local two = queue:enqueue_many({ { 1, 2 } })
    sess:run(two)
    support.raises(
      "FailedPreconditionError",
      function() sess:run(two) end,
      "no room for 2 more",
      "capacity of 3"
    )
    support.raises("DeadlineExceededError", function() sess:run(two, within(1e6)) end)
    assert.are.equal(2, sess:run(queue:size()))
  end)

  it("refuses wrong types and shapes", function()
    local queue, x = cg.FIFOQueue(3, { cg.float32, cg.int32 }, { { 2 }, {} }), cg.placeholder(cg.float32)
    support.raises("ValueError", function() queue:enqueue({ { 1, 2, 3 }, 1 }) end, "(2,)", "(3,)")
    support.raises("ValueError", function() queue:enqueue_many({ { { 1, 2 } }, { 1, 2 } }) end, "first axes")
    support.raises("TypeError", function() queue:enqueue({ x, x }) end, "int32")
    support.raises(
      "ValueError",
      function() cg.FIFOQueue(3, cg.int32):enqueue_many({ 1, 2, 3 }) end,
      "a list of its own"
    )
    support.raises("ValueError", function() cg.FIFOQueue(0, cg.int32) end, "capacity")
    support.raises(
      "ValueError",
      function() cg.FIFOQueue(1, cg.int32, { { cg.None } }) end,
      "PaddingFIFOQueue"
    )
    support.raises("ValueError", function() cg.FIFOQueue(1, cg.int32, { {}, {} }) end, "2 shapes")
    support.raises("ValueError", function() cg.RandomShuffleQueue(3, 3, cg.int32) end, "min_after_dequeue")
    support.raises(
      "InvalidArgumentError",
      function() cg.Session():run(queue:enqueue({ x, 1 }), { [x] = 1 }) end,
      "component 0"
    )
    support.raises(
      "InvalidArgumentError",
      function() cg.Session():run(queue:enqueue_many({ x, { 1 } }), { [x] = 1 }) end,
      "first axis"
    )
  end)
end)
