local ranks = require("support.ranks")
local support = require("support")

describe("a job", function()
  it("tells each rank its place", function()
    local said = ranks.said(3, "hvd.init() say(rank, size, hvd.local_rank(), hvd.local_size())")
    assert.are.same({ "0 3 0 3", "1 3 1 3", "2 3 2 3" }, said)
  end)

  it("shares the cores of a host, unless the user has chosen", function()
    local source = 'say(require("cg.native").threads())'
    local cores = tonumber(ranks.said(nil, source)[1])
    local half = tostring(math.max(1, math.floor(cores / 2)))
    assert.are.same({ half, half }, ranks.said(2, source))
    assert.are.same({ half, half }, ranks.said(2, source, { launcher = "--bind-to none" }))
    assert.are.same({ tostring(cores) }, ranks.said(1, source))
    assert.are.same({ "1" }, ranks.said(1, source, { launcher = "--bind-to hwthread" }))
    assert.are.same({ "3", "3" }, ranks.said(2, source, { options = "--threads 3" }))
    assert.are.same({ "5", "5" }, ranks.said(2, source, { launcher = "-x CGLUA_THREADS=5" }))
  end)

  it("uses the narrowest instruction set of any rank", function()
    local function launch(command)
      return ("%s -n 1 %s : -n 1 env CGLUA_ISA=generic %s"):format(ranks.MPIRUN, command, command)
    end
    assert.are.same(
      { "generic", "generic" },
      ranks.said(2, 'say((require("cg.native").isa()))', { launch = launch })
    )
  end)

  it("waits at a barrier", function()
    local source = [[
      if rank == 1 then os.execute("sleep 0.3") io.open(arg[1], "w"):close() end
      hvd.barrier()
      say(cg.gfile.Exists(arg[1]))]]
    assert.are.same({ "true", "true" }, ranks.said(2, source, { arguments = support.folder() .. "/mark" }))
  end)
end)

describe("with three ranks,", function()
  local function on_each(source)
    return ranks.said(3, "local sess = cg.Session() local function show(x) say(sess:run(x)) end " .. source)
  end

  it("allreduce has each reduction and type", function()
    local said = on_each([[
      local x = cg.constant({ rank + 1, -rank })
      show(hvd.allreduce(x * 3))
      show(hvd.allreduce(x, false))
      show(hvd.allreduce(cg.cast(x, cg.float64), { op = hvd.Min }))
      show(hvd.allreduce(cg.cast(x, cg.int32), { op = hvd.Max }))
      show(hvd.allreduce(cg.cast(x, cg.int64) + 1, { op = hvd.Product }))
      show(hvd.allreduce(rank, { op = hvd.Sum, prescale_factor = 2, postscale_factor = 10 }))
      show(cg.shape(hvd.allreduce(cg.zeros({ 0, 2 }))))
      show(hvd.allreduce(cg.IndexedSlices({ 3 }, { rank % 2 }, { 3 })))]])
    local expected = "[ 6. -3.]\n[ 6. -3.]\n[ 1. -2.]\n[3 0]\n[24  0]\n60\n[0 2]\n[2. 1. 0.]"
    assert.are.same({ expected, expected, expected }, said)
  end)

  it("allreduce gives all the same bits, for small and large tensors", function()
    local said = on_each([[
      for _, count in ipairs({ 7, 5000, 3000000 }) do
        local mean = sess:run(hvd.allreduce(cg.random_normal({ count }, { seed = rank + 1 })))
        say(require("cg.native").fingerprint(mean))
      end]])
    assert.are.same({ said[1], said[1], said[1] }, said)
  end)

  it("allgather joins any numbers of rows, and broadcast takes any root", function()
    local said = on_each([[
      show(cg.reshape(hvd.allgather(cg.fill({ rank, 2 }, rank)), { -1 }))
      show(hvd.allgather({ rank == 1 }))
      show(hvd.broadcast(cg.constant({ rank, 5 }, cg.uint8), 2))]])
    local expected = "[1. 1. 2. 2. 2. 2.]\n[false  true false]\n[2 5]"
    assert.are.same({ expected, expected, expected }, said)
  end)

  it("the gradients are those of the sum of all ranks' results", function()
    local said = on_each([[
      local x = cg.ones({ rank + 1 })
      local first = x[1]
      show(cg.gradients(hvd.allreduce(first) * (rank + 1), first)[1])
      show(cg.gradients(hvd.allreduce(first, false) * (rank + 1), first)[1])
      show(cg.gradients(hvd.broadcast(first, 1) * (rank + 1), first)[1])
      show(cg.gradients(hvd.allgather(x) * { 1, 2, 3, 4, 5, 6 }, x)[1])]])
    assert.are.same({ "2\n6\n0\n[3.]", "2\n6\n6\n[6. 9.]", "2\n6\n0\n[12. 15. 18.]" }, said)
  end)

  it("the ops run inside loops, and beside what only one rank fetches", function()
    local said = on_each([[
      local extra = rank == 0 and cg.summary.scalar("extra", cg.constant(1)) or nil
      local _, total = unpack(cg.while_loop(
        function(k) return cg.less(k, 4) end,
        function(k, sum) return k + 1, sum + hvd.allreduce(k * rank, false) end, { 0, 0 }))
      say(sess:run({ total, extra })[1])]])
    assert.are.same({ "18", "18", "18" }, said)
  end)
end)

describe("ranks with a part of each batch", function()
  for _, case in ipairs({ { 2, "GradientDescent" }, { 2, "Adam" }, { 2, "Momentum dense" }, { 3, "Adagrad" } }) do
    it(
      ("end as one process with the whole, and with the same bits as each other: %d, %s"):format(unpack(case)),
      function()
        local how = { arguments = case[2] }
        local said, alone = ranks.said(case[1], ranks.TRAINING, how), ranks.said(nil, ranks.TRAINING, how)[1]
        assert.are.equal(206, #ranks.numbers(alone))
        support.close(ranks.numbers(alone), ranks.numbers(said[1]), 1e-5)
        for k = 2, #said do
          assert.are.equal(said[1], said[k])
        end
      end
    )
  end

  it("average their gradients in a few buffers", function()
    local source = [[
      local loss = 0
      for k = 1, 40 do
        loss = loss + cg.cast(cg.reduce_sum(cg.get_variable("v" .. k, { 2 ^ 20 }, k > 1 and cg.float32 or cg.float64)), cg.float32)
      end
      hvd.DistributedOptimizer(cg.train.AdamOptimizer()):minimize(loss)
      for _, op in ipairs(cg.get_default_graph():get_operations()) do
        if op.type:find("Horovod") then say(op.type, #op.inputs) end
      end]]
    assert.are.equal(("# 1\n# 16\n# 16\n# 7"):gsub("#", "HorovodGroupedAllreduce"), ranks.said(2, source)[1])
  end)

  it("train over TCP between two network namespaces", function()
    if support.shell("unshare --map-root-user --net true").status ~= 0 then
      support.skip(pending, "the right to make user namespaces, which a chroot or a container may lack")
    end
    local function launch(command) return ranks.BEFORE_LAUNCHER .. "tests/support/two_hosts.sh " .. command end
    local source = ranks.TRAINING .. ' assert(hvd.local_size() == 1) print(require("cg.native").identity())'
    local result = ranks.run(2, source, { arguments = "Adam", launch = launch })
    support.contains(support.output(result), "first", "second")
    assert.is_true(tonumber(result.out:match("(%d+) bytes crossed")) > 20 * 206 * 4)
    assert.are.same(ranks.said(2, ranks.TRAINING, { arguments = "Adam" }), result.said)
  end)
end)
