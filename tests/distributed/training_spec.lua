local cg = require("cg")
local ranks = require("support.ranks")
local support = require("support")

-- The arguments are a folder, the step after which rank 1 is killed, and whether only rank 0 names the folder. Dropout,
-- the iterator and the reader differ by rank, so the result depends on the state of each.
local MONITORED = [[
  cg.np.random.seed(rank)
  cg.set_random_seed(rank)
  local reader = cg.datasets.fashion_mnist.read_data_sets({ validation_size = 59900 }).train:shard(size, rank)
  local noise = cg.data.Dataset.range(50):shard(size, rank):shuffle(20):repeat_():make_one_shot_iterator():get_next()
  local x = cg.placeholder(cg.float32, { cg.None, 784 })
  local loss = cg.reduce_mean((cg.layers.dense(cg.nn.dropout(x, 0.5), 2) - cg.cast(noise, cg.float32)) ^ 2)
  cg.summary.scalar("loss", loss)
  local step = cg.train.get_or_create_global_step()
  local train = hvd.DistributedOptimizer(cg.train.AdamOptimizer(0.01)):minimize(loss, step)
  local session = cg.train.MonitoredTrainingSession({
    is_chief = rank == 0, checkpoint_dir = (rank == 0 or not arg[3]) and arg[1] or nil,
    save_checkpoint_steps = 10, save_summaries_steps = 1,
    hooks = { cg.train.StopAtStepHook({ last_step = 35 }), arg[3] and hvd.BroadcastGlobalVariablesHook(0) },
  })
  cg.with(session, function(sess)
    while not sess:should_stop() do
      if sess:run({ step, train }, { [x] = reader:next_batch(8) })[1] == tonumber(arg[2]) and rank == 1 then
        os.execute("kill -9 $PPID")
      end
    end
    say(require("cg.native").fingerprint(sess:raw_session():run("dense/kernel:0")))
  end)
  say(cg.train.load_variable(arg[1], "global_step"))]]

