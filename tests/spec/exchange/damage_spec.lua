local cg = require("cg")
local g = require("support.graph_text")
local seeds = require("support.seeds")
local support = require("support")

local FIRST_SEED, LAST_SEED = seeds(1, 250)

-- A graph with our own control flow, TensorFlow 1's, variables, a dataset and an unknown op.
local function specimen()
  local x = cg.placeholder(cg.float32, { 2, 3, 2 }, "x")
  local w = cg.Variable({ 1, 2 }, { name = "w" })
  local rows = cg.data.Dataset.range(4):map(function(k) return cg.cast(k, cg.float32) end)
  local y = cg.scan(function(sum, row) return cg.tanh(sum + row * w) end, x)
  y = cg.cond(
    cg.less(w[1], 3),
    function() return cg.reduce_sum(y:slice(":", "1:")) end,
    function() return w[2] end
  )
  cg.identity(y + rows:make_one_shot_iterator():get_next(), "ours")
  cg.variables_initializer({ w }, "init")
  local meta = cg.train.export_meta_graph()
  local nodes = g.doubling_loop(meta.graph_def.node, "loop", "s:1")
  for _, node in ipairs({
    g.const("one", 1),
    g.const("p", true),
    g.node("s", "Switch", { "one", "p" }),
    g.node("unknown", "Strange", { "s" }),
    g.node("theirs", "Merge", { "unknown", "loop/Exit" }),
  }) do
    table.insert(nodes, node)
  end
  return meta
end

-- Imports and runs. Anything may be refused, but only by one of our errors. Returns whether nothing was.
-- A change may make a loop endless, so a damaged graph, which has a seed, gets a timeout.
local function survives(contents, seed)
  cg.reset_default_graph()
  local succeeded, err = pcall(support.quietly, function()
    cg.train.import_meta_graph(cg.MetaGraphDef.FromString(contents))
    cg.get_default_graph():as_graph_def()
    cg.with(
      cg.Session({ config = cg.ConfigProto({ operation_timeout_in_ms = seed and 200 }) }),
      function(sess)
        sess:run("init")
        sess:run({ "ours:0", "theirs:0" }, { ["x:0"] = cg.np.ones({ 2, 3, 2 }) })
      end
    )
  end)
  assert(succeeded or (type(err) == "table" and err.code), ("seed %s: %s"):format(seed, tostring(err)))
  return succeeded
end

local function for_each_seed(contents_for)
  local refused = 0
  for seed = FIRST_SEED, LAST_SEED do
    math.randomseed(seed)
    refused = refused + (survives(contents_for(), seed) and 0 or 1)
  end
  assert.is_true(refused > 0)
end

