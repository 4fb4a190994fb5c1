local cg = require("cg")
local column = require("support.column")
local g = require("support.graph_text")
local support = require("support")

local function saved_model(folder)
  local x = cg.placeholder(cg.float32, { cg.None, 2 }, "x")
  local y = cg.name_scope(
    "net",
    function() return cg.identity(x * cg.Variable({ 1, 2 }, { name = "w" }), "y") end
  )
  local loss = cg.reduce_sum(cg.square(y))
  cg.train.AdamOptimizer(0.1):minimize(loss, cg.train.get_or_create_global_step())
  cg.metrics.mean(loss)
  for key, values in pairs({
    loss = { loss },
    sizes = { 1, 2 },
    rates = { 1, 0.5 },
    words = { "a\0" },
    chosen = cg.trainable_variables(),
  }) do
    for _, value in ipairs(values) do
      cg.add_to_collection(key, value)
    end
  end
  local sess, feeds = cg.Session(), { ["x:0"] = { { 1, 1 } } }
  sess:run(cg.global_variables_initializer())
  sess:run("Adam", feeds)
  return cg.train.Saver():save(sess, folder .. "/model"), sess, feeds
end

local function names_of(list) return column(list, "name") end

describe("import_meta_graph", function()
  it("gives a graph that goes on training with the same bits, and its collections", function()
    local prefix, original, feeds = saved_model(support.folder())
    cg.reset_default_graph()
    local sess = cg.Session()
    cg.train.import_meta_graph(prefix .. ".meta"):restore(sess, prefix)
    local fetches = { "Adam", "net/w:0", "global_step:0" }
    support.same(original:run(fetches, feeds), sess:run(fetches, feeds))
    assert.are.same(original.graph:get_all_collection_keys(), sess.graph:get_all_collection_keys())
    for _, key in ipairs(sess.graph:get_all_collection_keys()) do
      local before, after = original.graph:get_collection(key), cg.get_collection(key)
      local are_nodes = type(before[1]) == "table"
      assert.are.same(are_nodes and names_of(before) or before, are_nodes and names_of(after) or after, key)
    end
    assert.are.equal(cg.trainable_variables()[1], cg.get_collection("chosen")[1])
    assert.are.equal(2, sess:run(cg.train.get_global_step()))
  end)

  it("gives variables that can be initialized, loaded and trained anew", function()
    local prefix, _, feeds = saved_model(support.folder())
    cg.reset_default_graph()
    cg.train.import_meta_graph(prefix)
    local train = cg.train.MomentumOptimizer(0.25, 0.9):minimize(cg.get_collection("loss")[1])
    local sess, w = cg.Session(), cg.trainable_variables()[1]
    sess:run(cg.global_variables_initializer())
    support.same({ 0.5, 1 }, sess:run({ train, w }, feeds)[2])
    w:load({ 3, 4 }, sess)
    support.same({ 3, 4 }, cg.train.load_variable(cg.train.Saver():save(sess, prefix), "net/w"))
  end)

  it("puts two copies side by side, with their own inputs", function()
    local prefix, original = saved_model(support.folder())
    local expected = original:run("net/y:0", { ["x:0"] = { { 2, 2 } } })
    cg.reset_default_graph()
    local sess = cg.Session()
    for _, scope in ipairs({ "a", "b" }) do
      local options = { import_scope = scope, input_map = { ["x:0"] = cg.fill({ 1, 2 }, 2) } }
      cg.train.import_meta_graph(prefix .. ".index", options):restore(sess, prefix)
      support.same(expected, sess:run(scope .. "/net/y:0"))
    end
    assert.are.same({ "a/net/w:0", "b/net/w:0" }, names_of(cg.trainable_variables()))
  end)

  it("reads text, makes a Saver if the file has none, and gives nil without variables", function()
    local prefix, original = saved_model(support.folder())
    cg.train.export_meta_graph(prefix .. ".txt", { as_text = true })
    support.contains(support.read(prefix .. ".txt"), 'key: "trainable_variables"')
    cg.reset_default_graph()
    local sess = cg.Session()
    cg.train.import_meta_graph(prefix .. ".txt", { import_scope = "old" }):restore(sess, prefix)
    support.same(original:run("net/w:0"), sess:run("old/net/w:0"))
    cg.reset_default_graph()
    cg.constant(1)
    assert.is_nil(cg.train.import_meta_graph(cg.train.export_meta_graph()))
  end)

  it("gives queues whose runners can be started", function()
    local batch = cg.train.batch({ cg.train.range_input_producer(3, { shuffle = false }):dequeue() }, 4)
    cg.add_to_collection("batch", batch)
    local meta = cg.train.export_meta_graph()
    cg.reset_default_graph()
    cg.train.import_meta_graph(meta)
    local sess = cg.Session()
    support.raises(
      "FailedPreconditionError",
      function() sess:run(cg.get_collection("batch")) end,
      "start_queue_runners"
    )
    cg.train.start_queue_runners(sess)
    support.same({ { 0, 1, 2, 0 } }, sess:run(cg.get_collection("batch")))
  end)

  it("keeps a loop without back_prop so, ours or TensorFlow's", function()
    local x = cg.placeholder(cg.float32, {}, "x")
    cg.identity(
      cg.while_loop(
        function(y) return cg.less(y, 9) end,
        function(y) return y * x end,
        { x },
        { back_prop = false }
      ),
      "ours"
    )
    local meta = cg.train.export_meta_graph()
    g.doubling_loop(g.doubling_loop(meta.graph_def.node, "free", "x"), "frozen", "x")
    local encode = require("cg.native").encode
    local inner = encode(
      "ControlFlowContextDef",
      { while_ctxt = encode("WhileContextDef", { pivot_name = "frozen/LoopCond:0" }) }
    )
    local outer = encode(
      "WhileContextDef",
      { pivot_name = "free/LoopCond:0", back_prop = true, nested_contexts = { inner } }
    )
    meta.collection_def.while_context = { bytes_list = { value = { outer } } }
    cg.reset_default_graph()
    cg.train.import_meta_graph(meta)
    local function has_gradient(name)
      local graph = cg.get_default_graph()
      return cg.gradients(graph:get_tensor_by_name(name), graph:get_tensor_by_name("x:0"))[1] ~= false
    end
    assert.are.same(
      { false, false, true },
      { has_gradient("ours:0"), has_gradient("frozen/Exit:0"), has_gradient("free/Exit:0") }
    )
  end)

  it("refuses the options that it lacks, with a Saver or without", function()
    cg.Variable(1)
    local saver = cg.train.Saver()
    for _, name in ipairs({ "clear_extraneous_savers", "strip_default_attrs", "save_debug_info" }) do
      support.raises("UnimplementedError", function() cg.train.export_meta_graph({ [name] = true }) end, name)
      support.raises("UnimplementedError", function() saver:export_meta_graph({ [name] = true }) end, name)
      assert.are.equal(
        "save/restore_all",
        saver:export_meta_graph({ [name] = false }).saver_def.restore_op_name
      )
    end
  end)

  it("lets a new Saver store the parts of a partitioned variable as one", function()
    for k = 0, 1 do
      local part = cg.Variable({ { k, k } }, { name = "e/part_" .. k })
      part._slice = { full_name = "e", full_shape = { 2, 2 }, var_offset = { k, 0 }, var_shape = { 1, 2 } }
    end
    local meta, folder = cg.train.export_meta_graph(), support.folder()
    cg.reset_default_graph()
    cg.train.import_meta_graph(meta, { import_scope = "s" })
    local sess = cg.Session()
    sess:run(cg.global_variables_initializer())
    cg.train.Saver():save(sess, folder .. "/model")
    support.same({ { 0, 0 }, { 1, 1 } }, cg.train.load_variable(folder, "s/e"))
    cg.reset_default_graph()
    cg.train.import_meta_graph(folder):restore(cg.Session(), folder)
    support.raises("ValueError", function() cg.train.Saver():save(sess, folder .. "/.") end, "names a folder")
  end)

  it("says what is wrong with a file", function()
    local folder = support.folder()
    local prefix = saved_model(folder)
    local graph = cg.train.write_graph(cg.get_default_graph(), folder, "g.pb", false)
    local cut = support.write(folder .. "/cut.meta", support.read(prefix .. ".meta"):sub(1, 5000))
    for path, problem in pairs({
      [graph] = "import_graph_def",
      [cut] = "cut short",
      [support.write(folder .. "/empty", "")] = "is empty",
    }) do
      support.raises("DataLossError", function() cg.train.import_meta_graph(path) end, path, problem)
    end
    support.raises(
      "NotFoundError",
      function() cg.train.import_meta_graph(folder .. "/none.meta") end,
      "none.meta"
    )
  end)
end)

