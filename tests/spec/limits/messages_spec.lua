-- The rows on messages and imported graphs in the second table of docs/limits.md.
local capped = require("support.capped")
local support = require("support")

describe("a message", function()
  it(
    "as text is nested at most 100 deep",
    function()
      capped.check({
        body = [[
        local text = 'node { name: "a" op: "NoOp" experimental_type {' .. ("args {"):rep(n - 1) .. ("}"):rep(n + 1)
        cg.import_graph_def(text, { name = "" })
        return run("a")]],
        most = 100,
        past = { 101, 1e6 },
        result = "true",
        refusal = { "ValueError", "nested more than 100 deep" },
      })
    end
  )

  it("as JSON is nested at most 100 deep", function()
    capped.check({
      body = [[
        local path = arg[1] .. "/deep.json"
        cg.with(io.open(path, "w"), function(json) json:write(("["):rep(n), "7", ("]"):rep(n)) end)
        local value = require("cg.core.json").read(path)
        for _ = 1, n do value = value[1] end
        return value]],
      most = 100,
      past = { 101, 2000 },
      result = "7",
      refusal = { "ValueError", "nested more than 100 deep" },
    })
    local path = support.write(support.folder() .. "/endless.json", ("["):rep(1e6))
    local printed =
      capped.output("refusal(function() cg.layers.from_config(arg[1]) end)", { arguments = path })
    support.contains(printed, path, "ValueError", "depth")
  end)

  it(
    "has at most 8 million parts #slow",
    function()
      capped.check({
        body = [[return #cg.GraphDef.FromString(("\10\2\26\0"):rep(n)).node]],
        most = 1e5,
        past = { 5e6 },
        megabytes = 1000,
        result = "100000",
        refusal = { "ResourceExhaustedError", "more than 8 million parts" },
      })
    end
  )

  it(
    "as text has at most 4 million parts #slow",
    function()
      capped.check({
        body = [[return cg.GraphDef.FromString(("library{}"):rep(n - 1) .. "versions{producer:7}").versions.producer]],
        most = 1e5,
        past = { 4e6 + 1 },
        megabytes = 400,
        result = "7",
        refusal = { "ResourceExhaustedError", "more than 4 million parts" },
      })
    end
  )

  it(
    "is written only if it has under 2 GB",
    function()
      capped.check({
        body = [[
        cg.reset_default_graph()
        local big = cg.constant(cg.np.full({ n }, ("a"):rep(2 ^ 22))) -- the elements share one string
        return #big.graph:as_graph_def().node[1].attr.value.tensor.string_val]],
        most = 2,
        past = { 512 },
        result = "2",
        refusal = { "ValueError", "larger than 2 GB" },
      })
    end
  )
end)

describe("an imported graph", function()
  local START = [[
    package.path = "tests/?.lua;" .. package.path
    local g = require("support.graph_text")
    cg.reset_default_graph()
  ]]

  it(
    "has branches nested at most 60 deep",
    function()
      capped.check({
        body = START
          .. [[
        local nodes = { g.const("s0", 3), g.node("m" .. n + 1, "Neg", { "s" .. n .. ":1" }) }
        for k = 1, n do
          table.insert(nodes, g.const("p" .. k, true))
          table.insert(nodes, g.node("s" .. k, "Switch", { k == 1 and "s0" or "s" .. k - 1 .. ":1", "p" .. k }))
          table.insert(nodes, g.node("m" .. k, "Merge", { "s" .. k, "m" .. k + 1 }))
        end
        return g.import(nodes):run("m1:0")]],
        most = 60,
        past = { 61, 1000 },
        result = "-3",
        refusal = { "ValueError", "nested more than 60 deep" },
      })
    end
  )

  it(
    "has loops nested at most 60 deep",
    function()
      capped.check({
        body = START
          .. [[
        local nodes, input = { g.const("x", 64) }, "x"
        for k = 1, n do -- the body of each is the next loop; the last doubles its variable
          local function own(part) return "l" .. k .. "/" .. part end
          for _, node in ipairs({
            g.node(own("Enter"), "Enter", { input }, { T = g.FLOAT, frame_name = { s = own("") } }),
            g.node(own("Merge"), "Merge", { own("Enter"), own("Next") }),
            g.node(own("Less"), "Less", { own("Merge"), own("limit") }),
            g.node(own("limit"), "Const", { "^" .. own("Merge") }, g.const("", 100).attr),
            g.node(own("LoopCond"), "LoopCond", { own("Less") }, {}),
            g.node(own("Switch"), "Switch", { own("Merge"), own("LoopCond") }),
            g.node(own("twice"), "Add", { own("Switch:1"), own("Switch:1") }),
            g.node(own("Next"), "NextIteration", { k < n and "l" .. k + 1 .. "/Exit" or own("twice") }),
            g.node(own("Exit"), "Exit", { own("Switch") }),
          }) do table.insert(nodes, node) end
          input = own("Switch:1")
        end
        return g.import(nodes):run("l1/Exit:0")]],
        most = 20,
        past = { 61, 1000 },
        result = "128",
        refusal = { "ValueError", "nested more than 60 deep" },
      })
    end
  )

  it("may have a Merge that waits for more nodes than Lua's stack holds", function()
    local source = START
      .. [[
      local merge = g.node("m", "Merge", { "s", "neg" })
      local nodes = { g.const("x", 3), g.const("p", true), g.node("s", "Switch", { "x", "p" }), g.node("neg", "Neg", { "s:1" }), merge }
      for k = 1, 8100 do
        nodes[#nodes + 1], merge.input[k + 2] = g.node("n" .. k, "NoOp", {}, {}), "^n" .. k
      end
      print(g.import(nodes):run("m:0"))]]
    assert.are.equal("-3\n", capped.output(source))
  end)

  it("may describe its branches to any depth", function()
    local source = [[
      local function varint(n) return n < 128 and string.char(n) or string.char(n % 128 + 128) .. varint(math.floor(n / 128)) end
      local heads, size = repeated(1e5, ""), 0
      for k = #heads, 1, -1 do -- a CondContextDef whose nested context is the next
        local inner = "\10" .. varint(size)
        heads[k] = "\50" .. varint(size + #inner) .. inner
        size = size + #heads[k]
      end
      cg.constant(3, { name = "c" })
      local meta = cg.train.export_meta_graph()
      meta.collection_def.cond_context = { bytes_list = { value = { table.concat(heads) } } }
      cg.reset_default_graph()
      cg.train.import_meta_graph(meta)
      print(run("c:0"))]]
    assert.are.equal("3\n", capped.output(source))
  end)

  it(
    "has at most 1 GB of constants of which it gives the first values, but for single values",
    function()
      capped.check({
        body = START
          .. [[
        local function padded(name, size, values)
          local tensor = { dtype = 1, tensor_shape = { dim = { { size = size } } }, float_val = values }
          return g.node(name, "Const", {}, { dtype = g.FLOAT, value = { tensor = tensor } })
        end
        local graph = g.import({ padded("a", n, { 1, 2 }), padded("b", 2 ^ 30, { 1 }) }).graph
        return graph:get_operation_by_name("a").type .. " " .. graph:get_operation_by_name("b").type]],
        most = 1e6,
        past = { 2 ^ 28 + 3 },
        result = "Const Fill",
        refusal = { "ResourceExhaustedError", "'a'", "more than 1 GB" },
      })
    end
  )

  local CALLS = START
    .. [[
    local library = {}
    for k = 1, n do
      local op = k < n and "f" .. k + 1 or "Neg"
      local nodes = {}
      for call = 1, %d do
        nodes[call] = g.node("n" .. call, op, { call == 1 and "x" or "n" .. call - 1 .. ":y:0" }, k < n and {} or nil)
      end
      library[k] = g.func("f" .. k, nodes, "n" .. #nodes .. ":y:0")
    end
    return g.import({ g.placeholder("x"), g.node("y", "f1", { "x" }, {}) }, library):run("y:0", { ["x:0"] = 3 })]]

  it(
    "has calls nested at most 60 deep",
    function()
      capped.check({
        body = CALLS:format(1),
        most = 60,
        result = "-3",
        refusal = { "ValueError", "more than 60 deep" },
      })
    end
  )

  it(
    "has at most a million nodes, with those of each call",
    function()
      capped.check({
        body = CALLS:format(10),
        most = 2,
        past = { 6, 50 },
        result = "3",
        refusal = { "ResourceExhaustedError", "more than 1000000 nodes" },
      })
    end
  )
end)
