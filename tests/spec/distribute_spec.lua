-- cg.distribute in one process, which needs no MPI. Jobs of several ranks are in tests/distributed.
local cg = require("cg")
local support = require("support")

describe("cg.distribute without a launcher", function()
  local hvd = cg.distribute
  before_each(hvd.init)

  it("is one rank, and loads no MPI", function()
    local source = [[
      local hvd = cg.distribute
      print(hvd.is_initialized(), select(2, pcall(hvd.rank)).message)
      hvd.init()
      hvd.barrier()
      print(hvd.is_initialized(), hvd.rank(), hvd.size(), hvd.local_rank(), hvd.local_size())
      print(io.open("/proc/self/maps"):read("*a"):find("libmpi"))]]
    local result = support.run(source, { before = "SLURM_NTASKS=8" })
    assert.are.equal(
      "false\tcall cg.distribute.init() first\ntrue\t0\t1\t0\t1\nnil\n",
      support.output(result)
    )
  end)

  it("leaves values as they are", function()
    local x = cg.constant({ 1, 2 })
    support.same(
      { { 1, 2 }, { 1, 2 }, { 1, 2 } },
      support.evaluate({ hvd.allreduce(x), hvd.allgather(x), hvd.broadcast(x, 0) })
    )
  end)

  it("builds the graph of the wrapped optimizer, and passes on its slots", function()
    local function build(wrap)
      return cg.Graph():as_default(function()
        local w = cg.Variable(1)
        local optimizer = wrap(cg.train.AdamOptimizer())
        optimizer:minimize(w * w)
        local made = { optimizer:get_slot(w, "m").name, optimizer:get_slot_names(), #optimizer:variables() }
        return { made, w.graph:as_graph_def():SerializeToString() }
      end)
    end
    assert.are.same(build(function(plain) return plain end), build(hvd.DistributedOptimizer))
  end)

  it("refuses what it cannot do", function()
    local x, adam = cg.constant({ 1, 2 }), cg.train.AdamOptimizer()
    support.raises("ValueError", function() hvd.allreduce(cg.cast(x, cg.int32)) end, "average of integers")
    support.raises("ValueError", function() hvd.allreduce(x, { op = "Mean" }) end, '"Average"')
    support.raises(
      "ValueError",
      function() hvd.allreduce(x, { op = hvd.Sum, average = true }) end,
      "not both"
    )
    support.raises("ValueError", function() hvd.allreduce(x, { device_dense = "/gpu:0" }) end, "device_dense")
    support.raises(
      "UnimplementedError",
      function() hvd.allreduce(x, { compression = "fp16" }) end,
      "compression"
    )
    support.raises(
      "ValueError",
      function() cg.gradients(hvd.allreduce(x, { op = hvd.Max }), x) end,
      "only for Average and Sum"
    )
    support.raises("ValueError", function() hvd.allgather(1) end, "rank")
    support.raises("ValueError", function() hvd.broadcast(x, 1) end, "the ranks are 0 to 0")
    support.raises("TypeError", function() hvd.broadcast_variables({ x }, 0) end, "must hold Variables")
    support.raises(
      "TypeError",
      function() hvd.broadcast_variables({ cg.Variable("a") }, 0) end,
      "holds strings"
    )
    support.raises(
      "TypeError",
      function() hvd.DistributedOptimizer(cg.train.AdamOptimizer) end,
      "must be an Optimizer"
    )
    support.raises(
      "ValueError",
      function() hvd.DistributedOptimizer(adam, { backward_passes_per_step = 2 }) end,
      "must be 1"
    )
  end)
end)

describe("cg.distribute under a launcher", function()
  it("says how to get the MPI module if there is none", function()
    local folder = support.folder()
    local result =
      support.shell(("cp $cglua %s && PMI_SIZE=2 %s/cglua -e 'cg.distribute.init()'"):format(folder, folder))
    assert.are.equal(1, result.status)
    support.contains(result.err, "one of several ranks", "libopenmpi-dev")
  end)

  it("does not run an imported op as if it were alone", function()
    cg.distribute.init()
    cg.distribute.allreduce(1, { name = "mean" })
    local bytes = support.quietly(
      function() return cg.get_default_graph():as_graph_def():SerializeToString() end
    )
    local source = ("cg.import_graph_def(%q) print(cg.Session():run('import/mean:0'))"):format(bytes)
    assert.are.equal("1\n", support.output(support.run(source)))
    support.contains(support.run(source, { before = "PMI_SIZE=2" }).err, "call cg.distribute.init() first")
  end)
end)
