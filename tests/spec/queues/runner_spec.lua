local cg = require("cg")
local ctrl_c = require("support.ctrl_c")
local support = require("support")

local function within(milliseconds) return { options = cg.RunOptions({ timeout_in_ms = milliseconds }) } end

-- A queue of int32 scalars with a runner for the ops that `make_ops(queue)` returns.
local function filled_by(capacity, make_ops)
  local queue = cg.FIFOQueue(capacity, cg.int32, { {} })
  cg.train.add_queue_runner(cg.train.QueueRunner(queue, { make_ops(queue) }))
  return queue
end

local function counter(limit) return cg.count_up_to(cg.Variable(0, { dtype = cg.int32 }), limit) end

local function started()
  local sess, coord = cg.Session(), cg.train.Coordinator()
  sess:run({ cg.global_variables_initializer(), cg.local_variables_initializer() })
  return sess, coord, cg.train.start_queue_runners(sess, coord)
end

describe("a queue runner", function()
  it("produces only what is asked for, and fills the queue for `size`", function()
    local count = cg.Variable(0, { dtype = cg.int32 })
    local queue = filled_by(5, function(q) return q:enqueue(count:assign_add(1)) end)
    local sess = started()
    support.same({ 1, 2 }, sess:run(queue:dequeue_many(2)))
    assert.are.equal(2, sess:run(count))
    assert.are.equal(5, sess:run(queue:size()))
    support.same({ 3, 4, 5, 6, 7, 8, 9 }, sess:run(queue:dequeue_many(7)))
  end)

  it("must be started in each Session", function()
    local queue = filled_by(2, function(q) return q:enqueue(1) end)
    started()
    local sess = cg.Session()
    support.raises(
      "FailedPreconditionError",
      function() sess:run(queue:dequeue()) end,
      "has not been started",
      "start_queue_runners"
    )
    local threads = sess:as_default(function() return cg.train.start_queue_runners({ start = false }) end)
    assert.is_false(threads[1]:is_alive())
    threads[1]:start()
    assert.are.equal(1, sess:run(queue:dequeue()))
    assert.are.same({}, cg.train.start_queue_runners(sess))
  end)

  it("closes a chain of queues once its last op has ended", function()
    local first = filled_by(2, function(q) return q:enqueue(counter(1) + 10), q:enqueue(counter(3)) end)
    local second = filled_by(2, function(q) return q:enqueue(first:dequeue() * 2) end)
    local sess, coord, threads = started()
    support.raises(
      "OutOfRangeError",
      function() sess:run(second:dequeue_many(5)) end,
      "requested 5, current size 4"
    )
    support.same({ 20, 0, 2, 4 }, sess:run(second:dequeue_up_to(5)))
    assert.is_false(coord:should_stop())
    coord:join(threads)
  end)

  it("adds more than fits bit by bit, and drops the rest when stopped", function()
    local queue = filled_by(3, function(q) return q:enqueue_many(cg.range(100)) end)
    local sess, coord, threads = started()
    support.same({ 0, 1, 2, 3 }, sess:run(queue:dequeue_many(4)))
    assert.are.equal(3, sess:run(queue:size()))
    coord:request_stop()
    coord:join(threads)
    support.same({ 4, 5, 6 }, sess:run(queue:dequeue_up_to(50)))
    support.raises("OutOfRangeError", function() sess:run(queue:dequeue()) end)
    support.raises("CancelledError", function() sess:run(queue:enqueue(1)) end)
  end)

  it("goes on after waiting for a queue that the user feeds", function()
    local fed = cg.FIFOQueue(1, cg.int32, { name = "fed" })
    local queue = filled_by(9, function(q) return q:enqueue(fed:dequeue() + 1) end)
    local sess, coord = started()
    support.raises("FailedPreconditionError", function() sess:run(queue:dequeue()) end, "'fed'")
    assert.are.equal(0, sess:run(queue:size()))
    sess:run(fed:enqueue_many({ { 1, 2, 3 } }))
    support.same({ 2, 3, 4 }, sess:run(queue:dequeue_many(3)))
    assert.is_false(coord:should_stop())
  end)

  it("passes its error to the run, and to the Coordinator", function()
    local first = filled_by(2, function(q) return q:enqueue(cg.gather(cg.range(2), counter(9))) end)
    local second = filled_by(9, function(q) return q:enqueue(first:dequeue()) end)
    local sess, coord, threads = started()
    local err = support.raises(
      "InvalidArgumentError",
      function() sess:run(second:dequeue_many(3)) end,
      "Gather"
    )
    assert.is_true(coord:should_stop())
    assert.are.equal(err, select(2, pcall(coord.join, coord, threads)))
    support.same({ 0, 1 }, sess:run(second:dequeue_up_to(3)))
  end)

  it("keeps its error if it has no Coordinator", function()
    local queue, sess = filled_by(2, function(q) return q:enqueue(cg.placeholder(cg.int32)) end), cg.Session()
    cg.train.start_queue_runners(sess)
    local err = support.raises("InvalidArgumentError", function() sess:run(queue:dequeue()) end, "must feed")
    assert.are.same({ err }, cg.get_collection(cg.GraphKeys.QUEUE_RUNNERS)[1].exceptions_raised)
    support.raises(
      "FailedPreconditionError",
      function() sess:run(queue:dequeue()) end,
      "has failed",
      "must feed"
    )
  end)

  it("may take other errors for the end of its input", function()
    local queue = cg.FIFOQueue(2, cg.int32)
    local ends = { queue_closed_exception_types = { cg.errors.InvalidArgumentError } }
    cg.train.add_queue_runner(cg.train.QueueRunner(queue, { queue:enqueue(cg.placeholder(cg.int32)) }, ends))
    assert.is_true(started():run(queue:is_closed()))
  end)

  it("that feeds its own queue ends", function()
    local queue = filled_by(2, function(q) return q:enqueue(q:dequeue() + 1) end)
    local sess = started()
    support.raises("FailedPreconditionError", function() sess:run(queue:dequeue()) end, "wait for this queue")
    sess:run(queue:enqueue(1))
    assert.are.equal(1, sess:run(queue:size()))
  end)

  it("that adds nothing is reached by a timeout, and survives it", function()
    local count = cg.Variable(0, { dtype = cg.int32 })
    local first = filled_by(2, function(q) return q:enqueue_many(cg.range(count)) end)
    local second = filled_by(2, function(q) return q:enqueue(first:dequeue()) end)
    local sess, coord = started()
    support.raises("DeadlineExceededError", function() sess:run(second:dequeue(), within(20)) end, "timeout")
    assert.is_false(coord:should_stop())
    sess:run(count:assign(1))
    assert.are.equal(0, sess:run(second:dequeue()))
  end)

  it("that adds nothing is reached by Ctrl-C", function()
    local source = [[
      local queue, sess = cg.FIFOQueue(1, cg.int32), cg.Session()
      cg.train.QueueRunner(queue, { cg.no_op() }):create_threads(sess, { start = true })]]
    local result = support.run(source .. ctrl_c.SOON .. "sess:run(queue:dequeue())")
    assert.are.equal(130, result.status, result.err)
  end)

  it("that adds nothing is given up on in the end #slow", function()
    local queue = filled_by(2, function() return cg.no_op() end)
    support.raises(
      "FailedPreconditionError",
      function() started():run(queue:dequeue()) end,
      "added nothing",
      "start_queue_runners"
    )
  end)

  it("gets no feeds, and says so", function()
    local fed = cg.placeholder(cg.int32, {})
    local element = filled_by(1, function(queue) return queue:enqueue(fed) end):dequeue()
    support.raises(
      "InvalidArgumentError",
      function() started():run(element, { [fed] = 1 }) end,
      "gets no feeds"
    )
  end)

  it("cannot be made in a branch", function()
    local function batch() return cg.train.batch({ cg.constant(1) }, 2) end
    support.raises("ValueError", function() cg.cond(cg.constant(true), batch, batch) end, "batches outside")
  end)

  it("serves a dequeue in a branch, only when that is taken", function()
    local queue = filled_by(2, function(q) return q:enqueue(counter(9)) end)
    local taken = cg.placeholder(cg.bool, {})
    local value = cg.cond(
      taken,
      function() return queue:dequeue() end,
      function() return cg.constant(-1, cg.int32) end
    )
    local sess, values = started(), {}
    for k, choice in ipairs({ true, false, true }) do
      values[k] = sess:run(value, { [taken] = choice })
    end
    assert.are.same({ 0, -1, 1 }, values)
  end)
end)

