local cg = require("cg")
local graphs = require("cg.board.graphs")
local native = require("cg.native")
local shown = require("support.shown_graphs")
local support = require("support")

local function from_nodes(nodes, functions)
  local def = { node = nodes, library = { ["function"] = functions } }
  return shown.index(graphs.graph("graph_def", native.encode("GraphDef", def)))
end

local function here() return debug.getinfo(2, "S").source:sub(2) .. ":" .. debug.getinfo(2, "l").currentline end

describe("the board's form of a graph", function()
  it("has each node's op, inputs, device, shapes, attributes and line", function()
    local x, x_line = cg.placeholder(cg.float32, { cg.None, 4 }, "x"), here()
    local halves, split_line = cg.split(x, 2, 1), here()
    cg.device("/cpu:0", function()
      cg.control_dependencies({ x }, function() cg.matmul(halves[1], halves[2], { transpose_b = true }) end)
    end)
    cg.placeholder(cg.int32, { name = "any" })
    local nodes = shown.of_default_graph()
    assert.are.same({ "Placeholder", x_line, split_line }, { nodes.x.op, nodes.x.source, nodes.split.source })
    assert.are.same({ { -1, 2 }, { -1, 2 } }, nodes.split.shapes)
    assert.are.same({ false }, nodes.any.shapes)
    assert.are.same({ dtype = "float32", shape = "[?, 4]" }, nodes.x.attr)
    assert.are.same({ "data split:0", "data split:1", "control x:0" }, nodes.MatMul.edges)
    assert.are.same({ "/device:CPU:0", "true" }, { nodes.MatMul.device, nodes.MatMul.attr.transpose_b })
  end)

  it("abbreviates constants", function()
    local cases = {
      { 0.5, "float32: 0.5" },
      { cg.array({ { 1, 2 }, { 3, 4 } }, cg.int32), "int32 [2, 2]: [1, 2, 3, 4]" },
      {
        cg.np.ones({ 100, 100 }, cg.float32),
        "float32 [100, 100]: [1, 1, 1, 1, 1, 1, 1, 1, … 10000 in all]",
      },
      { cg.np.zeros({ 0 }, cg.float32), "float32 [0]: []" },
      { cg.array({ false, true }), "bool [2]: [false, true]" },
      { "a" .. ("é"):rep(500), 'string: "a' .. ("é"):rep(99) .. '…"' },
      { "\0\1\255", "string: <3 bytes>" },
    }
    for k, case in ipairs(cases) do
      cg.constant(case[1], { name = "c" .. k })
    end
    local nodes = shown.of_default_graph()
    for k, case in ipairs(cases) do
      assert.are.equal(case[2], nodes["c" .. k].attr.value)
    end
  end)

  it("marks the variables that an op changes", function()
    local counts = {
      Assign = 1,
      AssignSubVariableOp = 1,
      ScatterNdUpdate = 1,
      ResourceScatterMax = 1,
      ResourceStridedSliceAssign = 1,
      CountUpTo = 1,
      ApplyGradientDescent = 1,
      ApplyMomentum = 2,
      ApplyAdam = 3,
      SparseApplyRMSProp = 3,
      ResourceSparseApplyAdagradV2 = 2,
      ResourceApplyAdamWithAmsgrad = 4,
      ScatterNd = 0,
      TensorScatterAdd = 0,
      ReadVariableOp = 0,
      ResourceGather = 0,
      ResourceAccumulatorApplyGradient = 0,
    }
    for op, count in pairs(counts) do
      local nodes =
        from_nodes({ { name = "v" }, { name = "n", op = op, input = { "v", "v", "v", "v", "v" } } })
      assert.are.equal(count, select(2, table.concat(nodes.n.edges):gsub("reference", "")), op)
    end
  end)

  it("puts the bodies of loops and branches under their nodes, with their lines", function()
    local total, line = cg.Variable(0.0, { name = "total" }), nil
    cg.while_loop(function(k) return cg.less(k, 3) end, function(k)
      return cg.cond(cg.equal(k, 1), function()
        local added = cg.assign_add(total, 1, { name = "added" })
        return cg.control_dependencies({ added }, function() return k + 1 end)
      end, function()
        k, line = cg.add(k, 2, "skip"), here()
        return k
      end)
    end, { cg.constant(0, cg.int32) }, { name = "loop" })
    local nodes = support.quietly(shown.of_default_graph)
    local skip, added = nodes["loop/body/cond/else_branch/skip"], nodes["loop/body/cond/then_branch/added"]
    assert.are.same({ "AddV2", line }, { skip.op, skip.source })
    assert.are.equal("Less", nodes["loop/cond/Less"].op)
    support.contains(
      table.concat(nodes["loop/body/cond"].edges, "\n"),
      "result loop/body/cond/else_branch/skip:0"
    )
    support.contains(table.concat(nodes.loop.edges, "\n"), "reference total:0")
    local changed, steps = added, 0
    while changed.name ~= "total" do
      assert.are.equal("reference", changed.inputs[1].kind)
      changed, steps = nodes[changed.inputs[1].node + 1], steps + 1
    end
    assert.are.equal(3, steps)
  end)

  it("numbers the outputs that a function names", function()
    local call =
      { name = "call", op = "PartitionedCall", input = { "x" }, attr = { f = { func = { name = "f" } } } }
    local nodes = from_nodes({ { name = "x" }, call }, {
      {
        signature = { name = "f", input_arg = { { name = "a" } }, output_arg = { { name = "r" } } },
        node_def = { { name = "top", op = "TopKV2", input = { "a" } } },
        ret = { r = "top:indices:0" },
      },
    })
    assert.are.same({ "data x:0", "result call/top:1" }, nodes.call.edges)
    assert.are.same({ "data call/a:0" }, nodes["call/top"].edges)
    assert.are.same({ "data x:0" }, nodes["call/a"].edges)
  end)

  it("limits the copies of functions that call themselves", function()
    local function recursive(calls)
      local body = {}
      for k = 1, calls do
        body[k] = { name = "n" .. k, op = "f" }
      end
      return from_nodes({ { name = "top", op = "f" } }, { { signature = { name = "f" }, node_def = body } })
    end
    local deep, wide = recursive(1), recursive(10)
    assert.are.equal(13, #deep)
    support.contains(deep[#deep].note, "too deeply")
    assert.are.equal(30001, #wide)
    support.contains(wide[#wide].note, "at most 30000")
  end)

  it("keeps cycles, dangling inputs, duplicates and odd names", function()
    local nodes = from_nodes({
      { name = "a", input = { "b:2", "gone:1", "^lost", "c:1" } },
      { name = "b", input = { "a" } },
      { name = "b" },
      { name = "c:1" },
    })
    assert.are.same({
      { node = 1, output = 2, kind = "data" },
      { missing = "gone:1", output = 0, kind = "data" },
      { missing = "lost", output = 0, kind = "control" },
      { node = 3, output = 0, kind = "data" },
    }, nodes[1].inputs)
    assert.are.equal(4, #nodes)
  end)

  it("comes from a meta graph too, and from each function of a trace", function()
    cg.no_op("nothing")
    local meta = graphs.graph("meta_graph_def", cg.train.export_meta_graph():SerializeToString())
    assert.are.equal("nothing", meta.nodes[1].name)
    local traced = { pre_optimization_graph = { node = { { name = "a" }, { name = "b", input = { "a" } } } } }
    local bytes = native.encode("RunMetadata", { function_graphs = { traced, {}, traced } })
    assert.are.same(
      { "data graph_2/a:0" },
      shown.index(graphs.graph("run_metadata", bytes))["graph_2/b"].edges
    )
  end)

  it("is refused for bytes that are no graph", function()
    support.raises("DataLossError", function() graphs.graph("graph_def", "\255\255\255") end, "GraphDef")
  end)

  it("has the nodes that TensorFlow counts in other people's files", function()
    support.needs(pending, "real")
    for case, count in pairs({ ["events-keras"] = 80, ["events-pytorch"] = 59 }) do
      local found
      for event in cg.train.summary_iterator(support.event_files(support.real_folder .. "/" .. case)[1]) do
        found = event.graph_def and graphs.graph("graph_def", event.graph_def) or found
      end
      assert.are.equal(count, #found.nodes)
    end
    local meta = support.read(support.real_folder .. "/model-rnn-stock/amzn_model.ckpt.meta")
    assert.are.equal(430, #graphs.graph("meta_graph_def", meta).nodes)
  end)
end)

describe("the board's form of a trace", function()
  it("has the time, memory and shapes of each node that ran", function()
    local x, metadata = cg.placeholder(cg.float32, { cg.None, 3 }), cg.RunMetadata()
    local options = cg.RunOptions({ trace_level = cg.RunOptions.FULL_TRACE })
    cg.Session()
      :run(cg.tanh(x), { [x] = cg.np.ones({ 2, 3 }) }, { options = options, run_metadata = metadata })
    local recorded = metadata.step_stats.dev_stats[1]
    local costs = graphs.trace(metadata:SerializeToString()).nodes
    assert.are.same({
      name = "Tanh",
      device = recorded.device,
      runs = 1,
      micros = recorded.node_stats[#costs].all_end_rel_micros,
      bytes = 24,
      shapes = { { 2, 3 } },
    }, costs[#costs])
  end)

  it("adds up the runs of a node, but not a GPU's second list of them", function()
    local run = { node_name = "n", all_end_rel_micros = 5, memory = { { total_bytes = 8 } }, output = { {} } }
    local devices = {
      { device = "/device:GPU:0/stream:all", node_stats = { run } },
      { device = "/device:GPU:0", node_stats = { run, run } },
    }
    assert.are.same(
      { { name = "n", device = "/device:GPU:0", runs = 2, micros = 10, bytes = 16, shapes = { false } } },
      graphs.trace(native.encode("RunMetadata", { step_stats = { dev_stats = devices } })).nodes
    )
    assert.are.same({ nodes = {} }, graphs.trace(""))
  end)
end)
