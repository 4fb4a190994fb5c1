-- The first table of docs/limits.md. tests/c/limits_test.c has the number of nodes.
local capped = require("support.capped")
local support = require("support")

local function limit(title, description)
  it(title, function() capped.check(description) end)
end

describe("a tensor has at most", function()
  it("what fits the memory, also if its list has one row in many places", function()
    local printed = capped.output([[
      refusal(function() cg.constant(repeated(1e5, repeated(1e5, 0))) end)
      local list = 0
      for _ = 1, 6 do list = repeated(1000, list) end
      refusal(function() cg.add(list, 1) end)]])
    support.contains(printed, "ResourceExhaustedError", "2^48")
  end)

  local RANK = { "ValueError", "at most 8 axes" }
  limit("8 axes in a shape", {
    body = "return run(cg.rank(cg.ones(repeated(n, 1))))",
    most = 8,
    past = { 9, 1e5 },
    result = "8",
    refusal = RANK,
  })

  limit("8 axes, also where only the run knows them", {
    body = [[
      local x = cg.placeholder(cg.float32)
      return run(cg.expand_dims(x, 0), { [x] = nested(n - 1, 5) }).ndim]],
    most = 8,
    result = "8",
    refusal = { "InvalidArgumentError", "ExpandDims", "at most 8 axes" },
  })

  limit("8 axes from nested lists", {
    body = "return cg.constant(nested(n, 1)).shape.ndims, cg.array(nested(n, 1)).ndim",
    most = 8,
    past = { 9, 1e5 },
    result = "8\t8",
    refusal = { "ValueError", "the lists are nested" },
  })

  limit("2^48 elements", {
    body = "return run(cg.size(cg.zeros({ 2 ^ 24, n }), { out_type = cg.int64 })) == 2 ^ 48",
    most = 2 ^ 24,
    past = { 2 ^ 24 + 1, 2 ^ 31 - 1 },
    result = "true",
    refusal = { "ValueError", "more than 2^48 elements" },
  })

  limit("2^27 elements if it is to become tables", {
    body = "return #cg.np.zeros({ n, 0 }):totable()",
    most = 1000,
    past = { 2 ^ 27 + 1 },
    result = "1000",
    refusal = { "ValueError", "too large for Lua's tables" },
  })

  limit("2^28 elements in a matrix that is decomposed #slow", {
    body = "return run(cg.linalg.cholesky(cg.fill({ n, n }, 9))):item()",
    most = 1,
    past = { 2 ^ 14 + 1 },
    megabytes = 3000,
    result = "3",
    refusal = { "ResourceExhaustedError", "Cholesky", "more than 2^28 elements" },
  })

  local TOO_LONG = "a string of 2147483648 bytes cannot go to Lua, whose strings stay under 2 GB"
  local JOINED = [[
    local megabyte = cg.placeholder(cg.string, {})
    local joined = require("cg.core.build").op("StringJoin", { repeated(n, megabyte) })
    local feeds = { [megabyte] = ("x"):rep(2 ^ 20) }
  ]]
  -- How it goes there, the source of its length, and the node that is blamed.
  for _, way in ipairs({
    { "as a result", JOINED .. "local length = #run(joined, feeds)", "StringJoin" },
    { "from an Array", JOINED .. "local length = #run(cg.reshape(joined, { 1 }), feeds)[1]" },
    {
      "as an argument",
      JOINED .. "local length = run(cg.lua_func(string.len, { joined }, cg.int32, true, 'measure'), feeds)",
      "'measure'",
    },
    { "from tobytes", "local length = #cg.np.zeros({ n, 2 ^ 20 }, cg.uint8):tobytes()" },
  }) do
    limit(("2 GB in a string that goes to Lua %s #slow"):format(way[1]), {
      body = way[2] .. " return length / 2 ^ 20",
      most = 20,
      past = { 2048 },
      megabytes = 2500,
      result = "20",
      refusal = { "ResourceExhaustedError", TOO_LONG, way[3] },
    })
  end
end)

describe("a graph", function()
  limit("takes no table with a far key for a list", {
    body = "return run(cg.stack({ cg.constant(1), [n] = 2 })):sum()",
    most = 2,
    past = { 2 ^ 27 + 1, 2 ^ 40 },
    result = "3",
    refusal = { "ValueError", "is not a list" },
  })

  limit("gives a node 65,536 outputs", {
    body = "return #run(cg.unstack(cg.zeros({ n })))",
    most = 65536,
    past = { 65537, 2 ^ 31 - 1 },
    result = "65536",
    refusal = { "ValueError", "Unpack", "0 to 65536 outputs" },
  })

  it(
    "gives a node any number of inputs",
    function()
      assert.are.equal("100000\n", capped.output("print(run(cg.add_n(repeated(1e5, cg.constant(1)))))"))
    end
  )

  limit("gives a TensorArray 2^27 tensors", {
    body = "return run(cg.TensorArray(cg.float32, n):size())",
    most = 1e6,
    past = { 2 ^ 27 + 1, 2 ^ 31 - 1 },
    result = "1000000",
    refusal = { "ResourceExhaustedError", "'TensorArray", "at most 2^27 tensors" },
  })

  limit("gives a dataset's function 7,997 components #slow", {
    body = [[
      local wide = cg.data.Dataset.from_tensors(repeated(n, cg.constant(1)))
      return wide:map(function(...) return cg.add_n({ ... }) end):each()()]],
    most = 7997,
    result = "7997",
    refusal = { "ValueError", "7998 components" },
  })

  limit("runs on at most 256 threads", {
    body = [[
      local config = cg.ConfigProto({ intra_op_parallelism_threads = n })
      return cg.Session({ config = config }):run(cg.reduce_sum(cg.cast(cg.range(2 ^ 22) % 2, cg.int32)))]],
    most = 256,
    megabytes = 500,
    result = "2097152",
    refusal = { "ValueError", "from 0 to 256" },
  })
end)

