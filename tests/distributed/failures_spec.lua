local ranks = require("support.ranks")
local support = require("support")

-- Source that trains for ever. `changes` may set `width`, `activation`, `rate` and `broadcasts`, and `each` runs in each step.
local function training(changes, each)
  return ([[
    local width, activation, rate, broadcasts = 4, cg.nn.relu, 0.1, true
    %s
    local hidden = cg.layers.dense(cg.random_normal({ 8, 3 }), width, { activation = activation })
    local loss = cg.reduce_mean((cg.layers.dense(hidden, 1) - 1) ^ 2)
    local train = hvd.DistributedOptimizer(cg.train.GradientDescentOptimizer(rate)):minimize(loss)
    local sess = cg.Session()
    sess:run(cg.global_variables_initializer())
    if broadcasts then sess:run(hvd.broadcast_global_variables(0)) end
    for step = 1, math.huge do
      sess:run(train)
      %s
    end]]):format(changes, each or "")
end

describe("the job ends with a failure, and does not hang, if one rank", function()
  local ENDS = {
    ["raises an error"] = { "error('my mistake')", "my mistake", "rank %d of 2 has failed" },
    ["exits with a status"] = { "os.exit(3)", "rank %d of 2 has failed" },
    ["is killed"] = { "os.execute('kill -9 $PPID')" },
    ["gets a Ctrl-C"] = { "require('ffi').cdef('int raise(int);') require('ffi').C.raise(2)", "interrupted" },
    ["ends too early"] = {
      "return",
      "rank %d has ended, while rank",
      "waits for it at HorovodGroupedAllreduce",
    },
    ["exits too early"] = { "os.exit(0)", "rank %d has ended, while rank" },
  }
  for _, title in ipairs(require("cg.core.text").sorted_keys(ENDS)) do
    it(title, function()
      for rank = 0, 1 do
        local result = ranks.fails(
          2,
          training("", ("if step == 10 and rank == %d then say(step) %s end"):format(rank, ENDS[title][1]))
        )
        assert.are.equal("10", result.said[rank + 1])
        for k = 2, #ENDS[title] do
          support.contains(result.err, ENDS[title][k]:format(rank))
        end
      end
    end)
  end

  it(
    "fails after the others have ended",
    function() ranks.fails(2, "if rank == 1 then os.execute('sleep 0.3') error('too late') end", "too late") end
  )

  it("fails before it joins", function()
    local script =
      support.script("assert(os.getenv('OMPI_COMM_WORLD_RANK') == '0', 'too soon') cg.distribute.init()")
    local result = support.shell(("%s -n 2 $cglua %s"):format(ranks.MPIRUN, script))
    assert.are.equal(1, result.status)
    support.contains(result.err, "too soon")
  end)

  it("stalls past a run's timeout", function()
    local source = [[
      if rank == 1 then while true do os.execute("sleep 0.1") end end
      local sess, mean = cg.Session(), hvd.allreduce(1)
      say(select(2, pcall(sess.run, sess, mean, {}, cg.RunOptions({ timeout_in_ms = 200 }))).code)
      say(select(2, pcall(sess.run, sess, mean)).message)]]
    support.contains(ranks.fails(2, source).said[1], "DeadlineExceededError", "cut this rank off")
  end)
end)

