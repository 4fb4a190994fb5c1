local cg = require("cg")
local g = require("support.graph_text")
local support = require("support")

local function squaring()
  return cg.GraphDef({
    node = { g.node("y", "Square", { "x" }), g.placeholder("x"), g.node("done", "NoOp", { "^y" }, {}) },
  })
end

describe("import_graph_def", function()
  it("names the nodes as TensorFlow does, whatever their order", function()
    local function name_of_y(name) return cg.import_graph_def(squaring(), nil, { "y:0" }, name)[1].name end
    assert.are.same({ "import/y:0", "import_1/y:0", "net/y:0", "y:0", "y_1:0", "s/y:0" }, {
      name_of_y(),
      name_of_y(),
      name_of_y("net"),
      name_of_y(""),
      name_of_y(""),
      cg.name_scope("s", function() return name_of_y("") end),
    })
    assert.are.equal(9, cg.Session():run("y_1:0", { ["x_1:0"] = 3 }))
    assert.is_nil(cg.import_graph_def(squaring()))
  end)

  it("returns Tensors and Operations, and replaces inputs", function()
    local v = cg.Variable({ 2, 3 })
    local y, done, x = unpack(cg.import_graph_def(squaring(), { ["x:0"] = v }, { "y:0", "done", "x:0" }))
    assert.are.same({ "NoOp", v:value() }, { done.type, x })
    support.same({ { 4, 9 }, { 4, 6 } }, support.evaluate({ y, cg.gradients(y, v)[1] }))
  end)

  it("works inside a loop and a dataset's function", function()
    local function square(x) return cg.import_graph_def(squaring(), { x = x }, { "y:0" })[1] end
    support.same({ 1, 4 }, support.evaluate(cg.map_fn(square, cg.constant({ 1, 2 }))))
    assert.are.equal(9, cg.data.Dataset.from_tensor_slices(cg.array({ 3 })):map(square):each()())
  end)

  it("refuses what is wrong with the file or the call, and adds no node", function()
    local x = g.placeholder("x")
    for message, arguments in pairs({
      ["two nodes have the name 'x'"] = { { x, x } },
      ["which is no node; did you mean 'x'"] = { { x, g.node("y", "Neg", { "xx" }) } },
      ["has a cycle"] = { { x, g.node("a", "Neg", { "b" }), g.node("b", "Add", { "a", "x" }) } },
      ["not a valid name"] = { { g.placeholder("a b") } },
      ["not the name of a tensor"] = { { x, g.node("y", "Neg", { "x:-1" }) } },
      ["return_elements names 'y'"] = { { x }, nil, { "y:0" } },
      ["input_map names 'y'"] = { { x }, { y = 1 } },
    }) do
      local def = cg.GraphDef({ node = arguments[1] })
      support.raises(
        "ValueError",
        function() cg.import_graph_def(def, arguments[2], arguments[3], "n") end,
        message
      )
    end
    assert.are.same({}, cg.get_default_graph():get_operations())
    support.raises("TypeError", function() cg.import_graph_def(cg.Graph()) end, "as_graph_def")
  end)

  it("refuses an input_map of the wrong type or shape, on the user's line", function()
    local def = cg.GraphDef({
      node = { g.placeholder("x"), g.const("w", { { 1 }, { 2 } }), g.node("y", "MatMul", { "x", "w" }) },
    })
    local wide, whole = cg.zeros({ 1, 3 }), cg.constant(1, cg.int32)
    support.raises(
      "ValueError",
      function() cg.import_graph_def(def, { input_map = { x = wide } }) end,
      "import_spec.lua",
      "MatMul 'y'"
    )
    support.raises(
      "ValueError",
      function() cg.import_graph_def(squaring(), { input_map = { x = whole } }) end,
      "'x:0', which is float32"
    )
  end)

  it("runs nothing", function()
    local path = support.folder() .. "/made"
    local nodes = {
      g.const("path", path),
      g.const("no", false),
      g.node("write", "WriteFile", { "path", "path" }, {}),
      g.node("read", "ReadFile", { "path" }, {}),
      g.node("check", "Assert", { "no", "path" }, {}),
      g.node("call", "PyFunc", {}, { token = { s = "queue" }, Tout = { list = { type = { 1, 3 } } } }),
    }
    local sess = g.import(nodes)
    assert.is_false(cg.gfile.Exists(path))
    support.raises("UnimplementedError", function() sess:run("call:1") end, "PyFunc 'call'")
    sess:run("write")
    assert.are.equal(path, sess:run("read:0"))
  end)

  it("takes a shape without axes as unknown only in old files, and fills in short constants", function()
    local function placeholder_in(producer)
      local node = g.node("x", "Placeholder", {}, { dtype = g.FLOAT, shape = { shape = {} } })
      local def = cg.GraphDef({ node = { node }, versions = { producer = producer } })
      return tostring(cg.import_graph_def(def, nil, { "x:0" })[1].shape)
    end
    assert.are.same(
      { "<unknown>", "<unknown>", "()" },
      { placeholder_in(0), placeholder_in(21), placeholder_in(22) }
    )
    local function short(name, values)
      local tensor = { dtype = 1, tensor_shape = { dim = { { size = 4 } } }, float_val = values }
      return g.node(name, "Const", {}, { dtype = g.FLOAT, value = { tensor = tensor } })
    end
    support.same(
      { { 0, 0, 0, 0 }, { 1, 2, 2, 2 } },
      g.import({ short("a", {}), short("b", { 1, 2 }) }):run({ "a:0", "b:0" })
    )
  end)

  it("runs on the CPU what asks for its author's GPU", function()
    local node = g.const("c", 1)
    node.device = "/job:worker/device:GPU:1"
    assert.are.equal(1, g.import({ node }):run("c:0"))
    assert.are.equal(node.device, cg.get_default_graph():get_operation_by_name("c").device)
  end)

  it("takes a chain far deeper than any stack, also inside a branch", function()
    local nodes = { g.placeholder("x"), g.placeholder("p", g.BOOL), g.node("n0", "Switch", { "x", "p" }) }
    for k = 20000, 1, -1 do
      table.insert(nodes, g.node("n" .. k, "Neg", { k == 1 and "n0:1" or "n" .. k - 1 }))
    end
    table.insert(nodes, g.node("y", "Merge", { "n0", "n20000" }))
    table.insert(nodes, g.node("side", "Identity", { "y:1" }, {}))
    support.same({ 3, 1 }, g.import(nodes):run({ "y:0", "side:0" }, { ["x:0"] = 3, ["p:0"] = true }))
  end)
end)

