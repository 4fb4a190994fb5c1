local cg = require("cg")
local support = require("support")

describe("TensorFlow", function()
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
    assert.are.equal(ours, support.oracle("run_queues.py", folder, unpack(ops)))
  end)
end)