describe("export_meta_graph", function()
  it("exports a scope, whose inputs an import must give", function()
    saved_model(support.folder())
    local meta = cg.train.export_meta_graph({
      export_scope = "net",
      collection_list = { "trainable_variables", "loss" },
    })
    cg.reset_default_graph()
    support.raises(
      "ValueError",
      function() cg.train.import_meta_graph(meta) end,
      "$unbound_inputs_x",
      "input_map"
    )
    cg.train.import_meta_graph(meta, { input_map = { ["$unbound_inputs_x"] = cg.constant({ 3, 3 }) } })
    assert.are.same({ "trainable_variables" }, cg.get_default_graph():get_all_collection_keys())
    local sess = cg.Session()
    sess:run(cg.variables_initializer(cg.trainable_variables()))
    support.same({ 3, 6 }, sess:run("y:0"))
  end)

  it("clears devices, and warns once of a collection that it must leave out", function()
    cg.device("/gpu:0", function() return cg.constant(1) end)
    cg.add_to_collection("notes", {})
    local meta, warnings = support.quietly(function()
      cg.train.export_meta_graph()
      return cg.train.export_meta_graph({ clear_devices = true })
    end)
    assert.are.equal("", meta.graph_def.node[1].device)
    assert.are.equal(1, select(2, warnings:gsub("the collection 'notes' is not exported", "")))
  end)
end)
