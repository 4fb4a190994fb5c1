local cg = require("cg")
local support = require("support")
local raises, same = support.raises, support.same

describe("an Array", function()
  it("has a shape, a type, a size and rows", function()
    local a = cg.array({ { 1, 2, 3 }, { 4, 5, 6 } })
    assert.are.same({ { 2, 3 }, 6, 2, 4 }, { a.shape, a.size, #a, a[2][1] })
    assert.are.same(
      { "float32", "bool", "string" },
      { a.dtype.name, cg.array({ true }).dtype.name, cg.array({ "s" }).dtype.name }
    )
    local sums = {}
    for k, row in a:rows() do
      sums[k] = row:sum()
    end
    assert.are.same({ 6, 15 }, sums)
  end)

  it("writes through a[i] and reshape, and copies otherwise", function()
    local a = cg.array({ { 1, 2 }, { 3, 4 } })
    a[1][2] = 20
    a:reshape({ 4 })[3] = 30
    for _, copy in ipairs({ a:slice(":"), a:take({ 0, 1 }, 0), a:astype(cg.float32), cg.array(a), a + 0 }) do
      copy[1] = 0
    end
    same({ { 1, 20 }, { 30, 4 } }, a)
    local words = cg.array({ { "a", "b" }, { "c", "d" } })
    words[1] = words[2]
    words[2] = "e"
    same({ { "c", "d" }, { "e", "e" } }, words)
  end)

  it("refuses a wrong index or value", function()
    local a = cg.array({ 1, 2 }, cg.int32)
    raises("ValueError", function() return a[0] end, "a[1]")
    raises("ValueError", function() return a[-1] end, "a:slice(-1)")
    raises("ValueError", function() return a[3] end, "past the end")
    raises("TypeError", function() return a[1.5] end, "whole number")
    raises("TypeError", function() a[1] = 0.5 end, "whole numbers")
    raises("TypeError", function() a[1] = 2 ^ 31 end, "does not fit int32")
    raises("ValueError", function() a[1] = { 1, 2 } end, "does not fit a row")
    raises("TypeError", function() a:slice({ 0, 1 }) end, "take")
  end)

  it("mixes types as NumPy does, but divides integers as float32", function()
    local ints, floats = cg.array({ 1, 2 }, cg.int64), cg.array({ 1, 2 })
    local types = {}
    for k, a in ipairs({
      ints + 1,
      ints / 2,
      ints * 0.5,
      ints + floats,
      2 ^ floats,
      floats:astype(cg.uint8) + floats,
    }) do
      types[k] = a.dtype.name
    end
    assert.are.same({ "int64", "float32", "float32", "float64", "float32", "float32" }, types)
    assert.are.equal('Tensor("add:0", shape=(2,), dtype=float32)', tostring(floats + cg.constant(1)))
  end)

  it("prints in columns, and only the edges of a large one", function()
    assert.are.equal("[[ 1.5   2.  ]\n [-3.    4.25]]", tostring(cg.array({ { 1.5, 2 }, { -3, 4.25 } })))
    assert.are.equal("[   0    1    2 ... 1997 1998 1999]", tostring(support.evaluate(cg.range(2000))))
    assert.are.equal("[1.e-05 1.e+00    nan]", tostring(cg.array({ 1e-5, 1, 0 / 0 })))
  end)

  it("is collected in time, with or without a large Lua heap #slow", function()
    for _, tables in ipairs({ 0, 500000 }) do
      local peak = support.output(support.run(support.PEAK_MB .. [[
        local live, sess, ones = {}, cg.Session(), cg.ones({ 7500000 })
        for k = 1, tonumber(arg[1]) do live[k] = { k } end
        for _ = 1, 1000 do sess:run(ones) end
        print(peak_mb(), #live)
      ]], { arguments = tostring(tables) }))
      assert.is_true(tonumber(peak:match("%S+")) < 300, peak)
    end
  end)
end)
