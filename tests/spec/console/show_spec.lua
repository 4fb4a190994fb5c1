local cg = require("cg")
local escape = require("cg.console.escape")
local layout = require("cg.console.layout")
local show = require("cg.console.show")
local support = require("support")

describe("show", function()
  it("writes a table as its constructor, with sorted keys", function()
    assert.are.equal(
      '{ 1, "a", [-1] = 0, [4] = {}, b = true, ["end"] = 1, ["x y"] = { 2.5 }, [true] = false }',
      show({ 1, "a", nil, {}, [-1] = 0, ["x y"] = { 2.5 }, b = true, ["end"] = 1, [true] = false }, 100)
    )
    assert.are.equal("nil", show(nil))
  end)

  it("names a function of cglua's, and says where another one is", function()
    assert.are.equal("<function cg.nn.relu>", show(cg.nn.relu))
    assert.are.equal("<function Session:run>", show(cg.Session().run))
    assert.are.equal("<function at model.lua:2>", show(load("\nreturn function() end", "@model.lua")()))
    assert.are.equal("<function>", show(print))
  end)

  it(
    "breaks what is too wide: a line for each field, and full lines for a list",
    function()
      assert.are.equal(
        "{\n  list = {\n    100, 200,\n    300, 400,\n  },\n  x = { 1 },\n}",
        show({ list = { 100, 200, 300, 400 }, x = { 1 } }, 22)
      )
    end
  )

  it("marks a cycle, but shows a table that is only shared", function()
    local shared = { 1 }
    local loop = { a = shared, b = shared }
    loop.me = loop
    assert.are.equal("{ a = { 1 }, b = { 1 }, me = <cycle> }", show(loop, 80))
  end)

  it("cuts what is long, deep, or large by sharing", function()
    local list, map, deep, wide = {}, {}, {}, {}
    for k = 1, 5000 do
      list[k], map["k" .. k], deep = k, k, { deep }
    end
    for _ = 1, 6 do
      wide = { wide, wide, wide, wide, wide, wide, wide, wide, wide, wide }
    end
    support.contains(show(list), "99, 100,", "... 4900 more")
    support.contains(show(map), "... 4950 more")
    assert.are.equal("{ { { { { { {...} } } } } } }", show(deep, 80))
    assert.is_true(#show(wide, 80) < 20000)
    assert.are.equal('{ "' .. ("é"):rep(99) .. '"... (600 bytes) }', show({ ("é"):rep(300) }, 200))
  end)

  it("shows Arrays with their shape, and Tensors by name", function()
    assert.are.equal("[1. 2.]", show(cg.array({ 1, 2 })))
    assert.are.equal("[[0.]\n [0.]]\nshape=(2, 1) dtype=float32", show(cg.np.zeros({ 2, 1 }, cg.float32)))
    assert.are.equal(
      "{\n  a = [[0.]\n       [0.]],\n  b = <Array shape=(50, 50) dtype=float32>,\n}",
      show({ a = cg.np.zeros({ 2, 1 }), b = cg.np.zeros({ 50, 50 }, cg.float32) }, 80)
    )
    local x = cg.Graph():as_default(function() return cg.placeholder(cg.int32, { 2 }, "x") end)
    assert.are.equal(
      '{ [Tensor("x:0", shape=(2,), dtype=int32)] = <class Graph> }',
      show({ [x] = cg.Graph }, 80)
    )
  end)

  it("calls no metamethod but __tostring, and outlives that", function()
    assert.are.equal("{ 1 }", show(setmetatable({ 1 }, { __index = error, __metatable = "locked" })))
    support.contains(show(setmetatable({}, { __tostring = error })), "__tostring fails")
    assert.are.equal("\\x1B[2J", show(setmetatable({}, { __tostring = function() return "\27[2J" end })))
  end)

  it("writes any string as a literal without control characters", function()
    assert.are.equal(
      [["a\"\\\n\t\r\x00\x1B\x7F é→\xFF\xC3 \xC2\x9B"]],
      show('a"\\\n\t\r\0\27\127 é→\255\195 \194\155')
    )
    for first = 0, 255 do
      local bytes = string.char(first, 160, 128, 49)
      assert.are.equal(bytes, assert(load("return " .. escape.quoted(bytes)))())
    end
  end)
end)

describe("the layout", function()
  it("counts characters, not bytes or colours", function()
    assert.are.same({ "größe  c", "b" }, layout.columns({ "größe", "b", "c" }, 14))
    assert.are.equal("- \27[1mé\27[0m bb\n  cc", layout.wrapped("\27[1mé\27[0m bb\ncc", 6, "- ", "  "))
  end)
end)