describe("ranks whose graphs differ are told so:", function()
  local DIFFER = "the ranks' graphs differ"

  it("in a variable's shape", function()
    ranks.fails(
      2,
      training("width = 4 + rank"),
      DIFFER,
      "dense/kernel",
      "float32[3,4]",
      "float32[3,5]",
      "script.lua:"
    )
    ranks.fails(2, training("width, broadcasts = 4 + rank, false"), DIFFER, "'dense/kernel', float32 (3, 5)")
  end)

  it(
    "in their variables",
    function()
      ranks.fails(
        3,
        training("if rank == 2 then cg.Variable(1, { name = 'odd' }) end"),
        DIFFER,
        "rank 2 is at",
        "/odd'"
      )
    end
  )

  it(
    "in an op",
    function()
      ranks.fails(
        2,
        training("if rank == 1 then activation = cg.tanh end"),
        DIFFER,
        "rank 0 is at a model with 1 Relu node"
      )
    end
  )

  it(
    "in the learning rate",
    function()
      ranks.fails(
        2,
        training("rate = 0.1 * (1 + rank)"),
        DIFFER,
        "different values in the variable 'dense/",
        "another learning rate"
      )
    end
  )

  it(
    "in their first values",
    function()
      ranks.fails(
        2,
        training("broadcasts = false"),
        "different values in the variable 'dense/kernel'",
        "broadcast_global_variables(0)"
      )
    end
  )

  it("in gradients that were never averaged", function()
    local source = [[
      local w = cg.Variable(0)
      local grad = cg.gradients((w - rank) ^ 2, w)[1]
      local optimizer = hvd.DistributedOptimizer(cg.train.MomentumOptimizer(0.5, 0))
      local train = optimizer:apply_gradients({ { %s, w } })
      cg.with(cg.train.MonitoredTrainingSession(), function(sess)
        for _ = 1, 3 do sess:run(train) end
        say(sess:run(w))
      end)]]
    ranks.fails(
      2,
      source:format("grad"),
      "different values in the variable 'Variable'",
      "nor allreduce has averaged"
    )
    assert.are.same({ "0.5", "0.5" }, ranks.said(2, source:format("hvd.allreduce(grad)")))
  end)

  it("in an op that only rank 0's summaries need", function()
    local source = [[
      local w = cg.Variable(1)
      cg.summary.scalar("mean", hvd.allreduce(w * rank))
      local optimizer = hvd.DistributedOptimizer(cg.train.GradientDescentOptimizer(0.5))
      local train = optimizer:minimize(w ^ 2, cg.train.create_global_step())
      cg.train.MonitoredTrainingSession({ checkpoint_dir = %q }):run(train)]]
    ranks.fails(2, source:format(support.folder()), "rank 0 is at HorovodAllreduce", "only a summary needs")
  end)

  it("in what they run, after which they can go on", function()
    local source = [[
      local sess, x = cg.Session(), cg.constant({ 1, 2 })
      for _, differing in ipairs({
        function() return rank == 0 and hvd.allgather(x) or hvd.allreduce(x) end,
        function() return hvd.allreduce(x, { op = rank == 0 and hvd.Sum or hvd.Max, name = "reduction" }) end,
        function() return hvd.allreduce(cg.cast(x, rank == 0 and cg.float32 or cg.float64), { name = "type" }) end,
        function() return hvd.allgather(cg.zeros({ 1, 1 + rank }), "columns") end,
        function() return hvd.broadcast(x, rank, "root") end,
      }) do
        say(select(2, pcall(sess.run, sess, differing())).message:match("graphs differ"))
      end
      say(sess:run(hvd.allreduce(rank, { name = "same" })))]]
    local expected = ("graphs differ\n"):rep(5) .. "0.5"
    assert.are.same({ expected, expected }, ranks.said(2, source))
  end)

  it("but not for what one rank adds to look at its values", function()
    local looks =
      "activation = function(x) return cg.nn.relu(rank == 0 and cg.Print(x, { cg.reduce_max(x) }, { first_n = 0 }) or x) end"
    assert.are.same({ "9", "9" }, ranks.said(2, training(looks, "if step == 9 then return say(step) end")))
  end)
end)

describe("a launcher that MPI does not know", function()
  it("is an error, rather than a job of one rank each", function()
    local result = support.run(
      "cg.distribute.init()",
      { before = "OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_btl=self OMPI_MCA_pml=ob1 PMI_SIZE=2" }
    )
    assert.are.equal(1, result.status)
    support.contains(result.err, "2 ranks were started, but MPI joins only 1")
  end)
end)
