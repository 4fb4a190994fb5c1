-- Arguments that could crash or hang the host, or take far too much. The riskiest have a process of their own.
local cg = require("cg")
local support = require("support")

local function printed(source) return support.output(support.run(source, { before = "ulimit -t 60;" })) end

local function refusal(call)
  return printed(("print(select(2, pcall(function() return %s end)))"):format(call))
end

describe("a file in the place of another argument", function()
  it("is refused also in a compiled loop", function()
    local source = [[
      local refused = 0
      for k = 1, 3000 do
        refused = refused + (pcall(cg.as_dtype, k % 3 == 0 and io.stdin or cg.float32) and 0 or 1)
      end
      print(refused, getmetatable(io.stdin).write == io.stdout.write)]]
    assert.are.equal("1000\ttrue\n", printed(source))
  end)
end)

describe("a table with a huge key is not taken for a list by", function()
  for _, call in ipairs({
    "cg.atan(LIST)",
    "cg.add_n(LIST)",
    "cg.global_norm(LIST)",
    "cg.clip_by_global_norm(LIST, 1, 1)",
    "cg.assert_same_float_dtype(LIST)",
    "cg.assert_shapes({ { cg.zeros({ 1 }), LIST } })",
  }) do
    it(
      call,
      function() support.contains(refusal((call:gsub("LIST", "{ [2 ^ 40] = 1 }"))), "is not a list") end
    )
  end
end)

describe("a huge count is refused by", function()
  for _, case in ipairs({
    {
      'cg.estimator.LinearClassifier({ cg.feature_column.numeric_column("x") }, { n_classes = 2 ^ 40 })',
      "n_classes must be at most",
    },
    { "cg.dynamic_partition({ 1 }, { 0 }, 2 ^ 31 - 1)", "num_partitions must be at most" },
    {
      "cg.datasets.mnist.read_data_sets({ fake_data = true }).test:next_batch(2 ^ 31)",
      "batch_size must be from",
    },
    { "cg.train.batch({ cg.zeros({ 1 }) }, 2, 2 ^ 40)", "num_threads must be at most" },
    { "cg.np.stack(cg.np.zeros({ 2 ^ 40, 0 }))", "Arrays can be joined" },
  }) do
    it(case[1], function() support.contains(refusal(case[1]), "ValueError", case[2]) end)
  end
end)

describe("an empty tensor with a huge axis", function()
  it("is multiplied at once", function()
    local source = "local x = cg.np.zeros({ 2 ^ 40, 0 }) print(cg.Session():run(cg.matmul(x, x, true)).size)"
    assert.are.equal("0\n", printed(source))
  end)
end)

describe("a large request", function()
  it("for a constant of one value is refused with its own shape", function()
    support.raises(
      "ResourceExhaustedError",
      function() cg.constant(1, { shape = { 2 ^ 23, 2 ^ 23 } }) end,
      "8388608,8388608"
    )
  end)

  it("for parts of an Array is cut as lists are in Python", function()
    assert.are.equal(10000, #cg.np.split(cg.np.zeros({ 10000 }), 10000))
    support.same(
      { { 0, 1, 2, 3 }, {}, { 1, 2, 3, 4 }, {} },
      cg.np.array_split(cg.np.arange(5), { -1, -4, 9 })
    )
  end)

  it("for the whole of a 2 GB file is refused before it is read", function()
    local path = support.folder() .. "/large"
    support.output(support.shell("truncate -s 2G " .. support.quote(path)))
    local file = cg.gfile.GFile(path)
    support.raises("ResourceExhaustedError", function() file:read() end, "2 GB or more")
    file:seek(2 ^ 31 - 2)
    assert.are.equal("\0\0", file:read())
  end)

  it("for a function of 8000 components is refused", function()
    local components, x = {}, cg.constant(1)
    for k = 1, 8000 do
      components[k] = x
    end
    local dataset = cg.data.Dataset.from_tensors(components)
    support.raises("ValueError", function()
      dataset:map(function(first) return first end)
    end, "has 8000 components")
  end)
end)

describe("add_n", function()
  it("does not overlook what follows a nil", function()
    local x = cg.constant(1)
    support.raises("TypeError", function() cg.add_n({ x, nil, x, nil }) end, "nil")
  end)
end)
