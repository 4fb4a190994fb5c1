local cg = require("cg")
local ctrl_c = require("support.ctrl_c")
local support = require("support")
local raises = support.raises

-- Source that opens `writer` on the folder given to the script, and writes one summary.
local ONE_SUMMARY = [[
  local writer = cg.summary.FileWriter(arg[1])
  local summary = cg.Session():run(cg.summary.scalar("损失", 0.5))
  writer:add_summary(summary, 7)
]]

local function assert_has_the_summary(folder)
  local _, by_tag = support.events(folder)
  assert.are.same({ 0.5, 7 }, { by_tag["损失"][1].simple_value, by_tag["损失"][1].step })
end

describe("a FileWriter given messages", function()
  it("writes a GraphDef, a MetaGraphDef and a SessionLog", function()
    local folder, graph = support.folder(), cg.constant(1, { name = "one" }).graph
    local def, meta = graph:as_graph_def(), cg.train.export_meta_graph()
    cg.with(cg.summary.FileWriter(folder, { graph_def = def }), function(writer)
      writer:add_graph({ graph_def = def })
      writer:add_meta_graph(meta)
      writer:add_session_log(cg.SessionLog(cg.SessionLog.CHECKPOINT, "m"), 7)
      support.raises("TypeError", function() writer:add_graph(meta) end, "GraphDef")
      support.raises("TypeError", function() writer:add_meta_graph(graph) end, "MetaGraphDef")
    end)
    local events, bytes = support.events(folder), def:SerializeToString()
    assert.are.same({ bytes, bytes }, { events[2].graph_def, events[3].graph_def })
    assert.are.equal(meta:SerializeToString(), events[4].meta_graph_def)
    local last = events[5]
    assert.are.same({ 7, 3, "m" }, { last.step, last.session_log.status, last.session_log.checkpoint_path })
  end)
end)