describe("a node that cannot be built", function()
  local function with_strangers()
    return g.import({
      g.placeholder("x"),
      g.node("wave", "DecodeSound", { "x" }, { rate = { i = 8000 } }),
      g.node("bands", "Spectrum", { "wave:1" }),
      g.node("bands_1", "Spectrum", { "bands" }),
      g.node("odd", "Neg", { "bands_1" }, { T = g.FLOAT, twice = { b = true } }),
      g.node("rows", "CountRows", { "x" }, {}),
      g.node("y", "Add", { "odd", "x" }),
      g.node("z", "Cast", { "rows" }, { SrcT = { type = 9 }, DstT = g.FLOAT }),
      g.node("complex", "Cast", { "x" }, { SrcT = g.FLOAT, DstT = { type = 8 } }),
      g.node("fine", "Neg", { "x" }),
    })
  end

  it("fails only a run that needs it, and all such nodes are named", function()
    local sess = with_strangers()
    assert.are.equal(-1, sess:run("fine:0", { ["x:0"] = 1 }))
    local err = support.raises(
      "UnimplementedError",
      function() sess:run({ "y:0", "complex:0" }, { ["x:0"] = 1 }) end,
      "DecodeSound 'wave': there is no such op",
      "Spectrum 'bands' and 1 more",
      "Neg 'odd': its attribute twice = true is not supported",
      "Cast 'complex': the type complex64 is not supported"
    )
    assert.is_falsy(err.message:find("CountRows"))
  end)

  it("can be fed, with the type that its consumer takes", function()
    local sess = with_strangers()
    support.same({ 3, 7 }, sess:run({ "y:0", "z:0" }, { ["odd:0"] = 2, ["x:0"] = 1, ["rows:0"] = 7 }))
    assert.are.equal(cg.int64, sess.graph:get_tensor_by_name("rows:0").dtype)
  end)

  it("keeps its op and attributes, also for an export, and has no gradient", function()
    local graph = with_strangers().graph
    local wave = graph:get_operation_by_name("wave")
    assert.are.same({ "DecodeSound", 8000, 2 }, { wave.type, wave:get_attr("rate"), #wave.outputs })
    local node = graph:as_graph_def().node[2]
    assert.are.same({ "DecodeSound", { "x" }, { rate = { i = 8000 } } }, { node.op, node.input, node.attr })
    local x, y = graph:get_tensor_by_name("x:0"), graph:get_tensor_by_name("y:0")
    support.raises("LookupError", function() cg.gradients(y, x) end, "Neg 'odd'")
  end)

  it("takes its functions along", function()
    local call = g.node("y", "RemoteThing", { "x" }, { f = { func = { name = "outer" } } })
    local library = {
      g.func("outer", { g.node("a", "inner", { "x" }, {}) }, "a:y:0"),
      g.func("inner", {}, "x"),
      g.func("unused", {}, "x"),
    }
    assert.are.equal(
      2,
      #g.import({ g.placeholder("x"), call }, library).graph:as_graph_def().library["function"]
    )
  end)

  it("does no harm in a branch that is not taken", function()
    local sess = g.import({
      g.placeholder("x"),
      g.placeholder("p", g.BOOL),
      g.node("s", "Switch", { "x", "p" }),
      g.node("noise", "Strange", { "s:1" }),
      g.node("y", "Merge", { "s", "noise" }),
    })
    assert.are.equal(5, sess:run("y:0", { ["x:0"] = 5, ["p:0"] = false }))
    support.raises(
      "UnimplementedError",
      function() sess:run("y:0", { ["x:0"] = 5, ["p:0"] = true }) end,
      "Strange 'noise'"
    )
  end)
end)

describe("TensorFlow 1's control flow", function()
  it("becomes If and While, through which gradients pass", function()
    local nodes = g.doubling_loop({ g.placeholder("x"), g.placeholder("p", g.BOOL) }, "while", "s:1")
    table.insert(nodes, g.node("s", "Switch", { "x", "p" }))
    table.insert(nodes, g.node("y", "Merge", { "while/Exit", "s" }))
    local sess = g.import(nodes)
    local x, y = sess.graph:get_tensor_by_name("x:0"), sess.graph:get_tensor_by_name("y:0")
    local fetches = { y, cg.gradients(y, x)[1] }
    support.same({ 112, 16 }, sess:run(fetches, { [x] = 7, ["p:0"] = true }))
    support.same({ 7, 1 }, sess:run(fetches, { [x] = 7, ["p:0"] = false }))
    local text = tostring(sess.graph:as_graph_def())
    assert.is_truthy(text:find('op: "If"') and text:find('op: "While"') and not text:find('op: "Switch"'))
  end)

  it("is kept, with the reason, where it is no branch or loop", function()
    local sess = g.import({
      g.placeholder("x"),
      g.placeholder("p", g.BOOL),
      g.node("s", "Switch", { "x", "p" }),
      g.node("both", "Add", { "s", "s:1" }),
      g.node("race", "Merge", { "x", "x" }),
      g.node("way_out", "Exit", { "x" }),
    })
    support.raises(
      "UnimplementedError",
      function() sess:run({ "both:0", "race:0", "way_out:0" }) end,
      "from different branches",
      "not from the two branches",
      "ends no variable of a loop"
    )
  end)
end)

describe("an imported branch", function()
  local function switched(...)
    return g.import({
      g.placeholder("x"),
      g.placeholder("p", g.BOOL),
      g.node("copy", "Identity", { "p" }, {}),
      g.node("s", "Switch", { "x", "copy" }),
      ...,
    })
  end

  it("may be entered by copies of its condition, and follows the one that is fed", function()
    local sess = switched(
      g.node("t", "Switch", { "x", "p" }),
      g.node("sum", "Add", { "s:1", "t:1" }),
      g.node("y", "Merge", { "s", "sum" })
    )
    assert.are.equal(6, sess:run("y:0", { ["x:0"] = 3, ["p:0"] = true }))
    assert.are.equal(3, sess:run("y:0", { ["x:0"] = 3, ["copy:0"] = false }))
  end)

  it("needs no Merge: its nodes then fail where it is not taken", function()
    local sess =
      switched(g.const("two", 2), g.node("twice", "Mul", { "s", "two" }), g.node("y", "Neg", { "twice" }))
    support.same({ -6, 6 }, sess:run({ "y:0", "twice:0" }, { ["x:0"] = 3, ["p:0"] = false }))
    support.raises(
      "InvalidArgumentError",
      function() sess:run("y:0", { ["x:0"] = 3, ["p:0"] = true }) end,
      "not taken"
    )
  end)
end)

describe("after an import, even in a script that uses nothing else,", function()
  it("every op has its gradient, or its reason for none", function()
    local source = [[
      cg.import_graph_def("")
      local derivative = require("cg.ops.derivative")
      for _, op in ipairs(require("cg.native").op_names()) do
        if not (derivative.of[op] or derivative.reasons[op]) then print(op) end
      end]]
    assert.are.equal("", support.output(support.run(source)))
  end)

  it("a name without its scope gets the right one suggested", function()
    cg.import_graph_def(squaring())
    support.raises("KeyError", function() cg.Session():run("y:0") end, "did you mean 'import/y'?")
  end)
end)