local function pick(list) return list[math.random(#list)] end

local VALUES = {
  { i = -1 },
  { i = 2 ^ 40 },
  { b = true },
  { s = "x" },
  { type = 7 },
  { type = 20 },
  { type = 21 },
  { type = 3 },
  {},
  { list = {} },
  { shape = {} },
}

-- Each makes one change that leaves the file well-formed.
local EDITS = {
  function(node, nodes) node.op = pick(nodes).op end,
  function(node)
    node.op = pick({
      "Switch",
      "Merge",
      "Enter",
      "Exit",
      "NextIteration",
      "LoopCond",
      "ControlTrigger",
      "RefIdentity",
    })
  end,
  function(node)
    node.op = pick(require("cg.native").op_names()):gsub("WriteFile", "NoOp"):gsub("SaveV2", "NoOp")
  end,
  function(node) table.remove(node.input, math.random(#node.input + 1)) end,
  function(node, nodes) node.input[math.random(#node.input + 1)] = pick(nodes).input[1] or pick(nodes).name end,
  function(node, nodes) table.insert(node.input, "^" .. pick(nodes).name) end,
  function(node, nodes) node.attr = pick(nodes).attr end,
  function(node)
    local key = pick({ "T", "N", unpack(require("cg.core.text").sorted_keys(node.attr)) })
    node.attr[key] = math.random() < 0.8 and pick(VALUES) or nil
  end,
}

describe("a damaged graph is run or refused with one of our errors:", function()
  it("but the specimen is whole", function() assert.is_true(survives(specimen():SerializeToString())) end)

  for form, contents_of in pairs({ bytes = cg.MetaGraphDef.SerializeToString, text = tostring }) do
    it("in its " .. form, function()
      local whole = contents_of(specimen())
      for_each_seed(function()
        local at = math.random(#whole)
        local byte = math.random() < 0.5 and bit.bxor(whole:byte(at), 2 ^ math.random(0, 3))
          or math.random(0, 255)
        return whole:sub(1, at - 1) .. (math.random() < 0.9 and string.char(byte) .. whole:sub(at + 1) or "")
      end)
    end)
  end

  it("in its structure", function()
    local whole = specimen():SerializeToString()
    for_each_seed(function()
      local meta = cg.MetaGraphDef.FromString(whole)
      for _ = 1, math.random(3) do
        local graph = meta.graph_def
        local nodes = pick({
          graph.node,
          { unpack(graph.node, #graph.node - 15) },
          pick(graph.library["function"]).node_def,
        })
        if nodes[1] then pick(EDITS)(pick(nodes), nodes) end
      end
      return meta:SerializeToString()
    end)
  end)
end)

describe("a graph that is too deep or too large is refused before any node is made:", function()
  local function refused(code, action, message)
    support.raises(code, action, message)
    assert.are.same({}, cg.get_default_graph():get_operations())
  end

  it("branches within branches", function()
    local nodes = { g.placeholder("s0") }
    for k = 1, 5000 do
      table.insert(nodes, g.placeholder("p" .. k, g.BOOL))
      table.insert(nodes, g.node("s" .. k, "Switch", { "s" .. k - 1, "p" .. k }))
    end
    refused("ValueError", function() g.import(nodes) end, "nested more than 60 deep")
  end)

  it("a function that calls itself, or two others that do so in turn", function()
    local nodes = { g.placeholder("x"), g.node("y", "f1", { "x" }, {}) }
    refused(
      "ValueError",
      function() g.import(nodes, { g.func("f1", { g.node("a", "f1", { "x" }, {}) }, "a:y:0") }) end,
      "calls itself"
    )
    local library = {}
    for k = 1, 50 do
      library[k] = g.func(
        "f" .. k,
        { g.node("a", "f" .. k + 1, { "x" }, {}), g.node("b", "f" .. k + 1, { "a:y:0" }, {}) },
        "b:y:0"
      )
    end
    refused("ResourceExhaustedError", function() g.import(nodes, library) end, "too large")
  end)

  it("messages within messages", function()
    refused(
      "ValueError",
      function() cg.import_graph_def("node { experimental_type {" .. ("args {"):rep(1e5)) end,
      "nested more than"
    )
    local function field(tag, contents)
      local size, length = #contents, ""
      while size >= 128 do
        length, size = length .. string.char(size % 128 + 128), math.floor(size / 128)
      end
      return string.char(tag) .. length .. string.char(size) .. contents
    end
    local value = ""
    for _ = 1, 5000 do -- an attribute is a function with an attribute, and so on
      value = field(0x52, field(0x12, field(0x12, value)))
    end
    local node = field(0x0a, "n")
      .. field(0x12, "Strange")
      .. field(0x2a, field(0x0a, "f") .. field(0x12, value))
    assert.are.equal(field(0x0a, node), cg.GraphDef.FromString(field(0x0a, node)):SerializeToString())
  end)

  it("millions of empty nodes #slow", function()
    refused(
      "ResourceExhaustedError",
      function() cg.import_graph_def(("\10\2\26\0"):rep(2e7)) end,
      "too large"
    )
  end)

  it("but a constant of a terabyte takes its memory only in a run", function()
    local function huge(name, values)
      local tensor =
        { dtype = 1, tensor_shape = { dim = { { size = 2 ^ 19 }, { size = 2 ^ 19 } } }, float_val = values }
      return g.node(name, "Const", {}, { dtype = g.FLOAT, value = { tensor = tensor } })
    end
    refused("ResourceExhaustedError", function() g.import({ huge("c", { 1, 2 }) }) end, "'c'")
    local sess = g.import({ huge("d", { 1 }), g.node("rank", "Rank", { "d" }) })
    assert.are.equal(2, sess:run("rank:0"))
  end)
end)