describe("a FileWriter", function()
  it("writes the version, the graph, summaries and traces", function()
    local folder, sess, metadata = support.folder() .. "/new/run", cg.Session(), cg.RunMetadata()
    local summary = cg.summary.scalar("a", cg.random_uniform({}))
    cg.with(cg.summary.FileWriter(folder, sess.graph), function(writer)
      writer:add_summary(sess:run(summary, {}, cg.RunOptions(cg.RunOptions.FULL_TRACE), metadata), 3)
      writer:add_run_metadata(metadata, "step3")
      writer:add_summary(cg.Summary({ value = { { tag = "b", simple_value = 2 } } }), { global_step = 4 })
      raises("ValueError", function() writer:add_run_metadata(metadata, "step3") end, "already used")
    end)
    local events, by_tag = support.events(folder)
    assert.are.equal("brain.Event:2", events[1].file_version)
    support.contains(events[2].graph_def, "ScalarSummary", "_output_shapes")
    assert.are.same(
      { 3, "step3", 4 },
      { by_tag.a[1].step, events[4].tagged_run_metadata.tag, by_tag.b[1].step }
    )
  end)

  it("refuses what TensorBoard could not load", function()
    local writer = cg.summary.FileWriter(support.folder())
    raises("TypeError", function() writer:add_summary(cg.summary.scalar("a", 1)) end, "run it first")
    raises("ValueError", function() writer:add_summary("hello") end, "not a serialized Summary")
    raises(
      "ValueError",
      function() writer:add_summary(cg.Summary({ { tag = "\255", simple_value = 1 } })) end,
      "UTF-8"
    )
    raises("ValueError", function() writer:add_run_metadata(cg.RunMetadata(), "\255") end, "UTF-8")
    raises("TypeError", function() writer:add_summary("", 1.5) end, "whole number")
  end)

  local endings = { [""] = 0, ['error("stop")'] = 1, ["os.exit(3)"] = 3 }
  for ending, status in pairs(endings) do
    it("loses nothing when the script ends by " .. (ending == "" and "returning" or ending), function()
      local folder = support.folder()
      assert.are.equal(status, support.run(ONE_SUMMARY .. ending, { arguments = folder }).status)
      assert_has_the_summary(folder)
    end)
  end

  it("loses nothing on Ctrl-C", function()
    local folder = support.folder()
    local source = ONE_SUMMARY .. ctrl_c.SOON .. "while true do end"
    assert.are.equal(130, support.run(source, { arguments = folder }).status)
    assert_has_the_summary(folder)
  end)

  it("lets another process read an event at once, with the REPL idle", function()
    local folder = support.folder()
    local reader = support.script(
      ("for _, path in ipairs(cg.gfile.Glob('%s/*')) do "):format(folder)
        .. "for event in cg.train.summary_iterator(path) do io.stderr:write(event.step, ' ') end end"
    )
    local command = [[{ until [ -e %s/ready ]; do sleep 0.05; done; $cglua %s; } | $cglua -i %s %s]]
    local marks = support.folder()
    local writer = support.script(ONE_SUMMARY .. ("io.open('%s/ready', 'w')"):format(marks))
    assert.are.equal("0 7 ", support.shell(command:format(marks, reader, writer, folder)).err)
  end)

  it("keeps memory flat over a million events #slow", function()
    local out = support.output(support.run(support.PEAK_MB .. ONE_SUMMARY .. [[
      for step = 1, 100000 do writer:add_summary(summary, step) end
      local before = peak_mb()
      for step = 1, 1000000 do writer:add_summary(summary, step) end
      print(peak_mb() - before)
    ]], { arguments = support.folder() }))
    assert.is_true(tonumber(out) < 5, out)
  end)

  it("gives each of 100 writers a file, and the names sort in order of creation", function()
    local folder = support.folder()
    for k = 1, 100 do
      cg.with(
        cg.summary.FileWriter(folder),
        function(writer) writer:add_summary(cg.Summary({ { tag = "k", simple_value = k } })) end
      )
    end
    local _, by_tag = support.events(folder)
    assert.are.equal(100, #support.event_files(folder))
    for k = 1, 100 do
      assert.are.equal(k, by_tag.k[k].simple_value)
    end
  end)

  it("warns once of another live writer, in this process or another", function()
    local folder = support.folder()
    local three = support.run(
      "local w = {} for k = 1, 3 do w[k] = cg.summary.FileWriter(arg[1]) end",
      { arguments = folder }
    )
    assert.are.equal(1, select(2, three.err:gsub("warning", "")))
    support.contains(three.err, folder, "script.lua:2")
    local held = cg.summary.FileWriter(folder)
    support.contains(support.run(ONE_SUMMARY, { arguments = folder }).err, "another FileWriter")
    held:close()
    assert.are.equal(
      "",
      support.run(ONE_SUMMARY .. "writer:close() cg.summary.FileWriter(arg[1])", { arguments = folder }).err
    )
  end)

  for _, next_call in ipairs({ "writer:flush()", "" }) do
    it("warns and starts a new file after its folder is deleted " .. next_call, function()
      local folder = support.folder() .. "/logs"
      local source = ONE_SUMMARY
        .. "cg.gfile.DeleteRecursively(arg[1]) "
        .. next_call
        .. " writer:add_summary(summary, 7)"
      local result = support.run(source, { arguments = folder })
      assert.are.equal(1, select(2, result.err:gsub("was deleted", "")))
      assert.are.equal("brain.Event:2", support.events(folder)[1].file_version)
      assert_has_the_summary(folder)
    end)
  end

  it("can be opened 5,000 times with 256 descriptors, dropped or kept #slow", function()
    local source = [[
      local kept = {}
      for k = 1, 5000 do cg.summary.FileWriter(arg[1] .. "/" .. k % 500) end
      for k = 1, 300 do kept[k] = cg.summary.FileWriter(arg[1] .. "/kept" .. k) end
      assert(io.open(arg[0]))
    ]]
    support.output(support.run(source, { before = "ulimit -n 256;", arguments = support.folder() }))
  end)

  it("raises a failed write with its path and reason, and leaves only whole records", function()
    local folder = support.folder()
    local result = support.run(
      ONE_SUMMARY .. "for step = 8, 1000 do writer:add_summary(summary, step) end",
      { before = "ulimit -f 4;", arguments = folder }
    )
    assert.are.equal(1, result.status)
    support.contains(
      result.err,
      "ResourceExhaustedError",
      "cannot write to '" .. folder .. "/events.out.tfevents.",
      "File too large"
    )
    assert_has_the_summary(folder)
    local file = support.write(support.folder() .. "/file", "")
    raises(
      "FailedPreconditionError",
      function() cg.summary.FileWriter(file .. "/logs") end,
      file,
      "Not a directory"
    )
  end)

  it("takes paths literally, and refuses one with a NUL", function()
    local folder = support.folder() .. '/a [1] * "q" 日志'
    support.output(support.run(ONE_SUMMARY, { arguments = support.quote(folder) }))
    assert_has_the_summary(folder)
    raises("ValueError", function() cg.summary.FileWriter(folder .. "\0x") end, "NUL")
  end)

  it("warns that TensorFlow will not import UTF-8 names", function()
    local result = support.run(
      "cg.constant(1, { name = '层' }) cg.summary.FileWriter(arg[1], cg.get_default_graph())",
      { arguments = support.folder() }
    )
    support.contains(result.err, "'层'", "will not import")
  end)
end)

describe("summary_iterator", function()
  it("gives every whole record of a file cut at any byte, and tells a cut from a bad CRC", function()
    local folder = support.folder()
    cg.summary.FileWriter(folder):add_summary(cg.Summary({ { tag = "a", simple_value = 1 } }), 1)
    local bytes, path, first_size = support.read(support.event_files(folder)[1]), folder .. "/copy", 40
    local function read(contents)
      local count = 0
      local _, err = pcall(function()
        for _ in cg.train.summary_iterator(support.write(path, contents)) do
          count = count + 1
        end
      end)
      return count, err and err.code .. " " .. err.message
    end
    for size = 1, #bytes - 1 do
      local count, problem = read(bytes:sub(1, size))
      assert.are.equal(size >= first_size and 1 or 0, count)
      if size == first_size then
        assert.is_nil(problem)
      else
        support.contains(problem, "DataLossError", "truncated", "byte " .. count * first_size)
      end
    end
    support.contains(select(2, read(bytes:sub(1, -6) .. "x" .. bytes:sub(-4))), "bad CRC", "byte 40")
  end)
end)
