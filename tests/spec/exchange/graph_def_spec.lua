local cg = require("cg")
local native = require("cg.native")
local support = require("support")

local function small_graph()
  local x = cg.placeholder(cg.float32, { cg.None, 2 }, "x")
  cg.add(x, cg.constant({ 0.1, -math.huge }, { name = "c" }), "y")
  cg.constant({ 'a\0\255"\n', "" }, { name = "s" })
  return cg.get_default_graph():as_graph_def()
end

describe("a GraphDef", function()
  it("has TensorFlow's fields, as plain tables", function()
    local def = small_graph()
    assert.are.same({ "y", "AddV2", { "x", "c" } }, { def.node[3].name, def.node[3].op, def.node[3].input })
    assert.are.equal(-1, def.node[1].attr.shape.shape.dim[1].size)
    support.same(cg.array({ 0.1, -math.huge }), cg.make_ndarray(def.node[2].attr.value.tensor))
    assert.is_nil(def.node[3].attr._output_shapes)
    local graph = cg.get_default_graph()
    assert.are.equal(
      2,
      graph:as_graph_def({ add_shapes = true }).node[3].attr._output_shapes.list.shape[1].dim[2].size
    )
    assert.are.equal("y", graph:as_graph_def(2).node[1].name)
  end)

  it("comes back whole from its bytes and from its text", function()
    local def = small_graph()
    local bytes, copy = def:SerializeToString(), cg.GraphDef()
    assert.are.equal(#bytes, copy:ParseFromString(bytes))
    assert.are.equal(bytes, copy:SerializeToString())
    assert.are.equal(bytes, cg.GraphDef.FromString(tostring(def)):SerializeToString())
    assert.are.equal(
      bytes,
      cg.text_format.Merge(cg.text_format.MessageToString(def), cg.GraphDef()):SerializeToString()
    )
    assert.are.equal(#bytes, def:ByteSize())
  end)

  it("keeps the fields that we do not know, and integers that Lua's numbers cannot hold", function()
    local bytes = small_graph():SerializeToString() .. "\162\6\3new" -- field 100
    assert.are.equal(bytes, cg.GraphDef.FromString(bytes):SerializeToString())
    local text = [[node { name: "c" op: "Const" attr { key: "dtype" value { type: DT_INT64 } }
      attr { key: "value" value { tensor { dtype: DT_INT64 int64_val: 9223372036854775807 } } } }]]
    support.contains(cg.GraphDef.FromString(text), "int64_val: 9223372036854775807\n")
    local c = cg.import_graph_def(text, { return_elements = { "c:0" } })[1]
    assert.are.equal(807, support.evaluate(c % 1000))
  end)

  it("may be changed, and is checked when it is used", function()
    local def = small_graph()
    def.node[3].op = "Mul"
    table.insert(def.node, cg.NodeDef({ name = "z", op = "Neg", input = { "y" } }))
    local z = cg.import_graph_def(def, { return_elements = { "z:0" } })[1]
    support.close(-0.2, cg.Session():run(z, { ["import/x:0"] = { { 2, 1 } } })[1][1])
    def.node[3].inputs = { "x" }
    support.raises("ValueError", function() def:SerializeToString() end, "a NodeDef has no field 'inputs'")
  end)

  it("says what a file is that holds something else", function()
    local meta = cg.train.export_meta_graph({ graph_def = small_graph() }):SerializeToString()
    local writer = cg.summary.FileWriter(support.folder())
    for contents, reason in pairs({
      [meta] = "import_meta_graph",
      [small_graph():SerializeToString():sub(1, -9)] = "damaged or cut short",
      ["\8\1\18\200\1" .. meta] = "SavedModel",
      ["\28\0\0\0TFL3\0\0"] = "TensorFlow Lite",
      ["\137HDF\r\n\26\n\0\0"] = "HDF5",
      [support.read(support.event_files(writer:get_logdir())[1])] = "event file",
    }) do
      support.raises("DataLossError", function() cg.GraphDef.FromString(contents) end, reason)
    end
    support.raises(
      "ValueError",
      function() cg.import_graph_def("version https://git-lfs.github.com/spec/v1\n") end,
      "git lfs pull"
    )
    support.raises("ValueError", function() cg.import_graph_def("README.md") end, "is a path")
  end)
end)

describe("the text format", function()
  local function parsed(text) return cg.GraphDef.FromString(text).node[1] end

  it("has all the spellings of protocol buffers", function()
    local node = parsed([[# a comment
      node: < name: 'a' "b", op: "\x4eo\117p"; input: ["x", "y"] input: []
        attr: [{ key: "f" value { list { f: [1f, -inf, .5e1] i: [0x10, 010, -3] b: [t, False] type: [DT_FLOAT, 3] } } }]
        attr { key: "s" value { s: "\u00e9\'\\" } } # é
        experimental_type { type_id: TFT_PRODUCT args { args { s: "}" } } } >]])
    assert.are.same(
      { "ab", "NoOp", { "x", "y" }, "é'\\" },
      { node.name, node.op, node.input, node.attr.s.s }
    )
    local list = node.attr.f.list
    assert.are.same(
      { { 1, -math.huge, 5 }, { 16, 8, -3 }, { true, false }, { 1, 3 } },
      { list.f, list.i, list.b, list.type }
    )
  end)

  it("is read however the file was saved", function()
    local text = 'node {\n  name: "é"\n  op: "NoOp"\n}\n'
    for _, contents in ipairs({
      (text:gsub("\n", "\r\n")),
      (text:gsub("\n", "\r")),
      "\239\187\191" .. text,
      "\n" .. text,
      (native.convert_text(text, "UTF-8", "UTF-16")),
      (native.convert_text(text, "UTF-8", "CP1252")),
    }) do
      assert.are.equal("é", parsed(contents).name)
    end
  end)

  it("gives the place of a mistake", function()
    for text, message in pairs({
      ['node {\n  name: "a"\n  inputs: "b"\n}'] = "line 3, column 3: a NodeDef has no field 'inputs'; did you mean 'input'?",
      ["node { name: a }"] = "expected a string in quotes",
      ['node { name: "a }\n'] = "does not end",
      ['node { name: "a"'] = "may have been cut",
      ['node { name: "C:\\dir" }'] = "no valid escape",
      ["node { attr { value { type: DT_FLAOT } } }"] = "did you mean 'DT_FLOAT'?",
      ["node { attr { value { i: 1.5 } } }"] = "whole number",
      ["node { attr { value { i: 1 f: 2 } } }"] = "not both",
      ["versions { producer: 99999999999 }"] = "producer must be from",
    }) do
      support.raises("ValueError", function() parsed(text) end, message)
    end
  end)

  it("keeps each float32", function()
    local values = cg.np.random.normal(0, 1, { 200 }) * cg.np.exp(cg.np.linspace(-80, 80, 200))
    local def = cg.GraphDef({ node = { { attr = { f = { list = { f = values:totable() } } } } } })
    support.same(values, parsed(tostring(def)).attr.f.list.f)
  end)
end)

describe("write_graph", function()
  it("writes text or bytes, and makes the folder", function()
    local def, folder = small_graph(), support.folder() .. "/new [1] 日本"
    assert.are.equal(folder .. "/g.pbtxt", cg.train.write_graph(cg.get_default_graph(), folder, "g.pbtxt"))
    assert.are.equal(tostring(def), support.read(folder .. "/g.pbtxt"))
    cg.train.write_graph(def, folder .. "/", "g.pb", { as_text = false })
    assert.are.equal(def:SerializeToString(), support.read(folder .. "/g.pb"))
    support.raises("ValueError", function() cg.train.write_graph(def, folder, "a\0b") end, "NUL")
    support.raises("TypeError", function() cg.train.write_graph(cg.Session(), folder, "g") end, "a Session")
  end)

  it("names the largest constants of a graph beyond 2 GB, and keeps the older file", function()
    local path = cg.train.write_graph(small_graph(), support.folder(), "g.pb", false)
    local before, strings = support.read(path), cg.np.full({ 128 }, ("a"):rep(2 ^ 22)) -- which share their memory
    local big = cg.constant(strings, { name = "big" })
    cg.constant(cg.np.zeros({ 2 ^ 20 }), { name = "small" })
    for _ = 1, 3 do
      cg.constant(strings, { name = "big" })
    end
    support.raises(
      "ValueError",
      function() cg.train.write_graph(big.graph, "", path, false) end,
      "larger than 2 GB",
      "'big' (512 MB), 'big_1' (512 MB), 'big_2' (512 MB)",
      "variable:load"
    )
    assert.are.equal(before, support.read(path))
  end)
end)
