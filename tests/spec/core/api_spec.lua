local cg = require("cg")
local support = require("support")
local raises, evaluate = support.raises, support.evaluate

describe("arguments", function()
  local rows = { { 1, 2 }, { 3, 4 } }

  it("go by position or by name", function()
    support.same({ 3, 7 }, evaluate(cg.reduce_sum(rows, 1)))
    support.same({ { 3 }, { 7 } }, evaluate(cg.reduce_sum(rows, { axis = 1, keepdims = true })))
    support.same({ 4, 6 }, evaluate(cg.reduce_sum({ input_tensor = rows, reduction_indices = { 0 } })))
  end)

  it("take a last {} as options, unless it fills a required parameter or a shape", function()
    assert.are.equal(10, evaluate(cg.reduce_sum(rows, { axis = nil })))
    support.same(rows, evaluate(cg.reduce_sum(rows, { axis = {} })))
    assert.are.equal("()", tostring(cg.reshape({ 1 }, {}).shape))
    assert.are.equal("()", tostring(cg.placeholder(cg.float32, {}).shape))
    assert.are.equal("<unknown>", tostring(cg.placeholder(cg.float32, { name = "x" }).shape))
  end)

  it("treat cg.None as Python's None", function()
    assert.are.equal(10, evaluate(cg.reduce_sum(rows, cg.None)))
    for _, shape in ipairs({ { cg.None, 3 }, { -1, 3 }, { nil, 3 } }) do
      local x = cg.placeholder(cg.float32, shape)
      assert.are.same({ cg.None, 3 }, x.shape:as_list())
    end
    assert.are.equal("(32, ?, 10)", tostring(cg.placeholder(cg.float32, { 32, nil, 10 }).shape))
  end)

  it("are checked", function()
    raises(
      "TypeError",
      function() cg.reduce_sum(rows, { axes = 1 }) end,
      "no option 'axes'",
      "did you mean 'axis'?"
    )
    raises("TypeError", function() cg.reduce_sum(rows, 1, { axis = 0 }) end, "'axis' is given twice")
    raises("ValueError", function() cg.reduce_sum(rows, { axis = 0, reduction_indices = 0 }) end, "not both")
    raises("TypeError", function() cg.matmul(rows, nil) end, "cg.matmul needs 'b', but got nil")
    raises("TypeError", function() cg.matmul(rows, rows, "yes") end, "'transpose_a' must be a boolean")
    raises("TypeError", function() cg.add(1, 2, "sum", 4) end, "at most 3 arguments")
    raises("TypeError", function() cg.placeholder({ 2, 3 }) end, "a type must be cg.float32")
    raises("TypeError", function() cg.name_scope("a") end, "needs a function as its last argument")
    raises("TypeError", function() cg.zeros({ 2.5 }) end, "whole numbers")
  end)

  it("explain a dot in place of a colon", function()
    local sess = cg.Session()
    raises("TypeError", function() sess.run(cg.constant(1)) end, "colon")
    raises("TypeError", function() cg.array({ 1 }).totable() end, "colon")
  end)
end)

describe("errors", function()
  it("are objects that work with tostring and ..", function()
    local function multiply() cg.matmul(cg.zeros({ 2, 3 }), cg.zeros({ 4, 5 }), { name = "m" }) end
    local err, line = raises("ValueError", multiply), debug.getinfo(multiply, "S").linedefined
    assert.are.equal(cg.errors.ValueError, err.code)
    assert.are.equal("m", err.node)
    support.contains(err.defined_at, "api_spec.lua:" .. line)
    support.contains(err.message, "MatMul 'm': inner dimensions differ, [2,3] and [4,5]")
    assert.are.equal("<" .. tostring(err) .. ">", "<" .. err .. ">")
  end)

  it("say how to give a whole number a type", function()
    local counter, step = cg.Variable(0), cg.constant(1, cg.int32)
    raises(
      "TypeError",
      function() return counter + step end,
      "does not match type float32",
      "cg.constant(0, cg.int32)"
    )
  end)
end)

describe("the module", function()
  it(
    "can be loaded again, and old objects stay usable",
    function()
      support.output(support.run([[
      local a, None, float32 = cg.array({ 1, 2 }), cg.None, cg.float32
      for name in pairs(package.loaded) do
        if name == "cg" or name:find("^cg%.") then package.loaded[name] = nil end
      end
      local again = require("cg")
      assert(again ~= cg and again.None == None and again.float32 == float32 and a.dtype == float32)
      assert(again.Session():run(again.reduce_sum(a)) == 3 and (a + a):sum() == 6)
    ]]))
    end
  )

  it(
    "declares nothing to the FFI, and sets no global",
    function()
      support.output(support.run([[
      setmetatable(_G, { __newindex = function(_, name) error("global " .. name) end })
      getmetatable(cg).__load_all()
      assert(not package.loaded.ffi)
    ]]))
    end
  )
end)
