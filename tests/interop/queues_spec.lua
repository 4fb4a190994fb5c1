local cg = require("cg")
local support = require("support")

describe("TensorFlow", function()
  it("reads our record files, and we read its", function()
    support.needs(pending, "oracle")
    local folder, records = support.folder(), { "", "\0\255", ("long"):rep(100000) }
    for k = 1, 20000 do
      table.insert(records, tostring(k * k % 99991))
    end
    for _, compression in ipairs({ "", "GZIP", "ZLIB" }) do
      cg.with(cg.io.TFRecordWriter(folder .. "/ours." .. compression, compression), function(writer)
        for k, record in ipairs(records) do
          writer:write(record)
          if k == 100 then writer:flush() end
        end
      end)
    end
    assert.are.equal(("20003 records\n"):rep(3), support.oracle("record_files.py", folder))
    for _, compression in ipairs({ "", "GZIP", "ZLIB" }) do
      local theirs = {}
      for record in cg.io.tf_record_iterator(folder .. "/theirs." .. compression, compression) do
        table.insert(theirs, record)
      end
      assert.are.same(records, theirs)
    end
    assert.is_true(support.read(folder .. "/ours.") == support.read(folder .. "/theirs."))
  end)

  it("runs an exported pipeline with its own threads, and gets our batches", function()
    support.needs(pending, "oracle")
    local folder, paths = support.folder(), {}
    for k = 1, 4 do
      paths[k] = support.write(support.folder() .. "/lines", ("title\n%da\r\n%db"):format(k, k))
    end
    local _, line = cg.TextLineReader(1):read(cg.train.string_input_producer(paths, 3, true, 11))
    local result = cg.identity(cg.train.batch({ line }, 5, { allow_smaller_final_batch = true }), "result")
    local sess, ops, ours = cg.Session(), {}, ""
    sess:run(cg.group(cg.local_variables_initializer(), { name = "initialize" }))
    for k, runner in ipairs(cg.get_collection(cg.GraphKeys.QUEUE_RUNNERS)) do
      ops[2 * k - 1], ops[2 * k] = runner.enqueue_ops[1].name, runner.close_op.name
    end
    cg.summary.FileWriter(folder, sess.graph):close()
    cg.train.start_queue_runners(sess)
    for _ = 1, 5 do
      ours = ours .. table.concat(sess:run(result):totable(), " ") .. "\n"
    end
    assert.are.equal(ours, support.oracle("run_pipeline.py", folder, unpack(ops)))
  end)
end)