describe("nesting ends after", function()
  local TABLES = { "ValueError", "nested too deep, or contain themselves" }
  limit("65 tables of fetches", {
    body = [[
      local value = run(nested(n, cg.constant(7), "part"))
      for _ = 1, n do value = value.part end
      return value]],
    most = 65,
    past = { 66, 1e5 },
    result = "7",
    refusal = TABLES,
  })

  limit("65 tables in a dataset's element", {
    body = [[
      local value = cg.data.Dataset.from_tensors(nested(n, cg.constant(7), "part")):each()()
      for _ = 1, n do value = value.part end
      return value]],
    most = 65,
    past = { 66, 1e5 },
    result = "7",
    refusal = TABLES,
  })

  for name, use in pairs({
    ["fetches"] = "run(parts)",
    ["a loop's variables"] = "run(cg.while_loop(function() return false end, function(all) return { all } end, { parts }))",
    ["a dataset's element"] = "cg.data.Dataset.from_tensors(parts):each()()",
    ["the result of map"] = "cg.data.Dataset.range(1):map(function() return parts end):each()()",
  }) do
    limit("2^26 repeated parts of " .. name, {
      body = ([[
        local parts = cg.constant(7)
        for _ = 1, n do parts = { left = parts, right = parts } end
        local value = %s
        for _ = 1, n do value = value.right end
        return value]]):format(use),
      most = 8,
      past = { 26, 64 },
      result = "7",
      refusal = { "ValueError", "more than 2^26 parts" },
    })
  end

  it("65 tables, also if each is met at the top first", function()
    local printed = capped.output([[
      local chain = { { cg.constant(7) } }
      for k = 2, 1e5 do chain[k] = { chain[k - 1] } end
      refusal(function() run(chain) end)]])
    support.contains(printed, unpack(TABLES))
  end)

  limit("as many scopes as fit Lua's stack, which then are all left", {
    body = [[
      local function inside(depth)
        if depth == 0 then return cg.get_variable("v", {}) end
        return (cg.variable_scope("s", function() return (inside(depth - 1)) end))
      end
      return inside(n).name == ("s/"):rep(n) .. "v:0"]],
    most = 1000,
    past = { 1e9 },
    result = "true",
    refusal = { "stack overflow" },
  })

  local FLOW = { "ValueError", "nested at most 64 deep" }
  limit("64 branches", {
    body = [[
      local x = cg.placeholder(cg.float32, {})
      local function inside(depth)
        if depth == 0 then return x * 2 end
        return cg.cond(cg.greater(x, 0), function() return inside(depth - 1) end, function() return x end)
      end
      return run(inside(n), { [x] = 3 })]],
    most = 64,
    past = { 65, 1e9 },
    result = "6",
    refusal = FLOW,
  })

  limit("64 loops #slow", {
    body = [[
      local function inside(depth, x)
        if depth == 0 then return x * 2 end
        local function step(k, value) return k + 1, inside(depth - 1, value) end
        return cg.while_loop(function(k) return cg.less(k, 1) end, step, { 0, x })[2]
      end
      return run(inside(n, cg.constant(3)))]],
    most = 64,
    past = { 65, 1e9 },
    megabytes = 500,
    result = "6",
    refusal = FLOW,
  })

  limit("64 calls of Lua from runs", {
    body = [[
      local x, sess, depth = cg.placeholder(cg.float32, {}), cg.Session(), nil
      depth = cg.lua_func(function(k) return k == n and k or sess:run(depth, { [x] = k + 1 }) end, { x }, cg.float32)
      return sess:run(depth, { [x] = 1 })]],
    most = 64,
    past = { 65, 1e9 },
    result = "64",
    refusal = { "ResourceExhaustedError", "nested more than 64 deep" },
  })

  limit("2,000 datasets #slow", {
    body = [[
      local dataset = cg.data.Dataset.range(7, 8)
      for _ = 2, n do dataset = dataset:skip(0) end
      return run(dataset:make_one_shot_iterator():get_next())]],
    most = 2000,
    result = "7",
    refusal = { "ResourceExhaustedError", "more than 2000 datasets" },
  })

  it("a table that contains itself, wherever it is given", function()
    local printed = capped.output([[
      local ring, x = {}, cg.placeholder(cg.float32)
      ring[1], ring[2] = ring, ring
      for _, take in ipairs({ cg.constant, cg.array, cg.stack, cg.Variable, run, cg.data.Dataset.from_tensors }) do
        refusal(function() take(ring) end)
      end
      refusal(function() run(x, { [x] = ring }) end)]])
    assert.are.equal(7, select(2, printed:gsub("ValueError: [^\n]* are nested", "")), printed)
  end)

  it("a scope that opens itself, with a report that says so", function()
    local result = support.run(
      'local function block()\ncg.name_scope("block", block)\nend\nblock()',
      { before = "ulimit -t 100;" }
    )
    support.contains(result.err, "script.lua:3: stack overflow", "keeps calling itself")
  end)
end)