describe("monitored training", function()
  local unbroken
  lazy_setup(function() unbroken = ranks.said(2, MONITORED, { arguments = support.folder() .. " 0" }) end)

  for title, style in pairs({ ["all ranks name"] = "", ["only rank 0 names"] = "only" }) do
    it("resumes after kills with the bits of an unbroken job, if " .. title .. " the folder", function()
      local folder = support.folder()
      local function run(killed_at)
        return ranks.run(2, MONITORED, { arguments = ("%s %d %s"):format(folder, killed_at, style) })
      end
      assert.are_not.equal(0, run(4).status)
      assert.are_not.equal(0, run(27).status)
      local last = run(0)
      assert.are.equal(("Resuming at step 20, from %s/model.ckpt-20\n"):format(folder), last.err)
      assert.are.equal(unbroken[1], unbroken[2])
      assert.are.same(unbroken, last.said)
      assert.are.equal(3, #support.event_files(folder))
      assert.are.same(unbroken, run(0).said)
    end)
  end

  it("goes on with another number of ranks, or alone", function()
    for count, warning in pairs({ [3] = "the state of 2 ranks, not of 3", [1] = "starts from its beginning" }) do
      local folder = support.folder()
      ranks.run(2, MONITORED, { arguments = folder .. " 15" })
      local result = ranks.run(count, MONITORED, { arguments = folder .. " 0" })
      assert.are.equal(0, result.status, result.err)
      support.contains(result.err, "Resuming at step 10", warning)
      support.contains(result.said[count], "\n35")
    end
  end)

  it("never gives rank 0's random numbers to another rank that restores its checkpoint", function()
    local source = [[
      cg.np.random.seed(rank)
      local step = cg.train.get_or_create_global_step():assign_add(1)
      for _ = 1, 2 do
        local hooks = { cg.train.CheckpointSaverHook(arg[1], { save_steps = 1 }) }
        cg.with(cg.train.SingularMonitoredSession(hooks, { checkpoint_dir = arg[1] }), function(sess)
          hvd.barrier()
          say(cg.np.random.rand(1), sess:run(step))
        end)
        hvd.barrier()
      end]]
    local said = ranks.said(2, source, { arguments = support.folder() })
    assert.are_not.equal(assert(said[1]:match("\n(.*) 2$")), assert(said[2]:match("\n(.*) 2$")))
  end)

  local COUNTING = [[
    local step, w = cg.train.get_or_create_global_step(), cg.Variable(0)
    local x = cg.data.Dataset.range(%s):make_one_shot_iterator():get_next()
    local train = hvd.DistributedOptimizer(cg.train.GradientDescentOptimizer(1)):minimize(w * cg.cast(x, cg.float32), step)
    local stopper = { after_run = function(_, run) if %s then run:request_stop() end end }
    cg.with(cg.train.MonitoredTrainingSession({ checkpoint_dir = arg[1], hooks = { stopper } }), function(sess)
      while not sess:should_stop() do sess:run(train) end
    end)
    say(cg.train.load_variable(arg[1], "global_step"))]]

  it("ends on all ranks when the input of one does, or a hook stops one", function()
    for _, case in ipairs({
      { "5 + rank", "false" },
      { "7 - rank", "false" },
      { "9", "rank == 1 and run.session:run(step) == 5" },
    }) do
      assert.are.same(
        { "5", "5", "5" },
        ranks.said(3, COUNTING:format(unpack(case)), { arguments = support.folder() })
      )
    end
  end)
end)

describe("only rank 0 writes", function()
  it("summaries and checkpoints", function()
    local folder = support.folder()
    local source = [[
      local own, w, sess = arg[1] .. "/" .. rank, cg.Variable(rank), cg.Session()
      sess:run(w.initializer)
      local writer = cg.summary.FileWriter(own, sess.graph)
      writer:add_summary(sess:run(cg.summary.scalar("w", w)), 1)
      cg.projector.visualize_embeddings(writer, cg.projector.ProjectorConfig())
      writer:flush() writer:close() writer:reopen() writer:close()
      say(cg.train.Saver():save(sess, own .. "/model", 1):sub(#arg[1] + 1))
      local step = cg.train.get_or_create_global_step():assign_add(1)
      cg.with(cg.train.MonitoredTrainingSession({ checkpoint_dir = own .. "/more" }), function(monitored) monitored:run(step) end)]]
    assert.are.same({ "/0/model-1", "/1/model-1" }, ranks.said(2, source, { arguments = folder }))
    assert.are.same({ "0" }, cg.gfile.ListDirectory(folder))
    assert.are.equal(0, select(2, support.events(folder .. "/0")).w[1].simple_value)
    assert.are.equal(1, cg.train.load_variable(folder .. "/0/more", "global_step"))
  end)
end)

describe("a plain Saver", function()
  it(
    "resumes on rank 0 alone, warns once of the graph, and writes one that one process can train on",
    function()
      local source = [[
      local w = cg.Variable(8 * rank, { name = "w" })
      local train = hvd.DistributedOptimizer(cg.train.GradientDescentOptimizer(0.25)):minimize((w - 8 - 16 * rank) ^ 2)
      local saver, sess = cg.train.Saver(), cg.Session()
      sess:run(w.initializer)
      if rank == 0 and cg.train.latest_checkpoint(arg[1]) then saver:restore(sess, arg[1]) end
      sess:run(hvd.broadcast_global_variables(0))
      sess:run(train)
      saver:save(sess, arg[1] .. "/model")
      say(sess:run(w))]]
      local how = { arguments = support.folder() }
      assert.are.same({ "8", "8" }, ranks.said(2, source, how))
      local resumed = ranks.run(2, source, how)
      assert.are.same({ "12", "12" }, resumed.said)
      assert.are.equal(1, select(2, resumed.err:gsub("TensorFlow will not run", "")))
      local imports = [[
      local sess = cg.Session()
      cg.train.import_meta_graph(arg[1] .. "/model.meta"):restore(sess, arg[1])
      sess:run(cg.get_collection("train_op"))
      say(sess:run("w:0"))]]
      assert.are.same({ "10" }, ranks.said(nil, imports, how))
    end
  )
end)

describe("examples/mnist_distributed.lua", function()
  it("learns with two ranks, and without mpirun", function()
    support.needs(pending, "mnist")
    for _, launcher in ipairs({ ranks.MPIRUN .. " -n 2", "" }) do
      local folder = support.folder()
      local command = "%s $cglua --seed 1 examples/mnist_distributed.lua --last_step 500 --model_dir %s"
      local out = support.output(support.shell(command:format(launcher, folder)))
      assert.is_true(tonumber(out:match("^Loss at step 500: %S+\nTest accuracy: (%S+)\n$")) > 0.96, out)
      assert.are.equal(1, #support.event_files(folder))
    end
  end)
end)