describe("a Coordinator", function()
  it("keeps the first error until it is cleared", function()
    local coord = cg.train.Coordinator()
    assert.is_false(coord:wait_for_stop(1))
    coord:stop_on_exception(function() error("first", 0) end)
    coord:request_stop("second")
    assert.is_true(coord:wait_for_stop())
    assert.has_error(function() coord:join() end, "first")
    assert.has_error(function() coord:request_stop("late") end, "late")
    coord:clear_stop()
    assert.is_false(coord:should_stop() or coord.joined)
    coord:raise_requested_exception()
  end)

  it("takes the end of the input for a clean stop", function()
    local queue = filled_by(2, function(q) return q:enqueue(counter(3)) end)
    local sess, coord, threads = started()
    local sum = 0
    coord:stop_on_exception(function()
      while not coord:should_stop() do
        sum = sum + sess:run(queue:dequeue())
      end
    end)
    coord:join(threads)
    assert.are.equal(3, sum)
  end)

  it("refuses to wait for ever, and stops after the Session is closed", function()
    filled_by(2, function(q) return q:enqueue(1) end)
    local sess, coord, threads = started()
    support.raises("RuntimeError", function() coord:join(threads) end, "request_stop")
    support.raises("RuntimeError", function() coord:wait_for_stop() end, "for ever")
    support.raises("TypeError", function() cg.train.Coordinator():join({ threads }) end, "list of threads")
    sess:close()
    coord:request_stop()
    coord:join(threads)
    assert.is_true(coord.joined)
  end)
end)
